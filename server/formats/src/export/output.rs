//! Text of bounded size, and the spelling of numbers and of XML.

use std::fmt::{self, Display, Formatter, Write};

use highball_protocol::{Code, Problem, limits};

/// No more than could be uploaded again.
const BYTES: usize = limits::DOCUMENT_BYTES;

/// Takes `write!` and `writeln!`, and refuses the first write that would pass the limit.
#[derive(Default)]
pub(super) struct Output(String);

impl Output {
    pub(super) fn write_fmt(&mut self, text: fmt::Arguments) -> Result<(), Problem> {
        fmt::write(self, text).map_err(|_| too_large(format_args!("{} MiB", BYTES >> 20)))
    }

    pub(super) fn into_text(self) -> String {
        self.0
    }
}

impl Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > BYTES { Err(fmt::Error) } else { self.0.write_str(text) }
    }
}

pub(super) fn too_large(limit: impl Display) -> Problem {
    let detail = format!("an export in this format may have at most {limit}; the layout document holds any layout");
    Problem::new(Code::TooLarge, detail)
}

/// Numbers parted by spaces, each to so many places, with no exponent, no trailing zeros and no negative zero.
pub(super) fn decimals<const N: usize>(numbers: [f64; N], places: usize) -> impl Display {
    fmt::from_fn(move |out| {
        for (index, number) in numbers.iter().enumerate() {
            let text = format!("{number:.places$}");
            let text = text.trim_end_matches('0').trim_end_matches('.');
            write!(out, "{}{}", if index == 0 { "" } else { " " }, if text == "-0" { "0" } else { text })?;
        }
        Ok(())
    })
}

/// A user's text in an element or an attribute. What XML cannot hold, even as a reference, becomes U+FFFD.
pub(super) struct Xml<'a>(pub &'a str);

impl Display for Xml<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' | '<' | '>' | '"' | '\'' | '\t' | '\n' | '\r' => write!(out, "&#{};", u32::from(letter)),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => out.write_char(char::REPLACEMENT_CHARACTER),
            _ => out.write_char(letter),
        })
    }
}
