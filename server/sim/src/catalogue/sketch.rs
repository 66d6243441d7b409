//! What a shape is drawn from, and the usual sizes.

use highball_protocol::document::PathSection;

use super::site::Site;

/// The radius of the catalogue's curves and turnouts.
pub(crate) const USUAL_RADIUS: f64 = 40.0;

/// How far one track is lifted to pass over another.
pub(crate) const STOREY: f64 = 6.0;

pub(crate) const LEFT: f64 = 1.0;

pub(crate) const RIGHT: f64 = -1.0;

/// A size that it does not take is 0.
#[derive(Clone)]
pub(crate) struct Sketch<'a> {
    pub(crate) id: &'a str,
    pub(crate) description: &'static str,
    /// Of node A.
    pub(crate) start: Site,
    pub(crate) side: f64,
    pub(crate) length: f64,
    pub(crate) radius: f64,
    pub(crate) angle: f64,
    pub(crate) rise: f64,
    /// The cross slopes at A and at B.
    pub(crate) slopes: [f64; 2],
    pub(crate) points: Option<&'a [[f64; 3]]>,
    pub(crate) sections: Option<&'a [PathSection]>,
}
