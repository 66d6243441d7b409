//! What a driver or a builder can ask of the cab.

use glam::DVec2;
use highball_protocol::building::{Meeting, Side};
use ratatui::layout::Position;

/// Why an action came to nothing, for the driver to read.
pub(super) type Outcome<T = ()> = Result<T, &'static str>;

#[derive(Clone, Copy)]
pub(super) enum Action {
    Drive(Drive),
    Build(Build),
    ToggleBuilding,
    View(View),
    NextLayer,
    PickTrain(Step),
    PickSwitch(Step),
    ThrowPicked(Step),
    ThrowAhead,
    LockPicked,
    Couple,
    PickCoupling(Step),
    Uncouple,
    /// Starts handing the train over, or moves on to another member.
    PickMember(Step),
    Take,
    PlaceTrain,
    StopAll,
    ShowJobs,
    DealJobs,
    Click(Position),
    /// The mouse button has come up.
    LetGo(Position),
    Pause,
    Help,
    Find,
    Type(char),
    Erase,
    Confirm,
    Dismiss,
    Redraw,
    Quit,
}

/// What is done to the picked train.
#[derive(Clone, Copy)]
pub(super) enum Drive {
    /// By this part of top speed.
    ThrottleBy(f64),
    /// To this part of top speed.
    ThrottleTo(f64),
    Reverse,
    Stop,
    /// By this many metres.
    Nudge(f64),
    Release,
    ResumeSchedule,
}

/// What is done in building mode.
#[derive(Clone, Copy)]
pub(super) enum Build {
    /// Lays a curve, or with no side a straight.
    Ahead(Option<Side>),
    /// Lays what the ghost shows.
    Lay(Option<Meeting>),
    Close,
    Back,
    /// By this many metres.
    Raise(f64),
    Undo,
    Redo,
    PickEnd(Step),
    PickPiece(Step),
    PickShape(Step),
    PickEntry,
    PickSize,
    /// By this many steps.
    Resize(f64),
    /// To a point on the map.
    GoTo(DVec2),
}

#[derive(Clone, Copy)]
pub(super) enum View {
    /// By this factor, about a cell or the middle.
    Zoom(f64, Option<Position>),
    Pan(DVec2),
    Drag(Position),
    Fit,
    Follow,
}

/// A way through a ring of choices.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Next,
    Previous,
}

impl Step {
    pub(super) fn other(self) -> Self {
        match self {
            Self::Next => Self::Previous,
            Self::Previous => Self::Next,
        }
    }

    /// The place after or before `from` among `count`; the first or the last, when there is no `from`.
    pub(super) fn take(self, from: Option<usize>, count: usize) -> Option<usize> {
        match self {
            Self::Next => from.map_or(0, |from| from + 1).checked_rem(count),
            Self::Previous => (from.unwrap_or(0) + count).checked_sub(1)?.checked_rem(count),
        }
    }
}
