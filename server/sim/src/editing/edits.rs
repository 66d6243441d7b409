//! One edit: planned on a draft, checked, and then carried out by each subsystem in turn.

use std::collections::{BTreeMap, BTreeSet};

use highball_protocol::{Code, Command, Problem, building::Preview, limits};

use super::{
    Editor,
    step::{EditEffects, UndoStep},
    track::draft_of,
};
use crate::{
    check::Within,
    layout::Layout,
    members::Actor,
    railway::vehicle_count,
    track::{EdgeId, PieceId, Relocation, Revision, Track},
};

/// A change to the track that is ready to be carried out.
pub(super) struct Edit {
    revision: Revision,
    /// Edges of the old track, and of the new.
    lifted: Vec<EdgeId>,
    laid: Vec<EdgeId>,
    pub(super) relocation: Relocation,
}

impl Edit {
    pub(super) fn new(old: &Track, revision: Revision) -> Self {
        let edges = |track: &Track, pieces: &BTreeMap<u64, PieceId>| {
            Vec::from_iter(pieces.values().flat_map(|&piece| &track[piece].edges).copied())
        };
        let (lifted, laid) = (edges(old, &revision.lifted), edges(&revision.track, &revision.laid));
        Self {
            relocation: Relocation::of_edit(old, &lifted, &revision.track, &laid, revision.is_realigned),
            revision,
            lifted,
            laid,
        }
    }

    /// The objIds of the pieces that are more than old track, cut or reshaped.
    fn additions(&self) -> Vec<String> {
        let old = BTreeSet::from_iter(self.relocation.edges().flat_map(|(_, its)| its).map(|it| it.new.edge));
        let pieces = self.revision.laid.values().map(|&piece| &self.revision.track[piece]);
        pieces.filter(|it| it.edges.iter().any(|edge| !old.contains(edge))).map(|it| it.obj_id().to_owned()).collect()
    }
}

impl Editor {
    pub(super) fn edit(&mut self, layout: &mut Layout, actor: &Actor, command: &Command) -> Result<(), Problem> {
        let (mut draft, mut effects, roads) =
            (draft_of(&layout.railway), EditEffects::default(), layout.roads.roadway.network());
        match command {
            Command::BridgeCrossings {} => {
                let legs = layout.railway.trains.iter().flat_map(|train| &train.legs);
                draft.bridge_crossings(&legs.map(|leg| layout.railway.track.piece_of(leg.edge).ordinal).collect())?;
            }
            Command::SetRoad { road } => effects.roads.push(roads.laying(road)?),
            Command::RemoveRoad { road } => effects.roads.push(roads.lifting(road).within("road")?),
            command => match layout.signalling.signals.plan_edit(&layout.railway, command) {
                Some(signals) => effects.signals = signals?,
                None => draft.plan(command)?,
            },
        }
        if let Command::Clear { trains } = command {
            effects
                .lifted_trains
                .extend(layout.railway.trains.iter().filter(|_| *trains == Some(true)).map(|it| it.id().to_owned()));
            effects.roads.extend(layout.roads.roadway.clearing());
        }
        let edit = Edit::new(&layout.railway.track, draft.finish());
        let (additions, way_back) = (edit.additions(), self.apply_edit(layout, actor, edit, &effects)?);
        if !way_back.is_empty() {
            self.journal.record_edit(&actor.member.id, self.time, additions, &way_back);
        }
        Ok(())
    }

    /// Gives the step that takes it back.
    pub(super) fn apply_edit(
        &mut self,
        layout: &mut Layout,
        actor: &Actor,
        edit: Edit,
        effects: &EditEffects,
    ) -> Result<UndoStep, Problem> {
        let Edit { revision, lifted, laid, relocation } = edit;
        let lifted_trains =
            layout.railway.check_edit(&layout.signalling, &revision, &effects.lifted_trains, &effects.trains)?;
        layout.signalling.signals.check_edit(&effects.signals)?;
        let network =
            (!effects.roads.is_empty()).then(|| layout.roads.roadway.network().after(&effects.roads)).transpose()?;
        let back = EditEffects {
            lifted_trains: effects.trains.iter().map(|train| train.id.clone()).collect(),
            trains: lifted_trains.iter().map(|&id| layout.railway.standing_definition(id)).collect(),
            ..EditEffects::default()
        };
        let size =
            revision.size() + vehicle_count(&back.trains) + vehicle_count(&effects.trains) + effects.signals.len();
        let (is_large, earlier_events) = (size > limits::EDIT_EVENT_SIZE, layout.railway.events.len());
        let mut way_back = UndoStep::undoing(&revision, &layout.railway.track, &layout.railway.switches, back);

        layout.railway.remove_trains(&mut layout.signalling, lifted_trains);

        if !is_large && (network.is_none() && effects.signals.is_empty() || revision.size() > 0) {
            layout.railway.announce_revision(actor, &revision);
        }
        let old = layout.railway.replace_track(revision);
        relocate_references(layout, (&old, &relocation), effects, &mut way_back.effects);
        let roads = network.map(|network| (network, &effects.roads[..]));
        way_back.effects.roads = layout.roads.relocate(&mut layout.railway.view(), roads, [&lifted, &laid]);
        layout.railway.return_trains(&mut layout.signalling, &effects.trains);

        if is_large {
            layout.railway.events.truncate(earlier_events);
            self.needs_welcome = true;
        }
        Ok(way_back)
    }
}

/// Works out an edit, and gives a function that describes it, which may be left to another thread.
pub(crate) fn preview(layout: &Layout, command: &Command) -> impl FnOnce() -> Preview + Send + use<> {
    let mut draft = draft_of(&layout.railway);
    let planned = match command {
        Command::Clear { .. } | Command::BridgeCrossings {} => {
            Err(Problem::new(Code::BadField, "an edit of the whole layout has no preview").within("type"))
        }
        command => draft.plan(command),
    };
    let (old, revision) = (layout.railway.track.clone(), draft.finish());
    let problem =
        planned.and_then(|()| layout.railway.check_edit(&layout.signalling, &revision, &BTreeSet::new(), &[])).err();
    move || Preview::new(revision.describe(&old), problem)
}

/// Whether new track would sweep scenery away, or have other track laid again to meet it.
pub(crate) fn would_displace(layout: &Layout, command: &Command) -> bool {
    let mut draft = draft_of(&layout.railway);
    let could = layout.railway.track.scenery_count() > 0 || matches!(command, Command::Connect(_));
    could && draft.plan(command).is_ok() && (!draft.removed_scenery.is_empty() || draft.is_realigned)
}

/// What refers to track follows it to the new track. What has lost its track goes into `back`, to come back with that.
fn relocate_references(
    layout: &mut Layout,
    (old, relocation): (&Track, &Relocation),
    effects: &EditEffects,
    back: &mut EditEffects,
) {
    let spots;
    (spots, back.spots) = layout.railway.relocate_spots(old, relocation, &effects.spots);
    back.lifted_spots = effects.spots.iter().map(|spot| spot.id.clone()).collect();
    let railway = &mut layout.railway.view();
    back.switch_list = layout.operations.relocate(railway, effects.switch_list.as_ref(), &spots);
    back.signals = layout.signalling.relocate(railway, (old, relocation), &effects.signals, &spots);
}
