//! How objIds are put together and taken apart.
//!
//! A piece's objId has no dot. Its nodes, edges and switch are `piece.name`, such as `t1.B0`, `t1.1` and `t1.Switch`.
//! The one edge of a plain piece has the piece's own objId.

const SWITCH: &str = "Switch";

/// The objId of a piece's node or edge: `t1.B0` for `t1` and `B0`.
pub fn join(piece: &str, name: impl std::fmt::Display) -> String {
    format!("{piece}.{name}")
}

/// The piece and the name within it: `t1` and `B0` for `t1.B0`. A piece's own objId has no such parts.
pub fn split(obj_id: &str) -> Option<(&str, &str)> {
    obj_id.split_once('.')
}

/// The piece that anything belongs to: `t1` for `t1.B0`, `t1.Switch` and `t1`.
pub fn piece_of(obj_id: &str) -> &str {
    split(obj_id).map_or(obj_id, |(piece, _)| piece)
}

/// The objId of a piece's switch: `t1.Switch` for `t1`.
pub fn switch_of(piece: &str) -> String {
    join(piece, SWITCH)
}

/// The piece of a switch: `t1` for `t1.Switch`, and none for any other objId.
pub fn piece_of_switch(obj_id: &str) -> Option<&str> {
    split(obj_id).filter(|&(_, name)| name == SWITCH).map(|(piece, _)| piece)
}
