//! The way back from a change that is no edit: to a name, look, speed limit, spot, type of vehicle, train, car or schedule.

use highball_protocol::{
    Code, Command, Event, Problem,
    document::{Stock, Train},
    jobs::{Spot, SwitchList},
    roads::Car,
    signalling::Schedule,
};
use serde::{Deserialize, Serialize};

use super::{
    Actor, World,
    former_track::{FormerTrack, Moves},
};
use crate::track::PieceId;

/// Its JSON is stored, so a new field needs a default.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Change {
    before: State,
    after: State,
    /// What `before` refers to.
    track: FormerTrack,
    /// As it was before a spot was removed.
    switch_list: Option<SwitchList>,
}

/// How one thing is.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum State {
    /// As this command would make it.
    SetBy(Command),
    /// No command gives a schedule its progress.
    Schedule { train: String, schedule: Option<Schedule> },
}

impl World {
    /// Carries out a command, and keeps the way back if it changes something of the layout's that undo does not cover.
    pub(super) fn obey_and_note(&mut self, actor: &Actor, command: &Command) -> Result<(), Problem> {
        let before = self.state_of(command);
        let switch_list = matches!(command, Command::RemoveSpot { .. }).then(|| self.switch_list()).flatten();
        self.obey(actor, command)?;
        let before = before.or_else(|| self.state_before_unnamed_train(command));
        let Some((subject, before)) = before else { return Ok(()) };
        if let Some(after) = self.present(&before).filter(|after| *after != before) {
            let track = FormerTrack::new(&self.track, self.pieces_under(&before));
            let change = Change { before, after, track, switch_list };
            self.journal.record_other(&actor.member.id, self.time, subject, &change);
        }
        Ok(())
    }

    /// Says whether there was anything to do.
    pub(super) fn revert(&mut self, actor: &Actor, number: u64) -> Result<bool, Problem> {
        let Some(Change { before, after, track, switch_list }) = self.journal.way_back(number) else {
            return Ok(false);
        };
        let Some((subject, present)) = self.state_of(&before.about()).filter(|(_, present)| *present != before) else {
            return Ok(false);
        };
        let conflict = |what: &str| Problem::new(Code::EditConflict, format!("somebody has since {what} {subject}"));
        if self.journal.is_overwritten(number) || !has_same_vehicles(&present, &after) {
            return Err(conflict("changed"));
        }
        let moves = track.moves_to(&self.track);
        let (rest, lost) = (self.with_rest_of_piece(&before, &after, &moves), || conflict("lifted the track of"));
        match before {
            State::Schedule { train, mut schedule } => {
                schedule.iter_mut().for_each(|schedule| moves.schedule(schedule));
                self.restore_schedule(&train, schedule)?;
            }
            State::SetBy(Command::PlaceTrain { train }) => {
                let train = moves.train(train).ok_or_else(lost)?;
                self.obey(actor, &Command::PlaceTrain { train })?;
            }
            State::SetBy(Command::SetSpot { spot, .. }) => {
                let spot = moves.spot(spot).ok_or_else(lost)?;
                self.obey(actor, &Command::SetSpot { spot: spot.clone(), spread: None })?;
                if matches!(after, State::SetBy(Command::RemoveSpot { .. })) {
                    self.return_stops_to(&spot);
                    switch_list.iter().for_each(|list| self.bring_back_jobs(list));
                }
            }
            State::SetBy(command) => [command].iter().chain(&rest).try_for_each(|it| self.obey(actor, it))?,
        }
        Ok(true)
    }

