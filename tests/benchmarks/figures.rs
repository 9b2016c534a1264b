//! What the benchmarks share in working out and judging their figures.

use std::process::ExitCode;
use std::time::Instant;

pub fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

pub fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

/// A benchmark fails unless it has met all of its targets.
pub fn exit_code(targets_met: &[bool]) -> ExitCode {
    if targets_met.contains(&false) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}
