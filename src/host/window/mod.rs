//! The window: it hands winit's events to the [`App`], and draws what that answers.

#[cfg_attr(target_family = "wasm", path = "../web/exchange.rs")]
mod exchange;
mod presence;
mod scaler;
#[cfg_attr(target_family = "wasm", path = "../web/screensaver.rs")]
mod screensaver;
mod surface;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use egui::{Context, ViewportId, ViewportInfo};
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::NamedKey;
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window, WindowAttributes, WindowId};

use super::gamepad::PadEvent;
use crate::ui::App;
use crate::ui::trigger::Trigger;
use crate::{Error, Result};
use exchange::Exchange;
use presence::Presence;
use screensaver::Awake;
use surface::{Surface, UiPaint};

/// What other threads tell the window.
#[derive(Debug)]
pub(super) enum WindowSignal {
    /// Wants a frame by this time.
    Redraw(Duration),
    Pad(PadEvent),
    Quit,
}

/// How the window opens.
pub(crate) struct WindowPlan {
    pub(crate) fullscreen: bool,
    /// Added to every frame, to try a display that is too slow.
    pub(crate) present_delay: Duration,
    /// The start of the process, from which all time is counted.
    pub(crate) epoch: Instant,
}

/// How long the first frame took to come, and the graphics driver's part of that.
#[derive(Clone, Copy)]
pub(super) struct Startup {
    pub(super) first_frame: Duration,
    pub(super) graphics: Duration,
}

pub(super) struct WindowHost {
    app: App,
    ctx: Context,
    plan: WindowPlan,
    open: Option<OpenWindow>,
    startup: Arc<OnceLock<Option<Startup>>>,
    presence: Presence,
    awake: Option<Awake>,
    error: Option<Error>,
}

/// The surface is first, since it must be dropped before its window.
struct OpenWindow {
    surface: Surface,
    egui: egui_winit::State,
    exchange: Exchange,
    window: Arc<Window>,
    graphics_start: Duration,
}

impl WindowHost {
    /// `startup` is set when the first frame has been drawn, or else by [`Self::finish`].
    pub(super) fn new(
        app: App,
        ctx: Context,
        plan: WindowPlan,
        startup: Arc<OnceLock<Option<Startup>>>,
    ) -> Self {
        Self {
            app,
            ctx,
            plan,
            open: None,
            startup,
            presence: Presence::default(),
            awake: None,
            error: None,
        }
    }

