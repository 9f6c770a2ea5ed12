//! Playing every scene, menu and program, and then the campaign, each for a bounded time.

use std::collections::HashSet;

use super::campaign::{self, CampaignCoverage};
use super::{CheckFindings, Severity};
use crate::engine::machine::{Control, Key, Locale, Node, Phase, Settings};
use crate::engine::timeline::{Halt, InputScript, Playback};
use crate::formats::graph::{Caption, Op, Place};
use crate::tools::catalogue::Catalogue;
use crate::tools::parallel;
use crate::tools::progress::ProgressMeter;
use crate::{Error, Game, Result};

/// Retraces of content before Space finishes a scene's caption and then ends it. Nothing is lost by
/// the hurry: an animation is checked whole when it loads, and a caption is drawn whole.
const CONTENT_RETRACES: u32 = 32;

/// How much was played.
#[derive(Default)]
pub(super) struct Played {
    pub(super) scenes: usize,
    pub(super) menus: usize,
    /// Scenes played again because their text is in a file for each language.
    pub(super) translations: usize,
    pub(super) campaign: Option<CampaignCoverage>,
}

/// One thing to play.
struct Trial {
    /// By its position among the programs.
    program: usize,
    /// One scene or menu of it, or else the whole.
    part: Option<(Place, Locale)>,
}

pub(super) fn play_everything(
    game: &Game,
    catalogue: &Catalogue,
    progress: &ProgressMeter,
    findings: &mut CheckFindings,
) -> Played {
    let (showings, mut played) = plan(game, &catalogue.programs);
    progress.begin("Playing", showings.len() as u64);
    let starts = parallel::map(&catalogue.programs, |program| {
        Playback::new(game, &Settings::new(program), InputScript::default())
    });
    let outcomes = parallel::map(&showings, |showing| {
        progress.advance(1);
        let mut warnings = Vec::new();
        let start = starts[showing.program].clone();
        (start.and_then(|start| play(start, showing, &mut warnings)), warnings)
    });
    // What is missing or damaged has been reported already, with more about it.
    let mut known: HashSet<_> = catalogue.missing.keys().cloned().collect();
    known.extend(findings.subjects.iter().cloned());
    let is_news = |error: &Error| {
        Some(error) != game.typeface_notice()
            && error.subject().is_none_or(|it| !known.contains(&it.to_lowercase()))
    };
    for (showing, (outcome, warnings)) in showings.iter().zip(outcomes) {
        let program = catalogue.programs[showing.program].as_str();
        match outcome {
            Err(error) if is_news(&error) => findings.add(Severity::Fault, error.message()),
            Ok(halt @ (Halt::OutOfRetraces | Halt::OutOfStatements)) => {
                let note = format!("{program}: {halt}, and was played no further");
                findings.add(Severity::Note, note);
            }
            _ => {}
        }
        // A whole program would only repeat the warnings of its scenes.
        let Some((place, _)) = showing.part else { continue };
        let node = Node { program: program.into(), place };
        for warning in warnings.into_iter().filter(is_news) {
            findings.add_with(
                Severity::Note,
                warning.message().into(),
                format_args!("first at {node}"),
            );
        }
    }
    played.campaign = campaign::play_through(game, &catalogue.programs);
    if let Some(CampaignCoverage { errors, gaps, .. }) = &played.campaign {
        for (error, choice) in errors.iter().filter(|(error, _)| is_news(error)) {
            findings.add_with(Severity::Fault, error.message().into(), choice);
        }
        gaps.iter().for_each(|gap| findings.add(Severity::Note, gap));
    }
    played
}

fn plan(game: &Game, programs: &[String]) -> (Vec<Trial>, Played) {
    let (mut showings, mut played) = (Vec::new(), Played::default());
    let all_languages = Locale::all_of(game);
    for (program, name) in programs.iter().enumerate() {
        let Ok(graph) = game.graph(name) else { continue };
        for (place, statement) in graph.statements() {
            let languages = match &statement.op {
                Op::Scene(scene) => {
                    played.scenes += 1;
                    let file =
                        scene.caption.as_ref().and_then(|it| Caption::external_file(&it.text));
                    if file.is_some() { all_languages.len() } else { 1 }
                }
                Op::Menu(_) => {
                    played.menus += 1;
                    1
                }
                _ => continue,
            };
            played.translations += languages - 1;
            let parts = all_languages[..languages].iter().map(|&language| Some((place, language)));
            showings.extend(parts.map(|part| Trial { program, part }));
        }
        showings.push(Trial { program, part: None });
    }
    (showings, played)
}

/// Plays until the end, or until the viewer or the game would have to choose.
fn play(start: Playback, showing: &Trial, warnings: &mut Vec<Error>) -> Result<Halt> {
    let (mut playback, unhurried) = match showing.part {
        Some((place, language)) => (start.confined_to(place, language)?, CONTENT_RETRACES),
        None => (start, 0),
    };
    let mut content = 0;
    let hurry = |playback: &mut Playback| {
        let machine = playback.machine();
        content = if machine.phase() == Phase::Content { content + 1 } else { 0 };
        if machine.scene().is_some() && (content > unhurried || playback.is_stuck()) {
            playback.control(Control::Key(Key::Space));
        }
    };
    let halt = playback.play(|_| true, hurry);
    *warnings = playback.drain_warnings();
    halt
}
