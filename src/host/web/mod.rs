//! What only a browser has: one thread, a page around the window, and an address.
//!
//! `web/site/main.js` calls the functions that are exported here. Each leaves a message for the
//! event loop, which alone touches the [`App`].

mod event_loop;
mod link;
pub(super) mod page;
mod platform;
mod player;
mod status;

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use wasm_bindgen::prelude::*;
use web_time::Instant;
use winit::event_loop::{EventLoop, EventLoopProxy};
use winit::platform::web::EventLoopExtWebSys;

use super::window::{WindowHost, WindowPlan, WindowSignal};
use crate::engine::machine::{Retrace, Settings};
use crate::engine::session::Outset;
use crate::game::demo::compact;
use crate::game::source::Blob;
use crate::ui::platform::PlayRequest;
use crate::ui::preferences::PreferencesFile;
use crate::ui::{App, Launch, Opening};
use crate::{Error, Game, Result};
use event_loop::{PageHost, PageMessage};
use link::RunLink;
use page::{PageFile, StoredText};
use platform::WebPlatform;

thread_local! {
    static WINDOW: RefCell<Option<EventLoopProxy<WindowSignal>>> = const { RefCell::new(None) };
    static INBOX: RefCell<Vec<PageMessage>> = const { RefCell::new(Vec::new()) };
    static PLATFORM: Rc<WebPlatform> = Rc::default();
}

fn signal(signal: WindowSignal) {
    // A window that has failed has said so already.
    WINDOW.with_borrow(Clone::clone).map(|window| window.send_event(signal));
}

fn post(message: PageMessage) {
    INBOX.with_borrow_mut(|inbox| inbox.push(message));
    signal(WindowSignal::Redraw(Default::default()));
}

/// Opens the window on what the address's fragment names, or else on the demo.
#[wasm_bindgen]
pub fn start(fragment: String) {
    std::panic::set_hook(Box::new(|panic| {
        page::fail(&format!("A bug has stopped retrace. Reload to go on from here. {panic}"));
    }));
    if let Err(error) = open_window(&fragment) {
        page::fail(&error.to_string());
    }
}

fn open_window(fragment: &str) -> Result<()> {
    let event_loop = EventLoop::with_user_event().build().map_err(Error::refused)?;
    WINDOW.set(Some(event_loop.create_proxy()));
    let (ctx, epoch, demo) = (egui::Context::default(), Instant::now(), Game::demo()?);
    ctx.set_request_repaint_callback(move |request| {
        if let Some(at) = epoch.elapsed().checked_add(request.delay) {
            signal(WindowSignal::Redraw(at));
        }
    });
    let mut preferences = PreferencesFile::of(Some(StoredText::named(PreferencesFile::NAME)));
    // A page cannot find the files of an earlier visit.
    preferences.update(|it| it.soundfont = None);
    // Not on the library, which would read the whole demo before the first picture.
    let link = RunLink::parse(fragment);
    let into_demo = link.as_ref().ok().and_then(Option::as_ref).filter(|link| !link.needs_game);
    let request = match into_demo.map(|link| link.request(&demo)) {
        Some(Ok(request)) => request,
        _ => {
            let mut settings = Settings::new(&demo.intro()?);
            preferences.get().apply(&demo, &mut settings);
            let is_paused = !matches!(link, Ok(None));
            if is_paused {
                follow(fragment.into());
            }
            let outset = Outset { is_paused, ..Outset::default() };
            PlayRequest { outset, ..PlayRequest::new(demo.clone(), settings) }
        }
    };
    let (opening, picture) = (Opening::Welcome(request), preferences.get().picture);
    let launch = Launch { opening, preferences, picture, audio: Default::default() };
    let app = App::new(&ctx, PLATFORM.with(Rc::clone), launch);
    let plan = WindowPlan { fullscreen: false, present_delay: Default::default(), epoch };
    let startup = Arc::default();
    let window = WindowHost::new(app, ctx.clone(), plan, Arc::clone(&startup));
    event_loop.spawn_app(PageHost::new(window, ctx, epoch, startup, demo));
    Ok(())
}

/// Goes where an address's fragment says.
#[wasm_bindgen]
pub fn follow(fragment: String) {
    post(PageMessage::Follow(fragment));
}

/// Does what a button of the page is named after.
#[wasm_bindgen]
pub fn command(name: String) {
    // Some browsers let sound start only inside the handler of the click.
    if name == "sound" {
        return super::audio::allow_sound();
    }
    post(PageMessage::Command(name));
}

/// Shows a retrace.
#[wasm_bindgen]
pub fn seek(retrace: f64) {
    post(PageMessage::Seek(Retrace(retrace as u64)));
}

/// Gives a path to a file that the page holds under `number`.
#[wasm_bindgen]
pub fn mount(path: &str, size: f64, number: u32) {
    Blob::mount(path, size as u64, PageFile(number));
}

/// Hands over the mounted files and folders that were chosen in a dialog. None means that it was cancelled.
#[wasm_bindgen]
pub fn hand(dialog: String, paths: Vec<String>) {
    post(PageMessage::Chosen(dialog, paths.into_iter().map(PathBuf::from).collect()));
}

/// The compiled program, for the page to hand to its worker.
#[wasm_bindgen]
pub fn program() -> JsValue {
    wasm_bindgen::module()
}

/// For the worker: one of the demo's animations, until there are no more.
#[wasm_bindgen]
pub fn demo_animation(number: usize) -> Option<Vec<u8>> {
    compact::animation(number).map(Vec::from)
}

/// Takes an animation from the worker.
#[wasm_bindgen]
pub fn supply_demo(number: usize, stored: Vec<u8>) {
    compact::supply(number, stored);
    signal(WindowSignal::Redraw(Default::default()));
}

/// What is playing, as JSON.
#[wasm_bindgen]
pub fn status() -> String {
    let live = PLATFORM.with(|platform| platform.live());
    status::json(live.as_deref().map(RefCell::borrow).as_deref())
}
