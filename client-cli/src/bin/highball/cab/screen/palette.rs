//! What the screen says in building mode: the panels under the map, and the line of advice.

use highball_protocol::building::Shape;
use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Layout, Rect},
    style::{Color, Stylize},
    text::{Line, Span},
    widgets::{Paragraph, Row, Widget},
};

use super::{
    map::{DIM, GHOST},
    panels::{List, panel},
};
use crate::{
    cab::{
        builder::{Builder, PICK_A_PLACE, Site, explain},
        model::{Cab, Target},
        plan::Plan,
    },
    output::printable,
};

/// Returns where the rows were put, for the mouse.
pub(super) fn draw(cab: &Cab, builder: &Builder, area: Rect, buffer: &mut Buffer) -> Vec<(Rect, Target)> {
    let widths = [Constraint::Fill(2), Constraint::Fill(5), Constraint::Fill(2)];
    let [left, middle, right] = Layout::horizontal(widths).spacing(1).areas(area);
    let one_column = &[Constraint::Fill(1)];
    let row = |name: &str, is_chosen: bool| {
        Row::new([if is_chosen { printable(name).fg(GHOST).reversed() } else { printable(name).into() }])
    };

    let focus = cab.shapes.iter().position(|shape| shape.id == builder.shape);
    let shapes = List { title: "Shapes", items: &cab.shapes, focus, widths: one_column };
    let mut targets =
        shapes.draw(left, buffer, |shape, is_chosen| (row(&shape.id, is_chosen), Target::Shape(shape.id.clone())));
    choice(builder, &cab.shapes).render(middle, buffer);

    let items = cab.plan.as_ref().map_or(&[][..], |plan| &plan.open_ends);
    let focus = items.iter().position(|end| matches!(&builder.site, Some(Site::End(node)) if *node == end.obj_id));
    let ends = List { title: "Open ends", items, focus, widths: one_column };
    targets.extend(
        ends.draw(right, buffer, |end, is_chosen| (row(&end.obj_id, is_chosen), Target::End(end.obj_id.clone()))),
    );
    targets
}

/// What Enter would lay.
fn choice<'a>(builder: &Builder, shapes: &[Shape]) -> Paragraph<'a> {
    let (name, lines) = match (&builder.site, builder.chosen(shapes)) {
        (Some(Site::Edge(insertion)), _) => {
            let keys = ["← → put it in, to the left or the right", "[ ] show its other side; e turns it round"];
            (format!("A turnout to the {}", insertion.side), keys.into_iter().map(Line::from).collect())
        }
        _ if builder.is_closing => ("Fitted track".into(), vec!["It joins this end to another.".into()]),
        (_, Ok(shape)) => (shape.id.clone(), details(builder, shape)),
        (_, Err(_)) => (builder.shape.clone(), Vec::new()),
    };
    let place = match &builder.site {
        Some(Site::End(node)) => format!(" at {node}"),
        Some(Site::Edge(insertion)) => format!(" in {}", insertion.edge),
        Some(Site::Ground(_)) => " on new ground".into(),
        None => String::new(),
    };
    Paragraph::new(lines).block(panel(printable(&format!("{name}{place} ")).fg(GHOST).into()))
}

fn details<'a>(builder: &Builder, shape: &Shape) -> Vec<Line<'a>> {
    let sizes = builder.sizes_of(shape).into_iter().enumerate().map(|(place, (size, value))| {
        let words = size.words(value);
        [if place == builder.picked_size { words.reversed() } else { words.into() }, "   ".into()]
    });
    let sizes: Vec<_> = sizes.collect();
    let entry = builder.entry.as_deref().unwrap_or("A");
    let keys = printable(&format!("m < > change sizes; e: laid by its {entry}")).fg(DIM);
    let sizes = sizes.chunks(2).map(|pair| Line::from(pair.concat()));
    [printable(&shape.description).into()].into_iter().chain(sizes).chain([keys.into()]).collect()
}

pub(super) fn advice(builder: &Builder, plan: &Plan) -> Span<'static> {
    let (next, colour) = match (builder.ghost(plan).and_then(|ghost| ghost.problem.as_ref()), &builder.site) {
        (Some(problem), site) => {
            (format!("No fit: {}", explain(problem, !matches!(site, Some(Site::Edge(_))))), Color::Yellow)
        }
        (None, None) if plan.edges.is_empty() => ("← ↑ → lay the first piece.".into(), Color::Reset),
        (None, None) => (PICK_A_PLACE.into(), Color::Reset),
        (None, Some(_)) => (String::new(), Color::Reset),
    };
    builder.done.iter().chain([&next]).map(String::as_str).collect::<Vec<_>>().join(" ").fg(colour)
}
