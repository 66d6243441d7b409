//! Which cars a spot takes, and a service carries.

use highball_protocol::{
    jobs::{Spot, SpotKind},
    operations::Service,
};

use crate::railway::Vehicle;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct CarKind {
    car_type: String,
    look: String,
}

impl CarKind {
    pub(super) fn of(vehicle: &Vehicle) -> Self {
        Self { car_type: vehicle.car_type().unwrap_or_default(), look: vehicle.look().unwrap_or_default() }
    }

    pub(super) fn is_caboose(&self) -> bool {
        self.look == "caboose" || self.car_type.eq_ignore_ascii_case("caboose")
    }

    pub(super) fn is_goods(&self) -> bool {
        self.look != "coach" && !self.is_caboose()
    }

    pub(super) fn suits(&self, spot: &Spot) -> bool {
        match spot.kind {
            _ if !spot.accepts.is_empty() => has_word(&spot.accepts, &self.car_type),
            SpotKind::Platform => self.look == "coach",
            SpotKind::Industry => self.is_goods(),
            _ => true,
        }
    }

    pub(super) fn goes_with(&self, service: &Service) -> bool {
        service.accepts.is_empty() || has_word(&service.accepts, &self.car_type)
    }
}

/// In upper or lower case.
pub(super) fn has_word(words: &[String], word: &str) -> bool {
    let lower = |text: &'_ str| text.chars().flat_map(char::to_lowercase).collect::<smallvec::SmallVec<[char; 32]>>();
    let word = lower(word);
    words.iter().any(|it| lower(it) == word)
}
