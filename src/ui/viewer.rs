//! The screen on which a presentation plays: its picture, and what is drawn over and beside it.

use std::path::PathBuf;
use std::time::Duration;

use egui::emath::GuiRounding;
use egui::{Context, Pos2, Rect};

use super::action::Action;
use super::bindings::Focus;
use super::choices::Choices;
use super::comparison::Comparison;
use super::debugger::{DebugScope, Debugger};
use super::framing;
use super::overlay::card::QuestionCard;
use super::overlay::seek_bar::{SeekBar, time_of_total};
use super::overlay::{flight, pause_sign, subtitles};
use super::picture::{Motion, SubtitleMode};
use super::platform::{Platform, Player, Purpose};
use super::playlist::Playlist;
use crate::engine::session::{Activity, Arrival, Notice, Order, TimedFrame, View};
use crate::engine::timeline::{Goal, InputScript};
use crate::error::printable;
use crate::formats::HEIGHT;
use crate::tools::export::{self, ShotSize};
use crate::tools::guard::Guard;
use crate::{Game, Result};

/// The display's own refresh holds drawing back. This does, where nothing else would.
const FASTEST_REDRAW: Duration = Duration::from_millis(3);

/// A picture to draw, 200 rows high.
pub(crate) struct Layer<'a> {
    pub(crate) rgba: &'a [u8],
    /// In the display's pixels.
    pub(crate) area: Rect,
}

/// What follows the presentation.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AtEnd {
    Close,
    Library,
}

pub(super) struct Viewer {
    pub(super) player: Box<dyn Player>,
    pub(super) game: Game,
    /// What is playing, for the window's title.
    pub(super) title: String,
    pub(super) at_end: AtEnd,
    pub(super) comparison: Option<Comparison>,
    /// None until the session has started, and an error if it could not.
    latest: Result<Option<View>>,
    rgba: Vec<u8>,
    /// The picture's place, in the display's pixels.
    area: Rect,
    /// What the debugger's panels leave free, in points.
    space: Rect,
    seek_bar: SeekBar,
    card: Option<QuestionCard>,
    debugger: Debugger,
    is_debugging: bool,
}

impl Viewer {
    pub(super) fn new(
        player: Box<dyn Player>,
        game: Game,
        playlist: &Playlist,
        at_end: AtEnd,
    ) -> Self {
        Self {
            player,
            game,
            title: printable(&playlist.current().title),
            at_end,
            comparison: None,
            latest: Ok(None),
            rgba: Vec::new(),
            area: Rect::NOTHING,
            space: Rect::NOTHING,
            seek_bar: SeekBar::new(playlist.items().len() > 1),
            card: None,
            debugger: Debugger::default(),
            is_debugging: false,
        }
    }

    pub(super) fn view(&self) -> Option<&View> {
        self.latest.as_ref().ok()?.as_ref()
    }

    /// The run so far, once it has started.
    pub(super) fn finding(&mut self) -> Option<InputScript> {
        Some(self.debugger.finding(self.latest.as_ref().ok()?.as_ref()?))
    }

    pub(super) fn is_debugging(&self) -> bool {
        self.is_debugging
    }

    pub(super) fn toggle_debugger(&mut self) {
        self.is_debugging ^= true;
        self.player.handle(Order::Inspect(self.is_debugging));
    }

    pub(super) fn order(&mut self, order: Order) {
        let is_debuggers = matches!(&order, Order::Continue(_))
            || matches!(&order, Order::Step(goal, _) if *goal != Goal::Retrace);
        if self.is_debugging || !is_debuggers {
            self.player.handle(order);
        }
    }

    /// Takes the latest view, and gives what there is to tell.
    pub(super) fn poll(&mut self, purpose: Purpose) -> Vec<Notice> {
        let mut notices = Vec::new();
        if let Some(mut latest) = self.player.poll(purpose).transpose() {
            latest.iter_mut().for_each(|view| notices.append(&mut view.notices));
            self.latest = latest.map(Some);
        }
        if notices.iter().any(|it| matches!(it, Notice::Arrived(Arrival::Sought(_)))) {
            self.seek_bar.show_seek();
        }
        let compared = self.comparison.iter_mut().flat_map(|it| it.feed.poll());
        notices.extend(compared.map(Notice::Warning));
        notices
    }

