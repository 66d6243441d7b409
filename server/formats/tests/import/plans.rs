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

/// One of everything else: a line with a station, a train and a spare car, that runs into a turntable; and more track apart.
pub(crate) const FURNISHED: &str = "\
VERSION 12 5.2.0
SCALE HO
LAYERS 0 1 0 1 255 0 0 0 0 \"Main\"
LAYERS 2 0 0 1 255 0 0 0 0 \"Benchwork\"
LAYERS CURRENT 0
STRAIGHT 1 0 0 0 0 HO 2
\tE 0 0 270 5 0 0 \"Halt\"
\tT 2 60 0 90 1 0 0 1
\tEND$SEGS
TURNTABLE 2 0 0 0 0 HO 2 66 0 0 6 0
\tT 1 60 0 270
\tE 66 6 0
\tEND$SEGS
JOINT 3 1 0 0 0 HOn3 0 0 12 24 12 0 0 0 0 20 0 0
\tE 0 20 180
\tE 1 32 14
\tEND$SEGS
BEZIER 4 0 0 0 0 HO 2 10 20 10 31 19 40 30 40 0 0 0
\tE 10 20 180
\tT 5 30 40 90 1 0 0 2
\tEND$SEGS
CURVE 5 0 0 0 0 HO 2 30 30 0 10 1 0 0
\tT 4 30 40 270
\tE 40 30 180 1 0 0 8
\tEND$SEGS
SWITCHMOTOR 6 2 \"Loco table\" \"\" \"\" \"\"
STRUCTURE 7 2 0 0 0 HO 2 10 -5 0 90 \"Acme\tShed\"
\tF4 0 0 3 0
\t\t0 0 0
\t\t2 0 0
\t\t0 3 0
\tA3 0 0 1 0 0 0 0 90
\tEND$SEGS
DRAW 8 0 0 0 0 20 -5 0 0
\tZ 0 0 0 90 0 72 \"Goods <yard>\"
\tM3 0 0 0 0 0 9 0 0 1
\tEND$SEGS
CAR 7 HO \"Acme\tTank car\t\t\t\t\t42\" 512 30100 4.5 1 0 0 3 5 255 0 0 0 0 0 0 0 0 0 0 0 \"\" 20 0 22.5 0 90
\tT 21 25 0 90
\tE 20 0 270
\tEND$SEGS
CAR 8 HO \"Acme\tMogul\" 514 10201 5.5 1 0 0 3 6 0 0 0 0 0 0 0 0 0 0 0 0 \"\" 21 0 28 0 270
\tT 20 25 0 270
\tE 31 0 90
\tEND$SEGS
CAR 9 HO \"Acme\tCoach\" 0 50100 8 1 0 0 6 8.5 0 0 0 0 0 0 0 0 0 0 0 0 \"\"
END$TRACKS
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
