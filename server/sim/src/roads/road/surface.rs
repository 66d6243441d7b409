//! What a road's quads are like underfoot.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rstar::{
    AABB, RTree,
    primitives::{GeomWithData, Rectangle},
};

use super::Quad;

/// A point this near to a quad's outline is on it.
const TOUCH: f64 = 1e-9;

pub(crate) struct Surface(RTree<GeomWithData<Rectangle<[f64; 2]>, Quad>>);

/// A unit vector that does not point down.
pub(super) fn normal(quad: &Quad) -> DVec3 {
    let normal = (quad[2] - quad[0]).cross(quad[3] - quad[1]).normalize_or(DVec3::Y);
    if normal.y < 0.0 { -normal } else { normal }
}

impl Surface {
    pub(super) fn new(quads: Vec<Quad>) -> Self {
        let entry = |quad: Quad| {
            let corners = quad.map(|corner| corner.xz().to_array());
            GeomWithData::new(Rectangle::from_aabb(AABB::from_points(&corners)), quad)
        };
        Self(RTree::bulk_load(quads.into_iter().map(entry).collect()))
    }

    /// The height and the normal of the quad that holds a point in plan, and is nearest to it in height.
    pub(crate) fn under(&self, point: DVec3) -> Option<(f64, DVec3)> {
        let quads =
            self.0.locate_in_envelope_intersecting(AABB::from_point(point.xz().into())).map(|entry| &entry.data);
        let heights = quads.filter_map(|quad| Some((height_in(quad, point.xz())?, normal(quad))));
        heights.min_by(|one, other| (one.0 - point.y).abs().total_cmp(&(other.0 - point.y).abs()))
    }
}

fn height_in(&[a, b, c, d]: &Quad, point: DVec2) -> Option<f64> {
    let area = |[a, b, c]: [DVec3; 3]| (b - a).xz().perp_dot((c - a).xz());
    // Of a quad with a dent, only one diagonal lies inside.
    let triangles =
        if area([a, b, c]) * area([a, c, d]) >= 0.0 { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
    let point = DVec3::new(point.x, 0.0, point.y);
    triangles.into_iter().find_map(|[a, b, c]| {
        let shares = DVec3::from([[point, b, c], [a, point, c], [a, b, point]].map(area)) / area([a, b, c]);
        (shares.is_finite() && shares.min_element() >= -TOUCH).then(|| shares.dot(DVec3::new(a.y, b.y, c.y)))
    })
}
