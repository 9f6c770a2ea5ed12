//! Takes up each new build of a source folder that is playing, and shows what is wrong with it.

use egui::{Align2, Area, Context, Id, Rect, RichText, vec2};

use super::kit::{ACCENT, GAP, TROUBLE, plate};
use super::platform::{Platform, Rebuilds, ReportKind};
use crate::Game;
use crate::error::printable;

/// The terminal has the rest.
const MOST_LINES: usize = 10;

pub(super) struct Reloader {
    rebuilds: Option<Rebuilds>,
    /// Those that the game was opened with, which the edits did not cause.
    old_warnings: Vec<String>,
    /// Of the latest build: its error, or else its new warnings.
    report: String,
    has_failed: bool,
}

impl Reloader {
    pub(super) fn new(platform: &dyn Platform, game: &Game) -> Self {
        let (rebuilds, old_warnings) = (platform.watch(game), game.warnings().to_vec());
        Self { rebuilds, old_warnings, report: String::new(), has_failed: false }
    }

    /// The game, if it has been built anew.
    pub(super) fn poll(&mut self, platform: &dyn Platform) -> Option<Game> {
        let built = self.rebuilds.as_mut()?()?;
        self.has_failed = built.is_err();
        let messages = match &built {
            Ok(game) => {
                let is_new = |warning: &&String| !self.old_warnings.contains(warning);
                game.warnings().iter().filter(is_new).cloned().collect()
            }
            Err(error) => vec![format!("{error}\nThe last good version plays on.")],
        };
        messages.iter().for_each(|message| platform.report(ReportKind::Warning, message));
        let lines = Vec::from_iter(messages.iter().flat_map(|message| message.lines()));
        let more = lines.get(MOST_LINES).map(|_| "…");
        let shown = Vec::from_iter(lines.into_iter().take(MOST_LINES).chain(more));
        self.report = printable(&shown.join("\n"));
        built.ok()
    }

    /// It stays until the next save, clear of the notices at the top and of most captions.
    pub(super) fn ui(&self, ctx: &Context, space: Rect) {
        if self.report.is_empty() {
            return;
        }
        let area = Area::new(Id::new("build report")).interactable(false).fade_in(false);
        let corner = space.left_top() + vec2(GAP, 5.0 * GAP);
        area.pivot(Align2::LEFT_TOP).fixed_pos(corner).show(ctx, |ui| {
            ui.set_max_width((space.width() - 2.0 * GAP).max(0.0));
            let colour = if self.has_failed { TROUBLE } else { ACCENT };
            let text = RichText::new(&self.report).monospace().size(14.0).color(colour);
            plate().show(ui, |ui| ui.label(text));
        });
    }
}
