//! Proving the player on a copy of the game: decode everything, play everything, and report.

mod identity;
mod published;
mod rehearsal;
mod report;
mod resources;

use indicatif::ProgressBar;

use super::catalogue::Catalogue;
use crate::{Game, parallel};
use identity::Identity;
pub(crate) use report::Report;
use report::{Findings, Severity};

/// Many scenes share a picture, and with this much memory it is decoded for the first only.
const DECODED_RESOURCES: usize = 128 << 20;

/// Checks a game, and shows on `progress` how far it has come.
pub(crate) fn check(game: &Game, progress: &ProgressBar) -> Report {
    let mut findings = Findings::default();
    game.keep_decoded(DECODED_RESOURCES);

    progress.set_message("Decoding");
    progress.set_length(game.archive().map_or(0, |archive| archive.entries().len() as u64));
    let (identity, (catalogue, decoded)) = parallel::both(
        || Identity::of(game, &mut findings),
        || {
            Catalogue::inspecting(game, |resource, bytes| {
                progress.inc(resource.id.is_some().into());
                resources::decode(resource.kind, bytes)
            })
        },
    );
    resources::judge(game, &catalogue, &decoded, identity.edition.is_some(), &mut findings);

    progress.set_message("Playing");
    let played = rehearsal::play_everything(game, &catalogue, progress, &mut findings);
    let figures = published::compare(game, &catalogue, &decoded, &identity, &mut findings);
    Report { identity, catalogue, played, figures, findings }
}
