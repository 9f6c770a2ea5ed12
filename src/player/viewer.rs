//! The screen on which a presentation plays: its picture, and what is drawn over and beside it.

use std::time::{Duration, Instant};

use egui::{Context, Pos2, Rect};

use super::action::{Action, Order};
use super::audio::AudioOptions;
use super::comparison::Comparison;
use super::debugger::{Debugger, Scope};
use super::engine::{Engine, Notice, Presentation, Shot, Status};
use super::overlay::card::Card;
use super::overlay::seek_bar::SeekBar;
use super::picture::{Motion, PictureOptions};
use super::window::Layer;
use super::{Waker, framing};
use crate::formats::HEIGHT;
use crate::timeline::Goal;
use crate::{Game, Result, export};

/// The display's own refresh holds drawing back. This does, where nothing else would.
const FASTEST_REDRAW: Duration = Duration::from_millis(3);

pub(super) struct Viewer {
    pub(super) engine: Engine,
    pub(super) game: Game,
    /// As of the last frame drawn.
    pub(super) status: Status,
    pub(super) comparison: Option<Comparison>,
    shot: Shot,
    rgba: Vec<u8>,
    /// The picture's place, in the display's pixels.
    area: Rect,
    /// What the debugger's panels leave free, in points.
    space: Rect,
    seek_bar: SeekBar,
    card: Option<Card>,
    debugger: Debugger,
    is_debugging: bool,
}

impl Viewer {
    pub(super) fn new(presentation: Presentation, audio: AudioOptions, wake: Waker) -> Self {
        Self {
            game: presentation.game.clone(),
            engine: Engine::spawn(presentation, audio, move || wake()),
            status: Status::default(),
            comparison: None,
            shot: Shot::default(),
            rgba: Vec::new(),
            area: Rect::NOTHING,
            space: Rect::NOTHING,
            seek_bar: SeekBar::default(),
            card: None,
            debugger: Debugger::default(),
            is_debugging: false,
        }
    }

    pub(super) fn is_debugging(&self) -> bool {
        self.is_debugging
    }

    pub(super) fn toggle_debugger(&mut self) {
        self.is_debugging ^= true;
        self.engine.inspect(self.is_debugging);
    }

    pub(super) fn order(&self, order: Order) {
        let is_debuggers = matches!(&order, Order::Continue(_))
            || matches!(&order, Order::Step(goal, _) if *goal != Goal::Retrace);
        if self.is_debugging || !is_debuggers {
            self.engine.order(order);
        }
    }

    pub(super) fn take_notices(&mut self) -> Vec<Notice> {
        let mut notices = self.engine.take_notices();
        notices.extend(
            self.comparison.iter_mut().flat_map(Comparison::take_notices).map(Notice::Warning),
        );
        notices
    }

    /// Gives the new view's name, if a capture is being compared.
    pub(super) fn next_comparison_view(&mut self) -> Option<String> {
        Some(self.comparison.as_mut()?.next_view().into())
    }

    /// Pauses there. Tells whether there is one, if a capture is being compared.
    pub(super) fn show_next_difference(&self) -> Option<bool> {
        let next = self.comparison.as_ref()?.next_difference(self.shot.retrace);
        Some(next.map(|retrace| self.order(Order::PauseAt(retrace))).is_some())
    }

    /// Whether time is passing for someone who watches.
    pub(super) fn is_playing(&self) -> bool {
        let status = &self.status;
        !(status.is_paused || status.is_asking || status.is_in_menu || status.has_ended)
    }

    /// Draws the overlay, takes the latest picture and places it.
    pub(super) fn ui(&mut self, ctx: &Context, options: PictureOptions, actions: &mut Vec<Action>) {
        self.status = self.engine.status();
        self.paint(ctx, options.motion);
        if let Some(detail) = self.status.detail.as_deref().filter(|_| self.is_debugging) {
            let pointer =
                ctx.pointer_hover_pos().map(|at| self.pixel_at(at * ctx.pixels_per_point()));
            let differences = self.comparison.as_ref().map(Comparison::differences);
            let mut scope = Scope { status: &self.status, detail, pointer, differences, actions };
            self.debugger.ui(ctx, &mut scope);
        }
        self.space = ctx.available_rect();
        let in_pixels = self.space * ctx.pixels_per_point();
        let in_pixels = Rect::from_min_max(in_pixels.min.round(), in_pixels.max.round());
        self.area = framing::fit(in_pixels, self.columns(), options);
        if let Some(comparison) = &mut self.comparison {
            comparison.ui(ctx, self.area / ctx.pixels_per_point());
        }

        self.show_card(ctx, actions);
        if !self.is_debugging && self.card.is_none() {
            self.seek_bar.ui(ctx, &self.status, actions);
        }
    }

    pub(super) fn space(&self) -> Rect {
        self.space
    }

    fn paint(&mut self, ctx: &Context, motion: Motion) {
        let between = self.engine.take_picture(&mut self.shot, Instant::now());
        let frame = &self.shot.frame;
        let between = between.filter(|_| motion == Motion::Smooth && frame.fade().is_some());
        if between.is_some() {
            ctx.request_repaint_after(FASTEST_REDRAW);
        }
        framing::paint(frame, &framing::colours(frame, between), &mut self.rgba);
        if let Some(comparison) = &mut self.comparison {
            comparison.paint(self.shot.retrace, frame, &mut self.rgba);
        }
    }

    fn show_card(&mut self, ctx: &Context, actions: &mut Vec<Action>) {
        let asking = self.status.detail.as_ref().filter(|_| self.status.is_asking);
        self.card.take_if(|card| asking.is_none_or(|detail| !card.is_for(&detail.machine)));
        if let Some(detail) = asking {
            let machine = &detail.machine;
            self.card = self.card.take().or_else(|| Card::new(machine));
            let answer = self.card.as_mut().and_then(|card| card.ui(ctx, self.space, machine));
            actions.extend(answer.map(Action::Order));
        }
    }

    fn columns(&self) -> usize {
        self.rgba.len() / 4 / HEIGHT
    }

    pub(super) fn layer(&self) -> Option<Layer<'_>> {
        (!self.rgba.is_empty()).then_some(Layer { rgba: &self.rgba, area: self.area })
    }

    /// The framebuffer position at a point of the display.
    fn pixel_at(&self, point: Pos2) -> (i32, i32) {
        framing::pixel_at(self.area, self.columns(), point)
    }

    pub(super) fn move_pointer(&self, point: Pos2) {
        if self.area.is_positive() {
            let (x, y) = self.pixel_at(point);
            self.engine.order(Order::Pointer(x, y));
        }
    }

    /// Saves the frame in the current folder, or in the home folder if that is the game's.
    pub(super) fn screenshot(&self) -> Result<std::path::PathBuf> {
        let folder = crate::guard::Guard::default().game(&self.game).spare_folder()?;
        let Shot { frame, retrace } = &self.shot;
        let chapter = self.status.lanes.chapters.at(*retrace);
        let program = chapter.map_or("retrace", |(_, chapter)| &chapter.node.program);
        export::screenshot(&folder, &format!("{program}-{retrace}"), frame.pixels(), frame.dac())
    }

    pub(super) fn finish(self) -> Result<()> {
        self.engine.finish()
    }
}
