//! Turns each source file into a resource.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::base::{BaseGame, id, tables};
use super::compiled::{BuildReport, CompiledResource, Resources, ScriptFile, TextOrigin};
use super::files::{self, Role};
use super::pictures::{self, CaptionColours, Converted, PictureSource};
use super::translation::briefing_name;
use super::{texts, translation};
use crate::engine::machine::{Language, Locale};
use crate::formats::archive::ResourceId;
use crate::formats::kind::Kind;
use crate::formats::osl::Tune;
use crate::formats::script::{Mistake, Script, longest};
use crate::formats::{Animation, FormatError, Graph, Menu, Palette, Screen, cp437, ra};
use crate::tools::parallel;
use crate::{Error, Result};

type SourceFiles = [(Role, PathBuf)];

struct ResourceCompiler<'a> {
    resources: Resources,
    base: Option<&'a BaseGame<'a>>,
    report: &'a mut BuildReport,
}

pub(super) fn compile(
    files: &SourceFiles,
    base: Option<&BaseGame>,
    report: &mut BuildReport,
) -> Resources {
    let mut compiler = ResourceCompiler { resources: Resources::default(), base, report };
    let translations = compiler.find_languages(files);
    files.iter().for_each(|(role, path)| compiler.add_file(role, path));
    // Pictures and translations depend on the captions.
    compiler.gather_graphs();
    compiler.add_pictures(files);
    let ResourceCompiler { mut resources, report, .. } = compiler;
    // A script with mistakes has not told us its captions.
    let is_certain = report.errors.is_empty();
    for translation in translations.into_iter().filter(|_| is_certain) {
        let applied = translation::apply(translation, &mut resources, base, report);
        report.keep(applied);
    }
    for (name, resource) in &mut resources.archived {
        resource.is_inherited = base.and_then(|it| it.read(name)).as_ref() == Some(&resource.bytes);
    }
    resources
}

impl ResourceCompiler<'_> {
    /// Settles which languages there are, and gives the PO files. English comes last, since the
    /// others know their captions by the text that it may change.
    fn find_languages<'f>(&mut self, files: &'f SourceFiles) -> Vec<(Locale, &'f Path)> {
        let is_briefing = |file: &str| {
            let english = briefing_name(Locale::default(), file);
            files.iter().any(|(role, _)| matches!(role, Role::Briefing(name) if *name == english))
                || self.base.is_some_and(|base| base.names.contains(&english))
        };
        let original = || Language::ALL.map(Locale::from).into();
        let mut languages: Vec<_> = self.base.map_or_else(original, |it| Locale::all_of(it.game));
        let mut translations: Vec<(Locale, &Path)> = Vec::new();
        for (role, path) in files {
            let language = match role {
                Role::Briefing(name) => name
                    .split_once('\\')
                    .and_then(|(folder, file)| folder.parse().ok().filter(|_| is_briefing(file))),
                Role::Translation(name) => {
                    let language = name.parse::<Locale>().and_then(|language| {
                        let Some((_, first)) = translations.iter().find(|it| it.0 == language)
                        else {
                            return Ok(language);
                        };
                        Err(Error::refused(format!("{} is {name} already", first.display())))
                    });
                    let language =
                        self.report.keep(language.map_err(|it| it.within(path.display())));
                    language.inspect(|&language| translations.push((language, path)))
                }
                _ => None,
            };
            languages.extend(language.filter(|it| !languages.contains(it)));
        }
        self.resources.languages = languages;
        translations.sort_by_key(|(language, _)| *language == Locale::default());
        translations
    }

    fn add_file(&mut self, role: &Role, path: &Path) {
        let original = |name: &str| self.base?.read(name);
        let (name, bytes) = match role {
            Role::Script(name) => (self.archive_name(&format!("{name}.par")), self.script(path)),
            Role::Briefing(name) if self.is_wanted(name) => {
                let name = self.archive_name(name);
                let bytes = texts::briefing(path, original(&name));
                let text = bytes.as_deref().map(texts::typed).unwrap_or_default().into();
                let origin = TextOrigin { path: path.into(), text, line: None };
                self.resources.texts.insert(name.clone(), origin);
                (name, bytes)
            }
            Role::Ready(name) => {
                let (kind, name) = (Kind::from_name(name), self.archive_name(name));
                let bytes = ready_made(kind, path, original(&name));
                (name, bytes)
            }
            Role::Loose(name) => {
                return add(&mut self.resources.loose, name, path, files::read(path), self.report);
            }
            Role::Briefing(_) | Role::Unused => {
                let warning = format!("{}: this file is not used", path.display());
                return self.report.warnings.push(warning);
            }
            Role::Still(_) | Role::Frame(..) | Role::Translation(_) => return,
        };
        add(&mut self.resources.archived, &name, path, bytes, self.report);
    }

    /// Whether a text lies in a language's folder, or is named by its identifier.
    fn is_wanted(&self, name: &str) -> bool {
        let (folder, _) = name.split_once('\\').unwrap_or_default();
        self.resources.languages.iter().any(|language| language.name() == folder)
            || self.archive_name(name) != name
    }

    /// A resource whose name is not known goes by its identifier in the base.
    fn archive_name(&self, name: &str) -> String {
        let archive = self.base.and_then(|base| base.game.archive());
        let in_base = |id: &ResourceId| archive.is_some_and(|it| it.entry(*id).is_some());
        files::identifier(name).filter(in_base).map_or(name.into(), |id| format!("#{id}"))
    }

    fn script(&mut self, path: &Path) -> Result<Vec<u8>> {
        let text = files::read_text(path)?;
        match Script::compile(&text) {
            Ok(script) => {
                let bytes = script.graph.to_bytes();
                self.resources.scripts.push(ScriptFile { script, path: path.into(), text });
                bytes.map_err(|cause| Error::damaged(path.display(), cause))
            }
            Err(mistakes) => {
                self.report.errors.extend(Mistake::show_all(&mistakes, path.display(), &text));
                Ok(Vec::new())
            }
        }
    }

    fn gather_graphs(&mut self) {
        let Resources { archived, graphs, .. } = &mut self.resources;
        let tables = tables(self.base.map(|base| base.game));
        let replaced = BTreeSet::from_iter(archived.keys().map(|name| id(&tables, name)));
        *graphs = self.base.map(|base| base.graphs.clone()).unwrap_or_default();
        graphs.retain(|name, _| !replaced.contains(&id(&tables, name)));
        for (name, resource) in archived {
            if name.ends_with(".par") || name.starts_with('#') {
                graphs.extend(Graph::parse(&resource.bytes).map(|it| (name.clone(), Arc::new(it))));
            }
        }
    }

    fn add_pictures(&mut self, files: &SourceFiles) {
        let mut sources = Vec::new();
        let mut animations: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (role, path) in files {
            match role {
                Role::Still(name) => {
                    sources.push((
                        name,
                        format!("iff\\raw\\{name}.lbm"),
                        PictureSource::Still(path),
                    ));
                }
                Role::Frame(name, number) => {
                    let folder = path.parent().unwrap_or(path);
                    animations.entry((name, folder)).or_default().push((*number, path.as_path()));
                }
                _ => {}
            }
        }
        sources.extend(animations.into_iter().map(|((name, folder), frames)| {
            (name, format!("anim\\{name}.256"), PictureSource::Frames(folder, frames))
        }));
        sources.iter_mut().for_each(|(_, name, _)| *name = self.archive_name(name));
        let game = self.base.map(|base| base.game);
        let tables = tables(game);
        let base_graphs = self.base.iter().flat_map(|base| base.graphs.values());
        let captions = CaptionColours::of(self.resources.graphs.values(), base_graphs, &tables);
        let converted = parallel::map(&sources, |(stem, name, source)| {
            check_length(stem, source.path())?;
            let original = game.and_then(|game| game.read_labelled(name).ok()?);
            let captions = captions.get(&id(&tables, name)).cloned().unwrap_or_default();
            pictures::convert(source, original, &captions)
        });
        for ((_, name, source), converted) in sources.iter().zip(converted) {
            let bytes = converted.map(|Converted { bytes, colours, changes }| {
                self.resources.colours.insert(name.clone(), colours);
                let note = changes.map(|it| format!("{}: {it}", source.path().display()));
                self.report.warnings.extend(note);
                bytes
            });
            add(&mut self.resources.archived, name, source.path(), bytes, self.report);
        }
    }
}

