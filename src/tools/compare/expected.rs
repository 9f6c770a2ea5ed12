//! Our side of a comparison: a few words for each retrace, and a signature for each picture.

use std::collections::HashMap;
use std::ops::Range;

use super::align::{BLACK, ExpectedRow};
use super::image::{Fidelity, Image};
use super::signature::Signature;
use crate::Result;
use crate::engine::machine::{Frame, Machine, Node, Phase};
use crate::engine::timeline::Playback;
use crate::formats::graph::{Backdrop, Op, Scene};

/// The number of the picture that is black under the substitute text palette, and need not be in the game.
const VAGUE_BLACK: u32 = 1;

/// The `pixels` and `dac` of a trace's row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Checksums {
    pub(super) pixels: u32,
    pub(super) dac: u32,
}

impl Checksums {
    pub(super) fn of(frame: &Frame) -> Self {
        Self { pixels: crc32fast::hash(frame.pixels()), dac: crc32fast::hash(frame.dac().levels()) }
    }
}

/// All that decides a picture within its scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Pose {
    /// How many frames the animation has moved on, through all its passes.
    pub(super) advances: u32,
    /// The characters of the caption that are shown.
    pub(super) visible: u32,
    /// How many steps of a fade it is from full brightness.
    pub(super) dimmed: u8,
}

/// One retrace of a scene.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub(super) retrace: u64,
    pub(super) phase: Phase,
    pub(super) picture: u32,
    pub(super) pose: Pose,
    /// The length of the fade that is running, or 0.
    pub(super) fade_steps: u8,
}

/// One showing of a scene or a menu.
pub(super) struct Showing {
    pub(super) node: Node,
    pub(super) title: String,
    pub(super) moments: Range<usize>,
    /// Whether an animation's last frame ends it, so that its length varies with the clocks' phase.
    pub(super) plays_until_end: bool,
    /// The BIOS ticks between an animation's frames, and the number of frames in its loop.
    pub(super) beat: Option<(u16, u32)>,
    /// The characters of its caption.
    pub(super) characters: u32,
    /// Whether it is text alone in the substitute font, so that nothing of its picture can be compared.
    pub(super) is_masked: bool,
}

pub(super) struct Expected {
    pub(super) showings: Vec<Showing>,
    pub(super) moments: Vec<Moment>,
    pub(super) pictures: Vec<Signature>,
    /// The picture for each pair of checksums that a trace would print.
    pub(super) by_checksums: HashMap<Checksums, u32>,
    pub(super) warnings: Vec<String>,
}

impl Expected {
    /// Plays the whole run. Its pictures are noted as a capture of `fidelity` would show them.
    pub(super) fn record(mut playback: Playback, fidelity: Fidelity) -> Result<Self> {
        let black = Signature::of(&Image::black());
        let mut expected = Self {
            showings: Vec::new(),
            moments: Vec::new(),
            pictures: vec![black.clone(), black.vague()],
            by_checksums: HashMap::new(),
            warnings: Vec::new(),
        };
        let (mut scenes, mut animation_frame, mut changes) = (0, None, None);
        while playback.step()? {
            expected.warnings.extend(playback.take_warnings());
            let machine = playback.machine();
            let Some(node) = machine.node().filter(|_| machine.phase() != Phase::Loading) else {
                continue;
            };
            let previous = expected.moments.last().copied();
            let previous_in_scene = previous.filter(|_| scenes == machine.scenes_started());
            if previous_in_scene.is_none() {
                let start = expected.moments.len();
                expected.showings.push(Showing {
                    node,
                    title: machine.scene_title(),
                    moments: start..start,
                    beat: machine.scene().and_then(|scene| {
                        let (_, declared) = scene.frame().filter(|&(_, declared)| declared > 1)?;
                        Some((scene.frame_timing().0, declared as u32 - 1))
                    }),
                    characters: machine.scene().map_or(0, |scene| scene.total() as u32),
                    is_masked: is_all_substitute(machine),
                    plays_until_end: scene_statement(machine).is_some_and(|scene| {
                        matches!(scene.backdrop, Backdrop::Animation { until_end: true, .. })
                    }),
                });
            }
            let now_frame = machine.scene().and_then(|scene| scene.frame());
            let now_changes =
                Some((machine.frame().screen_changes(), machine.frame().dac_changes()));
            let picture = match previous {
                Some(previous) if changes == now_changes => previous.picture,
                _ => expected.picture_of(machine, fidelity),
            };
            let advances = previous_in_scene
                .map_or(0, |it| it.pose.advances + u32::from(now_frame != animation_frame));
            expected.push(machine, picture, advances);
            (scenes, animation_frame, changes) = (machine.scenes_started(), now_frame, now_changes);
        }
        Ok(expected)
    }

