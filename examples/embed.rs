//! A whole host for a [`Session`], with a winit and pixels loop of its own. It has no sound.
//!
//! `cargo run --example embed -- demo film`. Space, P and the arrows work as in the player.

use std::sync::Arc;
use std::time::Instant;

use retrace::session::{Activity, Budget, Order, Silence};
use retrace::sound::{Music, MusicDevice};
use retrace::timeline::{Direction, InputScript, Timeline};
use retrace::{Game, Session, machine::Settings};
use winit::event::{Event, WindowEvent};
use winit::event_loop::{ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};

#[expect(deprecated, reason = "winit's closure interface is the shortest to read")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |number, default: &str| std::env::args().nth(number).unwrap_or(default.into());
    let (game, settings) =
        (Game::open(argument(1, "demo").as_ref(), None)?, Settings::new(&argument(2, "film")));
    let music = Music::new(&game, MusicDevice::Off, None);
    let mut session = Session::new(Timeline::new(&game, &settings, InputScript::default(), music)?);

    let events = EventLoop::new()?;
    let size = winit::dpi::PhysicalSize::new(960, 600);
    let attributes = winit::window::Window::default_attributes().with_inner_size(size);
    let window = Arc::new(events.create_window(attributes.with_resizable(false))?);
    let mut pixels = pixels::Pixels::new(320, 200, pixels::SurfaceTexture::new(960, 600, window))?;
    let start = Instant::now();
    Ok(events.run(|event, events| match event {
        Event::WindowEvent { event: WindowEvent::CloseRequested, .. } => events.exit(),
        Event::WindowEvent { event: WindowEvent::KeyboardInput { event, .. }, .. } => {
            match event.physical_key {
                _ if !event.state.is_pressed() => {}
                PhysicalKey::Code(KeyCode::Space) => session.handle(Order::Confirm),
                PhysicalKey::Code(KeyCode::KeyP) => session.handle(Order::TogglePause),
                PhysicalKey::Code(KeyCode::ArrowLeft) => {
                    session.handle(Order::SeekSeconds(Direction::Back))
                }
                PhysicalKey::Code(KeyCode::ArrowRight) => {
                    session.handle(Order::SeekSeconds(Direction::Forward))
                }
                _ => {}
            }
        }
        Event::AboutToWait => {
            session.work(Budget(200));
            let (due, view) = (session.tick(start.elapsed(), &mut Silence), session.view());
            let colours = view.picture.frame.to_rgb8();
            for (pixel, rgb) in pixels.frame_mut().chunks_mut(4).zip(colours.chunks(3)) {
                pixel.copy_from_slice(&[rgb[0], rgb[1], rgb[2], 255]);
            }
            match (view.activity, due) {
                (Activity::Ended | Activity::Failed(_), _) => events.exit(),
                _ if pixels.render().is_err() => events.exit(),
                (_, Some(due)) => events.set_control_flow(ControlFlow::WaitUntil(start + due)),
                (Activity::Searching, _) => events.set_control_flow(ControlFlow::Poll),
                _ => events.set_control_flow(ControlFlow::Wait),
            }
        }
        _ => {}
    })?)
}
