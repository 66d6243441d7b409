//! What the driver's actions do to the cab, and which commands they send.

use highball_protocol::{Command, limits::ID_LENGTH, state::TrainState};
use ratatui::layout::Position;

use super::{
    action::{Action, Build, Drive, Outcome, Step},
    builder::Site,
    lever::Lever,
    model::{Cab, Overlay, Target},
    plan::from_above,
    turntable,
};
use crate::{schedules::drives_itself, shunting::free_train_id, words::switch_name};

const NO_SCHEDULE: &str = "This train has no schedule. `highball autopilot start` gives it one.";
const PICK_A_SWITCH: &str = "Pick a switch first, with ← and →.";

impl Cab {
    pub(super) fn act(&mut self, action: Action) {
        if !matches!(action, Action::Redraw) {
            self.notice = None;
            self.keys_pressed += 1;
        }
        // The track, and what is ahead on it, may have changed since the last redraw.
        self.refresh();
        if let Err(reason) = self.try_to(action) {
            self.warn(reason.into());
        }
    }

    fn try_to(&mut self, action: Action) -> Outcome {
        match action {
            Action::Drive(drive) => self.drive(drive)?,
            Action::Build(build) => self.queue(build)?,
            Action::ToggleBuilding => self.toggle_building()?,
            Action::View(view) => self.camera.change(view),
            Action::NextLayer => {
                let shown = self.backdrop.step_through_layers().ok_or("This layout has no layers.")?;
                self.tell(shown);
            }
            Action::PickTrain(step) => self.step_through_trains(step),
            Action::PickSwitch(step) => self.step_through_switches(step)?,
            Action::ThrowPicked(step) => self.throw(&self.picked_switch.clone().ok_or(PICK_A_SWITCH)?, step)?,
            Action::ThrowAhead => self.throw_ahead()?,
            Action::Click(cell) => self.click(cell)?,
            Action::LetGo(cell) => {
                if let Some(point) = self.camera.let_go(cell) {
                    self.queue(Build::GoTo(point))?;
                }
            }
            Action::LockPicked => {
                let switch = self.picked_switch.clone().ok_or(PICK_A_SWITCH)?;
                self.order(Command::LockSwitch { locked: !self.is_locked(&switch), switch })?;
            }
            Action::Couple => self.couple()?,
            Action::PickCoupling(step) => self.step_through_couplings(step)?,
            Action::Uncouple => self.uncouple()?,
            Action::PickMember(step) => self.step_through_members(step)?,
            Action::Take => self.hand_over(self.mirror.member().ok_or("Not connected.")?.id.clone())?,
            Action::PlaceTrain => self.place_train()?,
            Action::StopAll => {
                self.levers.values_mut().for_each(Lever::withdraw);
                self.order(Command::StopAll {})?;
            }
            Action::ShowJobs => {
                self.mirror.state().switch_list.as_ref().ok_or("There are no jobs. N deals some.")?;
                self.hides_jobs = !self.hides_jobs;
            }
            Action::DealJobs => {
                self.hides_jobs = false;
                self.order(Command::DealJobs { seed: None, kind: None, count: None })?;
            }
            Action::Pause => {
                self.order(if self.mirror.is_paused() { Command::Resume {} } else { Command::Pause {} })?
            }
            Action::Help => self.overlay = Some(Overlay::Help),
            Action::Find => self.overlay = Some(Overlay::Find(String::new())),
            Action::Type(character) => {
                self.edit_name(|name| name.extend((name.len() < ID_LENGTH).then_some(character)))
            }
            Action::Erase => self.edit_name(|name| _ = name.pop()),
            Action::Confirm => match self.overlay.take() {
                Some(Overlay::Find(typed)) => self.find(&typed)?,
                Some(Overlay::HandOver(member)) => self.hand_over(member)?,
                Some(Overlay::Help) | None => {}
            },
            Action::Dismiss => self.overlay = None,
            Action::Redraw | Action::Quit => {}
        }
        Ok(())
    }

    /// An order given blind is not kept for later: the railway may look quite different by then.
    pub(super) fn ensure_connected(&self) -> Outcome {
        if self.mirror.is_connected() { Ok(()) } else { Err("Not connected.") }
    }

