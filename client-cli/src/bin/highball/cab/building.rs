//! What the builder's actions do to the cab, and how edits move the place where they work.

use glam::DVec3;
use highball_protocol::{
    Command, Role,
    building::{Shape, Side, TrackChange},
    obj_id,
};

use super::{
    action::{Build, Outcome, Step},
    builder::{Builder, PICK_AN_END, Site},
    model::Cab,
    plan::{Plan, off_map},
};
use crate::{
    building::{Summary, newest_end},
    words,
};

/// Keys that may wait for an edit to be answered; more than anybody types ahead.
const QUEUED_KEYS: usize = 64;

impl Cab {
    pub(super) fn toggle_building(&mut self) -> Outcome {
        if self.builder.take().is_none() {
            if !self.has_role(Role::Builder) {
                return Err("Only builders lay track. An owner can make you one.");
            }
            self.builder = Some(Builder::new());
            self.find_site();
        }
        Ok(())
    }

    /// Goes to the newest open end, unless the builder is at a place that is still there.
    pub(super) fn find_site(&mut self) {
        if let (None, Some(builder), Some(track)) = (self.site(), &mut self.builder, self.track.current()) {
            builder.move_to(newest_end(track).map(|end| Site::End(end.into())));
        }
    }

    /// Where the builder is working, on the map.
    pub(super) fn site(&self) -> Option<DVec3> {
        self.builder.as_ref()?.site.as_ref()?.position(self.plan.as_ref()?)
    }

    /// The edit whose ghost belongs on the map.
    pub(super) fn planned_edit(&self) -> Option<Command> {
        let builder = self.builder.as_ref().filter(|builder| !builder.is_editing && self.mirror.is_connected())?;
        builder.edit(self.plan.as_ref()?, None).ok()
    }

    pub(super) fn queue(&mut self, build: Build) -> Outcome {
        self.ensure_connected()?;
        if let Some(builder) = self.builder.as_mut().filter(|builder| builder.queue.len() < QUEUED_KEYS) {
            builder.queue.push_back(build);
        }
        Ok(())
    }

    /// Carries out the keys that need wait no longer, and shows the others where that leaves the builder.
    pub(super) fn build_on(&mut self) {
        while self.track.current().is_some()
            && let Some(build) = self.builder.as_mut().and_then(|it| it.queue.pop_front_if(|_| !it.is_editing))
        {
            self.refresh();
            if let Err(reason) = self.build(build) {
                self.warn(reason.into());
                self.builder.iter_mut().for_each(|builder| builder.queue.clear());
            }
        }
        let site = self.site();
        if site != self.cursor && self.mirror.is_connected() {
            self.cursor = site;
            self.outgoing.push(Command::Point { position: site.map(off_map) });
            site.inspect(|site| self.camera.reveal(site.truncate()));
        }
    }

    fn build(&mut self, build: Build) -> Outcome {
        let (Some(builder), Some(plan)) = (&mut self.builder, &self.plan) else { return Ok(()) };
        builder.done = None;
        let edit = match build {
            Build::Ahead(side) => {
                builder.turn_to(side)?;
                builder.edit(plan, None)?
            }
            Build::Lay(Some(_)) if matches!(builder.site, Some(Site::Edge(_))) => return Err(PICK_AN_END),
            Build::Lay(meeting) => builder.edit(plan, meeting)?,
            Build::Close => {
                builder.open_end(plan)?;
                builder.is_closing = true;
                builder.edit(plan, None)?
            }
            // A piece that has been picked goes whoever laid it.
            Build::Back => match (builder.piece(plan).map(str::to_owned), &builder.site) {
                (Some(piece), Some(Site::Edge(_))) => Command::RemovePiece { piece },
                (piece, _) => Command::Back { piece },
            },
            Build::Raise(metres) => {
                let (node, position) = builder.open_end(plan)?;
                Command::SetHeight { node, height: position.z + metres }
            }
            Build::Undo => Command::Undo {},
            Build::Redo => Command::Redo {},
            Build::PickEnd(step) => return builder.step_through_ends(plan, step),
            Build::PickPiece(step) => return builder.step_through_pieces(plan, step),
            Build::PickShape(step) => return builder.step_through_shapes(&self.shapes, step),
            Build::PickEntry => return builder.turn_round(&self.shapes),
            Build::PickSize => return builder.change_size(&self.shapes, 1, 0.0),
            Build::Resize(steps) => return builder.change_size(&self.shapes, 0, steps),
            Build::GoTo(point) => {
                builder.move_to(Some(Site::near(point, plan, self.camera.scale())));
                return Ok(());
            }
        };
        builder.is_editing = true;
        self.outgoing.push(edit);
        Ok(())
    }

