//! The findings in plain words.

use super::findings::{Coverage, Findings, SceneFindings};
use super::image::Fidelity;
use super::inspect::DifferenceKind;
use crate::tools::counted;

/// The verdict, and then one sentence for each thing that it rests on.
pub(super) fn sentences(findings: &Findings) -> Vec<String> {
    let Findings { program, scenes, tolerance, .. } = findings;
    let found = scenes.iter().filter(|scene| scene.found).count();
    if found == 0 {
        return vec![
            format!("No scene of {program} was found in the capture."),
            "Check that it is of this presentation, from this edition of the game.".into(),
        ];
    }
    let extent = if found == scenes.len() {
        "every scene".into()
    } else {
        format!("{found} of {}", counted(scenes.len(), "scene"))
    };
    let verdict = if findings.agrees { "agrees with" } else { "differs from" };
    let mut sentences =
        vec![format!("The capture {verdict} our playback of {program}. It holds {extent}.")];
    sentences.extend(pictures(findings));
    sentences.push(match among(scenes, |scene| scene.timing_differs) {
        Some(which) => format!(
            "The length is off by more than {} in {which}.",
            counted(*tolerance as usize, "retrace")
        ),
        None if scenes.iter().any(|scene| scene.drift.is_some()) => {
            format!("Lengths match to within {}.", counted(*tolerance as usize, "retrace"))
        }
        None => "No scene is there whole, so no length was compared.".into(),
    });
    let skipped = among(scenes, |scene| scene.coverage == Coverage::Skipped);
    sentences.extend(skipped.map(|which| {
        format!("The capture passes over {which}, as after a key press or another branch.")
    }));
    sentences.extend(edges(scenes));
    sentences.extend(pauses(findings));
    sentences.extend(music(findings));
    sentences
}

/// The scenes for which something holds, counted and the first few named.
fn among(scenes: &[SceneFindings], holds: impl Fn(&SceneFindings) -> bool) -> Option<String> {
    const NAMED: usize = 4;
    let nodes: Vec<_> =
        scenes.iter().filter(|scene| holds(scene)).map(|scene| scene.node.as_str()).collect();
    let more = if nodes.len() > NAMED { ", …" } else { "" };
    (!nodes.is_empty()).then(|| {
        format!(
            "{} ({}{more})",
            counted(nodes.len(), "scene"),
            nodes[..nodes.len().min(NAMED)].join(", ")
        )
    })
}

fn pictures(findings: &Findings) -> Vec<String> {
    let of_kind =
        |kind| among(&findings.scenes, |scene| scene.difference.is_some_and(|it| it.kind == kind));
    let kinds = [
        of_kind(DifferenceKind::Picture).map(|which| format!("The picture differs in {which}.")),
        of_kind(DifferenceKind::Colours).map(|which| format!("The picture is the same but its colours differ in {which}.")),
        of_kind(DifferenceKind::Caption).map(|which| {
            format!("Only the caption differs in {which}. Give the pilot's name and callsign with --set, or the language with --language.")
        }),
    ];
    let mut sentences: Vec<_> = kinds.into_iter().flatten().collect();
    if sentences.is_empty() {
        sentences.push(match findings.capture.colour {
            Fidelity::Exact => "Pictures and colours match exactly.".into(),
            Fidelity::Rgb565 | Fidelity::Rgb555 => {
                "Pictures and colours match in every bit that the capture keeps.".into()
            }
            Fidelity::Lossy => "Pictures and colours match as far as lossy video can show.".into(),
        });
    }
    if findings.captions_masked {
        sentences.push(
            "Any captions were left out, since ours are drawn in the substitute font.".into(),
        );
    }
    sentences
}

fn edges(scenes: &[SceneFindings]) -> Vec<String> {
    let is_whole =
        |scene: Option<&SceneFindings>| scene.is_none_or(|scene| scene.coverage == Coverage::Whole);
    let mut found = scenes.iter().filter(|scene| scene.found);
    let (first, last) = (found.clone().next(), found.next_back());
    let starts_late = first.filter(|first| {
        !scenes[0].found || (first.coverage == Coverage::Partial && first.offset < Some(0))
    });
    let ends_early =
        last.filter(|_| !is_whole(scenes.last()) && (scenes.len() > 1 || starts_late.is_none()));
    let sentences = [
        starts_late.map(|scene| format!("The capture starts late, with {}.", scene.node)),
        ends_early.map(|scene| format!("The capture ends early, with {}.", scene.node)),
    ];
    sentences.into_iter().flatten().collect()
}

fn pauses(findings: &Findings) -> Option<String> {
    let pauses: Vec<_> =
        findings.scenes.iter().filter_map(|scene| scene.pause).filter(|&pause| pause > 0).collect();
    let seconds = |retraces: usize| retraces as f64 / findings.hertz;
    let longest = seconds(*pauses.iter().max()?);
    Some(format!(
        "Loading takes {:.2} s in {} (the longest {longest:.2} s), which is not counted as a difference.",
        seconds(pauses.iter().sum()),
        counted(pauses.len(), "pause"),
    ))
}

fn music(findings: &Findings) -> Option<String> {
    let first = findings.scenes.iter().find_map(|scene| Some((&scene.node, scene.music_lag()?)));
    match first {
        Some((node, 0)) => Some(format!("At {node} the music is in step with the picture.")),
        Some((node, lag)) => {
            let (retraces, side) = (
                counted(lag.unsigned_abs() as usize, "retrace"),
                if lag > 0 { "later" } else { "earlier" },
            );
            Some(format!(
                "At {node} the music comes {retraces} {side} against the picture than ours does."
            ))
        }
        None => findings
            .capture
            .has_sound
            .then(|| "The capture has sound, but no music of ours was recognised in it.".into()),
    }
}
