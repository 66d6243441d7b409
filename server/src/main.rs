use std::process::ExitCode;

use clap::Parser;

/// Beside glibc's, it keeps what a tick reads on far fewer pages, and loads a large layout in much less time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match highball_server::run(highball_server::Config::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("highball-server: {error:#}");
            ExitCode::FAILURE
        }
    }
}
