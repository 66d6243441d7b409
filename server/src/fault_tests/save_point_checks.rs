//! Whatever a command destroys is in the last save point that was made for its member, unless they have made it themselves since.
//! It goes by what has gone from the document, and not by what the layout thinks of the command.

use std::collections::{BTreeSet, HashMap};

use highball_sim::Snapshot;
use serde_json::json;

use super::Counts;
use crate::layout::{Action, Entry};

type Things = BTreeSet<String>;

#[derive(Default)]
pub(super) struct SavePointChecks {
    /// The things before and after each command that is yet to be stored, by its id.
    unstored: HashMap<String, [Things; 2]>,
    /// What each member may destroy with no new copy.
    covered: HashMap<String, Things>,
}

impl SavePointChecks {
    pub(super) fn note_command(&mut self, id: String, before: &Snapshot, after: &Snapshot) {
        self.unstored.insert(id, [before, after].map(things));
    }

    pub(super) fn forget_unstored(&mut self) {
        self.unstored.clear();
    }

    pub(super) fn check(&mut self, Entry { member, action, copy, text, .. }: &Entry, counts: &mut Counts) {
        let covered = self.covered.entry(member.id.clone()).or_default();
        match copy {
            Some(copy) if copy.id.is_none() => *covered = things(&copy.snapshot),
            _ if matches!(action, Action::Restore { .. }) => panic!("{} {text} with no copy", member.id),
            _ => {}
        }
        let Some([before, after]) = action.command_id().and_then(|id| self.unstored.remove(id)) else { return };
        for lost in before.difference(&after) {
            assert!(covered.contains(lost), "{} {text}, and no copy has {lost}", member.id);
            counts.add(
                if copy.is_some() { "things lost at the start of a run" } else { "things lost later in a run" },
                1,
            );
        }
        covered.extend(after.difference(&before).cloned());
    }
}

/// Those that driving changes go by their ids. Of the others, a changed one counts as another.
fn things(snapshot: &Snapshot) -> Things {
    let document = snapshot.document();
    let vehicles = document.trains.iter().flat_map(|train| &train.vehicles);
    let mut things = Things::from_iter(document.pieces.iter().map(|it| format!("the piece {}", it.obj_id())));
    things.extend(vehicles.map(|it| format!("the vehicle {}", it.id)));
    things.extend(document.roads.iter().map(|it| format!("the road {}", it.obj_id)));
    things.extend(document.cars.iter().map(|it| format!("the car {}", it.id)));
    things.extend(document.scenery.iter().map(|it| format!("the scenery {}", json!(it))));
    things.extend(document.signals.iter().map(|it| format!("the signal {}", json!(it))));
    things.extend(document.spots.iter().map(|it| format!("the spot {}", json!(it))));
    things.extend(document.stock.iter().map(|it| format!("the stock {}", json!(it))));
    things
}
