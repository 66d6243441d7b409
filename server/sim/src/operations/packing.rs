//! The room that is left on spots, and where new cars go in it.

use std::collections::BTreeMap;

use highball_protocol::{Code, Problem};

use super::{
    shunting::{MARGIN, Network, Path, Point, SectionId, without},
    sliced::Sliced,
};
use crate::{
    railway::Railway,
    track::Place,
    units::{Interval, Micrometres},
};

pub(crate) struct SpotRoom {
    network: Network,
    /// For each spot.
    gaps: Vec<Vec<(SectionId, Interval)>>,
}

impl SpotRoom {
    pub(crate) fn of(railway: &Railway) -> Self {
        let snapshot = railway.snapshot([].into_iter());
        let network = Sliced::new(|meter| async move { Network::of(&snapshot, &meter).await }).finish();
        let mut taken = vec![Vec::new(); network.sections.len()];
        for span in railway.trains.iter().flat_map(|train| &train.legs).filter_map(|&leg| network.span(leg)) {
            taken[span.section()].push(Interval { low: span.part().low - MARGIN, high: span.part().high + MARGIN });
        }
        let gaps_in = |&(section, part): &(SectionId, Interval)| {
            without(part, taken[section].iter().copied()).into_iter().map(move |gap| (section, gap))
        };
        let gaps = network.room.iter().map(|room| room.iter().flat_map(gaps_in).collect()).collect();
        Self { network, gaps }
    }

    /// The longest free stretch of each spot, by its id.
    pub(crate) fn longest(&self) -> BTreeMap<String, f64> {
        let longest = |gaps: &Vec<(SectionId, Interval)>| gaps.iter().map(|(_, gap)| gap.length()).max();
        let lengths = self.gaps.iter().map(|gaps| longest(gaps).unwrap_or_default().si());
        self.network.spots.iter().map(|spot| spot.id.clone()).zip(lengths).collect()
    }

    /// Takes the end of a spot's longest free stretch that is nearer the buffer stop. Gives the front of a train that faces out.
    pub(crate) fn take(&mut self, spot: &str, length: Micrometres) -> Result<Place, Problem> {
        let missing = || Problem::new(Code::UnknownSpot, format!("there is no spot \"{spot}\""));
        let index = self.network.find_spot(spot).ok_or_else(missing)?;
        let longest = self.gaps[index].iter_mut().max_by_key(|(_, gap)| gap.length());
        let room = longest.as_ref().map_or(Micrometres::ZERO, |(_, gap)| gap.length());
        let Some((section, gap)) = longest.filter(|_| room >= length) else {
            let (name, length, room) = (&self.network.spots[index].name, length.si().ceil(), room.si().floor());
            return Err(
                Problem::new(Code::NoRoom, format!("{name} has {room} m free, and {length} m are needed")).about(spot)
            );
        };
        let is_up = self.network.sections[*section].dead_end() != Some(true);
        let rear = Point { section: *section, at: if is_up { gap.low } else { gap.high }, is_up };
        *(if is_up { &mut gap.low } else { &mut gap.high }) = rear.after(length + MARGIN).at;
        Ok(self.network.end_of(&Path::from_iter([rear.span(length)])))
    }
}
