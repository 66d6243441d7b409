//! What is stored, and what survives a kill or a fault.

mod backups;
mod durability;
mod faults;
mod kills;
mod large_writes;
