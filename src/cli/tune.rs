//! `retrace tune`, and the sound options of other commands.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Exit, warn};
use crate::engine::machine::Settings;
use crate::engine::sound::midi_file::{self, Standard};
use crate::engine::sound::tune_playback::{RELEASE_TICKS, TunePlayback};
use crate::engine::sound::{MusicDevice, PIT_RATE, Setup, TICK_CYCLES};
use crate::formats::launcher::Launcher;
use crate::game::source::Blob;
use crate::tools::export::{Sound, tune_wav};
use crate::tools::guard::Guard;
use crate::tools::output;
use crate::tools::soundfont;
use crate::{Error, Game, Result};
#[cfg(feature = "player")]
use crate::{host::audio::TunePlayer, host::desktop::port_names, ui::platform::AudioOptions};

/// A day of music.
const MAX_TICKS: u64 = 86_400 * PIT_RATE / TICK_CYCLES;

/// Which music a presentation gets.
#[derive(clap::Args)]
#[command(next_help_heading = "Music")]
pub(super) struct SoundArgs {
    /// The sound card to emulate [default: fm; in the window, as in TFX.CFG]
    #[arg(long, value_name = "DEVICE", ignore_case = true)]
    pub music: Option<MusicDevice>,
    /// The SoundFont for Sound Canvas tunes; implies --music gm [default: one that is installed]
    #[arg(long, value_name = "FILE.sf2")]
    pub soundfont: Option<PathBuf>,
    /// Start with this tune of the launcher's list playing, in place of the inherited one
    #[arg(long, value_name = "N")]
    pub tune: Option<u8>,
}

impl SoundArgs {
    /// For rendering to a file, where a device that cannot be synthesised is an error.
    pub(super) fn for_run(&self, game: &Game, settings: &Settings) -> Result<Sound> {
        let implied = self.soundfont.as_ref().map(|_| MusicDevice::Gm);
        let setup =
            Setup::new(self.music.or(implied).unwrap_or_default(), self.soundfont.as_deref())?;
        Ok(Sound::new(game, settings, setup, self.tune))
    }

    /// For playing aloud.
    #[cfg(feature = "player")]
    pub(super) fn audio_options(&self, midi_port: Option<String>) -> AudioOptions {
        AudioOptions { device: self.music, soundfont: self.soundfont.clone(), midi_port }
    }
}

#[derive(clap::Args)]
pub(super) struct TuneArgs {
    /// A tune (.ADL, .RLD or .SCC), RA-packed or not
    #[arg(required_unless_present = "list_ports")]
    file: Option<PathBuf>,
    /// Write a .wav or .mid file instead of playing
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Print what the driver sends to the device instead of playing
    #[arg(long, conflicts_with = "output")]
    log: bool,
    /// The length in sequencer ticks, 54.62 a second [default: until the tune repeats]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_TICKS))]
    ticks: Option<u64>,
    /// The length in seconds
    #[arg(long, value_name = "S", conflicts_with = "ticks", value_parser = ticks_of_seconds)]
    seconds: Option<u64>,
    /// Take the drivers' tables from the game's launcher [default: built-in ones]
    #[arg(long, value_name = "START.EXE")]
    launcher: Option<PathBuf>,
    /// The SoundFont for a Sound Canvas tune [default: one that is installed]
    #[arg(long, value_name = "FILE.sf2")]
    soundfont: Option<PathBuf>,
    /// The sample rate of a .wav file
    #[arg(long, value_name = "HZ", default_value_t = 44_100, requires = "output")]
    rate: u32,
    /// The kind of .mid file [default: gm, or mt32 for a LAPC-I tune]
    #[arg(long, value_name = "KIND", requires = "output", ignore_case = true)]
    midi: Option<Standard>,
    /// Play a Roland tune on this MIDI port: its number, or part of its name
    #[arg(long, value_name = "PORT", conflicts_with_all = ["output", "log"])]
    midi_port: Option<String>,
    /// List the MIDI ports
    #[arg(long, exclusive = true)]
    list_ports: bool,
}

