//! Proving the player on a copy of the game: decode everything, play everything, and report.

mod campaign;
mod identity;
mod published;
mod rehearsal;
mod report;
mod resources;

use std::fmt::Display;

use indicatif::ProgressBar;

use crate::Game;
use crate::tools::catalogue::Catalogue;
use crate::tools::parallel;
use identity::Identity;
use published::{Reference, Survey};
pub(crate) use report::Report;
use report::{Findings, Severity};

/// Many scenes share a picture, and with this much memory it is decoded for the first only.
const DECODED_RESOURCES: usize = 128 << 20;

/// Checks a game, and shows on `progress` how far it has come.
pub(crate) fn check(game: &Game, progress: &ProgressBar) -> Report {
    check_against(game, progress, |identity| Reference::for_copy(game, identity))
}

fn check_against(
    game: &Game,
    progress: &ProgressBar,
    reference: impl FnOnce(&Identity) -> Option<Reference>,
) -> Report {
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
    for (name, pilot) in game.saved_pilots() {
        let Err(error) = pilot else { continue };
        // The report is for others to read, so it names the file without its folder.
        findings.add(Severity::Note, format_args!("{name}: {}", error.cause_text()));
    }

    progress.set_message("Playing");
    let played = rehearsal::play_everything(game, &catalogue, progress, &mut findings);
    let campaign = played.campaign.as_ref();
    let survey = Survey { game, catalogue: &catalogue, decoded: &decoded, campaign };
    let figures = reference(&identity).map(|it| it.compare(&survey, &mut findings));
    Report { identity, catalogue, played, figures, findings }
}

/// The first item, and how many more there are.
fn first_of(items: &[impl Display]) -> Option<String> {
    items.split_first().map(|(first, rest)| match rest.len() {
        0 => first.to_string(),
        more => format!("{first} and {more} more"),
    })
}
