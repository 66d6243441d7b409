//! A plan that fills a sheet of A4. Its units are millimetres of paper.

use std::{collections::HashSet, f64::consts::FRAC_PI_2, fmt::Display};

use glam::DVec2;
use highball_protocol::{Problem, backdrop::Label, scenery::SceneryKind};

use crate::{
    bend::Bend,
    layout_view::{DrawnPiece, LayoutView, extent, footprint, on_ground, surface},
    output::{Output, decimals},
    scale::Scale,
    xml,
};

const PAPER: DVec2 = DVec2::new(297.0, 210.0);
const MARGIN: f64 = 12.0;
/// What the title and the scale bar each take.
const CAPTION: f64 = 10.0;
/// Track is drawn in storeys of this many metres, lowest first. Any bridge with headroom is in a higher one.
const STOREY: f64 = 3.0;
/// Parts into which climbing track is cut, so that each lies in one storey.
const MOST_CUTS: f64 = 8.0;
/// The width of an average letter, as a share of the font's size.
const LETTER: f64 = 0.56;
const INK: &str = "#1a1a1a";

pub(crate) fn write(layout: &LayoutView) -> Result<String, Problem> {
    let (hidden, document) = (layout.hidden_layers(), &layout.document);
    let is_shown = |layer: &Option<String>| layer.as_deref().is_none_or(|layer| !hidden.contains(layer));
    let mut pieces = layout.draw()?;
    pieces.retain(|drawn| is_shown(&drawn.piece.settings.layer));
    let outlines = || document.backdrop.outlines.iter().filter(|outline| is_shown(&outline.layer));
    let labels = || document.backdrop.labels.iter().filter(|label| is_shown(&label.layer));
    let quads = || document.roads.iter().flat_map(surface);

    let points = (pieces.iter().flat_map(DrawnPiece::points))
        .chain(outlines().flat_map(|outline| &outline.points).map(on_ground))
        .chain(quads().flatten())
        .chain(labels().flat_map(baseline))
        .chain(document.scenery.iter().flat_map(footprint));
    let mut sheet = Sheet::fitting(extent(points));
    sheet.head(layout.title())?;
    // The stroke closes the hairlines that a viewer would leave between quads.
    sheet.group("roads", r##"fill="#c9c9c9" stroke="#c9c9c9" stroke-width="0.1""##, |sheet| {
        quads().try_for_each(|quad| sheet.polyline("", quad.into_iter()))
    })?;
    sheet.group("outlines", r##"stroke="#9a9a9a" stroke-width="0.12""##, |sheet| {
        outlines().try_for_each(|outline| sheet.polyline("", outline.points.iter().map(on_ground)))
    })?;
    sheet.group("scenery", r##"stroke="#777" stroke-width="0.12""##, |sheet| {
        document.scenery.iter().try_for_each(|it| sheet.polyline(fill(it.kind), footprint(it).into_iter()))
    })?;
    let style = format!(r#"stroke="{INK}" stroke-width="{}""#, decimals([sheet.line], 2));
    sheet.group("track", &style, |sheet| sheet.track(&pieces))?;
    sheet.group("buffer-stops", &style.replace(INK, "#b3261e"), |sheet| sheet.buffer_stops(layout, &pieces))?;
    sheet.group("labels", r##"fill="#555""##, |sheet| labels().try_for_each(|label| sheet.label(label)))?;
    sheet.names(&layout.names(&pieces))?;
    sheet.scale_bar(layout.scale.as_ref())?;
    writeln!(sheet.out, "</svg>")?;
    Ok(sheet.out.text)
}

fn baseline(label: &Label) -> [DVec2; 2] {
    let (start, length) = (on_ground(&label.position), LETTER * label.size * label.text.chars().count() as f64);
    [start, start + DVec2::from_angle(label.heading) * length]
}

fn fill(kind: SceneryKind) -> &'static str {
    match kind {
        SceneryKind::Tree => r##" fill="#cfe5c4""##,
        SceneryKind::House => r##" fill="#ecd9c3""##,
        _ => r##" fill="#e2e2e2""##,
    }
}

struct Sheet {
    out: Output,
    size: DVec2,
    /// The point of the layout that is in the middle.
    middle: DVec2,
    per_metre: f64,
    /// The width of track.
    line: f64,
}

