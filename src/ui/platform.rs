//! What the screens need of their host, be it a desktop, a browser or a test.

use std::path::PathBuf;

use serde::{Serialize, Serializer};

use super::preferences::KeptText;
use super::task::Task;
use crate::engine::flow;
use crate::engine::machine::{Settings, Tick};
use crate::engine::session::{Order, Outset, Pacing, View};
use crate::engine::sound::{Music, MusicDevice};
use crate::engine::timeline::{InputScript, Timeline};
use crate::tools::guard::Guard;
use crate::tools::output;
use crate::{Game, Result, Session};

/// Whether there are paths to type, folders to save in, and FFmpeg. A browser has none.
pub(crate) const HAS_DESKTOP: bool = cfg!(not(target_family = "wasm"));

pub(crate) trait Platform {
    /// Opens the sound, and starts a session.
    fn play(&self, request: PlayRequest, audio: AudioOptions) -> Box<dyn Player>;

    /// Plays a tune's bytes up to where it repeats, with the game's driver tables.
    fn play_tune(
        &self,
        name: &str,
        bytes: Vec<u8>,
        game: Option<&Game>,
        audio: &AudioOptions,
    ) -> Result<Box<dyn PlayingTune>>;

    /// Asks the user for a path, who may give none.
    fn pick(&self, kind: PathKind, title: &'static str) -> Task<Option<PathBuf>>;

    /// A text that outlasts the run, by a file's name such as `resume.toml`, if there is anywhere to keep one.
    #[allow(dead_code)]
    fn kept(&self, _name: &str) -> Option<Box<dyn KeptText>> {
        None
    }

    /// Where the user keeps pictures, if anywhere.
    fn pictures_folder(&self) -> Option<PathBuf> {
        None
    }

    /// The SoundFonts that are installed.
    fn soundfonts(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The names of the MIDI ports, unless this host can have none.
    fn midi_ports(&self) -> Option<Vec<String>> {
        None
    }

    /// Builds a game again whenever its sources are saved, if it has any and they can be watched.
    fn watch(&self, _game: &Game) -> Option<Rebuilds> {
        None
    }

    /// Saves a file that the user has not named, never into `game` or over another, and says where.
    /// In a browser it is a download.
    fn save(&self, game: &Game, stem: &str, extension: &str, bytes: &[u8]) -> Result<String> {
        let folder = Guard::default().game(game).spare_folder()?;
        let path = output::unused_name(&folder, &output::plain_stem(stem), extension);
        output::write(&path, bytes).map(|()| path.display().to_string())
    }

    /// Repeats a message outside the window.
    fn report(&self, kind: ReportKind, text: &str);
}

#[derive(Clone, Copy)]
pub(crate) enum ReportKind {
    Note,
    Warning,
}

/// Gives the latest build once, if there has been one since the last call.
pub(crate) type Rebuilds = Box<dyn FnMut() -> Option<Result<Game>>>;

pub(crate) enum PathKind {
    File,
    Folder,
}

/// A tune that sounds until it ends or this is dropped.
pub(crate) trait PlayingTune {
    /// How it ended, once it has. An error says why it could not be heard.
    fn outcome(&mut self) -> Option<Result<()>>;
}

/// A [`Session`] that its host keeps ticking.
pub(crate) trait Player {
    fn handle(&mut self, order: Order);

    /// Opens the sound anew, and goes on from the same scene by [`Session::restart`].
    fn restart(&mut self, rebuilt: Option<Game>, audio: AudioOptions);

    /// From 0 to 1.
    fn set_volume(&mut self, gain: f32);

    /// The latest view with every notice since the last, unless there has been none since.
    /// It is an error if the session could not start.
    fn poll(&mut self, purpose: Purpose) -> Result<Option<View>>;

    fn stats(&self) -> Stats;

    /// Stops, and saves whatever the host was keeping of the run.
    fn finish(self: Box<Self>) -> Result<()>;
}

/// Why a view is wanted, which decides whether its picture counts as presented.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Drawing,
    Notices,
}

/// What to play.
pub(crate) struct PlayRequest {
    pub(crate) game: Game,
    pub(crate) settings: Settings,
    pub(crate) script: InputScript,
    /// The tune to start with, in place of the one that the game would have playing.
    pub(crate) tune: Option<u8>,
    pub(crate) max_retraces: Option<u64>,
    pub(crate) outset: Outset,
}

impl PlayRequest {
    /// To the end, with no input but the viewer's.
    pub(crate) fn new(game: Game, settings: Settings) -> Self {
        let (script, outset) = Default::default();
        Self { game, settings, script, tune: None, max_retraces: None, outset }
    }

    pub(crate) fn into_session(self, device: MusicDevice) -> Result<Session> {
        let Self { game, settings, script, tune, max_retraces, outset } = self;
        let tune = tune.or_else(|| flow::inherited_tune(&game, &settings));
        let timeline = Timeline::new(&game, &settings, script, Music::new(&game, device, tune))?;
        Ok(Session::new(timeline).with_limit(max_retraces).with_outset(outset))
    }
}

/// What the user asked to hear.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct AudioOptions {
    /// `None` leaves the choice to `TFX.CFG`.
    pub(crate) device: Option<MusicDevice>,
    pub(crate) soundfont: Option<PathBuf>,
    /// A port's number, or part of its name.
    pub(crate) midi_port: Option<String>,
}

/// What `--stats` writes and the I key shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Stats {
    #[serde(flatten)]
    pub(crate) pacing: Pacing,
    /// Retraces whose picture reached the screen, counting those that needed no redraw.
    pub(crate) presented: u64,
    pub(crate) slowest_step_ms: f64,
    /// From the start of the process to the first picture, and the graphics driver's part of that.
    pub(crate) first_frame_ms: f64,
    pub(crate) graphics_start_ms: f64,
    pub(crate) audio_lead_ms: f64,
    pub(crate) audio_underruns: u64,
    /// The clock that animations are played by.
    #[serde(serialize_with = "by_name")]
    pub(crate) tick: Tick,
}

fn by_name<S: Serializer>(tick: &Tick, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(tick)
}
