//! Telling that a machine will never end without input: it waits, or it goes round for ever.

use std::sync::Arc;

use super::career::Career;
use super::controls::Controls;
use super::{Machine, Runner, Variables};
use crate::formats::graph::Place;

impl Machine {
    /// Whether a menu or an endless wait holds it until there is new input.
    pub(crate) fn waits_for_input(&self) -> bool {
        let controls = self.world.controls;
        match &self.runner {
            Runner::Menu(menu) => menu.waits_for_input(controls),
            Runner::Scene(scene) => scene.waits_for_input() && controls.interruption().is_none(),
            _ => false,
        }
    }
}

/// All that decides which statements follow, once there is no more input.
#[derive(Clone, PartialEq)]
struct LoopState {
    graphs: Vec<(Arc<str>, Place, Vec<Place>)>,
    variables: Variables,
    career: Career,
    skipped: bool,
    controls: Controls,
}

/// Finds out that a machine without input goes round for ever, by Brent's method.
#[derive(Clone, Default)]
pub(crate) struct LoopDetector {
    remembered: Option<LoopState>,
    scenes_seen: u64,
    last_scene: u64,
}

impl LoopDetector {
    /// Looks at the machine after a step, and tells whether it is starting a scene just as it did before.
    pub(crate) fn has_looped(&mut self, machine: &Machine) -> bool {
        if std::mem::replace(&mut self.last_scene, machine.scenes_started) == machine.scenes_started
        {
            return false;
        }
        let graphs = machine.graphs.iter();
        let course = Some(LoopState {
            graphs: graphs.map(|it| (it.program.clone(), it.place, it.calls.clone())).collect(),
            variables: machine.world.variables.clone(),
            career: machine.career.clone(),
            skipped: machine.world.skipped,
            controls: machine.world.controls,
        });
        let has_looped = course == self.remembered;
        self.scenes_seen += 1;
        if self.scenes_seen.is_power_of_two() {
            self.remembered = course;
        }
        has_looped
    }
}
