//! Which cell each train and car is in, and what has changed in the last round of sending.
//!
//! A layout has an index only while somebody watches it. Keeping one costs a little for each mover that moves, and nothing
//! for each axle: those are worked out only in the cells that are asked for.

use std::collections::{BTreeMap, BTreeSet};

use highball_protocol::{FrameFormat, Mover, Packer, Records};
use highball_sim::{Extent, Kernel, MoverId, World};

use super::{
    area::{Area, Cell},
    payload_size::PayloadSize,
};

#[derive(Default)]
pub(super) struct CellIndex {
    /// By [`MoverId::index`].
    entries: Vec<Option<IndexedMover>>,
    /// None is empty.
    cells: BTreeMap<Cell, Contents>,
    /// Of every cell that there has been.
    levels: BTreeSet<u8>,
    round: u64,
    /// Those who changed cells in this round.
    pub(super) cell_changes: Vec<CellChange>,
    /// Scratch space.
    changed: Vec<MoverId>,
    mover: Mover,
}

#[derive(Default)]
struct Contents {
    movers: Vec<MoverId>,
    payload_size: PayloadSize,
}

struct IndexedMover {
    cell: Cell,
    payload_size: PayloadSize,
    /// The rounds in which it last moved, and came into its cell.
    moved: u64,
    arrived: u64,
    /// Kept while some client has had its every move, or may have.
    packer: Option<Box<Packer>>,
    is_packer_behind: bool,
}

pub(super) struct CellChange {
    pub(super) mover: MoverId,
    /// Nothing if an event has just told every client of it.
    pub(super) from: Option<Cell>,
    pub(super) to: Cell,
}

impl CellIndex {
    pub(super) fn new(world: &World) -> Self {
        let mut cell_index = Self::default();
        world.movers().for_each(|id| _ = cell_index.insert(id, &world.extent(id)));
        cell_index
    }

    /// Catches up with the world, and says whether anything has moved.
    pub(super) fn begin_round(&mut self, world: &mut World) -> bool {
        let mut changed = std::mem::take(&mut self.changed);
        self.round += 1;
        self.cell_changes.clear();
        world.drain_renewed(&mut changed);
        changed.drain(..).for_each(|id| drop(self.remove(id)));
        world.drain_moved(&mut changed);
        let has_motion = !changed.is_empty();
        changed.drain(..).for_each(|id| self.follow(id, &world.extent(id)));
        self.changed = changed;
        has_motion
    }

    fn follow(&mut self, id: MoverId, extent: &Extent) {
        let round = self.round;
        let entry = match self.entries.get_mut(id.index()) {
            Some(Some(entry)) if entry.cell.still_holds(extent) => entry,
            _ => {
                let old = self.remove(id);
                let from = old.as_ref().map(|old| old.cell);
                self.cell_changes.push(CellChange { mover: id, from, to: Cell::of(extent) });
                let entry = self.insert(id, extent);
                (entry.packer, entry.is_packer_behind) =
                    old.map_or((None, false), |old| (old.packer, old.is_packer_behind));
                entry
            }
        };
        // If nobody asked for its last move, nobody can follow this one from that.
        entry.packer.take_if(|_| entry.is_packer_behind);
        (entry.moved, entry.is_packer_behind) = (round, true);
    }

    fn insert(&mut self, id: MoverId, extent: &Extent) -> &mut IndexedMover {
        let (cell, payload_size) = (Cell::of(extent), PayloadSize::of(extent));
        let contents = self.cells.entry(cell).or_default();
        contents.movers.push(id);
        contents.payload_size = contents.payload_size + payload_size;
        self.levels.insert(cell.level);
        self.entries.resize_with(self.entries.len().max(id.index() + 1), || None);
        let entry =
            IndexedMover { cell, payload_size, moved: 0, arrived: self.round, packer: None, is_packer_behind: false };
        self.entries[id.index()].insert(entry)
    }

    fn remove(&mut self, id: MoverId) -> Option<IndexedMover> {
        let entry = self.entries.get_mut(id.index())?.take()?;
        let contents = self.cells.get_mut(&entry.cell)?;
        contents.movers.retain(|&other| other != id);
        contents.payload_size = contents.payload_size - entry.payload_size;
        if contents.movers.is_empty() {
            self.cells.remove(&entry.cell);
        }
        Some(entry)
    }

    /// Those that hold something, so a vast area costs no more than the layout has in it.
    fn seen_from(&self, area: Area) -> impl Iterator<Item = (&Cell, &Contents)> {
        self.levels.iter().flat_map(move |&level| {
            let [x, z] = area.cells(level);
            let strip = Cell { level, x: *x.start(), z: *z.start() }..=Cell { level, x: *x.end(), z: *z.end() };
            self.cells.range(strip).filter(move |(cell, _)| z.contains(&cell.z))
        })
    }

    pub(super) fn cells(&self, area: Area) -> impl Iterator<Item = Cell> {
        self.seen_from(area).map(|(&cell, _)| cell)
    }

    /// Those that are seen from one area, and not from the other.
    pub(super) fn movers(&self, area: Area, but: Option<Area>) -> impl Iterator<Item = MoverId> {
        let cells = self.seen_from(area).filter(move |(cell, _)| !but.is_some_and(|but| but.sees(**cell)));
        cells.flat_map(|(_, contents)| &contents.movers).copied()
    }

    pub(super) fn payload_size(&self, area: Area) -> PayloadSize {
        self.seen_from(area).fold(PayloadSize::default(), |sum, (_, contents)| sum + contents.payload_size)
    }

    /// Every packed client then needs a keyframe.
    pub(super) fn forget_packers(&mut self) {
        self.entries.iter_mut().flatten().for_each(|entry| entry.packer = None);
    }

    /// One cell's part of this round's frame.
    pub(super) fn encode(&mut self, world: &World, cell: Cell, format: FrameFormat, keyframe: bool) -> Records {
        let (mut records, kernel, mover) = (Records::default(), Some(Kernel::best()), &mut self.mover);
        for &id in self.cells.get(&cell).into_iter().flat_map(|contents| &contents.movers) {
            let Some(entry) = self.entries[id.index()].as_mut().filter(|it| keyframe || it.moved == self.round) else {
                continue;
            };
            if format != FrameFormat::Packed || entry.is_packer_behind || entry.packer.is_none() {
                world.fill(id, kernel, mover);
            }
            match format {
                FrameFormat::Packed => {
                    entry.packer.iter_mut().filter(|_| entry.is_packer_behind).for_each(|packer| packer.step(mover));
                    entry.is_packer_behind = false;
                    // Some who see this cell did not see the one that it has come from.
                    let whole = keyframe || entry.arrived == self.round;
                    records.push_packed(entry.packer.get_or_insert_with(|| Box::new(Packer::new(mover))), whole);
                }
                FrameFormat::Bincode => records.push_bincode(mover),
                _ => records.push_json(mover),
            }
        }
        records
    }
}
