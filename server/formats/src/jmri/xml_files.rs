//! Reads JMRI's XML files. Whatever is untidy in them is mended or left out, with a warning.

mod locations;
mod rules;
mod trains;
mod vehicles;

use highball_protocol::{Code, Problem, limits};

use self::locations::Places;
use super::{
    archive::File,
    element::Element,
    loads::Loads,
    set::{Set, Unit},
};
use crate::{names, report::Report, wrong_file, xml};

struct Parsed<'a> {
    name: &'a str,
    root: Element,
}

impl Parsed<'_> {
    /// Puts the file's name on what `read` has to say.
    fn read<T>(
        &self,
        set: &mut Set,
        read: impl FnOnce(&Element, &mut Set, &mut Report) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let (mut report, mut warnings) = (Report::default(), std::mem::take(&mut set.warnings));
        let found = read(&self.root, set, &mut report).map_err(|problem| problem.within(self.name))?;
        warnings.extend(set.warnings.drain(..).chain(report.warnings("file")).map(|it| it.within(self.name)));
        set.warnings = warnings;
        Ok(found)
    }
}

pub(super) fn read_set(files: &[File]) -> Result<Set, Problem> {
    let files = files.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    let missing = Parsed { name: "", root: Element::default() };
    let with = |list| files.iter().find(|file| file.root.all(list).next().is_some()).unwrap_or(&missing);
    let (cars, engines) = (with("cars"), with("engines"));

    let mut set = Set { describes_tracks: true, ..Set::default() };
    let settings =
        |name| files.iter().flat_map(move |file| file.root.nested("operations", name).chain(file.root.all(name)));
    set.name = settings("railRoad").map(|railway| names::name(railway.get("name"))).find(|name| !name.is_empty());
    let unit = match settings("settings").map(|it| it.get("lengthUnit").to_lowercase()).find(|it| !it.is_empty()) {
        Some(unit) if unit.starts_with('m') => Unit::Metres,
        Some(_) => Unit::Feet,
        None => Unit::guess(vehicles::lengths(&cars.root).chain(vehicles::lengths(&engines.root)), &mut set.warnings),
    };

    let loads = Loads::new(&cars.root);
    let places =
        with("locations").read(&mut set, |root, set, report| locations::read(root, unit, &loads, set, report))?;
    if set.locations.is_empty() {
        let problem = xml::fault(1, "this set has no locations; add one in JMRI, and save");
        return Err(files.first().map_or(problem.clone(), |file| problem.within(file.name)));
    }
    let context = vehicles::Context { unit, loads: &loads, places: &places };
    cars.read(&mut set, |root, set, report| context.read(root.nested("cars", "car"), set, report))?;
    let engines =
        engines.read(&mut set, |root, set, report| context.read(root.nested("engines", "engine"), set, report))?;
    let routes = with("routes").read(&mut set, |root, set, _| Ok(trains::routes(root, unit, &places, set)))?;
    with("trains").read(&mut set, |root, set, report| trains::read(root, &routes, &engines, set, report))?;
    for file in &files {
        file.read(&mut set, |root, _, report| {
            rules::report(root, report);
            Ok(())
        })?;
    }
    keep_few(&mut set.warnings);
    Ok(set)
}

fn parse(file: &File) -> Result<Parsed<'_>, Problem> {
    let root = Element::parse(&file.text).map_err(|problem| problem.within(&file.name))?;
    if root.name != "operations-config" {
        return Err(
            xml::fault(root.line, format!("expected <operations-config>, not <{}>", root.name)).within(&file.name)
        );
    }
    Ok(Parsed { name: &file.name, root })
}

fn keep_few(warnings: &mut Vec<Problem>) {
    let most = limits::PROBLEMS / 2;
    if let more @ 1.. = warnings.len().saturating_sub(most) {
        warnings.truncate(most);
        warnings.push(Problem::new(Code::LeftOut, format!("and {more} more warnings")));
    }
}

/// DecoderPro's `roster.xml`, or `OperationsEngineRoster.xml` by itself. Neither names a track.
pub(super) fn read_engine_roster(text: &str) -> Result<Set, Problem> {
    let (root, mut set, mut report) = (Element::parse(text)?, Set::default(), Report::default());
    match root.name.as_str() {
        "roster-config" => vehicles::read_locomotives(root.nested("roster", "locomotive"), &mut set, &mut report)?,
        "locomotive-config" => vehicles::read_locomotives(root.all("locomotive"), &mut set, &mut report)?,
        "operations-config" if root.all("engines").next().is_some() => {
            let unit = Unit::guess(vehicles::lengths(&root), &mut set.warnings);
            let context = vehicles::Context { unit, loads: &Loads::new(&root), places: &Places::default() };
            context.read(root.nested("engines", "engine"), &mut set, &mut report)?;
        }
        "operations-config" => {
            let advice = "zip the whole operations folder and send that";
            return Err(wrong_file::unknown("one file of JMRI's operations", advice).on_line(root.line));
        }
        other => {
            let advice = "send JMRI's roster.xml or OperationsEngineRoster.xml";
            return Err(wrong_file::unknown(&format!("XML with the root <{other}>"), advice).on_line(root.line));
        }
    }
    set.warnings.extend(report.warnings("file"));
    Ok(set)
}
