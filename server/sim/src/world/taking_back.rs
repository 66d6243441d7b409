//! Taking back all that one member has changed since some time, and leaving what others did.
//!
//! An edit is taken back by its step. Any other change is, by the command that would have put its thing as it was.

use highball_protocol::{Code, Command, Event, Problem, document::Train, roads::Car};
use serde::{Deserialize, Serialize};

use super::{
    Actor, World,
    journal::Kind,
    undoing::{LaterJoints, Step},
};
use crate::check::{Within, check_id};

/// How many of the changes that stay are explained.
const CAUSES: usize = 10;

/// The commands that would put one thing as it was before a change, and as that left it. Its JSON is stored.
#[derive(Serialize, Deserialize)]
struct Change {
    before: Command,
    after: Command,
}

impl World {
    /// Carries out a command, and keeps the way back if it changes something of the layout's that undo does not cover.
    pub(super) fn obey_and_note(&mut self, actor: &Actor, command: &Command) -> Result<(), Problem> {
        let before = self.restoring(command);
        self.obey(actor, command)?;
        if let Some(change) = before.and_then(|before| Some(Change { before, after: self.restoring(command)? }))
            && change.before != change.after
        {
            self.journal.record(&actor.member.id, Kind::Other, self.time, Vec::new(), &change);
        }
        Ok(())
    }

    pub(super) fn take_back(&mut self, actor: &Actor, member: &str, since: u64) -> Result<(), Problem> {
        check_id(member).within("member")?;
        let (mut taken, mut left) = (0, Vec::new());
        for (number, kind) in self.journal.since(member, since) {
            match self.take_back_one(actor, number, kind) {
                Ok(true) => {
                    self.journal.discard(number);
                    taken += 1;
                }
                Ok(false) => {}
                Err(problem) => left.push(problem),
            }
        }
        if taken == 0 {
            let nothing =
                || Problem::new(Code::NothingToUndo, "that member has changed nothing since then that is left");
            return Err(left.into_iter().next().unwrap_or_else(nothing));
        }
        let (by, member) = (actor.member.id.clone(), member.to_owned());
        let causes = left.iter().take(CAUSES).map(|problem| problem.detail.clone()).collect();
        self.events.push(Event::EditsTakenBack { by, member, taken, left: left.len() as u32, causes });
        Ok(())
    }

    /// Says whether there was anything to do.
    fn take_back_one(&mut self, actor: &Actor, number: u64, kind: Kind) -> Result<bool, Problem> {
        match kind {
            Kind::Done | Kind::Undone => {
                let step = self.journal.way_back::<Step>(number).filter(|step| step.is_alive(self));
                step.map_or(Ok(false), |step| self.take_step(actor, &step, LaterJoints::Part).map(|_| true))
            }
            Kind::Other => {
                let Some(Change { before, after }) = self.journal.way_back(number) else { return Ok(false) };
                // What somebody has changed again since is theirs.
                let is_as_left = self.restoring(&before).is_some_and(|present| is_alike(&present, &after));
                if is_as_left { self.obey(actor, &before).map(|()| true) } else { Ok(false) }
            }
            Kind::Forgotten => Err(Problem::new(
                Code::NothingToUndo,
                "their earlier changes were too many to keep track of; a save point has the layout before them",
            )),
        }
    }

    /// The command that would put back, as it is now, the thing that another is about.
    fn restoring(&self, command: &Command) -> Option<Command> {
        use Command::*;
        let settings = |piece: &str| Some(&self.track[self.track.find_piece(piece).ok()?].settings);
        Some(match command {
            NamePiece { piece, .. } => NamePiece { piece: piece.clone(), name: settings(piece)?.name.clone() },
            SetSpeedLimit { piece, .. } => SetSpeedLimit { piece: piece.clone(), speed: settings(piece)?.speed_limit },
            SetLook { piece: Some(piece), .. } => SetLook { piece: Some(piece.clone()), look: settings(piece)?.look },
            SetLook { piece: None, .. } => SetLook { piece: None, look: Some(self.header.look) },
            SetSpot { spot, .. } => self.restoring_spot(&spot.id),
            RemoveSpot { spot } => self.restoring_spot(spot),
            SetStock { stock } => self.restoring_stock(&stock.id),
            RemoveStock { stock } => self.restoring_stock(stock),
            PlaceTrain { train: Train { id: train, .. } }
            | PlaceSuitableTrain { train: Some(train) }
            | RemoveTrain { train } => self.restoring_train(train),
            PlaceCar { car: Car { id: car, .. } } | RemoveCar { car } => match self.roadway.car_definition(car) {
                Some(car) => PlaceCar { car },
                None => RemoveCar { car: car.clone() },
            },
            Autopilot { train, .. } | CancelAutopilot { train } => self.restoring_schedule(train)?,
            _ => return None,
        })
    }

    fn restoring_spot(&self, id: &str) -> Command {
        match self.spots.find(id) {
            Ok(spot) => Command::SetSpot { spot: spot.clone(), spread: None },
            Err(_) => Command::RemoveSpot { spot: id.to_owned() },
        }
    }

    fn restoring_stock(&self, id: &str) -> Command {
        match self.roster.definitions().into_iter().find(|stock| stock.id == id) {
            Some(stock) => Command::SetStock { stock },
            None => Command::RemoveStock { stock: id.to_owned() },
        }
    }

    fn restoring_train(&self, id: &str) -> Command {
        match self.find_train(id) {
            Ok(train) => Command::PlaceTrain { train: self.standing_definition(train) },
            Err(_) => Command::RemoveTrain { train: id.to_owned() },
        }
    }

    fn restoring_schedule(&self, id: &str) -> Option<Command> {
        let (duty, train) = (&self.trains[self.find_train(id).ok()?.0].duty, id.to_owned());
        let Some(schedule) = duty.as_ref().map(|duty| duty.definition(&self.header)) else {
            return Some(Command::CancelAutopilot { train });
        };
        let (repeat, reverse) = (Some(schedule.repeat), Some(schedule.reverse));
        Some(Command::Autopilot { train, stops: schedule.stops, repeat, reverse, every: schedule.every })
    }
}

/// A train or a car is the same wherever it has been driven.
fn is_alike(one: &Command, other: &Command) -> bool {
    match (one, other) {
        (Command::PlaceTrain { train: one }, Command::PlaceTrain { train: other }) => {
            one.vehicles.iter().map(|it| &it.id).eq(other.vehicles.iter().map(|it| &it.id))
        }
        (Command::PlaceCar { car: one }, Command::PlaceCar { car: other }) => {
            (&one.id, &one.look) == (&other.id, &other.look)
        }
        _ => one == other,
    }
}
