//! The train graph.
