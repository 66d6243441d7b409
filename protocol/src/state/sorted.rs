//! The state's lists, which are kept in the order of their ids.

use std::collections::BTreeSet;

use crate::{
    jobs::Spot,
    railway::train_state::TrainState,
    roads::{CarState, Race},
    signalling::{Route, SignalState},
};

pub(super) trait Identified: Clone {
    fn id(&self) -> &str;
}

macro_rules! identified {
    ($($type:ty: $($field:ident)?),*) => {
        $(impl Identified for $type {
            fn id(&self) -> &str {
                &self$(.$field)?
            }
        })*
    };
}

identified!(TrainState: id, CarState: id, SignalState: id, Route: id, Spot: id, Race: road, String:);

pub(super) trait SortedList<T> {
    fn find(&self, id: &str) -> Option<&T>;
    fn find_mut(&mut self, id: &str) -> Option<&mut T>;
    /// It replaces any with its id.
    fn put(&mut self, item: &T);
    fn delete(&mut self, id: &str);
    /// Deletes and then puts, without shifting the list for each of many items.
    fn replace(&mut self, deleted: &[String], put: &[T]);

    fn change(&mut self, id: &str, change: impl FnOnce(&mut T)) {
        if let Some(item) = self.find_mut(id) {
            change(item);
        }
    }
}

/// Where the item is, or else where it belongs.
fn search<T: Identified>(list: &[T], id: &str) -> Result<usize, usize> {
    list.binary_search_by(|item| item.id().cmp(id))
}

impl<T: Identified> SortedList<T> for Vec<T> {
    fn find(&self, id: &str) -> Option<&T> {
        search(self, id).ok().map(|place| &self[place])
    }

    fn find_mut(&mut self, id: &str) -> Option<&mut T> {
        search(self, id).ok().map(|place| &mut self[place])
    }

    fn put(&mut self, item: &T) {
        match search(self, item.id()) {
            Ok(place) => self[place].clone_from(item),
            Err(place) => self.insert(place, item.clone()),
        }
    }

    fn delete(&mut self, id: &str) {
        if let Ok(place) = search(self, id) {
            self.remove(place);
        }
    }

    fn replace(&mut self, deleted: &[String], put: &[T]) {
        let gone: BTreeSet<&str> = deleted.iter().map(String::as_str).chain(put.iter().map(T::id)).collect();
        self.retain(|item| !gone.contains(item.id()));
        self.extend_from_slice(put);
        self.sort_by(|one, other| one.id().cmp(other.id()));
    }
}
