//! The track as a shunter thinks of it: sections, each of which runs from one choice of ways, or one buffer stop, to the next.
//!
//! Turntables, and the ways that locked switches shut, are left out. Sections are numbered as their track was laid and never
//! by slot, so a layout that has been loaded again is planned in the same way.

use std::{collections::VecDeque, sync::Arc};

use highball_protocol::{End, jobs::Spot};
use smallvec::SmallVec;

use super::span::{Path, Point, SectionId, Span, without};
use crate::{
    operations::sliced::Meter,
    railway::{Railway, RailwaySnapshot},
    track::{EdgeId, Leg, Place, Track},
    units::{Interval, Micrometres},
};

/// Its place among the network's spots.
pub(crate) type SpotId = usize;

/// What is left between standing vehicles and the end of their room.
pub(crate) const MARGIN: Micrometres = Micrometres(200_000);

pub(crate) struct Network {
    pub(crate) track: Track,
    /// In the order of their ids.
    pub(crate) spots: Vec<Arc<Spot>>,
    pub(crate) sections: Vec<Section>,
    /// For each spot, where cars can be left on it.
    pub(crate) room: Vec<Vec<(SectionId, Interval)>>,
    /// By an edge's slot: where its node A is, facing node B.
    origins: Vec<Option<Point>>,
}

#[derive(Default)]
pub(crate) struct Section {
    pub(crate) length: Micrometres,
    /// Whole edges, upwards, each after the place at which it begins.
    legs: Vec<(Micrometres, Leg)>,
    /// The starts of the sections that follow, downwards and upwards.
    exits: [SmallVec<[Point; 2]>; 2],
    /// While a vehicle is on the first part, none can be on that of the other section.
    fouls: Vec<(Interval, SectionId, Interval)>,
    /// Where vehicles can stand and hinder no other track.
    pub(crate) clear: Vec<Interval>,
    pub(crate) spots: Vec<(Interval, SpotId)>,
}

impl Section {
    pub(crate) fn whole(&self) -> Interval {
        Interval { low: Micrometres::ZERO, high: self.length }
    }

    /// Whether it is upwards to its buffer stop, if it has one.
    pub(crate) fn dead_end(&self) -> Option<bool> {
        [true, false].into_iter().find(|&is_up| self.exits[usize::from(is_up)].is_empty())
    }

    /// The one that has all of some part.
    pub(crate) fn spot_over(&self, part: Interval) -> Option<SpotId> {
        self.spots.iter().find(|(own, _)| own.holds(part)).map(|&(_, spot)| spot)
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (Interval, EdgeId)> {
        self.legs.iter().map(|&(low, leg)| (Interval { low, high: low + leg.length() }, leg.edge))
    }
}

impl Network {
    pub(crate) async fn of(railway: &RailwaySnapshot, meter: &Meter) -> Self {
        let (track, spots) = (railway.track.clone(), railway.spots.clone());
        let (origins, room) = (vec![None; track.bounds()[2]], vec![Vec::new(); spots.len()]);
        let mut network = Self { track, spots, sections: Vec::new(), room, origins };
        let track = &railway.track;
        for piece in track.pieces_as_laid() {
            for &edge in track[piece].edges.iter().filter(|&&edge| is_usable(railway, edge)) {
                if network.origins[edge.slot()].is_none() {
                    network.add_section(railway, edge);
                }
            }
            meter.spend(5).await;
        }
        for section in 0..network.sections.len() {
            network.join_up(section);
            meter.spend(10 * network.sections[section].legs.len()).await;
        }
        for spot in 0..network.spots.len() {
            network.add_spot(spot);
            meter.spend(5 * network.spots[spot].edges.len()).await;
        }
        network
    }

    /// Whether plans that were made on it still mean the same.
    pub(crate) fn is_current(&self, railway: &Railway) -> bool {
        self.track.is_copy_of(&railway.track) && railway.spots.are(&self.spots)
    }

    fn add_section(&mut self, railway: &RailwaySnapshot, edge: EdgeId) {
        let track = &railway.track;
        let only_exit = |place: Place| {
            let mut exits = track.exits(place).iter().filter(|exit| is_usable(railway, exit.edge));
            exits.next().filter(|_| exits.next().is_none()).copied()
        };
        let mut legs = VecDeque::from([Leg { edge, part: track.whole(edge), is_a_to_b: true }]);
        for _ in [End::Front, End::Rear] {
            while let Some(next) = only_exit(legs[legs.len() - 1].tip(End::Front))
                && only_exit(next.turned()).is_some()
                && next.edge != legs[0].edge
            {
                legs.push_back(track.rest_of_edge(next));
            }
            legs = legs.into_iter().rev().map(Leg::reversed).collect();
        }
        let mut section = Section::default();
        for leg in legs {
            let at = if leg.is_a_to_b { section.length } else { section.length + leg.length() };
            self.origins[leg.edge.slot()] = Some(Point { section: self.sections.len(), at, is_up: leg.is_a_to_b });
            section.legs.push((section.length, leg));
            section.length += leg.length();
        }
        self.sections.push(section);
    }

