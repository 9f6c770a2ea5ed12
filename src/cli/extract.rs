//! `retrace extract`.

use std::path::PathBuf;

use super::options::open_game;
use super::{Exit, note, warn};
use crate::Result;
use crate::tools::export::extract::{ExtractOptions, PictureForm, VideoKind, extract};
use crate::tools::guard::Guard;
use crate::tools::media::{Base, Collection, Colouring};
use crate::tools::{build, counted};

const OF_MEDIA: [&str; 4] = ["palette", "base", "kind", "name"];

#[derive(clap::Args)]
pub(super) struct ExtractArgs {
    /// A TFX game, a Battle Isle or History Line folder, or one file of any of them
    input: PathBuf,
    /// The folder to write to, or with --po the file
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// A second place to look for the game's files
    #[arg(long, value_name = "PATH")]
    disc: Option<PathBuf>,
    /// Write a source folder, to change and then build with --base
    #[arg(long, group = "form", conflicts_with_all = OF_MEDIA)]
    project: bool,
    /// Write all captions and briefings as one gettext file: LANGUAGE.po, or a template NAME.pot
    #[arg(long, group = "form", conflicts_with_all = OF_MEDIA)]
    po: bool,
    /// Write every frame, sprite and library entry as a PNG of its own, not in an atlas
    #[arg(long, group = "form")]
    frames: bool,
    /// Write animations and films as video
    #[arg(long, group = "form", value_name = "FORMAT", ignore_case = true)]
    video: Option<VideoKind>,
    /// Write pictures too as their unpacked bytes
    #[arg(long, group = "form")]
    raw: bool,
    /// Colours for pictures that have none: a file, a resource's name or `grey`, with `:N` for one of several
    #[arg(long, value_name = "PALETTE")]
    palette: Option<String>,
    /// Added to the values of those pictures: `german`, `french`, `sepia`, `cursor`, or 0 to 255
    #[arg(long)]
    base: Option<Base>,
    /// Only items of this kind, such as `screen`, `animation` or `tune`
    #[arg(long)]
    kind: Option<String>,
    /// Only items whose name or identifier holds this text
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
}

pub(super) fn run(args: ExtractArgs) -> Result<Exit> {
    if args.project || args.po {
        return write_sources(&args);
    }
    let collection = super::bar::with_bar(|_| Collection::open(&args.input, args.disc.as_deref()))?;
    collection.warnings().iter().for_each(warn);
    let items =
        collection.select(args.kind.as_deref(), args.name.as_deref().unwrap_or_default())?;
    let palette = args.palette.map(|wanted| collection.find_palette(&wanted)).transpose()?;
    let form = match args.video {
        Some(kind) => PictureForm::Video(kind),
        None if args.frames => PictureForm::Frames,
        None if args.raw => PictureForm::Raw,
        None => PictureForm::Atlas,
    };
    let options = ExtractOptions { form, colouring: Colouring { palette, base: args.base } };
    let report =
        super::with_bar(|progress| extract(&collection, &items, &args.output, &options, progress))?;
    report.warnings.iter().for_each(warn);
    if report.used_grey_ramp {
        note(
            "pictures without colours of their own are in a grey ramp; choose colours with --palette",
        );
    }
    note(format!("wrote {} files to {}", report.files, args.output.display()));
    Ok(Exit::Success)
}

fn write_sources(args: &ExtractArgs) -> Result<Exit> {
    let game = open_game(&args.input, args.disc.as_deref())?;
    Guard::default().game(&game).check([&args.output])?;
    let ((count, warnings), noun) = match args.po {
        true => (build::write_po(&game, &args.output)?, "text"),
        false => (super::with_bar(|bar| build::write_project(&game, &args.output, bar))?, "file"),
    };
    warnings.iter().for_each(warn);
    note(format!("wrote {} to {}", counted(count, noun), args.output.display()));
    Ok(Exit::Success)
}
