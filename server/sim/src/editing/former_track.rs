//! The track that something lay on when it was changed or removed, so that it can come back to the same rails however they have been
//! cut or joined since.

use std::collections::BTreeSet;

use highball_protocol::{
    document::{Piece, Train},
    jobs::Spot,
    signalling::Schedule,
};
use serde::{Deserialize, Serialize};

use crate::{
    check::Problems,
    railway::{relocated_stop, schedules_of, write_place},
    track::{PieceId, Place, Relocation, Track},
    units::Micrometres,
};

/// Its JSON is stored, so a new field needs a default.
#[derive(Serialize, Deserialize)]
pub(super) struct FormerTrack {
    /// Without their joints.
    pieces: Vec<Piece>,
    /// The ordinal of the first piece to be laid afterwards.
    since: u64,
}

impl FormerTrack {
    pub(super) fn new(track: &Track, pieces: impl IntoIterator<Item = PieceId>) -> Self {
        let pieces = BTreeSet::from_iter(pieces.into_iter().map(|piece| (track[piece].ordinal, piece)));
        let mut pieces = Vec::from_iter(pieces.into_iter().map(|(_, piece)| track.with_joints(piece, 0)));
        pieces.iter_mut().flat_map(Piece::neighbours_mut).for_each(|joint| *joint = None);
        Self { pieces, since: track.laid }
    }

    pub(super) fn moves_to<'a>(&self, present: &'a Track) -> Moves<'a> {
        let edges = |track: &Track, counts: &dyn Fn(PieceId) -> bool| {
            let pieces = track.pieces_as_laid().into_iter().filter(|&piece| counts(piece));
            Vec::from_iter(pieces.flat_map(|piece| track[piece].edges.clone()))
        };
        let former = Track::build(self.pieces.clone(), &mut Problems::default());
        // Other track that was there already, such as the deck below, cannot have replaced it.
        let may_replace =
            |piece: PieceId| present[piece].ordinal >= self.since || former.find_piece(present[piece].obj_id()).is_ok();
        let candidates = if self.pieces.is_empty() { Vec::new() } else { edges(present, &may_replace) };
        let relocation = Relocation::of_edit(&former, &edges(&former, &|_| true), present, &candidates, false);
        Moves { former, present, relocation }
    }
}

/// Takes things from former track to the present one. A train or a spot whose rails are gone gives nothing.
pub(super) struct Moves<'a> {
    former: Track,
    present: &'a Track,
    relocation: Relocation,
}

impl Moves<'_> {
    /// A stop whose track is lifted waits for it to come back.
    pub(super) fn schedule(&self, schedule: &mut Schedule) {
        for stop in &mut schedule.stops {
            if let Some(moved) = relocated_stop(stop, [&self.former, self.present], &self.relocation) {
                *stop = moved;
            }
        }
    }

    pub(super) fn train(&self, mut train: Train) -> Option<Train> {
        schedules_of(&mut train).for_each(|schedule| self.schedule(schedule));
        let (edge, ess) = (self.former.find_edge(train.edge.as_ref()?).ok()?, Micrometres::from_si(train.ess?));
        let front = self.relocation.place(Place { edge, ess, is_a_to_b: train.is_a_to_b })?;
        write_place(&mut train, self.present, front);
        Some(train)
    }

    pub(super) fn spot(&self, mut spot: Spot) -> Option<Spot> {
        let edges = spot.edges.iter().filter_map(|edge| self.former.find_edge(edge).ok());
        let successors = edges.flat_map(|edge| self.relocation.successors(edge));
        let edges = BTreeSet::from_iter(successors.map(|it| self.present[it.new.edge].obj_id.clone()));
        spot.edges = Vec::from_iter(edges);
        Some(spot).filter(|spot| !spot.edges.is_empty())
    }

    /// The objIds of the new pieces that have some of the former rails.
    pub(super) fn pieces_cut_off(&self) -> BTreeSet<&str> {
        let successors = self.relocation.edges().flat_map(|(_, successors)| successors);
        let pieces = successors.map(|it| self.present.piece_of(it.new.edge).obj_id());
        pieces.filter(|piece| self.former.find_piece(piece).is_err()).collect()
    }
}