impl Sheet {
    /// Upright or on its side, whichever shows the layout larger.
    fn fitting([low, high]: [DVec2; 2]) -> Self {
        let span = (high - low).max(DVec2::splat(10.0));
        let fit = |size: DVec2| ((size - 2.0 * (MARGIN + DVec2::Y * CAPTION)) / span).min_element();
        let upright = DVec2::new(PAPER.y, PAPER.x);
        let size = if fit(upright) > fit(PAPER) { upright } else { PAPER };
        let (per_metre, middle) = (fit(size), low.midpoint(high));
        Self { out: Output::default(), size, middle, per_metre, line: (1.5 * per_metre).clamp(0.2, 0.9) }
    }

    fn on_paper(&self, point: DVec2) -> DVec2 {
        self.size / 2.0 + (point - self.middle) * DVec2::new(1.0, -1.0) * self.per_metre
    }

    fn place(&self, point: DVec2) -> impl Display + use<> {
        decimals(self.on_paper(point).to_array(), 3)
    }

    fn head(&mut self, title: &str) -> Result<(), Problem> {
        let DVec2 { x: width, y: height } = self.size;
        let font = decimals([((width - 2.0 * MARGIN) / (LETTER * title.chars().count() as f64)).min(6.0)], 2);
        let (title, baseline) = (xml::escape(title), MARGIN + 4.0);
        writeln!(
            self.out,
            r#"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}" font-family="sans-serif" fill="none" stroke-linejoin="round">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="white"/>
<text x="{MARGIN}" y="{baseline}" font-size="{font}" fill="{INK}">{title}</text>"#
        )
    }

