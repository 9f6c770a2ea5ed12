//! The benchmarks behind `docs/performance.md`.
//!
//! `cargo bench` runs them all, and `cargo bench -- WORD` those whose names hold the word.
//! `cargo bench -- once` gives only the figures that are taken from a single run, such as peak memory.
//! `cargo bench -- compare` gives only those of `compare`.
//! `RETRACE_BASELINE=PROGRAM cargo bench` gives only the times of commands beside those of another build.
//! `cargo bench -- window` plays in a real window instead, in turn with that other build if there is one.
//! `cargo test --bench speed` runs each at a small size, to show that it works.

mod beside;
mod career;
mod commands;
mod decoders;
mod discs;
mod games;
mod once;
mod playback;
mod window;

/// The video codec is no part of the library's interface, so it is compiled here once more.
#[path = "../../src/formats"]
#[allow(dead_code, unused_imports)]
mod formats {
    mod error;
    pub mod zmbv;
    pub use error::FormatError;
}

use std::path::Path;
use std::time::Duration;

use criterion::Criterion;

use games::Size;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    let size = if has("--bench") { Size::REAL } else { Size::SMALL };
    let baseline = std::env::var_os("RETRACE_BASELINE");
    let baseline = baseline.as_deref().map(Path::new);
    if has("window") {
        return window::report(&Vec::from_iter(
            [Path::new(commands::PROGRAM)].into_iter().chain(baseline),
        ));
    }
    if let Some(baseline) = baseline {
        return beside::report(baseline, size);
    }

    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .sample_size(20)
        .configure_from_args();
    decoders::bench(&mut criterion);
    playback::bench(&mut criterion, size);
    commands::bench(&mut criterion, size);
    criterion.final_summary();

    if has("once") || arguments.iter().all(|argument| argument == "--bench") {
        once::report(size);
    } else if has("compare") {
        once::export_and_compare(&games::Folder::long_film(), size);
    }
}
