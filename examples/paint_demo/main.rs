//! Paints the built-in demo's pictures into `assets/demo/` as indexed PNGs.
//!
//! `cargo run --release --example paint_demo [SHOT...]` paints the named shots, or all of them.
//! `build_demo` then compiles that folder into the game that the player embeds.

mod math;
mod models;
mod noise;
mod palette;
mod reel;
mod render;
#[path = "../../src/game/substitute/sheet.rs"]
mod sheet;
mod shots;

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let names = shots::ALL.map(|(name, ..)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("there is no shot {unknown}; choose from {}", names.join(", ")).into());
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/demo");
    for (name, colours, paint) in shots::ALL {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            let frames = paint();
            reel::save(&folder.join(name), &frames, colours)?;
            eprintln!("{name}: {} frames", frames.len());
        }
    }
    Ok(())
}