    fn order(&mut self, command: Command) -> Outcome {
        self.ensure_connected()?;
        self.outgoing.push(command);
        Ok(())
    }

    pub(super) fn train_to_order(&self) -> Outcome<&TrainState> {
        self.ensure_connected()?;
        self.train().ok_or("There is no train to drive.")
    }

    fn place_train(&mut self) -> Outcome {
        // Only the server knows which ids are taken outside an area.
        let train = self.area.is_none().then(|| free_train_id(&self.mirror.state().trains));
        self.order(Command::PlaceSuitableTrain { train })
    }

    fn drive(&mut self, drive: Drive) -> Outcome {
        self.camera.end_glance();
        let state = self.train_to_order()?.clone();
        let train = state.id.clone();
        let lever = self.levers.entry(train.clone()).or_default();
        let (part, backwards) = (lever.throttle(&state).abs() / state.max_speed, lever.is_backwards(&state));
        match drive {
            Drive::ThrottleBy(change) => self.move_lever(&state, part + change, backwards),
            Drive::ThrottleTo(part) => self.move_lever(&state, part, backwards),
            Drive::Reverse => self.move_lever(&state, part, !backwards),
            Drive::Stop => {
                lever.stop();
                self.outgoing.push(Command::Stop { train });
            }
            Drive::Nudge(_) if self.nudging => {}
            Drive::Nudge(delta_ess) => {
                self.nudging = true;
                self.outgoing.push(Command::DeltaEss { train, delta_ess });
            }
            Drive::ResumeSchedule => {
                state.autopilot.as_ref().ok_or(NO_SCHEDULE)?;
                // A setting sent after this would suspend the schedule again.
                lever.withdraw();
                self.outgoing.push(Command::ResumeAutopilot { train });
            }
            Drive::Release => {
                self.flush_lever(&train);
                self.outgoing.push(Command::Release { train });
            }
        }
        Ok(())
    }

    /// Comes before letting a train go: a setting sent after that would take it back, or be refused.
    fn flush_lever(&mut self, train: &str) {
        let speed = self.levers.get_mut(train).and_then(Lever::flush);
        self.outgoing.extend(speed.map(|speed| Command::Throttle { train: train.to_owned(), speed }));
    }

    fn hand_over(&mut self, to: String) -> Outcome {
        let train = self.train_to_order()?.id.clone();
        self.flush_lever(&train);
        self.order(Command::HandOver { train, to })
    }

    fn step_through_members(&mut self, step: Step) -> Outcome {
        let chosen = self.overlay.take();
        self.train_to_order()?;
        let others = self.other_drivers();
        let present = others.iter().position(|it| matches!(&chosen, Some(Overlay::HandOver(id)) if *id == it.id));
        let next =
            step.take(present, others.len()).ok_or("Nobody else who may drive is here. g gives the train up.")?;
        self.overlay = Some(Overlay::HandOver(others[next].id.clone()));
        Ok(())
    }

    fn move_lever(&mut self, train: &TrainState, part: f64, backwards: bool) {
        let lever = self.levers.entry(train.id.clone()).or_default();
        // Whole percents, so that as many steps down as up end at exactly 0.
        let percent = (part.clamp(0.0, 1.0) * 100.0).round();
        let speed = if backwards { 0.0 - percent } else { percent } * train.max_speed / 100.0;
        lever.backwards = backwards;
        if speed != lever.throttle(train) || drives_itself(train) {
            self.outgoing.extend(lever.set(speed).map(|speed| Command::Throttle { train: train.id.clone(), speed }));
        }
    }

    /// A turntable is turned under a train that stands on it, and lined up for one that comes to it.
    fn throw_ahead(&mut self) -> Outcome {
        let underneath = self.route.turntable.filter(|_| self.train().is_some_and(|train| train.speed == 0.0));
        let place = underneath.or(self.route.next_switch.map(|(place, _)| place));
        let (plan, place) = self.plan.as_ref().zip(place).ok_or("There is no switch ahead.")?;
        let switch = &plan.switches[place];
        let is_approached = switch.is_turntable && underneath.is_none();
        match is_approached.then(|| turntable::lining_up(plan, switch, &self.route.ways_in)).flatten() {
            Some(state) => self.set_switch(switch.obj_id.clone(), state),
            None => self.throw(&switch.obj_id.clone(), Step::Next),
        }
    }

