//! What each key and mouse gesture means, and the help that says so.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use glam::DVec2;
use highball_protocol::building::{Meeting, Side};
use ratatui::layout::Position;

use super::{
    action::{Action, Build, Drive, Step, View},
    model::{Cab, Overlay},
};

/// Throttle steps, as parts of the train's top speed.
const FINE: f64 = 0.05;
const COARSE: f64 = 0.25;
const ZOOM: f64 = 1.5;
/// In metres.
const RAISE: f64 = 0.5;

/// Keys, and what they do.
pub(super) type Help = &'static [(&'static str, &'static str)];

/// The two rows that are always on screen, each of which fits 80 columns; and all the keys.
pub(super) fn help(cab: &Cab) -> ([Help; 2], Help) {
    if cab.builder.is_some() { (SHORT_BUILDING_HELP, BUILDING_HELP) } else { (SHORT_HELP, HELP) }
}

const SHORT_HELP: [Help; 2] = [
    &[
        ("↑↓", "throttle"),
        ("r", "reverse"),
        ("Space", "stop"),
        ("c", "couple"),
        ("[ ] u", "uncouple"),
        ("Tab", "train"),
    ],
    &[
        ("n", "switch ahead"),
        ("←→ Enter", "any switch"),
        ("+-", "zoom"),
        ("b", "build"),
        ("?", "all keys"),
        ("q", "quit"),
    ],
];

const SHORT_BUILDING_HELP: [Help; 2] = [
    &[("←↑→", "lay track"), ("↓", "back"), ("c", "close the loop"), ("[ ] Enter", "any shape"), ("u", "undo")],
    &[("Tab", "open end"), (", .", "piece"), ("+-", "zoom"), ("b", "drive"), ("?", "all keys"), ("q", "quit")],
];

const BUILDING_HELP: Help = &[
    ("← ↑ →", "Lay a left curve, a straight or a right curve"),
    ("↓", "Lift the piece here (also Backspace)"),
    ("c", "Close the loop with fitted track"),
    ("x  o", "Lay the ghost with a crossing; over a bridge"),
    ("u  U", "Undo your own last edit; redo it"),
    ("Tab", "Next open end (Shift Tab: previous)"),
    (", .", "Pick a piece; ← or → then puts a turnout in it"),
    ("[ ]", "Choose a shape"),
    ("Enter", "Lay the ghost"),
    ("e", "Lay the shape by another of its ends"),
    ("m  < >", "Choose one of its sizes; make that smaller or larger"),
    ("^ v", "Raise or lower the open end by 0.5 m"),
    ("+ -  wasd", "Zoom; pan (also h j k l)"),
    ("f  z  y", "Follow the work; show the whole layout; next layer"),
    ("Mouse", "Click an end, track, bare ground or a shape"),
    ("T  Space", "Place a train; stop yours at once"),
    ("b  q", "Go back to driving (also Esc); quit"),
];

const HELP: Help = &[
    ("↑ ↓", "Throttle up or down by 5%"),
    ("PgUp PgDn", "Throttle up or down by 25% (also Shift ↑ ↓)"),
    ("0 to 9", "Throttle to 0%, 10%, ... 90%"),
    ("r", "Reverse"),
    ("Space", "Stop at once, whoever is driving"),
    (". ,  > <", "Nudge forwards or backwards by 1 m, or by 10 m"),
    ("c", "Couple to the train that touches either end"),
    ("[ ]  u", "Choose a coupling; uncouple there"),
    ("g  o", "Give the train up, still running; hand it over"),
    ("A", "Autopilot: send the train on with its schedule"),
    ("Tab", "Next train (Shift Tab: previous)"),
    ("n", "Throw the next switch ahead of the train"),
    ("← →", "Pick a switch"),
    ("Enter", "Throw the picked switch (Backspace: the other way)"),
    ("/", "Pick a switch or a train by name"),
    ("i  N", "Hide or show the jobs; deal new ones"),
    ("+ -  wasd", "Zoom; pan (also h j k l)"),
    ("f  z  y", "Follow the train; show the whole layout; next layer"),
    ("Mouse", "Click a name to throw or pick; drag; wheel to zoom"),
    ("t  T  !", "Dispatchers: take the train; place one; stop all"),
    ("L  p", "Dispatchers: lock the picked switch; pause or resume"),
    ("b  q", "Lay track; quit, which brakes the trains you drive"),
];

pub(super) fn action(event: &Event, cab: &Cab) -> Option<Action> {
    let overlay = cab.overlay.as_ref();
    match event {
        Event::Key(key) if key.is_release() => None,
        Event::Key(key) if is_control(key) => matches!(key.code, KeyCode::Char('c' | 'd')).then_some(Action::Quit),
        Event::Key(key) => match overlay {
            // Nothing may get in the way of an emergency.
            _ if key.code == KeyCode::Char(' ') => Some(Action::Drive(Drive::Stop)),
            None if cab.builder.is_some() && key.code == KeyCode::Esc => Some(Action::ToggleBuilding),
            None if cab.builder.is_some() => building_key(key).map(Action::Build).or(common_key(key)),
            None => driving_key(key).map(Action::Drive).or(other_key(key)).or(common_key(key)),
            Some(Overlay::Find(_)) => typing_key(key),
            Some(Overlay::HandOver(_)) => Some(choosing_key(key)),
            Some(Overlay::Help) => Some(Action::Dismiss),
        },
        Event::Mouse(mouse) if overlay.is_none() => mouse_action(mouse, cab.builder.is_some()),
        Event::Resize(..) => Some(Action::Redraw),
        _ => None,
    }
}

