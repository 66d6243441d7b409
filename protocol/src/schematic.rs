//! The dispatcher's diagram of the track.
