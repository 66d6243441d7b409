//! Users' text, as XTrackCAD reads it.

/// XTrackCAD keeps no more of a layer's name, and would cut it in the middle of a character.
pub(super) const LAYER_NAME_BYTES: usize = 79;
/// A longer name of a scale overruns a buffer when XTrackCAD reads a track's record.
pub(super) const TRACK_SCALE_BYTES: usize = 9;

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\"\"").replace('\n', r"\n"))
}

pub(super) fn layer_name(name: &str) -> String {
    quoted(&name[..name.floor_char_boundary(LAYER_NAME_BYTES)])
}

/// A path's name has no escapes, and ends at the first quote.
pub(super) fn path_name(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "''"))
}
