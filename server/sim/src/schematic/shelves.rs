//! Sets figures out as words are on a page. Low ones flow round a tall one at the left, as words do round a picture.

use glam::DVec2;

/// Around the page, and around each figure on it. It holds the connectors' labels, and names.
pub(super) const MARGIN: DVec2 = DVec2::new(3.0, 2.0);

#[derive(Default)]
pub(super) struct Shelves {
    width: f64,
    /// The upper left corner of the next figure's margin, and how far down its shelf reaches so far.
    next: DVec2,
    bottom: f64,
    /// The lower right corner of the last figure at the page's left edge.
    leftmost: DVec2,
    pub(super) size: DVec2,
}

impl Shelves {
    pub(super) fn new(width: f64) -> Self {
        Self { width: width + 2.0 * MARGIN.x, ..Self::default() }
    }

    /// Gives its upper left corner. A row of a folded figure always `begins_shelf`.
    pub(super) fn add(&mut self, size: DVec2, begins_shelf: bool) -> DVec2 {
        let size = size.ceil() + 2.0 * MARGIN;
        if self.next.x + size.x > self.width {
            self.next = DVec2::new(self.leftmost.x, self.bottom);
        }
        if begins_shelf || self.next.x + size.x > self.width || self.next.y >= self.leftmost.y {
            self.next = DVec2::new(0.0, self.size.y);
            (self.leftmost, self.bottom) = (self.next + size, self.next.y);
        } else {
            self.bottom = self.bottom.max(self.next.y + size.y);
        }
        let corner = self.next;
        self.size = self.size.max(corner + size);
        self.next.x += size.x;
        corner + MARGIN
    }
}
