//! Lengths, captions and thumbnails. They come from playing, so only what is in view is worked out.

use std::collections::HashMap;

use egui::{ColorImage, Context, TextureHandle, TextureOptions};

use crate::engine::machine::{Frame, Machine, Phase, Settings};
use crate::formats::graph::Place;
use crate::formats::{HEIGHT, WIDTH};
use crate::tools::listing::Viewing;
use crate::ui::task::Task;
use crate::{Game, Result};

/// A texture takes 256 kB. The real game has 140 things to show.
const MOST_KEPT: usize = 256;
/// So that one long film does not hold up all the others.
const WORKERS: usize = 3;

/// A program, where in it playback starts, and whether it is a story.
type Subject = (String, Option<Place>, bool);

pub(super) struct Preview {
    pub(super) viewing: Result<Viewing>,
    pub(super) thumbnail: Option<TextureHandle>,
}

impl Preview {
    pub(super) fn retraces(&self) -> Option<u64> {
        self.viewing.as_ref().ok()?.length.retraces()
    }
}

#[derive(Default)]
pub(super) struct Previews {
    /// With the settings that each was played under, since a change of language makes it stale.
    ready: HashMap<Subject, (Settings, Preview)>,
    wanted: Vec<Settings>,
    workers: [Worker; WORKERS],
}

#[derive(Default)]
struct Worker {
    settings: Option<Settings>,
    task: Task<Preview>,
}

impl Previews {
    /// The preview if it is ready. Otherwise it is asked for.
    pub(super) fn get(&mut self, settings: Settings) -> Option<&Preview> {
        let ready = self.ready.get(&subject(&settings));
        if ready.is_none_or(|(used, _)| *used != settings) {
            self.wanted.push(settings);
        }
        ready.map(|(_, preview)| preview)
    }

    /// Starts on what this frame asked for, and takes in what is finished.
    pub(super) fn work(&mut self, ctx: &Context, game: &Game) {
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.retain(|settings| {
            self.workers.iter().all(|it| it.settings.as_ref() != Some(settings))
        });
        let idle = self.workers.iter_mut().filter(|worker| worker.settings.is_none());
        for (worker, settings) in idle.zip(wanted) {
            worker.settings = Some(settings.clone());
            let (ctx, game) = (ctx.clone(), game.clone());
            worker.task = Task::start(move || Ok(preview(&ctx, &game, &settings)));
        }
        for worker in &mut self.workers {
            let Some((made, settings)) =
                worker.task.poll(ctx).and_then(|it| Some((it, worker.settings.take()?)))
            else {
                continue;
            };
            if self.ready.len() == MOST_KEPT {
                self.ready.clear();
            }
            let preview =
                made.unwrap_or_else(|error| Preview { viewing: Err(error), thumbnail: None });
            self.ready.insert(subject(&settings), (settings, preview));
            ctx.request_repaint();
        }
    }
}

fn subject(settings: &Settings) -> Subject {
    (settings.program.clone(), settings.start, settings.unattended.is_some())
}

fn preview(ctx: &Context, game: &Game, settings: &Settings) -> Preview {
    let mut picker = Picker::default();
    let viewing = Viewing::of(game, settings, |machine| picker.watch(machine));
    let thumbnail = picker.best.map(|(_, frame)| {
        let image = ColorImage::from_rgb([WIDTH, HEIGHT], &frame.to_rgb8());
        // A group's is shown at a third of its size, where the texture's filter would drop pixels.
        let image = if settings.last.is_some() { halved(&image) } else { image };
        ctx.load_texture("thumbnail", image, TextureOptions::LINEAR)
    });
    Preview { viewing, thumbnail }
}

fn halved(image: &ColorImage) -> ColorImage {
    let pair = |x, y| image[(x, y)].lerp_to_gamma(image[(x + 1, y)], 0.5);
    let row = |y| (0..WIDTH).step_by(2).map(move |x| pair(x, y).lerp_to_gamma(pair(x, y + 1), 0.5));
    ColorImage::new([WIDTH / 2, HEIGHT / 2], (0..HEIGHT).step_by(2).flat_map(row).collect())
}

/// Chooses the frame with most to see, from the program's own scenes if it has any.
#[derive(Default)]
struct Picker {
    best: Option<((bool, u64), Frame)>,
    retraces_of_content: u32,
}

impl Picker {
    const INTERVAL: u32 = 16;
    /// Enough for a menu's fade in.
    const MENU_RETRACES: usize = 42;

    fn watch(&mut self, machine: &Machine) {
        if machine.waits_for_input() {
            // Playback stops here, before there is anything to see.
            let mut waiting = machine.clone();
            if (0..Self::MENU_RETRACES).all(|_| waiting.step().is_ok()) {
                self.consider(&waiting);
            }
        } else if machine.phase() != Phase::Content {
            self.retraces_of_content = 0;
        } else {
            if self.retraces_of_content.is_multiple_of(Self::INTERVAL) {
                self.consider(machine);
            }
            self.retraces_of_content += 1;
        }
    }

    fn consider(&mut self, machine: &Machine) {
        let merit = (machine.graphs().len() == 1, interest(machine.frame()));
        if self.best.as_ref().is_none_or(|(best, _)| merit > *best) {
            self.best = Some((merit, machine.frame().clone()));
        }
    }
}

/// The contrast between sampled pixels, times the number of colours among them.
fn interest(frame: &Frame) -> u64 {
    const STRIDE: usize = 37;
    let (mut is_used, mut contrast, mut previous) = ([false; 256], 0, 0);
    for &index in frame.pixels().iter().step_by(STRIDE) {
        let brightness: u8 = frame.dac().colour(index).iter().map(|level| level.get()).sum();
        contrast += u64::from(brightness.abs_diff(previous));
        (is_used[usize::from(index)], previous) = (true, brightness);
    }
    contrast * is_used.iter().filter(|&&is_used| is_used).count() as u64
}
