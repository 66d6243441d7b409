//! An XTrackCAD plan of file version 12.
//!
//! Pieces become [`objects`], which [`track`] writes. [`drawing`] writes the rest, and [`omissions`] says what is lost.

mod drawing;
mod objects;
mod omissions;
mod text;
mod track;
mod turnout;

use std::{
    collections::{HashMap, HashSet},
    fmt::Display,
};

use glam::DVec2;
use highball_protocol::Problem;

use crate::{
    Exported,
    layout_view::{DrawnPiece, LayoutView, extent, footprint, on_ground},
    output::{Output, decimals, too_large},
    scale::Scale,
};

const USUAL_SCALE: &str = "HO";
/// Beyond layer 0, which takes whatever has no layer.
const LAYERS: usize = 98;
/// The layer for the names of pieces and spots, which a plan can hold only as text.
const NAMES: &str = "Names";
/// Inches between the layout and the walls of the room.
const MARGIN: f64 = 6.0;
const LARGEST_ROOM: f64 = 500_000.0;

pub(crate) fn write(layout: &LayoutView) -> Result<Exported, Problem> {
    let (usual, pieces) = (Scale::for_export(USUAL_SCALE)?, layout.draw()?);
    let (scale, names) = (&layout.scale.as_ref().unwrap_or(&usual).in_xtrackcad(), layout.names(&pieces));
    let (objects, layers) = (objects::cut(&pieces)?, layers(layout, &pieces, !names.is_empty()));
    let warnings = omissions::list(layout, &pieces, &objects, scale, &layers);

    let mut file = PlanWriter::new(layout, &pieces, scale, &layers[..layers.len().min(LAYERS)])?;
    file.track(layout, &objects)?;
    file.drawings(&layout.document, &names)?;
    file.note(&warnings)?;
    writeln!(file.out, "END$TRACKS")?;
    Ok(Exported { text: file.out.text, warnings })
}

/// The backdrop's layers, and then any others that something names.
fn layers<'a>(layout: &'a LayoutView, pieces: &'a [DrawnPiece], has_names: bool) -> Vec<&'a str> {
    let backdrop = &layout.document.backdrop;
    let named = (pieces.iter().map(|drawn| &drawn.piece.settings.layer))
        .chain(backdrop.outlines.iter().map(|outline| &outline.layer))
        .chain(backdrop.labels.iter().map(|label| &label.layer));
    let all = backdrop.layers.iter().map(|layer| &layer.name).chain(named.flatten()).map(String::as_str);
    let mut seen = HashSet::new();
    all.chain(has_names.then_some(NAMES)).filter(|&name| seen.insert(name)).collect()
}

struct PlanWriter<'a> {
    out: Output,
    scale: &'a Scale,
    /// The name that each track gives as its scale.
    track_scale: String,
    /// Inches that are added to every point, since a room has no negative coordinates.
    shift: DVec2,
    layers: HashMap<&'a str, usize>,
    /// Of the last record.
    id: usize,
}

impl<'a> PlanWriter<'a> {
    /// Writes the header.
    fn new(layout: &LayoutView, pieces: &[DrawnPiece], scale: &'a Scale, layers: &[&'a str]) -> Result<Self, Problem> {
        let document = &layout.document;
        let points = (pieces.iter().flat_map(DrawnPiece::points))
            .chain(document.backdrop.outlines.iter().flat_map(|outline| &outline.points).map(on_ground))
            .chain(document.backdrop.labels.iter().map(|label| on_ground(&label.position)))
            .chain(document.scenery.iter().flat_map(footprint));
        let [low, high] = extent(points).map(|corner| corner / scale.metres_per_inch());
        let shift = low.map(|low| if low < -1e-3 { (MARGIN - low).ceil() } else { 0.0 });
        let room = (high + shift + MARGIN).ceil();
        if room.max_element() > LARGEST_ROOM {
            return Err(too_large(format_args!("a room of {LARGEST_ROOM} inches each way")));
        }

        let (mut out, hidden) = (Output::default(), layout.hidden_layers());
        writeln!(out, "#XTrackCAD layout, written by Highball\nVERSION 12 5.2.0")?;
        writeln!(out, "TITLE1 {}\nTITLE2 ", document.name.as_deref().unwrap_or_default())?;
        writeln!(out, "MAPSCALE {}", (room.max_element() / 4.0).ceil().clamp(8.0, 256.0))?;
        writeln!(out, "ROOMSIZE {} x {}\nSCALE {}", room.x, room.y, scale.name)?;
        for (number, name) in [""].iter().chain(layers).enumerate() {
            let is_shown = u8::from(!hidden.contains(name));
            writeln!(out, "LAYERS {number} {is_shown} 0 1 0 0 0 0 0 {}", text::layer_name(name))?;
        }
        writeln!(out, "LAYERS CURRENT 0")?;
        let layers = layers.iter().copied().zip(1..).collect();
        Ok(Self { out, scale, track_scale: track_scale(scale).name, shift, layers, id: 0 })
    }

    /// Writes the keyword, a new id and the layer.
    fn begin(&mut self, keyword: &str, layer: Option<&str>) -> Result<(), Problem> {
        self.id += 1;
        write!(self.out, "{keyword} {} {}", self.id, layer.and_then(|name| self.layers.get(name)).unwrap_or(&0))
    }

    fn end(&mut self) -> Result<(), Problem> {
        writeln!(self.out, "\tEND$SEGS")
    }

    fn inches<const N: usize>(&self, metres: [f64; N]) -> impl Display + use<N> {
        decimals(metres.map(|metres| metres / self.scale.metres_per_inch()), 6)
    }

    fn point(&self, point: DVec2) -> impl Display + use<> {
        self.inches((point + self.shift * self.scale.metres_per_inch()).to_array())
    }
}

/// The plan's own, or one of the same ratio if a track's record cannot hold its name.
fn track_scale(scale: &Scale) -> Scale {
    if scale.name.len() <= text::TRACK_SCALE_BYTES { scale.clone() } else { Scale::nearest(scale.ratio) }
}
