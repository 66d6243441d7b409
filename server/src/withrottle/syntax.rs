//! The protocol's syntax: what a throttle's line asks, and how lines for it are put together.

use std::{
    fmt::{Display, Write},
    mem,
};

/// Hand-held throttles hang up unless this is the very first line.
pub(super) const VERSION: &str = "VN2.0";
pub(super) const TOP_STEP: u8 = 126;
/// F0 to F28.
pub(super) const FUNCTIONS: u8 = 29;

/// Between the head of a message and its body.
pub(super) const BODY: &str = "<;>";
/// Before each item of a list.
pub(super) const ITEM: &str = "]\\[";
const FIELD: &str = "}|{";

/// In characters. A throttle's screen has room for fewer still.
const NAME_LENGTH: usize = 40;

#[derive(Debug, PartialEq)]
pub(super) enum ThrottleRequest<'a> {
    Name(&'a str),
    /// Whether the throttle promises to keep beating.
    Monitor(bool),
    Quit,
    /// A web page has had a browser send this, in the hope that its body is taken for commands.
    Http,
    Layout(PairedRequest<'a>),
}

/// What only a paired throttle may ask.
#[derive(Debug, PartialEq)]
pub(super) enum PairedRequest<'a> {
    /// One device has several throttles, each called by one character. A key is such as `L1402`, or `*` for all its engines.
    Engine {
        throttle: char,
        key: &'a str,
        operation: Operation<'a>,
    },
    /// To be thrown or closed; or neither, for its next state.
    Turnout {
        id: &'a str,
        thrown: Option<bool>,
    },
    Route(&'a str),
    Power(bool),
    /// Decoder consists, raw packets, and the old form with one throttle.
    Unsupported,
}

#[derive(Debug, PartialEq)]
pub(super) enum Operation<'a> {
    Acquire { roster_name: Option<&'a str>, steal: bool },
    Release,
    Act(EngineAction),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum EngineAction {
    Speed(u8),
    Forward(bool),
    Idle,
    EmergencyStop,
    Key { function: u8, is_down: bool },
    Force { function: u8, on: bool },
    Momentary { function: u8, on: bool },
    AskSpeed,
    AskDirection,
    AskSteps,
    AskMomentary,
}

/// Nothing for a bare beat, or for what is unknown or malformed: the protocol has all those passed over.
pub(super) fn read(line: &str) -> Option<ThrottleRequest<'_>> {
    let line = line.trim();
    let (first, rest) = split_first(line)?;
    Some(match (first, rest) {
        _ if line.ends_with(" HTTP/1.1") || line.ends_with(" HTTP/1.0") => ThrottleRequest::Http,
        ('N', name) => ThrottleRequest::Name(name),
        ('*', "+" | "-") => ThrottleRequest::Monitor(rest == "+"),
        ('Q', "") => ThrottleRequest::Quit,
        ('M', _) => ThrottleRequest::Layout(engine(rest)?),
        ('P', _) => ThrottleRequest::Layout(accessory(rest)?),
        ('R' | 'D' | 'T' | 'S' | 'C', _) => ThrottleRequest::Layout(PairedRequest::Unsupported),
        _ => return None,
    })
}

fn split_first(text: &str) -> Option<(char, &str)> {
    let mut characters = text.chars();
    Some((characters.next()?, characters.as_str()))
}

fn accessory(text: &str) -> Option<PairedRequest<'_>> {
    let (subject, rest) = text.split_at_checked(2)?;
    Some(match (subject, split_first(rest)?) {
        ("TA", (how @ ('C' | 'T' | '2'), id)) => {
            PairedRequest::Turnout { id, thrown: (how != '2').then_some(how == 'T') }
        }
        ("RA", ('2', id)) => PairedRequest::Route(id),
        ("PA", (state @ ('0' | '1'), "")) => PairedRequest::Power(state == '1'),
        _ => return None,
    })
}

fn engine(text: &str) -> Option<PairedRequest<'_>> {
    let (throttle, rest) = split_first(text).filter(|(throttle, _)| throttle.is_ascii_alphanumeric())?;
    let (operation, rest) = split_first(rest)?;
    let (key, body) = rest.split_once(BODY)?;
    let operation = match operation {
        '+' | 'S' if address(key).is_some() => {
            Operation::Acquire { roster_name: body.strip_prefix('E'), steal: operation == 'S' }
        }
        '-' => Operation::Release,
        'A' => Operation::Act(action(body)?),
        _ => return None,
    };
    Some(PairedRequest::Engine { throttle, key, operation })
}