    pub(super) fn take_verdict(&mut self) -> Option<String> {
        self.comparison.as_mut()?.feed.verdict.take()
    }

    pub(super) fn wording(&self, notice: &Notice) -> Option<String> {
        let view = self.view()?;
        let has_bar = !self.is_debugging && view.activity != Activity::AtCard;
        Some(match notice {
            Notice::Paused | Notice::Resumed | Notice::Arrived(Arrival::Sought(_)) if has_bar => {
                return None;
            }
            Notice::Paused => "Paused".into(),
            Notice::Resumed => "Playing".into(),
            Notice::Speed(factor) => format!("Speed ×{factor}"),
            &Notice::Arrived(Arrival::Sought(at)) => {
                format!("{}  {}", time_of_total(view, at), view.title_at(at))
            }
            Notice::Arrived(Arrival::Stepped(retrace)) => format!("Retrace {retrace}"),
            Notice::Arrived(Arrival::Start) => "At the start".into(),
            Notice::Arrived(Arrival::End) => "At the end".into(),
            Notice::Arrived(Arrival::Choice) => "Waiting for your choice".into(),
            Notice::Arrived(Arrival::Horizon) => "Not reached in 15 minutes of play".into(),
            Notice::SearchCancelled => "Search cancelled".into(),
            Notice::Breakpoint(breakpoint) => format!("Breakpoint: {breakpoint}"),
            Notice::Refused(error) | Notice::Warning(error) => error.message().into(),
        })
    }

    /// Whether there is nothing left to see. One who is debugging may yet go back, but not past a limit.
    pub(super) fn is_over(&self) -> bool {
        let is_over = |view: &View| match view.activity {
            Activity::Ended => !self.is_debugging || !view.machine.has_ended(),
            Activity::Failed(_) => !self.is_debugging,
            _ => false,
        };
        self.latest.is_err() || self.view().is_some_and(is_over)
    }

    pub(super) fn focus(&self) -> Focus {
        match self.view() {
            Some(view) if view.activity == Activity::AtCard => Focus::Card,
            Some(view) if view.machine.menu().is_some() => Focus::Menu,
            _ => Focus::Scene,
        }
    }

    pub(super) fn is_being_watched(&self) -> bool {
        self.focus() == Focus::Scene
            && self.view().is_some_and(|it| it.activity == Activity::Playing)
    }

    /// Pauses there. Tells whether there is one, if a capture is being compared.
    pub(super) fn show_next_difference(&mut self) -> Option<bool> {
        let next = self.comparison.as_ref()?.next_difference(self.view()?.picture.retrace);
        Some(next.map(|retrace| self.order(Order::PauseAt(retrace))).is_some())
    }

    /// Shows the controls, as a move of the mouse does. Tells whether they were hidden.
    pub(super) fn wake(&mut self, now: Duration) -> bool {
        self.seek_bar.wake(now.as_secs_f64()) && !self.is_debugging
    }

