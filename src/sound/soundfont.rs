//! The Sound Canvas stream through a SoundFont (`docs/formats/osl.md`, section 5.4).

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustysynth::{SoundFont, Synthesizer, SynthesizerSettings};

use super::StereoFrame;
use super::signal::{ChannelMessage, controller, status};
use crate::formats::osl::CHANNELS;
use crate::{Error, Result};

const HOW_TO_GET_ONE: &str = "name a General MIDI .sf2 file with --soundfont, or install one \
    (on Debian and Ubuntu: sudo apt install fluid-soundfont-gm, or the smaller timgm6mb-soundfont)";
const DRUM_BANK: i32 = 128;
const BLOCK: usize = 64;

/// Loads the SoundFont at `path`, or else the best one that is installed.
pub(super) fn load(path: Option<&Path>) -> Result<Arc<SoundFont>> {
    let path = path.map(Path::to_owned).or_else(|| find_in(&usual_folders())).ok_or_else(|| {
        Error::new("Sound Canvas tunes need a SoundFont, and none is installed")
            .with_hint(HOW_TO_GET_ONE)
    })?;
    read(&path).map_err(|cause| Error::in_file(path.display(), cause).with_hint(HOW_TO_GET_ONE))
}

fn read(path: &Path) -> io::Result<Arc<SoundFont>> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        io::Error::other(format!("not a SoundFont 2 file that can be played: {cause}"))
    };
    let mut file = BufReader::new(File::open(path)?);
    let size = file.get_ref().metadata()?.len();
    check_chunks(&mut file, size).map_err(|cause| unreadable(&cause))?;
    file.rewind()?;
    SoundFont::new(&mut file).map(Arc::new).map_err(|cause| unreadable(&cause))
}

/// The synthesiser reserves memory on each chunk's claim of size, so those are checked first.
fn check_chunks(file: &mut (impl Read + Seek), size: u64) -> io::Result<()> {
    let mut position = 0;
    while position + 8 <= size {
        let mut header = [0; 8];
        file.read_exact(&mut header)?;
        let [id @ .., a, b, c, d] = header;
        let len = u32::from_le_bytes([a, b, c, d]);
        if position == 0 && &id != b"RIFF" {
            return Err(io::Error::other("it does not begin with \"RIFF\""));
        }
        if position + 8 + u64::from(len) > size {
            return Err(io::Error::other("it is cut short"));
        }
        // A list is entered, after its four letters of type; any other chunk is passed over.
        let skip = if matches!(&id, b"RIFF" | b"LIST") { 4 } else { len };
        file.seek_relative(skip.into())?;
        position += 8 + u64::from(skip);
    }
    Ok(())
}

fn usual_folders() -> Vec<PathBuf> {
    let home = etcetera::home_dir().unwrap_or_default();
    let personal =
        [".local/share/soundfonts", ".local/share/sounds/sf2", "Library/Audio/Sounds/Banks"];
    let shared = [
        "/usr/share/soundfonts",
        "/usr/share/sounds/sf2",
        "/usr/local/share/soundfonts",
        "/opt/homebrew/share/soundfonts",
        "C:\\soundfonts",
    ];
    let folders =
        personal.map(|folder| home.join(folder)).into_iter().chain(shared.map(PathBuf::from));
    folders.filter(|folder| folder.is_absolute()).collect()
}

/// The first folder's default SoundFont, or else one that calls itself General MIDI, or else any.
fn find_in(folders: &[PathBuf]) -> Option<PathBuf> {
    folders.iter().find_map(|folder| {
        let paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
        let ranked = paths.filter_map(|path| {
            let name = path.file_name()?.to_string_lossy().to_lowercase();
            let rank = (!name.starts_with("default"), !name.contains("gm"));
            (name.ends_with(".sf2") && path.is_file()).then_some((rank, path))
        });
        ranked.min().map(|(_, path)| path)
    })
}

/// A synthesiser on which any channel can play drums, and channel 9 is not special.
pub(super) struct SoundCanvas {
    synthesizer: Synthesizer,
    banks: [u8; CHANNELS],
    drums: [bool; CHANNELS],
}

impl SoundCanvas {
    pub fn new(font: &Arc<SoundFont>, rate: u32) -> Result<Self> {
        let settings = SynthesizerSettings::new(rate as i32);
        let synthesizer = Synthesizer::new(font, &settings).map_err(Error::new)?;
        let mut canvas = Self { synthesizer, banks: [0; CHANNELS], drums: [false; CHANNELS] };
        canvas.reset();
        Ok(canvas)
    }

    pub fn reset(&mut self) {
        self.synthesizer.reset();
        self.banks = [0; CHANNELS];
        (0..CHANNELS as u8).for_each(|channel| self.set_drums(channel, false));
    }

    pub fn set_drums(&mut self, channel: u8, drums: bool) {
        let index = usize::from(channel);
        self.drums[index] = drums;
        let bank = if drums { DRUM_BANK } else { self.banks[index].into() };
        // The synthesiser adds the drum bank to whatever its own percussion channel is given.
        let added = if index == Synthesizer::PERCUSSION_CHANNEL { DRUM_BANK } else { 0 };
        self.process(channel, status::CONTROL, controller::BANK, bank - added);
    }

    pub fn send(&mut self, message: ChannelMessage) {
        let ChannelMessage { status, channel, data } = message;
        match (status, data) {
            _ if !message.is_valid() => {}
            (status::CONTROL, [controller::BANK, bank]) => {
                self.banks[usize::from(channel)] = bank;
                self.set_drums(channel, self.drums[usize::from(channel)]);
            }
            (_, [first, second]) => self.process(channel, status, first, second.into()),
        }
    }

    pub fn add_to(&mut self, frames: &mut [StereoFrame]) {
        let (mut left, mut right) = ([0.0; BLOCK], [0.0; BLOCK]);
        for block in frames.chunks_mut(BLOCK) {
            self.synthesizer.render(&mut left[..block.len()], &mut right[..block.len()]);
            for (index, frame) in block.iter_mut().enumerate() {
                *frame = [frame[0] + left[index], frame[1] + right[index]];
            }
        }
    }

    fn process(&mut self, channel: u8, status: u8, first: u8, second: i32) {
        self.synthesizer.process_midi_message(channel.into(), status.into(), first.into(), second);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefers_the_default_font_then_a_general_midi_one() {
        let folder = tempfile::tempdir().unwrap();
        let folders = [folder.path().join("absent"), folder.path().to_owned()];
        std::fs::write(folder.path().join("default.sf3"), "").unwrap();
        assert_eq!(find_in(&folders), None);
        for name in ["Bells.SF2", "FluidR3_GM.sf2", "default-GM.sf2"] {
            std::fs::write(folder.path().join(name), "").unwrap();
            assert_eq!(find_in(&folders), Some(folder.path().join(name)));
        }
    }

    #[test]
    fn a_chunk_that_claims_more_than_the_file_is_refused() {
        let bytes = b"RIFF\x18\0\0\0sfbkLIST\x0C\0\0\0sdtasmpl\xF0\xFF\xFF\x7F";
        let error = check_chunks(&mut io::Cursor::new(bytes), bytes.len() as u64).unwrap_err();
        assert_eq!(error.to_string(), "it is cut short");
    }
}
