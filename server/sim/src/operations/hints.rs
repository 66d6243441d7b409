//! Tells a member what a robot would do next in their place.

use highball_protocol::{
    Problem,
    operations::{Hint, HintStep, Reason, RobotActivity},
};

use super::{
    Operations,
    deal::Survey,
    orders::{Assignment, why_not},
    session::stop_reached,
    shunting::{Action, Model, Network, Step, plan},
    sliced::{Meter, Sliced},
};
use crate::{
    railway::{Railway, Train},
    units::Interval,
};

const STEPS: usize = 6;
/// About half a second.
const HINT_WORK: u64 = 5_000_000;

impl Operations {
    /// For one of the session's jobs, or else the switch list. The function that it gives may be left to another thread.
    pub(crate) fn hint(
        &self,
        railway: &Railway,
        job: Option<&str>,
    ) -> Result<impl FnOnce() -> Hint + Send + use<>, Problem> {
        let (mut assignment, survey) = (self.assignment(railway, job)?, Survey::of(railway, self.robots.network())?);
        if let Assignment::Job(job) = &mut assignment {
            job.stops_done = stop_reached(job);
        }
        Ok(move || Sliced::new(|meter| async move { hint(&survey, &assignment, &meter).await }).finish())
    }
}

async fn hint(survey: &Survey, assignment: &Assignment, meter: &Meter) -> Hint {
    let network = survey.network(meter).await;
    // Robots at work will have moved on.
    let stands =
        |train: &Train| train.stands() && !train.is_run_by_robot() || train.vehicle(assignment.engine()).is_some();
    let (model, mut hint) = (Model::new(network.clone(), &survey.railway.trains, stands), Hint::new(Vec::new()));
    let Some(orders) = assignment.orders(&model) else {
        hint.reason = Some(Reason::NoEngine);
        return hint;
    };
    let plan = plan(&mut model.clone(), &orders, HINT_WORK, meter).await;
    if !plan.failed.is_empty() {
        hint.reason = Some(why_not(&model, &orders, &plan, meter).await);
    }
    let hint_step = |step: &Step| {
        let (track, (activity, vehicles, spot)) = (&network.track, describe(&network, step));
        let points = step.runs.iter().chain(step.runs.is_empty().then_some(&step.train.path));
        let points = points.map(|run| track.sample(network.end_of(run)).position.into()).collect();
        let edges = step.runs.iter().take(1).flat_map(|run| network.legs(run)).map(|leg| &track[leg.edge]);
        let switches = edges.filter(|edge| track[edge.piece].has_switch());
        let switches =
            switches.filter_map(|edge| Some((track[edge.piece].switch_id(), *edge.open_in.first()?))).collect();
        let mut hint_step = HintStep::new(activity, vehicles, points, switches);
        (hint_step.spot, hint_step.location) = (spot, orders.stops.get(step.stop as usize).cloned().flatten());
        hint_step
    };
    hint.steps = plan.steps.iter().take(STEPS).map(hint_step).collect();
    hint
}

/// What a step is for, its cars, and the id of the spot that they are on.
pub(super) fn describe(network: &Network, step: &Step) -> (RobotActivity, Vec<String>, Option<String>) {
    let activity = match step.action {
        Action::Arrive => RobotActivity::Running,
        Action::Couple(_) => RobotActivity::Coupling,
        Action::Leave(_) => RobotActivity::Leaving,
        Action::Park => RobotActivity::Parking,
    };
    let Some(cut) = step.action.cut() else { return (activity, Vec::new(), None) };
    let middle = cut.path.last(cut.path.length().half()).spans()[0].from;
    let spot = network.sections[middle.section].spot_over(Interval::point(middle.at));
    (activity, cut.vehicles.clone(), spot.map(|spot| network.spots[spot].id.clone()))
}
