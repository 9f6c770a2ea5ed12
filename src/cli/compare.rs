//! `retrace compare`.

use super::Outcome;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> Result<Outcome> {
    Err(Error::new("this command is not written yet"))
}
