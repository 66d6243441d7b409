//! Checks of single values, and the list that gathers a document's faults.

use std::{fmt::Display, ops::RangeInclusive};

use derive_more::Deref;
use glam::DVec3;
use highball_protocol::{Code, Look, Problem, Vector, limits};

/// Checks the id of a layout, piece, train or vehicle.
pub fn check_id(id: &str) -> Result<(), Problem> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-';
    if (1..=limits::ID_LENGTH).contains(&id.len()) && id.bytes().all(allowed) {
        return Ok(());
    }
    let detail = format!("an id is 1 to {} of A-Z a-z 0-9 _ -, and \"{id}\" is not", limits::ID_LENGTH);
    Err(Problem::new(Code::BadId, detail))
}

/// Checks the name of a layout, a train or a member.
pub fn check_name(name: &str) -> Result<(), Problem> {
    text("a name", name, limits::NAME_LENGTH)
}

pub(crate) fn optional_name(field: &str, name: &Option<String>) -> Result<(), Problem> {
    name.as_deref().map_or(Ok(()), check_name).within(field)
}

/// Checks a longer piece of a member's text, such as a line of chat.
pub fn check_remark(what: &str, remark: &str) -> Result<(), Problem> {
    text(what, remark, limits::CHAT_LENGTH)
}

/// A car type or a load.
pub(crate) fn word(word: &str) -> Result<(), Problem> {
    text("a car type or a load", word, limits::WORD_LENGTH)
}

pub(crate) fn words(field: &str, words: &[String]) -> Result<(), Problem> {
    at_most(words.len(), limits::WORDS, "car types or loads in a list").within(field)?;
    each(field, words, |_, it| word(it)).map(drop)
}

pub(crate) fn taken(what: &str, id: &str) -> Problem {
    Problem::new(Code::DuplicateId, format!("there is already a {what} {id}"))
}

/// Checks text that is shown to people. A control character could drive a terminal, and PostgreSQL refuses NUL.
pub(crate) fn text(what: &str, text: &str, longest: usize) -> Result<(), Problem> {
    let fault = if text.chars().all(is_invisible) {
        "cannot be blank".to_owned()
    } else if text.chars().count() > longest {
        format!("has at most {longest} characters")
    } else if text.chars().any(|character| character.is_control() || overrides_direction(character)) {
        "cannot hold a control character, such as a tab, a line break or an override of direction".to_owned()
    } else {
        return Ok(());
    };
    Err(Problem::new(Code::BadName, format!("{what} {fault}")))
}

/// These reverse the text that follows them, also beyond their own.
fn overrides_direction(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether a character takes no ink.
pub fn is_invisible(character: char) -> bool {
    character.is_whitespace()
        || matches!(
            character,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{3164}' | '\u{feff}'
        )
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e0fff}')
}

pub(crate) fn look(look: Option<Look>) -> Result<(), Problem> {
    field("look", look != Some(Look::Unknown), "the looks are `wood`, `concrete` and `toy`")
}

/// Refuses a field that does not hold what it must.
pub(crate) fn field(field: &str, is_sound: bool, detail: &str) -> Result<(), Problem> {
    if is_sound { Ok(()) } else { Err(Problem::new(Code::BadField, detail).within(field)) }
}

/// In lower case.
pub(crate) fn colour(colour: &str) -> Result<String, Problem> {
    let is_hex = |digits: &str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    if colour.strip_prefix('#').is_some_and(is_hex) {
        return Ok(colour.to_ascii_lowercase());
    }
    let detail = format!("a colour is written like #a8532f, and \"{colour}\" is not");
    Err(Problem::new(Code::BadField, detail).within("colour"))
}