    pub(super) fn finish(self) -> Result<()> {
        self.startup.get_or_init(|| None);
        let played = self.app.finish();
        self.error.map_or(played, Err)
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn app(&mut self) -> &mut App {
        &mut self.app
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    fn open_window(&self, event_loop: &ActiveEventLoop) -> Result<OpenWindow> {
        let monitor =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let size = self.app.size_on(monitor.map(points_of));
        let attributes = Window::default_attributes()
            .with_title("retrace")
            .with_inner_size(LogicalSize::new(size.x, size.y))
            .with_fullscreen(self.plan.fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = event_loop.create_window(with_application_name(attributes));
        let window = Arc::new(
            window.map_err(|cause| Error::refused(format!("cannot open a window: {cause}")))?,
        );
        let start = Instant::now();
        let surface = Surface::new(window.clone(), self.app.picture().filter)?;
        let (scale, largest) =
            (Some(window.scale_factor() as f32), Some(surface.largest_texture()));
        Ok(OpenWindow {
            graphics_start: start.elapsed(),
            egui: egui_winit::State::new(
                self.ctx.clone(),
                ViewportId::ROOT,
                &window,
                scale,
                None,
                largest,
            ),
            exchange: Exchange::new(&window),
            surface,
            window,
        })
    }

    fn redraw(&mut self) {
        let Some(open) = &mut self.open else { return };
        let is_first = self.startup.get().is_none();
        let is_minimised = || open.window.is_minimized() == Some(true);
        if self.app.is_closed() || !(is_first || self.presence.is_visible(is_minimised)) {
            return;
        }
        let overlay = open.lay_out(&mut self.app, &self.ctx, self.plan.epoch.elapsed());
        let start = Instant::now();
        let drawn = open.surface.draw(self.app.layer(), &overlay, self.app.picture());
        #[cfg(not(target_family = "wasm"))]
        std::thread::sleep(self.plan.present_delay);
        // A driver compiles its shaders for the first frame.
        let graphics = open.graphics_start + start.elapsed();
        self.startup
            .get_or_init(|| Some(Startup { first_frame: self.plan.epoch.elapsed(), graphics }));
        let may_go_on = self.presence.survives(drawn.is_ok());
        match drawn {
            Err(error) if !may_go_on => self.error = Some(error),
            Err(_) => self.ctx.request_repaint_after(Duration::from_millis(50)),
            Ok(()) => {}
        }
    }

    fn request_redraw(&self) {
        self.open.iter().for_each(|open| open.window.request_redraw());
    }

    fn hold_off_screensaver(&mut self) {
        if self.app.is_being_watched() {
            self.awake.get_or_insert_with(Awake::new);
        } else {
            self.awake = None;
        }
    }
}

impl OpenWindow {
    fn lay_out(&mut self, app: &mut App, ctx: &Context, now: Duration) -> UiPaint {
        let Self { surface, egui, exchange, window, .. } = self;
        // egui-winit's own way of filling these in waits for X11 many times a frame.
        let (mut input, mut viewport) = (egui.egui_input_mut().take(), viewport_of(window));
        input.viewports.insert(ViewportId::ROOT, viewport.clone());
        let size = egui::Vec2::from(surface.size().map(|side| side as f32));
        let points = size / egui_winit::pixels_per_point(ctx, window);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));

        let output = app.frame(input, now);
        exchange.after_frame(&output.platform_output);
        egui.handle_platform_output(window, output.platform_output);
        let commands = output.viewport_output.into_values().flat_map(|output| output.commands);
        egui_winit::process_viewport_commands(
            ctx,
            &mut viewport,
            commands,
            window,
            &mut Vec::new(),
        );
        UiPaint {
            shapes: ctx.tessellate(output.shapes, output.pixels_per_point),
            textures: output.textures_delta,
            pixels_per_point: output.pixels_per_point,
        }
    }
}

/// What the screens ask about their window. On X11, winit knows all of it without asking the server.
fn viewport_of(window: &Window) -> ViewportInfo {
    ViewportInfo {
        native_pixels_per_point: Some(window.scale_factor() as f32),
        monitor_size: window.current_monitor().map(points_of),
        fullscreen: Some(window.fullscreen().is_some()),
        ..ViewportInfo::default()
    }
}

fn points_of(monitor: MonitorHandle) -> egui::Vec2 {
    let size = monitor.size().to_logical(monitor.scale_factor());
    egui::vec2(size.width, size.height)
}

impl ApplicationHandler<WindowSignal> for WindowHost {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            match self.open_window(event_loop) {
                Ok(open) => self.open = Some(open),
                Err(error) => self.error = Some(error),
            }
            self.redraw();
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        self.presence.note(&event);
        match &event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return self.app.quit(),
            &WindowEvent::Resized(size) => open.surface.resize(size.into()),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.logical_key == NamedKey::MediaPlayPause
                    && event.state.is_pressed()
                    && !event.repeat =>
            {
                self.app.trigger(Trigger::MediaPlay);
            }
            WindowEvent::KeyboardInput { event, .. } => {
                open.exchange.before_key(event, &mut open.egui)
            }
            _ => {}
        }
        if open.egui.on_window_event(&open.window, &event).repaint {
            open.window.request_redraw();
        }
        for event in open.egui.egui_input_mut().events.drain(..) {
            self.app.event(event, self.plan.epoch.elapsed());
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, signal: WindowSignal) {
        match signal {
            WindowSignal::Redraw(at) => {
                if self.presence.want_frame(at, self.plan.epoch.elapsed()) {
                    self.request_redraw();
                }
            }
            WindowSignal::Pad(PadEvent::Pressed(button)) => {
                if self.presence.heeds_gamepads() {
                    self.app.trigger(Trigger::Pad(button));
                }
            }
            WindowSignal::Pad(PadEvent::Plugged(text)) => self.app.tell(text),
            WindowSignal::Quit => self.app.quit(),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.app.attend();
        if self.app.is_closed() || self.error.is_some() {
            return event_loop.exit();
        }
        self.hold_off_screensaver();
        if self.presence.take_due_frame(self.plan.epoch.elapsed()) {
            self.request_redraw();
        }
        let deadline = self.presence.next_frame().and_then(|at| self.plan.epoch.checked_add(at));
        event_loop.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must not outlive the connection to the display.
        self.open = None;
    }
}

/// Gives the name by which a desktop finds the application's entry and icon.
#[cfg(target_os = "linux")]
fn with_application_name(attributes: WindowAttributes) -> WindowAttributes {
    winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "retrace", "retrace")
}

/// Gives the page's canvas.
#[cfg(target_family = "wasm")]
fn with_application_name(attributes: WindowAttributes) -> WindowAttributes {
    let canvas = Some(super::web::page::canvas().into());
    winit::platform::web::WindowAttributesExtWebSys::with_canvas(attributes, canvas)
}

#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
fn with_application_name(attributes: WindowAttributes) -> WindowAttributes {
    attributes
}
