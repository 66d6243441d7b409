//! How operations are built from a document, stored, restored, shown, and carried over an edit or a revised plan.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use highball_protocol::{
    Problem,
    document::Document,
    jobs::SwitchList,
    operations::{Robot, Service, Session},
    state::State,
};

use super::{
    Operations,
    jobs::SWITCH_LIST,
    services::SERVICES,
    session::{SESSION, check_session},
};
use crate::{
    check::{Problems, Within},
    fields::{FieldWriter, SavedFields},
    inherit_report::InheritReport,
    railway::{Railway, RailwayView},
    track::{Relocation, Track},
};

pub(crate) struct OperationsSnapshot {
    switch_list: Option<SwitchList>,
    services: Vec<Service>,
    session: Option<Arc<Session>>,
    robots: BTreeMap<String, Robot>,
}

impl OperationsSnapshot {
    pub(crate) fn add_to_state(&self, state: &mut State) {
        (state.switch_list, state.services) = (self.switch_list.clone(), self.services.clone());
        (state.session, state.robots) = (self.session.as_deref().cloned(), self.robots.clone());
    }

    pub(crate) fn add_to_document(&self, document: &mut Document) {
        (document.switch_list, document.services) = (self.switch_list.clone(), self.services.clone());
        document.session = self.session.as_deref().cloned();
    }
}

impl Operations {
    pub(crate) fn snapshot(&self, railway: &Railway) -> OperationsSnapshot {
        let (switch_list, services) = (self.switch_list(railway), self.services.values().cloned().collect());
        OperationsSnapshot { switch_list, services, session: self.session.clone(), robots: self.robots.shown() }
    }

    pub(crate) fn build(&mut self, railway: &mut RailwayView, document: &Document, problems: &mut Problems) {
        problems.each("services", &document.services, |service| (&service.id, self.add_service(railway, service)));
        problems.note(self.resume_session(document.session.clone()).within("session"));
        if let Some(list) = document.switch_list.clone() {
            problems.note(self.resume_jobs(railway, list).within("switchList"));
        }
        self.review(railway);
    }

    fn resume_session(&mut self, session: Option<Session>) -> Result<(), Problem> {
        session.iter().try_for_each(check_session)?;
        self.session = session.map(Arc::new);
        Ok(())
    }

    pub(crate) fn write_fields(&self, railway: &Railway, fields: &mut FieldWriter) {
        // The time taken so far is stored with every tick that is.
        if self.is_being_worked() {
            fields.want(SWITCH_LIST);
        }
        fields.put(SERVICES, || Vec::from_iter(self.services.values().cloned()));
        fields.put(SESSION, || self.session.clone());
        fields.put(SWITCH_LIST, || self.switch_list(railway));
    }

    pub(crate) fn restore(&mut self, railway: &Railway, fields: &SavedFields) -> Result<(), Vec<Problem>> {
        let (services, session, list): (Vec<_>, _, Option<_>) =
            (fields.get(SERVICES)?, fields.get(SESSION)?, fields.get(SWITCH_LIST)?);
        let restored = services.iter().try_for_each(|service| self.add_service(railway, service));
        let restored =
            restored.and(self.resume_session(session)).and(list.map_or(Ok(()), |list| self.resume_jobs(railway, list)));
        restored.map_err(|problem| vec![problem])
    }

    /// Once an edit has changed some spots. It may bring jobs back with them. Gives the list as it was, if any job has gone.
    pub(crate) fn relocate(
        &mut self,
        railway: &mut RailwayView,
        (old, relocation): (&Track, &Relocation),
        returning: Option<&SwitchList>,
        spots: &BTreeSet<String>,
    ) -> Option<SwitchList> {
        self.follow_trains(railway);
        self.relocate_jobs(railway, old, relocation);
        returning.into_iter().for_each(|list| self.bring_back_jobs(railway, list));
        self.drop_jobs_at(railway, |spot| spots.contains(spot))
    }

    /// `old` is the layout that a revised plan replaces.
    pub(crate) fn inherit(
        &mut self,
        railway: &mut RailwayView,
        (old, track): (&Document, &Track),
        relocation: &Relocation,
        report: &mut InheritReport,
    ) {
        old.services.iter().for_each(|it| report.note("services", &it.name, self.add_service(railway, it).is_ok()));
        self.session = old.session.clone().map(Arc::new);
        self.relocate_jobs(railway, track, relocation);
        let Some(list) = old.switch_list.clone() else { return };
        report.note("switch lists", "the switch list", self.resume_jobs(railway, list).is_ok());
        let before = self.drop_jobs_at(railway, |_| true).map(|list| list.jobs).unwrap_or_default();
        let lost = before.iter().filter(|job| job.spot.as_ref().is_some_and(|spot| railway.spots.find(spot).is_err()));
        lost.for_each(|job| report.note("jobs", &job.text, false));
    }
}
