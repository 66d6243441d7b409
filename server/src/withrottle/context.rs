//! What a step of translating works with: the layout as it is, commands for it, and lines for the throttle.

use super::{mirror::LayoutMirror, pending::PendingCommands, syntax::OutgoingLines};

pub(super) struct Context<'a> {
    pub(super) mirror: &'a LayoutMirror,
    pub(super) pending: &'a mut PendingCommands,
    pub(super) out: &'a mut OutgoingLines,
}