    fn group(
        &mut self,
        id: &str,
        style: &str,
        draw: impl FnOnce(&mut Self) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        writeln!(self.out, r#"<g id="{id}" {style}>"#)?;
        draw(self)?;
        writeln!(self.out, "</g>")
    }

    fn polyline(&mut self, style: &str, points: impl Iterator<Item = DVec2>) -> Result<(), Problem> {
        write!(self.out, r#"<polyline{style} points=""#)?;
        for point in points {
            write!(self.out, "{} ", self.place(point))?;
        }
        writeln!(self.out, r#""/>"#)
    }

    fn track(&mut self, pieces: &[DrawnPiece]) -> Result<(), Problem> {
        let mut strokes = Vec::new();
        for drawn @ DrawnPiece { piece, routes } in pieces {
            if let Some((centre, radius)) = drawn.pit() {
                let [x, y] = self.on_paper(centre).to_array().map(|number| decimals([number], 3));
                let radius = decimals([radius * self.per_metre], 3);
                writeln!(self.out, r#"<circle cx="{x}" cy="{y}" r="{radius}" stroke-width="0.2"/>"#)?;
            }
            for bend in piece.edges.iter().zip(routes).filter(|(edge, _)| piece.has_rails(edge)).flat_map(|it| it.1) {
                let cuts = (3.0 * (bend.heights[1] - bend.heights[0]).abs() / STOREY).clamp(1.0, MOST_CUTS).ceil();
                for (from, to) in (0..cuts as u8).map(|cut| (f64::from(cut) / cuts, f64::from(cut + 1) / cuts)) {
                    let storey = (bend.height(from.midpoint(to)) / STOREY).round() as i32;
                    strokes.push(Stroke { order: (storey, !piece.settings.tunnel), bend, shares: [from, to] });
                }
            }
        }
        strokes.sort_by_key(|stroke| stroke.order);
        let [dash, halo] = [2.0 * self.line, 2.8 * self.line].map(|length| decimals([length], 2));
        for (index, strokes) in strokes.chunk_by(|one, next| one.order == next.order).enumerate() {
            if !strokes[0].order.1 {
                self.path(format_args!(r##"class="tunnel" stroke="#777" stroke-dasharray="{dash}""##), strokes)?;
                continue;
            }
            if index > 0 {
                self.path(format_args!(r#"class="bridge" stroke="white" stroke-width="{halo}""#), strokes)?;
            }
            self.path(r#"class="open" stroke-linecap="round""#, strokes)?;
        }
        Ok(())
    }

    fn path(&mut self, style: impl Display, strokes: &[Stroke]) -> Result<(), Problem> {
        write!(self.out, r#"<path {style} d=""#)?;
        let mut pen = DVec2::INFINITY;
        for bend in strokes.iter().map(|stroke| stroke.bend.part(stroke.shares[0], stroke.shares[1])) {
            // Dashes run on through a joint only if the pen stays down.
            if pen.distance(bend.ends[0]) * self.per_metre > 0.01 {
                write!(self.out, "\nM{}", self.place(bend.ends[0]))?;
            }
            let (radius, clockwise) = (decimals([bend.radius() * self.per_metre; 2], 3), u8::from(bend.sweep < 0.0));
            for end in bend.parts(bend.sweep.abs() / FRAC_PI_2).map(|part| part.ends[1]) {
                match bend.centre {
                    Some(_) => write!(self.out, "A{radius} 0 0 {clockwise} {}", self.place(end))?,
                    None => write!(self.out, "L{}", self.place(end))?,
                }
            }
            pen = bend.ends[1];
        }
        writeln!(self.out, r#""/>"#)
    }

    fn buffer_stops(&mut self, layout: &LayoutView, pieces: &[DrawnPiece]) -> Result<(), Problem> {
        let open = layout.track.nodes.iter().filter(|node| node.neighbour.is_none());
        let open: HashSet<_> = open.map(|node| node.obj_id.as_str()).collect();
        let tips = pieces.iter().filter(|drawn| !drawn.piece.is_turntable()).flat_map(DrawnPiece::tips);
        tips.filter(|(node, _)| open.contains(node)).try_for_each(|(_, tip)| {
            let across = tip.outward.perp() * 1.5 * self.line / self.per_metre;
            self.polyline("", [tip.position - across, tip.position + across].into_iter())
        })
    }

    fn label(&mut self, label: &Label) -> Result<(), Problem> {
        let (place, turn) = (self.place(on_ground(&label.position)), decimals([-label.heading.to_degrees()], 2));
        let (font, text) = (decimals([label.size * self.per_metre], 3), xml::escape(&label.text));
        writeln!(self.out, r#"<text transform="translate({place}) rotate({turn})" font-size="{font}">{text}</text>"#)
    }

    fn names(&mut self, names: &[(&str, DVec2)]) -> Result<(), Problem> {
        let font = decimals([(4.0 * self.line).clamp(1.6, 2.8)], 2);
        let halo = r#"stroke="white" stroke-width="0.5" paint-order="stroke""#;
        self.group("names", &format!(r##"font-size="{font}" text-anchor="middle" fill="#174a8b" {halo}"##), |sheet| {
            names.iter().try_for_each(|&(name, point)| {
                let above = sheet.on_paper(point) - DVec2::Y * (sheet.line + 0.6);
                let (place, name) = (decimals(above.to_array(), 3), xml::escape(name));
                writeln!(sheet.out, r#"<text transform="translate({place})">{name}</text>"#)
            })
        })
    }

    /// A round number of metres, in up to 60 mm.
    fn scale_bar(&mut self, scale: Option<&Scale>) -> Result<(), Problem> {
        let most = 60.0 / self.per_metre;
        let power = libm::exp10(libm::log10(most).floor());
        let metres = [5.0, 2.0].into_iter().map(|it| it * power).find(|&metres| metres <= most).unwrap_or(power);
        let model = scale.map(|it| format!(", or {} cm in {}", decimals([100.0 * metres / it.ratio], 1), it.name));
        let (y, length) = (self.size.y - MARGIN, decimals([metres * self.per_metre], 3));
        let (metres, model) = (decimals([metres], 1), model.unwrap_or_default());
        self.group("scale-bar", &format!(r#"transform="translate({MARGIN} {y})" font-size="3""#), |sheet| {
            writeln!(sheet.out, r#"<path d="M0 -1.5V0H{length}V-1.5" stroke="{INK}" stroke-width="0.3"/>"#)?;
            writeln!(sheet.out, r#"<text y="-2.8" fill="{INK}">{metres} m{}</text>"#, xml::escape(&model))
        })
    }
}

/// A part of a bend that lies in one storey.
struct Stroke<'a> {
    /// The storey, and whether it is in the open.
    order: (i32, bool),
    bend: &'a Bend,
    shares: [f64; 2],
}
