//! What a revised plan keeps of the layout that it replaces. Every place is found again by a [`Relocation`].

use highball_protocol::{Problem, scenery::Scenery};

use super::track::{Draft, regrade};
use crate::{
    inherit_report::InheritReport,
    layout::Layout,
    railway::{Obstacles, Railway},
    track::{Relocation, Track},
};

/// For a layout that has just been built. Says what it has kept, and what no longer fits.
pub(crate) fn inherit(layout: &mut Layout, old: &Layout) -> Vec<Problem> {
    let mut report = InheritReport::default();
    inherit_heights(layout, &old.railway.track, &mut report);
    let Layout { railway, signalling, operations, roads } = layout;
    let (relocation, document) = (Relocation::of_plan(&old.railway.track, &railway.track), old.snapshot().document());
    let old_signalling = (&old.signalling, &old.railway);

    railway.inherit_track(&old.railway, &relocation, &mut report);
    for id in old.railway.trains.ids() {
        railway.inherit_train(signalling, &old.railway, &relocation, id, &mut report);
    }
    signalling.inherit(&mut railway.view(), old_signalling, &relocation, &mut report);
    railway.inherit_scenery(&old.railway, is_clear, &mut report);
    roads.inherit(&mut railway.view(), &document, &mut report);
    operations.inherit(&mut railway.view(), (&document, &old.railway.track), &relocation, &mut report);
    operations.assign_robots(&mut railway.view(), signalling);
    report.warnings()
}

/// First of all, since it builds the layout anew.
fn inherit_heights(layout: &mut Layout, old: &Track, report: &mut InheritReport) {
    let regraded = regrade(old, &layout.railway);
    let raised = regraded.pieces.and_then(|pieces| {
        let mut document = layout.snapshot().document();
        document.pieces = pieces;
        Layout::build(document, layout.railway.header.paused, Obstacles::AllButOverlaps).ok()
    });
    let is_built = raised.map(|raised| *layout = raised).is_some();
    regraded.runs.iter().for_each(|(piece, is_kept)| report.note("heights", piece, is_built && *is_kept));
}

fn is_clear(railway: &Railway, scenery: &Scenery) -> bool {
    let mut draft = Draft::of(railway);
    draft.add_scenery(scenery).and_then(|()| draft.inspect()).is_ok()
}
