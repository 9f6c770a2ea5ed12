//! One decoded item, and the settings that apply to it.

use std::sync::Arc;
use std::time::Duration;

use egui::{Context, Ui, Vec2, Vec2b};

use super::canvas::TextureCache;
use crate::Result;
use crate::formats::ilbm::{Colours, Cycle};
use crate::tools::media::{
    Base, Collection, Colouring, Content, Decoded, Item, Movie, NamedPalette, Projector,
};
use crate::ui::kit::RowForm;
use crate::ui::platform::{AudioOptions, Platform, PlayingTune};

/// 0 stands for the largest that fits.
const ZOOMS: [usize; 9] = [0, 1, 2, 3, 4, 6, 8, 12, 16];
/// Every base that the games use is a multiple of this.
const BASE_STEP: usize = 16;

/// The settings that stay from one item to the next. Those that are numbers are places in their menus.
pub(super) struct ViewOptions {
    zoom: usize,
    palette: usize,
    base: usize,
    pub(super) transparency: bool,
    pub(super) cycling: bool,
    pub(super) mark_unwritten: bool,
    pub(super) game_order: bool,
    pub(super) as_text: bool,
}

impl Default for ViewOptions {
    fn default() -> Self {
        Self {
            zoom: 0,
            palette: 0,
            base: 0,
            transparency: true,
            cycling: true,
            mark_unwritten: false,
            game_order: true,
            as_text: false,
        }
    }
}

impl ViewOptions {
    /// Screen pixels to a pixel, or `None` for as many as fit.
    pub(super) fn zoom(&self) -> Option<usize> {
        Some(ZOOMS[self.zoom]).filter(|&zoom| zoom > 0)
    }

    pub(super) fn colouring(&self, collection: &Collection) -> Colouring {
        Colouring { palette: palette_at(self.palette, collection), base: base_at(self.base) }
    }
}

/// The menu starts with what the game uses, and then has the grey ramp.
fn palette_at(place: usize, collection: &Collection) -> Option<NamedPalette> {
    match place {
        0 => None,
        1 => Some(NamedPalette::grey_ramp()),
        _ => collection.palettes.get(place - 2).cloned(),
    }
}

fn base_at(place: usize) -> Option<Base> {
    place.checked_sub(1).map(|steps| Base((steps * BASE_STEP) as u8))
}

pub(super) struct ItemView {
    pub(super) collection: Arc<Collection>,
    /// Of the item, in the collection.
    pub(super) position: usize,
    pub(super) decoded: Result<Decoded>,
    pub(super) transport: Transport,
    /// `Err` says why the tune would not play.
    pub(super) tune: Option<Result<Box<dyn PlayingTune>>>,
    pub(super) canvas: TextureCache,
    pub(super) scrolling: Scrolling,
}

/// Lets the keys scroll the stage.
#[derive(Default)]
pub(super) struct Scrolling {
    pub(super) overflows: Vec2b,
    /// In half stages, yet to be done.
    pub(super) wanted: Vec2,
}

/// Where a movie is. A file of several palettes uses the frame for the one shown.
pub(super) struct Transport {
    pub(super) frame: usize,
    pub(super) projector: Projector,
    playing: bool,
    /// The window's time at which the frame is over.
    due: Option<f64>,
}

impl Transport {
    fn advance(&mut self, ctx: &Context, movie: &Movie) {
        if self.playing && movie.stored() > 1 {
            let (now, period) = (ctx.input(|input| input.time), movie.frame_rate().hertz().recip());
            let due = self.due.get_or_insert(now + period);
            if now >= *due {
                self.frame = (self.frame + 1) % movie.stored();
                // After a stall it goes on from where it was.
                *due = (*due + period).max(now);
            }
            ctx.request_repaint_after(Duration::from_secs_f64(*due - now));
        } else {
            self.due = None;
        }
        self.projector.seek(movie, self.frame);
    }

    fn controls(&mut self, ui: &mut Ui, controls: &mut RowForm, movie: &Movie) {
        self.playing ^= controls.button(ui, if self.playing { "Pause" } else { "Play" });
        self.playing &= !controls.slider(ui, "Frame", &mut self.frame, movie.stored());
        self.advance(ui.ctx(), movie);
    }
}

impl ItemView {
    pub(super) fn new(
        collection: Arc<Collection>,
        position: usize,
        decoded: Result<Decoded>,
    ) -> Self {
        let transport =
            Transport { frame: 0, projector: Projector::new(), playing: true, due: None };
        let (canvas, scrolling) = Default::default();
        Self { collection, position, decoded, transport, tune: None, canvas, scrolling }
    }

    pub(super) fn item(&self) -> &Item {
        &self.collection.items[self.position]
    }

    /// The palette for content that has none of its own.
    pub(super) fn palette(&self, colouring: &Colouring) -> NamedPalette {
        self.collection
            .palette_for(self.item(), colouring)
            .cloned()
            .unwrap_or_else(NamedPalette::grey_ramp)
    }

