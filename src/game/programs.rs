//! Finding a game's programs, though its archive lists no names.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Game, program_file, program_name};
use crate::formats::Graph;
use crate::formats::archive::ResourceId;
use crate::formats::config::Config;
use crate::formats::graph::Op;
use crate::formats::launcher::Launcher;
use crate::{Error, Result};

/// The game's flow, from which every other program is run.
const MAIN: &str = "tfx";

/// The programs of 2.05, the intro first, and what each shows.
pub(crate) const PUBLISHED: [(&str, &str); 9] = [
    ("cdintro", "Opening sequence"),
    ("cdfwsint", "Fighter Weapons School"),
    ("cdcolint", "Colombia"),
    ("cdsomint", "Somalia"),
    ("cdyugint", "Yugoslavia"),
    ("cdyugmid", "Yugoslavia: interlude"),
    ("cddeath1", "The pilot's death"),
    ("cdbusted", "Court martial"),
    (MAIN, "The whole game"),
];

/// Where the December 1993 CD and the magazine demo start.
const OTHER_STARTS: [&str; 2] = ["cd_demo", "cd_mag"];

/// What a program is known to show. The floppy editions' names lack the `cd`.
pub(crate) fn subject(program: &str) -> Option<&'static str> {
    let matches = |name: &str| name == program || name.strip_prefix("cd") == Some(program);
    PUBLISHED.into_iter().find(|(name, _)| matches(name)).map(|(_, subject)| subject)
}

impl Game {
    /// The settings in `TFX.CFG`.
    pub(crate) fn config(&self) -> Config {
        self.0.installation.config
    }

    /// The tables of `START.EXE`, or why it is of no use.
    pub(crate) fn launcher(&self) -> Result<Arc<Launcher>> {
        self.0.installation.launcher.clone()
    }

    /// The program that the game itself starts with.
    pub(crate) fn start_program(&self) -> Option<String> {
        self.likely_starts().find(|name| self.has_program(name))
    }

    fn likely_starts(&self) -> impl Iterator<Item = String> {
        let usual = [MAIN].into_iter().chain(OTHER_STARTS).map(String::from);
        self.0.installation.start.clone().into_iter().chain(usual)
    }

    /// The program whose variables all the others share, and whose places saved pilots refer to.
    pub(crate) fn main_program(&self) -> Option<String> {
        self.main_graph().map(|(name, _)| name)
    }

    /// That program with its graph, or with the very error that made it seem to be there.
    pub(crate) fn main_graph(&self) -> Option<(String, Result<Arc<Graph>>)> {
        let mut names = [MAIN.into()].into_iter().chain(self.likely_starts());
        names.find_map(|name| self.optional_graph(&name).transpose().map(|graph| (name, graph)))
    }

    /// The program to play when none is named: the edition's intro, as far as that can be told.
    pub fn intro(&self) -> Result<String> {
        let start = self.start_program();
        let by_name = [PUBLISHED[0].0, "intro"].into_iter().find(|name| self.has_program(name));
        let opening = || self.opening_of(start.as_deref().filter(|&name| name == MAIN)?);
        let found = by_name.map(String::from).or_else(opening).or(start);
        found.or_else(|| self.programs().into_iter().next()).ok_or_else(|| {
            Error::missing(self.source().label(), "it holds no presentation program")
                .with_hint("`retrace list --resources` shows what it does hold")
        })
    }

    /// Every program: those whose names are known or can be found, then the rest by identifier, as
    /// `#86b7b578`. This unpacks the whole archive.
    pub fn programs(&self) -> Vec<String> {
        let graphs = self.entry_ids().into_iter().filter(|&id| self.is_program(id));
        self.programs_with(&graphs.collect::<Vec<_>>())
    }

    /// The identifiers of the archive's entries.
    pub(crate) fn entry_ids(&self) -> Vec<ResourceId> {
        self.archive().iter().flat_map(|archive| archive.entries()).map(|entry| entry.id).collect()
    }

    /// Whether an entry holds a graph with something to run.
    pub(crate) fn is_program(&self, id: ResourceId) -> bool {
        let graph = self.read_id(id).ok().flatten().and_then(|bytes| Graph::parse(&bytes).ok());
        graph.is_some_and(|graph| !graph.functions.is_empty())
    }

    /// As [`Game::programs`], for a caller that already knows which entries hold graphs.
    pub(crate) fn programs_with(&self, graphs: &[ResourceId]) -> Vec<String> {
        let by_id = graphs.iter().map(|id| format!("#{id}"));
        let mut names = self.likely_names();
        names.extend(by_id.clone().flat_map(|program| self.runs(&program)));
        let mut programs = self.with_those_they_run(names);
        let id_of = |name: &String| Some(self.archive()?.tables().id(&program_file(name)));
        let named: HashSet<_> = programs.iter().filter_map(id_of).collect();
        let unnamed = by_id.zip(graphs).filter(|(_, id)| !named.contains(id));
        programs.extend(unnamed.map(|(program, _)| program));
        programs
    }

    fn likely_names(&self) -> Vec<String> {
        let mut names = Vec::from(PUBLISHED.map(|(name, _)| name.to_owned()));
        // These are guesses, and the hash is weak, so the content has to bear them out.
        let floppy = PUBLISHED.iter().filter_map(|(name, _)| name.strip_prefix("cd"));
        names.splice(0..0, floppy.filter(|name| self.graph(name).is_ok()).map(String::from));
        names.extend(self.start_program());
        names.extend(OTHER_STARTS.map(String::from));
        let files = self.source().file_names().into_iter();
        names.extend(files.filter(|file| file.ends_with(".par") && !file.contains('\\')));
        names
    }

    /// Those of `names` that exist, followed by the programs that they run at any remove.
    fn with_those_they_run(&self, mut names: Vec<String>) -> Vec<String> {
        let (mut seen, mut programs) = (HashSet::new(), Vec::new());
        let mut next = 0;
        while let Some(name) = names.get(next).map(|name| program_name(name)) {
            if seen.insert(name.clone()) && self.has_program(&name) {
                names.extend(self.runs(&name));
                programs.push(name);
            }
            next += 1;
        }
        programs
    }

    fn runs(&self, program: &str) -> Vec<String> {
        let Ok(graph) = self.graph(program) else { return Vec::new() };
        let nested = graph.statements().filter_map(|(_, statement)| match &statement.op {
            Op::Run(name) => Some(name.clone()),
            _ => None,
        });
        nested.collect()
    }

    /// The graph that a program runs before it does anything else that shows.
    fn opening_of(&self, program: &str) -> Option<String> {
        let graph = self.graph(program).ok()?;
        let mut ops = graph.functions.first()?.statements.iter().map(|statement| &statement.op);
        match ops.find(|op| !matches!(op, Op::Assign(_) | Op::Audio(_) | Op::ResetSkip))? {
            Op::Run(name) if self.has_program(name) => Some(program_name(name)),
            _ => None,
        }
    }

    /// Whether there is something under that name, be it damaged.
    fn has_program(&self, name: &str) -> bool {
        !matches!(self.optional_graph(name), Ok(None))
    }
}
