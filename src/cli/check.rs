//! `retrace check`.

use super::Exit;
use super::options::GameArgs;
use crate::Result;
use crate::error::printable;
use crate::tools::check::check;

#[derive(clap::Args)]
pub(super) struct CheckArgs {
    #[command(flatten)]
    game: GameArgs,
}

pub(super) fn run(args: CheckArgs) -> Result<Exit> {
    let game = args.game.open()?;
    let report = super::with_bar(|progress| check(&game, progress));
    super::verdict(&printable(&report.to_string()), report.passed())
}
