use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match highball_server::run(highball_server::Config::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("highball-server: {error:#}");
            ExitCode::FAILURE
        }
    }
}
