//! The window and its events.

mod events;
mod scaler;
mod surface;

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Context, ViewportId, ViewportInfo};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Fullscreen, Window, WindowAttributes, WindowId};

use super::action::Action;
use super::input::gamepad::PadEvent;
use super::shell::Shell;
use crate::{Error, Result};
use events::Devices;
pub(super) use surface::Layer;
use surface::{Overlay, Surface};

/// A frame or two may fail while the window changes. This many in a row is a driver that has given up.
const MOST_FAILED_FRAMES: u32 = 100;

/// What other threads tell the window.
#[derive(Debug)]
pub(super) enum Signal {
    Redraw(Instant),
    Pad(PadEvent),
    Quit,
}

/// How the window opens.
pub(super) struct Plan {
    pub(super) size: egui::Vec2,
    pub(super) fullscreen: bool,
    /// Added to every frame, to try a display that is too slow.
    pub(super) present_delay: Duration,
    pub(super) process_start: Instant,
}

pub(super) struct App {
    shell: Shell,
    ctx: Context,
    plan: Plan,
    open: Option<Open>,
    devices: Devices,
    redraw_at: Option<Instant>,
    /// Holds off the screensaver. The inner none is a system that would not.
    awake: Option<Option<keepawake::KeepAwake>>,
    graphics_start: Duration,
    first_frame: Option<Duration>,
    failed_frames: u32,
    error: Option<Error>,
}

/// The surface is first, since it must be dropped before its window.
struct Open {
    surface: Surface,
    egui: egui_winit::State,
    viewport: ViewportInfo,
    window: Arc<Window>,
}

impl App {
    pub(super) fn new(shell: Shell, ctx: Context, plan: Plan) -> Self {
        Self {
            shell,
            ctx,
            plan,
            open: None,
            devices: Devices::default(),
            redraw_at: None,
            awake: None,
            graphics_start: Duration::ZERO,
            first_frame: None,
            failed_frames: 0,
            error: None,
        }
    }

    pub(super) fn finish(self) -> Result<()> {
        let played = self.shell.finish();
        self.error.map_or(played, Err)
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<Open> {
        let attributes = Window::default_attributes()
            .with_title("retrace")
            .with_inner_size(LogicalSize::new(self.plan.size.x, self.plan.size.y))
            .with_fullscreen(self.plan.fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = event_loop.create_window(with_application_name(attributes));
        let window =
            Arc::new(window.map_err(|cause| Error::new(format!("cannot open a window: {cause}")))?);
        let start = Instant::now();
        let surface = Surface::new(window.clone(), self.shell.picture().filter)?;
        self.graphics_start = start.elapsed();
        let (scale, largest) = (window.scale_factor() as f32, surface.largest_texture());
        let egui = egui_winit::State::new(
            self.ctx.clone(),
            ViewportId::ROOT,
            &window,
            Some(scale),
            None,
            Some(largest),
        );
        Ok(Open { surface, egui, viewport: ViewportInfo::default(), window })
    }

    fn redraw(&mut self) {
        let Some(Open { surface, egui, viewport, window }) = &mut self.open else { return };
        self.shell.attend();
        if self.shell.is_done() {
            return;
        }
        egui_winit::update_viewport_info(viewport, &self.ctx, window, self.first_frame.is_none());
        let mut input = egui.take_egui_input(window);
        input.viewports.insert(ViewportId::ROOT, viewport.clone());
        let size = egui::Vec2::from(surface.size().map(|side| side as f32));
        let points = size / egui_winit::pixels_per_point(&self.ctx, window);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
        // egui would otherwise wake a frame early, and then draw flat out until the time has come.
        input.predicted_dt = 0.0;

        let output = self.ctx.run(input, |_| self.shell.ui());
        egui.handle_platform_output(window, output.platform_output);
        let commands = output.viewport_output.into_values().flat_map(|output| output.commands);
        egui_winit::process_viewport_commands(
            &self.ctx,
            viewport,
            commands,
            window,
            &mut Vec::new(),
        );

        let overlay = Overlay {
            shapes: self.ctx.tessellate(output.shapes, output.pixels_per_point),
            textures: output.textures_delta,
            pixels_per_point: output.pixels_per_point,
        };
        let start = Instant::now();
        let drawn = surface.draw(
            self.shell.viewer().and_then(|viewer| viewer.layer()),
            &overlay,
            self.shell.picture(),
        );
        std::thread::sleep(self.plan.present_delay);
        if self.first_frame.is_none() {
            // A driver compiles its shaders for the first frame.
            self.graphics_start += start.elapsed();
            self.first_frame = Some(self.plan.process_start.elapsed());
        }
        self.count_failure(drawn);
    }

    fn count_failure(&mut self, drawn: Result<()>) {
        self.failed_frames = if drawn.is_ok() { 0 } else { self.failed_frames + 1 };
        match drawn {
            Err(error) if self.failed_frames >= MOST_FAILED_FRAMES => self.error = Some(error),
            Err(_) => self.ctx.request_repaint_after(Duration::from_millis(50)),
            Ok(()) => {}
        }
    }

    fn hold_off_screensaver(&mut self) {
        if self.shell.viewer().is_some_and(|viewer| viewer.is_playing()) {
            let mut request = keepawake::Builder::default();
            let request =
                request.display(true).app_name("retrace").reason("Playing a presentation");
            self.awake.get_or_insert_with(|| request.create().ok());
        } else {
            self.awake = None;
        }
    }
}

impl ApplicationHandler<Signal> for App {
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
        match event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => {
                return self.shell.act(Action::Quit);
            }
            WindowEvent::Resized(size) => open.surface.resize(size.into()),
            _ => {}
        }
        let is_for_egui = self.devices.window_event(&event, &mut self.shell, &self.ctx);
        if is_for_egui && open.egui.on_window_event(&open.window, &event).repaint {
            open.window.request_redraw();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, signal: Signal) {
        match (signal, &mut self.open) {
            (Signal::Redraw(at), _) => {
                self.redraw_at = Some(self.redraw_at.map_or(at, |other| other.min(at)))
            }
            (Signal::Pad(event), Some(open)) => {
                open.egui
                    .egui_input_mut()
                    .events
                    .extend(self.devices.pad_event(event, &mut self.shell));
                open.window.request_redraw();
            }
            (Signal::Pad(_), None) => {}
            (Signal::Quit, _) => self.shell.act(Action::Quit),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.shell.attend();
        if self.shell.is_done() || self.error.is_some() {
            return event_loop.exit();
        }
        if let Some(first_frame) = self.first_frame {
            self.shell.start_playing(first_frame, self.graphics_start);
            self.hold_off_screensaver();
        }
        if let (Some(_), Some(open)) =
            (self.redraw_at.take_if(|at| *at <= Instant::now()), &self.open)
        {
            open.window.request_redraw();
        }
        event_loop
            .set_control_flow(self.redraw_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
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

#[cfg(not(target_os = "linux"))]
fn with_application_name(attributes: WindowAttributes) -> WindowAttributes {
    attributes
}