fn action(body: &str) -> Option<EngineAction> {
    let switched = |text: &str| {
        let (state, number) = split_first(text).filter(|(state, _)| matches!(state, '0' | '1'))?;
        Some((number.parse().ok().filter(|&function| function < FUNCTIONS)?, state == '1'))
    };
    Some(match split_first(body)? {
        ('V', step) => match step.parse::<i32>().ok()? {
            ..0 => EngineAction::EmergencyStop,
            step => EngineAction::Speed(step.min(TOP_STEP.into()) as u8),
        },
        ('R', direction) if !direction.is_empty() => EngineAction::Forward(direction != "0"),
        ('I', "") => EngineAction::Idle,
        ('X', "") => EngineAction::EmergencyStop,
        ('F', rest) => switched(rest).map(|(function, is_down)| EngineAction::Key { function, is_down })?,
        ('f', rest) => switched(rest).map(|(function, on)| EngineAction::Force { function, on })?,
        ('m', rest) => switched(rest).map(|(function, on)| EngineAction::Momentary { function, on })?,
        ('q', "V") => EngineAction::AskSpeed,
        ('q', "R") => EngineAction::AskDirection,
        // There is only the one mode, so a throttle that wants another is told that it stays.
        ('q', "s") | ('s', _) => EngineAction::AskSteps,
        ('q', "m") => EngineAction::AskMomentary,
        _ => return None,
    })
}

/// The number in a key. Short and long addresses are not told apart.
pub(super) fn address(key: &str) -> Option<u16> {
    key.strip_prefix(['S', 'L'])?.parse().ok()
}

/// The protocol has no escapes, so what could be part of a delimiter is changed for something like it.
fn without_delimiters(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|character| match character {
        '\\' | '|' => '/',
        '<' => '(',
        '>' => ')',
        _ if character.is_control() || character.is_whitespace() => ' ',
        _ => character,
    })
}

/// A roster entry, a turnout or a route. Apps count on all three fields.
pub(super) fn item(id: &str, second: &str, third: impl Display) -> String {
    format!("{ITEM}{id}{FIELD}{}{FIELD}{third}", String::from_iter(without_delimiters(second).take(NAME_LENGTH)))
}

/// Lines that are yet to be sent to a throttle.
#[derive(Default)]
pub(super) struct OutgoingLines(String);

impl OutgoingLines {
    pub(super) fn line(&mut self, line: impl Display) -> &mut Self {
        let _ = writeln!(self.0, "{line}");
        self
    }

    /// About the engine that a device's throttle calls by this key.
    pub(super) fn engine_line(&mut self, throttle: char, operation: char, key: &str, body: impl Display) {
        self.line(format_args!("M{throttle}{operation}{key}{BODY}{body}"));
    }

    /// Apps show it, and vibrate.
    pub(super) fn alert(&mut self, text: &str) {
        self.line(format_args!("HM{}", String::from_iter(without_delimiters(text))));
    }

    /// Apps show it quietly.
    pub(super) fn notice(&mut self, text: &str) {
        self.line(format_args!("Hm{}", String::from_iter(without_delimiters(text))));
    }

    pub(super) fn take(&mut self) -> String {
        mem::take(&mut self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::{EngineAction, Operation, PairedRequest, ThrottleRequest, item, read};

    fn action(body: &str) -> Option<EngineAction> {
        match read(&format!("M0A*<;>{body}"))? {
            ThrottleRequest::Layout(PairedRequest::Engine { operation: Operation::Act(action), .. }) => Some(action),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn numbers_are_read_as_throttles_write_them() {
        assert_eq!(action("V-1"), Some(EngineAction::EmergencyStop));
        assert_eq!(action("V999"), Some(EngineAction::Speed(126)));
        assert_eq!(action("F112"), Some(EngineAction::Key { function: 12, is_down: true }));
        assert_eq!(action("f002"), Some(EngineAction::Force { function: 2, on: false }));
        for wrong in ["V", "V1.5", "V99999999999", "F129", "F2", "F1", "R", "Xy", "é"] {
            assert_eq!(action(wrong), None, "{wrong}");
        }
    }

    #[test]
    fn a_line_that_is_cut_or_garbled_anywhere_is_no_fault() {
        for line in ["M0+L12<;>Eloco", "MTA*<;>F102", "PTA2t1.Switch", "PRA2r", "PPA1"] {
            assert!(read(line).is_some(), "{line}");
            for (head, tail) in (0..line.len()).map(|at| line.split_at(at)) {
                assert_ne!(read(head), read(line));
                assert_ne!(read(&format!("{head}運{tail}")), read(line));
            }
        }
    }

    #[test]
    fn a_name_cannot_hold_a_delimiter() {
        assert_eq!(item("t", "a]\\[b}|{c<;>d<:>\u{2028}", 2), "]\\[t}|{a]/[b}/{c(;)d(:) }|{2");
    }
}
