//! Writes a game's captions and briefings as a PO file.

use std::collections::HashMap;
use std::path::Path;

use super::{Passage, captions};
use crate::engine::machine::Locale;
use crate::formats::graph::{Alignment, Caption};
use crate::formats::po::PoEntry;
use crate::formats::{HEIGHT, WIDTH};
use crate::tools::{catalogue, output};
use crate::{Game, Result};

/// What gettext calls the original languages, in their order.
const CODES: [&str; 5] = ["en", "fr", "de", "it", "es"];

/// Writes `LANGUAGE.po` with the translations that the game has, or `NAME.pot` with none.
/// Gives the number of texts, and a warning for each graph that cannot be read.
pub(crate) fn write_po(game: &Game, path: &Path) -> Result<(usize, Vec<String>)> {
    let language = language_of(path)?;
    let read = |name: &str| game.read(name).ok().flatten();
    let (mut entries, mut positions, mut warnings) = (Vec::new(), HashMap::new(), Vec::new());
    for program in catalogue::programs(game) {
        let graph = game.graph(&program).inspect_err(|error| warnings.push(error.to_string()));
        for (place, caption) in graph.iter().flat_map(captions) {
            let Some(passage) = Passage::of(caption, language.unwrap_or_default(), &read) else {
                continue;
            };
            let context = passage.context().map(String::from);
            let key = (context.clone(), passage.english.clone());
            let position = *positions.entry(key).or_insert_with(|| {
                let translation = language.and(passage.translation).unwrap_or_default();
                let text = passage.english;
                entries.push(PoEntry { context, text, translation, ..PoEntry::default() });
                entries.len() - 1
            });
            let PoEntry { places, comments, .. } = &mut entries[position];
            places.push(format!("{program}:{place}"));
            comments.extend(Some(room(game, caption)).filter(|it| !comments.contains(it)));
        }
    }
    let header = PoEntry { translation: header(language), ..PoEntry::default() };
    let parts = Vec::from_iter([&header].into_iter().chain(&entries).map(PoEntry::to_string));
    output::write(path, parts.join("\n").as_bytes())?;
    Ok((entries.len(), warnings))
}

/// `None` for a template.
fn language_of(path: &Path) -> Result<Option<Locale>> {
    let has_extension = |it: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it));
    if has_extension("pot") {
        Ok(None)
    } else if !has_extension("po") {
        Err(output::cannot_write(path, "a PO file's name ends in .po or .pot")
            .with_hint("name it after its language, as in dutch.po"))
    } else if path.exists() {
        Err(output::cannot_write(path, "it is there already, and may hold somebody's work")
            .with_hint("to bring it up to date, write NAME.pot and merge that in with msgmerge"))
    } else {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        name.parse::<Locale>().map(Some).map_err(|error| error.within(path.display()))
    }
}

/// Every field that `msgfmt --check` asks for. Translators' tools fill them in.
fn header(language: Option<Locale>) -> String {
    let code =
        language.map(|it| it.original().map_or(it.name(), |it| CODES[it as usize]).to_owned());
    format!(
        "Project-Id-Version: TFX\nPO-Revision-Date: \nLast-Translator: \nLanguage-Team: \n\
         Language: {}\nMIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\n\
         Content-Transfer-Encoding: 8bit\n",
        code.unwrap_or_default()
    )
}

/// How much a caption can hold, for the translator.
fn room(game: &Game, caption: &Caption) -> String {
    const SAMPLE: &[u8] = b"THE QUICK BROWN FOX JUMPS OVER A LAZY DOG";
    let styles = &game.typeface().styles;
    let font = styles.get(usize::from(caption.style)).unwrap_or(&styles[0]);
    let (x, y) = (i64::from(caption.x), i64::from(caption.y));
    let width =
        WIDTH as i64 - x.abs() * if caption.alignment == Alignment::Centred { 2 } else { 1 };
    let columns = width * SAMPLE.len() as i64 / font.measure(SAMPLE).max(1);
    let lines = (HEIGHT as i64 - y) / i64::from(font.line_height).max(1);
    format!(
        "Style {}, with room for {} of about {} characters.",
        caption.style,
        crate::tools::counted(lines.clamp(1, Caption::ORIGINAL_LINES as i64) as usize, "line"),
        columns.clamp(0, Caption::ORIGINAL_COLUMNS as i64)
    )
}
