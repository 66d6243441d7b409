//! A layout's world, with its recording. It changes only by ticks and by [`Input`]s, so a recording misses nothing.

use derive_more::Deref;
use highball_protocol::{Code, Command, Problem, document::Document, recording::Recording};
use highball_sim::{Changes, World};

use crate::layout::recording::{Input, Recorder};

#[derive(Deref)]
pub(crate) struct RecordedWorld {
    /// Empty while there is a fault.
    #[deref]
    world: World,
    /// Why the layout has no world: it could not be loaded, or it has been deleted.
    fault: Option<Problem>,
    recorder: Option<Recorder>,
}

impl RecordedWorld {
    pub(super) fn new(world: Result<World, Problem>) -> Self {
        let empty = |_| World::new(Document::new(Vec::new()), true).expect("an empty document is sound");
        let (fault, mut world) = (world.as_ref().err().cloned(), world.unwrap_or_else(empty));
        world.start_sampling(None);
        Self { fault, world, recorder: None }
    }

    pub(super) fn fault(&self) -> Option<&Problem> {
        self.fault.as_ref()
    }

    pub(super) fn get(&self) -> Result<&World, Problem> {
        self.fault.clone().map_or(Ok(&self.world), Err)
    }

    /// For running ticks, and for taking events and frames. Any other change would be missing from a recording.
    pub(super) fn get_mut(&mut self) -> Result<&mut World, Problem> {
        self.fault.clone().map_or(Ok(&mut self.world), Err)
    }

    pub(super) fn advance(&mut self, ticks: u64) {
        self.world.advance(ticks);
    }

    /// A damaged layout has none.
    pub(super) fn take_changes(&mut self, is_last: bool) -> Option<Changes> {
        self.fault.is_none().then(|| if is_last { self.world.take_last_changes() } else { self.world.take_changes() })
    }

    pub(super) fn give(&mut self, input: &Input<&Command>) -> Result<(), Problem> {
        let counts = !matches!(input, Input::Command(.., command) if !command.traits().is_stored());
        if let Some(recorder) = self.recorder.as_mut().filter(|_| counts) {
            recorder.note(&self.world, input);
        }
        let outcome = input.give_to(&mut self.world);
        self.world.sample_events();
        outcome
    }

    /// For changes to members and connections, which are never refused.
    pub(super) fn notify(&mut self, input: Input<&Command>) {
        let _ = self.give(&input);
    }

    pub(super) fn replace(&mut self, mut world: World) {
        world.start_sampling(Some(&mut self.world));
        self.recorder.iter_mut().for_each(|recorder| recorder.end(&self.world, "the layout was replaced"));
        (self.world, self.fault) = (world, None);
    }

    /// It takes the place of any earlier one, and rebuilds the world.
    pub(super) fn start_recording(&mut self) -> Result<(), Problem> {
        let (recorder, mut world) = Recorder::start(self.get()?)?;
        world.start_sampling(Some(&mut self.world));
        (self.recorder, self.world) = (Some(recorder), world);
        Ok(())
    }

    pub(super) fn stop_recording(&mut self) -> Result<(), Problem> {
        self.recorder.as_mut().map(|recorder| recorder.end(&self.world, "it was stopped")).ok_or_else(no_recording)
    }

    pub(super) fn delete_recording(&mut self) -> Result<(), Problem> {
        self.recorder.take().map(drop).ok_or_else(no_recording)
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

    pub(crate) fn recording_file(&self) -> Result<impl FnOnce() -> Vec<u8> + Send + use<>, Problem> {
        self.recorder.as_ref().map(|recorder| recorder.file(&self.world)).ok_or_else(no_recording)
    }

    /// For a layout that has hit a fault, of which its recording may be the only account.
    pub(crate) fn rescue_recording(&mut self) -> Option<Recorder> {
        self.recorder.iter_mut().for_each(|recorder| recorder.cut_short(&self.world));
        self.recorder.take()
    }

    /// Keeps what was rescued before a reload, for its owners to download.
    pub(crate) fn keep_recording(&mut self, rescued: Option<Recorder>) {
        self.recorder = rescued;
    }
}

fn no_recording() -> Problem {
    Problem::new(Code::NotFound, "this layout has no recording; start one first")
}
