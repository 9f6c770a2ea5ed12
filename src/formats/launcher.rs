//! The music drivers' tables and the tune lists in `START.EXE` (`docs/formats/osl.md`, sections 3
//! to 6, and `docs/formats/audio.md`, section 3).

use std::array::from_fn;

use super::osl::{CHANNELS, Device};
use super::{FormatError, cp437};

/// The size of the only launcher whose layout is published, that of version 2.05.
const SIZE: usize = 36_288;
/// How many patches the FM and SCC drivers hold.
pub(crate) const PATCHES: usize = 100;
/// How many voices the OPL2 has.
pub(crate) const FM_VOICES: usize = 9;

/// What the music needs from the launcher. The default is a built-in stand-in with no tune lists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Launcher {
    pub(crate) fm: FmData,
    pub(crate) scc: SccData,
    pub(crate) lapc: LapcData,
    tune_lists: Vec<(Device, Vec<String>)>,
}

impl Launcher {
    /// Reads the launcher of version 2.05, and refuses any other.
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let unknown =
            |why: String| FormatError::unsupported(format!("not the launcher of TFX 2.05: {why}"));
        if bytes.len() != SIZE {
            return Err(unknown(format!("it has {} bytes, not {SIZE}", bytes.len())));
        }
        let driver = |base: usize, device: Device| match bytes[base..] {
            [code, 0, ..] if code == device as u8 => Ok(&bytes[base..]),
            _ => Err(unknown(format!("there is no {device} driver at offset {base}"))),
        };
        let lists = [(Device::Lapc, 0x4F6E), (Device::Fm, 0x50F5), (Device::Scc, 0x52A0)];
        Ok(Self {
            fm: FmData::read(driver(0x57B0, Device::Fm)?),
            scc: SccData::read(driver(0x6890, Device::Scc)?),
            lapc: LapcData::read(driver(0x7120, Device::Lapc)?),
            tune_lists: lists
                .into_iter()
                .filter_map(|(device, at)| Some((device, tune_list(&bytes[at..])?)))
                .collect(),
        })
    }

    /// The paths of a device's tunes by number, exactly as listed, if the launcher has such a list.
    pub fn tune_list(&self, device: Device) -> Option<&[String]> {
        self.tune_lists.iter().find(|list| list.0 == device).map(|list| list.1.as_slice())
    }
}

fn tune_list(bytes: &[u8]) -> Option<Vec<String>> {
    let paths = bytes.split(|&byte| byte == 0).take_while(|path| path.starts_with(b"tunes\\"));
    let list: Option<Vec<_>> =
        paths.take(32).map(|path| (path.len() <= 64).then(|| cp437::decode(path))).collect();
    list.filter(|list| !list.is_empty())
}

fn bytes_at<const N: usize>(driver: &[u8], at: usize) -> [u8; N] {
    from_fn(|index| driver[at + index])
}

fn words_at<const N: usize>(driver: &[u8], at: usize) -> [u16; N] {
    from_fn(|index| u16::from_le_bytes(bytes_at(driver, at + 2 * index)))
}

/// The used bytes of an FM instrument: five for the modulator, five for the carrier, and feedback.
pub(crate) type FmPatch = [u8; 11];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FmData {
    pub reset_values: [u8; 256],
    /// The octave in the top four bits, the F-number in the low ten.
    pub notes: [u16; 256],
    pub patch_numbers: [u8; CHANNELS],
    pub loudness: [u8; CHANNELS],
    pub patches: [FmPatch; PATCHES],
    pub modulator_slots: [u8; FM_VOICES],
    pub carrier_slots: [u8; FM_VOICES],
    /// Twice the semitone of an F-number, by twenties from 343.
    pub steps: [u16; 16],
    /// Five octaves of F-numbers, for bending.
    pub ladder: [u16; 60],
}

impl FmData {
    fn read(driver: &[u8]) -> Self {
        Self {
            reset_values: bytes_at(driver, 0x1BC),
            notes: words_at(driver, 0x3BC),
            patch_numbers: bytes_at(driver, 0x615),
            loudness: bytes_at(driver, 0x699),
            patches: from_fn(|number| bytes_at(driver, 0x743 + 16 * number)),
            modulator_slots: bytes_at(driver, 0xE0F),
            carrier_slots: bytes_at(driver, 0xE25),
            steps: words_at(driver, 0xF3E),
            ladder: words_at(driver, 0xF5E),
        }
    }
}

impl Default for FmData {
    fn default() -> Self {
        const SCALE: [u16; 12] = [343, 364, 385, 408, 433, 459, 486, 515, 546, 579, 614, 650];
        let modulator_slots = [0, 1, 2, 8, 9, 10, 16, 17, 18];
        Self {
            reset_values: from_fn(|register| if register == 1 { 0x20 } else { 0 }),
            notes: from_fn(|entry| match entry {
                0..=95 => 0x1000 * (entry as u16 / 12) + SCALE[entry % 12],
                96 => 0xFF0A,
                97..=243 => 0x7000 + SCALE[entry % 12],
                _ => SCALE[entry - 244],
            }),
            patch_numbers: [0; CHANNELS],
            loudness: [127; CHANNELS],
            patches: [FmPatch::default(); PATCHES],
            modulator_slots,
            carrier_slots: modulator_slots.map(|slot| slot + 3),
            steps: [0, 2, 4, 6, 8, 10, 0, 12, 14, 0, 16, 18, 0, 20, 0, 22],
            ladder: from_fn(|rung| (SCALE[rung % 12] << (rung / 12)) / 4),
        }
    }
}

