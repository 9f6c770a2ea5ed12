//! Proving the player on a copy of the game: decode everything, play everything, and report.

mod campaign;
mod findings;
mod identity;
mod published;
mod rehearsal;
mod report;
mod resources;

use std::fmt::Display;

use crate::Game;
use crate::tools::catalogue::Catalogue;
use crate::tools::parallel;
use crate::tools::progress::ProgressMeter;
use findings::{CheckFindings, Severity};
use identity::Identity;
use published::{Evidence, PublishedEdition};
pub(crate) use report::CheckReport;

/// Many scenes share a picture, and with this much memory it is decoded for the first only.
const DECODED_RESOURCES: usize = 128 << 20;

/// Checks a game, and shows on `progress` how far it has come.
pub(crate) fn check(game: &Game, progress: &ProgressMeter) -> CheckReport {
    check_against(game, progress, |identity| PublishedEdition::for_copy(game, identity))
}

fn check_against(
    game: &Game,
    progress: &ProgressMeter,
    reference: impl FnOnce(&Identity) -> Option<PublishedEdition>,
) -> CheckReport {
    let mut findings = CheckFindings::default();
    game.keep_decoded(DECODED_RESOURCES);

    progress.begin("Decoding", game.archive().map_or(0, |archive| archive.entries().len() as u64));
    let (identity, (catalogue, decoded)) = parallel::both(
        || Identity::of(game, &mut findings),
        || {
            Catalogue::inspecting(game, |resource, bytes| {
                progress.advance(resource.id.is_some().into());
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

    let played = rehearsal::play_everything(game, &catalogue, progress, &mut findings);
    let campaign = played.campaign.as_ref();
    let survey = Evidence { game, catalogue: &catalogue, decoded: &decoded, campaign };
    let figures = reference(&identity).map(|it| it.compare(&survey, &mut findings));
    CheckReport { identity, catalogue, played, figures, findings }
}

/// The first item, and how many more there are.
fn first_of(items: &[impl Display]) -> Option<String> {
    items.split_first().map(|(first, rest)| match rest.len() {
        0 => first.to_string(),
        more => format!("{first} and {more} more"),
    })
}
