//! Drives a real layout's state with random members, over a network and a store that fail. Everything follows from a seed.
//!
//! `run` stands in for a layout's task and the network, and `storage` for the store. The world checks the railway's rules
//! itself, in every tick and command. `durability_checks` holds the server to what members were promised,
//! `save_point_checks` to saving what they destroy, and `clip_checks` to keeping their sessions.

mod clip_checks;
mod durability_checks;
mod random_commands;
mod random_layouts;
mod random_orders;
mod rng;
mod run;
mod save_point_checks;
mod storage;

use std::{
    collections::BTreeMap,
    env,
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
    time::Instant,
};

use run::Run;

/// How often each thing has happened.
#[derive(Debug, Default, PartialEq)]
struct Counts(BTreeMap<String, u64>);

impl Counts {
    fn add(&mut self, what: &str, count: u64) {
        match self.0.get_mut(what) {
            Some(sum) => *sum += count,
            None => drop(self.0.insert(what.to_owned(), count)),
        }
    }

    fn of(&self, what: &str) -> u64 {
        self.0.get(what).copied().unwrap_or(0)
    }
}

fn number(variable: &str) -> Option<u64> {
    env::var(variable).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{variable} must be a whole number")))
}

/// Goes on after a seed that fails, so that a long run finds all that it can.
fn simulate(seeds: Range<u64>, is_enough: impl Fn(&Counts) -> bool) -> Counts {
    let (mut counts, mut failures, start) = (Counts::default(), Vec::new(), Instant::now());
    for seed in seeds {
        let played = catch_unwind(AssertUnwindSafe(|| Run::new(seed, &mut counts).play()));
        if played.is_err() {
            eprintln!("To see that again: SIMULATOR_SEED={seed} SIMULATOR_TRACE=1 tests/run fault_tests::seeds");
            failures.push(seed);
        }
        counts.add("seeds", 1);
        if seed % 100 == 99 {
            eprintln!("seed {seed}: {} ticks in {:.0?}", counts.of("ticks"), start.elapsed());
        }
        if is_enough(&counts) {
            break;
        }
    }
    eprintln!("In {:.0?}: {:?}", start.elapsed(), counts.0);
    assert!(failures.is_empty(), "these seeds failed: {failures:?}");
    counts
}

/// `SIMULATOR_SEED` runs that seed alone; with `SIMULATOR_TICKS`, seeds are run from there until so many ticks have been.
#[test]
fn seeds_keep_the_rules_and_lose_nothing() {
    let (seed, ticks) = (number("SIMULATOR_SEED"), number("SIMULATOR_TICKS"));
    if seed.or(ticks).is_some() {
        simulate(seed.unwrap_or(0)..u64::MAX, |counts| counts.of("ticks") >= ticks.unwrap_or(0));
    } else {
        let counts = simulate(0..run::SHORT_SEEDS, |counts| counts.of("seeds") >= 16 && unseen(counts).is_empty());
        assert_eq!(unseen(&counts), [""; 0], "these never happened");
    }
}

/// The checks prove little about what never happened.
fn unseen(counts: &Counts) -> Vec<String> {
    let faults = ["reloads", "reloads from SQLite", "failed commits", "crashes", "stored unknowingly", "replays"];
    let others =
        ["repeats", "refusals", "refusals while the store was behind", "lost drivers", "clips", "clips played"];
    let losses = ["things lost at the start of a run", "things lost later in a run"];
    let wanted =
        random_commands::kinds().into_iter().chain(faults.into_iter().chain(others).chain(losses).map(str::to_owned));
    wanted.filter(|what| counts.of(what) == 0).collect()
}

#[test]
fn a_seed_always_goes_the_same_way() {
    let [one, other] = [(); 2].map(|()| {
        let mut counts = Counts::default();
        (Run::new(1, &mut counts).play(), counts)
    });
    assert_eq!(one, other);
}
