//! Finding a SoundFont on this computer.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::input;
use crate::engine::sound::{MusicDevice, Setup};
use crate::{Error, ErrorKind, Result};

#[cfg(target_family = "wasm")]
const HOW_TO_GET_ONE: &str = "choose a General MIDI .sf2 file under More";
#[cfg(not(target_family = "wasm"))]
const HOW_TO_GET_ONE: &str = "name a General MIDI .sf2 file with --soundfont, or install one \
    (on Debian and Ubuntu: sudo apt install fluid-soundfont-gm, or the smaller timgm6mb-soundfont)";

impl Setup {
    /// Prepares to synthesise a device, or says why that cannot be done here.
    ///
    /// The Sound Canvas takes the `soundfont` given, or else one in the system's usual place.
    pub fn new(device: MusicDevice, soundfont: Option<&Path>) -> Result<Self> {
        match device {
            MusicDevice::Gm => load(soundfont),
            MusicDevice::Lapc => Err(ErrorKind::Unsupported
                .error("LAPC-I tunes bring their own sounds, which only an MT-32 can make")
                .with_hint(
                    "send them to Munt or real hardware with --midi-port, \
                         or write a MIDI file with `retrace tune FILE -o X.mid`",
                )),
            _ => Ok(Self::plain(device)),
        }
    }
}

/// The SoundFont at `path`, or else the best one that is installed.
pub(crate) fn choose(path: Option<&Path>) -> Option<PathBuf> {
    path.map(Path::to_owned).or_else(|| find_in(&usual_folders()))
}

/// Loads the one that [`choose`] gives.
fn load(path: Option<&Path>) -> Result<Setup> {
    let path = choose(path).ok_or_else(|| {
        ErrorKind::Missing
            .error("Sound Canvas tunes need a SoundFont, and none is installed")
            .with_hint(HOW_TO_GET_ONE)
    })?;
    input::open(&path)
        .map(BufReader::new)
        .and_then(Setup::with_soundfont)
        .map_err(|cause| Error::damaged(path.display(), cause).with_hint(HOW_TO_GET_ONE))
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

/// Those in the system's usual places, the best first.
#[cfg(feature = "player")]
pub(crate) fn installed() -> Vec<PathBuf> {
    usual_folders().iter().flat_map(|folder| ranked(folder)).collect()
}

fn find_in(folders: &[PathBuf]) -> Option<PathBuf> {
    folders.iter().flat_map(|folder| ranked(folder)).next()
}

/// A folder's default SoundFont, then those that call themselves General MIDI, then the rest.
fn ranked(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let fonts = paths.filter_map(|path| {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let rank = (!name.starts_with("default"), !name.contains("gm"));
        (name.ends_with(".sf2") && path.is_file()).then_some((rank, path))
    });
    let mut fonts: Vec<_> = fonts.collect();
    fonts.sort();
    fonts.into_iter().map(|(_, path)| path).collect()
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
}
