//! quads.xml: the road's surface, in the game's own coordinates.

use highball_protocol::{Code, Problem, limits};

use super::{KartFile, required};
use crate::xml::{Tag, fault, numbers, too_many};

pub(super) struct Quad {
    pub corners: [[f64; 3]; 4],
    pub invisible: bool,
    pub avoided: bool,
    /// True if only a reversed race has it, and false if only a normal one has.
    pub only_reversed: Option<bool>,
    pub line: usize,
}

/// There is at least one.
pub(super) fn read(text: &str) -> Result<Vec<Quad>, Problem> {
    let mut quads = Vec::new();
    let root = KartFile::Quads.read(text, |tag| {
        match tag.name() {
            "quad" if quads.len() == limits::QUADS_PER_ROAD => return Err(too_many(tag.line, quads.len(), "quads")),
            "quad" => quads.push(quad(tag, &quads)?),
            _ => {}
        }
        Ok(())
    })?;
    if quads.is_empty() { Err(fault(root, "expected <quad> elements in <quads>")) } else { Ok(quads) }
}

fn quad(tag: &Tag, earlier: &[Quad]) -> Result<Quad, Problem> {
    let [p0, p1, p2, p3] = ["p0", "p1", "p2", "p3"].map(|name| corner(tag, name, earlier));
    let only_reversed = match tag.attribute("direction")?.as_deref().map(str::trim) {
        None => None,
        Some("forward") => Some(false),
        Some("reverse") => Some(true),
        Some(other) => {
            return Err(fault(tag.line, format!("expected forward or reverse for direction, not \"{other}\"")));
        }
    };
    let (invisible, avoided) = (is_set(tag, "invisible")?, is_set(tag, "ai-ignore")?);
    Ok(Quad { corners: [p0?, p1?, p2?, p3?], invisible, avoided, only_reversed, line: tag.line })
}

/// Three numbers, or `n:k` for corner k of quad n.
fn corner(tag: &Tag, name: &str, earlier: &[Quad]) -> Result<[f64; 3], Problem> {
    let value = required(tag, name)?;
    let Some((quad, corner)) = value.split_once(':') else { return point(name, &value, tag.line) };
    let wrong = |cause: &str| fault(tag.line, format!("{name}=\"{value}\" {cause}"));
    let (Ok(quad), Ok(corner)) = (quad.trim().parse::<usize>(), corner.trim().parse::<usize>()) else {
        return Err(wrong("is neither three numbers nor a quad and its corner, such as 7:3"));
    };
    let later = || wrong(&format!("must refer to an earlier quad, and this is quad {}", earlier.len()));
    let corners = earlier.get(quad).ok_or_else(later)?.corners;
    corners.get(corner).copied().ok_or_else(|| wrong("refers to no corner; a quad's corners are 0 to 3"))
}

fn point(name: &str, value: &str, line: usize) -> Result<[f64; 3], Problem> {
    let point = numbers(name, value, line)?;
    if point.iter().any(|metres| metres.abs() > limits::COORDINATE) {
        let detail = format!("{name} may be at most {} m from the origin each way", limits::COORDINATE);
        return Err(Problem::new(Code::OutOfRange, detail).on_line(line));
    }
    Ok(point)
}

/// As the game reads a boolean.
fn is_set(tag: &Tag, name: &str) -> Result<bool, Problem> {
    let is_true = |value: &str| value.starts_with(['y', 'Y', 't', 'T']) || matches!(value, "1" | "#t" | "#T");
    Ok(tag.attribute(name)?.is_some_and(|value| is_true(value.trim())))
}
