//! Trains and switches: the rules of movement.

mod axles;
mod drivers;
mod fouling;
mod obstacles;
mod overlaps;
mod placing;
mod random;
mod roster;
mod shunting;
mod switches;
