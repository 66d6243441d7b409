//! Files go in as bytes, and the tests look at the document or the problems that come out.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod archive;
mod damage;
mod files;
mod furnishing;
mod healing;
mod jmri;
mod jmri_files;
mod kart;
mod layout;
mod plans;
mod proposals;
mod records;
mod revising;
mod track;
mod x3d;
