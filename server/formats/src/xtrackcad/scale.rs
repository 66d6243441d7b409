//! The SCALE line.

use highball_protocol::Problem;

use super::line::{Line, quoted};
use crate::scale::Scale;

/// Gives the metres of the prototype to an inch of the model.
pub(super) fn metres_per_inch(line: Line) -> Result<f64, Problem> {
    let name = line.fields().word("name")?;
    let scale = Scale::find(name).ok_or_else(|| {
        line.fault(format!(
            "the scale {} is not known; change this line to give its ratio, as in `SCALE 1:43.5`, or one of {}",
            quoted(name),
            Scale::names()
        ))
    })?;
    Ok(scale.metres_per_inch())
}
