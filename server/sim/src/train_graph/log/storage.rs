//! The log is stored a page at a time, in fields that are used in turn. It never causes a commit, but goes along with one.

use highball_protocol::limits;
use serde::{Deserialize, Serialize};

use super::{Doing, Mark, PAGE, TrainLog};
use crate::{
    fields::{FieldWriter, SavedFields},
    layout::Layout,
};

/// How long a mark may wait to be stored, while the layout runs.
const UNSAVED_SECONDS: f64 = 60.0;

macro_rules! field_names {
    ($($number:literal)*) => { [$(concat!("trainLog", $number)),*] };
}

const FIELDS: [&str; limits::GRAPH_MARKS / PAGE] =
    field_names!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);

/// A [`Mark`]'s fields in their order, with the ids of trains.
#[derive(Serialize, Deserialize)]
struct StoredMark(u64, Option<f64>, [i32; 3], [i8; 2], String, Doing, Option<String>);

/// Its JSON is stored, so a new field needs a default.
#[derive(Default, Serialize, Deserialize)]
struct StoredPage {
    number: u32,
    marks: Vec<StoredMark>,
}

impl TrainLog {
    /// Asks for the pages that have new marks, if it is time to store them.
    pub(crate) fn take_changes(&mut self, layout: &Layout, is_last: bool, fields: &mut FieldWriter) {
        let header = &layout.railway.header;
        let is_due =
            |since| header.tick >= since + header.ticks(UNSAVED_SECONDS) || header.paused || !layout.is_moving();
        if let Some((first, _)) = self.unsaved.take_if(|(_, since)| is_last || is_due(*since)) {
            self.pages().filter(|&page| page >= first).for_each(|page| fields.want(FIELDS[page % FIELDS.len()]));
        }
    }

    pub(crate) fn write_fields(&self, fields: &mut FieldWriter) {
        let id = |train| self.id_of(train).to_owned();
        let stored = |&Mark { tick, time, position, direction, train, doing, waits_for }| {
            StoredMark(
                tick,
                time.map(|time| (10.0 * time).floor() / 10.0),
                position,
                direction,
                id(train),
                doing,
                waits_for.map(id),
            )
        };
        for page in self.pages() {
            let marks = self.marks.iter().skip((page - self.first_page) * PAGE).take(PAGE);
            fields.put(FIELDS[page % FIELDS.len()], || StoredPage {
                number: page as u32,
                marks: marks.map(stored).collect(),
            });
        }
    }

    /// It takes the newest pages that follow one another. One that is damaged costs some of the past, and not the layout.
    pub(crate) fn restore(fields: &SavedFields) -> Self {
        let mut pages = Vec::from_iter(FIELDS.iter().filter_map(|name| fields.get::<Option<StoredPage>>(name).ok()?));
        pages.retain(|page| page.marks.len() <= PAGE);
        pages.sort_by_key(|page| page.number);
        let follows = |pair: &[StoredPage]| pair[0].marks.len() == PAGE && pair[1].number - pair[0].number == 1;
        pages.drain(..pages.windows(2).rposition(|pair| !follows(pair)).map_or(0, |gap| gap + 1));

        let mut log = Self { first_page: pages.first().map_or(0, |page| page.number as usize), ..Self::default() };
        for StoredMark(tick, time, position, direction, id, doing, other) in pages.into_iter().flat_map(|it| it.marks) {
            if let Some(train) = log.index_of(&id) {
                let waits_for = other.and_then(|other| log.index_of(&other));
                log.push(Mark { tick, time, position, direction, train, doing, waits_for });
            }
        }
        log
    }

    pub(crate) fn forget_changes(&mut self) {
        self.unsaved = None;
    }

    pub(crate) fn take_from(fields: &mut SavedFields) -> SavedFields {
        SavedFields(FIELDS.iter().filter_map(|name| fields.0.remove_entry(*name)).collect())
    }

    fn pages(&self) -> impl Iterator<Item = usize> + use<> {
        self.first_page..self.first_page + self.marks.len().div_ceil(PAGE)
    }
}
