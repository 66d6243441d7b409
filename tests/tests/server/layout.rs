//! What one layout does.

mod building;
mod history;
mod isolation;
mod long_steps;
mod recording;
mod roads;
mod signalling;
mod sleep;
