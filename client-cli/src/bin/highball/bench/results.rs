//! What a run found, for scripts and for people.

use std::time::Duration;

use anyhow::Result;
use highball_protocol::FrameFormat;
use serde::Serialize;

use super::{
    counters::{Counters, Times},
    options::Bench,
    target::Target,
    wire::Usage,
};
use crate::{
    output::{fields, line},
    words::count,
};

/// With more of its time taken than this, the generator falls behind in bursts.
const MOST_BUSY: f64 = 0.8;

/// What is known of a run beside its counters.
pub(super) struct Run {
    pub(super) clients: u32,
    /// Why there were no more.
    pub(super) limit: Option<String>,
    pub(super) time: Duration,
    pub(super) busy: Duration,
    /// Before anybody joined, and at the start and the end of the measuring.
    pub(super) usage: [Usage; 3],
}

/// What was not measured is null.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Results {
    layout: String,
    throwaway: bool,
    tick_rate: u32,
    frames: FrameFormat,
    area_size: Option<f64>,
    clients: u32,
    seconds: f64,
    frames_due: u64,
    frames_delivered: u64,
    delivered_share: Option<f64>,
    bytes_per_frame: Option<f64>,
    bytes_per_moving_axle: Option<f64>,
    gap_ms: Option<Spread>,
    lateness_ms: Option<Spread>,
    commands_sent: u64,
    commands_accepted: u64,
    reply_ms: Option<Spread>,
    server_cores: Option<f64>,
    server_cpu_micros_per_frame: Option<f64>,
    server_bytes_per_connection: Option<f64>,
    generator_busy_share: f64,
    generator_delay_ms: Option<Spread>,
    generator_was_bottleneck: bool,
    warnings: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
struct Spread {
    p50: f64,
    p99: f64,
    max: f64,
}

impl Spread {
    fn of(Times(micros): &Times) -> Option<Self> {
        let [p50, p99, max] = [0.5, 0.99, 1.0].map(|share| micros.value_at_quantile(share) as f64 / 1e3);
        (!micros.is_empty()).then_some(Self { p50, p99, max })
    }

    fn words(self) -> String {
        format!("p50 {:.1} ms, p99 {:.1} ms, max {:.1} ms", self.p50, self.p99, self.max)
    }
}

fn per(amount: f64, count: u64) -> Option<f64> {
    (count > 0).then(|| amount / count as f64)
}

impl Results {
    pub(super) fn new(target: &Target, options: &Bench, run: &Run, counters: &Counters) -> Self {
        let (seconds, due) = (run.time.as_secs_f64(), counters.due(run.clients, run.time));
        let samples = counters.samples.values().map(|sample| sample.bytes_and_axles(options.frames));
        let [bytes, axles] = samples.fold([0, 0], |sum, sample| [sum[0] + sample[0], sum[1] + sample[1]]);
        let [idle, before, after] = run.usage;
        let growth = |from: Option<f64>, to: Option<f64>| Some((to? - from?).max(0.0));
        let (cpu, memory) =
            (growth(before.cpu_seconds, after.cpu_seconds), growth(idle.resident_bytes, after.resident_bytes));
        let (busy, delay) = ((run.busy.as_secs_f64() / seconds).min(1.0), Spread::of(&counters.own_delay));
        let half_a_tick_ms = 500.0 / f64::from(target.tick_rate);
        let mut results = Self {
            layout: target.id.clone(),
            throwaway: target.is_own,
            tick_rate: target.tick_rate,
            frames: options.frames,
            area_size: options.area_size,
            clients: run.clients,
            seconds,
            frames_due: due,
            frames_delivered: counters.frames,
            delivered_share: per(counters.frames as f64, due),
            bytes_per_frame: per(counters.bytes as f64, counters.frames),
            bytes_per_moving_axle: per(bytes as f64, axles as u64),
            gap_ms: Spread::of(&counters.gaps),
            lateness_ms: Spread::of(&counters.lateness),
            commands_sent: counters.commands,
            commands_accepted: counters.replies.0.len(),
            reply_ms: Spread::of(&counters.replies),
            server_cores: cpu.map(|cpu| cpu / seconds),
            server_cpu_micros_per_frame: cpu.and_then(|cpu| per(cpu * 1e6, counters.frames)),
            server_bytes_per_connection: memory.and_then(|memory| per(memory, run.clients.into())),
            generator_busy_share: busy,
            generator_delay_ms: delay,
            generator_was_bottleneck: busy > MOST_BUSY || delay.is_some_and(|delay| delay.p99 > half_a_tick_ms),
            warnings: Vec::new(),
        };
        results.warnings = results.warnings(options, run, counters);
        results
    }

    fn warnings(&self, options: &Bench, run: &Run, counters: &Counters) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(limit) = &run.limit {
            warnings.push(format!("only {} of {} clients could join: {limit}", run.clients, options.clients));
        }
        if self.generator_was_bottleneck {
            let advice = "use fewer clients, or run it on cores of its own";
            warnings.push(format!(
                "the generator was itself a bottleneck, so the server may be better than this: {advice}"
            ));
        }
        if counters.frames == 0 {
            warnings.push("no frames came: a layout sends them only while a train or a car moves".into());
        }
        let unanswered = counters.commands - counters.refused - self.commands_accepted;
        if unanswered > 0 {
            warnings.push(format!("{} had no reply", count(unanswered as usize, "command")));
        }
        warnings.extend(
            counters.failures.iter().map(|(what, &times)| format!("{}, {what}", count(times as usize, "time"))),
        );
        warnings
    }

    pub(super) fn print(&self) -> Result<()> {
        let made = if self.throwaway { ", made for this run" } else { "" };
        let area = self.area_size.map_or("the whole layout".into(), |side| format!("areas {side} m wide"));
        let command = if self.throwaway { "throttle" } else { "ping" };
        let (delivered, due) = (self.frames_delivered, self.frames_due);
        let per_axle =
            self.bytes_per_moving_axle.map(|bytes| format!(", {bytes:.2} a moving axle")).unwrap_or_default();
        let commands =
            format!("{} of {} accepted", self.commands_accepted, count(self.commands_sent as usize, command));
        let cpu = self.server_cpu_micros_per_frame.zip(self.server_cores);
        let delay = self.generator_delay_ms.map(|it| format!(", late by {:.1} ms at p99", it.p99)).unwrap_or_default();
        let clients = format!("{} for {:.0} s, with {} frames of {area}", self.clients, self.seconds, self.frames);
        let memory = self.server_bytes_per_connection.map(|it| format!("{:.1} KiB a connection", it / 1024.0));
        fields([
            ("Layout", Some(format!("{}{made}, at {} ticks a second", self.layout, self.tick_rate))),
            ("Clients", Some(clients)),
            ("Delivered", self.delivered_share.map(|it| format!("{:.2}%, {delivered} of {due} frames", it * 100.0))),
            ("Bytes", self.bytes_per_frame.map(|bytes| format!("{bytes:.0} a frame{per_axle}"))),
            ("Gaps", self.gap_ms.map(Spread::words)),
            ("Lateness", self.lateness_ms.map(Spread::words)),
            ("Commands", Some(commands).filter(|_| self.commands_sent > 0)),
            ("Replies", self.reply_ms.map(Spread::words)),
            ("Server CPU", cpu.map(|(micros, cores)| format!("{micros:.1} µs a frame, {cores:.2} cores"))),
            ("Server memory", memory),
            ("Generator", Some(format!("{:.0}% busy{delay}", self.generator_busy_share * 100.0))),
        ])?;
        self.warnings.iter().try_for_each(|warning| line(format_args!("Warning: {warning}.")))
    }
}
