//! How updates and answers from the server change the cab, and what the driver is told of them.

use highball_client::{Error, Update};
use highball_protocol::{
    Code, Command, Event, Reply, Role,
    building::{Connection, Extension},
    signalling::AutopilotStatus,
};

use super::{
    builder::explain,
    lever::Lever,
    model::{Cab, Notice, best_train},
};
use crate::{schedules::drives_itself, shunting::has_engine, words};

impl Cab {
    pub(super) fn update(&mut self, update: &Update) {
        let is_regained = self.mirror.member().is_some() && !self.mirror.is_connected();
        match update {
            Update::Welcome(_) if is_regained => self.tell("Connected again.".into()),
            Update::Disconnected(_) => {
                self.levers.values_mut().for_each(Lever::withdraw);
                self.builder.iter_mut().for_each(|builder| builder.queue.clear());
            }
            Update::Event(event) => self.note(event),
            _ => {}
        }
        self.mirror.apply(update);
        self.track.follow(update);
        match update {
            Update::Welcome(_) => self.cursor = None,
            Update::Event(Event::TrackChanged { by, change }) => self.note_edit(by, change),
            _ => {}
        }
        if !self.has_role(Role::Builder) {
            (self.builder, self.cursor) = (None, None);
        }
        self.job_clock.follow(update, self.mirror.state());
        self.fast_clock.follow(update, &self.mirror);
        if self.train().is_none() {
            self.picked_train = best_train(self.mirror.trains(), self.mirror.member()).map(|train| train.id.clone());
        }
        if let Some(train) = self.picked_train.as_ref().and_then(|id| self.mirror.train(id)) {
            self.levers.entry(train.id.clone()).or_default().follow(train);
        }
    }

    /// The mirror is still as it was before the event.
    fn note(&mut self, event: &Event) {
        let picked = self.picked_train.clone();
        let is_picked = |train: &String| picked.as_ref() == Some(train);
        match event {
            // The blockage is shown when there is no notice.
            Event::TrainBlocked { train, .. } if is_picked(train) => self.notice = None,
            // So is what a train does by itself.
            Event::AutopilotChanged { train, autopilot: Some(autopilot) } if is_picked(train) => {
                let was_driving = self.train().is_some_and(drives_itself);
                if was_driving && autopilot.status == AutopilotStatus::Suspended {
                    self.tell(format!("The schedule of {train} is suspended. A resumes it."));
                } else if !was_driving {
                    self.notice.take_if(|notice| matches!(notice, Notice::Info(_)));
                }
            }
            Event::SignalPassed { train, signal, braked }
                if is_picked(train) || self.mirror.train(train).is_some_and(|it| self.is_mine(it)) =>
            {
                if *braked {
                    self.levers.entry(train.clone()).and_modify(Lever::withdraw);
                }
                let outcome = if *braked { ", and is being braked" } else { "" };
                self.warn(format!("{train} has passed the red signal {signal}{outcome}."));
            }
            Event::Chat(said) => self.tell(format!("{}: {}", said.name, said.text)),
            Event::TrainRemoved { train } => {
                self.levers.remove(train);
                if is_picked(train) {
                    self.warn(format!("{train} was taken off the track."));
                }
            }
            Event::Coupled { train, absorbed } => {
                self.levers.remove(absorbed);
                self.levers.entry(train.id.clone()).and_modify(Lever::withdraw);
                if is_picked(absorbed) || is_picked(&train.id) {
                    self.picked_train = Some(train.id.clone());
                    self.tell(format!("Coupled {absorbed} to {}. [ and ] choose where to uncouple.", train.id));
                }
            }
            Event::Uncoupled { train, new_train } if is_picked(&train.id) => {
                let (kept, left) =
                    if has_engine(new_train) && !has_engine(train) { (new_train, train) } else { (train, new_train) };
                (self.picked_train, self.picked_coupling) = (Some(kept.id.clone()), None);
                self.tell(format!("Uncoupled {}.", words::consist(left)));
            }
            Event::DriverChanged { train, driver: Some(driver), driver_name } => {
                self.note_driver(train, driver, driver_name.as_ref().unwrap_or(driver));
            }
            Event::AllStopped { by } => {
                self.levers.values_mut().for_each(Lever::withdraw);
                self.warn(format!("{by} stopped every train."));
            }
            Event::MemberChanged { member } if self.is_me(&member.id) => {
                self.tell(format!("You are now {} ({}).", member.name, member.role));
            }
            _ => {}
        }
    }

    /// Tells of a train that passes from one driver to another, if one of them is here in the cab.
    fn note_driver(&mut self, id: &str, driver: &str, name: &str) {
        let Some(train) = self.mirror.train(id) else { return };
        let (was_mine, was_free, is_mine) = (self.is_mine(train), train.driver.is_none(), self.is_me(driver));
        if was_mine && !is_mine {
            self.levers.entry(id.to_owned()).and_modify(Lever::withdraw);
            self.warn(format!("{name} is driving {id} now."));
        } else if is_mine && !was_mine && !(was_free && self.is_picked(train)) {
            // The keys must not pass to another train under the hands of somebody who is driving one.
            if !self.train().is_some_and(|picked| self.is_mine(picked)) {
                self.picked_train = Some(id.to_owned());
            }
            self.tell(format!("{id} is yours now."));
        }
    }