/// NaN is in no range.
pub(crate) fn in_range(field: &str, value: f64, range: RangeInclusive<f64>) -> Result<f64, Problem> {
    if range.contains(&value) {
        return Ok(value);
    }
    let detail = format!("{field} must be from {} to {}, not {value:?}", range.start(), range.end());
    let mut problem = Problem::new(Code::OutOfRange, detail).within(field);
    problem.range = Some(Box::new(range.into_inner().into()));
    Err(problem)
}

/// Many turns either way, for those who add angles up and never wrap them.
pub(crate) fn heading(heading: f64) -> Result<f64, Problem> {
    in_range("heading", heading, -1e4..=1e4)
}

pub(crate) fn at_most(count: usize, most: usize, what: &str) -> Result<(), Problem> {
    if count <= most {
        return Ok(());
    }
    Err(Problem::new(Code::TooMany, format!("there may be at most {most} {what}, not {count}")))
}

pub(crate) fn vector(field: &str, vector: Vector) -> Result<DVec3, Problem> {
    point(vector).within(field)
}

pub(crate) fn point(vector: Vector) -> Result<DVec3, Problem> {
    if vector.iter().all(|coordinate| coordinate.abs() <= limits::COORDINATE) {
        return Ok(vector.into());
    }
    let detail = format!("coordinates must lie within ±{} m, and {vector:?} does not", limits::COORDINATE);
    Err(Problem::new(Code::OutOfRange, detail))
}

/// Converts every item of a list, and gives an error the item's place.
pub(crate) fn each<'a, T, U>(
    list: &str,
    items: &'a [T],
    mut convert: impl FnMut(usize, &'a T) -> Result<U, Problem>,
) -> Result<Vec<U>, Problem> {
    items.iter().enumerate().map(|(index, item)| convert(index, item).within(format_args!("{list}[{index}]"))).collect()
}

/// What is left of an allowance of comparisons, and what to say when it runs out.
#[derive(Clone)]
pub(crate) struct Work {
    pub(crate) left: usize,
    pub(crate) too_much: &'static str,
}

impl Work {
    pub(crate) fn spend(&mut self, comparisons: usize) -> Result<(), Problem> {
        self.left = self.left.checked_sub(comparisons).ok_or_else(|| Problem::new(Code::TooMany, self.too_much))?;
        Ok(())
    }
}

pub(crate) trait Within {
    /// Adds a step to the front of an error's JSON path.
    fn within(self, outer: impl Display) -> Self;
}

impl<T> Within for Result<T, Problem> {
    fn within(self, outer: impl Display) -> Self {
        self.map_err(|problem| problem.within(outer))
    }
}

/// The faults found so far, up to the limit.
#[derive(Default, Deref)]
pub(crate) struct Problems(Vec<Problem>);

impl Problems {
    pub(crate) fn push(&mut self, problem: Problem) {
        if self.0.len() < limits::PROBLEMS {
            self.0.push(problem);
        }
    }

    pub(crate) fn note<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.push(problem)).ok()
    }

    /// Tries each item of a document's list. `attempt` gives the item's id with the outcome.
    pub(crate) fn each<'a, T>(
        &mut self,
        list: &str,
        items: &'a [T],
        mut attempt: impl FnMut(&'a T) -> (&'a str, Result<(), Problem>),
    ) {
        for (index, item) in items.iter().enumerate() {
            let (id, outcome) = attempt(item);
            self.note(outcome.map_err(|problem| problem.within(format_args!("{list}[{index}]")).about(id)));
        }
    }

    pub(crate) fn or<T>(self, value: T) -> Result<T, Vec<Problem>> {
        if self.is_empty() { Ok(value) } else { Err(self.0) }
    }
}

/// Ten warnings of a kind, and a count of the rest.
pub(crate) fn first_few(mut warnings: impl Iterator<Item = Problem>, code: Code, what: &str) -> Vec<Problem> {
    let mut shown: Vec<_> = warnings.by_ref().take(10).collect();
    if let more @ 1.. = warnings.count() {
        shown.push(Problem::new(code, format!("and {more} more {what}")));
    }
    shown
}
