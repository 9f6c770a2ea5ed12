//! Saving a finding, and opening the debugger on one or on a statement.

use std::path::Path;

use egui::Context;

use super::App;
use crate::engine::machine::{Machine, Node, Settings};
use crate::engine::session::Outset;
use crate::engine::timeline::InputScript;
use crate::tools::finding;
use crate::ui::action::Action;
use crate::ui::platform::PlayRequest;
use crate::{Error, Game, Result};

impl App {
    pub(super) fn save_finding(&mut self) {
        let run = self.viewer_mut().and_then(|it| Some((it.finding()?, it.game.clone())));
        let Some((script, game)) = run else { return };
        let name = finding::file_stem(&script);
        let save =
            |text: String| self.platform.save(&game, &name, finding::EXTENSION, text.as_bytes());
        match finding::text(script, &game).and_then(save) {
            Ok(place) => self.tell(format!("Saved {place}")),
            Err(error) => self.complain(error.to_string()),
        }
    }

    /// Anything else that is dropped is left for the screen.
    pub(super) fn take_dropped_finding(&mut self, ctx: &Context) {
        let dropped = ctx.input(|input| input.raw.dropped_files.first()?.path.clone());
        if dropped.is_some_and(|path| self.open_if_finding(&path)) {
            ctx.input_mut(|input| input.raw.dropped_files.clear());
        }
    }

    /// Tells whether the file is a finding, or is meant as one.
    pub(super) fn open_if_finding(&mut self, path: &Path) -> bool {
        let is_named_so =
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case(finding::EXTENSION));
        let script = finding::read(path);
        let is_finding = is_named_so || script.as_ref().is_ok_and(|it| it.header.program.is_some());
        if let Some(Err(error)) = is_finding.then(|| self.open_finding(script?)) {
            self.complain(error.to_string());
        }
        is_finding
    }

    fn open_finding(&mut self, script: InputScript) -> Result<()> {
        let game = self.viewer().map(|viewer| &viewer.game).or(self.library.game()).cloned();
        let game = game.ok_or_else(|| Error::refused("open the finding's game first"))?;
        let settings = script.settings()?;
        let outset = Outset::of_finding(&script, &Machine::new(&game, &settings)?);
        let outset = outset.unwrap_or_default();
        let request = PlayRequest { script, outset, ..PlayRequest::new(game, settings) };
        self.warn_of_another_game(&request);
        self.debug(request);
        Ok(())
    }

    pub(super) fn warn_of_another_game(&mut self, request: &PlayRequest) {
        finding::warning(&request.script, &request.game)
            .into_iter()
            .for_each(|it| self.complain(it));
    }

    /// Starts its graph there, paused.
    pub(super) fn open_statement(&mut self, game: Game, node: &Node) {
        let mut settings = Settings { start: Some(node.place), ..Settings::new(&node.program) };
        self.choices.preferences.get().apply(&game, &mut settings);
        let outset = Outset { is_paused: true, ..Outset::default() };
        self.debug(PlayRequest { outset, ..PlayRequest::new(game, settings) });
    }

    fn debug(&mut self, request: PlayRequest) {
        self.play(request);
        self.act(Action::Debugger);
    }
}
