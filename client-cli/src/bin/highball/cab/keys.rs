//! What each key and mouse gesture means, and the help that says so.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use glam::DVec2;
use ratatui::layout::Position;

use super::model::Overlay;

/// Throttle steps, as parts of the train's top speed.
const FINE: f64 = 0.05;
const COARSE: f64 = 0.25;
const ZOOM: f64 = 1.5;

#[derive(Clone, Copy)]
pub(super) enum Action {
    Drive(Drive),
    View(View),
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
    StopAll,
    ShowJobs,
    DealJobs,
    Click(Position),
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

/// Always on screen; each row fits 80 columns.
pub(super) const SHORT_HELP: [&[(&str, &str)]; 2] = [
    &[
        ("↑↓", "throttle"),
        ("r", "reverse"),
        ("Space", "stop"),
        ("c", "couple"),
        ("[ ] u", "uncouple"),
        ("Tab", "train"),
    ],
    &[("n", "throw switch ahead"), ("←→ Enter", "any switch"), ("+-", "zoom"), ("?", "all keys"), ("q", "quit")],
];

pub(super) const HELP: &[(&str, &str)] = &[
    ("↑ ↓", "Throttle up or down by 5%"),
    ("PgUp PgDn", "Throttle up or down by 25% (also Shift ↑ ↓)"),
    ("0 to 9", "Throttle to 0%, 10%, ... 90%"),
    ("r", "Reverse"),
    ("Space", "Stop at once, whoever is driving"),
    (". ,  > <", "Nudge forwards or backwards by 1 m, or by 10 m"),
    ("c", "Couple to the train that touches either end"),
    ("[ ]  u", "Choose a coupling; uncouple there"),
    ("g  o", "Give the train up, still running; hand it over"),
    ("Tab", "Next train (Shift Tab: previous)"),
    ("n", "Throw the next switch ahead of the train"),
    ("← →", "Pick a switch"),
    ("Enter", "Throw the picked switch (Backspace: the other way)"),
    ("/", "Pick a switch or a train by name"),
    ("i  N", "Hide or show the jobs; deal new ones"),
    ("+ -  wasd", "Zoom; pan (also h j k l)"),
    ("f  z", "Follow the train; show the whole layout"),
    ("Mouse", "Click a name to throw or pick; drag; wheel to zoom"),
    ("t  !", "Dispatchers: take the train; stop every train"),
    ("L  p", "Dispatchers: lock the picked switch; pause or resume"),
    ("q", "Quit; the trains that you drive brake to a stop"),
];

pub(super) fn action(event: &Event, overlay: Option<&Overlay>) -> Option<Action> {
    match event {
        Event::Key(key) if key.is_release() => None,
        Event::Key(key) if key.modifiers.contains(KeyModifiers::CONTROL) => {
            matches!(key.code, KeyCode::Char('c' | 'd')).then_some(Action::Quit)
        }
        Event::Key(key) => match overlay {
            None => driving_key(key).map(Action::Drive).or(view_key(key).map(Action::View)).or(other_key(key)),
            // Nothing may get in the way of an emergency.
            Some(_) if key.code == KeyCode::Char(' ') => Some(Action::Drive(Drive::Stop)),
            Some(Overlay::Find(_)) => typing_key(key),
            Some(Overlay::HandOver(_)) => Some(choosing_key(key)),
            Some(Overlay::Help) => Some(Action::Dismiss),
        },
        Event::Mouse(mouse) if overlay.is_none() => mouse_action(mouse),
        Event::Resize(..) => Some(Action::Redraw),
        _ => None,
    }
}

fn driving_key(key: &KeyEvent) -> Option<Drive> {
    let step = if key.modifiers.contains(KeyModifiers::SHIFT) { COARSE } else { FINE };
    Some(match key.code {
        KeyCode::Up => Drive::ThrottleBy(step),
        KeyCode::Down => Drive::ThrottleBy(-step),
        KeyCode::PageUp => Drive::ThrottleBy(COARSE),
        KeyCode::PageDown => Drive::ThrottleBy(-COARSE),
        KeyCode::Char('r') => Drive::Reverse,
        KeyCode::Char(' ') => Drive::Stop,
        KeyCode::Char('.') => Drive::Nudge(1.0),
        KeyCode::Char(',') => Drive::Nudge(-1.0),
        KeyCode::Char('>') => Drive::Nudge(10.0),
        KeyCode::Char('<') => Drive::Nudge(-10.0),
        KeyCode::Char('g') => Drive::Release,
        KeyCode::Char(digit) => Drive::ThrottleTo(f64::from(digit.to_digit(10)?) / 10.0),
        _ => return None,
    })
}

fn view_key(key: &KeyEvent) -> Option<View> {
    Some(match key.code.as_char()? {
        '+' | '=' => View::Zoom(ZOOM, None),
        '-' | '_' => View::Zoom(1.0 / ZOOM, None),
        'w' | 'k' => View::Pan(DVec2::Y),
        's' | 'j' => View::Pan(DVec2::NEG_Y),
        'a' | 'h' => View::Pan(DVec2::NEG_X),
        'd' | 'l' => View::Pan(DVec2::X),
        'z' => View::Fit,
        'f' => View::Follow,
        _ => return None,
    })
}

fn other_key(key: &KeyEvent) -> Option<Action> {
    Some(match key.code {
        KeyCode::Tab => Action::PickTrain(Step::Next),
        KeyCode::BackTab => Action::PickTrain(Step::Previous),
        KeyCode::Right => Action::PickSwitch(Step::Next),
        KeyCode::Left => Action::PickSwitch(Step::Previous),
        KeyCode::Enter => Action::ThrowPicked(Step::Next),
        KeyCode::Backspace => Action::ThrowPicked(Step::Previous),
        KeyCode::Esc => Action::Dismiss,
        KeyCode::Char('n') => Action::ThrowAhead,
        KeyCode::Char('L') => Action::LockPicked,
        KeyCode::Char('c') => Action::Couple,
        KeyCode::Char('[') => Action::PickCoupling(Step::Previous),
        KeyCode::Char(']') => Action::PickCoupling(Step::Next),
        KeyCode::Char('u') => Action::Uncouple,
        KeyCode::Char('o') => Action::PickMember(Step::Next),
        KeyCode::Char('t') => Action::Take,
        KeyCode::Char('!') => Action::StopAll,
        KeyCode::Char('i') => Action::ShowJobs,
        KeyCode::Char('N') => Action::DealJobs,
        KeyCode::Char('/') => Action::Find,
        KeyCode::Char('p') => Action::Pause,
        KeyCode::Char('?') | KeyCode::F(1) => Action::Help,
        KeyCode::Char('q') => Action::Quit,
        _ => return None,
    })
}

fn typing_key(key: &KeyEvent) -> Option<Action> {
    Some(match key.code {
        KeyCode::Char(character) => Action::Type(character),
        KeyCode::Backspace => Action::Erase,
        KeyCode::Enter => Action::Confirm,
        KeyCode::Esc => Action::Dismiss,
        _ => return None,
    })
}

fn choosing_key(key: &KeyEvent) -> Action {
    match key.code {
        KeyCode::Right | KeyCode::Tab | KeyCode::Char('o') => Action::PickMember(Step::Next),
        KeyCode::Left | KeyCode::BackTab => Action::PickMember(Step::Previous),
        KeyCode::Enter => Action::Confirm,
        _ => Action::Dismiss,
    }
}

fn mouse_action(mouse: &MouseEvent) -> Option<Action> {
    let cell = Position::new(mouse.column, mouse.row);
    Some(match mouse.kind {
        MouseEventKind::Down(MouseButton::Left) => Action::Click(cell),
        MouseEventKind::Drag(MouseButton::Left) => Action::View(View::Drag(cell)),
        MouseEventKind::ScrollUp => Action::View(View::Zoom(ZOOM.sqrt(), Some(cell))),
        MouseEventKind::ScrollDown => Action::View(View::Zoom(1.0 / ZOOM.sqrt(), Some(cell))),
        _ => return None,
    })
}
