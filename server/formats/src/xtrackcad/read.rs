//! Imports XTrackCAD plans (.xtc).
//!
//! The text is cut into [`line`]s and [`record`]s. Each track record is read as a [`Track`], just as it is drawn. Those
//! become the [`piece`]s and [`joints`] of a [`Plan`], which is healed and written as a document.

mod backdrop;
mod body;
mod cars;
mod joints;
mod line;
mod piece;
mod record;
mod segment;
mod track;
mod turnout;

use std::collections::HashMap;

use highball_protocol::{Code, Problem, limits};

use self::{
    backdrop::Drawings,
    cars::Car,
    line::{Lines, quoted},
    record::{Kind, Record, Records},
    track::Track,
};
use super::plan::{Healing, Plan};
use crate::{Import, report::Report, scale::Scale, text};

const NEWEST_VERSION: u32 = 13;
const OTHER_SCALE: &str = "track of another scale or gauge is taken to be of the plan's own";

/// Endpoints, arcs and switch positions in one plan. A few bytes can ask for many arcs, so bytes are no bound on them.
const PARTS: usize = 1_000_000;

/// Whether the text opens like a plan. One that has lost its header counts, so that its owner is told what is missing.
pub(crate) fn is_plan(text: &str) -> bool {
    Lines::new(text).take(20).any(|line| {
        let numbered = line.fields().integer::<u32>("number").is_ok();
        match Kind::of(line.keyword) {
            Some(Kind::Title) => true,
            Some(Kind::Version | Kind::Straight | Kind::Curve | Kind::Turnout) => numbered,
            _ => false,
        }
    })
}

/// Whether the text is a parameter library, whose pieces have a scale and a title where a plan's have an id.
pub(crate) fn is_library(text: &str) -> bool {
    Lines::new(text).find(|line| line.keyword != "VERSION").is_some_and(|line| match line.keyword {
        "CONTENTS" | "SUBCONTENTS" => true,
        "TURNOUT" | "STRUCTURE" => line.rest.split_whitespace().nth(1).is_some_and(|word| word.starts_with('"')),
        _ => false,
    })
}

pub(crate) fn import(text: &str) -> Result<Import, Vec<Problem>> {
    let mut report = Report::default();
    let version = version(text).map_err(|problem| vec![problem])?;
    let Contents { name, scale, tracks, mut drawings, cars, mut motor_names, .. } =
        Contents::read(text, version, &mut report);
    // A track that could not be read would make each of its neighbours look damaged too.
    report.refusal()?;
    let Some((scale, metres_per_inch)) = scale else {
        let detail = "the plan has no SCALE line; add one, such as `SCALE HO`";
        return Err(vec![Problem::new(Code::BadPlan, detail).on_line(1)]);
    };
    let pairs = joints::pair_up(&tracks, &mut report);
    report.refusal()?;

    for track in &tracks {
        let stations = track.endpoints.iter().filter_map(|end| Some((end.position, end.station.as_ref()?)));
        stations.for_each(|(position, name)| drawings.add_station(track.layer, position, name));
        if !track.scale.eq_ignore_ascii_case(&scale) {
            report.remark(Code::Adjusted, OTHER_SCALE, track.line);
        }
    }
    let (mut backdrop, layers) = drawings.finish(&tracks.iter().map(|track| track.layer).collect(), metres_per_inch);
    let lay = |track: &Track| {
        let (mut piece, nodes) = piece::lay(track, metres_per_inch, &mut report);
        piece.settings.layer = layers.get(&track.layer).cloned();
        piece.settings.name = motor_names.remove(&track.id).or(piece.settings.name);
        (piece, nodes)
    };
    let (pieces, nodes): (Vec<_>, Vec<_>) = tracks.iter().map(lay).unzip();
    let mut healing = Healing::default();
    let joints = joints::between_nodes(&pairs, &tracks, &nodes, &mut healing);
    joints::report_near_misses(&tracks, &mut healing);
    let mut plan = Plan { name, metres_per_inch, pieces, joints };
    plan.heal(&mut healing);
    plan.interpolate_heights();

    let (mut document, (stock, parked)) = (plan.into_document(), cars::roster_and_trains(&cars, metres_per_inch));
    backdrop.scale = text::name(&scale);
    (document.backdrop, document.stock) = (backdrop, stock);
    let warnings = healing.into_warnings().into_iter().chain(report.warnings("plan")).collect();
    let lines = tracks.iter().map(|track| (record::obj_id(track.id), track.line)).collect();
    Ok(Import { document, warnings, lines: Some(lines), parked })
}

