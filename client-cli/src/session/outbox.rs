//! Commands that have no answer yet.
//!
//! They go out in order, and only one at a time for each train, car or switch. Otherwise a throttle that had to be repeated
//! could undo the stop that was sent after it. Areas, and what is only for show, have low rates of their own, so they may
//! wait long, and do so in lanes where they hold up no stop.

use std::{
    collections::{HashMap, VecDeque},
    mem::discriminant,
    time::Duration,
};

use highball_protocol::{Command, Reply, Request, traits::RateClass};
use tokio::{
    select,
    sync::{OwnedSemaphorePermit, mpsc, oneshot},
    time::sleep,
};

use crate::{Error, retry::Expiry, transport::ANSWER_TIMEOUT};

/// The pause after the server has said that it is busy.
const BUSY_WAIT: Duration = Duration::from_millis(250);

type Outcome = Result<Reply, Error>;

/// Commands wait only for others in their lane.
#[derive(Clone, Copy, PartialEq)]
enum Lane {
    Railway,
    Show,
    Cursor,
    Area,
}

const LANES: [Lane; 4] = [Lane::Railway, Lane::Show, Lane::Cursor, Lane::Area];

/// A command, and where its outcome goes.
pub(super) struct PendingCommand {
    request: Request,
    send_by: Expiry,
    /// Set while it is on its way over the present socket.
    answer_by: Option<Expiry>,
    outcome: oneshot::Sender<Outcome>,
    _permit: OwnedSemaphorePermit,
}

impl PendingCommand {
    pub(super) fn new(request: Request, permit: OwnedSemaphorePermit) -> (Self, oneshot::Receiver<Outcome>) {
        let (outcome, receiver) = oneshot::channel();
        (Self { send_by: Expiry::of(&request.command), request, answer_by: None, outcome, _permit: permit }, receiver)
    }

    fn expiry(&self) -> Expiry {
        self.answer_by.unwrap_or(self.send_by)
    }

    fn lane(&self) -> Lane {
        let traits = self.request.command.traits();
        match traits.rate.filter(|_| !traits.is_stored()) {
            None | Some(RateClass::Request | RateClass::Change) => Lane::Railway,
            Some(RateClass::Chat | RateClass::Show) => Lane::Show,
            Some(RateClass::Cursor) => Lane::Cursor,
            Some(RateClass::Area) => Lane::Area,
        }
    }

    fn must_follow(&self, earlier: &Self) -> bool {
        // A horn may be that of a train which is still being placed.
        if earlier.lane() != self.lane() {
            return (earlier.lane(), self.lane()) == (Lane::Railway, Lane::Show);
        }
        self.request.command.subject().zip(earlier.request.command.subject()).is_none_or(|(one, other)| one == other)
    }

    fn finish(self, outcome: Outcome) -> Command {
        // Nobody has to be listening.
        let _ = self.outcome.send(outcome);
        self.request.command
    }
}

pub(super) struct Outbox {
    incoming: mpsc::UnboundedReceiver<PendingCommand>,
    closing: bool,
    commands: VecDeque<PendingCommand>,
    /// For each lane.
    busy_until: [Option<Expiry>; LANES.len()],
}

impl Outbox {
    pub(super) fn new(incoming: mpsc::UnboundedReceiver<PendingCommand>) -> Self {
        Self { incoming, closing: false, commands: VecDeque::new(), busy_until: [None; LANES.len()] }
    }

    /// Whether the session was closed and nothing is left to do.
    pub(super) fn is_finished(&self) -> bool {
        self.closing && self.commands.is_empty()
    }

    /// Waits for a new command, or for a time to run out. It is safe to cancel.
    pub(super) async fn changed(&mut self) {
        let expiries = self.commands.iter().map(PendingCommand::expiry).chain(self.busy_until.into_iter().flatten());
        let soonest = expiries.map(|expiry| expiry.left()).min();
        select! {
            pending = self.incoming.recv(), if !self.closing => match pending {
                Some(pending) => self.commands.push_back(pending),
                None => self.closing = true,
            },
            () = sleep(soonest.unwrap_or(ANSWER_TIMEOUT)) => self.expire(),
        }
    }

