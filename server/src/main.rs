use std::{process::ExitCode, thread};

use clap::Parser;

/// Beside glibc's, it keeps what a tick reads on far fewer pages, and loads a large layout in much less time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What Linux and macOS give the main thread. Windows gives it 1 MiB, which a debug build overflows.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    let thread = thread::Builder::new().name("main".to_owned()).stack_size(STACK_BYTES).spawn(run);
    thread.map_or_else(|_| run(), |thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

fn run() -> ExitCode {
    match highball_server::run(highball_server::Config::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("highball-server: {error:#}");
            ExitCode::FAILURE
        }
    }
}
