//! One socket that has said hello, and what it wants and lacks.

use std::{mem, sync::Arc};

use highball_protocol::{FrameFormat, Hello, Member, Problem};
use highball_sim::Detail;

use super::area::Area;
use crate::{
    identity::Author,
    socket::{Outbox, Outgoing},
};

pub(crate) struct Subscriber {
    pub(crate) outbox: Arc<Outbox>,
    pub(crate) author: Author,
    pub(crate) member: Member,
    pub(super) format: FrameFormat,
    pub(super) detail: Detail,
    pub(super) area: Area,
    /// While this is another, it lacks a keyframe.
    pub(super) wanted_area: Area,
    pub(super) lacks: Lacks,
    /// Replies wait for the next write, so that they follow the events that their commands caused.
    pub(super) replies: Vec<u8>,
}

/// What a client has to be sent before it can follow the ordinary frames.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lacks {
    Nothing,
    Keyframe,
    Welcome,
}

impl Subscriber {
    pub(crate) fn new(outbox: Arc<Outbox>, author: Author, member: Member, hello: &Hello) -> Result<Self, Problem> {
        let area = Area::new(hello.area)?;
        let (format, detail) = (hello.frames, if hello.axles { Detail::Axles } else { Detail::Vehicles });
        let (lacks, replies) = (Lacks::Welcome, Vec::new());
        Ok(Self { outbox, author, member, format, detail, area, wanted_area: area, lacks, replies })
    }

    /// The most that it is sent of a train.
    pub(super) fn greatest_detail(&self) -> Detail {
        if self.format == FrameFormat::None { self.detail } else { Detail::Axles }
    }

    pub(super) fn needs_cell_index(&self) -> bool {
        self.format != FrameFormat::None || self.area != Area::WHOLE || self.wanted_area != Area::WHOLE
    }

    pub(super) fn take_replies(&mut self) -> Outgoing {
        Outgoing::Reliable(mem::take(&mut self.replies).into())
    }
}
