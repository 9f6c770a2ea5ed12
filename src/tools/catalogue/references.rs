//! The names that a game's graphs, menus, texts and tune lists reveal.

use std::collections::{BTreeMap, HashMap};

use crate::engine::machine::{Locale, Node};
use crate::engine::sound::TuneLists;
use crate::formats::graph::{Audio, Caption, Op};
use crate::formats::menu::MenuBackground;
use crate::formats::osl::Device;
use crate::game::{Game, MOST_REDIRECTIONS, briefing_of, program_file, resource_of};

/// Each name in lower case, with the statements that use it.
pub(crate) fn of(game: &Game, programs: &[String]) -> BTreeMap<String, Vec<Node>> {
    let mut finder = Finder { game, lists: TuneLists::of(game), chains: HashMap::new() };
    let tunes = Device::ALL.into_iter().flat_map(|device| finder.lists.paths(device)).cloned();
    let named = programs.iter().filter(|program| !program.starts_with('#'));
    let graphs = named.map(|program| program_file(program));
    let mut names: BTreeMap<_, _> = tunes.chain(graphs).map(|it| (tidy(&it), Vec::new())).collect();
    for program in programs {
        let Ok(graph) = game.graph(program) else { continue };
        for (place, statement) in graph.statements() {
            let node = Node { program: program.as_str().into(), place };
            for name in finder.names_in(&statement.op) {
                let uses = names.entry(tidy(&name)).or_default();
                uses.extend((uses.last() != Some(&node)).then(|| node.clone()));
            }
        }
    }
    names
}

/// Some of the launcher's names end in a space, which DOS ignores.
fn tidy(name: &str) -> String {
    name.trim_end_matches([' ', '.']).to_ascii_lowercase().replace('/', "\\")
}

struct Finder<'a> {
    game: &'a Game,
    lists: TuneLists,
    /// The texts, in all languages, that a `^file` leads to.
    chains: HashMap<String, Vec<String>>,
}

impl Finder<'_> {
    fn names_in(&mut self, op: &Op) -> Vec<String> {
        let mut names = match op {
            Op::Menu(name) => {
                let background = self.game.menu(name).ok().and_then(|it| it.background.clone());
                Vec::from_iter(
                    background.map(
                        |(MenuBackground::Still(name) | MenuBackground::Animation(name))| name,
                    ),
                )
            }
            &Op::Audio(Audio { device: 0, operation: 0, index }) => {
                let path = |device| self.lists.paths(device).get(usize::from(index as u8)).cloned();
                Device::ALL.into_iter().filter_map(path).collect()
            }
            _ => briefing_of(op).map(|file| self.texts(file)).unwrap_or_default(),
        };
        names.extend(resource_of(op));
        names
    }

    fn texts(&mut self, file: String) -> Vec<String> {
        let game = self.game;
        let chain = |file: &String, language: Locale| {
            let next = move |file: &String| {
                let read = |language| game.read(&format!("{language}\\{file}")).ok()?;
                Caption::external_file(&read(language).or_else(|| read(Locale::default()))?)
            };
            let files = std::iter::successors(Some(file.clone()), next).take(MOST_REDIRECTIONS);
            files.map(move |file| format!("{language}\\{file}"))
        };
        let in_all_languages = |file: &String| {
            Locale::all_of(game).into_iter().flat_map(|it| chain(file, it)).collect()
        };
        self.chains.entry(file).or_insert_with_key(in_all_languages).clone()
    }
}
