//! A picture menu from its opening to its close.

use std::sync::Arc;

use super::background::Background;
use super::controls::Controls;
use super::frame::PixelPlotter;
use super::{Phase, Value, Variables, World};
use crate::Result;
use crate::formats::font::PointerShape;
use crate::formats::graph::Fade;
use crate::formats::menu::{ClickBox, MenuBackground};
use crate::formats::{HEIGHT, Menu, Palette, WIDTH};
use crate::game::menu_file;

const FADE: u8 = Fade::Short.steps();
const OUTLINE_COLOUR: u8 = 15;

#[derive(Clone)]
pub(super) struct OpenMenu {
    script: Arc<Menu>,
    pub(super) background: Background,
    palette: Arc<Palette>,
    phase: Phase,
    fade_step: u8,
    chosen: Option<usize>,
    /// What the screen last showed over the background.
    drawn: Option<Overlay>,
}

#[derive(Clone, Copy, PartialEq)]
struct Overlay {
    chosen: Option<usize>,
    pointer: Option<(i32, i32)>,
}

impl OpenMenu {
    pub(super) fn open(name: &str, world: &mut World) -> Result<Self> {
        let (file, script) = (menu_file(name), world.game.menu(name)?);
        for assignment in &script.assignments {
            let known = world.variables.number(&assignment.variable);
            known.map_err(|error| error.within(format!("{file}: line {}", assignment.line)))?;
        }
        let background = match &script.background {
            Some(MenuBackground::Still(name)) => Background::still(&world.game, name),
            Some(MenuBackground::Animation(name)) => Background::animated(&world.game, name),
            None => Ok(Background::Blank),
        };
        let background = world.or_warn(background, "its menu has no picture")?.unwrap_or_default();
        let palette = background.palette().cloned().map_or_else(|| world.standard_palette(), Ok)?;
        world.note_typeface()?;
        Ok(Self {
            script,
            background,
            palette: Arc::new(palette),
            phase: Phase::FadeIn,
            fade_step: 0,
            chosen: None,
            drawn: None,
        })
    }

    pub(super) fn step(&mut self, world: &mut World) {
        match self.phase {
            Phase::FadeIn => {
                self.fade_step += 1;
                world.frame.fade_in(&self.palette, self.fade_step, FADE);
                let is_animated = self.background.frame().is_some();
                self.compose(world.controls.pointer.filter(|_| is_animated), world);
                if self.fade_step == FADE {
                    (self.phase, self.fade_step) = (Phase::Content, 0);
                }
            }
            Phase::FadeOut => {
                self.fade_step += 1;
                world.frame.fade_out(&self.palette, self.fade_step, FADE);
            }
            _ => self.content_step(world),
        }
    }

    fn content_step(&mut self, world: &mut World) {
        if self.background.next_frame() {
            self.drawn = None;
        }
        if self.chosen.is_none() {
            if let Some(pressed) = self.pressed_box(world.controls) {
                self.choose(pressed, &mut world.variables);
            }
        } else if !world.controls.left {
            self.phase = Phase::FadeOut;
        }
        self.compose(world.controls.pointer, world);
    }

    pub(super) fn choose(&mut self, box_number: usize, variables: &mut Variables) {
        self.chosen = Some(box_number);
        for it in &self.script.assignments[self.script.boxes[box_number].block.clone()] {
            variables.insert(&it.variable, Value::Number(it.value));
        }
    }

    pub(super) fn has_choice(&self) -> bool {
        self.chosen.is_some()
    }

    fn pressed_box(&self, controls: Controls) -> Option<usize> {
        controls.pointer.filter(|_| controls.left).and_then(|(x, y)| self.script.box_at(x, y))
    }

    fn compose(&mut self, pointer: Option<(i32, i32)>, world: &mut World) {
        let overlay = Overlay { chosen: self.chosen, pointer };
        if self.drawn.replace(overlay) == Some(overlay) {
            return;
        }
        let mut canvas = world.frame.compose(&self.background);
        if let Some(chosen) = self.chosen.filter(|_| !self.script.no_outline) {
            outline(&mut canvas, &self.script.boxes[chosen], 1, 0);
            outline(&mut canvas, &self.script.boxes[chosen], 0, OUTLINE_COLOUR);
        }
        if let Some((x, y)) = pointer {
            let is_active = self.chosen.is_some() || self.script.box_at(x, y).is_some();
            let shapes = &world.game.typeface().pointers[usize::from(self.script.pointer_style)];
            if let Some(shape) = &shapes[usize::from(is_active)] {
                draw_pointer(&mut canvas, shape, x.into(), y.into());
            }
        }
    }

    /// Whether nothing but new input can move it on.
    pub(super) fn waits_for_input(&self, controls: Controls) -> bool {
        self.phase == Phase::Content
            && match self.chosen {
                None => self.pressed_box(controls).is_none(),
                Some(_) => controls.left,
            }
    }

    /// A closed menu keeps its node until the next step.
    pub(super) fn is_closed(&self) -> bool {
        self.phase == Phase::FadeOut && self.fade_step == FADE
    }

    pub(super) fn phase(&self) -> Phase {
        self.phase
    }

    pub(super) fn fade(&self) -> Option<(u8, u8)> {
        (self.phase != Phase::Content).then_some((self.fade_step, FADE))
    }

    pub(super) fn script(&self) -> &Menu {
        &self.script
    }
}

fn outline(canvas: &mut PixelPlotter, ClickBox { x, y, .. }: &ClickBox, shift: i64, colour: u8) {
    let [left, right, top, bottom] =
        [x.start(), x.end(), y.start(), y.end()].map(|&edge| i64::from(edge) + shift);
    for x in left.max(0)..=right.min(WIDTH as i64) {
        canvas.plot(x, top, colour);
        canvas.plot(x, bottom, colour);
    }
    for y in top.max(0)..=bottom.min(HEIGHT as i64) {
        canvas.plot(left, y, colour);
        canvas.plot(right, y, colour);
    }
}

fn draw_pointer(canvas: &mut PixelPlotter, shape: &PointerShape, x: i64, y: i64) {
    let (width, height) = (shape.sprite.width as i64, shape.sprite.height as i64);
    let left = x + i64::from(shape.adjustment.0) - width / 2;
    let top = y + i64::from(shape.adjustment.1) - height / 2;
    // At the right edge the original clips in groups of four columns.
    let clipped_from = match left + width - 319 {
        overhang @ 0.. if left >= 0 => 4 * (left / 4 + width / 4 - overhang / 4),
        _ => i64::MAX,
    };
    for (y, row) in (top..).zip(shape.sprite.pixels.chunks(shape.sprite.width)) {
        for (x, &colour) in (left..clipped_from).zip(row).filter(|&(_, &colour)| colour != 0) {
            canvas.plot(x, y, colour);
        }
    }
}
