//! What Transforms do to the track inside them. Arcs must stay arcs, so a scale is the same along every axis.

use glam::{DQuat, DVec3};
use highball_protocol::{Code, Problem, Vector};

use crate::xml::{Tag, fault, numbers};

/// X3D's numbers have single precision, so equal scales may be written this part apart.
const ROUNDING: f64 = 1e-5;

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) scale: f64,
    rotation: DQuat,
    translation: DVec3,
}

impl Placement {
    pub(super) const fn scaling(scale: f64) -> Self {
        Self { scale, rotation: DQuat::IDENTITY, translation: DVec3::ZERO }
    }

    /// `radians` is the file's unit of angle. A `scaleOrientation` makes no difference to a uniform scale.
    pub(super) fn of_transform(tag: &Tag, radians: f64) -> Result<Self, Problem> {
        let [scale, y, z] = field(tag, "scale", [1.0; 3])?;
        if scale <= 0.0 || (y - scale).abs().max((z - scale).abs()) > scale * ROUNDING {
            let detail = format!("a Transform round track needs three equal scales above 0, not {scale} {y} {z}");
            return Err(Problem::new(Code::UnsupportedTrack, detail).on_line(tag.line));
        }
        let [x, y, z, angle] = field(tag, "rotation", [0.0; 4])?;
        let rotation = match DVec3::new(x, y, z).try_normalize() {
            Some(axis) => DQuat::from_axis_angle(axis, angle * radians),
            None if angle == 0.0 => DQuat::IDENTITY,
            None => return Err(fault(tag.line, "the axis of this rotation has no direction")),
        };
        let centre = DVec3::from(field(tag, "center", [0.0; 3])?);
        let translation = DVec3::from(field(tag, "translation", [0.0; 3])?) + (centre - rotation * centre * scale);
        Ok(Self { scale, rotation, translation })
    }

    /// The placement of what is inside `inner`, which is inside this.
    pub(super) fn around(&self, inner: &Self) -> Self {
        Self {
            scale: self.scale * inner.scale,
            rotation: self.rotation * inner.rotation,
            translation: self.point(inner.translation).into(),
        }
    }

    pub(super) fn point(&self, point: DVec3) -> Vector {
        (self.translation + self.direction(point) * self.scale).into()
    }

    pub(super) fn direction(&self, direction: DVec3) -> DVec3 {
        self.rotation * direction
    }
}

fn field<const N: usize>(tag: &Tag, name: &str, default: [f64; N]) -> Result<[f64; N], Problem> {
    tag.attribute(name)?.map_or(Ok(default), |value| numbers(name, &value, tag.line))
}
