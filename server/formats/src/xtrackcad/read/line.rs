//! The lines of a plan and the fields of a line. Indentation means nothing, and every error names its line.

use std::str::FromStr;

use glam::DVec2;
use highball_protocol::{Code, Problem};

/// Larger than any length or angle in a real plan, and small enough that no sum or product overflows.
const LARGEST_NUMBER: f64 = 1e12;

/// The lines that are neither blank nor comments. A copy is a bookmark.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    rest: &'a str,
    /// The number of the last line that was read or passed over.
    pub passed: usize,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        // Old programs and broken transfers pad a file with these.
        Self { rest: text.trim_end_matches(['\0', '\x1a']), passed: 0 }
    }

    /// The lines from here up to a later bookmark.
    pub(super) fn until(&self, later: &Self) -> Self {
        Self { rest: &self.rest[..self.rest.len() - later.rest.len()], passed: self.passed }
    }

    pub(super) fn next_if(&mut self, wanted: impl FnOnce(Line) -> bool) -> Option<Line<'a>> {
        let mut ahead = self.clone();
        let line = ahead.next().filter(|line| wanted(*line))?;
        *self = ahead;
        Some(line)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        while !self.rest.is_empty() {
            let (text, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
            self.rest = rest;
            self.passed += 1;
            let text = text.trim();
            if !text.is_empty() && !text.starts_with('#') {
                let (keyword, rest) = first_word(text);
                return Some(Line { number: self.passed, keyword, rest });
            }
        }
        None
    }
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub keyword: &'a str,
    /// All that follows the keyword.
    pub rest: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn fields(self) -> Fields<'a> {
        Fields(self)
    }

    pub(super) fn fault(self, detail: impl AsRef<str>) -> Problem {
        Problem::new(Code::BadPlan, detail).on_line(self.number)
    }
}

/// What is yet to be read of a line. Each method is told what the field is, for the error.
pub(super) struct Fields<'a>(Line<'a>);

impl<'a> Fields<'a> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.rest.is_empty()
    }

    pub(super) fn fault(&self, detail: &str) -> Problem {
        self.0.fault(detail)
    }

    /// Passes over fields whose number differs between versions.
    pub(super) fn skip_to_string(&mut self) {
        self.0.rest = &self.0.rest[self.0.rest.find('"').unwrap_or(self.0.rest.len())..];
    }

    pub(super) fn word(&mut self, what: &str) -> Result<&'a str, Problem> {
        if self.is_empty() {
            return Err(self.0.fault(format!("this {} line ends before its {what}", quoted(self.0.keyword))));
        }
        let (word, rest) = first_word(self.0.rest);
        self.0.rest = rest;
        Ok(word)
    }

    pub(super) fn integer<T: FromStr>(&mut self, what: &str) -> Result<T, Problem> {
        let word = self.word(what)?;
        word.parse().map_err(|_| self.0.fault(format!("{} is not a possible {what}", quoted(word))))
    }

    pub(super) fn number(&mut self, what: &str) -> Result<f64, Problem> {
        let word = self.word(what)?;
        let complaint = match word.parse::<f64>() {
            Ok(number) if number.abs() <= LARGEST_NUMBER => return Ok(number),
            Ok(number) if number.is_finite() => "is too large",
            Err(_) if word.contains(',') => "must be written with a decimal point and no commas",
            _ => "is not a number",
        };
        Err(self.0.fault(format!("the {what}, {}, {complaint}", quoted(word))))
    }

    pub(super) fn point(&mut self) -> Result<DVec2, Problem> {
        Ok(DVec2::new(self.number("x coordinate")?, self.number("y coordinate")?))
    }

    /// A point that some layouts of a line follow with an unused z.
    pub(super) fn flat_point(&mut self, has_z: bool) -> Result<DVec2, Problem> {
        let point = self.point()?;
        if has_z {
            self.number("z coordinate")?;
        }
        Ok(point)
    }

    /// The name on a P line, in which a backslash is itself. Only numbers follow it, so it ends at the last quote.
    pub(super) fn path_name(&mut self) -> Result<String, Problem> {
        let quoted = self.0.rest.strip_prefix('"').and_then(|rest| rest.rsplit_once('"'));
        let (name, rest) = quoted.ok_or_else(|| self.unquoted("name of the position"))?;
        self.0.rest = rest.trim_start();
        Ok(name.replace("\"\"", "\""))
    }

    fn unquoted(&self, what: &str) -> Problem {
        self.0.fault(format!("the {what} must stand between straight double quotes"))
    }

    /// A string in double quotes, in which a quote is doubled and a backslash starts an escape.
    pub(super) fn string(&mut self, what: &str) -> Result<String, Problem> {
        let unquoted = || self.unquoted(what);
        let mut rest = self.0.rest.strip_prefix('"').ok_or_else(unquoted)?.chars();
        let mut string = String::new();
        loop {
            let letter = rest.next().ok_or_else(unquoted)?;
            let escaped = match (letter, rest.clone().next()) {
                ('"', Some('"')) | ('\\', Some('\\')) => Some(letter),
                ('\\', Some('n')) => Some('\n'),
                ('\\', Some('t')) => Some('\t'),
                ('"', _) => break,
                _ => None,
            };
            if escaped.is_some() {
                rest.next();
            }
            string.push(escaped.unwrap_or(letter));
        }
        self.0.rest = rest.as_str().trim_start();
        Ok(string)
    }
}

/// A word of the file, cut to a length that a message can hold.
pub(super) fn quoted(word: &str) -> String {
    let shown = &word[..word.floor_char_boundary(40)];
    format!("`{shown}{}`", if shown.len() < word.len() { "…" } else { "" })
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}
