//! The built-in demo: a game folder in the real formats, which `examples/build_demo.rs` compiles
//! from the sources in `assets/demo/`.

use std::collections::BTreeMap;

const FILES: [(&str, &[u8]); 2] = [
    ("DID.DAT", include_bytes!("../../assets/demo-game/DID.DAT")),
    ("TFX.BAT", include_bytes!("../../assets/demo-game/TFX.BAT")),
];

/// The folder's files, by name.
pub(crate) fn files() -> BTreeMap<String, Vec<u8>> {
    FILES.into_iter().map(|(name, bytes)| (name.into(), bytes.into())).collect()
}
