//! Decoding every resource, and judging what is damaged or absent.

use super::{CheckFindings, Severity, first_of};
use crate::engine::machine::{Locale, Node};
use crate::formats::ilbm::Ilbm;
use crate::formats::kind::Kind;
use crate::formats::osl::{Device, Tune};
use crate::formats::{Animation, FormatError, Graph, Menu, Screen, sprites};
use crate::tools::catalogue::{Catalogue, Resource};
use crate::{Error, Game};

/// Whether a resource decodes, and to what.
pub(super) type DecodedFacts = Result<ResourceFacts, FormatError>;

/// As much of a resource as published figures count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ResourceFacts {
    Tune(Device),
    Animation { stored: usize, declared: usize },
    Sprites(usize),
    Other,
}

pub(super) fn decode(kind: Kind, bytes: &[u8]) -> DecodedFacts {
    match kind {
        Kind::Tune => return Tune::parse(bytes).map(|tune| ResourceFacts::Tune(tune.device())),
        Kind::Sprites => {
            return sprites::parse(bytes).map(|bank| ResourceFacts::Sprites(bank.len()));
        }
        Kind::Animation => {
            let it = Animation::parse(bytes)?;
            return Ok(ResourceFacts::Animation { stored: it.stored(), declared: it.declared() });
        }
        Kind::Graph => drop(Graph::parse(bytes)?),
        Kind::Ilbm => drop(Ilbm::parse(bytes)?),
        Kind::Menu => drop(Menu::parse(bytes)?),
        Kind::Screen => drop(Screen::parse(bytes)?),
        // Recognising one of the others has already checked all there is to check.
        _ => {}
    }
    Ok(ResourceFacts::Other)
}

/// An archive that is `as_shipped` is not faulted for oddities that no presentation touches.
pub(super) fn judge(
    game: &Game,
    catalogue: &Catalogue,
    decoded: &[DecodedFacts],
    as_shipped: bool,
    findings: &mut CheckFindings,
) {
    for (resource, decoded) in catalogue.resources.iter().zip(decoded) {
        if let Some(fault) = &resource.fault {
            findings.add_about(
                Severity::Fault,
                resource.label(),
                describe(fault.message(), &resource.uses),
            );
        } else if let Some(fault) = decoding_fault(game, resource, decoded) {
            let is_harmless =
                as_shipped && resource.uses.is_empty() && resource.kind != Kind::Graph;
            let severity = if is_harmless { Severity::Note } else { Severity::Fault };
            findings.add_about(
                severity,
                resource.label(),
                describe(fault.message(), &resource.uses),
            );
        }
    }
    judge_absences(game, catalogue, findings);
    if catalogue.programs.is_empty() {
        findings.add(Severity::Note, "there is no presentation program to play");
    }
}

/// A resource has to decode as what its name says, whatever its content looks like. But the game
/// saves its screenshots as real IFF pictures, under the extension of its screens.
fn decoding_fault(game: &Game, resource: &Resource, decoded: &DecodedFacts) -> Option<Error> {
    let is_screenshot = resource.kind == Kind::Ilbm && resource.uses.is_empty();
    let by_name = resource.name.as_deref().and_then(Kind::from_name);
    let by_name = by_name.filter(|&kind| !(kind == Kind::Screen && is_screenshot));
    match by_name.filter(|&kind| kind != resource.kind) {
        Some(kind) => {
            resource.read(game).and_then(|it| decode(kind, &it).map_err(Error::undecodable)).err()
        }
        None => decoded.as_ref().err().cloned().map(Error::undecodable),
    }
}

fn judge_absences(game: &Game, catalogue: &Catalogue, findings: &mut CheckFindings) {
    let translations = Locale::all_of(game).into_iter().filter(|it| *it != Locale::default());
    let mut untranslated = Vec::from_iter(translations.map(|language| (language, Vec::new())));
    for (name, uses) in &catalogue.missing {
        let (folder, file) = name.split_once('\\').unwrap_or_default();
        if let Some((_, files)) = untranslated.iter_mut().find(|it| it.0.name() == folder) {
            files.push(file);
            continue;
        }
        let (severity, cause) = match Kind::from_name(name) {
            Some(Kind::Tune) => (Severity::Note, "missing, so there is silence"),
            _ => (Severity::Fault, "missing"),
        };
        findings.add_about(severity, name, describe(cause, uses));
    }
    for (language, files) in untranslated {
        if let Some(texts) = first_of(&files) {
            findings.add(Severity::Note, format!("{language} lacks {texts}; English stands in"));
        }
    }
}

fn describe(cause: &str, uses: &[Node]) -> String {
    let users = first_of(uses).map(|users| format!(" (used by {users})"));
    format!("{cause}{}", users.unwrap_or_default())
}
