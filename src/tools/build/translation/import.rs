//! Makes briefings of the translations in a PO file.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::{MADE_BRIEFING, Passage, briefing_name, captions};
use crate::engine::machine::Locale;
use crate::formats::graph::{Op, Place};
use crate::formats::po::{self, PoEntry};
use crate::formats::script::{Mistake, TextSpan};
use crate::formats::{Graph, cp437};
use crate::tools::build::base::{BaseGame, id, tables};
use crate::tools::build::compiled::{BuildReport, CompiledResource, Resources, TextOrigin};
use crate::tools::build::{files, texts};
use crate::tools::counted;
use crate::{Error, Result};

/// Adds the translations in the file at `path`. A caption that has one moves from its graph to a briefing.
pub(in crate::tools::build) fn apply(
    (language, path): (Locale, &Path),
    resources: &mut Resources,
    base: Option<&BaseGame>,
    report: &mut BuildReport,
) -> Result<()> {
    let text: Rc<str> = files::read_text(path)?.into();
    let entries = po::parse(&text).map_err(|it| Error::script(it.show(path.display(), &text)))?;
    let mut import = PoImport { language, path, text, resources, base };
    let uses = import.uses(&entries);
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    let (mut replaced, mut approximated) = (BTreeSet::new(), BTreeSet::new());
    for (entry, uses) in entries.iter().zip(uses) {
        if entry.is_fuzzy || entry.translation.is_empty() {
            continue;
        }
        let text = import.text.clone();
        let span = || TextSpan::of_line(&text, entry.line);
        if uses.is_empty() {
            warnings.push(Mistake::new(span(), "no caption has this text, so it is not used"));
        } else if uses.iter().all(|it| it.passage.english != entry.text) {
            warnings.push(Mistake::new(span(), "the English of this briefing has changed"));
        }
        let translation = entry.translation.strip_prefix(' ').filter(|it| it.starts_with('\n'));
        let bytes = match texts::stored(translation.unwrap_or(&entry.translation)) {
            Ok(bytes) if !bytes.contains(&b'^') => bytes,
            Ok(_) => {
                errors.push(Mistake::new(span(), "the game takes `^` for the name of a file"));
                continue;
            }
            Err(character) => {
                errors.push(Mistake::not_in_cp437(span(), character));
                continue;
            }
        };
        let is_lacking = |c: &char| c.is_alphabetic() && cp437::encode(&c.to_string()).is_err();
        approximated.extend(entry.translation.chars().filter(is_lacking));
        for found in uses {
            if found.passage.translation.as_ref() != Some(&entry.translation) {
                replaced.extend(import.translate(found, &bytes, entry.line)?);
            }
        }
    }
    report.errors.extend(Mistake::show_all(&errors, path.display(), &import.text));
    report.warnings.extend(Mistake::show_all(&warnings, path.display(), &import.text));
    let fuzzy = entries.iter().filter(|it| it.is_fuzzy && !it.translation.is_empty()).count();
    let letters = String::from_iter(&approximated);
    let notes = [
        (fuzzy, format!("not used: {} marked as fuzzy", counted(fuzzy, "translation"))),
        (replaced.len(), format!("it overrides {}", Vec::from_iter(replaced).join(", "))),
        (
            letters.len(),
            format!("code page 437 lacks {letters:?}, shown as {:?}", cp437::nearest(&letters)),
        ),
    ];
    let notes = notes.into_iter().filter(|note| note.0 > 0);
    report.warnings.extend(notes.map(|(_, note)| format!("{}: {note}", path.display())));
    Ok(())
}

/// A caption that an entry translates.
struct PassageUse {
    /// The resource that holds its graph.
    graph: String,
    place: Place,
    passage: Passage,
}

struct PoImport<'a> {
    language: Locale,
    path: &'a Path,
    text: Rc<str>,
    resources: &'a mut Resources,
    base: Option<&'a BaseGame<'a>>,
}

