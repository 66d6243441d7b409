//! What a Highball server and its clients say to each other: plain data, with no I/O.
//!
//! Lengths are metres at prototype size, times are seconds and angles are radians. The frame is right-handed with y up.
//!
//! Enums and structs are `#[non_exhaustive]`, so that a later release can add to them. Make a struct with its `new`,
//! then set the optional fields. An enum's variant keeps its fields for good.

pub mod backdrop;
pub mod building;
pub mod document;
pub mod history;
pub mod jobs;
#[doc(hidden)]
pub mod json;
#[doc(hidden)]
pub mod limits;
pub mod look_back;
pub mod obj_id;
pub mod operations;
pub mod recording;
pub mod roads;
pub mod scenery;
pub mod schematic;
pub mod signalling;
pub mod state;
pub mod track;
pub mod train_graph;

mod command;
mod event;
mod frame;
mod layout;
mod members;
mod message;
mod problem;
mod railway;
mod request;
mod transformation;

pub use command::Command;
#[doc(hidden)]
pub use command::traits;
pub use event::Event;
pub use frame::{Frame, FrameFormat, Handle, Mover, Unpacker};
#[doc(hidden)]
pub use frame::{Packer, Records};
pub use layout::{LayoutSaved, LayoutSummary};
pub use members::{
    Access, Ban, ChatLine, Identity, Member, MemberChange, MemberToken, NewBan, NewMember, Role, club, device,
    invitation, withrottle,
};
pub use message::{Hello, PROTOCOL_VERSION, Reply, ServerMessage, Welcome};
pub use problem::{Code, ErrorBody, Problem};
pub use railway::{stock::Stock, train_state::End};
pub use request::Request;
pub use track::look::Look;
pub use transformation::{Transformation, Vector, X3dTransform};
