//! Holding a copy against the facts that others have published for its edition.

mod counts;
mod facts;
mod flaws;
mod runs;
mod tables;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::campaign::CampaignCoverage;
use super::identity::Identity;
use super::resources::DecodedFacts;
use super::{CheckFindings, Severity, first_of};
use crate::engine::sound::first_pass;
use crate::formats::Graph;
use crate::formats::archive::ResourceId;
use crate::formats::graph::{Assignment, Op, Place};
use crate::formats::osl::Tune;
use crate::game::edition::{Edition, REFERENCE, sha256};
use crate::game::source::Blob;
use crate::tools::catalogue::Catalogue;
use crate::{Error, ErrorKind, Game, Result};
use facts::{Fact, Facts, Landmark, TuneFact};

const REFERENCE_ARCHIVE_SIZE: u64 = 11_509_643;

/// What a copy is taken for.
pub(super) struct PublishedEdition {
    facts: Facts,
    /// False for an archive that has no more in common with the edition than its number of
    /// entries. That is compared too, but is not faulted for differing.
    is_certain: bool,
}

impl PublishedEdition {
    pub(super) fn for_copy(game: &Game, identity: &Identity) -> Option<Self> {
        let size = identity.archive.as_ref()?.size;
        let certain = identity.edition.or((size == REFERENCE_ARCHIVE_SIZE).then_some(REFERENCE));
        let edition =
            certain.or_else(|| Edition::with_entries(game.archive()?.entries().len()).next())?;
        Some(Self { facts: Facts::of(edition), is_certain: certain.is_some() })
    }

    pub(super) fn compare(&self, survey: &Evidence, findings: &mut CheckFindings) -> Figures {
        let Facts { edition, programs, firm, inferred } = &self.facts;
        let copy = Examiner { survey, game: survey.game, programs };
        let if_firm = if self.is_certain { Severity::Fault } else { Severity::Note };
        let mut rows = Vec::new();
        for (facts, severity) in [(firm, if_firm), (inferred, Severity::Note)] {
            for figure in facts.iter().map(|fact| copy.examine(fact)) {
                if !figure.agrees() {
                    let (Figure { what, published, .. }, found) = (&figure, figure.found());
                    let message = format!("{what}: found {found}, but published is {published}");
                    findings.add(severity, message);
                }
                rows.push(figure);
            }
        }
        Figures { edition, rows }
    }
}

/// What the rest of the check has learnt about a copy.
pub(super) struct Evidence<'a> {
    pub(super) game: &'a Game,
    pub(super) catalogue: &'a Catalogue,
    pub(super) decoded: &'a [DecodedFacts],
    pub(super) campaign: Option<&'a CampaignCoverage>,
}

/// The published figures of an edition beside those that were found.
pub(super) struct Figures {
    pub(super) edition: &'static str,
    pub(super) rows: Vec<Figure>,
}

pub(super) struct Figure {
    pub(super) what: String,
    /// What could not be examined never agrees.
    found: Result<String>,
    published: String,
}

impl Figure {
    fn new(what: impl Display, found: Result<impl Display>, published: impl Display) -> Self {
        let (found, published) = (found.map(|it| it.to_string()), published.to_string());
        Self { what: what.to_string(), found, published }
    }

    /// For things of which there should be none.
    fn none(what: impl Display, found: Result<Vec<impl Display>>) -> Self {
        Self::new(what, found.map(|found| first_of(&found).unwrap_or("none".into())), "none")
    }

    pub(super) fn agrees(&self) -> bool {
        self.found.as_ref() == Ok(&self.published)
    }

    pub(super) fn found(&self) -> String {
        self.found.clone().unwrap_or_else(|error| format!("nothing ({})", error.message()))
    }
}

struct Examiner<'a> {
    survey: &'a Evidence<'a>,
    game: &'a Game,
    /// As [`Facts::programs`].
    programs: &'a [&'static str],
}

