//! A few pictures from each scene of some programs, by which to recognise them in a capture.

use std::ops::Range;

use super::image::{Fidelity, Image};
use super::observed::Observed;
use super::signature::{CELLS, Shading, Tint, tints};
use crate::Result;
use crate::engine::machine::{Machine, Phase};
use crate::engine::timeline::Playback;

/// A picture is taken in every so many retraces of a scene, and ever more seldom as it goes on.
const INTERVAL: usize = 8;
/// How many pictures of a capture are looked up at most.
const MOST_SAMPLES: usize = 1500;
/// Pictures that correlate less than this are not the same.
pub(super) const ALIKE: f32 = 0.9;
/// What a change of program costs, in pictures that are not recognised.
const CHANGE: f32 = 1.5;

pub(super) struct Portrait {
    program: usize,
    shading: Shading,
    pub(super) tints: Box<[Tint; CELLS]>,
}

#[derive(Default)]
pub(super) struct Album {
    portraits: Vec<Portrait>,
    programs: usize,
}

impl Album {
    /// Adds the scenes for which `is_wanted` holds as the next program. Gives how far it plays alone.
    pub(super) fn add(
        &mut self,
        mut playback: Playback,
        is_wanted: impl Fn(&Machine) -> bool,
    ) -> Result<u64> {
        let program = self.programs;
        self.programs += 1;
        let (mut scene, mut step, mut due, mut changes) = (0, 0, 0, None);
        let watch = |playback: &mut Playback| {
            let (machine, frame) = (playback.machine(), playback.machine().frame());
            if scene != machine.scenes_started() {
                (scene, step, due) = (machine.scenes_started(), 0, 0);
            }
            if machine.phase() != Phase::Content || !is_wanted(machine) {
                return;
            }
            step += 1;
            if step > due && changes.replace(frame.screen_changes()) != changes {
                due = step + INTERVAL.max(step / INTERVAL);
                let tints = tints(&Image::of(frame.pixels(), frame.dac(), Fidelity::Lossy));
                let shading = Shading::of_tints(&tints);
                self.portraits.extend(shading.map(|shading| Portrait { program, shading, tints }));
            }
        };
        playback.play(|_| false, watch)?;
        Ok(playback.machine().position().retrace.0)
    }

    /// The picture that is most like this one, and their correlation.
    pub(super) fn nearest(&self, shading: &Shading) -> Option<(&Portrait, f32)> {
        let likenesses = self.portraits.iter().map(|it| (it, it.shading.correlation(shading)));
        likenesses.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The programs that a capture seems to show, in order, each with the columns that no other claims.
    pub(super) fn recognise(&self, observed: &Observed) -> Vec<(usize, Range<usize>)> {
        let length = observed.columns.len();
        let columns = (0..length).step_by(INTERVAL.max(length / MOST_SAMPLES));
        let samples: Vec<_> = columns
            .filter_map(|column| {
                Some((column, self.doubts(&observed.signature(column)?.shading()?)))
            })
            .filter(|(_, doubts)| doubts.iter().any(|&doubt| doubt < 1.0))
            .collect();
        let mut runs: Vec<(usize, Range<usize>)> = Vec::new();
        for ((column, _), program) in samples.iter().zip(self.likeliest(&samples)) {
            match runs.last_mut() {
                Some((last, run)) if *last == program => run.end = column + 1,
                _ => runs.push((program, *column..column + 1)),
            }
        }
        let room = |at: usize| {
            let start = at.checked_sub(1).map_or(0, |before| runs[before].1.end);
            (runs[at].0, start..runs.get(at + 1).map_or(length, |next| next.1.start))
        };
        (0..runs.len()).map(room).collect()
    }

    /// For each program, from 0 if it has just this picture to 1 if it has none like it.
    fn doubts(&self, shading: &Shading) -> Vec<f32> {
        let mut doubts = vec![1.0f32; self.programs];
        for portrait in &self.portraits {
            let shortfall = (1.0 - portrait.shading.correlation(shading)).max(0.0);
            // The root lets a caption count where two programs share a background.
            doubts[portrait.program] =
                doubts[portrait.program].min((shortfall / (1.0 - ALIKE)).sqrt());
        }
        doubts
    }

    /// The program for each sample that leaves the least doubt in all.
    fn likeliest(&self, samples: &[(usize, Vec<f32>)]) -> Vec<usize> {
        let least = |totals: &[f32]| {
            (0..totals.len()).min_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0)
        };
        let (mut totals, mut origins) = (vec![0.0; self.programs], Vec::new());
        for (_, doubts) in samples {
            let best = least(&totals);
            let change = totals[best] + CHANGE;
            let origin = |program: usize| if totals[program] <= change { program } else { best };
            origins.push((0..self.programs).map(origin).collect::<Vec<_>>());
            totals
                .iter_mut()
                .zip(doubts)
                .for_each(|(total, doubt)| *total = total.min(change) + doubt);
        }
        let mut program = least(&totals);
        let back = origins.iter().rev().map(|origins| {
            let origin = origins[program];
            std::mem::replace(&mut program, origin)
        });
        let mut path: Vec<_> = back.collect();
        path.reverse();
        path
    }
}
