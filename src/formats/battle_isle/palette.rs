//! `.PAL` files: one or more palettes, of six or eight bits a level, with nothing to say which.

use super::BattleIsleFault;
use crate::formats::Palette;
use crate::formats::ilbm::Colours;

/// The palettes of one file.
pub(crate) struct PaletteFile {
    /// The depth as stored. The palettes are widened to eight bits.
    pub(crate) bits: u8,
    pub(crate) palettes: Vec<Colours>,
}

pub(crate) fn parse(bytes: &[u8]) -> Result<PaletteFile, BattleIsleFault> {
    let (palettes @ [_, ..], []) = bytes.as_chunks::<{ Palette::BYTES }>() else {
        return Err(BattleIsleFault::PaletteLength(bytes.len()));
    };
    let eight_bit =
        |levels: &[u8; Palette::BYTES]| std::array::from_fn(|index| levels.as_chunks().0[index]);
    Ok(if bytes.iter().any(|&level| level > 63) {
        PaletteFile { bits: 8, palettes: palettes.iter().map(eight_bit).collect() }
    } else {
        PaletteFile {
            bits: 6,
            palettes: palettes.iter().map(|&levels| Palette::new(levels).rgb8()).collect(),
        }
    })
}