    fn join_up(&mut self, id: SectionId) {
        let (track, legs) = (&self.track, &self.sections[id].legs);
        let tips = [legs[0].1.tip(End::Rear), legs[legs.len() - 1].1.tip(End::Front)];
        let exits = tips.map(|tip| track.exits(tip).iter().filter_map(|&exit| self.point(exit)).collect());
        let (mut fouls, mut unclear) = (Vec::new(), Vec::new());
        for &(_, Leg { edge, part, .. }) in legs {
            let piece = track.piece_of(edge);
            let others = piece.edges.iter().filter(|&&other| piece.has_switch() && other != edge);
            let others = others.map(|&other| (part, other, track.whole(other)));
            for (own, other, theirs) in
                track[edge].fouls.iter().map(|it| (it.zone, it.other, it.other_zone)).chain(others)
            {
                let Some((_, own)) = self.part(edge, own) else { continue };
                unclear.push(own);
                fouls.extend(self.part(other, theirs).map(|(other, theirs)| (own, other, theirs)));
            }
        }
        let section = &mut self.sections[id];
        let inset = |Interval { low, high }| Interval { low: low + MARGIN, high: high - MARGIN };
        section.clear =
            without(section.whole(), unclear).into_iter().map(inset).filter(|it| it.low < it.high).collect();
        (section.exits, section.fouls) = (exits, fouls);
    }

    fn add_spot(&mut self, spot: SpotId) {
        let edges = self.track.find_edges(&self.spots[spot].edges);
        let mut parts = Vec::from_iter(edges.filter_map(|edge| self.part(edge, self.track.whole(edge))));
        parts.sort_unstable();
        parts.dedup_by(|next, last| next.0 == last.0 && last.1.joined(next.1).map(|both| last.1 = both).is_some());
        for (id, part) in parts {
            let section = &mut self.sections[id];
            section.spots.push((part, spot));
            self.room[spot].extend(section.clear.iter().filter_map(|clear| Some((id, clear.common(part)?))));
        }
    }

    pub(crate) fn find_spot(&self, id: &str) -> Option<SpotId> {
        self.spots.binary_search_by(|spot| spot.id.as_str().cmp(id)).ok()
    }

    /// The starts of the sections beyond the end that a point faces.
    pub(crate) fn exits(&self, point: Point) -> &[Point] {
        &self.sections[point.section].exits[usize::from(point.is_up)]
    }

    /// How far it is to the end that a point faces.
    pub(crate) fn rest(&self, point: Point) -> Micrometres {
        if point.is_up { self.sections[point.section].length - point.at } else { point.at }
    }

    /// What vehicles on a span keep others off, beside the span itself.
    pub(crate) fn fouled_by(&self, span: Span) -> impl Iterator<Item = (SectionId, Interval)> {
        let fouls = self.sections[span.section()].fouls.iter();
        fouls.filter(move |(own, ..)| own.overlaps(span.part())).map(|&(_, other, theirs)| (other, theirs))
    }

    /// Whether vehicles there would hinder no other track.
    pub(crate) fn is_clear(&self, path: &Path) -> bool {
        let holds = |span: &Span| self.sections[span.section()].clear.iter().any(|it| it.holds(span.part()));
        path.spans().iter().all(holds)
    }

    /// Nothing on track that is left out.
    pub(crate) fn point(&self, place: Place) -> Option<Point> {
        let point = self.origins.get(place.edge.slot()).copied()??.after(place.ess);
        Some(if place.is_a_to_b { point } else { point.turned() })
    }

    pub(crate) fn span(&self, leg: Leg) -> Option<Span> {
        Some(self.point(leg.tip(End::Rear).turned())?.span(leg.length()))
    }

    fn part(&self, edge: EdgeId, part: Interval) -> Option<(SectionId, Interval)> {
        self.span(Leg { edge, part, is_a_to_b: true }).map(|span| (span.section(), span.part()))
    }

    /// The same track by its edges, in the direction of travel.
    pub(crate) fn legs(&self, path: &Path) -> Vec<Leg> {
        let mut all = Vec::new();
        for span in path.spans() {
            let (part, legs, first) = (span.part(), &self.sections[span.section()].legs, all.len());
            let within = legs[legs.partition_point(|&(from, leg)| from + leg.length() <= part.low)..].iter();
            all.extend(within.take_while(|(from, _)| *from < part.high).map(|&(from, leg)| {
                let leg = leg.first(part.high - from).grown(End::Rear, (from - part.low).min(Micrometres::ZERO));
                if span.from.is_up { leg } else { leg.reversed() }
            }));
            if !span.from.is_up {
                all[first..].reverse();
            }
        }
        all
    }

    /// Where a path ends, which must not be empty.
    pub(crate) fn end_of(&self, path: &Path) -> Place {
        self.legs(&path.last(Micrometres(1)))[0].tip(End::Front)
    }
}

fn is_usable(railway: &RailwaySnapshot, edge: EdgeId) -> bool {
    let (edge, piece) = (&railway.track[edge], railway.track.piece_of(edge));
    !piece.is_turntable() && (!piece.settings.locked || edge.is_open_in(railway.switches[edge.piece.slot()]))
}
