//! Puts locations in a row, so that those between which most trains run are neighbours.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::jmri::set::Set;

pub(super) fn along_the_line(set: &Set) -> Vec<usize> {
    let mut traffic = BTreeMap::new();
    for leg in set.trains.iter().flat_map(|train| train.stops.windows(2)) {
        let (from, to, first_seen) = (leg[0].0, leg[1].0, traffic.len());
        traffic.entry((from.min(to), from.max(to))).or_insert((0, first_seen)).0 += 1;
    }
    let mut legs = Vec::from_iter(traffic);
    legs.sort_by_key(|&(_, (trains, first_seen))| (Reverse(trains), first_seen));

    // Each location starts as a chain of its own, and the busiest legs join chains end to end.
    let mut chains = Vec::from_iter((0..set.locations.len()).map(|location| vec![location]));
    for ((a, b), _) in legs {
        let ending_in = |end| chains.iter().position(|chain| [chain.first(), chain.last()].contains(&Some(&end)));
        let Some((first, second)) = ending_in(a).zip(ending_in(b)).filter(|(first, second)| first != second) else {
            continue;
        };
        let mut tail = std::mem::take(&mut chains[second]);
        if tail.first() != Some(&b) {
            tail.reverse();
        }
        if chains[first].last() != Some(&a) {
            chains[first].reverse();
        }
        chains[first].extend(tail);
    }
    // Locations on no route come last, where no train has to pass them.
    chains.sort_by_key(|chain| Reverse(chain.len()));
    chains.concat()
}
