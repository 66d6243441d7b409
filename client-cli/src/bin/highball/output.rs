//! All that the commands print goes through here, so that nobody's text can steer the terminal.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
};

use anyhow::{Context, Result};
use comfy_table::{Table, presets::NOTHING};
use serde::Serialize;

/// Whoever read the output has had enough, as `head` does. It ends the program, but is no failure.
#[derive(Debug, thiserror::Error)]
#[error("standard output was closed")]
pub(crate) struct PipeClosed;

/// Chooses between words for people and JSON for scripts.
#[derive(Clone, Copy)]
pub(crate) struct Output {
    pub(crate) is_json: bool,
}

impl Output {
    /// Prints a command's result: the value itself, or what `for_people` prints.
    pub(crate) fn result(self, value: &impl Serialize, for_people: impl FnOnce() -> Result<()>) -> Result<()> {
        if self.is_json { json_line(value) } else { for_people() }
    }

    /// The same, with one line for people.
    pub(crate) fn say(self, value: &impl Serialize, text: impl Display) -> Result<()> {
        self.result(value, || line(text))
    }

    /// The same for a list, with a table for people.
    pub(crate) fn list<T: Serialize, const N: usize>(
        self,
        items: &[T],
        header: [&str; N],
        if_empty: &str,
        row: impl Fn(&T) -> [String; N],
    ) -> Result<()> {
        self.result(&items, || table(header, items.iter().map(row), if_empty))
    }
}

pub(crate) fn line(text: impl Display) -> Result<()> {
    write(&format!("{}\n", printable(&text.to_string())))
}

pub(crate) fn lines(texts: impl IntoIterator<Item: Display>) -> Result<()> {
    texts.into_iter().try_for_each(line)
}

pub(crate) fn json_line(value: &impl Serialize) -> Result<()> {
    json_text(&serde_json::to_string(value)?)
}

pub(crate) fn json_text(json: &str) -> Result<()> {
    write(&format!("{}\n", printable_json(json.trim_end())))
}

/// Prints a table, or `if_empty`.
pub(crate) fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    if_empty: &str,
) -> Result<()> {
    let mut table = columns(rows);
    if table.is_empty() { line(if_empty) } else { write(&format!("{}\n", table.set_header(header).trim_fmt())) }
}

/// Prints names and their values, aligned, but for those that have none.
pub(crate) fn fields<'a>(fields: impl IntoIterator<Item = (&'a str, impl Into<Option<String>>)>) -> Result<()> {
    let table = columns(fields.into_iter().filter_map(|(name, value)| Some([format!("{name}:"), value.into()?])));
    write(&format!("{}\n", table.trim_fmt()))
}

fn columns<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Table {
    let mut table = Table::new();
    table.load_style(NOTHING).add_rows(rows.into_iter().map(|row| row.map(|cell| printable(&cell))));
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table
}

/// Prints the program's own text as it is, and flushes it.
pub(crate) fn write(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(PipeClosed.into()),
        written => written.context("cannot write to standard output"),
    }
}

/// A line on standard error. If that fails, there is nowhere left to say so.
pub(crate) fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

/// The text with every character that steers a terminal written as an escape.
pub(crate) fn printable(text: &str) -> String {
    replace_steering(text, |character| character.escape_default().to_string())
}

/// The same JSON value. In valid JSON only white space can steer outside a string, so escapes are safe for the rest.
fn printable_json(json: &str) -> String {
    replace_steering(json, |character| match character {
        '\n' | '\t' | '\r' => character.to_string(),
        _ => format!("\\u{:04x}", u32::from(character)),
    })
}

fn replace_steering(text: &str, replacement: impl Fn(char) -> String) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders_text {
            shown.push_str(&replacement(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "Zoë\u{1b}[2J\u{9b}\u{202e}\n";

    #[test]
    fn text_cannot_steer_the_terminal() {
        assert_eq!(printable(HOSTILE), r"Zoë\u{1b}[2J\u{9b}\u{202e}\n");
    }

    #[test]
    fn json_cannot_either_and_keeps_its_value() {
        let json = printable_json(&serde_json::to_string(HOSTILE).unwrap());
        assert_eq!(json, r#""Zoë\u001b[2J\u009b\u202e\n""#);
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), HOSTILE);
    }
}
