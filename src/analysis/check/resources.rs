//! Decoding every resource, and judging what is damaged or absent.

use super::{Findings, Severity};
use crate::analysis::catalogue::{Catalogue, Resource};
use crate::formats::ilbm::Ilbm;
use crate::formats::kind::Kind;
use crate::formats::osl::{Device, Tune};
use crate::formats::{Animation, FormatError, Graph, Menu, Screen};
use crate::machine::{Language, Node};
use crate::{Error, Game};

/// The 2.05 CD is reported to ask for these in vain.
const DOCUMENTED_ABSENCES: [&str; 4] = ["tfxa0033.lbm", "newspp.lbm", "cdc2.lbm", "noncap.lbm"];

/// Whether a resource decodes, with its device if it is a tune.
pub(super) type Decoded = Result<Option<Device>, FormatError>;

pub(super) fn decode(kind: Kind, bytes: &[u8]) -> Decoded {
    match kind {
        Kind::Tune => return Tune::parse(bytes).map(|tune| Some(tune.device())),
        Kind::Animation => drop(Animation::parse(bytes)?),
        Kind::Graph => drop(Graph::parse(bytes)?),
        Kind::Ilbm => drop(Ilbm::parse(bytes)?),
        Kind::Menu => drop(Menu::parse(bytes)?),
        Kind::Screen => drop(Screen::parse(bytes)?),
        // Recognising one of the others has already checked all there is to check.
        _ => {}
    }
    Ok(None)
}

/// An archive that is `as_shipped` is not faulted for what it lacks, nor for oddities that no
/// presentation touches.
pub(super) fn judge(
    game: &Game,
    catalogue: &Catalogue,
    decoded: &[Decoded],
    as_shipped: bool,
    findings: &mut Findings,
) {
    for (resource, decoded) in catalogue.resources.iter().zip(decoded) {
        if let Some(fault) = &resource.fault {
            findings
                .add(Severity::Fault, describe(&resource.label(), fault.message(), &resource.uses));
        } else if let Some(fault) = decoding_fault(game, resource, decoded) {
            let is_harmless =
                as_shipped && resource.uses.is_empty() && resource.kind != Kind::Graph;
            let severity = if is_harmless { Severity::Note } else { Severity::Fault };
            findings.add(severity, describe(&resource.label(), fault.message(), &resource.uses));
        }
    }
    judge_absences(catalogue, as_shipped, findings);
    if catalogue.programs.is_empty() {
        findings.add(Severity::Note, "there is no presentation program to play");
    }
}

/// A resource has to decode as what its name says, whatever its content looks like.
fn decoding_fault(game: &Game, resource: &Resource, decoded: &Decoded) -> Option<Error> {
    match resource.name.as_deref().and_then(Kind::from_name).filter(|&kind| kind != resource.kind) {
        Some(kind) => {
            resource.read(game).and_then(|it| decode(kind, &it).map_err(Error::new)).err()
        }
        None => decoded.as_ref().err().map(Error::new),
    }
}

fn judge_absences(catalogue: &Catalogue, as_shipped: bool, findings: &mut Findings) {
    let mut untranslated = Language::ALL.map(|_| Vec::new());
    for (name, uses) in &catalogue.missing {
        let (folder, file) = name.split_once('\\').unwrap_or_default();
        if let Ok(language) = folder.parse::<Language>()
            && language != Language::English
        {
            untranslated[language as usize].push(file);
            continue;
        }
        let is_documented = DOCUMENTED_ABSENCES.iter().any(|it| name.ends_with(&format!("\\{it}")));
        let (severity, cause) = match Kind::from_name(name) {
            Some(Kind::Tune) => (Severity::Note, "missing, so there is silence"),
            _ if is_documented || as_shipped => {
                (Severity::Note, "missing, as on the original disc")
            }
            _ => (Severity::Fault, "missing"),
        };
        findings.add(severity, describe(name, cause, uses));
    }
    for (language, files) in Language::ALL.into_iter().zip(untranslated) {
        if let Some(texts) = first_of(&files) {
            findings.add(Severity::Note, format!("{language} lacks {texts}; English stands in"));
        }
    }
}

fn describe(name: &str, cause: &str, uses: &[Node]) -> String {
    let users = first_of(uses).map(|users| format!(" (used by {users})"));
    format!("{name}: {cause}{}", users.unwrap_or_default())
}

fn first_of(items: &[impl std::fmt::Display]) -> Option<String> {
    items.split_first().map(|(first, rest)| match rest.len() {
        0 => first.to_string(),
        more => format!("{first} and {more} more"),
    })
}