    fn picture_of(&mut self, machine: &Machine, fidelity: Fidelity) -> u32 {
        let frame = machine.frame();
        let is_vague = is_all_substitute(machine);
        let picture = *self.by_checksums.entry(Checksums::of(frame)).or_insert_with(|| {
            let signature = Signature::of(&Image::of(frame.pixels(), frame.dac(), fidelity));
            // Other scenes may share a black frame.
            let is_vague = is_vague && !signature.black;
            self.pictures.push(if is_vague { signature.vague() } else { signature });
            self.pictures.len() as u32 - 1
        });
        if is_vague && self.pictures[picture as usize].black { VAGUE_BLACK } else { picture }
    }

    fn push(&mut self, machine: &Machine, picture: u32, advances: u32) {
        let fade = machine.frame().fade();
        let visible = machine.scene().map_or(0, |scene| scene.visible() as u32);
        self.moments.push(Moment {
            retrace: machine.retrace().0,
            phase: machine.phase(),
            picture,
            pose: Pose {
                advances,
                visible,
                dimmed: fade.map_or(0, |fade| fade.steps - fade.level),
            },
            fade_steps: fade.map_or(0, |fade| fade.steps),
        });
        if let Some(showing) = self.showings.last_mut() {
            showing.moments.end += 1;
        }
    }

    pub(super) fn signature(&self, moment: usize) -> &Signature {
        &self.pictures[self.moments[moment].picture as usize]
    }

    /// The rows to align with, and the moment of each that is not a gap.
    pub(super) fn rows(&self) -> (Vec<ExpectedRow>, Vec<Option<usize>>) {
        let gap = |picture| {
            (ExpectedRow { picture, is_gap: true, is_entry: false, is_bright: false }, None)
        };
        let mut rows = vec![gap(BLACK)];
        for Showing { moments, .. } in &self.showings {
            let fade_out = moments.clone().find(|&at| self.moments[at].phase == Phase::FadeOut);
            rows.extend(moments.clone().map(|at| {
                let is_entry = at == moments.start || Some(at) == fade_out;
                let (picture, is_bright) = (
                    self.moments[at].picture,
                    self.signature(at).is_bright(self.moments[at].pose.dimmed > 0),
                );
                (ExpectedRow { picture, is_gap: false, is_entry, is_bright }, Some(at))
            }));
            let last = self.moments[moments.end - 1].picture;
            rows.push(gap(if fade_out.is_some() { BLACK } else { last }));
        }
        rows.into_iter().unzip()
    }
}

/// The statement of the scene that is running.
pub(super) fn scene_statement(machine: &Machine) -> Option<&Scene> {
    let graph = machine.innermost();
    match &graph.graph.statement(graph.place)?.op {
        Op::Scene(scene) => Some(scene),
        _ => None,
    }
}

/// Whether it shows text alone, without the game's font and the palette that comes with that.
pub(super) fn is_all_substitute(machine: &Machine) -> bool {
    let is_blank = |scene: &Scene| matches!(scene.backdrop, Backdrop::Blank { .. });
    machine.game().has_substitute_font() && scene_statement(machine).is_some_and(is_blank)
}