    /// `key` is how many keys had been pressed when the command was given.
    pub(super) fn answered(&mut self, command: &Command, key: u64, outcome: Result<Reply, Error>) {
        match command {
            Command::Point { .. } => return,
            Command::Extend(_)
            | Command::Connect(_)
            | Command::InsertTurnout(_)
            | Command::RemovePiece { .. }
            | Command::Back { .. }
            | Command::SetHeight { .. }
            | Command::Undo {}
            | Command::Redo {} => self.edit_answered(outcome.is_ok()),
            Command::Throttle { train, .. } | Command::Stop { train } => {
                if let Some(speed) = self.levers.get_mut(train).and_then(Lever::answered) {
                    self.outgoing.push(Command::Throttle { train: train.clone(), speed });
                }
            }
            Command::DeltaEss { .. } => self.nudging = false,
            Command::Couple { .. } => {
                let touches_nothing = outcome.as_ref().is_err_and(|it| it.code() == Some(&Code::NothingToCouple));
                match self.other_end.take() {
                    Some(other_end) if touches_nothing => return self.outgoing.push(other_end),
                    None if touches_nothing => {
                        return self.warn("Nothing touches either end. Drive up until the buffers meet.".into());
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        // An answer takes a while. It must not hide what a later key has said, or a notice that has come meanwhile.
        let is_late = key != self.keys_pressed;
        // A hand-over's own event tells of it as if somebody else had done it.
        let has_room = self.notice.is_none() || matches!(command, Command::HandOver { .. });
        match outcome {
            Ok(_) if is_late || !has_room => {}
            Ok(_) => self.notice = self.confirmation(command).map(Notice::Info),
            Err(_) if is_late && matches!(self.notice, Some(Notice::Warning(_))) => {}
            Err(error) => self.warn(self.refusal(command, &error)),
        }
    }

    fn confirmation(&self, command: &Command) -> Option<String> {
        Some(match command {
            Command::SetSwitch { switch, state } => {
                let state = words::state_name(&self.switch(switch)?.state_names, *state);
                format!("{} is set to {state}.", self.switch_name(switch))
            }
            Command::LockSwitch { switch, locked } => {
                format!("{} is {}.", self.switch_name(switch), if *locked { "locked" } else { "unlocked" })
            }
            Command::PlaceSuitableTrain { train: Some(train) } if self.builder.is_some() => {
                format!("Placed {train}. b goes back to driving.")
            }
            Command::PlaceSuitableTrain { train: None } => {
                "Placed a train where there was room, perhaps off the map.".into()
            }
            Command::Stop { train } => format!("Stopped {train}."),
            Command::Release { train } => format!("You have given {train} up; anybody may drive it."),
            Command::HandOver { train, .. } => match self.mirror.train(train)? {
                state if self.is_mine(state) => format!("{train} is yours now."),
                state => format!("You have handed {train} to {}.", words::driver(state)?),
            },
            _ => return None,
        })
    }

    fn refusal(&self, command: &Command, error: &Error) -> String {
        if let Command::Extend(Extension { meeting, .. }) | Command::Connect(Connection { meeting, .. }) = command
            && let Error::Refused { problem, .. } = error
        {
            return format!("Refused: {}", explain(problem, meeting.is_none()));
        }
        let hint = match error.code() {
            Some(Code::TrainInUse) if matches!(command, Command::Couple { .. }) => " Its driver gives it up with g.",
            Some(Code::TrainInUse) if self.has_role(Role::Dispatcher) => " t takes it.",
            Some(Code::TrainInUse) => " Tab picks another train.",
            Some(Code::NoPower) => " The . and , keys push it by hand.",
            _ => "",
        };
        let lead = if error.code().is_some() { "Refused" } else { "Failed" };
        format!("{lead}: {}.{hint}", error.to_string().trim_end_matches('.'))
    }

    pub(super) fn tell(&mut self, words: String) {
        self.notice = Some(Notice::Info(words));
    }

    pub(super) fn warn(&mut self, words: String) {
        self.notice = Some(Notice::Warning(words));
    }
}

#[cfg(test)]
mod tests {
    use highball_protocol::{
        ChatLine, Handle, Member, Welcome,
        state::{State, TrainState},
    };

    use super::{
        super::action::{Action, Drive},
        *,
    };

    /// A cab whose first key has sent this stop.
    fn stopping() -> (Cab, Command) {
        let trains = vec![TrainState::new("pilot".into(), Handle(1), 30.0, Vec::new())];
        let member = Member::new("m".into(), "Ann".into(), Role::Driver);
        let mut cab = Cab::default();
        cab.update(&Update::Welcome(Welcome::new(30, member, State::new(0, false, Default::default(), trains))));
        cab.act(Action::Drive(Drive::Stop));
        let stop = cab.outgoing.remove(0);
        (cab, stop)
    }

    fn notice_after(mut cab: Cab, stop: &Command, outcome: Result<Reply, Error>) -> String {
        cab.answered(stop, 1, outcome);
        let (Notice::Info(words) | Notice::Warning(words)) = cab.notice.unwrap();
        words
    }

    fn done() -> Result<Reply, Error> {
        Ok(Reply::new(None, Ok(1)))
    }

    #[test]
    fn an_answer_hides_nothing_newer() {
        let (cab, stop) = stopping();
        assert_eq!(notice_after(cab, &stop, done()), "Stopped pilot.");

        for outcome in [done(), Err(Error::Unanswered)] {
            let (mut cab, stop) = stopping();
            cab.act(Action::ThrowAhead);
            assert_eq!(notice_after(cab, &stop, outcome), "There is no switch ahead.");
        }

        let (mut cab, stop) = stopping();
        cab.update(&Update::Event(Event::Chat(ChatLine::new("b".into(), "Bob".into(), "Tea!".into()))));
        assert_eq!(notice_after(cab, &stop, done()), "Bob: Tea!");
    }

    #[test]
    fn a_late_failure_is_still_told() {
        let (mut cab, stop) = stopping();
        cab.act(Action::Dismiss);
        assert!(notice_after(cab, &stop, Err(Error::Unanswered)).starts_with("Failed: "));
    }
}
