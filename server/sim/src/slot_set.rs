//! A set of slots that is cheap to add to every tick.

/// Marking and draining cost only as much as was marked, and allocate nothing once warm.
#[derive(Default)]
pub(crate) struct SlotSet {
    is_marked: Vec<bool>,
    /// May also hold slots that have since been unmarked.
    order: Vec<usize>,
}

impl SlotSet {
    pub(crate) fn mark(&mut self, slot: usize) {
        if slot >= self.is_marked.len() {
            self.is_marked.resize(slot + 1, false);
        }
        if !std::mem::replace(&mut self.is_marked[slot], true) {
            self.order.push(slot);
        }
    }

    pub(crate) fn unmark(&mut self, slot: usize) {
        if let Some(is_marked) = self.is_marked.get_mut(slot) {
            *is_marked = false;
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.order.iter().any(|&slot| self.is_marked[slot])
    }

    /// Gives the marked slots, and unmarks them. It has to be run to its end.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = usize> {
        self.order.drain(..).filter(|&slot| std::mem::take(&mut self.is_marked[slot]))
    }
}
