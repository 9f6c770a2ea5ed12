//! `retrace check`.

use std::io::{Write, stdout};

use super::Outcome;
use super::options::GameArgs;
use crate::analysis::check::check;
use crate::error::printable;
use crate::{Result, progress};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
}

pub(super) fn run(args: Args) -> Result<Outcome> {
    let report = check(&args.game.open()?, &progress::bar("Hashing", Some(1)));
    write!(stdout(), "{}", printable(&report.to_string()))?;
    Ok(if report.passed() { Outcome::Success } else { Outcome::Findings })
}
