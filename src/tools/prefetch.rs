//! Decoding the coming scenes' animations on other cores, while a machine plays flat out.

use super::parallel;
use crate::engine::machine::Machine;
use crate::formats::graph::{Backdrop, Op, Scene};

/// Animations decoded at once. With the one on show, they should fit in the game's cache.
const AHEAD: usize = 3;
/// The statements that are searched for them.
const HORIZON: usize = 16;

/// It only fills the game's cache, so a wrong guess costs time and changes no result.
#[derive(Default)]
pub(crate) struct Prefetcher {
    scenes_seen: Option<u64>,
    begun: Vec<String>,
}

impl Prefetcher {
    /// To be called before each step.
    pub(crate) fn follow(&mut self, machine: &Machine) {
        if self.scenes_seen.replace(machine.scenes_started()) == Some(machine.scenes_started()) {
            return;
        }
        let coming = Vec::from_iter(coming_animations(machine));
        for name in coming.iter().filter(|name| !self.begun.contains(name)) {
            let (game, name) = (machine.game().clone(), name.clone());
            parallel::spawn(move || drop(game.animation(&name)));
        }
        self.begun = coming;
    }
}

/// Those of the scenes that follow in the graph, up to a statement that may lead elsewhere.
fn coming_animations(machine: &Machine) -> impl Iterator<Item = String> {
    let current = machine.innermost();
    let places = std::iter::successors(Some(current.place), |place| Some(place.next()));
    let ops = places.map_while(|place| Some(&current.graph.statement(place)?.op));
    ops.skip(machine.scene().is_some().into())
        .take(if machine.is_skipping() { 0 } else { HORIZON })
        .take_while(|op| !matches!(op, Op::Branch(_) | Op::Run(_)))
        .filter_map(|op| match op {
            Op::Scene(Scene { backdrop: it @ Backdrop::Animation { .. }, .. }) => it.resource(),
            _ => None,
        })
        .take(AHEAD)
}
