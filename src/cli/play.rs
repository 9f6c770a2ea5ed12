//! `retrace play`, and `retrace` with no command.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Exit;
use super::options::{GameArgs, RunArgs};
use super::tune::SoundArgs;
use crate::engine::machine::{Settings, TimePoint};
use crate::engine::session::Outset;
use crate::engine::timeline::{Breakpoint, Playback};
use crate::game::source::unpacking_progress;
use crate::host::desktop::{Display, Journal, WindowPlan};
use crate::tools::export;
use crate::tools::output::{self, Draft};
use crate::ui::picture::{Aspect, Filter, Motion};
use crate::ui::platform::{AudioOptions, PlayRequest, ReportKind};
use crate::ui::preferences::{GameLocation, PreferencesFile};
use crate::ui::{Launch, OpenedPath, Opening, PendingPath};
use crate::{Error, Game, Result};

#[derive(clap::Args)]
pub(super) struct PlayArgs {
    #[command(flatten)]
    game: GameArgs,
    /// The graph to play, and perhaps the function to start in; or a saved finding [default: the intro]
    #[arg(value_name = "PROGRAM[:FUNCTION]")]
    program: Option<String>,
    /// More graphs, to play in turn
    #[arg(value_name = "MORE")]
    more: Vec<String>,
    /// Play a story or a fate with no input, or "all" of them (see list --stories)
    #[arg(long, value_name = "NAME", conflicts_with_all = ["program", "outcome"])]
    story: Option<String>,
    #[command(flatten)]
    window: WindowArgs,
    /// Open the debugger
    #[arg(long)]
    debug: bool,
    /// Start at a retrace such as 350, a position such as 350.2, or a time such as 0:05
    #[arg(long, value_name = "POSITION|TIME")]
    from: Option<TimePoint>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Open the debugger with a breakpoint, such as tfx:2:5, "rank >= 2" or "launch 401"
    #[arg(long = "break", value_name = "FORM")]
    breakpoints: Vec<String>,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    sound: SoundArgs,
    /// Send Roland music to this MIDI port (see tune --list-ports)
    #[arg(long, value_name = "PORT")]
    midi_port: Option<String>,
    /// Save the run as an input script
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Save figures on pacing and sound as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Show a capture of the original beside the picture; repeat it for a series of files
    #[arg(long, value_name = "CAPTURE")]
    compare: Vec<PathBuf>,
}

/// The arguments of `retrace` with no command.
#[derive(clap::Args)]
pub(super) struct HomeArgs {
    /// A game whose library to open, or a file to browse [default: the last game, or the demo]
    game: Option<PathBuf>,
    /// A second place to look for files and CD audio
    #[arg(long, value_name = "PATH", requires = "game")]
    disc: Option<PathBuf>,
    #[command(flatten)]
    window: WindowArgs,
}

#[derive(clap::Args)]
struct WindowArgs {
    /// Start in full-screen
    #[arg(short, long)]
    fullscreen: bool,
    /// How the picture is scaled [default: as last chosen]
    #[arg(long, ignore_case = true)]
    filter: Option<Filter>,
    /// The picture's shape [default: as last chosen]
    #[arg(long, ignore_case = true)]
    aspect: Option<Aspect>,
    /// Scale by whole numbers only
    #[arg(long)]
    whole_pixels: bool,
    /// How 70 Hz meets the display's own rate [default: as last chosen]
    #[arg(long, ignore_case = true)]
    motion: Option<Motion>,
    /// Take this much longer over every frame, as a slow display would
    #[arg(long, value_name = "MS", default_value_t = 0, hide = true)]
    present_delay: u16,
}

impl WindowArgs {
    fn launch(&self, opening: Opening, preferences: PreferencesFile) -> Launch {
        let mut picture = preferences.get().picture;
        picture.filter = self.filter.unwrap_or(picture.filter);
        picture.aspect = self.aspect.unwrap_or(picture.aspect);
        picture.motion = self.motion.unwrap_or(picture.motion);
        picture.whole_pixels |= self.whole_pixels;
        Launch { opening, preferences, picture, audio: AudioOptions::default() }
    }

    fn show(
        &self,
        display: Display,
        launch: Launch,
        journal: Option<Journal>,
        epoch: Instant,
    ) -> Result<()> {
        let present_delay = Duration::from_millis(self.present_delay.into());
        let plan = WindowPlan { fullscreen: self.fullscreen, present_delay, epoch };
        display.run(launch, plan, journal, |kind, text| match kind {
            ReportKind::Note => super::note(text),
            ReportKind::Warning => super::warn(text),
        })
    }
}

