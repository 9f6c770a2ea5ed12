//! Checkpoints of the past, thinned to a budget.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::run::Cursor;
use crate::Result;
use crate::engine::machine::{Machine, Retrace, Snapshot};
use crate::engine::sound::Music;

/// Retraces between checkpoints. Replaying this many takes a few milliseconds at worst.
const SPACING: u64 = 128;
const BUDGET: usize = 48 << 20;
/// A generous figure for what the music's state holds on the heap.
const MUSIC_WEIGHT: usize = 4096;

/// All that changes as a timeline plays.
#[derive(Clone)]
pub(super) struct State {
    pub(super) machine: Machine,
    pub(super) music: Music,
    pub(super) cursor: Cursor,
}

/// The state at the start of a retrace, before that retrace's input.
struct Checkpoint {
    machine: Snapshot,
    music: Music,
    cursor: Cursor,
}

impl Checkpoint {
    fn weight(&self) -> usize {
        self.machine.weight() + size_of::<Music>() + MUSIC_WEIGHT
    }
}

#[derive(Clone)]
pub(super) struct History {
    /// The one for retrace 0 is always there.
    checkpoints: BTreeMap<Retrace, Arc<Checkpoint>>,
    weight: usize,
    budget: usize,
}

impl History {
    pub(super) fn new(start: &State) -> Self {
        let mut history = Self { checkpoints: BTreeMap::new(), weight: 0, budget: BUDGET };
        history.offer(start);
        history
    }

    /// Keeps a state from the start of a retrace, if one is due there.
    pub(super) fn offer(&mut self, state: &State) {
        let now = state.machine.position().retrace;
        if !now.0.is_multiple_of(SPACING) || self.checkpoints.contains_key(&now) {
            return;
        }
        let machine = Snapshot::of(&state.machine);
        let checkpoint = Checkpoint { machine, music: state.music.clone(), cursor: state.cursor };
        self.weight += checkpoint.weight();
        self.checkpoints.insert(now, Arc::new(checkpoint));
        while self.weight > self.budget
            && let Some(spare) = self.least_needed(now)
        {
            self.weight -= self.checkpoints.remove(&spare).map_or(0, |gone| gone.weight());
        }
    }

    /// The checkpoint whose loss leaves the smallest gap for its distance from the present.
    fn least_needed(&self, now: Retrace) -> Option<Retrace> {
        let kept: Vec<u64> = self.checkpoints.keys().map(|retrace| retrace.0).collect();
        let loss = |[before, at, after]: &[u64; 3]| {
            (after - before) as f64 / (now.0.abs_diff(*at) as f64).sqrt()
        };
        let least = kept.array_windows().min_by(|a, b| loss(a).total_cmp(&loss(b)));
        least.map(|&[_, at, _]| Retrace(at))
    }

    /// The retrace of the last checkpoint that is not after `retrace`.
    pub(super) fn latest(&self, retrace: Retrace) -> Retrace {
        self.checkpoints.range(..=retrace).next_back().map_or(Retrace(0), |(&at, _)| at)
    }

    /// The state at [`History::latest`].
    pub(super) fn restore(&self, retrace: Retrace) -> Result<State> {
        let Checkpoint { machine, music, cursor } = &*self.checkpoints[&self.latest(retrace)];
        Ok(State { machine: machine.restore()?, music: music.clone(), cursor: *cursor })
    }

    pub(super) fn forget_after(&mut self, retrace: Retrace) {
        let forgotten = self.checkpoints.split_off(&(retrace + 1));
        self.weight -= forgotten.values().map(|gone| gone.weight()).sum::<usize>();
    }

    pub(super) fn weight(&self) -> usize {
        self.weight
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use crate::engine::machine::Settings;
    use crate::engine::sound::MusicDevice;

    #[test]
    fn over_its_budget_it_thins_the_oldest_most_and_keeps_the_start() {
        let game = Game::demo().unwrap();
        let machine = Machine::new(&game, &Settings::new("demo")).unwrap();
        let music = Music::new(&game, MusicDevice::Off, None);
        let mut state = State { machine, music, cursor: Cursor::default() };
        let mut history = History { budget: 600_000, ..History::new(&state) };
        for _ in 0..100 * SPACING {
            state.machine.step().unwrap();
            history.offer(&state);
            assert!(history.weight <= history.budget);
        }
        let kept: Vec<u64> = history.checkpoints.keys().map(|retrace| retrace.0).collect();
        let (oldest_gap, newest_gap) =
            (kept[1] - kept[0], kept[kept.len() - 1] - kept[kept.len() - 2]);
        assert_eq!((kept[0], newest_gap), (0, SPACING));
        assert!(oldest_gap > SPACING, "{kept:?}");
    }
}
