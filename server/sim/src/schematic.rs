//! Draws the dispatcher's diagram.