impl PoImport<'_> {
    /// For each entry, its captions.
    fn uses(&self, entries: &[PoEntry]) -> Vec<Vec<PassageUse>> {
        let numbered = || entries.iter().zip(0_usize..);
        let exact: HashMap<_, _> =
            numbered().map(|(it, at)| ((it.context.as_deref(), it.text.as_str()), at)).collect();
        let by_file: HashMap<_, _> =
            numbered().filter_map(|(it, at)| Some((it.context.as_deref()?, at))).collect();
        let mut uses = Vec::from_iter(entries.iter().map(|_| Vec::new()));
        let read = |name: &str| self.resources.read(name, self.base);
        for (name, graph) in &self.resources.graphs {
            for (place, caption) in captions(graph) {
                let Some(passage) = Passage::of(caption, self.language, &read) else { continue };
                let found = exact.get(&(passage.context(), passage.english.as_str())).copied();
                if let Some(at) = found.or_else(|| by_file.get(passage.context()?).copied()) {
                    uses[at].push(PassageUse { graph: name.clone(), place, passage });
                }
            }
        }
        uses
    }

    /// Gives the path of the source file that this takes the place of, if there is one.
    fn translate(
        &mut self,
        found: PassageUse,
        bytes: &[u8],
        line: usize,
    ) -> Result<Option<String>> {
        let file = match found.passage.file {
            Some(file) => file,
            None => self.move_to_briefing(&found.graph, found.place)?,
        };
        let name = briefing_name(self.language, &file);
        let origin =
            TextOrigin { path: self.path.into(), text: self.text.clone(), line: Some(line) };
        let earlier = self.resources.texts.insert(name.clone(), origin);
        self.store(name, bytes.to_vec());
        Ok(earlier.filter(|it| it.line.is_none()).map(|it| it.path.display().to_string()))
    }

    /// Puts a caption's text in a briefing of every language, and gives that file's name.
    fn move_to_briefing(&mut self, name: &str, place: Place) -> Result<String> {
        let mut graph = Graph::clone(&self.resources.graphs[name]);
        let statement = &mut graph.functions[place.function].statements[place.statement];
        let Op::Scene(scene) = &mut statement.op else { unreachable!("it has a caption") };
        let caption = scene.caption.get_or_insert_default();
        let file = self.briefing_for(&caption.text)?;
        caption.text = format!("^{file}").into();
        let bytes = graph.to_bytes().map_err(|cause| Error::damaged(name, cause))?;
        self.store(name.into(), bytes);
        self.resources.graphs.insert(name.into(), Arc::new(graph));
        Ok(file)
    }

    fn briefing_for(&mut self, text: &[u8]) -> Result<String> {
        if let Some(file) = self.resources.moved_captions.get(text) {
            return Ok(file.clone());
        }
        let tables = tables(self.base.map(|base| base.game));
        let taken = BTreeSet::from_iter(self.resources.archived.keys().map(|it| id(&tables, it)));
        let languages = self.resources.languages.clone();
        // The archive's hash is weak, so a name may be taken by quite another.
        let is_free = |file: &String| {
            languages.iter().map(|&language| briefing_name(language, file)).all(|name| {
                !taken.contains(&tables.id(&name))
                    && self.base.is_none_or(|it| it.has_room_for(&name))
            })
        };
        let first = crc32fast::hash(text) as u16;
        let mut files =
            (0..=u16::MAX).map(|it| format!("{MADE_BRIEFING}{:04x}.txt", first.wrapping_add(it)));
        let full = || Error::limit(self.path.display(), "the archive has no room for its captions");
        let file = files.find(is_free).ok_or_else(full)?;
        for language in languages {
            self.store(briefing_name(language, &file), text.to_vec());
        }
        self.resources.moved_captions.insert(text.to_vec(), file.clone());
        Ok(file)
    }

    fn store(&mut self, name: String, bytes: Vec<u8>) {
        let path = self.resources.archived.get(&name).map_or(self.path, |it| &it.path);
        let resource = CompiledResource::new(path, bytes);
        self.resources.archived.insert(name, resource);
    }
}