/// A turnout has no name but that of its switch motor.
fn motor_name(record: &Record) -> Option<(u32, String)> {
    let mut fields = Some(record.head.fields()).filter(|_| record.head.keyword == "SWITCHMOTOR")?;
    let [_, turnout] = [(); 2].map(|()| fields.integer("id").ok());
    turnout.zip(text::name(&fields.string("name").ok()?))
}

/// The version decides how the other lines are read, so nothing can be said of a plan without one.
fn version(text: &str) -> Result<u32, Problem> {
    let Some(line) = Lines::new(text).find(|line| line.keyword == "VERSION") else {
        let detail = "the plan has no VERSION line, so its beginning is missing; save it again from XTrackCAD";
        return Err(Problem::new(Code::BadPlan, detail).on_line(1));
    };
    let version = line.fields().integer("file version")?;
    if version > NEWEST_VERSION {
        let detail = format!("the plan is of file version {version}, and this release reads up to {NEWEST_VERSION}");
        return Err(Problem::new(Code::UnsupportedVersion, detail).on_line(line.number));
    }
    Ok(version)
}

/// What is kept of a file's records.
#[derive(Default)]
struct Contents {
    name: Option<String>,
    /// Its name, and the metres of the prototype to an inch.
    scale: Option<(String, f64)>,
    drawings: Drawings,
    cars: Vec<Car>,
    /// By the id of the turnout that each works.
    motor_names: HashMap<u32, String>,
    tracks: Vec<Track>,
    parts: usize,
}

impl Contents {
    fn read(text: &str, version: u32, report: &mut Report) -> Self {
        let mut contents = Self::default();
        for record in Records::new(text, version) {
            if let Err(problem) = record.and_then(|record| contents.add(&record, report)) {
                report.fault(problem);
            }
            if contents.tracks.len() > limits::PIECES || contents.parts > PARTS {
                let detail = format!(
                    "a plan may have {} pieces of track, with {PARTS} endpoints, arcs and positions in all",
                    limits::PIECES
                );
                report.fault(Problem::new(Code::TooMany, detail));
                break;
            }
            if report.is_full() {
                break;
            }
        }
        contents
    }

    fn add(&mut self, record: &Record, report: &mut Report) -> Result<(), Problem> {
        let line = record.head.number;
        match record.kind {
            Kind::Version | Kind::Display => {}
            Kind::Layer => self.drawings.add_layer(record.head),
            Kind::Title => self.name = text::name(record.head.rest),
            Kind::Scale => self.set_scale(record)?,
            Kind::Straight => self.keep(track::read(record, track::straight, report)),
            Kind::Curve => self.keep(track::read(record, track::curve, report)),
            Kind::Turnout => self.keep(track::read(record, turnout::read, report)),
            Kind::Easement => self.keep(track::read(record, track::easement, report)),
            Kind::Bezier => self.keep(track::read(record, track::bezier, report)),
            Kind::Cornu => self.keep(track::read(record, track::cornu, report)),
            Kind::Turntable => self.keep(track::read(record, track::turntable, report)),
            Kind::Car => match Car::read(record) {
                Ok(car) if self.cars.len() < limits::STOCK => self.cars.push(car),
                _ => report.left_out("cars that cannot be read, or for which the roster has no room,", line),
            },
            Kind::Scenery | Kind::OldScenery => self.drawings.add(record, report),
            Kind::Note => report.left_out("notes", line),
            Kind::Signalling | Kind::Device => {
                self.motor_names.extend(motor_name(record));
                report.left_out("blocks, signals, sensors, controls and the wiring of switch motors", line);
            }
        }
        Ok(())
    }

    fn set_scale(&mut self, record: &Record) -> Result<(), Problem> {
        let name = record.head.fields().word("name")?;
        let Some(scale) = Scale::find(name).map(|scale| scale.metres_per_inch()) else {
            let advice = format!("give its ratio, as in `SCALE 1:43.5`, or one of {}", Scale::names());
            let detail = format!("the scale {} is not known; change this line to {advice}", quoted(name));
            return Err(record.head.fault(detail));
        };
        match self.scale.replace((name.to_owned(), scale)) {
            Some((_, earlier)) if earlier != scale => {
                Err(record.head.fault("an earlier SCALE line names another scale"))
            }
            _ => Ok(()),
        }
    }

    fn keep(&mut self, track: Option<Track>) {
        self.parts += track.as_ref().map_or(0, Track::parts);
        self.tracks.extend(track);
    }
}
