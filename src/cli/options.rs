//! The arguments that several commands share.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::engine::machine::{Locale, Outcome, Pilot, Refresh, Settings, Tick, Timing};
use crate::engine::timeline::{InputScript, Playback, name_and_value};
use crate::game::source::Blob;
use crate::tools::{finding, text_file};
use crate::{Error, Game, Result};

const LARGEST_TIMING_MIB: u64 = 16;

#[derive(clap::Args)]
pub(super) struct GameArgs {
    /// A game folder, a DID.DAT, a disc image, a zip, or the word "demo"
    pub(super) game: PathBuf,
    /// A second place to look for files and CD audio
    #[arg(long, value_name = "PATH")]
    pub(super) disc: Option<PathBuf>,
}

impl GameArgs {
    pub(super) fn open(&self) -> Result<Game> {
        open_game(&self.game, self.disc.as_deref())
    }
}

/// Opens a game, and reports what is amiss with it.
pub(super) fn open_game(path: &Path, disc: Option<&Path>) -> Result<Game> {
    let game = super::bar::with_bar(|_| Game::open(path, disc))?;
    game.warnings().iter().for_each(super::warn);
    Ok(game)
}

#[derive(clap::Args)]
pub(super) struct RunArgs {
    /// An input script to play along
    #[arg(long, value_name = "FILE")]
    pub(super) input: Option<PathBuf>,
    /// The briefings' language: english, french, german, italian, spanish, or one that was added
    #[arg(long, value_name = "NAME")]
    pub(super) language: Option<Locale>,
    /// Start from a saved pilot, such as TFXSAV.0, or with "none" [default: a new, qualified pilot]
    #[arg(long, value_name = "FILE|none")]
    pub(super) pilot: Option<PathBuf>,
    /// How missions end: success, failure, killed, busted, rescued, dismissed, missing or defeat
    #[arg(long, value_name = "OUTCOME")]
    pub(super) outcome: Option<Outcome>,
    /// Set a variable before anything plays, and again for each new pilot
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    pub(super) set: Vec<(String, String)>,
    /// Stop after this many retraces
    #[arg(long, value_name = "N")]
    pub(super) max_retraces: Option<u64>,
    /// The emulated retrace rate, in place of VGA's 70.0863
    #[arg(long, value_name = "HZ")]
    pub(super) refresh: Option<Refresh>,
    /// The BIOS tick that animations follow: launcher (19.93 Hz, the default) or nominal (18.21 Hz)
    #[arg(long, value_name = "launcher|nominal")]
    pub(super) tick: Option<Tick>,
    /// Pause before scenes as a real machine did (see compare --save-timing)
    #[arg(long, value_name = "FILE")]
    pub(super) timing: Option<PathBuf>,
}

impl RunArgs {
    /// Where a finding's file stands in a program's place, takes it as the input, and puts its
    /// program there.
    pub(super) fn accept_finding(&mut self, game: &Game, program: &mut String) -> Result<()> {
        let path = PathBuf::from(&program);
        if path.is_file() && game.graph(&Settings::new(program).program).is_err() {
            if self.input.is_some() {
                return Err(Error::refused(format!(
                    "{program} is the input, so leave out --input"
                )));
            }
            *program = finding::read(&path)?.settings()?.program;
            self.input = Some(path);
        }
        Ok(())
    }

    /// Reads the input script, and lays its settings and then the options over `settings`.
    pub(super) fn configure(&self, game: &Game, settings: &mut Settings) -> Result<InputScript> {
        let script = self.input.as_deref().map(finding::read).transpose()?.unwrap_or_default();
        script.check_program(&settings.program)?;
        // A recording has all of its own variables, whatever name its viewer has chosen.
        if script.is_recording() {
            settings.variables.clear();
        }
        script.configure(settings);
        settings.tick = self.tick.unwrap_or(settings.tick);
        settings.outcome = self.outcome;
        if let Some(path) = &self.pilot {
            settings.pilot = pilot(game, path)?;
        }
        settings.set_locale(self.language.unwrap_or(settings.locale()));
        settings.refresh = self.refresh.unwrap_or(settings.refresh);
        settings.variables.extend(self.set.iter().cloned());
        if let Some(path) = &self.timing {
            let timing =
                Timing::parse(&text_file::read(path, "a timing file", LARGEST_TIMING_MIB)?);
            let timing = timing.and_then(|it| it.check_fits(game, &settings.program).map(|()| it));
            settings.timing = timing.map_err(|error| error.within(path.display()))?;
        }
        Ok(script)
    }

    /// Headless playback under `settings` and these options.
    pub(super) fn playback(&self, game: &Game, settings: &mut Settings) -> Result<Playback> {
        require_program(game, &settings.program)?;
        let script = self.configure(game, settings)?;
        finding::warning(&script, game).into_iter().for_each(super::warn);
        Ok(Playback::new(game, settings, script)?.with_limit(self.max_retraces))
    }
}

/// Fails, saying which programs there are, unless the game has this one.
pub(super) fn require_program(game: &Game, program: &str) -> Result<()> {
    game.graph(program).map(drop).map_err(|error| match game.optional_graph(program) {
        Ok(None) => error.with_hint(match game.programs().join(", ") {
            names if names.is_empty() => "this game has no programs".into(),
            names => format!("its programs are {names}"),
        }),
        _ => error,
    })
}

/// A file that is called `none` or `default` is `./none` or `./default`.
fn pilot(game: &Game, path: &Path) -> Result<Pilot> {
    match path.as_os_str().to_ascii_lowercase().to_str() {
        Some("none") => Ok(Pilot::None),
        Some("default") => Ok(Pilot::Default),
        _ => game.read_pilot(&Blob::open(path)?).map(Pilot::Saved),
    }
}

pub(super) fn variable(pair: &str) -> Result<(String, String)> {
    name_and_value(pair).map(|(name, value)| (name.into(), value.into()))
}

/// Prints each warning once, however often playback meets its cause.
#[derive(Default)]
pub(super) struct Warner(HashSet<String>);

impl Warner {
    pub(super) fn report(&mut self, warnings: impl IntoIterator<Item = String>) {
        for warning in warnings {
            if self.0.insert(warning.clone()) {
                super::warn(warning);
            }
        }
    }
}
