//! Compiles the demo's sources in `assets/demo/` into the game folder that the player embeds.
//!
//! `cargo run --example build_demo` does what `retrace build assets/demo -o assets/demo-game` does,
//! through the library.

use std::error::Error;
use std::fs;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    let built = retrace::script::build(&assets.join("demo"), None)?;
    for warning in &built.warnings {
        eprintln!("warning: {warning}");
    }
    for (name, bytes) in &built.files {
        fs::write(assets.join("demo-game").join(name), bytes)?;
        eprintln!("{name}: {} bytes", bytes.len());
    }
    Ok(())
}
