//! SrrTransformation, and its conversion to two nested X3D Transform nodes.

use derive_new::new;
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// `[x, y, z]`.
pub type Vector = [f64; 3];

/// SrrTransformation: `[translation, forward, up, right]`. The last three are unit vectors, and `right = forward × up`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Transformation(pub [[f64; 3]; 4]);

/// What transfToX3D gives. A rotation is an X3D SFRotation: a unit axis, then the angle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct X3dTransform {
    /// For the outer Transform.
    pub translation: [f64; 3],
    /// For the outer Transform: takes local x to forward.
    pub rotation1: [f64; 4],
    /// For the inner Transform: the bank about local x.
    pub rotation2: [f64; 4],
}

impl Transformation {
    /// Where the object is.
    pub fn translation(&self) -> Vector {
        self.0[0]
    }

    /// The object's local x.
    pub fn forward(&self) -> Vector {
        self.0[1]
    }

    /// The object's local y.
    pub fn up(&self) -> Vector {
        self.0[2]
    }

    /// The object's local z.
    pub fn right(&self) -> Vector {
        self.0[3]
    }

    /// transfToX3D. `rotation1` is swivel then tilt, because the shortest turn to forward is unstable near -x.
    pub fn to_x3d(&self) -> X3dTransform {
        let (forward, up) = (DVec3::from(self.forward()), DVec3::from(self.up()));
        let run = libm::hypot(forward.x, forward.z);
        let swivel = if run <= 1e-12 { 0.0 } else { -libm::atan2(forward.z, forward.x) };
        let aim = DQuat::from_rotation_y(swivel) * DQuat::from_rotation_z(libm::atan2(forward.y, run));
        let bank = libm::atan2(up.dot(aim * DVec3::Z), up.dot(aim * DVec3::Y));
        X3dTransform::new(self.translation(), axis_and_angle(aim), [1.0, 0.0, 0.0, bank])
    }
}

/// Unlike glam's own, this keeps rotations of a few nanoradians.
fn axis_and_angle(rotation: DQuat) -> [f64; 4] {
    match rotation.xyz().try_normalize() {
        Some(axis) => [axis.x, axis.y, axis.z, 2.0 * libm::atan2(rotation.xyz().length(), rotation.w)],
        None => [0.0, 0.0, 1.0, 0.0],
    }
}
