//! `retrace export`.

use std::path::PathBuf;

use super::Exit;
use super::options::{GameArgs, RunArgs, Warner};
use super::tune::SoundArgs;
use crate::Result;
use crate::engine::machine::Settings;
use crate::tools::export::{self, ExportOptions, FilmPart, FrameShape, VideoOptions};

#[derive(clap::Args)]
pub(super) struct ExportArgs {
    #[command(flatten)]
    game: GameArgs,
    /// The graph to play, and perhaps the function to start in
    #[arg(value_name = "PROGRAM[:FUNCTION]")]
    program: String,
    /// An .avi, .mp4, .mkv, .webm, .gif, .png, .wav, .srt or .vtt file, or a folder for one PNG a retrace
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The first retrace to write
    #[arg(long, value_name = "N", default_value_t = 0)]
    from: u64,
    /// The last retrace to write
    #[arg(long, value_name = "N")]
    to: Option<u64>,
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

pub(super) fn run(args: ExportArgs) -> Result<Exit> {
    let game = args.game.open()?;
    super::guard_of_run(&game, &args.run, &args.sound).check([&args.output])?;
    let mut settings = Settings::new(&args.program);
    if let Some(node) = &args.group {
        settings = export::group_settings(&game, &settings.program, node)?;
    }
    let limit =
        args.run.max_retraces.into_iter().chain(args.to.map(|last| last.saturating_add(1))).min();
    let playback = args.run.playback(&game, &mut settings)?;
    let sound = args.sound.for_run(&game, &settings)?;
    let parts = [FilmPart { playback, sound, title: None }];
    let video =
        VideoOptions { height: args.height, pad: args.pad, burns_subtitles: args.burn_subtitles };
    let options = ExportOptions { from: args.from, limit, fps: args.fps, video };
    let export = |progress: &_| export::presentation(&parts, &options, &args.output, progress);
    Warner::default().report(super::with_bar(export)?);
    Ok(Exit::Success)
}