    /// The thing that a command is about, in words, and how it is now.
    fn state_of(&self, command: &Command) -> Option<(String, State)> {
        use Command::*;
        let settings = |piece: &str| Some(&self.track[self.track.find_piece(piece).ok()?].settings);
        let (subject, command) = match command {
            NamePiece { piece, .. } => (
                format!("the name of {piece}"),
                NamePiece { piece: piece.clone(), name: settings(piece)?.name.clone() },
            ),
            SetSpeedLimit { piece, .. } => {
                let speed = settings(piece)?.speed_limit;
                (format!("the speed limit of {piece}"), SetSpeedLimit { piece: piece.clone(), speed })
            }
            SetLook { piece: Some(piece), .. } => {
                (format!("the look of {piece}"), SetLook { piece: Some(piece.clone()), look: settings(piece)?.look })
            }
            SetLook { piece: None, .. } => {
                ("the layout's look".to_owned(), SetLook { piece: None, look: Some(self.header.look) })
            }
            SetSpot { spot: Spot { id, .. }, .. } | RemoveSpot { spot: id } => {
                let there = self.spots.find(id).ok().map(|spot| SetSpot { spot: spot.clone(), spread: None });
                (format!("the spot {id}"), there.unwrap_or(RemoveSpot { spot: id.clone() }))
            }
            SetStock { stock: Stock { id, .. } } | RemoveStock { stock: id } => {
                let there = self.roster.definitions().into_iter().find(|it| it.id == *id);
                (format!("the type {id}"), there.map_or(RemoveStock { stock: id.clone() }, |stock| SetStock { stock }))
            }
            PlaceTrain { train: Train { id, .. } }
            | PlaceSuitableTrain { train: Some(id) }
            | RemoveTrain { train: id } => {
                let there = self.find_train(id).ok().map(|it| PlaceTrain { train: self.standing_definition(it) });
                (format!("the train {id}"), there.unwrap_or(RemoveTrain { train: id.clone() }))
            }
            PlaceCar { car: Car { id, .. } } | RemoveCar { car: id } => {
                let there = self.roadway.car_definition(id);
                (format!("the car {id}"), there.map_or(RemoveCar { car: id.clone() }, |car| PlaceCar { car }))
            }
            Autopilot { train, .. } | CancelAutopilot { train } => {
                let duty = &self.trains[self.find_train(train).ok()?.0].duty;
                let schedule = duty.as_ref().map(|duty| duty.definition(&self.header));
                return Some((format!("the schedule of {train}"), State::Schedule { train: train.clone(), schedule }));
            }
            _ => return None,
        };
        Some((subject, State::SetBy(command)))
    }

    fn present(&self, state: &State) -> Option<State> {
        Some(self.state_of(&state.about())?.1)
    }

    /// The id that the server has chosen is known only once the train is there.
    fn state_before_unnamed_train(&self, command: &Command) -> Option<(String, State)> {
        let Command::PlaceSuitableTrain { train: None } = command else { return None };
        let removal = self.events.iter().rev().find_map(|event| match event {
            Event::TrainPlaced { train } => Some(Command::RemoveTrain { train: train.id.clone() }),
            _ => None,
        })?;
        Some((self.state_of(&removal)?.0, State::SetBy(removal)))
    }

    fn pieces_under(&self, state: &State) -> Vec<PieceId> {
        let stops = |schedule: &Schedule| Vec::from_iter(schedule.stops.iter().map(|stop| stop.edge.clone()));
        let edges = match state {
            State::Schedule { schedule, .. } => schedule.iter().flat_map(stops).collect(),
            State::SetBy(Command::SetSpot { spot, .. }) => spot.edges.clone(),
            State::SetBy(Command::PlaceTrain { train }) => {
                let formers = train.vehicles.iter().filter_map(|it| it.former_train.as_ref()?.autopilot.as_ref());
                train.autopilot.iter().chain(formers).flat_map(stops).chain(train.edge.clone()).collect()
            }
            State::SetBy(Command::SetSpeedLimit { piece, .. } | Command::SetLook { piece: Some(piece), .. }) => {
                return Vec::from_iter(self.track.find_piece(piece).ok());
            }
            State::SetBy(_) => Vec::new(),
        };
        edges.iter().filter_map(|edge| Some(self.track[self.track.find_edge(edge).ok()?].piece)).collect()
    }

    /// A speed limit or a look has gone on to the parts that were cut from its piece. Gives the commands for those that still have it.
    fn with_rest_of_piece(&self, before: &State, after: &State, moves: &Moves) -> Vec<Command> {
        let on = |state: &State, piece: &str| match *state {
            State::SetBy(Command::SetSpeedLimit { speed, .. }) => {
                Some(Command::SetSpeedLimit { piece: piece.into(), speed })
            }
            State::SetBy(Command::SetLook { look, .. }) => Some(Command::SetLook { piece: Some(piece.into()), look }),
            _ => None,
        };
        let has_it = |piece: &&str| on(after, piece).map(State::SetBy).is_some_and(|it| self.present(&it) == Some(it));
        moves.pieces_cut_off().into_iter().filter(has_it).filter_map(|piece| on(before, piece)).collect()
    }
}

impl State {
    /// A command about the same thing.
    fn about(&self) -> Command {
        match self {
            Self::SetBy(command) => command.clone(),
            Self::Schedule { train, .. } => Command::CancelAutopilot { train: train.clone() },
        }
    }
}

/// Coupling and uncoupling are not in the journal, and may have made another train of one.
fn has_same_vehicles(one: &State, other: &State) -> bool {
    let vehicles = |state: &State| match state {
        State::SetBy(Command::PlaceTrain { train }) => train.vehicles.iter().map(|it| it.id.clone()).collect(),
        _ => Vec::new(),
    };
    vehicles(one) == vehicles(other)
}
