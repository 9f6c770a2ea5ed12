//! The findings in plain words.

use super::findings::{CaptureVerdict, Coverage, Findings, SceneFindings};
use super::image::Fidelity;
use super::inspect::DifferenceKind;
use crate::tools::counted;

/// The verdict, and then one sentence for each thing that it rests on.
pub(super) fn sentences(findings: &Findings) -> Vec<String> {
    let Findings { program, scenes, tolerance, .. } = findings;
    let found = scenes.iter().filter(|scene| scene.found).count();
    if found == 0 {
        let advice = match findings.other_programs.join(", then ") {
            others if others.is_empty() => {
                "Check that it is of this presentation, from this edition of the game.".into()
            }
            others => format!("It is of {others}. Name that program, or none."),
        };
        return vec![
            format!("Inconclusive. No scene of {program} was found in the capture."),
            advice,
        ];
    }
    let extent = if found == scenes.len() {
        "every scene".into()
    } else {
        format!("{found} of {}", counted(scenes.len(), "scene"))
    };
    let seconds = |retraces: usize| retraces as f64 / findings.hertz;
    let sides = findings.other_footage.into_iter().zip(["before", "after"]).filter(|it| it.0 > 0);
    let sides: Vec<_> =
        sides.map(|(length, side)| format!("{:.1} s {side} it", seconds(length))).collect();
    let footage = match sides.join(" and ") {
        sides if sides.is_empty() => sides,
        sides => format!(" Other footage was not compared: {sides}."),
    };
    let checked = format!(
        "It holds {extent}; {} compared whole, {:.1} s of {:.1} s.{footage}",
        match findings.checked.scenes {
            1 => "1 was".into(),
            count => format!("{count} were"),
        },
        seconds(findings.checked.retraces),
        seconds(scenes.iter().map(|scene| scene.expected.total()).sum()),
    );
    let mut sentences = vec![match (&findings.reason, findings.verdict) {
        (Some(reason), _) => {
            format!("Inconclusive for our playback of {program}: {reason}. {checked}")
        }
        (_, CaptureVerdict::Agrees) => {
            format!("The capture agrees with our playback of {program}. {checked}")
        }
        _ => format!("The capture differs from our playback of {program}. {checked}"),
    }];
    sentences.extend(pictures(findings));
    sentences.extend(among(scenes, |scene| !scene.keys.is_empty()).map(|which| {
        format!("A key press would explain {which}. If there was one, store it with --save-input FILE and compare again with --input FILE.")
    }));
    sentences.push(match among(scenes, SceneFindings::is_mistimed) {
        Some(which) => format!(
            "The length is off by more than {} in {which}.",
            counted(*tolerance as usize, "retrace")
        ),
        None if scenes.iter().any(|scene| scene.timing_differs) => "No other length is off.".into(),
        None if scenes.iter().any(|scene| scene.drift.is_some()) => {
            format!("Lengths match to within {}.", counted(*tolerance as usize, "retrace"))
        }
        None => "No scene is there whole, so no length was compared.".into(),
    });
    let paced = among(scenes, |scene| scene.pace_differs);
    sentences.extend(
        paced.map(|which| format!("The animation or the reveal has another pace in {which}.")),
    );
    sentences.extend(tick(findings));
    sentences.extend(findings.unknown_scenes.iter().map(|it| {
        let (start, length) = (seconds(it.start), seconds(it.retraces));
        let place = it.after.as_ref().map_or("comes first".into(), |node| format!("follows {node}"));
        let advice = if it.at_edge {
            format!(" If it is no part of {program}, add {}.", trimming(findings, it.after.is_some()))
        } else {
            String::new()
        };
        format!("An unknown scene of {length:.1} s {place}, {start:.1} s into the capture. --report shows it.{advice}")
    }));
    let skipped = among(scenes, SceneFindings::is_missing);
    sentences.extend(
        skipped.map(|which| format!("The capture passes over {which}, as on another branch.")),
    );
    sentences.extend(edges(findings));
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
    if sentences.is_empty() && findings.scenes.iter().any(|scene| scene.compared) {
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

fn tick(findings: &Findings) -> Option<String> {
    let (rate, played) = (findings.tick_rate?, findings.tick_played);
    let measured = format!("{:.2} ± {:.2} Hz", rate.value, rate.uncertainty);
    Some(match findings.tick {
        Some(tick) if tick == played => {
            format!("Its animations follow the {tick} tick, at {measured}.")
        }
        Some(tick) => format!(
            "Its animations follow the {tick} tick, at {measured}, and not the {played} one. Add --tick {tick}."
        ),
        None if rate.allows(played.hertz()) => {
            format!("Its animations are too short to tell the tick by: {measured}.")
        }
        None => format!("Its animations follow neither tick: they give {measured}."),
    })
}

/// The option that cuts the capture at its first scene, or at the end of its last.
fn trimming(findings: &Findings, is_end: bool) -> String {
    let tenths = |retraces: usize| 10.0 * retraces as f64 / findings.hertz;
    if is_end {
        format!("--end {:.1}", tenths(findings.extent.end).ceil() / 10.0)
    } else {
        format!("--start {:.1}", tenths(findings.extent.start).floor() / 10.0)
    }
}

fn edges(findings: &Findings) -> Vec<String> {
    let Findings { scenes, lacks, .. } = findings;
    let is_whole =
        |scene: Option<&SceneFindings>| scene.is_none_or(|scene| scene.coverage == Coverage::Whole);
    let mut found = scenes.iter().filter(|scene| scene.found);
    let (first, last) = (found.clone().next(), found.next_back());
    let starts_late = first.filter(|first| {
        let is_early = first.offset < first.start.map(|start| start as i64);
        !scenes[0].found || (first.coverage == Coverage::Partial && is_early)
    });
    let ends_early =
        last.filter(|_| !is_whole(scenes.last()) && (scenes.len() > 1 || starts_late.is_none()));
    let sentence = |what: &str, scene: &SceneFindings, is_end: bool| {
        let mut sentence = format!("The capture {what}, with {}.", scene.node);
        if lacks[usize::from(is_end)] {
            let option = trimming(findings, is_end);
            sentence += &format!(
                " It is not cut in mid-scene, as a recorder would cut it. If the rest was just not recorded, add {option}."
            );
        }
        sentence
    };
    let sentences = [
        starts_late.map(|scene| sentence("starts late", scene, false)),
        ends_early.map(|scene| sentence("ends early", scene, true)),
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
