//! The shapes of track, and the documents that describe it.

mod documents;
mod geometry;
mod paths;
