//! Writes small plans, and imports them.

use highball_formats::read;
use highball_protocol::{Code, Problem};

use crate::layout::Layout;

/// Metres of the prototype to an inch of HO.
pub(crate) const INCH: f64 = 87.1 * 0.0254;

/// A straight, then a left-hand turnout with a curve on its branch. The first record is on line 4.
pub(crate) const JUNCTION: &str = "\
VERSION 10 4.3.0
TITLE1 Süd – Junction
SCALE HO
STRAIGHT 1 0 0 0 0 HO 2
\tE 0 0 270
\tT 2 10 0 90
\tEND
TURNOUT  2 0 0 1 0 HO 2 10 0 0 0 \"Acme\t9\"\" left\tL9\"
\tT 1 10 0 270
\tE 19 0 90
\tT 3 19 2.411543 60
\tD 0 0
\tP \"Normal\" 1
\tP \"Reverse\" 2
\tS 0 0 0 0 9 0
\tC 0 0 -18 0 18 150 30
\tEND
CURVE 3 0 0 0 0 HO 0 28 -13.176915 0 18 0 0 0
\tT 2 19 2.411543 240
\tE 28 4.823085 90
\tEND
END
";

/// An HO plan whose first record is on line 3.
pub(crate) fn plan(records: &[&str]) -> String {
    format!("VERSION 12 5.2.0\nSCALE HO\n{}END$TRACKS\n", records.concat())
}

/// A straight drawn eastwards, four lines long. Each end has the id that it is joined to, or 0.
pub(crate) fn straight(id: u32, [west, east]: [u32; 2], [from, to]: [f64; 2], y: f64) -> String {
    let [west, east] = [west, east].map(|other| if other == 0 { "E".to_owned() } else { format!("T {other}") });
    format!("STRAIGHT {id} 0 0 0 0 HO 2\n\t{west} {from} {y} 270\n\t{east} {to} {y} 90\n\tEND$SEGS\n")
}

/// The piece `x1`, whose own coordinates are the plan's.
pub(crate) fn turnout(body: &str) -> String {
    format!("TURNOUT 1 0 0 0 0 HO 2 0 0 0 0 \"Acme\"\n{body}\nEND$SEGS\n")
}

#[track_caller]
pub(crate) fn import(file: impl AsRef<[u8]>) -> Layout {
    Layout::checked(read(file.as_ref()).expect("the file should be read"))
}

#[track_caller]
pub(crate) fn refusal(file: impl AsRef<[u8]>) -> Vec<Problem> {
    read(file.as_ref()).expect_err("the file should be refused")
}

/// The code and the line of each problem.
pub(crate) fn places(problems: &[Problem]) -> Vec<(Code, usize)> {
    problems.iter().map(|problem| (problem.code.clone(), problem.line.unwrap_or(0))).collect()
}

#[track_caller]
pub(crate) fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() < 1e-4, "{found} is not {wanted}");
}