    /// The next request that may go out, which from now on counts as sent.
    pub(super) fn next_to_send(&mut self) -> Option<&Request> {
        self.expire();
        let place = LANES.into_iter().filter_map(|lane| self.ready_in(lane)).min()?;
        let next = self.commands.get_mut(place)?;
        next.answer_by = Some(Expiry::after(ANSWER_TIMEOUT));
        Some(&next.request)
    }

    fn ready_in(&self, lane: Lane) -> Option<usize> {
        let is_waiting =
            |(_, pending): &(usize, &PendingCommand)| pending.lane() == lane && pending.answer_by.is_none();
        let (place, next) = self.commands.iter().enumerate().find(is_waiting)?;
        let is_held = self.commands.iter().take(place).any(|earlier| next.must_follow(earlier));
        (!is_held && self.busy_until[lane as usize].is_none()).then_some(place)
    }

    /// Gives the command back if it was carried out.
    pub(super) fn answer(&mut self, reply: Reply) -> Option<Command> {
        let place = self.commands.iter().position(|pending| pending.request.id == reply.id)?;
        let mut pending = self.commands.remove(place)?;
        match reply.problem.clone().map(Error::refused) {
            Some(error) if error.is_transient() => {
                pending.answer_by = None;
                self.busy_until[pending.lane() as usize] = Some(Expiry::after(BUSY_WAIT));
                self.commands.insert(place, pending);
            }
            Some(error) => _ = pending.finish(Err(error)),
            None => return Some(pending.finish(Ok(reply))),
        }
        None
    }

    pub(super) fn connection_lost(&mut self) {
        self.commands.iter_mut().for_each(|pending| pending.answer_by = None);
    }

    pub(super) fn fail_all(&mut self, error: &Error) {
        self.incoming.close();
        let unseen = std::iter::from_fn(|| self.incoming.try_recv().ok());
        self.commands.drain(..).chain(unseen).for_each(|pending| _ = pending.finish(Err(error.clone())));
    }