pub(super) fn run(mut args: PlayArgs) -> Result<Exit> {
    let (start, preferences) = (Instant::now(), PreferencesFile::open());
    let game = args.game.open()?;
    args.program.iter_mut().try_for_each(|program| args.run.accept_finding(&game, program))?;
    super::guard_of_run(&game, &args.run, &args.sound)
        .files(crate::tools::compare::capture_files(&args.compare))
        .files(preferences.path())
        .check(args.record.iter().chain(&args.stats))?;
    let programs = args.program.into_iter().chain(args.more).collect();
    let (playlist, script) = super::playlist::choose(
        &game,
        programs,
        args.story.as_deref(),
        &args.run,
        preferences.get(),
    )?;
    let is_for_one = args.run.input.is_some() || args.record.is_some() || !args.compare.is_empty();
    if is_for_one && playlist.items().len() > 1 {
        return Err(Error::refused("--input, --record and --compare take one program or story"));
    }
    let settings = playlist.current().settings.clone();
    // Every mistake that can be found now is better told before a window opens, or an hour is recorded.
    let playback =
        Playback::new(&game, &settings, script.clone())?.with_limit(args.run.max_retraces);
    for capture in &args.compare {
        capture.metadata().map_err(|cause| Error::io(capture.display(), cause))?;
    }
    let found = Outset::of_finding(&script, playback.machine());
    let debug = args.debug || found.is_some() || !args.breakpoints.is_empty();
    let mut outset = found.unwrap_or_default();
    outset.from = args.from.map_or(outset.from, |from| from.position(settings.refresh));
    outset.is_paused |= args.paused;
    for form in &args.breakpoints {
        let breakpoint = Breakpoint::parse(form, playback.machine());
        outset.breakpoints.push(breakpoint.map_err(|error| error.within("--break"))?);
    }
    let captures = (!args.compare.is_empty()).then(|| (Box::new(playback), args.compare));
    let journal = Some(Journal::new(prepare(args.record)?, prepare(args.stats)?));

    let (tune, max_retraces) = (args.sound.tune, args.run.max_retraces);
    let request = PlayRequest { game, settings, script, tune, max_retraces, outset };
    let opening = Opening::Play { request, playlist, debug, captures };
    let audio = args.sound.audio_options(args.midi_port);
    let launch = Launch { audio, ..args.window.launch(opening, preferences) };
    args.window.show(Display::connect()?, launch, journal, start).map(|()| Exit::Success)
}

fn prepare(path: Option<PathBuf>) -> Result<Option<PathBuf>> {
    path.map(|path| Draft::new(&path).map(|_| path)).transpose()
}

pub(super) fn run_home(args: HomeArgs) -> Result<Exit> {
    let (start, mut preferences) = (Instant::now(), PreferencesFile::open());
    let wants_demo = args.game.is_none();
    let opening = match (args.game, preferences.get().recent.first()) {
        (Some(path), _) => open_named(GameLocation { path, disc: args.disc }, &mut preferences)?,
        (None, Some(last)) => Opening::Pending(PendingPath::start(last.clone())),
        (None, None) => {
            let game = Game::demo()?;
            let mut settings = Settings::new(&game.intro()?);
            preferences.get().apply(&game, &mut settings);
            Opening::Welcome(PlayRequest::new(game, settings))
        }
    };
    match Display::connect() {
        Ok(display) => {
            args.window.show(display, args.window.launch(opening, preferences), None, start)?
        }
        Err(error) if wants_demo => render_demo(&error)?,
        Err(error) => return Err(error),
    }
    Ok(Exit::Success)
}

/// A mistake is told before a window opens. Unpacking takes long, so the window shows its progress.
fn open_named(location: GameLocation, preferences: &mut PreferencesFile) -> Result<Opening> {
    let mut pending = PendingPath::start(location.clone());
    let opened = loop {
        match pending.outcome() {
            Some(opened) => break opened?,
            None if unpacking_progress().is_some() => return Ok(Opening::Pending(pending)),
            None => std::thread::sleep(Duration::from_millis(1)),
        }
    };
    opened.remember(&location, preferences);
    match opened {
        OpenedPath::Media(path) => Ok(Opening::Browse(path)),
        OpenedPath::Game(game) => {
            game.warnings().iter().for_each(super::warn);
            Ok(Opening::Library(game))
        }
    }
}

/// What a first run gives where it cannot open a window.
fn render_demo(reason: &Error) -> Result<()> {
    let folder = std::path::absolute(crate::tools::guard::Guard::default().spare_folder()?)?;
    super::note(format_args!("{}, so the demo goes to a file", reason.message()));
    let playback = Playback::new(&Game::demo()?, &Settings::new("film"), Default::default())?;
    let parts = [export::FilmPart { playback, sound: Default::default(), title: None }];
    let render = |extension| -> Result<PathBuf> {
        let path = output::unused_name(&folder, "retrace-demo", extension);
        let warnings = super::with_bar(|progress| {
            export::presentation(&parts, &Default::default(), &path, progress)
        })?;
        warnings.iter().for_each(super::warn);
        Ok(path)
    };
    let path = render("mp4").or_else(|error| {
        super::note(error.message());
        render("avi")
    })?;
    super::note(format_args!("wrote {}", path.display()));
    Ok(())
}
