//! A run: the clients join in waves, settle, and are measured.
//!
//! They all run on the program's one worker thread, so its busy time is the generator's load.

use std::time::{Duration, Instant};

use anyhow::Result;
use futures_util::future::join_all;
use indicatif::ProgressBar;
use tokio::{
    runtime::Handle,
    task::JoinSet,
    time::{sleep, sleep_until},
};

use super::{
    counters::{Counters, Sample, SharedCounters},
    options::Bench,
    results::{Results, Run},
    target::Target,
    viewer::Viewer,
    wire::Server,
};

/// Fewer than a server's queue of unaccepted connections holds.
const WAVE: usize = 50;
/// Open files that are not clients' sockets.
const OTHER_FILES: u64 = 32;
/// For the welcomes' backlog to clear, and the ticks' schedule to be learnt.
const SETTLING: Duration = Duration::from_secs(1);
const LAST_REPLIES: Duration = Duration::from_secs(2);
const TIMER_INTERVAL: Duration = Duration::from_millis(10);
/// Clients whose frames are decoded afterwards, if they have different areas.
const SAMPLES: u32 = 4;

pub(super) async fn measure(server: &Server, target: &Target, options: &Bench, bar: &ProgressBar) -> Result<Results> {
    let mut counters = Counters::new(target.tick_rate, target.always_moves);
    let samples = if options.area_size.is_some() { SAMPLES } else { 1 };
    counters.samples.extend((0..samples).map(|place| (place * options.clients / samples, Sample::default())));
    let (counters, mut tasks) = (SharedCounters::new(counters), JoinSet::new());

    let idle = server.usage().await;
    let (clients, limit) = join(server, target, options, &counters, &mut tasks, bar).await?;
    tasks.spawn(measure_own_delay(counters.clone()));
    counters.lock().forget_schedule();
    start_phase(bar, "Measuring, in seconds", options.seconds);
    sleep(SETTLING).await;

    let busy = || Handle::current().metrics().worker_total_busy_duration(0);
    let before = server.usage().await;
    let (start, busy_before) = (Instant::now(), busy());
    counters.lock().is_measuring = true;
    for second in 1..=options.seconds {
        sleep_until((start + Duration::from_secs(second.into())).into()).await;
        bar.inc(1);
        // The timer is all that is left when the server has gone.
        while tasks.try_join_next().is_some() {}
        if tasks.len() == 1 {
            break;
        }
    }
    counters.lock().is_measuring = false;
    let (time, busy) = (start.elapsed(), busy() - busy_before);
    let after = server.usage().await;

    let is_answered = |counters: &Counters| counters.replies.0.len() + counters.refused >= counters.commands;
    while !is_answered(&counters.lock()) && start.elapsed() < time + LAST_REPLIES {
        sleep(TIMER_INTERVAL).await;
    }
    tasks.shutdown().await;
    let run = Run { clients, limit, time, busy, usage: [idle, before, after] };
    Ok(Results::new(target, options, &run, &counters.lock()))
}

/// Gives how many joined, and why no more could. It stops at the first refusal, and fails only if nobody has joined.
async fn join(
    server: &Server,
    target: &Target,
    options: &Bench,
    counters: &SharedCounters,
    tasks: &mut JoinSet<()>,
    bar: &ProgressBar,
) -> Result<(u32, Option<String>)> {
    let wanted = u64::from(options.clients) + OTHER_FILES;
    let files = rlimit::increase_nofile_limit(wanted).unwrap_or(wanted).min(wanted);
    let numbers = Vec::from_iter(0..files.saturating_sub(OTHER_FILES).max(1) as u32);
    start_phase(bar, "Joining", options.clients);
    for wave in numbers.chunks(WAVE) {
        let joining = wave.iter().map(|&number| async move {
            let socket = server.join(&target.id, options.frames, target.area(number, options)).await?;
            let commands = target.commands(number, options);
            anyhow::Ok(Viewer::new(number, options.frames, counters.clone()).run(socket, commands))
        });
        let mut failure = None;
        for joined in join_all(joining).await {
            match joined {
                Ok(viewer) => _ = tasks.spawn(viewer),
                Err(error) => failure = Some(error),
            }
        }
        bar.set_position(tasks.len() as u64);
        match failure {
            Some(error) if tasks.is_empty() => return Err(error),
            Some(error) => return Ok((tasks.len() as u32, Some(error.to_string()))),
            None => {}
        }
    }
    let limit = (files < wanted).then(|| format!("this process may have only {files} open files; see `ulimit -Hn`"));
    Ok((tasks.len() as u32, limit))
}

fn start_phase(bar: &ProgressBar, name: &'static str, length: u32) {
    bar.set_message(name);
    bar.set_length(length.into());
    bar.set_position(0);
}

/// A frame waits for the worker about as long as a timer does.
async fn measure_own_delay(counters: SharedCounters) {
    loop {
        let due = Instant::now() + TIMER_INTERVAL;
        sleep_until(due.into()).await;
        let mut counters = counters.lock();
        if counters.is_measuring {
            counters.own_delay.record(due.elapsed());
        }
    }
}
