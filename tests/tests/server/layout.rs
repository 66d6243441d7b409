//! What one layout does.

mod building;
mod history;
mod isolation;
mod long_steps;
mod look_back;
mod recording;
mod roads;
mod signalling;
mod sleep;
