//! A set of slots that is cheap to add to every tick.

/// The trains, or the cars, of which the next frame has news.
#[derive(Default)]
pub(crate) struct Unshown {
    /// They have moved, or changed speed or steering.
    pub(crate) moved: Marks,
    /// An event has described them afresh, or they are gone.
    pub(crate) renewed: Marks,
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

/// Marking and draining cost only as much as was marked, and allocate nothing once warm.
#[derive(Default)]
pub(crate) struct Marks {
    is_marked: Vec<bool>,
    /// May also hold slots that have since been unmarked.
    order: Vec<usize>,
}

impl Marks {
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
