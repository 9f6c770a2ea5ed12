//! Turns each source file into a resource.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::BuildReport;
use super::base::BaseGame;
use super::files::{self, Role};
use super::pictures::{self, Converted};
use crate::engine::machine::Variables;
use crate::formats::archive::ResourceId;
use crate::formats::kind::Kind;
use crate::formats::osl::Tune;
use crate::formats::script::{Mistake, Script, TextSpan, longest};
use crate::formats::{Animation, FormatError, Graph, Menu, Palette, Screen, cp437, ra, text};
use crate::{Error, Game, Result};

/// A compiled script, with what it takes to point into it.
#[derive(Debug)]
pub(super) struct ScriptFile {
    pub(super) script: Script,
    path: PathBuf,
    text: String,
}

impl ScriptFile {
    pub(super) fn show(&self, mistake: &Mistake) -> String {
        mistake.show(self.path.display(), &self.text)
    }

    pub(super) fn show_all(&self, mistakes: &[Mistake]) -> Vec<String> {
        Mistake::show_all(mistakes, self.path.display(), &self.text)
    }
}

pub(super) struct CompiledResource {
    /// The file or folder that it is made from.
    pub(super) path: PathBuf,
    /// Empty if its source has a mistake.
    pub(super) bytes: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Resources {
    /// What goes into the archive, by name in lower case, or by `#` and its identifier.
    pub(super) archived: BTreeMap<String, CompiledResource>,
    /// What goes beside it, by name in upper case.
    pub(super) loose: BTreeMap<String, CompiledResource>,
    pub(super) scripts: Vec<ScriptFile>,
    /// The colours of each picture that is made from PNG files, by its name in lower case.
    pub(super) colours: BTreeMap<String, Vec<[u8; 3]>>,
}

impl Resources {
    pub(super) fn compile(
        files: &[(Role, PathBuf)],
        base: Option<&Game>,
        report: &mut BuildReport,
    ) -> Self {
        let mut resources = Self::default();
        let mut animations: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (role, path) in files {
            let (name, bytes) = match role {
                Role::Script(name) => (format!("{name}.par"), resources.script(path, report)),
                Role::Still(name) => {
                    let still = check_length(name, path).and_then(|()| pictures::still(path));
                    resources.picture(format!("iff\\raw\\{name}.lbm"), still)
                }
                Role::Briefing(name) => (name.clone(), briefing(path)),
                Role::Ready(name) => (name.clone(), ready_made(name, path)),
                Role::Loose(name) => {
                    add(&mut resources.loose, name.clone(), path, files::read(path), report);
                    continue;
                }
                Role::Frame(name, number) => {
                    let folder = path.parent().unwrap_or(path);
                    animations.entry((name, folder)).or_default().push((*number, path.as_path()));
                    continue;
                }
                Role::Unused => {
                    report.warnings.push(format!("{}: this file is not used", path.display()));
                    continue;
                }
            };
            add(&mut resources.archived, archive_name(name, base), path, bytes, report);
        }
        for ((name, folder), frames) in animations {
            let made = check_length(name, folder).and_then(|()| animation(folder, frames));
            let (name, bytes) = resources.picture(format!("anim\\{name}.256"), made);
            add(&mut resources.archived, archive_name(name, base), folder, bytes, report);
        }
        resources
    }

    /// The names of the graphs, compiled or ready-made, in alphabetical order.
    pub(super) fn graph_names(&self) -> impl Iterator<Item = &str> {
        self.archived.keys().filter_map(|name| name.strip_suffix(".par"))
    }

    /// The variables of every graph, here and in the base.
    pub(super) fn variables(&self, base: Option<&BaseGame>) -> Variables {
        let mut variables = Variables::default();
        let own = self
            .archived
            .iter()
            .filter(|(name, _)| name.ends_with(".par") || name.starts_with('#'));
        let own = own.filter_map(|(_, graph)| Graph::parse(&graph.bytes).ok());
        own.for_each(|graph| variables.declare(&graph.variables));
        base.iter()
            .flat_map(|base| &base.graphs)
            .for_each(|graph| variables.declare(&graph.variables));
        variables
    }

    /// Notes a picture's colours, and leaves its name and bytes.
    fn picture(&mut self, name: String, made: Result<Converted>) -> (String, Result<Vec<u8>>) {
        let bytes = made.map(|Converted { bytes, colours }| {
            self.colours.insert(name.clone(), colours);
            bytes
        });
        (name, bytes)
    }

