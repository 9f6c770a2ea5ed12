//! `retrace export`.

use std::path::PathBuf;

use super::Exit;
use super::options::{GameArgs, RunArgs, Warner};
use super::tune::SoundArgs;
use crate::engine::machine::{Settings, TimePoint};
use crate::engine::stories;
use crate::engine::timeline::{InputScript, Playback};
use crate::tools::export::{self, ExportOptions, FilmPart, FrameShape, VideoOptions};
use crate::{Error, Game, Result};

#[derive(clap::Args)]
pub(super) struct ExportArgs {
    #[command(flatten)]
    game: GameArgs,
    /// The graph to play, and perhaps the function to start in; or a saved finding
    #[arg(value_name = "PROGRAM[:FUNCTION]", required_unless_present = "story")]
    program: Option<String>,
    /// A part of the campaign as a film (see list --stories), or "all"
    #[arg(long, value_name = "NAME", conflicts_with_all = ["program", "group", "input", "outcome"])]
    story: Option<String>,
    /// An .avi, .mp4, .mkv, .webm, .gif, .png, .wav, .srt or .vtt file, or a folder for one PNG a retrace
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The first retrace to write, or a time such as 0:05
    #[arg(long, value_name = "N|TIME")]
    from: Option<TimePoint>,
    /// The last retrace to write, or the time to stop at
    #[arg(long, value_name = "N|TIME")]
    to: Option<TimePoint>,
    /// Only the visual group that holds this statement, such as 3:12 (see list --groups)
    #[arg(long, value_name = "NODE")]
    group: Option<String>,
    /// The height of an .mp4, .mkv or .webm video, which is 4:3
    #[arg(long, value_name = "PIXELS", default_value_t = VideoOptions::default().height, value_parser = clap::value_parser!(u32).range(200..=4320))]
    height: u32,
    /// Frames a second, such as 60 or 30, with fades evaluated at their instants [default: one for each retrace]
    #[arg(long, value_name = "RATE", value_parser = clap::value_parser!(u32).range(1..=240))]
    fps: Option<u32>,
    /// Widen a video to this shape with black bars, as in 16:9
    #[arg(long, value_name = "SHAPE")]
    pad: Option<FrameShape>,
    /// Draw the subtitles into a video's picture
    #[arg(long)]
    burn_subtitles: bool,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    sound: SoundArgs,
}

pub(super) fn run(mut args: ExportArgs) -> Result<Exit> {
    let game = args.game.open()?;
    args.program.iter_mut().try_for_each(|program| args.run.accept_finding(&game, program))?;
    super::guard_of_run(&game, &args.run, &args.sound).check([&args.output])?;
    let parts = match &args.story {
        Some(name) => story_parts(&args, &game, name)?,
        None => vec![program_part(&args, &game)?],
    };
    let refresh = parts[0].playback.machine().refresh();
    let from = args.from.map_or(0, |from| from.position(refresh).retrace.0);
    let end =
        args.to.map(|to| to.position(refresh).retrace + u64::from(matches!(to, TimePoint::At(_))));
    let limit = args.run.max_retraces.into_iter().chain(end.map(|end| end.0)).min();
    let video =
        VideoOptions { height: args.height, pad: args.pad, burns_subtitles: args.burn_subtitles };
    let options = ExportOptions { from, limit, fps: args.fps, video };
    let export = |progress: &_| export::presentation(&parts, &options, &args.output, progress);
    Warner::default().report(super::with_bar(export)?);
    Ok(Exit::Success)
}

fn program_part(args: &ExportArgs, game: &Game) -> Result<FilmPart> {
    let mut settings = Settings::new(args.program.as_deref().unwrap_or_default());
    if let Some(node) = &args.group {
        settings = export::group_settings(game, &settings.program, node)?;
    }
    let playback = args.run.playback(game, &mut settings)?;
    Ok(FilmPart { playback, sound: args.sound.for_run(game, &settings)?, title: None })
}

/// There is at least one.
fn story_parts(args: &ExportArgs, game: &Game, name: &str) -> Result<Vec<FilmPart>> {
    let stories = stories::select(game, name)?;
    let mut chosen = Settings::new(&stories[stories.len() - 1].settings.program);
    args.run.configure(game, &mut chosen)?;
    let (mut parts, mut failures) = (Vec::new(), Vec::new());
    for story in stories {
        let (settings, title) = (story.settings_with(&chosen), Some(story.title));
        match Playback::new(game, &settings, InputScript::default()) {
            Ok(playback) => {
                parts.push(FilmPart {
                    playback,
                    sound: args.sound.for_run(game, &settings)?,
                    title,
                });
            }
            Err(error) if error.may_pass() => return Err(error),
            Err(error) => failures.push(error),
        }
    }
    if parts.is_empty() {
        return Err(failures.remove(0));
    }
    let left_out = |error: &Error| format!("{}; that part is left out", error.message());
    Warner::default().report(failures.iter().map(left_out));
    Ok(parts)
}
