//! Trains against time and place.
