//! Writes `assets/demo-page.bin`, the demo as the browser version carries it. It needs `xz`.
//!
//! Each part is its start and its end in `DID.DAT` and its own size, as 32-bit numbers, and then a
//! `.lzma` stream. `src/game/demo/compact.rs` reads them.

use std::error::Error;
use std::fs;
use std::io::{Seek, Write};
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use retrace::formats::{Animation, Archive, PIXELS, ra};

/// In the order that the film needs them.
const ANIMATIONS: [&str; 9] =
    ["dawn", "title", "map", "takeoff", "patrol", "canyon", "cockpit", "strike", "homeward"];

fn main() -> Result<(), Box<dyn Error>> {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    let mut bytes = fs::read(assets.join("demo-game/DID.DAT"))?;
    let (archive, mut parts) = (Archive::parse(&bytes)?, Vec::new());
    for name in ANIMATIONS {
        let place = archive.find(&format!("anim\\{name}.256")).ok_or(name)?.range();
        let animation = Animation::parse(&ra::unpack(&bytes[place.clone()])?)?;
        let (mut content, mut picture) = (animation.palette().levels().to_vec(), [0; PIXELS]);
        for frame in 0..animation.stored() {
            animation.apply(frame, &mut picture);
            content.extend(picture);
        }
        bytes[place.clone()].fill(0);
        parts.extend(part(place, &content)?);
    }
    Ok(fs::write(assets.join("demo-page.bin"), [part(0..bytes.len(), &bytes)?, parts].concat())?)
}

fn part(place: Range<usize>, content: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut input = tempfile::tempfile()?;
    input.write_all(content)?;
    input.rewind()?;
    let settings = "--lzma1=dict=4MiB,lc=4,pb=0,nice=273,depth=200";
    let xz = Command::new("xz").args(["--format=lzma", settings]).stdin(input).output()?;
    if !xz.status.success() {
        return Err(String::from_utf8_lossy(&xz.stderr).into());
    }
    let numbers = [place.start, place.end, xz.stdout.len()].map(|it| (it as u32).to_le_bytes());
    Ok([numbers.as_flattened(), &xz.stdout].concat())
}
