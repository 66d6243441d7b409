//! Cuts a plan into records: a head line, and for some kinds a body that runs to an end marker.
//!
//! After damage, reading goes on at the next record, so that one fault does not hide another.

use highball_protocol::{Code, Problem};

use super::line::{Line, Lines, quoted};

/// From this version, the text of a note is on its head line.
const INLINE_NOTES: u32 = 12;

const CAR_HAS_NOTE: u32 = 256;
const CAR_IS_PLACED: u32 = 512;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Version,
    Title,
    Scale,
    Layer,
    /// Settings that only affect how XTrackCAD shows the plan.
    Display,
    Straight,
    Curve,
    Turnout,
    Easement,
    Bezier,
    Cornu,
    Turntable,
    Car,
    Scenery,
    /// Scenery that has no body.
    OldScenery,
    Note,
    Signalling,
    /// A control record that has no body.
    Device,
}

impl Kind {
    pub(super) fn of(keyword: &str) -> Option<Self> {
        Some(match keyword {
            "VERSION" => Self::Version,
            "TITLE1" => Self::Title,
            "SCALE" => Self::Scale,
            "TITLE2" | "MAPSCALE" | "ROOMSIZE" | "LAYERGROUP" => Self::Display,
            "LAYERS" => Self::Layer,
            "STRAIGHT" => Self::Straight,
            "CURVE" => Self::Curve,
            "TURNOUT" => Self::Turnout,
            "JOINT" => Self::Easement,
            "BEZIER" => Self::Bezier,
            "CORNU" => Self::Cornu,
            "TURNTABLE" => Self::Turntable,
            "CAR" => Self::Car,
            "DRAW" | "STRUCTURE" | "BZRLIN" => Self::Scenery,
            "TEXT" | "TABLEEDGE" => Self::OldScenery,
            "NOTE" => Self::Note,
            "BLOCK" | "SIGNAL" => Self::Signalling,
            "SENSOR" | "SWITCHMOTOR" | "CONTROL" => Self::Device,
            _ => return None,
        })
    }

    fn is_track(self) -> bool {
        use Kind::*;
        matches!(self, Straight | Curve | Turnout | Easement | Bezier | Cornu | Turntable)
    }
}

pub(super) struct Record<'a> {
    pub kind: Kind,
    /// The version of the file, on which the order of fields depends.
    pub version: u32,
    pub head: Line<'a>,
    /// Without the end marker.
    pub body: Lines<'a>,
}

impl Record<'_> {
    /// Names the record's piece in a problem, if it is track and its id can be read.
    pub(super) fn about_piece(&self, problem: Problem) -> Problem {
        match self.head.fields().integer("id") {
            Ok(id) if self.kind.is_track() => problem.about(obj_id(id)),
            _ => problem,
        }
    }
}

pub(super) fn obj_id(id: u32) -> String {
    format!("x{id}")
}

/// A plan's records, and an error for each stretch of lines that is no whole record.
pub(super) struct Records<'a> {
    lines: Lines<'a>,
    version: u32,
    finished: bool,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str, version: u32) -> Self {
        Self { lines: Lines::new(text), version, finished: false }
    }

    fn record(&mut self, kind: Kind, head: Line<'a>) -> Result<Record<'a>, Problem> {
        let old_notes = self.version < INLINE_NOTES;
        let (has_note, has_body) = match kind {
            Kind::Car => {
                let options = car_options(head).inspect_err(|_| self.skip_to_next_record())?;
                (old_notes && options & CAR_HAS_NOTE != 0, options & CAR_IS_PLACED != 0)
            }
            Kind::Note => (old_notes, false),
            Kind::Scenery | Kind::Signalling => (false, true),
            _ => (false, kind.is_track()),
        };
        // A note is free text, whose lines may look like anything.
        let note_ends = !has_note || self.lines.any(ends_body);
        let start = self.lines.clone();
        while has_body && self.lines.next_if(|line| !ends_body(line) && !is_outside_bodies(line)).is_some() {}
        let record = Record { kind, version: self.version, head, body: start.until(&self.lines) };
        if note_ends && (!has_body || self.lines.next_if(ends_body).is_some()) {
            Ok(record)
        } else if self.is_at_end() {
            Err(record.about_piece(self.cut_short(&format!("inside the {} of line {}", head.keyword, head.number))))
        } else {
            Err(record.about_piece(head.fault(format!("this {} has no END line", head.keyword))))
        }
    }

    /// Stops before the file's last line, which may be its end marker.
    fn skip_to_next_record(&mut self) {
        let mut ahead = self.lines.clone();
        while let Some(line) = ahead.next().filter(|line| !is_outside_bodies(*line)) {
            if ends_plan(line) && ahead.clone().next().is_none() {
                break;
            }
            self.lines = ahead.clone();
        }
    }

    fn is_at_end(&self) -> bool {
        self.lines.clone().next().is_none()
    }

    fn cut_short(&mut self, place: &str) -> Problem {
        self.finished = true;
        let detail = format!("the file is cut short: it stops {place}; copy it again, or save it again from XTrackCAD");
        Problem::new(Code::BadPlan, detail).on_line(self.lines.passed)
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let Some(head) = self.lines.next() else { return Some(Err(self.cut_short("without the plan's END line"))) };
        if let Some(kind) = Kind::of(head.keyword) {
            return Some(self.record(kind, head));
        }
        let detail = if !ends_plan(head) {
            format!("{} does not start a record of a plan", quoted(head.keyword))
        } else if self.is_at_end() {
            self.finished = true;
            return None;
        } else {
            "this line ends the plan, but more follows; remove the one or the other".to_owned()
        };
        self.skip_to_next_record();
        self.finished = ends_plan(head) && self.is_at_end();
        Some(Err(head.fault(detail)))
    }
}

fn car_options(head: Line) -> Result<u32, Problem> {
    let mut fields = head.fields();
    fields.word("number")?;
    fields.word("scale")?;
    fields.string("title")?;
    fields.integer("set of options")
}

fn ends_body(line: Line) -> bool {
    matches!(line.keyword, "END" | "END$SEGS" | "END$BLOCK" | "END$SIGNAL") && line.rest.is_empty()
}

fn ends_plan(line: Line) -> bool {
    matches!(line.keyword, "END" | "END$TRACKS") && line.rest.is_empty()
}

fn is_outside_bodies(line: Line) -> bool {
    line.keyword == "END$TRACKS" || Kind::of(line.keyword).is_some()
}
