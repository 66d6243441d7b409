//! Finds the trains and cars that have moved since the last look, and packs them into a clip's frames.

use highball_protocol::{End, FrameFormat, Handle, Mover, Packer, Records, Transformation};

use crate::{
    geometry::Kernel,
    movers::{MoverId, TrainId},
    track::Place,
    world::World,
};

/// Times the usual tolerance. A page that draws a train between two frames of a clip is about as far out.
const SLACK: f64 = 15.0;

#[derive(Default)]
pub(super) struct Frames {
    /// By [`MoverId::index`].
    known: Vec<Option<Known>>,
    moved: Vec<MoverId>,
    /// Scratch space.
    mover: Mover,
}

struct Known {
    sighting: Sighting,
    /// Once it has been in one of this clip's frames.
    packer: Option<Box<Packer>>,
}

/// As much as shows whether it has moved, for which no train's axles are worked out.
#[derive(PartialEq)]
struct Sighting {
    handle: Handle,
    speed: f64,
    front: Front,
}

#[derive(PartialEq)]
enum Front {
    Buffer(Place),
    Axle(Option<Transformation>),
}

impl Frames {
    pub(super) fn of(world: &World) -> Self {
        let mut frames = Self::default();
        frames.find_moved(world);
        frames.moved.clear();
        frames
    }

    /// Says whether there are any.
    pub(super) fn find_moved(&mut self, world: &World) -> bool {
        self.moved.clear();
        for id in world.movers() {
            let sighting = self.sight(world, id);
            self.known.resize_with(self.known.len().max(id.index() + 1), || None);
            match &mut self.known[id.index()] {
                Some(known) if known.sighting == sighting => continue,
                Some(known) if known.sighting.handle == sighting.handle => known.sighting = sighting,
                other => *other = Some(Known { sighting, packer: None }),
            }
            self.moved.push(id);
        }
        !self.moved.is_empty()
    }

    /// The frame of those that have just been found to have moved.
    pub(super) fn pack(&mut self, world: &World) -> Vec<u8> {
        let mut records = Records::default();
        for &id in &self.moved {
            let Some(Known { packer, .. }) = &mut self.known[id.index()] else { continue };
            world.fill(id, Some(Kernel::best()), &mut self.mover);
            packer.iter_mut().for_each(|packer| packer.step(&self.mover));
            records.push_packed(packer.get_or_insert_with(|| Packer::with_slack(&self.mover, SLACK).into()), false);
        }
        Records::frame(&[&records], FrameFormat::Packed, (world.header().tick, false), Vec::with_capacity)
    }

    /// A clip's first frame, if anything is under way. Its state says where the rest stand.
    pub(super) fn pack_afresh(&mut self, world: &World) -> Option<Vec<u8>> {
        self.find_moved(world);
        self.known.iter_mut().flatten().for_each(|known| known.packer = None);
        let is_under_way = |id: &MoverId| self.known[id.index()].as_ref().is_some_and(|it| it.sighting.speed != 0.0);
        self.moved = world.movers().filter(is_under_way).collect();
        (!self.moved.is_empty()).then(|| self.pack(world))
    }

    fn sight(&mut self, world: &World, id: MoverId) -> Sighting {
        if let MoverId::Train(slot) = id {
            let train = &world.layout.railway.trains[TrainId(slot)];
            let front = Front::Buffer(train.tip(End::Front));
            return Sighting { handle: train.handle, speed: train.motion.speed().si(), front };
        }
        world.fill(id, None, &mut self.mover);
        let Mover { handle, speed, axles, .. } = &self.mover;
        Sighting { handle: *handle, speed: *speed, front: Front::Axle(axles.first().copied()) }
    }
}
