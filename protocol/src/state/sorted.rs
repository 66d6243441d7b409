//! The state's lists, which are kept in the order of their ids.

use std::collections::BTreeSet;

use crate::{
    jobs::Spot,
    operations::{Location, Service},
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
identified!(Location: id, Service: id);

impl<T: Identified> SortedList<T> for Vec<T> {}

pub(super) trait SortedList<T: Identified>: AsRef<[T]> + AsMut<Vec<T>> {
    /// Where the item is, or else where it belongs.
    fn search(&self, id: &str) -> Result<usize, usize> {
        self.as_ref().binary_search_by(|item| item.id().cmp(id))
    }

    fn find(&self, id: &str) -> Option<&T> {
        self.search(id).ok().map(|place| &self.as_ref()[place])
    }

    fn find_mut(&mut self, id: &str) -> Option<&mut T> {
        self.search(id).ok().map(|place| &mut self.as_mut()[place])
    }

    fn change(&mut self, id: &str, change: impl FnMut(&mut T)) {
        self.find_mut(id).into_iter().for_each(change);
    }

    /// It replaces any with its id.
    fn put(&mut self, item: &T) {
        match self.search(item.id()) {
            Ok(place) => self.as_mut()[place].clone_from(item),
            Err(place) => self.as_mut().insert(place, item.clone()),
        }
    }

    fn delete(&mut self, id: &str) {
        if let Ok(place) = self.search(id) {
            self.as_mut().remove(place);
        }
    }

    /// Deletes and then puts, without shifting the list for each of many items.
    fn replace(&mut self, deleted: &[String], put: &[T]) {
        let gone: BTreeSet<&str> = deleted.iter().map(String::as_str).chain(put.iter().map(T::id)).collect();
        self.as_mut().retain(|item| !gone.contains(item.id()));
        self.as_mut().extend_from_slice(put);
        self.as_mut().sort_by(|one, other| one.id().cmp(other.id()));
    }
}
