//! A few pictures from each scene of some programs, by which to recognise them in a capture.

use std::cmp::Reverse;
use std::ops::Range;

use super::image::{Fidelity, Image};
use super::observed::Observed;
use super::signature::{CELLS, Shading, Tint, tints};
use crate::engine::machine::{Machine, Phase};
use crate::engine::timeline::Playback;
use crate::formats::kind::Kind;
use crate::formats::{Animation, PIXELS, Palette, Pixels, Screen};
use crate::tools::catalogue::Catalogue;
use crate::{Game, Result};

/// A picture is taken in every so many retraces of a scene, and ever more seldom as it goes on.
const INTERVAL: usize = 8;
/// How many pictures of a capture are looked up at most.
const MOST_SAMPLES: usize = 1500;
/// Pictures that correlate less than this are not the same.
pub(super) const ALIKE: f32 = 0.9;
/// What a change of program costs, in pictures that are not recognised.
const CHANGE: f32 = 1.5;
/// A program may be the right one if it leaves this much more doubt in each picture than the likeliest does,
/// since many frames of an animation have no portrait.
const RIVAL_DOUBT: f32 = 0.5;
/// How many frames stand for an animation among the resources.
const MOST_FRAMES: usize = 48;

pub(super) struct Portrait {
    program: usize,
    shading: Shading,
    pub(super) tints: Box<[Tint; CELLS]>,
}

impl Portrait {
    fn new(program: usize, pixels: &Pixels, palette: &Palette) -> Option<Self> {
        let tints = tints(&Image::of(pixels, palette, Fidelity::Lossy));
        Shading::of_tints(&tints).map(|shading| Self { program, shading, tints })
    }

    fn of_resource(kind: Kind, bytes: &[u8]) -> Option<Vec<Self>> {
        if kind != Kind::Animation {
            let screen = Screen::parse(bytes).ok()?;
            return Some(vec![Self::new(0, &screen.pixels, &screen.palette)?]);
        }
        let (animation, mut pixels) = (Animation::parse(bytes).ok()?, Box::new([0; PIXELS]));
        let step = animation.declared().div_ceil(MOST_FRAMES);
        let portraits = (0..animation.declared()).filter_map(|frame| {
            animation.apply(frame, &mut pixels);
            frame.is_multiple_of(step).then(|| Self::new(0, &pixels, animation.palette()))?
        });
        Some(portraits.collect())
    }
}

/// The programs that have the pictures of one part of a capture, the likeliest first.
pub(super) struct Suspects {
    pub(super) programs: Vec<usize>,
    /// The columns between the parts before it and after it.
    pub(super) room: Range<usize>,
}

#[derive(Default)]
pub(super) struct Album {
    portraits: Vec<Portrait>,
    programs: usize,
}

impl Album {
    /// Every screen and animation of a game as one program, whether or not a scene that we play has it.
    pub(super) fn of_resources(game: &Game) -> Self {
        let (_, portraits) =
            Catalogue::inspecting(game, |it, bytes| Portrait::of_resource(it.kind, bytes));
        Self { portraits: portraits.into_iter().flatten().flatten().collect(), programs: 1 }
    }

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
                self.portraits.extend(Portrait::new(program, frame.pixels(), frame.dac()));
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

    /// What some columns of a capture seem to show, the longest part first.
    pub(super) fn recognise(&self, observed: &Observed, columns: Range<usize>) -> Vec<Suspects> {
        let samples: Vec<_> = (columns.clone().step_by(INTERVAL.max(columns.len() / MOST_SAMPLES)))
            .filter_map(|column| {
                Some((column, self.doubts(&observed.signature(column)?.shading()?)))
            })
            .filter(|(_, doubts)| doubts.iter().any(|&doubt| doubt < 1.0))
            .collect();
        let path = self.likeliest(&samples);
        let suspects = |leader: usize| {
            let own: Vec<_> = (0..path.len()).filter(|&at| path[at] == leader).collect();
            let start =
                own.first()?.checked_sub(1).map_or(columns.start, |before| samples[before].0 + 1);
            let room = start..samples.get(own.last()? + 1).map_or(columns.end, |next| next.0);
            let doubt = |program: usize| own.iter().map(|&at| samples[at].1[program]).sum::<f32>();
            let most = doubt(leader) + RIVAL_DOUBT * own.len() as f32;
            let mut programs: Vec<_> = (0..self.programs).filter(|&it| doubt(it) <= most).collect();
            programs.sort_by(|&a, &b| doubt(a).total_cmp(&doubt(b)));
            Some((own.len(), Suspects { programs, room }))
        };
        let mut found: Vec<_> = (0..self.programs).filter_map(suspects).collect();
        found.sort_by_key(|(pictures, _)| Reverse(*pictures));
        found.into_iter().map(|(_, suspects)| suspects).collect()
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
