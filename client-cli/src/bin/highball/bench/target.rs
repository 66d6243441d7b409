//! The layout of a run, and what each client does on it.

use anyhow::{Result, ensure};
use glam::DVec2;
use highball_client::Layout;
use highball_protocol::{Command, limits::COORDINATE};

use super::{
    options::Bench,
    temporary_layout::{TICK_RATE, TemporaryLayout, speed, train_id},
};

pub(super) struct Target {
    pub(super) id: String,
    pub(super) tick_rate: u32,
    /// Whether the run made the layout, and so may change it.
    pub(super) is_own: bool,
    /// Whether something is sure to move in every client's area at every tick.
    pub(super) always_moves: bool,
    /// Where areas are centred, as x and z.
    sites: Vec<DVec2>,
}

impl Target {
    pub(super) fn temporary(id: &str, layout: &TemporaryLayout, options: &Bench) -> Self {
        let always_moves = options.area_size.is_none_or(|side| side >= layout.site_width);
        Self { id: id.into(), tick_rate: TICK_RATE, is_own: true, always_moves, sites: layout.sites.clone() }
    }

    pub(super) async fn existing(layout: &Layout, options: &Bench) -> Result<Self> {
        let summary = layout.summary().await?;
        ensure!(!summary.paused, "{0} is paused, so it sends no frames: `highball resume {0}` starts it", summary.id);
        let mut places = Vec::new();
        if options.area_size.is_some() {
            places.extend(layout.track().await?.nodes.iter().map(|node| node.position));
            if places.is_empty() {
                places.extend(layout.cars().await?.iter().map(|car| car.position));
            }
        }
        let sites = places.into_iter().map(|[x, _, z]| DVec2::new(x, z)).collect();
        Ok(Self { id: summary.id, tick_rate: summary.tick_rate.max(1), is_own: false, always_moves: false, sites })
    }

    pub(super) fn area(&self, client: u32, options: &Bench) -> Option<[f64; 4]> {
        let place = client as usize * self.sites.len() / options.clients as usize;
        let site = self.sites.get(place).copied().unwrap_or_default();
        options.area_size.map(|side| {
            let (min, max) = (site - side / 2.0, site + side / 2.0);
            [min.x, min.y, max.x, max.y].map(|edge| edge.clamp(-COORDINATE, COORDINATE))
        })
    }

    /// A driver sends these in turn.
    pub(super) fn commands(&self, client: u32, options: &Bench) -> Vec<Command> {
        let throttle = |more| Command::Throttle { train: train_id(client), speed: speed(client) + more };
        match (client < options.drivers, self.is_own) {
            (false, _) => Vec::new(),
            (true, false) => vec![Command::Ping {}],
            (true, true) => vec![throttle(1.0), throttle(0.0)],
        }
    }
}
