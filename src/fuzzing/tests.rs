//! The fuzz targets on their seeds, and on seeded mutations of those.

use std::fs;
use std::path::Path;

use fastrand::Rng;

use super::{TARGETS, run, samples};
use crate::testing::cases;
use crate::testing::damage::mutate;

const MUTANTS: usize = 120;

fn assert_survives(name: &str) {
    let mut rng = Rng::with_seed(1993);
    let samples = samples::of(name);
    assert!(!samples.is_empty());
    let mutants: Vec<_> =
        samples.iter().cycle().take(MUTANTS).map(|it| mutate(it, &mut rng)).collect();
    for (number, input) in samples.iter().chain(&mutants).enumerate() {
        assert!(std::panic::catch_unwind(|| run(name, input)).is_ok(), "input {number}");
    }
}

cases! {
    mod survives_its_samples_and_their_mutants: assert_survives for TARGETS.map(|(name, _)| (name, name));
    animation archive audio avi battle_isle ccd chd config container cue ecm executable graph ilbm input iso launcher lz menu
    picture pilot png ra script source timing tpwm trace tune zmbv
}

#[test]
fn every_parser_has_a_fuzz_target() {
    let fuzz = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz");
    let manifest = fs::read_to_string(fuzz.join("Cargo.toml")).unwrap();
    for (name, _) in TARGETS {
        let path = format!("fuzz_targets/{name}.rs");
        let source = fs::read_to_string(fuzz.join(&path)).unwrap();
        assert!(manifest.contains(&path) && source.contains(&format!("\"{name}\"")), "{name}");
    }
}

#[test]
#[ignore = "not a test: fuzz/run calls it"]
fn write_the_fuzzers_seeds() {
    let corpus =
        std::env::var_os("RETRACE_CORPUS").expect("RETRACE_CORPUS names the folder to write");
    for (name, _) in TARGETS {
        let folder = Path::new(&corpus).join(name);
        fs::create_dir_all(&folder).unwrap();
        for (number, sample) in samples::of(name).iter().enumerate() {
            fs::write(folder.join(format!("seed-{number}")), sample).unwrap();
        }
    }
}
