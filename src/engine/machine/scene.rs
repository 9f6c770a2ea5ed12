//! A scene from its start to its end: fades, animation, reveal, wait and input.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::background::Background;
use super::unattended::reading_time;
use super::{BiosTick, CaptionLayout, FastTick, Key, Phase, World};
use crate::Result;
use crate::formats::graph::{Backdrop, Scene};
use crate::formats::{Palette, Pixels};

const STANDARD_PALETTE: &str = "colours\\standard.col";
/// The most ticks that one reveal step takes, however late it is.
const LONGEST_REVEAL_STEP: u64 = 50;

#[derive(Clone)]
pub(crate) struct RunningScene {
    pub(super) background: Background,
    /// Of a scene of text alone, which fades in to one palette and out from another.
    palettes: Option<Arc<[Palette; 2]>>,
    fade_in: u8,
    fade_out: u8,
    phase: Phase,
    fade_step: u8,
    ending: Ending,
    wait: i32,
    frame_delay: u16,
    last_frame: BiosTick,
    caption: Option<Arc<CaptionLayout>>,
    reveal: Option<Reveal>,
}

impl fmt::Debug for RunningScene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunningScene").field("phase", &self.phase).finish_non_exhaustive()
    }
}

/// What ends a scene, if input does not.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Traversal,
    Wait,
    WaitAfterReveal,
    /// The counter must be exactly 0, so a negative wait lasts until input ends it.
    WaitOfText,
}

#[derive(Clone, Copy, Default)]
struct Reveal {
    noted: FastTick,
    remainder: u64,
    visible: usize,
}

impl RunningScene {
    /// Gives none, with a warning, if the picture is missing or damaged.
    pub(super) fn start(scene: &Scene, world: &mut World) -> Result<Option<Self>> {
        let name = scene.backdrop.resource().unwrap_or_default();
        let (background, ending, frame_delay) = match scene.backdrop {
            Backdrop::Animation { delay, until_end, .. } => {
                let ending = if until_end { Ending::Traversal } else { Ending::Wait };
                (Background::animated(&world.game, &name), ending, delay)
            }
            Backdrop::Still { .. } => {
                (Background::still(&world.game, &name), Ending::WaitAfterReveal, 0)
            }
            Backdrop::Blank { .. } => (Ok(Background::Blank), Ending::WaitOfText, 0),
        };
        let Some(background) = world.or_warn(background, "its scene is passed over")? else {
            return Ok(None);
        };
        let mut running = Self {
            background,
            caption: lay_out(scene, world)?,
            palettes: match scene.backdrop {
                Backdrop::Blank { text_palette } => Some(text_palettes(text_palette, world)?),
                _ => None,
            },
            fade_in: scene.fade_in.steps(),
            fade_out: scene.fade_out.steps(),
            phase: Phase::FadeIn,
            fade_step: 0,
            ending,
            wait: scene.wait.into(),
            frame_delay,
            last_frame: world.clocks.bios(),
            reveal: scene.caption.as_ref().filter(|it| it.reveal).map(|_| Reveal::default()),
        };
        if world.unattended.is_some() {
            running.wait = reading_time(scene, running.total()).unwrap_or(running.wait);
        }
        running.show_first_picture(world);
        Ok(Some(running))
    }

    /// Lays its caption out again, and shows the same share of it.
    pub(super) fn reword(&mut self, scene: &Scene, world: &mut World) -> Result<()> {
        let (visible, total) = (self.visible(), self.total());
        self.caption = lay_out(scene, world)?;
        let visible = (visible * self.total()).checked_div(total).unwrap_or_default();
        self.reveal = self.reveal.map(|reveal| Reveal { visible, ..reveal });
        self.compose(world);
        Ok(())
    }

