//! `highball-server replay`: runs a recording again, with no database, sockets or clock.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::PathBuf,
};

use anyhow::{Context, anyhow, ensure};
use highball_protocol::{Command, limits};
use highball_sim::{BUILD, World};
use serde::de::DeserializeOwned;

use super::{Ending, FORMAT, Header, JOURNAL_JSON_BYTES, checksum, input::Input};

/// The ending and the checksum are shorter than this.
const TRAILER_BYTES: usize = 1024;

/// Run a recording again, and check that it comes to the same state
#[derive(clap::Args)]
pub(crate) struct Replay {
    /// From `highball record save`
    file: PathBuf,
    /// Try a recording that another build made
    #[arg(long)]
    any_build: bool,
    /// Write the layout as it is at the end, as a document that `highball import` takes
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

pub(crate) struct Replayed {
    world: World,
    first_tick: u64,
    inputs: usize,
    ending: Ending,
}

impl Replay {
    /// Fails unless the state hash at the end is the one that was recorded, if one was.
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        let (name, mut bytes) = (self.file.display(), Vec::new());
        let most = (limits::RECORDING_BYTES + JOURNAL_JSON_BYTES + TRAILER_BYTES) as u64;
        File::open(&self.file)
            .and_then(|file| file.take(most).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {name}"))?;
        let replayed = replay(&bytes, self.any_build).with_context(|| format!("cannot replay {name}"))?;
        if let Some(path) = &self.export {
            let document = serde_json::to_vec(&replayed.world.snapshot().document())?;
            std::fs::write(path, document).with_context(|| format!("cannot write {}", path.display()))?;
        }
        let Replayed { first_tick, inputs, ending: Ending { tick, reason, .. }, .. } = &replayed;
        let mut out = io::stdout();
        writeln!(out, "Replayed {inputs} inputs, from tick {first_tick} to {tick}. It ended because {reason}.")?;
        Ok(writeln!(out, "{}", replayed.verdict()?)?)
    }
}

impl Replayed {
    pub(crate) fn verdict(&self) -> anyhow::Result<String> {
        let reached = self.world.state_hash();
        let Some(recorded) = self.ending.hash else {
            return Ok(format!("The state hash is {reached}; none was recorded to compare it with."));
        };
        ensure!(reached == recorded, "the replay came to the state hash {reached}, but {recorded} was recorded");
        Ok(format!("The state hash is {reached}, as recorded."))
    }
}

pub(crate) fn replay(file: &[u8], any_build: bool) -> anyhow::Result<Replayed> {
    let lines = Vec::from_iter(file.split_inclusive(|&byte| byte == b'\n'));
    let header = read::<Header>(&lines, 0).ok().filter(|header| header.format == FORMAT);
    let Header { build, .. } = header.context("it is not a Highball recording")?;
    let last = lines.len() - 1;
    let is_whole = last >= 3 && lines[last] == checksum(&file[..file.len() - lines[last].len()]).as_bytes();
    ensure!(is_whole, "it is damaged or cut short, since its checksum is wrong; download it again");
    ensure!(
        any_build || build == BUILD,
        "it was made by build {}, and this is {BUILD}, whose rules may differ; use that one, or try --any-build",
        build.escape_debug()
    );

    let rebuilt = World::rebuild(read(&lines, 1)?);
    let mut world = rebuilt.map_err(|causes| anyhow!("its snapshot is faulty: {causes:?}"))?;
    let first_tick = world.header().tick;
    for index in 2..last - 1 {
        let (tick, input): (u64, Input<Command>) = read(&lines, index)?;
        run_to(&mut world, tick, index)?;
        // It was refused then too, or the hashes will differ.
        let _ = input.give_to(&mut world);
    }
    let ending: Ending = read(&lines, last - 1)?;
    run_to(&mut world, ending.tick, last - 1)?;
    Ok(Replayed { world, first_tick, inputs: last - 3, ending })
}

fn read<T: DeserializeOwned>(lines: &[&[u8]], index: usize) -> anyhow::Result<T> {
    let line = lines.get(index).copied().unwrap_or_default();
    serde_json::from_slice(line).with_context(|| format!("line {} cannot be read", index + 1))
}

/// In turns, so that the events of days do not pile up.
fn run_to(world: &mut World, tick: u64, index: usize) -> anyhow::Result<()> {
    ensure!(tick >= world.header().tick, "line {} goes back in time", index + 1);
    while let left @ 1.. = tick - world.header().tick {
        world.advance(if world.is_moving() { left.min(limits::STEP_TICKS.into()) } else { left });
        world.drain_events().for_each(drop);
    }
    Ok(())
}
