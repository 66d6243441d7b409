//! One edit: planned on a draft, checked, and then carried out by each subsystem in turn.

use std::collections::{BTreeMap, BTreeSet};

use highball_protocol::{
    Code, Command, Problem,
    building::{Extension, Preview},
    limits,
};

use super::{
    Editing,
    step::{EditEffects, UndoStep},
    track::Draft,
};
use crate::{
    check::Within,
    layout::Layout,
    railway::{Railway, vehicle_count},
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
        let relocation = Relocation::of_edit(old, &lifted, &revision.track, &laid, revision.is_realigned);
        Self { revision, lifted, laid, relocation }
    }

    /// The objIds of the pieces that are more than old track, cut or reshaped.
    fn additions(&self) -> Vec<String> {
        let old = BTreeSet::from_iter(self.relocation.edges().flat_map(|(_, its)| its).map(|it| it.new.edge));
        let pieces = self.revision.laid.values().map(|&piece| &self.revision.track[piece]);
        pieces.filter(|it| it.edges.iter().any(|edge| !old.contains(edge))).map(|it| it.obj_id().to_owned()).collect()
    }
}

impl Editing<'_> {
    pub(super) fn edit(&mut self, command: &Command) -> Result<(), Problem> {
        let Layout { railway, signalling, roads, .. } = &*self.layout;
        let (mut draft, mut effects) = (Draft::of(railway), EditEffects::default());
        match command {
            Command::BridgeCrossings {} => {
                let legs = railway.trains.iter().flat_map(|train| &train.legs);
                draft.bridge_crossings(&legs.map(|leg| railway.track.piece_of(leg.edge).ordinal).collect())?;
            }
            Command::SetRoad { road } => effects.roads.push(roads.roadway.network().laying(road)?),
            Command::RemoveRoad { road } => effects.roads.push(roads.roadway.network().lifting(road).within("road")?),
            command => match signalling.signals.plan_edit(railway, command) {
                Some(signals) => effects.signals = signals?,
                None => draft.plan(command)?,
            },
        }
        if let Command::Clear { trains } = command {
            let trains = railway.trains.iter().filter(|_| *trains == Some(true));
            effects.lifted_trains.extend(trains.map(|train| train.id().to_owned()));
            effects.roads.extend(roads.roadway.clearing());
        }
        let edit = Edit::new(&railway.track, draft.finish());
        let (additions, way_back) = (edit.additions(), self.apply_edit(edit, &effects)?);
        if !way_back.is_empty() {
            self.editor.journal.record_edit(&self.actor.member.id, self.editor.time, additions, &way_back);
        }
        Ok(())
    }

    /// Gives the step that takes it back.
    pub(super) fn apply_edit(&mut self, edit: Edit, effects: &EditEffects) -> Result<UndoStep, Problem> {
        let Layout { railway, signalling, operations, roads } = self.layout;
        let Edit { revision, lifted, laid, relocation } = edit;
        let lifted_trains = railway.check_edit(signalling, &revision, &effects.lifted_trains, &effects.trains)?;
        signalling.signals.check_edit(&effects.signals)?;
        let network = (!effects.roads.is_empty()).then(|| roads.roadway.network().after(&effects.roads)).transpose()?;
        let back = EditEffects {
            lifted_trains: effects.trains.iter().map(|train| train.id.clone()).collect(),
            trains: lifted_trains.iter().map(|&id| railway.standing_definition(id)).collect(),
            ..EditEffects::default()
        };
        let size =
            revision.size() + vehicle_count(&back.trains) + vehicle_count(&effects.trains) + effects.signals.len();
        let (is_large, earlier_events) = (size > limits::EDIT_EVENT_SIZE, railway.events.len());
        let mut way_back = UndoStep::undoing(&revision, &railway.track, &railway.switches, back);

        railway.remove_trains(signalling, lifted_trains);
        if !is_large && (network.is_none() && effects.signals.is_empty() || revision.size() > 0) {
            railway.announce_revision(self.actor, &revision);
        }
        let old = railway.replace_track(revision);

        // What refers to track follows it. What has lost its track goes into the way back, to return with that.
        let spots;
        let back = &mut way_back.effects;
        (spots, back.spots) = railway.relocate_spots(&old, &relocation, &effects.spots);
        back.lifted_spots = effects.spots.iter().map(|spot| spot.id.clone()).collect();
        let view = &mut railway.view();
        back.switch_list = operations.relocate(view, (&old, &relocation), effects.switch_list.as_ref(), &spots);
        back.signals = signalling.relocate(view, (&old, &relocation), &effects.signals, &spots);
        back.roads = roads.relocate(view, network, &effects.roads, [&lifted, &laid]);
        railway.return_trains(signalling, &effects.trains);
        if is_large {
            railway.events.truncate(earlier_events);
            self.editor.needs_welcome = true;
        }
        Ok(way_back)
    }
}

/// Works out an edit, and gives a function that describes it, which may be left to another thread.
pub(crate) fn preview(
    Layout { railway, signalling, .. }: &Layout,
    command: &Command,
) -> impl FnOnce() -> Preview + Send + use<> {
    let mut draft = Draft::of(railway);
    let planned = match command {
        Command::Clear { .. } | Command::BridgeCrossings {} => {
            Err(Problem::new(Code::BadField, "an edit of the whole layout has no preview").within("type"))
        }
        command => draft.plan(command),
    };
    let (old, revision) = (railway.track.clone(), draft.finish());
    let problem = planned.and_then(|()| railway.check_edit(signalling, &revision, &BTreeSet::new(), &[])).err();
    move || Preview::new(revision.describe(&old), problem)
}

/// Whether new track would remove scenery, or have other track cut, raised or laid again to meet it.
pub(crate) fn would_displace(railway: &Railway, command: &Command) -> bool {
    let (mut draft, old) = (Draft::of(railway), &railway.track);
    let may_cut = matches!(command, Command::Connect(_) | Command::Extend(Extension { meeting: Some(_), .. }));
    if !(may_cut || old.scenery_count() > 0) || draft.plan(command).is_err() {
        return false;
    }
    !draft.removed_scenery.is_empty() || draft.is_realigned || !draft.lifted.is_empty()
}
