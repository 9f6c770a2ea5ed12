//! The key presses that would have cut scenes short as the capture has them.

use std::fmt::Write;

use super::findings::{KeyPress, PressedKey, SceneFindings};
use crate::Result;
use crate::engine::machine::{Control, Key, Phase};
use crate::engine::timeline::Playback;

/// How far to play on for the scene that a key leads to. No fade is longer.
const LONGEST_EXIT: usize = 300;

/// Plays the run with the presses that `scenes` suggest, to learn whether each was Space or Escape, and
/// which scenes it passed over. Gives the input script.
pub(super) fn replay(mut playback: Playback, scenes: &mut [SceneFindings]) -> Result<String> {
    let mut script = String::new();
    let Some(last) = scenes.iter().rposition(|scene| !scene.keys.is_empty()) else {
        return Ok(script);
    };
    let (mut number, mut started, mut steps) = (0, None, 0);

    while playback.step()? {
        let machine = playback.machine();
        let Some(node) = machine.node().filter(|_| machine.phase() != Phase::Loading) else {
            continue;
        };
        let before = started.replace(machine.scenes_started());
        if before != started {
            let (node, from) = (node.to_string(), number + usize::from(before.is_some()));
            let Some(ahead) = scenes.iter().skip(from).position(|it| it.node == node) else {
                break;
            };
            (number, steps) = (from + ahead, 0);
            scenes[from..number].iter_mut().for_each(|scene| scene.passed_over_by_key = true);
            if number > last {
                break;
            }
        }
        steps += usize::from(machine.phase() == Phase::Content);
        let Some(press) = scenes[number].keys.iter().position(|it| it.step.max(1) == steps) else {
            continue;
        };
        if machine.phase() != Phase::Content {
            continue;
        }
        let KeyPress { ends_scene, .. } = scenes[number].keys[press];
        let retrace = machine.position().retrace;
        let is_revealing = machine.scene().is_some_and(|it| it.visible() < it.total());
        let next = scenes[number + 1..].iter().find(|it| it.found).map(|it| it.node.clone());
        // Space in a reveal only finishes the text.
        let is_escape = ends_scene
            && (is_revealing
                || (scenes.get(number + 1).is_some_and(|it| !it.found)
                    && scene_after(playback.clone(), Key::Escape)? == next));
        let key = if is_escape { Key::Escape } else { Key::Space };
        scenes[number].keys[press].key =
            if is_escape { PressedKey::Escape } else { PressedKey::Space };
        playback.control(Control::Key(key));
        _ = writeln!(script, "{retrace} key {key}");
    }
    Ok(script)
}

/// The scene that comes next, if this key is pressed now.
fn scene_after(mut playback: Playback, key: Key) -> Result<Option<String>> {
    let started = playback.machine().scenes_started();
    playback.control(Control::Key(key));
    for _ in 0..LONGEST_EXIT {
        if playback.machine().scenes_started() != started || !playback.step()? {
            break;
        }
    }
    Ok(playback.machine().node().map(|node| node.to_string()))
}