    /// Gives the colours of a picture from its own, if it has any, and its usual base.
    pub(super) fn painter(
        &self,
        shown_as: &ViewOptions,
    ) -> impl Fn(Option<Colours>, Base) -> Colours + use<> {
        let colouring = shown_as.colouring(&self.collection);
        let palette = self.palette(&colouring);
        move |own, usual| own.unwrap_or_else(|| palette.seen_from(colouring.base.unwrap_or(usual)))
    }

    pub(super) fn controls(
        &mut self,
        ui: &mut Ui,
        controls: &mut RowForm,
        shown_as: &mut ViewOptions,
        platform: &dyn Platform,
        audio: &AudioOptions,
    ) {
        if let Ok(Decoded { content, .. }) = &self.decoded {
            match content {
                Content::Movie(movie) => self.transport.controls(ui, controls, movie),
                Content::Palettes { palettes, .. } if palettes.len() > 1 => {
                    controls.slider(ui, "Number", &mut self.transport.frame, palettes.len());
                }
                _ => {}
            }
            if self.item().format.is_pictorial() {
                self.picture_controls(ui, controls, shown_as, content);
            }
            toggles(ui, controls, shown_as, content);
            if matches!(content, Content::Tune { .. }) {
                self.tune_controls(ui, controls, platform, audio);
            }
        }
        if self.scrolling.overflows.y {
            self.scrolling.wanted.y += controls.stepper(ui, "Scroll", ["Up", "Down"]) as f32;
        }
        if self.scrolling.overflows.x {
            self.scrolling.wanted.x += controls.stepper(ui, "Pan", ["Left", "Right"]) as f32;
        }
    }

    fn picture_controls(
        &self,
        ui: &mut Ui,
        controls: &mut RowForm,
        shown_as: &mut ViewOptions,
        content: &Content,
    ) {
        if content.palettes().is_empty() {
            let usual = self.palette(&Colouring::default()).name;
            controls.choice(
                ui,
                "Palette",
                &mut shown_as.palette,
                self.collection.palettes.len() + 2,
                |place| {
                    palette_at(place, &self.collection)
                        .map_or_else(|| format!("Default: {usual}"), |palette| palette.name)
                },
            );
        }
        if content.palettes().is_empty() && self.collection.has_battle_isle_data() {
            let usual = content
                .bank()
                .and_then(|bank| bank.cels().next())
                .map(|cel| cel.base)
                .unwrap_or_default();
            controls.choice(ui, "Base", &mut shown_as.base, 256 / BASE_STEP + 1, |place| {
                base_at(place).map_or_else(|| format!("Default: {usual}"), |base| base.to_string())
            });
        }
        controls.choice(ui, "Zoom", &mut shown_as.zoom, ZOOMS.len(), |place| match ZOOMS[place] {
            0 => "Fit".into(),
            zoom => format!("{zoom}×"),
        });
    }

    fn tune_controls(
        &mut self,
        ui: &mut Ui,
        controls: &mut RowForm,
        platform: &dyn Platform,
        audio: &AudioOptions,
    ) {
        if let Some(outcome) = self.tune.iter_mut().flatten().find_map(|tune| tune.outcome()) {
            self.tune = outcome.err().map(Err);
        }
        let playing = self.is_playing_tune();
        if controls.button(ui, if playing { "Stop" } else { "Play" }) {
            let start = |decoded: &Decoded| {
                platform.play_tune(
                    &self.item().name,
                    decoded.bytes.clone(),
                    self.collection.game(),
                    audio,
                )
            };
            self.tune = self.decoded.as_ref().ok().filter(|_| !playing).map(start);
        }
        if self.is_playing_tune() {
            ui.ctx().request_repaint_after(Duration::from_millis(200));
        }
    }

    pub(super) fn is_playing_tune(&self) -> bool {
        matches!(self.tune, Some(Ok(_)))
    }
}

fn toggles(ui: &mut Ui, controls: &mut RowForm, shown_as: &mut ViewOptions, content: &Content) {
    match content {
        Content::Picture(ilbm) => {
            if ilbm.transparent.is_some() || ilbm.mask.is_some() {
                controls.toggle(ui, "Transparency", &mut shown_as.transparency);
            }
            if ilbm.cycles.iter().any(Cycle::is_active) {
                controls.toggle(ui, "Cycle colours", &mut shown_as.cycling);
            }
        }
        Content::Bank(bank) => {
            controls.toggle(ui, "Transparency", &mut shown_as.transparency);
            if bank.entries.iter().any(|entry| !entry.numbers.is_empty()) {
                controls.toggle(ui, "In the game's order", &mut shown_as.game_order);
            }
        }
        Content::Movie(_) => {
            controls.toggle(ui, "Mark unwritten pixels", &mut shown_as.mark_unwritten)
        }
        Content::Data => controls.toggle(ui, "Show as text", &mut shown_as.as_text),
        _ => {}
    }
}
