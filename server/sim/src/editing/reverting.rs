//! The way back from a change that is no edit: to a name, look, speed limit, spot, location, service, type of vehicle,
//! vehicle, train, car or schedule.

use ThingState::{ScheduleOf, SetBy};
use highball_protocol::{
    Code, Command, Event, Problem,
    document::{Stock, Train},
    jobs::{Spot, SwitchList},
    operations::{Location, Service},
    roads::Car,
    signalling::Schedule,
};
use serde::{Deserialize, Serialize};

use super::{
    Editing,
    former_track::{FormerTrack, Moves},
};
use crate::{
    layout::Layout,
    railway::schedules_of,
    track::{PieceId, Track},
};

/// Its JSON is stored, so a new field needs a default.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Change {
    before: ThingState,
    after: ThingState,
    /// What `before` refers to.
    track: FormerTrack,
    /// As it was before a spot was removed.
    switch_list: Option<SwitchList>,
}

/// How one thing is.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum ThingState {
    /// As this command would make it.
    SetBy(Command),
    /// No command gives a schedule its progress.
    #[serde(rename = "schedule")]
    ScheduleOf { train: String, schedule: Option<Schedule> },
}

/// How the thing that a command is about was before it.
pub(super) struct BeforeCommand {
    thing: Option<(String, ThingState)>,
    switch_list: Option<SwitchList>,
}

impl Editing<'_> {
    /// Keeps the way back from a command, if it has changed something of the layout's that undo does not cover.
    pub(super) fn note(&mut self, command: &Command, BeforeCommand { thing, switch_list }: BeforeCommand) {
        let thing = thing.or_else(|| state_before_unnamed_train(self.layout, command));
        let Some((subject, before)) = thing else { return };
        if let Some(after) = present_state(self.layout, &before).filter(|after| *after != before) {
            let track = FormerTrack::new(&self.layout.railway.track, pieces_under(&self.layout.railway.track, &before));
            let change = Change { before, after, track, switch_list };
            self.editor.journal.record_other(&self.actor.member.id, self.editor.time, subject, &change);
        }
    }

    /// Says whether there was anything to do.
    pub(super) fn revert(&mut self, number: u64) -> Result<bool, Problem> {
        let change = self.editor.journal.way_back(number);
        let Some(Change { before, after, track, switch_list }) = change else { return Ok(false) };
        let changed = state_of(self.layout, &before.about()).filter(|(_, present)| *present != before);
        let Some((subject, present)) = changed else { return Ok(false) };
        let conflict = |what: &str| Problem::new(Code::EditConflict, format!("somebody has since {what} {subject}"));
        if self.editor.journal.is_overwritten(number) || !has_same_vehicles(&present, &after) {
            return Err(conflict("changed"));
        }
        let present_track = self.layout.railway.track.clone();
        let moves = track.moves_to(&present_track);
        let rest = with_rest_of_piece(self.layout, &before, &after, &moves);
        let lost = || conflict("lifted the track of");
        match before {
            ScheduleOf { train, mut schedule } => {
                schedule.iter_mut().for_each(|schedule| moves.schedule(schedule));
                self.layout.signalling.restore_schedule(&mut self.layout.railway.view(), &train, schedule)?;
            }
            SetBy(Command::PlaceTrain { train }) => {
                let train = moves.train(train).ok_or_else(lost)?;
                self.put_back_by(&Command::PlaceTrain { train })?;
            }
            SetBy(Command::SetSpot { spot, .. }) => {
                let spot = moves.spot(spot).ok_or_else(lost)?;
                self.put_back_by(&Command::SetSpot { spot: spot.clone(), spread: None })?;
                if matches!(after, SetBy(Command::RemoveSpot { .. })) {
                    let railway = &mut self.layout.railway.view();
                    self.layout.signalling.return_stops_to(railway, &spot);
                    switch_list.iter().for_each(|list| self.layout.operations.bring_back_jobs(railway, list));
                }
            }
            SetBy(command) => [command].iter().chain(&rest).try_for_each(|it| self.put_back_by(it))?,
        }
        Ok(true)
    }

    /// None of the commands that put a thing back is an edit.
    fn put_back_by(&mut self, command: &Command) -> Result<(), Problem> {
        self.layout.obey(self.actor, command).transpose().map(|_| self.layout.settle())
    }
}

/// Call before a command, and give what it gives to [`Editing::note`] if that is accepted.
pub(super) fn before_command(layout: &Layout, command: &Command) -> BeforeCommand {
    let switch_list =
        matches!(command, Command::RemoveSpot { .. }).then(|| layout.operations.switch_list(&layout.railway));
    BeforeCommand { thing: state_of(layout, command), switch_list: switch_list.flatten() }
}

