//! The words that narrow the library's pages.

use std::ops::ControlFlow;

use egui::{Context, Event, Key, Modifiers};

use crate::ui::kit::{self, Editor};

const LONGEST: usize = 60;

#[derive(Default)]
pub(super) struct ShelfQuery {
    editor: Option<Editor>,
    query: String,
}

impl ShelfQuery {
    pub(super) fn is_typing(&self) -> bool {
        self.editor.is_some()
    }

    pub(super) fn query(&self) -> &str {
        &self.query
    }

    /// The query, with a caret while it is typed. None if there is no search.
    pub(super) fn shown(&self) -> Option<String> {
        let kept = (!self.query.is_empty()).then(|| self.query.clone());
        self.editor.as_ref().map(Editor::shown).or(kept)
    }

    /// Takes the key that starts a search, and tells whether it came.
    pub(super) fn take_start(&mut self, ctx: &Context) -> bool {
        let starts = !self.is_typing()
            && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Slash));
        if starts {
            // The key also types its sign.
            let is_sign = |event: &Event| matches!(event, Event::Text(text) if text == "/");
            ctx.input_mut(|it| it.events.iter().position(is_sign).map(|at| it.events.remove(at)));
            self.editor = Some(Editor::new("", LONGEST));
        }
        starts
    }

    /// Takes what is typed, or the Escape that ends a search. Tells whether the query changed.
    pub(super) fn take_input(&mut self, ctx: &Context) -> bool {
        let query = match self.editor.as_mut().map(|it| (it.take_input(ctx), it.text().to_owned()))
        {
            Some((ControlFlow::Continue(()), text)) => text,
            Some((ControlFlow::Break(is_kept), text)) => {
                self.editor = None;
                if is_kept { text } else { String::new() }
            }
            None if !self.query.is_empty() && kit::escaped(ctx) => String::new(),
            None => return false,
        };
        std::mem::replace(&mut self.query, query) != self.query
    }

    pub(super) fn stop_typing(&mut self) {
        self.editor = None;
    }
}
