//! Sets figures out as words are on a page. Low ones flow round a tall one at the left, as words do round a picture.

use glam::DVec2;

use super::figure::Figure;

/// Around the page, and around each figure on it. It holds the connectors' labels, and names.
pub(super) const MARGIN: DVec2 = DVec2::new(3.0, 2.0);

#[derive(Default)]
struct Shelves {
    /// The upper left corner of the next figure's margin, and how far down its shelf reaches so far.
    next: DVec2,
    bottom: f64,
    /// The lower right corner of the last figure at the page's left edge.
    leftmost: DVec2,
    size: DVec2,
}

/// Each figure comes as its rows.
pub(super) fn arrange(figures: Vec<Vec<Figure>>, page_width: f64) -> Figure {
    // Only plain figures fill the room beside a railway's rows, and they should not stick out beyond those. The other figures
    // keep their places when the rows grow.
    let widest = figures.iter().flatten().map(|row| row.size().x).fold(0.0, f64::max);
    let [plain_width, full_width] =
        [if widest > page_width / 2.0 { widest } else { page_width }, page_width].map(|it| it + 2.0 * MARGIN.x);
    let (mut page, mut shelves, mut follows_fold) = (Figure::default(), Shelves::default(), false);
    for rows in figures {
        let is_folded = rows.len() > 1;
        for row in rows {
            let width = if row.is_plain() { plain_width.max(shelves.size.x) } else { full_width };
            let corner = shelves.add(row.size(), width, is_folded || follows_fold && !row.is_plain());
            let shift = (corner - row.corners()[0]).floor();
            page.add(row, shift);
        }
        follows_fold = is_folded;
    }
    page
}

impl Shelves {
    /// Gives its upper left corner.
    fn add(&mut self, size: DVec2, width: f64, begins_shelf: bool) -> DVec2 {
        let size = size.ceil() + 2.0 * MARGIN;
        if self.next.x + size.x > width {
            self.next = DVec2::new(self.leftmost.x, self.bottom);
        }
        if begins_shelf || self.next.x + size.x > width || self.next.y >= self.leftmost.y {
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