    /// The track already has the change.
    pub(super) fn note_edit(&mut self, by: &str, change: &TrackChange) {
        let is_mine = self.is_me(by);
        let (summary, next) = (Summary::of(change), change.open_ends.first().cloned().map(Site::End));
        if self.builder.is_some() {
            self.refresh();
        }
        match (self.site(), &mut self.builder) {
            (_, Some(builder)) if is_mine && builder.is_editing => {
                // A raised end stays open, and may not be the first that the server names.
                let is_still_open = |end: &String| builder.site == Some(Site::End(end.clone()));
                let stays = !summary.lays_track() && change.open_ends.iter().any(is_still_open);
                builder.move_to(if stays { builder.site.clone() } else { next });
                builder.done = Some(summary.sentence());
            }
            (None, Some(builder)) if builder.site.is_some() => {
                builder.move_to(next);
                builder.queue.clear();
                builder.done = None;
                let builder_name = words::member(&self.mirror, by);
                self.warn(format!("{builder_name} {} where you were building.", summary.changes()));
            }
            _ => {}
        }
    }

    /// Keys that were typed ahead of a refusal counted on that edit.
    pub(super) fn edit_answered(&mut self, is_made: bool) {
        if let Some(builder) = &mut self.builder {
            builder.is_editing = false;
            builder.queue.retain(|_| is_made);
        }
    }
}

impl Builder {
    fn turn_to(&mut self, side: Option<Side>) -> Outcome {
        match &mut self.site {
            Some(Site::Edge(insertion)) => insertion.side = side.ok_or("← or → puts a turnout in here.")?,
            _ => {
                self.choose(&side.map_or("straight".into(), |side| side.to_string()));
                self.entry = None;
            }
        }
        Ok(())
    }

    fn open_end(&self, plan: &Plan) -> Outcome<(String, DVec3)> {
        let Some(site @ Site::End(node)) = &self.site else { return Err(PICK_AN_END) };
        Ok((node.clone(), site.position(plan).ok_or(PICK_AN_END)?))
    }

    /// The piece at the site.
    pub(super) fn piece<'a>(&'a self, plan: &'a Plan) -> Option<&'a str> {
        match self.site.as_ref()? {
            Site::End(node) => Some(obj_id::piece_of(node)),
            Site::Edge(insertion) => Some(&plan.edge(&insertion.edge)?.piece),
            Site::Ground(_) => None,
        }
    }

    fn step_through_ends(&mut self, plan: &Plan, step: Step) -> Outcome {
        let present =
            plan.open_ends.iter().position(|end| matches!(&self.site, Some(Site::End(it)) if *it == end.obj_id));
        let next = step.take(present, plan.open_ends.len());
        let next = next.ok_or("There is no open end. Pick a piece with . and put a turnout in.")?;
        self.move_to(Some(Site::End(plan.open_ends[next].obj_id.clone())));
        Ok(())
    }

    fn step_through_pieces(&mut self, plan: &Plan, step: Step) -> Outcome {
        let pieces: Vec<_> =
            plan.edges.chunk_by(|one, other| one.piece == other.piece).flat_map(<[_]>::first).collect();
        let piece = self.piece(plan);
        let present = pieces.iter().position(|edge| piece == Some(&edge.piece));
        let edge = pieces[step.take(present, pieces.len()).ok_or("There is no track yet.")?];
        self.move_to(Some(Site::on(&edge.obj_id, edge.length / 2.0)));
        Ok(())
    }

    fn step_through_shapes(&mut self, shapes: &[Shape], step: Step) -> Outcome {
        if let Some(Site::Edge(insertion)) = &mut self.site {
            insertion.side = if insertion.side == Side::Left { Side::Right } else { Side::Left };
        } else if let Some(next) = step.take(shapes.iter().position(|shape| shape.id == self.shape), shapes.len()) {
            self.choose(&shapes[next].id);
        }
        Ok(())
    }

    fn turn_round(&mut self, shapes: &[Shape]) -> Outcome {
        if let Some(Site::Edge(insertion)) = &mut self.site {
            insertion.is_a_to_b = Some(insertion.is_a_to_b == Some(false));
            return Ok(());
        }
        let ends = &self.chosen(shapes)?.ends;
        let present = ends.iter().position(|end| end == self.entry.as_deref().unwrap_or("A"));
        (self.entry, self.is_closing) = (Step::Next.take(present, ends.len()).map(|next| ends[next].clone()), false);
        Ok(())
    }

    /// Picks the size that is `onwards` from the picked one, and changes it by some steps. The server judges the value.
    fn change_size(&mut self, shapes: &[Shape], onwards: usize, steps: f64) -> Outcome {
        let sizes = self.sizes_of(self.chosen(shapes)?);
        self.picked_size = (self.picked_size + onwards).checked_rem(sizes.len()).ok_or("This shape has no sizes.")?;
        let (size, value) = sizes[self.picked_size];
        if steps != 0.0 {
            self.sizes.insert((self.shape.clone(), size.name), value + size.for_server(size.step * steps));
        }
        self.is_closing = false;
        Ok(())
    }

    pub(super) fn chosen<'a>(&self, shapes: &'a [Shape]) -> Outcome<&'a Shape> {
        shapes.iter().find(|shape| shape.id == self.shape).ok_or("The server has given no shapes.")
    }
}
