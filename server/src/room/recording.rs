//! The one way by which a room changes its world, and the recording that listens there.

use highball_protocol::{Code, Command, Problem, recording::Recording};

use super::{Action, Notice, Room, is_fleeting};
use crate::recording::{Input, Recorder};

fn no_recording() -> Problem {
    Problem::new(Code::NotFound, "this layout has no recording; start one first")
}

impl<T> Room<T> {
    pub(super) fn give(&mut self, input: &Input<&Command>) -> Result<(), Problem> {
        let counts = !matches!(input, Input::Command(.., command) if is_fleeting(command));
        if let Some(recorder) = self.recorder.as_mut().filter(|_| counts) {
            recorder.note(&self.world, input);
        }
        input.give_to(&mut self.world)
    }

    /// For news of members and connections, which is never refused.
    pub(super) fn tell(&mut self, news: Input<&Command>) {
        let _ = self.give(&news);
    }

    /// It takes the place of any earlier one.
    pub(super) fn start_recording(&mut self) -> Result<Action, Problem> {
        let (recorder, world) = Recorder::start(self.world()?)?;
        (self.recorder, self.world) = (Some(recorder), world);
        self.notices.push(Notice::WorldReplaced);
        Ok(Action::StartRecording)
    }

    pub(super) fn stop_recording(&mut self) -> Result<Action, Problem> {
        self.recorder.as_mut().ok_or_else(no_recording)?.end(&self.world, "it was stopped");
        Ok(Action::StopRecording)
    }

    pub(super) fn delete_recording(&mut self) -> Result<Action, Problem> {
        self.recorder.take().map(|_| Action::DeleteRecording).ok_or_else(no_recording)
    }

    pub(crate) fn recording(&self) -> Option<Recording> {
        self.recorder.as_ref().map(|recorder| recorder.status(&self.world))
    }

    pub(crate) fn has_recording(&self) -> bool {
        self.recorder.is_some()
    }

    pub(super) fn is_recording(&self) -> bool {
        self.recorder.as_ref().is_some_and(Recorder::is_running)
    }

    pub(crate) fn recording_file(&self) -> Result<impl FnOnce() -> Vec<u8> + Send + use<T>, Problem> {
        self.recorder.as_ref().map(|recorder| recorder.file(&self.world)).ok_or_else(no_recording)
    }

    /// For a room that has hit a fault, of which its recording may be the only account.
    pub(crate) fn rescue_recording(&mut self) -> Option<Recorder> {
        self.recorder.iter_mut().for_each(|recorder| recorder.cut_short(&self.world));
        self.recorder.take()
    }

    /// Keeps what was rescued from the room before, for its owners to download.
    pub(crate) fn keep_recording(&mut self, rescued: Option<Recorder>) {
        self.recorder = rescued;
    }
}
