//! What trains and cars have in common: their slots, and the handles by which frames name them.

use highball_protocol::Handle;

use crate::slot_set::SlotSet;

/// A train's slot in its world. A slot is used again, so ties are settled by the train's own id and never by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TrainId(pub(crate) usize);

/// A car's slot. A slot is used again, so ties are settled by the car's own id and never by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CarId(pub(crate) usize);

/// A train's slot, or a car's. It is good until [`World::drain_renewed`](crate::World::drain_renewed) gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoverId {
    Train(usize),
    Car(usize),
}

impl MoverId {
    /// Small, and its own.
    pub fn index(self) -> usize {
        match self {
            Self::Train(slot) => 2 * slot,
            Self::Car(slot) => 2 * slot + 1,
        }
    }
}

/// A circle, seen from above, that holds a mover; and how much there is of it.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub centre: [f64; 2],
    pub radius: f64,
    pub vehicles: usize,
    pub axles: usize,
}

#[derive(Default)]
pub(crate) struct Handles(u32);

impl Handles {
    pub(crate) fn next(&mut self) -> Handle {
        self.0 = self.0.wrapping_add(1);
        Handle(self.0)
    }
}

/// The trains, or the cars, that the next frame has to show.
#[derive(Default)]
pub(crate) struct Unshown {
    /// They have moved, or changed speed or steering.
    pub(crate) moved: SlotSet,
    /// An event has described them afresh, or they are gone.
    pub(crate) renewed: SlotSet,
}

impl Unshown {
    pub(crate) fn announce(&mut self, slot: usize) {
        self.moved.mark(slot);
        self.renewed.mark(slot);
    }

    pub(crate) fn retire(&mut self, slot: usize) {
        self.moved.unmark(slot);
        self.renewed.mark(slot);
    }
}
