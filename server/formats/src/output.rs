//! Text of bounded size, and the spelling of numbers.

use std::fmt::{self, Display, Write};

use highball_protocol::{Code, Problem, limits};

/// No more than could be uploaded again.
const BYTES: usize = limits::DOCUMENT_BYTES;

/// Takes `write!` and `writeln!`, and refuses the first write that would pass the limit.
#[derive(Default)]
pub(crate) struct Output {
    pub text: String,
}

impl Output {
    pub(crate) fn write_fmt(&mut self, text: fmt::Arguments) -> Result<(), Problem> {
        fmt::write(self, text).map_err(|_| too_large(format_args!("{} MiB", BYTES >> 20)))
    }
}

impl Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.text.len() + text.len() > BYTES { Err(fmt::Error) } else { self.text.write_str(text) }
    }
}

pub(crate) fn too_large(limit: impl Display) -> Problem {
    let detail = format!("an export in this format may have at most {limit}; the layout document holds any layout");
    Problem::new(Code::TooLarge, detail)
}

/// Numbers parted by spaces, each to so many places, with no exponent, no trailing zeros and no negative zero.
pub(crate) fn decimals<const N: usize>(numbers: [f64; N], places: usize) -> impl Display {
    fmt::from_fn(move |out| {
        for (index, number) in numbers.iter().enumerate() {
            let text = format!("{number:.places$}");
            let text = text.trim_end_matches('0').trim_end_matches('.');
            write!(out, "{}{}", if index == 0 { "" } else { " " }, if text == "-0" { "0" } else { text })?;
        }
        Ok(())
    })
}
