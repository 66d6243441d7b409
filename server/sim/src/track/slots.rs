//! A table whose items keep their numbers, and whose copies share all that neither has changed.
//!
//! So a snapshot of the track costs nothing, and an edit is tried on a copy for about what it touches. Persistent vectors
//! from libraries are trees, and the tick cannot afford to walk one for every edge.

use std::{array, mem, sync::Arc};

/// A change copies one pointer for each chunk and one for each slot of its own, so this is about the root of a large table.
const CHUNK: usize = 128;

#[derive(Clone)]
enum Slot<T> {
    Used(Arc<T>),
    /// With the slot to use after this one.
    Free(usize),
}

#[derive(Clone)]
pub(super) struct Slots<T> {
    chunks: Arc<Vec<Arc<[Slot<T>; CHUNK]>>>,
    /// Past the last chunk if that is full.
    next: usize,
    used: usize,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { chunks: Arc::default(), next: 0, used: 0 }
    }
}

impl<T: Clone> Slots<T> {
    pub(super) fn len(&self) -> usize {
        self.used
    }

    /// Whether one is a copy of the other, and neither has been changed since.
    pub(super) fn is_copy_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.chunks, &other.chunks)
    }

    /// Above every slot.
    pub(super) fn bound(&self) -> usize {
        self.chunks.len() * CHUNK
    }

    /// The slot that the next item will get.
    pub(super) fn next(&self) -> usize {
        self.next
    }

    pub(super) fn get(&self, slot: usize) -> Option<&T> {
        match &self.chunks.get(slot / CHUNK)?[slot % CHUNK] {
            Slot::Used(item) => Some(item),
            Slot::Free(_) => None,
        }
    }

    pub(super) fn get_mut(&mut self, slot: usize) -> Option<&mut T> {
        match self.own(slot) {
            Slot::Used(item) => Some(Arc::make_mut(item)),
            Slot::Free(_) => None,
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        (0..self.bound()).filter_map(|slot| Some((slot, self.get(slot)?)))
    }

    pub(super) fn insert(&mut self, item: T) -> usize {
        let slot = self.next;
        if slot == self.bound() {
            Arc::make_mut(&mut self.chunks).push(Arc::new(array::from_fn(|index| Slot::Free(slot + index + 1))));
        }
        if let Slot::Free(next) = mem::replace(self.own(slot), Slot::Used(Arc::new(item))) {
            (self.next, self.used) = (next, self.used + 1);
        }
        slot
    }

    /// The slot has to be in use.
    pub(super) fn remove(&mut self, slot: usize) {
        *self.own(slot) = Slot::Free(self.next);
        (self.next, self.used) = (slot, self.used - 1);
    }

    fn own(&mut self, slot: usize) -> &mut Slot<T> {
        &mut Arc::make_mut(&mut Arc::make_mut(&mut self.chunks)[slot / CHUNK])[slot % CHUNK]
    }
}