fn add(
    resources: &mut BTreeMap<String, CompiledResource>,
    name: &str,
    path: &Path,
    bytes: Result<Vec<u8>>,
    report: &mut BuildReport,
) {
    let shown = path.display();
    if let Err(character) = cp437::encode(name) {
        report
            .errors
            .push(format!("{shown}: code page 437 (CP437) lacks the `{character}` in this name"));
    }
    let bytes = report.keep(bytes).unwrap_or_default();
    if let Some(first) = resources.get(name).filter(|first| first.bytes != bytes) {
        let first = first.path.display();
        report.errors.push(format!(
            "{shown}: this and {first} would both be `{name}`\nhint: remove or rename one"
        ));
    }
    resources.insert(name.into(), CompiledResource::new(path, bytes));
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

/// A file in one of the game's formats, unpacked and checked.
fn ready_made(kind: Option<Kind>, path: &Path, original: Option<Vec<u8>>) -> Result<Vec<u8>> {
    let stored = files::read(path)?;
    let bytes = match kind {
        Some(Kind::Menu) if !ra::is_packed(&stored) => texts::menu(&stored, original),
        _ => ra::unpack_if_packed(stored),
    };
    let checked = bytes.and_then(|bytes| check(kind, &bytes).map(|()| bytes));
    checked.map_err(|cause| Error::format(path.display(), cause))
}

pub(super) fn check(kind: Option<Kind>, bytes: &[u8]) -> Result<(), FormatError> {
    match kind {
        Some(Kind::Menu) => Menu::parse(bytes).map(drop),
        Some(Kind::Graph) => Graph::parse(bytes).map(drop),
        Some(Kind::Screen) => Screen::parse(bytes).map(drop),
        Some(Kind::Animation) => Animation::parse(bytes).map(drop),
        Some(Kind::Palette) => Palette::parse(bytes).map(drop),
        _ => Tune::parse(bytes).map(drop),
    }
}