    fn script(&mut self, path: &Path, report: &mut BuildReport) -> Result<Vec<u8>> {
        let text = files::read_text(path)?;
        match Script::compile(&text) {
            Ok(script) => {
                let bytes = script.graph.to_bytes();
                self.scripts.push(ScriptFile { script, path: path.into(), text });
                bytes.map_err(|cause| Error::damaged(path.display(), cause))
            }
            Err(mistakes) => {
                report.errors.extend(Mistake::show_all(&mistakes, path.display(), &text));
                Ok(Vec::new())
            }
        }
    }
}

fn add(
    resources: &mut BTreeMap<String, CompiledResource>,
    name: String,
    path: &Path,
    bytes: Result<Vec<u8>>,
    report: &mut BuildReport,
) {
    let shown = path.display();
    if let Err(character) = cp437::encode(&name) {
        report
            .errors
            .push(format!("{shown}: code page 437 (CP437) lacks the `{character}` in this name"));
    }
    let bytes = report.keep(bytes).unwrap_or_default();
    if let Some(first) = resources.get(&name).filter(|first| first.bytes != bytes) {
        let first = first.path.display();
        report.errors.push(format!(
            "{shown}: this and {first} would both be `{name}`\nhint: remove or rename one"
        ));
    }
    resources.insert(name, CompiledResource { path: path.into(), bytes });
}

/// A resource whose name is not known goes by its identifier in the base.
fn archive_name(name: String, base: Option<&Game>) -> String {
    let in_base =
        |id: &ResourceId| base.and_then(Game::archive).is_some_and(|it| it.entry(*id).is_some());
    let file = name.rsplit('\\').next().unwrap_or_default();
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    ResourceId::from_text(stem).filter(in_base).map_or(name, |id| format!("#{id}"))
}

fn check_length(name: &str, path: &Path) -> Result<()> {
    match name.chars().count() {
        0..=longest::RESOURCE => Ok(()),
        length => Err(Error::damaged(
            path.display(),
            format_args!(
                "this name is too long: it has {length} characters, and there is room for {}",
                longest::RESOURCE
            ),
        )),
    }
}

fn animation(folder: &Path, mut frames: Vec<(u64, &Path)>) -> Result<Converted> {
    frames.sort();
    if let Some([(number, first), (_, second)]) =
        frames.windows(2).find(|pair| pair[0].0 == pair[1].0)
    {
        let cause = format!("{} is frame {number} already", first.display());
        return Err(Error::damaged(second.display(), cause));
    }
    pictures::animation(folder, &Vec::from_iter(frames.iter().map(|frame| frame.1)))
}

fn briefing(path: &Path) -> Result<Vec<u8>> {
    let text = files::read_text(path)?;
    cp437::encode(&cp437::nearest(&text).replace('\n', "\r\n")).map_err(|character| {
        let mistake = Mistake::not_in_cp437(TextSpan::of_character(&text, character), character);
        Error::script(mistake.show(path.display(), &text))
    })
}

/// A file in one of the game's formats, unpacked and checked.
fn ready_made(name: &str, path: &Path) -> Result<Vec<u8>> {
    let in_file = |cause: FormatError| Error::format(path.display(), cause);
    let (kind, stored) = (Kind::from_name(name), files::read(path)?);
    let bytes = if kind == Some(Kind::Menu) && !ra::is_packed(&stored) {
        // People type menus, and the game reads them in its own code page.
        let text = text::decode(&stored).map_err(|cause| in_file(cause.into()))?;
        cp437::encode_lossy(&text.replace("\r\n", "\r").replace('\r', "\r\n"))
    } else {
        ra::unpack_if_packed(stored).map_err(in_file)?
    };
    match kind {
        Some(Kind::Menu) => Menu::parse(&bytes).map(drop),
        Some(Kind::Graph) => Graph::parse(&bytes).map(drop),
        Some(Kind::Screen) => Screen::parse(&bytes).map(drop),
        Some(Kind::Animation) => Animation::parse(&bytes).map(drop),
        Some(Kind::Palette) => Palette::parse(&bytes).map(drop),
        _ => Tune::parse(&bytes).map(drop),
    }
    .map(|()| bytes)
    .map_err(in_file)
}