/// The thing that a command is about, in words, and how it is now.
fn state_of(layout: &Layout, command: &Command) -> Option<(String, ThingState)> {
    use Command::*;
    let railway = &layout.railway;
    let settings = |piece: &str| Some(&railway.track[railway.track.find_piece(piece).ok()?].settings);
    let (subject, command) = match command {
        NamePiece { piece, .. } => {
            (format!("the name of {piece}"), NamePiece { piece: piece.clone(), name: settings(piece)?.name.clone() })
        }
        SetSpeedLimit { piece, .. } => {
            let speed = settings(piece)?.speed_limit;
            (format!("the speed limit of {piece}"), SetSpeedLimit { piece: piece.clone(), speed })
        }
        SetLook { piece: Some(piece), .. } => {
            (format!("the look of {piece}"), SetLook { piece: Some(piece.clone()), look: settings(piece)?.look })
        }
        SetLook { piece: None, .. } => {
            ("the layout's look".to_owned(), SetLook { piece: None, look: Some(railway.header.look) })
        }
        SetSpot { spot: Spot { id, .. }, .. } | RemoveSpot { spot: id } => {
            let there = railway.spots.find(id).ok().map(|spot| SetSpot { spot: spot.clone(), spread: None });
            (format!("the spot {id}"), there.unwrap_or(RemoveSpot { spot: id.clone() }))
        }
        SetLocation { location: Location { id, .. } } | RemoveLocation { location: id } => {
            let there = railway.find_location(id).ok().map(|it| SetLocation { location: it.clone() });
            (format!("the location {id}"), there.unwrap_or(RemoveLocation { location: id.clone() }))
        }
        SetService { service: Service { id, .. } } | RemoveService { service: id } => {
            let there = layout.operations.find_service(id).ok().map(|it| SetService { service: it.clone() });
            (format!("the service {id}"), there.unwrap_or(RemoveService { service: id.clone() }))
        }
        SetVehicles { vehicles } => {
            let present = Vec::from_iter(vehicles.iter().filter_map(|it| railway.vehicle_as_change(&it.id)));
            (format!("the vehicle {}", present.first()?.id), SetVehicles { vehicles: present })
        }
        SetStock { stock: Stock { id, .. } } | RemoveStock { stock: id } => {
            let there = railway.roster.definitions().into_iter().find(|it| it.id == *id);
            (format!("the type {id}"), there.map_or(RemoveStock { stock: id.clone() }, |stock| SetStock { stock }))
        }
        PlaceTrain { train: Train { id, .. } } | PlaceSuitableTrain { train: Some(id) } | RemoveTrain { train: id } => {
            let there = railway.trains.find(id).ok().map(|it| PlaceTrain { train: railway.standing_definition(it) });
            (format!("the train {id}"), there.unwrap_or(RemoveTrain { train: id.clone() }))
        }
        PlaceCar { car: Car { id, .. } } | RemoveCar { car: id } => {
            let there = layout.roads.roadway.car_definition(id);
            (format!("the car {id}"), there.map_or(RemoveCar { car: id.clone() }, |car| PlaceCar { car }))
        }
        Autopilot { train, .. } | ChangeSchedule { train, .. } | CancelAutopilot { train } => {
            let progress = railway.trains[railway.trains.find(train).ok()?].own_schedule();
            let schedule = progress.map(|progress| progress.definition(&railway.header));
            return Some((format!("the schedule of {train}"), ScheduleOf { train: train.clone(), schedule }));
        }
        _ => return None,
    };
    Some((subject, SetBy(command)))
}

fn present_state(layout: &Layout, state: &ThingState) -> Option<ThingState> {
    Some(state_of(layout, &state.about())?.1)
}

/// The id that the server has chosen is known only once the train is there.
fn state_before_unnamed_train(layout: &Layout, command: &Command) -> Option<(String, ThingState)> {
    let Command::PlaceSuitableTrain { train: None } = command else { return None };
    let removal = layout.railway.events.iter().rev().find_map(|event| match event {
        Event::TrainPlaced { train } => Some(Command::RemoveTrain { train: train.id.clone() }),
        _ => None,
    })?;
    Some((state_of(layout, &removal)?.0, SetBy(removal)))
}

fn pieces_under(track: &Track, state: &ThingState) -> Vec<PieceId> {
    let stops = |schedule: &Schedule| Vec::from_iter(schedule.stops.iter().map(|stop| stop.edge.clone()));
    let edges = match state {
        ScheduleOf { schedule, .. } => schedule.iter().flat_map(stops).collect(),
        SetBy(Command::SetSpot { spot, .. }) => spot.edges.clone(),
        SetBy(Command::PlaceTrain { train }) => {
            schedules_of(&mut train.clone()).flat_map(|it| stops(it)).chain(train.edge.clone()).collect()
        }
        SetBy(Command::SetSpeedLimit { piece, .. } | Command::SetLook { piece: Some(piece), .. }) => {
            return Vec::from_iter(track.find_piece(piece).ok());
        }
        SetBy(_) => Vec::new(),
    };
    edges.iter().filter_map(|edge| Some(track[track.find_edge(edge).ok()?].piece)).collect()
}

/// A speed limit or a look has gone on to the parts that were cut from its piece. Gives the commands for those that still have it.
fn with_rest_of_piece(layout: &Layout, before: &ThingState, after: &ThingState, moves: &Moves) -> Vec<Command> {
    let on = |state: &ThingState, piece: &str| match *state {
        SetBy(Command::SetSpeedLimit { speed, .. }) => Some(Command::SetSpeedLimit { piece: piece.into(), speed }),
        SetBy(Command::SetLook { look, .. }) => Some(Command::SetLook { piece: Some(piece.into()), look }),
        _ => None,
    };
    let has_it = |piece: &&str| on(after, piece).map(SetBy).is_some_and(|it| present_state(layout, &it) == Some(it));
    moves.pieces_cut_off().into_iter().filter(has_it).filter_map(|piece| on(before, piece)).collect()
}

impl ThingState {
    /// A command about the same thing.
    fn about(&self) -> Command {
        match self {
            SetBy(command) => command.clone(),
            ScheduleOf { train, .. } => Command::CancelAutopilot { train: train.clone() },
        }
    }
}

/// Coupling and uncoupling are not in the journal, and may have made another train of one.
fn has_same_vehicles(one: &ThingState, other: &ThingState) -> bool {
    let vehicles = |state: &ThingState| match state {
        SetBy(Command::PlaceTrain { train }) => train.vehicles.iter().map(|it| it.id.clone()).collect(),
        _ => Vec::new(),
    };
    vehicles(one) == vehicles(other)
}