    /// A command that is dropped ends in `Error::Unanswered`.
    fn expire(&mut self) {
        // Only the newest cursor or area matters, and a backlog of them would leave no room for a stop.
        let superseded = self.commands.iter().filter(|pending| pending.request.command.traits().is_superseded);
        let newest: HashMap<_, _> =
            superseded.map(|pending| (discriminant(&pending.request.command), pending.request.id.clone())).collect();
        self.commands.retain(|pending| {
            let has_newer =
                newest.get(&discriminant(&pending.request.command)).is_some_and(|id| *id != pending.request.id);
            let is_outdated = has_newer && pending.answer_by.is_none();
            !is_outdated && !pending.expiry().has_passed()
        });
        self.busy_until.iter_mut().for_each(|until| _ = until.take_if(|expiry| expiry.has_passed()));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use highball_protocol::{Code, Problem};
    use tokio::sync::Semaphore;

    use super::*;

    fn outbox(commands: impl IntoIterator<Item = (&'static str, Command)>) -> Outbox {
        let mut outbox = Outbox::new(mpsc::unbounded_channel().1);
        commands.into_iter().for_each(|(id, command)| give(&mut outbox, id, command));
        outbox
    }

    fn give(outbox: &mut Outbox, id: &str, command: Command) {
        let permit = Arc::new(Semaphore::new(1)).try_acquire_owned().unwrap();
        outbox.commands.push_back(PendingCommand::new(Request::new(Some(id.into()), command), permit).0);
    }

    fn sent(outbox: &mut Outbox) -> Vec<String> {
        std::iter::from_fn(|| outbox.next_to_send()?.id.clone()).collect()
    }

    fn go(train: &str) -> Command {
        Command::Throttle { train: train.into(), speed: 5.0 }
    }

    #[test]
    fn a_repeated_throttle_cannot_overtake_the_stop_after_it() {
        let mut outbox = outbox([("go", go("a")), ("other", go("b")), ("stop", Command::Stop { train: "a".into() })]);
        assert_eq!(sent(&mut outbox), ["go", "other"]);

        outbox.answer(Reply::new(Some("go".into()), Err(Problem::new(Code::Unavailable, "busy"))));
        outbox.busy_until.fill(Some(Expiry::after(Duration::ZERO)));
        assert_eq!(sent(&mut outbox), ["go"]);

        outbox.answer(Reply::new(Some("go".into()), Ok(1)));
        assert_eq!(sent(&mut outbox), ["stop"]);
    }

    #[test]
    fn a_schedule_keeps_its_place_among_its_own_trains_commands_and_soon_goes_stale() {
        let train = || "a".to_owned();
        let start = Command::Autopilot { train: train(), stops: Vec::new(), repeat: None, reverse: None, every: None };
        let (resume, cancel) =
            (Command::ResumeAutopilot { train: train() }, Command::CancelAutopilot { train: train() });
        for (command, sets_moving) in [(start, true), (resume, true), (cancel, false)] {
            assert_eq!(Expiry::of(&command).left() <= Duration::from_secs(5), sets_moving);
            let mut outbox = outbox([("it", command), ("other", go("b")), ("stop", Command::Stop { train: train() })]);
            assert_eq!(sent(&mut outbox), ["it", "other"]);
        }
    }

    #[test]
    fn a_stop_waits_for_no_horn_or_cursor_that_is_over_its_rate() {
        let (horn, point) = (Command::Horn { train: "a".into() }, Command::Point { position: None });
        let mut outbox = outbox([("horn", horn.clone()), ("again", horn), ("point", point)]);
        assert_eq!(sent(&mut outbox), ["horn", "point"]);
        for id in ["horn", "point"] {
            outbox.answer(Reply::new(Some(id.into()), Err(Problem::new(Code::RateLimited, "too fast"))));
        }
        give(&mut outbox, "stop", Command::Stop { train: "a".into() });
        assert!(sent(&mut outbox).contains(&"stop".into()));
    }

    #[test]
    fn only_the_newest_cursor_follows_the_one_that_is_on_its_way() {
        let point = |x| Command::Point { position: Some([x, 0.0, 0.0]) };
        let mut outbox = outbox([("first", point(1.0))]);
        assert_eq!(sent(&mut outbox), ["first"]);
        give(&mut outbox, "second", point(2.0));
        give(&mut outbox, "third", point(3.0));
        assert!(sent(&mut outbox).is_empty());
        outbox.answer(Reply::new(Some("first".into()), Ok(1)));
        assert_eq!(sent(&mut outbox), ["third"]);
    }

    #[test]
    fn an_area_that_is_over_its_rate_holds_up_no_stop_and_gives_way_to_a_newer_one() {
        let area = |side| Command::SetArea { area: Some([0.0, 0.0, side, side]) };
        let mut outbox = outbox([("first", area(1.0))]);
        assert_eq!(sent(&mut outbox), ["first"]);
        assert_eq!(outbox.answer(Reply::new(Some("first".into()), Err(Problem::new(Code::RateLimited, "")))), None);
        give(&mut outbox, "second", area(2.0));
        give(&mut outbox, "stop", Command::Stop { train: "a".into() });
        assert_eq!(sent(&mut outbox), ["stop"]);
        outbox.busy_until.fill(None);
        assert_eq!(sent(&mut outbox), ["second"]);
        assert_eq!(outbox.answer(Reply::new(Some("second".into()), Ok(1))), Some(area(2.0)));
    }

    #[test]
    fn a_new_connection_repeats_all_that_is_unanswered_and_still_fresh() {
        let mut outbox = outbox([("stale", go("a")), ("done", go("b")), ("fresh", go("c"))]);
        assert_eq!(sent(&mut outbox).len(), 3);
        outbox.answer(Reply::new(Some("done".into()), Ok(1)));
        outbox.commands[0].send_by = Expiry::after(Duration::ZERO);
        outbox.connection_lost();
        assert_eq!(sent(&mut outbox), ["fresh"]);
    }
}
