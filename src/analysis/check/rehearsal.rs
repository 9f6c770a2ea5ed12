//! Playing every scene, menu and program, and then the campaign, each for a bounded time.

use std::collections::HashSet;

use indicatif::ProgressBar;

use super::campaign::{self, Coverage};
use super::{Findings, Severity};
use crate::analysis::catalogue::Catalogue;
use crate::formats::graph::{Caption, Op};
use crate::machine::{Control, Key, Language, LoopDetector, Machine, Node, Phase, Settings};
use crate::{Game, Result, parallel};

/// Retraces of content before Space finishes a scene's caption and then ends it. Nothing is lost by
/// the hurry: an animation is checked whole when it loads, and a caption is drawn whole.
const CONTENT_RETRACES: u32 = 32;
/// A program hurried by Space, like a scene, is given up after this many retraces.
const MOST_RETRACES: u32 = 50_000;

/// How much was played.
#[derive(Default)]
pub(super) struct Played {
    pub(super) scenes: usize,
    pub(super) menus: usize,
    /// Scenes played again because their text is in a file for each language.
    pub(super) translations: usize,
    pub(super) campaign: Option<Coverage>,
}

/// One thing to play, and the retraces of content to let each of its scenes have.
struct Showing {
    settings: Settings,
    patience: u32,
}

pub(super) fn play_everything(
    game: &Game,
    catalogue: &Catalogue,
    progress: &ProgressBar,
    findings: &mut Findings,
) -> Played {
    let (showings, mut played) = plan(game, &catalogue.programs);
    progress.reset();
    progress.set_length(showings.len() as u64);
    let outcomes = parallel::map(&showings, |showing| {
        progress.inc(1);
        let mut warnings = Vec::new();
        (play(game, showing, &mut warnings), warnings)
    });
    // What is missing or damaged has been reported already, with more about it.
    let mut known: HashSet<_> = catalogue.missing.keys().cloned().collect();
    known.extend(findings.subjects());
    let is_news = |message: &str| !message.split(": ").any(|it| known.contains(&it.to_lowercase()));
    for (showing, (outcome, warnings)) in showings.iter().zip(outcomes) {
        if let Some(error) = outcome.err().filter(|error| is_news(error.message())) {
            findings.add(Severity::Fault, error.message());
        }
        // A whole program would only repeat the warnings of its scenes.
        let Some(place) = showing.settings.start else { continue };
        let node = Node { program: showing.settings.program.as_str().into(), place };
        for warning in warnings.into_iter().filter(|warning| is_news(warning)) {
            findings.add_with(Severity::Note, warning, format_args!("first at {node}"));
        }
    }
    played.campaign = campaign::play_through(game, &catalogue.programs);
    if let Some(Coverage { errors, gaps, .. }) = &played.campaign {
        for (error, choice) in errors.iter().filter(|(error, _)| is_news(error.message())) {
            findings.add_with(Severity::Fault, error.message().into(), choice);
        }
        gaps.iter().for_each(|gap| findings.add(Severity::Note, gap));
    }
    played
}

fn plan(game: &Game, programs: &[String]) -> (Vec<Showing>, Played) {
    let (mut showings, mut played) = (Vec::new(), Played::default());
    for program in programs {
        let Ok(graph) = game.graph(program) else { continue };
        for (place, statement) in graph.statements() {
            let languages = match &statement.op {
                Op::Scene(scene) => {
                    played.scenes += 1;
                    let file =
                        scene.caption.as_ref().and_then(|it| Caption::external_file(&it.text));
                    if file.is_some() { Language::ALL.len() } else { 1 }
                }
                Op::Menu(_) => {
                    played.menus += 1;
                    1
                }
                _ => continue,
            };
            played.translations += languages - 1;
            showings.extend(Language::ALL[..languages].iter().map(|&language| {
                let (start, last) = (Some(place), Some(place));
                let settings = Settings { start, last, language, ..Settings::new(program) };
                Showing { settings, patience: CONTENT_RETRACES }
            }));
        }
        showings.push(Showing { settings: Settings::new(program), patience: 0 });
    }
    (showings, played)
}

/// Plays until the end, or until the viewer or the game would have to choose.
fn play(game: &Game, showing: &Showing, warnings: &mut Vec<String>) -> Result<()> {
    let mut machine = Machine::new(game, &showing.settings)?;
    let (mut loops, mut content) = (LoopDetector::default(), 0);
    while !machine.has_ended() && machine.retrace().0 < MOST_RETRACES.into() {
        machine.advance()?;
        warnings.extend(machine.take_warnings());
        content = if machine.phase() == Phase::Content { content + 1 } else { 0 };
        let is_due = content > showing.patience;
        if machine.request().is_some()
            || is_due && machine.menu().is_some()
            || loops.has_looped(&machine)
        {
            break;
        }
        if is_due {
            machine.control(Control::Key(Key::Space));
        }
    }
    Ok(())
}
