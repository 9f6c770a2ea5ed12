//! Every picture that a scene could show, and not only those of our own run.
//!
//! Under another phase of the clocks, or on a slow PC, the original pairs animation frames and revealed
//! text that we never do, and may go on to frames that we never reach.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use lru::LruCache;

use crate::Result;
use crate::engine::machine::{CaptionLayout, Machine};
use crate::formats::graph::{Backdrop, Caption};
use crate::formats::{Animation, HEIGHT, PIXELS, Palette, Pixels, WIDTH};
use crate::tools::compare::expected::{Pose, is_all_substitute, scene_statement};
use crate::tools::compare::image::{Fidelity, PaddedRgb, Region};

/// How many of an animation's latest pictures are kept.
const REEL_LENGTH: usize = 256;
const KEPT_POSES: NonZeroUsize = NonZeroUsize::new(32).unwrap();
/// The game's glyphs may reach this much above and below ours.
const CAPTION_MARGIN: usize = 4;
/// More characters than fit on the screen.
const MOST_CHARACTERS: usize = 4000;

/// A tile's brightness, and the blue and red differences from it, on a scale of 256.
pub(super) type Tone = [f32; 3];

pub(super) struct SceneModel {
    pub(super) reel: Reel,
    pub(super) lettering: Lettering,
    pub(super) palette: Palette,
    /// The length of the nearer of the scene's fades, or 0 if it has none.
    pub(super) fade_steps: u8,
    pub(super) fidelity: Fidelity,
    /// The tiles of the poses that lossy frames were last held against.
    pub(super) tones: LruCache<Pose, Rc<[Tone]>>,
}

impl SceneModel {
    /// The stage of the scene that is running. That of a menu is just its present picture.
    pub(super) fn of(machine: &Machine, fidelity: Fidelity) -> Result<Self> {
        let game = machine.game();
        let mut stage = Self {
            reel: Reel::still(machine.frame().pixels()),
            lettering: Lettering::default(),
            palette: machine.frame().source_palette().clone(),
            fade_steps: 0,
            fidelity,
            tones: LruCache::new(KEPT_POSES),
        };

        if let (Some(running), Some(scene)) = (machine.scene(), scene_statement(machine)) {
            stage.reel = match (&scene.backdrop, scene.backdrop.resource()) {
                (Backdrop::Animation { .. }, Some(name)) => Reel::animated(game.animation(&name)?),
                _ => Reel::still(&running.background()),
            };
            if let (Some(layout), Some(caption)) = (running.caption(), &scene.caption) {
                stage.lettering = Lettering::new(layout, caption);
                stage.lettering.masked = game.has_substitute_font();
            }
        }
        if is_all_substitute(machine) {
            stage.lettering.band = 0..PIXELS;
        }
        Ok(stage)
    }

    /// Sets how the scene is lit at the moment.
    pub(super) fn light(&mut self, palette: &Palette, fade_steps: u8) {
        if (palette, fade_steps) != (&self.palette, self.fade_steps) {
            (self.palette, self.fade_steps) = (palette.clone(), fade_steps);
            self.tones.clear();
        }
    }

    pub(super) fn dac(&self, dimmed: u8) -> Palette {
        let steps = self.fade_steps.max(1);
        self.palette.faded(steps.saturating_sub(dimmed), steps)
    }

    pub(super) fn colours(&self, dimmed: u8) -> [PaddedRgb; 256] {
        self.fidelity.colours(&self.dac(dimmed))
    }

    pub(super) fn compose(&mut self, pose: Pose) -> Box<Pixels> {
        let mut pixels = Box::new(*self.reel.picture(pose.advances));
        for &(place, index) in self.lettering.strokes_of(pose.visible) {
            pixels[usize::from(place)] = index;
        }
        pixels
    }
}

