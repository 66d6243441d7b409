//! What the server takes from a world: frames, and the state hash.

mod frames;
mod hashing;
