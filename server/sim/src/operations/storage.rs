//! How operations are built from a document, stored, restored, and carried over an edit or a revised plan.

use std::collections::BTreeSet;

use highball_protocol::{Problem, document::Document, jobs::SwitchList};

use super::{Operations, jobs::SWITCH_LIST, services::SERVICES};
use crate::{
    check::{Problems, Within},
    fields::{FieldWriter, SavedFields},
    inherit_report::InheritReport,
    railway::{Railway, RailwayView},
};

impl Operations {
    pub(crate) fn build(&mut self, railway: &mut RailwayView, document: &Document, problems: &mut Problems) {
        problems.each("services", &document.services, |service| (&service.id, self.add_service(railway, service)));
        if let Some(list) = document.switch_list.clone() {
            problems.note(self.resume_jobs(railway, list).within("switchList"));
            self.review_jobs(railway);
        }
    }

    pub(crate) fn write_fields(&self, railway: &Railway, fields: &mut FieldWriter) {
        // The time taken so far is stored with every tick that is.
        if self.is_being_worked() {
            fields.want(SWITCH_LIST);
        }
        fields.put(SERVICES, || Vec::from_iter(self.services.values().cloned()));
        fields.put(SWITCH_LIST, || self.switch_list(railway));
    }

    pub(crate) fn restore(&mut self, railway: &Railway, fields: &SavedFields) -> Result<(), Vec<Problem>> {
        let services: Vec<_> = fields.get(SERVICES)?;
        services.iter().try_for_each(|service| self.add_service(railway, service)).map_err(|problem| vec![problem])?;
        let list: Option<SwitchList> = fields.get(SWITCH_LIST)?;
        list.map_or(Ok(()), |list| self.resume_jobs(railway, list)).map_err(|problem| vec![problem])
    }

    /// Once an edit has changed some spots. It may bring jobs back with them. Gives the list as it was, if any job has gone.
    pub(crate) fn relocate(
        &mut self,
        railway: &mut RailwayView,
        returning: Option<&SwitchList>,
        spots: &BTreeSet<String>,
    ) -> Option<SwitchList> {
        self.follow_trains(railway);
        returning.into_iter().for_each(|list| self.bring_back_jobs(railway, list));
        self.drop_jobs_at(railway, |spot| spots.contains(spot))
    }

    /// `old` is the layout that a revised plan replaces.
    pub(crate) fn inherit(&mut self, railway: &mut RailwayView, old: &Document, report: &mut InheritReport) {
        let Some(list) = old.switch_list.clone() else { return };
        report.note("switch lists", "the switch list", self.resume_jobs(railway, list).is_ok());
        let before = self.drop_jobs_at(railway, |_| true).map(|list| list.jobs).unwrap_or_default();
        let lost = before.iter().filter(|job| job.spot.as_ref().is_some_and(|spot| railway.spots.find(spot).is_err()));
        lost.for_each(|job| report.note("jobs", &job.text, false));
    }
}
