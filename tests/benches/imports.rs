//! The cost of importing a plan, from its bytes to a world with its warnings, at two sizes.
#![allow(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::fmt::Write;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};

/// The server's, since allocating is a good part of an import.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PIECES_PER_LINE: usize = 100;

/// Lines of straights that climb, with a small gap at every joint.
fn plan(pieces: usize) -> String {
    let mut plan = "VERSION 12\nSCALE HO\n".to_owned();
    for index in 0..pieces {
        let (id, along) = (index + 1, index % PIECES_PER_LINE);
        let (x, y) = (along as f64 * 9.0, (index / PIECES_PER_LINE * 3) as f64 + (index % 2) as f64 * 0.05);
        let west = if along == 0 { format!("E {x} {y} 270 1 0 0 0") } else { format!("T {} {x} {y} 270", id - 1) };
        let east = match along + 1 {
            PIECES_PER_LINE => format!("E {} {y} 90 1 0 0 9", x + 9.0),
            _ => format!("T {} {} {y} 90", id + 1, x + 9.0),
        };
        writeln!(plan, "STRAIGHT {id} 0 0 0 0 HO 2\n\t{west}\n\t{east}\n\tEND$SEGS").unwrap();
    }
    plan + "END$TRACKS\n"
}

fn imports(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("import");
    group.sample_size(10);
    for pieces in [2_000, 20_000] {
        let plan = plan(pieces);
        group.bench_function(BenchmarkId::from_parameter(pieces), |bench| {
            bench.iter(|| highball_formats::load(plan.as_bytes(), true, None).unwrap());
        });
    }
}

criterion_group!(benches, imports);
criterion_main!(benches);