/// A Roland message without its checksum and end byte, for the driver to fill in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Template {
    pub header: Vec<u8>,
    /// Three address bytes, then data.
    pub body: Vec<u8>,
}

impl Template {
    /// A "data set" message to a device of the given model, with a body made of `parts`.
    fn built_in(model: u8, parts: &[&[u8]]) -> Self {
        Self { header: vec![0xF0, 0x41, 0x10, model, 0x12], body: parts.concat() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SccPatch {
    pub bank: u8,
    pub program: u8,
    pub rhythm: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SccData {
    pub reset: Template,
    pub master: Template,
    pub reserve: Template,
    pub receive: Template,
    pub reverb: Template,
    pub chorus: Template,
    pub drums: Template,
    pub melodic: Template,
    pub parameter: Template,
    pub patches: [SccPatch; PATCHES],
}

impl SccData {
    fn read(driver: &[u8]) -> Self {
        let template = |at: usize| Template {
            header: driver[at..][..5].to_vec(),
            body: driver[at + 6..][..3 + usize::from(driver[at + 5])].to_vec(),
        };
        Self {
            reset: template(0x182),
            master: template(0x18C),
            reserve: template(0x198),
            receive: template(0x1B1),
            reverb: template(0x1CE),
            chorus: template(0x1DE),
            drums: template(0x212),
            melodic: template(0x21C),
            parameter: template(0x7B0),
            patches: from_fn(|number| {
                let [bank, program, rhythm] = bytes_at(driver, 0x3FE + 4 * number);
                SccPatch { bank, program, rhythm: rhythm == 1 }
            }),
        }
    }
}

impl Default for SccData {
    fn default() -> Self {
        let template = |parts: &[&[u8]]| Template::built_in(0x42, parts);
        Self {
            reset: template(&[&[0x40, 0x00, 0x7F], &[0]]),
            master: template(&[&[0x40, 0x00, 0x04], &[0x7F, 0x40, 0x40]]),
            reserve: template(&[&[0x40, 0x01, 0x10], &[2, 6], &[2; 8], &[0; 6]]),
            receive: template(&[&[0x40, 0x10, 0x02], &[0]]),
            reverb: template(&[&[0x40, 0x01, 0x30], &[4, 4, 0, 0x40, 0x40, 0, 0]]),
            chorus: template(&[&[0x40, 0x01, 0x38], &[2, 0, 0x40, 8, 0x50, 3, 0x13, 0]]),
            drums: template(&[&[0x40, 0x10, 0x15], &[1]]),
            melodic: template(&[&[0x40, 0x10, 0x15], &[0]]),
            parameter: template(&[&[0x40, 0x01, 0x30], &[0]]),
            patches: [SccPatch::default(); PATCHES],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LapcData {
    pub running_status: u8,
    pub system: Template,
    pub partial: Template,
    pub common: Template,
    pub patch: Template,
    pub reverb: Template,
    pub reset: Template,
}

impl LapcData {
    fn read(driver: &[u8]) -> Self {
        let counted = |at: usize| driver[at + 1..][..usize::from(driver[at])].to_vec();
        let template = |at: usize| {
            let header = counted(at);
            Template { body: counted(at + 1 + header.len()), header }
        };
        Self {
            running_status: driver[0x1F0],
            system: template(0x20F),
            partial: template(0x22E),
            common: template(0x272),
            patch: template(0x280),
            reverb: template(0x292),
            reset: template(0x2BD),
        }
    }
}

impl Default for LapcData {
    fn default() -> Self {
        let template = |parts: &[&[u8]]| Template::built_in(0x16, parts);
        let partial_reserve = [3, 10, 6, 4, 3, 0, 0, 0, 6];
        let channels = [0, 1, 2, 3, 4, 5, 6, 7, 9];
        Self {
            running_status: 0,
            system: template(&[&[0x10, 0x00, 0x01], &[0, 5, 3], &partial_reserve, &channels]),
            partial: template(&[&[0x08], &[0; 2 + 58]]),
            common: template(&[&[0x08], &[0; 2 + 4]]),
            patch: template(&[&[0x05], &[0; 2 + 8]]),
            reverb: template(&[&[0x10, 0x00, 0x01], &[0; 3]]),
            reset: template(&[&[0x7F, 0x00, 0x00], &[1]]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_ends_at_other_text_or_after_32_paths() {
        assert_eq!(
            tune_list(b"tunes\\a \0tunes\\b\0tfx\0tunes\\c\0").unwrap(),
            ["tunes\\a ", "tunes\\b"]
        );
        assert_eq!(tune_list(&b"tunes\\a\0".repeat(40)).unwrap().len(), 32);
    }

    #[test]
    fn an_empty_list_or_a_long_path_is_no_list() {
        assert_eq!(tune_list(b"other\0"), None);
        assert_eq!(tune_list(&b"tunes\\".repeat(11)), None);
    }
}
