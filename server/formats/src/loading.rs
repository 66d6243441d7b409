//! From a file to a world, with every problem on its line.

use std::collections::{BTreeSet, HashMap};

use highball_protocol::{Code, Problem};
use highball_sim::{Parked, World};
use serde_json::value::RawValue;

use crate::{Import, read, text};

/// A file that has been read and built, which is most of the work. That is done beside the layout that it is to replace,
/// which may change until [`Self::finish`].
pub struct Loaded {
    world: World,
    warnings: Vec<Problem>,
    parked: Vec<Parked>,
    /// The line of each piece of a plan or a module.
    lines: Option<HashMap<String, usize>>,
}

impl Loaded {
    pub fn new(bytes: &[u8], paused: bool) -> Result<Self, Vec<Problem>> {
        let Import { document, mut warnings, lines, parked } = read(bytes)?;
        let locate = |problems: Vec<Problem>| match &lines {
            Some(lines) => problems.into_iter().map(|problem| by_piece(problem, lines)).collect(),
            None => in_document(problems, &text::decode(bytes)),
        };
        let world = World::new(document, paused).map_err(locate)?;
        if lines.is_none() {
            warnings.extend(locate(world.warnings()));
        }
        Ok(Self { world, warnings, parked, lines })
    }

    /// A plan or a module inherits from the layout that it replaces; a layout document says everything itself.
    pub fn inherits(&self) -> bool {
        self.lines.is_some()
    }

    /// Gives the world, and what there is to say of it.
    pub fn finish(self, replaced: Option<&World>) -> (World, Vec<Problem>) {
        let Self { mut world, mut warnings, parked, lines } = self;
        if let Some(lines) = lines {
            warnings.extend(replaced.map(|replaced| world.inherit(replaced)).unwrap_or_default());
            warnings.extend(world.park(parked));
            warnings.insert(0, summary(&world));
            warnings.extend(world.warnings().into_iter().map(|problem| by_piece(problem, &lines)));
        }
        world.drain_events().for_each(drop);
        (world, warnings)
    }
}

/// Both steps at once.
pub fn load(bytes: &[u8], paused: bool, replaced: Option<&World>) -> Result<(World, Vec<Problem>), Vec<Problem>> {
    Ok(Loaded::new(bytes, paused)?.finish(replaced))
}

fn summary(world: &World) -> Problem {
    let (track, backdrop) = (world.track().describe(false), world.backdrop());
    let length = track.edges.iter().fold(0.0, |sum, edge| sum + edge.length);
    let counts = [
        ("switches", track.switches.len()),
        ("vehicles", world.vehicles()),
        ("layers", backdrop.layers.len()),
        ("outlines", backdrop.outlines.len()),
        ("labels", backdrop.labels.len()),
    ];
    let counts = counts.iter().filter(|(_, count)| *count > 0).map(|(what, count)| format!("; {what}: {count}"));
    let (pieces, counts) = (world.summary().pieces, String::from_iter(counts));
    Problem::new(Code::Imported, format!("pieces of track: {pieces}, with routes of {length:.0} m{counts}"))
}

/// The path is into a document that the user has never seen, so the line takes its place.
fn by_piece(problem: Problem, lines: &HashMap<String, usize>) -> Problem {
    let Some(&line) = problem.obj_id.as_ref().and_then(|id| lines.get(id)) else { return problem };
    let mut problem = problem.on_line(line);
    problem.path = problem.path.and_then(|path| Some(path.split_once("].")?.1.to_owned()));
    problem
}

/// Gives each problem the line of the field, or the item of a list, with which its path begins; or else of its piece.
fn in_document(problems: Vec<Problem>, text: &str) -> Vec<Problem> {
    if problems.is_empty() {
        return problems;
    }
    let start_of = |value: &RawValue| value.get().as_ptr().addr() - text.as_ptr().addr();
    let mut starts = HashMap::new();
    for (field, value) in serde_json::from_str::<HashMap<String, &RawValue>>(text).unwrap_or_default() {
        let items: Vec<&RawValue> = serde_json::from_str(value.get()).unwrap_or_default();
        for (index, item) in items.into_iter().enumerate() {
            starts.insert(format!("{field}[{index}]"), start_of(item));
            let fields =
                serde_json::from_str::<HashMap<String, &RawValue>>(item.get()).ok().filter(|_| field == "pieces");
            starts.extend(fields.and_then(|fields| Some((fields.get("objId")?.get().to_owned(), start_of(item)))));
        }
        starts.insert(field, start_of(value));
    }
    let start_of = |problem: &Problem| {
        let head = problem.path.as_ref().and_then(|path| path.split('.').next()).map(str::to_owned);
        starts.get(&head.or_else(|| Some(format!("\"{}\"", problem.obj_id.as_ref()?)))?).copied()
    };
    // Counted in one pass, since a table of all lines could take many times the file's size.
    let (mut line, mut counted, mut lines) = (1, 0, HashMap::new());
    for start in BTreeSet::from_iter(problems.iter().filter_map(start_of)) {
        (line, counted) = (line + text[counted..start].matches('\n').count(), start);
        lines.insert(start, line);
    }
    let locate = |mut problem: Problem| {
        problem.line = problem.line.or_else(|| lines.get(&start_of(&problem)?).copied());
        problem
    };
    problems.into_iter().map(locate).collect()
}