    fn throw(&mut self, obj_id: &str, step: Step) -> Outcome {
        let state = self.plan.as_ref().zip(self.switch(obj_id)).and_then(|(plan, switch)| {
            if switch.is_turntable {
                turntable::next_position(plan, switch, step)
            } else {
                step.take(switch.state.map(|state| state as usize), switch.routes.len())
            }
        });
        self.set_switch(obj_id.to_owned(), state.ok_or("That switch is gone.")?)
    }

    fn set_switch(&mut self, switch: String, state: usize) -> Outcome {
        self.order(Command::SetSwitch { switch: switch.clone(), state: state as u32 })?;
        self.picked_switch = Some(switch);
        Ok(())
    }

    fn step_through_trains(&mut self, step: Step) {
        let present = self.mirror.trains().position(|train| self.is_picked(train));
        let next = step.take(present, self.mirror.trains().count()).and_then(|place| self.mirror.trains().nth(place));
        if let Some(train) = next.map(|train| train.id.clone()) {
            self.pick(Target::Train(train));
        }
    }

    fn step_through_switches(&mut self, step: Step) -> Outcome {
        // The first press picks the switch that matters most.
        let place = match (self.picked_switch_place(), self.route.next_switch) {
            (None, Some((ahead, _))) => Some(ahead),
            (present, _) => step.take(present, self.switches().len()),
        };
        let switch = place.and_then(|place| self.switches().get(place)).ok_or("This layout has no switches.")?;
        self.pick(Target::Switch(switch.obj_id.clone()));
        Ok(())
    }

    fn pick(&mut self, target: Target) {
        match target {
            Target::Train(id) => {
                if let Some(axle) = self.mirror.axles(&id).first() {
                    self.camera.reveal(from_above(axle.translation()));
                }
                self.camera.end_glance();
                (self.picked_train, self.picked_coupling) = (Some(id), None);
            }
            Target::Switch(obj_id) => {
                if let Some(middle) = self.switch(&obj_id).map(|switch| switch.middle) {
                    self.camera.reveal(middle);
                }
                self.picked_switch = Some(obj_id);
            }
            Target::Shape(shape) => self.builder.iter_mut().for_each(|builder| builder.choose(&shape)),
            Target::End(node) => self.builder.iter_mut().for_each(|it| it.move_to(Some(Site::End(node.clone())))),
        }
    }

    fn click(&mut self, cell: Position) -> Outcome {
        // A builder's click on the map counts when it has turned out to be no drag.
        if self.camera.grab(cell) && self.builder.is_some() {
            return Ok(());
        }
        match self.targets.iter().find(|(area, _)| area.contains(cell)).map(|(_, target)| target.clone()) {
            Some(Target::Switch(obj_id)) => self.throw(&obj_id, Step::Next)?,
            Some(other) => self.pick(other),
            None => {}
        }
        Ok(())
    }

    fn edit_name(&mut self, edit: impl FnOnce(&mut String)) {
        if let Some(Overlay::Find(name)) = &mut self.overlay {
            edit(name);
        }
    }

    /// Picks what has the shortest name with the typed text in it, so `17` finds `x17` before `x170`.
    /// Spaces in names are ignored, because that key stops the train.
    fn find(&mut self, typed: &str) -> Outcome {
        let typed = switch_name(typed).to_lowercase();
        let switches = self.switches().iter().map(|switch| &switch.obj_id).flat_map(|obj_id| {
            [switch_name(obj_id), self.switch_name(obj_id)].map(|name| (name, Target::Switch(obj_id.clone())))
        });
        let trains = self.mirror.trains().flat_map(|train| {
            [&train.id].into_iter().chain(&train.name).map(|name| (name.as_str(), Target::Train(train.id.clone())))
        });
        let is_match = |name: &str| !typed.is_empty() && name.to_lowercase().replace(' ', "").contains(&typed);
        let matches = switches.chain(trains).filter(|(name, _)| is_match(name));
        let (_, target) = matches.min_by_key(|(name, _)| name.len()).ok_or("No switch or train has that name.")?;
        self.pick(target);
        Ok(())
    }
}
