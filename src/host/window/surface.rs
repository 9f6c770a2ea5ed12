//! The window's surface: the picture, with the overlay on top.

use std::sync::{Arc, Mutex};

use egui::Rect;
use pixels::{Pixels, SurfaceTexture, wgpu};
use winit::window::Window;

use super::scaler::Scaler;
use crate::formats::{HEIGHT, WIDTH};
use crate::ui::Layer;
use crate::ui::picture::{Filter, Motion, PictureOptions};
use crate::{Error, ErrorKind, Result};

/// What egui drew.
pub(super) struct UiPaint {
    pub(super) shapes: Vec<egui::ClippedPrimitive>,
    pub(super) textures: egui::TexturesDelta,
    pub(super) pixels_per_point: f32,
}

pub(super) struct Surface {
    pixels: Pixels<'static>,
    window: Arc<Window>,
    scaler: Scaler,
    overlay: egui_wgpu::Renderer,
    /// From the last resize. In the middle of another, the window's own size differs and wgpu would panic.
    size: [u32; 2],
    is_synced: bool,
    /// The driver's first complaint since a frame was last drawn without one.
    fault: Arc<Mutex<Option<String>>>,
}

impl Surface {
    pub(super) fn new(window: Arc<Window>, filter: Filter) -> Result<Self> {
        let size = [window.inner_size().width.max(1), window.inner_size().height.max(1)];
        let texture = SurfaceTexture::new(size[0], size[1], window.clone());
        let pixels = open_pixels(texture).map_err(|cause| {
            ErrorKind::Io.error(format!("no graphics adapter can draw in the window: {cause}")).with_hint(
                "install a Vulkan or OpenGL driver (on Debian and Ubuntu, mesa-vulkan-drivers), \
                 or write a film with `retrace export`",
            )
        })?;
        // By default wgpu panics, even for a surface that is only out of date.
        let fault = Arc::new(Mutex::new(None));
        let shared = fault.clone();
        pixels.device().on_uncaptured_error(Arc::new(move |error| {
            if let Ok(mut fault) = shared.lock() {
                fault.get_or_insert_with(|| error.to_string());
            }
        }));
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let overlay =
            egui_wgpu::Renderer::new(pixels.device(), pixels.render_texture_format(), options);
        Ok(Self {
            scaler: Scaler::new(&pixels, filter),
            pixels,
            window,
            overlay,
            size,
            is_synced: true,
            fault,
        })
    }

    pub(super) fn size(&self) -> [u32; 2] {
        self.size
    }

    pub(super) fn largest_texture(&self) -> usize {
        self.pixels.device().limits().max_texture_dimension_2d as usize
    }

    /// A size of zero, as of a minimised window, is refused, and the last one stays.
    pub(super) fn resize(&mut self, size: [u32; 2]) {
        if size != self.size && self.pixels.resize_surface(size[0], size[1]).is_ok() {
            self.size = size;
        }
    }

    pub(super) fn draw(
        &mut self,
        picture: Option<Layer>,
        overlay: &UiPaint,
        options: PictureOptions,
    ) -> Result<()> {
        self.prepare(picture.as_ref().map(|picture| picture.rgba), options)?;
        let (device, queue) = (self.pixels.device(), self.pixels.queue());
        for (id, change) in &overlay.textures.set {
            self.overlay.update_texture(device, queue, *id, change);
        }
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: self.size,
            pixels_per_point: overlay.pixels_per_point,
        };
        let whole = Rect::from_min_size(egui::Pos2::ZERO, self.size.map(|side| side as f32).into());
        let area = picture.map(|picture| picture.area.intersect(whole)).filter(Rect::is_positive);
        let drawn = self.pixels.render_with(|encoder, target, _| {
            self.overlay.update_buffers(device, queue, encoder, &overlay.shapes, &screen);
            let mut pass = clear(encoder, target);
            if let Some(area) = area {
                self.scaler.draw(queue, &mut pass, area);
            }
            self.overlay.render(&mut pass, &overlay.shapes, &screen);
            // Wayland now holds back redraws until this frame is shown, so that a hidden window never blocks
            // in vsync. Said of a frame that then failed, it would hold them back for ever.
            self.window.pre_present_notify();
            Ok(())
        });
        overlay.textures.free.iter().for_each(|id| self.overlay.free_texture(id));
        let fault = self.fault.lock().ok().and_then(|mut fault| fault.take());
        drawn.map_err(cannot_draw)?;
        fault.map(cannot_draw).map_or(Ok(()), Err)
    }

    fn prepare(&mut self, rgba: Option<&[u8]>, options: PictureOptions) -> Result<()> {
        let is_synced = options.motion != Motion::Exact;
        if std::mem::replace(&mut self.is_synced, is_synced) != is_synced {
            self.pixels.enable_vsync(is_synced);
        }
        let Some(rgba) = rgba else { return Ok(()) };
        let has_new_width = rgba.len() != self.pixels.frame().len();
        if has_new_width {
            let width = rgba.len() / 4 / HEIGHT;
            self.pixels.resize_buffer(width as u32, HEIGHT as u32).map_err(cannot_draw)?;
        }
        if has_new_width || options.filter != self.scaler.filter {
            self.scaler = Scaler::new(&self.pixels, options.filter);
        }
        self.pixels.frame_mut().copy_from_slice(rgba);
        Ok(())
    }
}

#[cfg(not(target_family = "wasm"))]
fn open_pixels(texture: SurfaceTexture<Arc<Window>>) -> Result<Pixels<'static>, pixels::Error> {
    Pixels::new(WIDTH as u32, HEIGHT as u32, texture)
}

/// WebGL, unlike WebGPU, has nothing to wait for, so its future is ready at once.
#[cfg(target_family = "wasm")]
fn open_pixels(texture: SurfaceTexture<Arc<Window>>) -> Result<Pixels<'static>, pixels::Error> {
    use std::task::{Context, Poll, Waker};
    let builder = pixels::PixelsBuilder::new(WIDTH as u32, HEIGHT as u32, texture);
    let opening = std::pin::pin!(builder.wgpu_backend(wgpu::Backends::GL).build_async());
    match opening.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(opened) => opened,
        Poll::Pending => Err(pixels::Error::AdapterNotFound),
    }
}

fn clear(
    encoder: &mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> wgpu::RenderPass<'static> {
    let ops = wgpu::Operations {
        load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
        store: wgpu::StoreOp::Store,
    };
    let target =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    let descriptor =
        wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}

fn cannot_draw(cause: impl std::fmt::Display) -> Error {
    ErrorKind::Io
        .error(format!("the graphics driver cannot draw: {cause}"))
        .with_hint("try its other interface, with WGPU_BACKEND=gl or WGPU_BACKEND=vulkan")
}
