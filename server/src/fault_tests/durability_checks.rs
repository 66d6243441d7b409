//! Holds a layout to its promises: what is acknowledged is stored, once; a refusal changes nothing; a reload finds it all.

use std::collections::HashMap;

use highball_protocol::{Code, history::SavePoint};
use highball_sim::{SavedWorld, StateHash, World};
use serde_json::json;

use super::Counts;
use crate::layout::{Entry, Members, Outcome, Saved};

/// All that is to be stored of a layout, at one moment.
pub(super) struct StoredState {
    world: SavedWorld,
    hash: StateHash,
    members: Vec<String>,
}

impl StoredState {
    pub(super) fn of(mut world: SavedWorld, members: &Members) -> Self {
        let accounts = members.accounts.values().map(|it| format!("{:?} {} {:?}", it.member, it.token, it.invitation));
        let bans = members.bans.iter().map(|banned| format!("{:?} {:?}", banned.ban, banned.addresses));
        let invitations = members.invitations.0.iter().map(|invitation| format!("{invitation:?}"));
        let mut members = Vec::from_iter(accounts.chain(bans).chain(invitations).chain([members.is_open.to_string()]));
        members.sort();
        Self { hash: world.state_hash(), world, members }
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.hash == other.hash && self.members == other.members
    }

    /// Shows the first place at which they differ.
    #[track_caller]
    fn assert_same(&self, other: &Self, what: &str) {
        assert_eq!(self.members, other.members, "{what}");
        if self.hash != other.hash {
            let [one, other] = [self, other].map(|it| serde_json::to_string_pretty(&it.world).unwrap());
            let line = one.lines().zip(other.lines()).position(|(one, other)| one != other).unwrap_or(0);
            let near = |text: &str| {
                String::from_iter(text.lines().take(line + 5).skip(line.saturating_sub(12)).map(str::trim))
            };
            panic!("{what}:\n{}\nbecame\n{}", near(&one), near(&other));
        }
    }
}

/// An order that a layout has been given.
pub(super) struct GivenOrder {
    pub(super) number: u64,
    /// A command's `type`, or `other orders`.
    pub(super) kind: String,
    pub(super) command_id: Option<String>,
    pub(super) is_unstored: bool,
    pub(super) was_stored: bool,
}

#[derive(Default)]
pub(super) struct DurabilityChecks {
    /// The tick of each command that the store has, by its id.
    stored: HashMap<String, u64>,
    sequence: u64,
    /// What each order that awaits its answer changed, if anything.
    effects: HashMap<u64, &'static str>,
    /// Of the last commit that was stored, if one was taken.
    pub(super) expected: Option<StoredState>,
    /// The last, with its document.
    pub(super) save_point: Option<(SavePoint, String)>,
}

impl DurabilityChecks {
    pub(super) fn has_stored(&self, command_id: &str) -> bool {
        self.stored.contains_key(command_id)
    }

    pub(super) fn note_effect(&mut self, ticket: u64, effect: Option<&'static str>) {
        self.effects.extend(effect.map(|effect| (ticket, effect)));
    }

    pub(super) fn note_stored(&mut self, entries: &[Entry], expected: Option<StoredState>) {
        for entry in entries {
            self.sequence += 1;
            assert_eq!(entry.sequence, self.sequence, "the history has a gap");
            if let Some(id) = entry.action.command_id() {
                assert!(self.stored.insert(id.to_owned(), entry.tick).is_none(), "the command {id} was doubled");
            }
            if let Some(copy) = &entry.copy {
                let (id, name) = (copy.id.clone().unwrap_or_default(), copy.name.clone());
                let point = SavePoint::new(id, name, 0, entry.member.name.clone(), copy.id.is_none());
                self.save_point = Some((point, json!(copy.snapshot.document()).to_string()));
            }
        }
        self.expected = expected;
    }

    pub(super) fn check_answer(&mut self, ticket: &GivenOrder, outcome: &Outcome, counts: &mut Counts) {
        let GivenOrder { number, kind, command_id, is_unstored, was_stored } = ticket;
        if let Some(effect) = self.effects.remove(number) {
            assert!(outcome.is_ok(), "a {kind} was refused with {outcome:?}, and yet {effect}");
            assert!(!was_stored, "a {kind} was repeated, and {effect}");
        }
        match outcome {
            Ok(tick) => {
                if let Some(id) = command_id.as_ref().filter(|_| !is_unstored) {
                    assert_eq!(
                        self.stored.get(id),
                        Some(tick),
                        "the {kind} {id} was acknowledged, but is not stored so"
                    );
                }
                counts.add(if *was_stored { "repeats" } else { kind }, 1);
            }
            Err(problem) => {
                let is_before_the_world =
                    matches!(problem.code, Code::Unauthorized | Code::Forbidden | Code::Unavailable);
                assert!(is_before_the_world || !was_stored, "a {kind} that is stored was tried again: {problem}");
                assert_ne!(problem.code, Code::Internal, "{problem}");
                let is_behind = problem.code == Code::Unavailable;
                counts.add(if is_behind { "refusals while the store was behind" } else { "refusals" }, 1);
            }
        }
    }

    /// The store has what the layout had at its last commit, and a world that is built from that has it too.
    pub(super) fn check_load(&self, saved: &Saved) {
        let (expected, world) = (self.expected.as_ref().unwrap(), saved.world.clone().unwrap());
        assert_eq!(saved.sequence, self.sequence, "the store has lost an entry");
        expected.assert_same(&StoredState::of(world.clone(), &saved.members), "the store differs from the layout");
        let mut rebuilt = World::rebuild(world).expect("what was stored can be loaded");
        expected.assert_same(&StoredState::of(rebuilt.saved(), &saved.members), "loading has changed the world");
        rebuilt.check_invariants();
    }
}
