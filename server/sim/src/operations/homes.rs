//! The places on the track that a job refers to: where its engine belongs, and where the cars that it has borrowed stood.

use highball_protocol::{operations::ServiceJob, signalling::TrackPoint};

use super::Operations;
use crate::{
    railway::RailwayView,
    track::{Place, Relocation, Track},
    units::Micrometres,
};

/// The middle of the engine, facing its own front.
pub(super) fn home_of(track: &Track, job: &ServiceJob) -> Option<Place> {
    let (home, edge) = job.home.as_ref().and_then(|home| Some((home, track.find_edge(&home.edge).ok()?)))?;
    Some(Place { edge, ess: Micrometres::from_si(home.ess?).min(track[edge].length), is_a_to_b: home.is_a_to_b? })
}

pub(super) fn as_home(track: &Track, Place { edge, ess, is_a_to_b }: Place) -> TrackPoint {
    let mut home = TrackPoint::new(&track[edge].obj_id);
    (home.ess, home.is_a_to_b) = (Some(ess.si()), Some(is_a_to_b));
    home
}

impl Operations {
    /// After an edit or a revised plan. A place whose track is lifted waits for it to come back.
    pub(super) fn relocate_jobs(&mut self, railway: &mut RailwayView, old: &Track, relocation: &Relocation) {
        let (track, jobs) = (railway.track.clone(), self.held_session().into_iter().flat_map(|session| &session.jobs));
        let middle = |edge| Place { edge, ess: old[edge].length.half(), is_a_to_b: true };
        for id in Vec::from_iter(jobs.map(|job| job.id.clone())) {
            self.change_job(railway, &id, |job| {
                if let Some(home) =
                    home_of(old, job).filter(|it| relocation.is_gone(it.edge)).and_then(|it| relocation.place(it))
                {
                    job.home = Some(as_home(&track, home));
                }
                for edge in job.borrowed.values_mut().flatten() {
                    if let Some(place) = old.find_edge(edge).ok().and_then(|edge| relocation.place(middle(edge))) {
                        edge.clone_from(&track[place.edge].obj_id);
                    }
                }
            });
        }
    }
}