impl Examiner<'_> {
    fn examine(&self, fact: &Fact) -> Figure {
        match *fact {
            Fact::Count(count, number) => Figure::new(count, self.count(count), number),
            Fact::Never(flaw) => Figure::none(flaw, self.find(flaw)),
            Fact::Hash(name, hash) => {
                Figure::new(name, self.read(name).and_then(|it| hash_like(it, hash)), hash)
            }
            Fact::Identifier(name, id) => {
                let found = self.game.archive().and_then(|archive| archive.find(name));
                let found = found.map(|entry| entry.id).ok_or_else(not_in_archive);
                Figure::new(format!("entry of {name}"), found, ResourceId(id))
            }
            Fact::EntryHash(id, hash) => {
                let id = ResourceId(id);
                let bytes = self.game.read_id(id).and_then(|it| it.ok_or_else(not_in_archive));
                Figure::new(format!("#{id}"), bytes.and_then(|it| hash_like(it, hash)), hash)
            }
            Fact::Tune(tune) => self.tune(tune),
            Fact::TextVariables(names) => {
                Figure::new("text variables", self.text_variables(), names.join(", "))
            }
            Fact::Launch(place, name) => {
                Figure::new(self.name_of(place), self.deed_at(place), format!("launch {name}"))
            }
            Fact::Landmark(landmark @ Landmark { function, mission, place, offset }) => {
                let published = format!("mission {mission} in {function}, at byte {offset}");
                Figure::new(self.name_of(place), self.landmark(landmark), published)
            }
            Fact::MissionScripts(missions) => {
                let script = |number| format!("missions\\miss{number}.mis");
                let absent = each(missions).map(script).filter(|name| self.read(name).is_err());
                Figure::none("absent mission scripts", Ok(absent.collect()))
            }
            Fact::MissionsReached(missions) => {
                let campaign =
                    self.survey.campaign.ok_or_else(|| ErrorKind::Missing.error("no campaign"));
                let unreached = campaign.map(|campaign| {
                    each(missions)
                        .filter(|it| !campaign.missions.contains(&it.to_string()))
                        .collect()
                });
                Figure::none("missions not reached", unreached)
            }
            Fact::Run(ref run) => runs::all_successes(self.game, self.main_name(), run),
            Fact::Clicks(start, steps) => runs::clicks(self.game, self.main_name(), start, steps),
        }
    }

    fn main_name(&self) -> &'static str {
        self.programs.last().copied().unwrap_or_default()
    }

    fn main(&self) -> Result<Arc<Graph>> {
        self.game.graph(self.main_name())
    }

    fn graphs(&self) -> Result<Vec<Arc<Graph>>> {
        self.programs.iter().map(|name| self.game.graph(name)).collect()
    }

    fn name_of(&self, Place { function, statement }: Place) -> String {
        format!("{}:{function}:{statement}", self.main_name())
    }

    /// A loose file is no stand-in here, since the facts are about the archive.
    fn read(&self, name: &str) -> Result<Vec<u8>> {
        let entry = self.game.archive().and_then(|archive| archive.find(name));
        self.game.read_id(entry.ok_or_else(not_in_archive)?.id)?.ok_or_else(not_in_archive)
    }

    fn text_variables(&self) -> Result<String> {
        let main = self.main()?;
        let texts = main.variables.iter().filter(|variable| variable.is_text);
        let mut names: Vec<_> = texts.map(|variable| variable.name.to_ascii_lowercase()).collect();
        names.sort();
        Ok(if names.is_empty() { "none".into() } else { names.join(", ") })
    }

    /// What a statement of the main program does about missions and commands.
    fn deed_at(&self, place: Place) -> Result<String> {
        let main = self.main()?;
        let statement =
            main.statement(place).ok_or_else(|| ErrorKind::Missing.error("no such statement"))?;
        Ok(match statement.op {
            Op::Launch(ref name) if name.parse::<u32>().is_ok() => format!("mission {name}"),
            Op::Launch(ref name) => format!("launch {}", name.to_ascii_lowercase()),
            Op::Assign(Assignment { variable, operation: 0, value })
                if main.variables[variable].name.eq_ignore_ascii_case("mission") =>
            {
                format!("mission {value}")
            }
            ref other => format!("another statement of type {}", other.type_number()),
        })
    }

    fn landmark(&self, Landmark { place, .. }: Landmark) -> Result<String> {
        let (deed, main) = (self.deed_at(place)?, self.main()?);
        let function = &main.functions[place.function];
        let offset = function.statements[place.statement].span.start;
        Ok(format!("{deed} in {}, at byte {offset}", function.name.to_ascii_lowercase()))
    }

    fn tune(&self, TuneFact { stem, size, hash, channels, ticks, returns_to }: TuneFact) -> Figure {
        let name = format!("tunes\\{stem}.adl");
        let found = self.game.read(&name).and_then(|bytes| {
            let bytes = bytes.ok_or_else(not_in_archive)?;
            let tune = Tune::parse(&bytes).map_err(Error::undecodable)?;
            let pass = first_pass(&tune).map_err(Error::undecodable)?;
            let (size, hash) = (bytes.len(), hash_like(bytes, hash)?);
            Ok(tune_text(size, &hash, tune.channels(), pass.ticks, pass.returns_to))
        });
        Figure::new(name, found, tune_text(size, hash, channels, ticks, Some(returns_to)))
    }
}

fn not_in_archive() -> Error {
    ErrorKind::Missing.error("not in the archive")
}

fn each(missions: &[RangeInclusive<u32>]) -> impl Iterator<Item = u32> {
    missions.iter().cloned().flatten()
}

/// As many digits of the hash as are published.
fn hash_like(bytes: Vec<u8>, published: &str) -> Result<String> {
    Ok(sha256(&Blob::from_bytes("a resource", bytes))?[..published.len()].into())
}

fn tune_text(size: usize, hash: &str, channels: usize, ticks: u64, position: Option<u8>) -> String {
    let then = position.map_or("stops".into(), |position| format!("position {position}"));
    format!("{hash}, {size} bytes, {channels} channels, {ticks} ticks, then {then}")
}
