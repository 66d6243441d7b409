//! Layers, drawings, structures and text. No train depends on them, so one that cannot be read is left out, and the plan
//! is not refused.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use glam::DVec2;
use highball_protocol::{
    Problem,
    backdrop::{Backdrop, Label, Layer, Outline},
    limits,
};

use super::{
    line::{Fields, Line, Lines},
    record::Record,
    segment,
    track::{HEADS_WITH_Z, Head},
};
use crate::{
    report::Report,
    text,
    xtrackcad::plan::{on_the_ground, turned},
};

const UNREADABLE: &str = "drawings that cannot be read, or that are past a limit,";
const POINTS_PER_INCH: f64 = 72.0;
/// For the names of stations, in metres.
const STATION_SIZE: f64 = 4.0;
/// Nearer points of an outline are one, in metres; and they are written to a tenth of that.
const GRAIN: f64 = 0.1;

/// Where a record's own coordinates lie on the plan.
#[derive(Clone, Copy, Default)]
struct Transform {
    layer: u32,
    origin: DVec2,
    bearing: f64,
}

impl Transform {
    fn place(self, point: DVec2) -> DVec2 {
        self.origin + turned(point, -self.bearing.to_radians())
    }
}

struct Text {
    transform: Transform,
    words: String,
    /// In inches; a station's name has none.
    size: Option<f64>,
}

#[derive(Default)]
pub(super) struct Drawings {
    /// Each layer's name, and whether it is shown.
    layers: BTreeMap<u32, (Option<String>, bool)>,
    lines: Vec<(u32, Vec<DVec2>)>,
    points: usize,
    texts: Vec<Text>,
}

impl Drawings {
    /// Other LAYERS lines begin with a word, and say how XTrackCAD was left.
    pub(super) fn add_layer(&mut self, line: Line) {
        let mut fields = line.fields();
        if let (Ok(number), Ok(visible)) = (fields.integer("layer"), fields.integer::<i64>("visibility")) {
            fields.skip_to_string();
            self.layers.insert(number, (fields.string("name").ok().as_deref().and_then(text::name), visible != 0));
        }
    }

    pub(super) fn add_station(&mut self, layer: u32, origin: DVec2, name: &str) {
        let text = Text { transform: Transform { layer, origin, bearing: 0.0 }, words: name.to_owned(), size: None };
        self.texts.extend((self.texts.len() < limits::LABELS).then_some(text));
    }

    pub(super) fn add(&mut self, record: &Record, report: &mut Report) {
        let Ok(transform) = self.read_head(record) else { return report.left_out(UNREADABLE, record.head.number) };
        let mut lines = record.body.clone();
        while let Some(line) = lines.next() {
            let read = match segment::letter(line) {
                _ if line.keyword == "SUBSEGS" => lines.any(|line| line.keyword == "SUBSEND").then_some(()),
                b'T' | b'E' | b'D' | b'X' | b'U' | b'P' => Some(()),
                b'M' => {
                    report.left_out("dimension lines", line.number);
                    Some(())
                }
                b'Z' => segment::after_colour(line).and_then(|fields| self.read_text(transform, fields, true)).ok(),
                b'F' | b'Y' => self.keep(transform, polygon(&mut lines)),
                b'?' => None,
                _ => segment::path(line).ok().and_then(|path| self.keep(transform, path.points())),
            };
            if read.is_none() {
                report.left_out(UNREADABLE, line.number);
            }
        }
    }

    /// The oldest kinds are all head.
    fn read_head(&mut self, record: &Record) -> Result<Transform, Problem> {
        let (keyword, has_z) = (record.head.keyword, record.version >= HEADS_WITH_Z);
        let (layer, mut fields) = if matches!(keyword, "STRUCTURE" | "BZRLIN") {
            Head::read(record).map(|head| (head.layer, head.fields))?
        } else {
            let mut fields = record.head.fields();
            let [_, layer, ..] = [(); 5].map(|()| fields.integer("layer"));
            (layer?, fields)
        };
        let plain = Transform { layer, ..Transform::default() };
        match keyword {
            "BZRLIN" => {}
            "TEXT" => self.read_text(plain, fields, false)?,
            "TABLEEDGE" => {
                let ends = vec![fields.flat_point(has_z)?, fields.point()?];
                self.keep(plain, ends).ok_or_else(|| record.head.fault("there are too many outlines"))?;
            }
            _ => return Ok(Transform { layer, origin: fields.flat_point(has_z)?, bearing: fields.number("bearing")? }),
        }
        Ok(plain)
    }