    /// Draws the overlay, and paints and places the picture. An open menu covers all to the right of `menu`.
    pub(super) fn ui(
        &mut self,
        ctx: &Context,
        now: Duration,
        choices: &Choices,
        menu: Option<f32>,
        actions: &mut Vec<Action>,
    ) {
        self.space = ctx.available_rect();
        let Ok(Some(view)) = &self.latest else { return };
        let TimedFrame { frame, retrace, captioned, .. } = &view.picture;
        let (options, mode) = (choices.picture, choices.preferences.get().subtitles);
        // One who debugs or compares must see the frame as it is.
        let is_studied = self.is_debugging || self.comparison.is_some();
        let subtitled = captioned.as_ref().filter(|_| mode != SubtitleMode::Off && !is_studied);
        let bare = subtitled.filter(|_| mode == SubtitleMode::Instead).map(|it| it.background());
        let between = view.picture.progress(now);
        let between =
            between.filter(|_| options.motion == Motion::Smooth && frame.fade().is_some());
        if between.is_some() {
            ctx.request_repaint_after(FASTEST_REDRAW);
        }
        framing::paint(
            bare.as_ref().unwrap_or(frame.pixels()),
            &frame.colours(between),
            &mut self.rgba,
        );
        self.comparison
            .iter_mut()
            .for_each(|it| it.paint(&view.lanes, *retrace, frame, &mut self.rgba));

        let scale = ctx.pixels_per_point();
        if self.is_debugging {
            let pointer = ctx.pointer_hover_pos().map(|at| self.pixel_at(at * scale));
            let differences = self.comparison.as_ref().map(Comparison::differences);
            self.debugger.ui(ctx, &mut DebugScope { view, pointer, differences, actions });
            self.space = ctx.available_rect();
        }
        let columns = self.columns();
        let fit =
            |space: Rect| framing::fit((space * scale).round_to_pixels(1.0), columns, options);
        self.area = fit(self.space);
        if view.machine.is_unattended() {
            self.area = fit(flight::leave_room(self.space, self.area / scale));
            flight::ui(ctx, view, self.space, self.area / scale);
        }
        self.comparison.iter_mut().for_each(|it| it.ui(ctx, self.area / scale));

        let is_asking = view.activity == Activity::AtCard;
        self.card.take_if(|card| !is_asking || !card.is_for(&view.machine));
        if is_asking {
            self.card = self.card.take().or_else(|| QuestionCard::new(&view.machine));
            let answer =
                self.card.as_mut().and_then(|card| card.ui(ctx, self.space, &view.machine));
            actions.extend(answer.map(Action::Order));
        }
        let mut free = self.space.with_max_x(menu.unwrap_or(self.space.right()));
        if !self.is_debugging && menu.is_none() {
            free.max.y = self.seek_bar.ui(ctx, view, actions).unwrap_or(free.max.y);
        }
        if !self.is_debugging && view.activity == Activity::Paused {
            pause_sign(ctx, free);
        }
        if let Some(caption) = subtitled.and_then(|scene| scene.caption()) {
            let picture = self.area / scale;
            subtitles::ui(ctx, picture.intersect(free), picture.height(), caption.as_written());
        }
    }

    pub(super) fn space(&self) -> Rect {
        self.space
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

    pub(super) fn move_pointer(&mut self, point: Pos2) {
        if self.area.is_positive() {
            let (x, y) = self.pixel_at(point);
            self.player.handle(Order::Pointer(x, y));
        }
    }

    /// Saves the frame in the user's pictures folder, unless there is none or it is a game's.
    pub(super) fn screenshot(
        &self,
        platform: &dyn Platform,
        size: ShotSize,
    ) -> Option<Result<PathBuf>> {
        let view = self.view()?;
        let TimedFrame { frame, retrace, .. } = &view.picture;
        let chapter = view.lanes.chapters.at(*retrace);
        let program = chapter.map_or("retrace", |(_, chapter)| &chapter.node.program);
        let name = format!("{program}-{retrace}");
        let guard = Guard::default().game(&self.game);
        let pictures = platform.pictures_folder().filter(|it| guard.check([it]).is_ok());
        let folder = pictures.map_or_else(|| guard.spare_folder(), Ok);
        Some(folder.and_then(|folder| {
            export::screenshot(&folder, &name, frame.pixels(), frame.dac(), size)
        }))
    }

    /// Stops playback, and tells whether the graph played without an error.
    pub(super) fn finish(self) -> Result<()> {
        self.player.finish()?;
        match self.latest?.map(|view| view.activity) {
            Some(Activity::Failed(error)) => Err(error),
            _ => Ok(()),
        }
    }
}
