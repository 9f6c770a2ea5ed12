//! A game's captions and briefings as one PO file for each language, out and back.

mod export;
mod import;

use std::sync::Arc;

pub(crate) use export::write_po;
pub(super) use import::apply;

use crate::engine::machine::Locale;
use crate::formats::graph::{Caption, Op, Place};
use crate::formats::{Graph, cp437};
use crate::game::MOST_REDIRECTIONS;

/// How the briefings begin that `build` makes of captions, since only a briefing has a language.
const MADE_BRIEFING: &str = "cap-";

/// Gives a resource by its name.
type ReadResource<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

/// What one caption says.
struct Passage {
    /// The briefing that it ends up showing, in lower case.
    file: Option<String>,
    english: String,
    /// What the language has of its own.
    translation: Option<String>,
}

impl Passage {
    fn of(caption: &Caption, language: Locale, read: ReadResource) -> Option<Self> {
        let (file, own) = follow(caption, language, read)?;
        let (_, english) = follow(caption, Locale::default(), read)?;
        // As on the screen, a file's name stands in for it.
        let english = english.map(|it| wording(&it)).or_else(|| own.as_ref().and(file.clone()))?;
        let mut passage = Self { file, english, translation: None };
        let is_own = |text: &String| passage.context().is_some() || *text != passage.english;
        passage.translation = own.map(|it| wording(&it)).filter(is_own);
        (!passage.english.is_empty()).then_some(passage)
    }

    /// A briefing is known by its name, and a caption by its text alone, even once it is in a file.
    fn context(&self) -> Option<&str> {
        self.file.as_deref().filter(|file| !file.starts_with(MADE_BRIEFING))
    }
}

/// The last briefing that a caption leads to, if any, and the text unless English stands in for it.
/// `None` if it leads on for ever.
pub(super) fn follow(
    caption: &Caption,
    language: Locale,
    read: ReadResource,
) -> Option<(Option<String>, Option<Vec<u8>>)> {
    let (mut file, mut text, mut is_own) = (None, Some(caption.text.clone()), true);
    for _ in 0..MOST_REDIRECTIONS {
        let Some(next) = text.as_deref().and_then(Caption::external_file) else {
            return Some((file, text.filter(|_| is_own)));
        };
        let next = file.insert(next.to_ascii_lowercase());
        let own = read(&briefing_name(language, next));
        is_own = own.is_some();
        text = own.or_else(|| read(&briefing_name(Locale::default(), next)));
    }
    None
}

pub(super) fn briefing_name(language: Locale, file: &str) -> String {
    format!("{language}\\{file}")
}

/// The captions of a graph.
pub(super) fn captions(graph: &Arc<Graph>) -> impl Iterator<Item = (Place, &Caption)> {
    graph.statements().filter_map(|(place, statement)| match &statement.op {
        Op::Scene(scene) => Some((place, scene.caption.as_ref()?)),
        _ => None,
    })
}

/// A text as a PO file has it: the lines that are shown, without control characters. A blank first
/// line gets a space, since gettext wants a text and its translation to begin alike.
fn wording(bytes: &[u8]) -> String {
    let line = |line| cp437::decode(cp437::until_nul(line)).replace(char::is_control, " ");
    let text = Vec::from_iter(Caption::lines(bytes).map(line)).join("\n");
    let text = text.trim_end_matches('\n');
    if text.starts_with('\n') { format!(" {text}") } else { text.into() }
}
