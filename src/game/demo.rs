//! The built-in demo: a game folder in the real formats, which `examples/build_demo.rs` compiles
//! from the sources in `assets/demo/`.

#[cfg(any(test, target_family = "wasm"))]
pub(crate) mod compact;

use super::DEMO;
use super::source::{Blob, Source};

pub(super) fn source() -> Source {
    let file = |name: &str, bytes: &[u8]| Blob::from_bytes(&format!("{DEMO}/{name}"), bytes.into());
    #[cfg(not(target_family = "wasm"))]
    let archive = file("DID.DAT", include_bytes!("../../assets/demo-game/DID.DAT"));
    #[cfg(target_family = "wasm")]
    let archive = compact::archive(&format!("{DEMO}/DID.DAT"));
    let batch = file("TFX.BAT", include_bytes!("../../assets/demo-game/TFX.BAT"));
    Source::from_blobs(DEMO, [archive, batch].map(|blob| (blob.file_name().into(), blob)))
}