fn ticks_of_seconds(text: &str) -> Result<u64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=86_400.0).contains(seconds));
    let seconds: f64 = seconds.ok_or("expected a number from 0 to 86400")?;
    Ok((seconds * PIT_RATE as f64 / TICK_CYCLES as f64).round() as u64)
}

pub(super) fn run(args: TuneArgs) -> Result<Exit> {
    let Some(file) = &args.file else { return list_ports().map(|()| Exit::Success) };
    Guard::default()
        .files([file].into_iter().chain(&args.launcher))
        .files(soundfont::choose(args.soundfont.as_deref()))
        .check(&args.output)?;
    let bytes = Blob::open(file)?.read_all()?;
    let launcher = args.launcher.as_deref().map(read_launcher).transpose()?;
    let mut playback =
        TunePlayback::new(&file.display().to_string(), bytes, launcher.unwrap_or_default())?;
    let length = args.ticks.or(args.seconds);
    playback.limit(length)?;
    match &args.output {
        Some(path) => {
            write(playback, &args, path, if length.is_some() { 0 } else { RELEASE_TICKS })?
        }
        None if args.log => playback.write_log(std::io::stdout().lock())?,
        None => play(playback, args)?,
    }
    Ok(Exit::Success)
}

fn read_launcher(path: &Path) -> Result<Arc<Launcher>> {
    let launcher = Launcher::parse(&Blob::open(path)?.read_all()?).unwrap_or_else(|cause| {
        warn(format_args!("{}: {cause}; using the built-in tables", path.display()));
        Launcher::default()
    });
    Ok(Arc::new(launcher))
}

fn write(playback: TunePlayback, args: &TuneArgs, path: &Path, release_ticks: u64) -> Result<()> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("wav") => {
            let setup = Setup::new(playback.device().into(), args.soundfont.as_deref())?;
            super::with_bar(|bar| tune_wav(playback, &setup, args.rate, release_ticks, path, bar))
        }
        Some("mid" | "midi") => {
            let file = midi_file::record(playback, args.midi)?;
            match (file.dropped_channel, args.midi) {
                (Some(channel), Some(_)) => warn(format_args!(
                    "General MIDI has no room for channel {channel}; try --midi gs"
                )),
                (Some(_), None) => super::note(
                    "General MIDI has too few channels for this tune, so the file is for a GS device",
                ),
                (None, _) => {}
            }
            output::write(path, &file.bytes)
        }
        _ => Err(output::cannot_write(path, "unknown kind of file")
            .with_hint("end the name with .wav or .mid")),
    }
}

#[cfg(feature = "player")]
fn play(playback: TunePlayback, args: TuneArgs) -> Result<()> {
    let device = playback.device();
    if args.midi_port.is_some() && device == crate::formats::osl::Device::Fm {
        return Err(Error::unfit(playback.name(), "an FM tune cannot go to a MIDI port")
            .with_hint("leave out --midi-port, or use the .SCC or .RLD version of the tune"));
    }
    let seconds = (playback.last_tick() * TICK_CYCLES + PIT_RATE / 2) / PIT_RATE;
    super::note(format_args!(
        "{}: {device} tune, {}:{:02}",
        playback.name(),
        seconds / 60,
        seconds % 60
    ));
    let options =
        AudioOptions { device: None, soundfont: args.soundfont, midi_port: args.midi_port };
    TunePlayer::perform(playback, &options).wait()
}

#[cfg(not(feature = "player"))]
fn play(_: TunePlayback, _: TuneArgs) -> Result<()> {
    Err(no_devices())
}

#[cfg(not(feature = "player"))]
fn port_names() -> Result<Vec<String>> {
    Err(no_devices())
}

#[cfg(not(feature = "player"))]
fn no_devices() -> Error {
    crate::ErrorKind::Unsupported
        .error("this build has no sound output")
        .with_hint("write a file with -o X.wav or -o X.mid")
}

fn list_ports() -> Result<()> {
    for (number, name) in port_names()?.iter().enumerate() {
        writeln!(std::io::stdout(), "{number}: {}", crate::error::printable(name))?;
    }
    Ok(())
}
