//! Puts real servers under load, and writes that and criterion's latest figures into `docs/reference/performance.md` and its chart.
//! `tests/measure` runs it last.
#![allow(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

mod chart;
mod clubs;
mod fan_out;
mod process;

use std::{fs, path::Path, process::Command};

use highball_tests::{ADMIN, Server, program};
use serde_json::Value;

/// What each is called, and the arguments of `highball bench`.
const CROWDS: [(&str, &str); 7] = [
    ("A club: 30 viewers, 200 axles", "--clients 30 --drivers 5"),
    ("1,000 viewers, 200 axles", "--clients 1000 --drivers 10"),
    ("2,500 viewers, 200 axles", "--clients 2500 --drivers 10"),
    ("50 viewers, 4,000 axles", "--clients 50 --trains 100 --axles 40"),
    ("The same in bincode", "--clients 50 --trains 100 --axles 40 --frames bincode"),
    ("50 viewers, 2,000 cars", "--clients 50 --trains 1 --cars 2000"),
    ("20 viewers of parts of 1,000,000 axles", "--clients 20 --drivers 5 --trains 5000 --axles 200 --area-size 500"),
];

/// To two or three digits.
fn figure(value: f64) -> String {
    format!("{value:.*}", if value < 1.0 { 2 } else { usize::from(value < 30.0) })
}

/// The median of a criterion benchmark, in nanoseconds.
fn nanos(name: &str) -> f64 {
    let criterion = program("highball").ancestors().nth(2).unwrap().join("criterion");
    let estimates = fs::read(criterion.join(name).join("new/estimates.json")).expect("run tests/measure");
    serde_json::from_slice::<Value>(&estimates).unwrap()["median"]["point_estimate"].as_f64().unwrap()
}

/// Replaces the rows of the first table under a heading.
fn fill(page: &mut String, heading: &str, rows: impl IntoIterator<Item = Vec<String>>) {
    let after = |from: usize, text: &str| from + page[from..].find(text).unwrap() + text.len();
    let start = after(after(0, &format!("## {heading}\n")), "---|\n");
    let rows: String = rows.into_iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    page.replace_range(start..after(start - 1, "\n\n") - 1, &rows);
}

fn row(label: &str, values: impl IntoIterator<Item = f64>) -> Vec<String> {
    [label.to_owned()].into_iter().chain(values.into_iter().map(figure)).collect()
}

/// Each on a fresh server. The columns are those of the page.
async fn crowd(arguments: &str) -> [f64; 7] {
    let server = Server::start().await;
    let mut bench = Command::new(program("highball"));
    bench.args(["--server", &server.url, "--token", ADMIN, "--json", "bench", "--seconds", "8"]);
    let output = bench.args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    println!("{arguments}: {}", report["warnings"]);

    let number = |pointer: &str| report.pointer(pointer).and_then(Value::as_f64).unwrap();
    let bits = 8.0 * number("/bytesPerFrame") * number("/tickRate");
    let [delivered, cores] = ["/deliveredShare", "/serverCores"].map(|share| 100.0 * number(share));
    [
        delivered,
        number("/latenessMs/p50"),
        number("/latenessMs/p99"),
        cores,
        process::mebibytes(server.pid(), "VmHWM"),
        number("/bytesPerMovingAxle"),
        bits / 1e3,
    ]
}

#[tokio::main]
async fn main() {
    rlimit::increase_nofile_limit(10_000).unwrap();
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/reference");
    let mut page = fs::read_to_string(docs.join("performance.md")).unwrap();

    let mut crowds = Vec::new();
    for (name, arguments) in CROWDS {
        crowds.push((name, crowd(arguments).await));
    }
    fill(&mut page, "Under load", crowds.iter().map(|(name, figures)| row(name, *figures)));
    fill(&mut page, "Many clubs", clubs::measure().await.map(|(name, figures)| row(name, figures)));
    let [highball, bare, ratio] = fan_out::measure().await;
    fill(&mut page, "A frame, for each client", [vec![figure(highball), figure(bare), format!("{ratio:.2}")]]);

    let moves = [(100_000, 20), (100_000, 200), (1_000_000, 200)].map(|(axles, each)| {
        let size = format!("{axles} axles in trains of {each}");
        (format!("Moving {size}"), nanos(&format!("move/{size}")) / f64::from(axles))
    });
    let kernels = ["scalar", "portable kernel", "best kernel", "move, best kernel and pack"];
    let kernels = kernels.map(|name| (format!("Transforming: {name}"), nanos(&format!("transform/{name}")) / 20_000.0));
    fill(&mut page, "An axle", moves.iter().chain(&kernels).map(|(name, nanos)| row(name, [*nanos])));

    let micros = |label: &str, name: &str| row(label, [nanos(name) / 1e3]);
    let cars = ["200 cars on 8 km", "200 cars on 80 km", "2000 cars on 80 km"]
        .map(|it| micros(&format!("A tick of {it}"), &format!("traffic/tick/{it}")));
    let places = [800, 8_000, 80_000]
        .map(|it| micros(&format!("Finding a place on {it} m of road"), &format!("traffic/find a place/{it} m")));
    let trains =
        [100, 1_000].map(|it| micros(&format!("A tick of {it} trains on autopilot"), &format!("autopilot/{it}")));
    fill(&mut page, "Traffic and autopilot", cars.into_iter().chain(places).chain(trains));
    let edit = |name| {
        row(&format!("`{name}`"), [200, 20_000].map(|pieces| nanos(&format!("edit and undo/{name}/{pieces}")) / 1e3))
    };
    fill(&mut page, "An edit and its undo", ["extend", "removePiece", "connect", "insertTurnout"].map(edit));
    fill(
        &mut page,
        "An import",
        [[2_000, 20_000].map(|pieces| figure(nanos(&format!("import/{pieces}")) / 1e6)).to_vec()],
    );
    fs::write(docs.join("performance.md"), page).unwrap();

    let column = |index: usize| crowds.iter().map(|(name, figures)| ((*name).to_owned(), figures[index])).collect();
    let charts = [
        ("CPU, in % of a core", column(3)),
        ("Lateness at p99, in ms", column(2)),
        ("Nanoseconds for an axle", kernels[..3].to_vec()),
    ];
    fs::write(docs.join("performance.svg"), chart::svg(&charts)).unwrap();
}