    /// A segment gives its size before its words, and an old TEXT record after them.
    fn read_text(&mut self, transform: Transform, mut fields: Fields, is_segment: bool) -> Result<(), Problem> {
        let (origin, bearing) = (transform.place(fields.point()?), transform.bearing + fields.number("angle")?);
        let early_size =
            is_segment.then(|| fields.number("options").and_then(|_| fields.number("size"))).transpose()?;
        let words = fields.string("text")?;
        let size = early_size.map_or_else(|| fields.number("size"), Ok)? / POINTS_PER_INCH;
        if self.texts.len() == limits::LABELS {
            return Err(fields.fault("there are too many labels"));
        }
        let transform = Transform { origin, bearing, ..transform };
        self.texts.extend(text::name(&words).map(|words| Text { transform, words, size: Some(size) }));
        Ok(())
    }

    fn keep(&mut self, transform: Transform, points: Vec<DVec2>) -> Option<()> {
        self.points = Some(self.points + points.len()).filter(|&total| total <= limits::OUTLINE_POINTS)?;
        self.lines.push((transform.layer, points.into_iter().map(|point| transform.place(point)).collect()));
        Some(())
    }

    /// Also gives each layer's name, by its number. A plan that has all on one layer gets none.
    pub(super) fn finish(
        self,
        track_layers: &BTreeSet<u32>,
        metres_per_inch: f64,
    ) -> (Backdrop, BTreeMap<u32, String>) {
        let drawn =
            self.lines.iter().map(|(layer, _)| *layer).chain(self.texts.iter().map(|text| text.transform.layer));
        let used: BTreeSet<_> = drawn.chain(track_layers.iter().copied()).collect();
        let (mut backdrop, mut names, mut taken) = (Backdrop::default(), BTreeMap::new(), HashSet::new());
        for &number in used.iter().take(if used.len() > 1 { limits::LAYERS } else { 0 }) {
            let (given, is_shown) = self.layers.get(&number).cloned().unwrap_or((None, true));
            let numbered = (u64::from(number) + 1..).map(|number| format!("Layer {number}"));
            let name = given.into_iter().chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or_default();
            // Nobody should have to look for the track.
            backdrop.layers.push(Layer::new(name.clone(), !is_shown && !track_layers.contains(&number)));
            names.insert(number, name);
        }

        let place = |point: DVec2| {
            on_the_ground(point, metres_per_inch)
                .map(|metres| (metres.clamp(-limits::COORDINATE, limits::COORDINATE) * 100.0).round() / 100.0)
        };
        for (layer, points) in self.lines {
            let mut outline = Outline::new(points.into_iter().map(place).collect());
            let last = outline.points.last().copied();
            outline.points.dedup_by(|one, other| DVec2::from(*one).distance((*other).into()) < GRAIN);
            outline.points.last_mut().zip(last).into_iter().for_each(|(kept, last)| *kept = last);
            outline.layer = names.get(&layer).cloned();
            backdrop.outlines.extend((outline.points.len() > 1).then_some(outline));
        }
        for Text { transform, words, size } in self.texts {
            let size = size.map_or(STATION_SIZE, |size| size * metres_per_inch);
            let size = size.clamp(*limits::LABEL_SIZE.start(), *limits::LABEL_SIZE.end());
            let mut label =
                Label::new(words, place(transform.origin), (-transform.bearing).rem_euclid(360.0).to_radians(), size);
            label.layer = names.get(&transform.layer).cloned();
            backdrop.labels.push(label);
        }
        (backdrop, names)
    }
}

/// The corner lines that follow, each of which begins with a number; and the first again.
fn polygon(lines: &mut Lines) -> Vec<DVec2> {
    let mut corners = Vec::new();
    while let Some(line) = lines.next_if(|line| line.keyword.parse::<f64>().is_ok()) {
        let x = line.keyword.parse().ok().filter(|x: &f64| x.abs() < 1e12);
        corners.extend(x.zip(line.fields().number("y coordinate").ok()).map(DVec2::from));
    }
    corners.extend(corners.first().copied());
    corners
}