/// A scene's backgrounds, by the number of frames that it has moved on.
pub(super) struct Reel {
    animation: Option<Arc<Animation>>,
    first: u32,
    /// Never empty. A frame that changes nothing shares its picture with the one before.
    pictures: VecDeque<Rc<Pixels>>,
}

impl Reel {
    fn still(pixels: &Pixels) -> Self {
        Self { animation: None, first: 0, pictures: [Rc::new(*pixels)].into() }
    }

    fn animated(animation: Arc<Animation>) -> Self {
        let mut pixels = [0; PIXELS];
        animation.apply(0, &mut pixels);
        Self { animation: (animation.declared() > 1).then_some(animation), ..Self::still(&pixels) }
    }

    /// One that has left the reel is given as the oldest that has not.
    pub(super) fn picture(&mut self, advances: u32) -> Rc<Pixels> {
        while let Some(animation) = &self.animation
            && let next = self.first as usize + self.pictures.len()
            && next <= advances as usize
        {
            let last = &self.pictures[self.pictures.len() - 1];
            let mut pixels = **last;
            animation.apply(1 + (next - 1) % (animation.declared() - 1), &mut pixels);
            self.pictures.push_back(if pixels == **last { last.clone() } else { Rc::new(pixels) });
            if self.pictures.len() > REEL_LENGTH {
                self.pictures.pop_front();
                self.first += 1;
            }
        }
        self.pictures[(advances.saturating_sub(self.first) as usize).min(self.pictures.len() - 1)]
            .clone()
    }
}

/// A caption as the pixels that each further character paints.
#[derive(Default)]
pub(super) struct Lettering {
    /// Places and their new indices, in the order of the reveal.
    pub(super) strokes: Vec<(u16, u8)>,
    /// For each count of visible characters from 1, the number of strokes. One entry if there is no reveal.
    pub(super) ends: Vec<usize>,
    pub(super) reveals: bool,
    pub(super) colour: u8,
    /// The places in the rows that the caption lies on.
    pub(super) band: Range<usize>,
    /// Whether it is drawn in the substitute font, so that its band says nothing.
    pub(super) masked: bool,
}

impl Lettering {
    fn new(layout: &CaptionLayout, caption: &Caption) -> Self {
        let mut lettering =
            Self { reveals: caption.reveal, colour: caption.colour, ..Self::default() };
        // An index that neither the letters nor their shadow have.
        let bare = if caption.colour == 1 { 2 } else { 1 };
        let mut before = Box::new([bare; PIXELS]);
        let total = layout.total();
        let partial = if caption.reveal { 1..total.min(MOST_CHARACTERS) } else { 0..0 };
        for visible in partial.chain([total]) {
            let mut after = Box::new([bare; PIXELS]);
            layout.draw(visible, &mut after);
            let rows = (0..PIXELS).step_by(WIDTH).map(|start| start..start + WIDTH);
            let places = rows.filter(|row| before[row.clone()] != after[row.clone()]).flatten();
            let changed = places.filter(|&place| before[place] != after[place]);
            lettering.strokes.extend(changed.map(|place| (place as u16, after[place])));
            lettering.ends.push(lettering.strokes.len());
            before = after;
        }
        if let Some(ink) = Region::around(lettering.strokes.iter().map(|&(place, _)| place.into()))
        {
            let bottom = HEIGHT.min(ink.y + ink.height + CAPTION_MARGIN);
            lettering.band = ink.y.saturating_sub(CAPTION_MARGIN) * WIDTH..bottom * WIDTH;
        }
        lettering
    }

    fn strokes_of(&self, visible: u32) -> &[(u16, u8)] {
        let end = (visible as usize).checked_sub(1).map_or(Some(&0), |last| self.ends.get(last));
        &self.strokes[..end.copied().unwrap_or(self.strokes.len())]
    }

    /// The places that are not compared.
    pub(super) fn mask(&self) -> Range<usize> {
        if self.masked { self.band.clone() } else { 0..0 }
    }
}
