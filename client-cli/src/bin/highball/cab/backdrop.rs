//! What an imported plan shows besides track, and which of its layers are on the map.

use std::collections::HashSet;

use glam::DVec2;
use highball_protocol::backdrop::{self, Label, Layer, Outline};

use super::plan::Polyline;

#[derive(Default)]
pub(super) struct Backdrop {
    layers: Vec<Layer>,
    /// Each with the name of its layer.
    outlines: Vec<(Polyline, Option<String>)>,
    labels: Vec<Label>,
    choice: Choice,
    /// The names of the layers that the choice leaves out.
    hidden: HashSet<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Choice {
    #[default]
    AsSaved,
    All,
    Only(usize),
}

fn on_ground([x, z]: [f64; 2]) -> DVec2 {
    DVec2::new(x, -z)
}

impl Backdrop {
    /// The choice outlasts a reconnection, but not a plan with other layers.
    pub(super) fn fetched(&mut self, fetched: backdrop::Backdrop) {
        let outline = |it: Outline| (Polyline::new(it.points.into_iter().map(on_ground).collect()), it.layer);
        let choice = if fetched.layers == self.layers { self.choice } else { Choice::AsSaved };
        self.outlines = fetched.outlines.into_iter().map(outline).collect();
        (self.layers, self.labels) = (fetched.layers, fetched.labels);
        self.choose(choice);
    }

    /// Moves on to the next choice, and says what is shown then.
    pub(super) fn step_through_layers(&mut self) -> Option<String> {
        let last = self.layers.len().checked_sub(1)?;
        self.choose(match self.choice {
            Choice::AsSaved if !self.hidden.is_empty() => Choice::All,
            Choice::AsSaved | Choice::All => Choice::Only(0),
            Choice::Only(place) if place < last => Choice::Only(place + 1),
            Choice::Only(_) => Choice::AsSaved,
        });
        Some(match self.choice {
            Choice::Only(place) => format!("Layer {} of {}: {}.", place + 1, last + 1, self.layers[place].name),
            _ if self.hidden.is_empty() => "All layers.".into(),
            _ => "The layers that the plan shows.".into(),
        })
    }

    fn choose(&mut self, choice: Choice) {
        let is_hidden = |(place, layer): &(usize, &Layer)| match choice {
            Choice::AsSaved => layer.hidden,
            Choice::All => false,
            Choice::Only(only) => *place != only,
        };
        self.hidden = self.layers.iter().enumerate().filter(is_hidden).map(|(_, layer)| layer.name.clone()).collect();
        self.choice = choice;
    }

    pub(super) fn hides_layers(&self) -> bool {
        !self.hidden.is_empty()
    }

    /// What is on no layer, such as track laid here, is always shown.
    pub(super) fn shows(&self, layer: Option<&str>) -> bool {
        layer.is_none_or(|layer| !self.hidden.contains(layer))
    }

    pub(super) fn outlines(&self) -> impl Iterator<Item = &Polyline> {
        self.outlines.iter().filter(|(_, layer)| self.shows(layer.as_deref())).map(|(outline, _)| outline)
    }

    /// Each with about where its middle is.
    pub(super) fn labels(&self) -> impl Iterator<Item = (&Label, DVec2)> {
        const LETTER_WIDTH: f64 = 0.5;
        self.labels.iter().filter(|label| self.shows(label.layer.as_deref())).map(|label| {
            let extent = DVec2::new(label.text.chars().count() as f64 * LETTER_WIDTH, 1.0) * label.size;
            (label, on_ground(label.position) + DVec2::from_angle(label.heading).rotate(extent / 2.0))
        })
    }
}
