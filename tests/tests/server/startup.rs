//! Starting the program, and the files that deploy it.

mod deployment;
mod first_start;
mod readiness;
mod small_stack;