/// Windows reports AltGr as Control with Alt, and many keyboards need it for `[` and `]`.
fn is_control(key: &KeyEvent) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT)
}

fn driving_key(key: &KeyEvent) -> Option<Drive> {
    let step = if key.modifiers.contains(KeyModifiers::SHIFT) { COARSE } else { FINE };
    Some(match key.code {
        KeyCode::Up => Drive::ThrottleBy(step),
        KeyCode::Down => Drive::ThrottleBy(-step),
        KeyCode::PageUp => Drive::ThrottleBy(COARSE),
        KeyCode::PageDown => Drive::ThrottleBy(-COARSE),
        KeyCode::Char('r') => Drive::Reverse,
        KeyCode::Char('.') => Drive::Nudge(1.0),
        KeyCode::Char(',') => Drive::Nudge(-1.0),
        KeyCode::Char('>') => Drive::Nudge(10.0),
        KeyCode::Char('<') => Drive::Nudge(-10.0),
        KeyCode::Char('g') => Drive::Release,
        KeyCode::Char('A') => Drive::ResumeSchedule,
        KeyCode::Char(digit) => Drive::ThrottleTo(f64::from(digit.to_digit(10)?) / 10.0),
        _ => return None,
    })
}

fn building_key(key: &KeyEvent) -> Option<Build> {
    Some(match key.code {
        KeyCode::Left => Build::Ahead(Some(Side::Left)),
        KeyCode::Up => Build::Ahead(None),
        KeyCode::Right => Build::Ahead(Some(Side::Right)),
        KeyCode::Down | KeyCode::Backspace | KeyCode::Delete => Build::Back,
        KeyCode::Enter => Build::Lay(None),
        KeyCode::Tab => Build::PickEnd(Step::Next),
        KeyCode::BackTab => Build::PickEnd(Step::Previous),
        KeyCode::Char('x') => Build::Lay(Some(Meeting::Crossing)),
        KeyCode::Char('o') => Build::Lay(Some(Meeting::Bridge)),
        KeyCode::Char('c') => Build::Close,
        KeyCode::Char('u') => Build::Undo,
        KeyCode::Char('U') => Build::Redo,
        KeyCode::Char('.') => Build::PickPiece(Step::Next),
        KeyCode::Char(',') => Build::PickPiece(Step::Previous),
        KeyCode::Char(']') => Build::PickShape(Step::Next),
        KeyCode::Char('[') => Build::PickShape(Step::Previous),
        KeyCode::Char('e') => Build::PickEntry,
        KeyCode::Char('m') => Build::PickSize,
        KeyCode::Char('>') => Build::Resize(1.0),
        KeyCode::Char('<') => Build::Resize(-1.0),
        KeyCode::Char('^') => Build::Raise(RAISE),
        KeyCode::Char('v') => Build::Raise(-RAISE),
        _ => return None,
    })
}

/// The same in both modes.
fn common_key(key: &KeyEvent) -> Option<Action> {
    Some(match key.code {
        KeyCode::Char('b') => Action::ToggleBuilding,
        KeyCode::Char('T') => Action::PlaceTrain,
        KeyCode::Char('y') => Action::NextLayer,
        KeyCode::Char('!') => Action::StopAll,
        KeyCode::Char('?') | KeyCode::F(1) => Action::Help,
        KeyCode::Char('q') => Action::Quit,
        _ => Action::View(view_key(key)?),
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
        KeyCode::Char('i') => Action::ShowJobs,
        KeyCode::Char('N') => Action::DealJobs,
        KeyCode::Char('/') => Action::Find,
        KeyCode::Char('p') => Action::Pause,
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

fn mouse_action(mouse: &MouseEvent, is_building: bool) -> Option<Action> {
    let cell = Position::new(mouse.column, mouse.row);
    Some(match mouse.kind {
        MouseEventKind::Down(MouseButton::Left) => Action::Click(cell),
        MouseEventKind::Up(MouseButton::Left) if is_building => Action::LetGo(cell),
        MouseEventKind::Drag(MouseButton::Left) => Action::View(View::Drag(cell)),
        MouseEventKind::ScrollUp => Action::View(View::Zoom(ZOOM.sqrt(), Some(cell))),
        MouseEventKind::ScrollDown => Action::View(View::Zoom(1.0 / ZOOM.sqrt(), Some(cell))),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::{KeyCode, KeyEvent, KeyModifiers, is_control};

    #[test]
    fn altgr_on_windows_is_not_control() {
        assert!(is_control(&KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL)));
        assert!(!is_control(&KeyEvent::new(KeyCode::Char('['), KeyModifiers::CONTROL | KeyModifiers::ALT)));
    }
}
