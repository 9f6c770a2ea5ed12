//! `retrace check`.

use super::Outcome;
use super::options::GameArgs;
use crate::Result;
use crate::error::printable;
use crate::tools::check::check;
use crate::tools::progress;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
}

pub(super) fn run(args: Args) -> Result<Outcome> {
    let report = check(&args.game.open()?, &progress::bar("Hashing", Some(1)));
    super::verdict(&printable(&report.to_string()), report.passed())
}
