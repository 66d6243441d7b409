//! Writes a layout as a file. A [`subject`] gathers what the formats need, and each has a module that writes it.

mod bend;
mod json;
mod output;
mod subject;
mod svg;
mod x3d;
mod xtrackcad;

use highball_protocol::{Code, Problem};
use highball_sim::Snapshot;
pub use json::in_lines;
use subject::Subject;

use crate::scale::Scale;

/// The kinds of file that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    /// The layout document, which holds everything.
    Document,
    /// A scene in X3D's XML encoding.
    X3d,
    /// A plan to print.
    Svg,
    /// A plan to build.
    XTrackCad,
}

/// A file.
#[derive(Clone, Debug, PartialEq)]
pub struct Exported {
    pub text: String,
    /// What a scene or an XTrackCAD plan cannot hold of this layout.
    pub warnings: Vec<Problem>,
}

/// `scale` is that of the model which a plan is for, such as `HO` or `1:43.5`. Without it, the backdrop's serves.
pub fn export(snapshot: &Snapshot, format: Export, scale: Option<&str>) -> Result<Exported, Problem> {
    let scale = scale.map(find_scale).transpose()?;
    let plain = |text| Exported { text, warnings: Vec::new() };
    match format {
        Export::Document => json::write(&snapshot.document()).map(plain),
        Export::X3d => {
            let subject = Subject::new(snapshot, true, scale);
            Ok(Exported { text: x3d::write(&subject)?, warnings: subject.left_out().collect() })
        }
        Export::Svg => svg::write(&Subject::new(snapshot, false, scale)).map(plain),
        Export::XTrackCad => xtrackcad::write(&Subject::new(snapshot, false, scale)),
    }
}

fn find_scale(name: &str) -> Result<Scale, Problem> {
    Scale::find(name).ok_or_else(|| {
        let detail = format!("that scale is not known; give its ratio, as in 1:43.5, or one of {}", Scale::names());
        Problem::new(Code::BadField, detail).within("scale")
    })
}