    fn show_first_picture(&mut self, world: &mut World) {
        if self.ending == Ending::WaitOfText {
            self.start_reveal(world);
            self.reveal_step(world);
        }
        self.compose(world);
        if self.fade_in == 0 {
            world.frame.show(self.palette());
            self.enter_content(world);
        } else {
            world.frame.fade_in(self.palette(), 0, self.fade_in);
        }
    }

    /// Takes one step, and breaks if the scene ends in it.
    pub(super) fn step(&mut self, world: &mut World) -> ControlFlow<()> {
        match self.phase {
            Phase::FadeIn => {
                self.fade_step += 1;
                world.frame.fade_in(self.palette(), self.fade_step, self.fade_in);
                if self.fade_step == self.fade_in {
                    self.enter_content(world);
                }
            }
            Phase::FadeOut => {
                self.fade_step += 1;
                world.frame.fade_out(self.palette(), self.fade_step, self.fade_out);
            }
            _ => self.content_step(world),
        }
        let is_over = self.phase == Phase::FadeOut && self.fade_step == self.fade_out;
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn enter_content(&mut self, world: &World) {
        (self.phase, self.fade_step) = (Phase::Content, 0);
        // Text alone has been revealing since the scene started.
        if self.ending != Ending::WaitOfText {
            self.start_reveal(world);
        }
    }

    fn content_step(&mut self, world: &mut World) {
        let visible_before = self.visible();
        let animated = self.animate(world.clocks.bios());
        self.reveal_step(world);
        if animated || self.visible() != visible_before {
            self.compose(world);
        }
        if self.wait_is_over(animated) || read_input(world) {
            self.phase = Phase::FadeOut;
        }
    }

    /// Applies one frame at most, however late it is.
    fn animate(&mut self, now: BiosTick) -> bool {
        let is_due = now.0 - self.last_frame.0 >= u64::from(self.frame_delay);
        if is_due {
            self.last_frame = now;
        }
        is_due && self.background.next_frame()
    }

    fn start_reveal(&mut self, world: &World) {
        self.reveal =
            self.reveal.map(|_| Reveal { noted: world.clocks.fast(), ..Reveal::default() });
    }

    fn reveal_step(&mut self, world: &mut World) {
        let total = self.total();
        let Some(reveal) = &mut self.reveal else { return };
        if world.controls.latch == Some(Key::Space) && reveal.visible < total {
            reveal.visible = total;
            world.controls.latch = None;
        }
        let now = world.clocks.fast();
        let ticks = reveal.remainder + (now.0 - reveal.noted.0).clamp(1, LONGEST_REVEAL_STEP);
        let visible = total.min(reveal.visible + (ticks / 2) as usize);
        *reveal = Reveal { noted: now, remainder: ticks % 2, visible };
    }

    fn compose(&self, world: &mut World) {
        let canvas = world.frame.compose(&self.background);
        self.draw_caption(self.visible(), canvas.0);
    }

    /// Draws the caption's first `visible` characters, if there is a caption.
    pub(crate) fn draw_caption(&self, visible: usize, pixels: &mut Pixels) {
        if let Some(caption) = &self.caption {
            caption.draw(visible, pixels);
        }
    }

    fn wait_is_over(&mut self, animated: bool) -> bool {
        match self.ending {
            // The game has no animation of one frame. We count each of its steps as a traversal.
            Ending::Traversal => self.frame().is_none_or(|(frame, declared)| {
                declared < 2 || (animated && frame + 1 == declared)
            }),
            Ending::WaitAfterReveal if self.visible() < self.total() => self.wait <= 0,
            Ending::Wait | Ending::WaitAfterReveal => {
                self.wait -= 1;
                self.wait <= 0
            }
            Ending::WaitOfText => {
                self.wait = self.wait.wrapping_sub(1);
                self.wait == -1
            }
        }
    }

    fn palette(&self) -> &Palette {
        match &self.palettes {
            Some(palettes) => &palettes[usize::from(self.phase == Phase::FadeOut)],
            None => self.background.palette().unwrap_or(&Palette::BLACK),
        }
    }

    /// Whether only input can end it.
    pub(super) fn waits_for_input(&self) -> bool {
        self.phase == Phase::Content && self.ending == Ending::WaitOfText && self.wait < 0
    }

    pub(crate) fn phase(&self) -> Phase {
        self.phase
    }

    /// The steps taken and the steps in all of the fade that is running.
    pub(crate) fn fade(&self) -> Option<(u8, u8)> {
        match self.phase {
            Phase::FadeIn => Some((self.fade_step, self.fade_in)),
            Phase::FadeOut => Some((self.fade_step, self.fade_out)),
            _ => None,
        }
    }

    /// The wait counter, unless the animation's end takes its place.
    pub(crate) fn wait_left(&self) -> Option<i32> {
        (self.ending != Ending::Traversal).then_some(self.wait)
    }

    /// An animation's current frame, from 0, and its declared count.
    pub(crate) fn frame(&self) -> Option<(usize, usize)> {
        self.background.frame()
    }

    /// The BIOS ticks between frames, and the time of the last one.
    pub(crate) fn frame_timing(&self) -> (u16, BiosTick) {
        (self.frame_delay, self.last_frame)
    }

    /// The picture without its caption.
    pub(crate) fn background(&self) -> Pixels {
        self.background.pixels()
    }

    pub(crate) fn caption(&self) -> Option<&Arc<CaptionLayout>> {
        self.caption.as_ref()
    }

    /// The characters of the caption that are shown.
    pub(crate) fn visible(&self) -> usize {
        self.reveal.map_or(self.total(), |reveal| reveal.visible)
    }

    /// The characters of the whole caption.
    pub(crate) fn total(&self) -> usize {
        self.caption.as_ref().map_or(0, |caption| caption.total())
    }
}

fn lay_out(scene: &Scene, world: &mut World) -> Result<Option<Arc<CaptionLayout>>> {
    let Some(caption) = &scene.caption else { return Ok(None) };
    world.note_typeface()?;
    let World { game, language, variables, warnings, .. } = world;
    Ok(Some(CaptionLayout::new(game, caption, *language, variables, warnings)?.into()))
}

/// Sets the flags that the input asks for, and tells whether it ends the scene.
fn read_input(world: &mut World) -> bool {
    let key = world.controls.interruption();
    world.quit |= key == Some(Key::ShiftQ);
    world.skipped |= key == Some(Key::Escape);
    key.is_some()
}

/// What a scene of text alone fades in to, and out from.
fn text_palettes(built_in: bool, world: &mut World) -> Result<Arc<[Palette; 2]>> {
    let standard = world.standard_palette()?;
    let first = if built_in { &world.game.typeface().text_palette } else { &standard };
    Ok(Arc::new([first.clone(), standard]))
}

impl World {
    pub(super) fn standard_palette(&mut self) -> Result<Palette> {
        self.game.load_fonts()?;
        let stored = self.game.palette(STANDARD_PALETTE);
        let stored = self.or_warn(stored, "using the text palette")?.flatten();
        let palette = stored.as_deref().unwrap_or(&self.game.typeface().text_palette);
        Ok(palette.clone().with_black_background())
    }

    /// Turns an error into a warning that ends with what is done about it.
    /// One that may pass stays an error, since another run would not meet it.
    pub(super) fn or_warn<T>(&mut self, result: Result<T>, remedy: &str) -> Result<Option<T>> {
        match result {
            Err(error) if !error.may_pass() => {
                self.warnings.push(error.with_remedy(remedy));
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Says so, if what is about to be drawn is not in the game's own font.
    pub(super) fn note_typeface(&mut self) -> Result<()> {
        self.game.load_fonts()?;
        if let Some(notice) = self.game.typeface_notice() {
            self.warnings.push(notice.clone());
        }
        Ok(())
    }
}
