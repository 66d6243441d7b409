//! The `highball` command: layouts, track, trains, roads and members from a shell, and a cab to drive and build from.

mod bench;
mod building;
mod cab;
mod commands;
mod credentials;
mod find;
mod findings;
mod input;
mod output;
mod parse;
mod places;
mod report;
mod road_files;
mod schedules;
mod shunting;
mod termination;
mod words;

use std::{process::ExitCode, thread};

use crate::{commands::Args, output::Output};

/// What Linux and macOS give the main thread. Windows gives it 1 MiB, which a debug build overflows.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    let thread = thread::Builder::new().name("main".to_owned()).stack_size(STACK_BYTES).spawn(run);
    thread.map_or_else(|_| run(), |thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

// Sessions run on the worker, so they answer pings even while this thread is stuck writing to a full pipe.
#[tokio::main(worker_threads = 1)]
async fn run() -> ExitCode {
    let args = Args::read();
    let output = Output { is_json: args.json };
    match commands::run(args, output).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => report::failure(&error, output),
    }
}
