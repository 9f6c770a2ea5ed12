//! How two whole games differ: their graphs, and all else that they hold.

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};

use super::{Diff, Side, Verdict, html, terminal};
use crate::Game;
use crate::engine::machine::Locale;
use crate::formats::archive::ResourceId;
use crate::formats::kind::Kind;
use crate::game::{program_file, program_name};
use crate::tools::catalogue::{Catalogue, Resource};
use crate::tools::counted;

/// The files beside the archive that bear on playback.
const PROGRAM_FILES: [&str; 3] = ["tfx.dat", "start.exe", "tfx.cfg"];

/// A comparison, ready to show.
pub(crate) struct DiffOutput {
    pub(crate) is_empty: bool,
    pub(crate) text: String,
    pub(crate) html: Option<String>,
}

/// What to compare, and which forms are wanted.
#[derive(Clone, Copy)]
pub(crate) struct DiffRequest<'a> {
    pub(crate) games: [&'a Game; 2],
    /// The only one whose briefings count.
    pub(crate) language: Option<Locale>,
    pub(crate) coloured: bool,
    pub(crate) html: bool,
}

/// The kind of each resource and a hash of its bytes, by its name or else its identifier.
type Inventory = BTreeMap<String, (Kind, [u8; 32])>;

impl DiffRequest<'_> {
    /// Those that either game has, or else the one that was asked for.
    fn languages(&self) -> crate::Result<Vec<Locale>> {
        let [old, new] = self.games;
        if let Some(language) = self.language {
            return Ok(vec![language.require_in(old).or_else(|_| language.require_in(new))?]);
        }
        let mut all = Locale::all_of(old);
        all.extend(Vec::from_iter(Locale::all_of(new).into_iter().filter(|it| !all.contains(it))));
        Ok(all)
    }

    /// Compares one graph of each game.
    pub(crate) fn of_programs(&self, programs: [&str; 2]) -> crate::Result<DiffOutput> {
        let languages = self.languages()?;
        let graphs = [self.games[0].graph(programs[0])?, self.games[1].graph(programs[1])?];
        let [old, new] =
            [0, 1].map(|at| Side::new(self.games[at], programs[at], &graphs[at], &languages));
        let diff = Diff::new(&old, &new);
        let titles = [&old, &new].map(|side| html::short_title(side.game, &side.title));
        let html = self.html.then(|| html::page(titles, &diff.summary(), &[], &[(None, &diff)]));
        Ok(DiffOutput { is_empty: diff.is_empty(), text: diff.to_text(self.coloured), html })
    }

    /// Compares everything. Graphs count by what they do, and other resources by their bytes.
    pub(crate) fn of_games(&self) -> crate::Result<DiffOutput> {
        let mut languages = self.languages()?;
        let [old, new] = self.inventories();
        let mut notes = self.setup_notes();
        // A language that only one game has would make every briefing differ.
        languages.retain(|language| self.games.iter().all(|it| language.require_in(it).is_ok()));
        let mut graphs = Vec::new();
        for name in BTreeSet::from_iter(old.keys().chain(new.keys())) {
            let pair = [old.get(name), new.get(name)];
            let kind = pair.iter().flatten().next().map_or(Kind::Other, |it| it.0);
            let verdict = Verdict::of(&pair, pair[0].map(|it| it.1) != pair[1].map(|it| it.1));
            if pair.iter().all(|it| it.is_some_and(|it| it.0 == Kind::Graph))
                && let [Ok(old), Ok(new)] = self.games.map(|game| game.graph(name))
            {
                graphs.push((program_name(name), [old, new]));
            } else if verdict != Verdict::Same && self.counts(name) {
                notes.push((verdict, format!("{name} ({kind}, {})", verdict.word())));
            }
        }
        let sides = Vec::from_iter(graphs.iter().map(|(program, pair)| {
            [0, 1].map(|at| Side::new(self.games[at], program, &pair[at], &languages))
        }));
        let diffs = graphs.iter().zip(&sides).map(|(it, [old, new])| (&*it.0, Diff::new(old, new)));
        let diffs = Vec::from_iter(diffs.filter(|(_, diff)| !diff.is_empty()));
        let is_empty = notes.is_empty() && diffs.is_empty();
        let summary = match is_empty {
            true => "No differences.".into(),
            false => format!(
                "Differences in {} of {}, and {}.",
                diffs.len(),
                counted(graphs.len(), "graph"),
                counted(notes.len(), "other difference")
            ),
        };
        let mut text = String::from_iter(diffs.iter().map(|it| it.1.to_text(self.coloured) + "\n"));
        let lines =
            notes.iter().map(|(verdict, note)| (*verdict, format!("{} {note}", verdict.mark())));
        let ending =
            (Verdict::Same, format!("{}{summary}", if notes.is_empty() { "" } else { "\n" }));
        text += &terminal::paint(lines.chain([ending]), self.coloured);
        let html = self.html.then(|| {
            let titles = self.games.map(|game| html::short_title(game, game.source().label()));
            let notes = Vec::from_iter(notes.iter().map(|note| note.1.as_str()));
            let diffs = Vec::from_iter(diffs.iter().map(|(program, diff)| (Some(*program), diff)));
            html::page(titles, &summary, &notes, &diffs)
        });
        Ok(DiffOutput { is_empty, text, html })
    }

    /// Whether a resource is anything but a briefing in a language that was not asked for.
    fn counts(&self, name: &str) -> bool {
        let folder = name.split_once('\\').and_then(|(folder, _)| folder.parse::<Locale>().ok());
        let language =
            folder.filter(|it| self.games.iter().any(|game| it.require_in(game).is_ok()));
        self.language.zip(language).is_none_or(|(wanted, language)| wanted == language)
    }

    fn setup_notes(&self) -> Vec<(Verdict, String)> {
        let [old, new] =
            self.games.map(|it| it.start_program().unwrap_or_else(|| "nothing".into()));
        let start = format!("the game starts with {new}, not with {old}");
        let mut notes = Vec::from_iter((old != new).then_some((Verdict::Changed, start)));
        let [old, new] = self.games.map(Game::added_languages);
        for (verdict, names) in
            [(Verdict::Removed, old.difference(new)), (Verdict::Added, new.difference(old))]
        {
            let names = names.filter(|name| self.language.is_none_or(|it| it.name() == *name));
            notes.extend(
                names.map(|name| (verdict, format!("{name} (language, {})", verdict.word()))),
            );
        }
        notes
    }

    /// A name that one game reveals holds for the other too.
    fn inventories(&self) -> [Inventory; 2] {
        let hash = |bytes: &[u8]| <[u8; 32]>::from(Sha256::digest(bytes));
        let found = self.games.map(|game| Catalogue::inspecting(game, |_, bytes| hash(bytes)));
        let resources = found.iter().flat_map(|(catalogue, _)| &catalogue.resources);
        let programs = found.iter().flat_map(|(catalogue, _)| &catalogue.programs);
        let programs = programs.filter(|it| !it.starts_with('#')).map(|it| program_file(it));
        let names = Vec::from_iter(programs.chain(resources.filter_map(|it| it.name.clone())));
        [0, 1].map(|at| {
            let (game, (catalogue, hashes)) = (self.games[at], &found[at]);
            let id = |name: &String| Some((game.archive()?.tables().id(name), name.clone()));
            let known: BTreeMap<ResourceId, _> = names.iter().filter_map(id).collect();
            let entry = |(resource, &unpacked): (&Resource, &[u8; 32])| {
                let name = resource.id.and_then(|id| known.get(&id)).cloned();
                // What cannot be unpacked counts by its stored bytes.
                let entry = resource
                    .fault
                    .as_ref()
                    .and(resource.id)
                    .and_then(|id| game.archive()?.entry(id));
                let stored = entry.and_then(|entry| game.read_stored(entry).ok());
                let hash = stored.map_or(unpacked, |bytes| hash(&bytes));
                (name.unwrap_or_else(|| resource.label()), (resource.meant_kind(), hash))
            };
            // In reverse, so that an entry takes the place of the loose file that it hides.
            let mut inventory = Inventory::new();
            inventory.extend(catalogue.resources.iter().zip(hashes).rev().map(entry));
            inventory.extend(PROGRAM_FILES.into_iter().filter_map(|name| {
                let bytes = game.source().file(name).ok()??.read_all().ok()?;
                Some((name.into(), (Kind::Other, hash(&bytes))))
            }));
            inventory
        })
    }
}
