//! One line of text, typed on a keyboard or spelt out with the arrows as on an arcade machine.

use std::ops::ControlFlow;

use egui::{Context, Event, Key};

use super::focus::{Moves, escaped, wrap};

const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 -.";

pub(crate) struct Editor {
    text: String,
    longest: usize,
}

impl Editor {
    pub(crate) fn new(text: &str, longest: usize) -> Self {
        Self { text: text.into(), longest }
    }

    pub(crate) fn text(&self) -> &str {
        self.text.trim()
    }

    /// The text with a caret.
    pub(crate) fn shown(&self) -> String {
        format!("{}_", self.text)
    }

    /// Takes a frame's input, and breaks at the end with whether the text is to be kept.
    pub(crate) fn take_input(&mut self, ctx: &Context) -> ControlFlow<bool> {
        for event in ctx.input(|input| input.events.clone()) {
            match event {
                Event::Text(text) | Event::Paste(text) => self.append(&text),
                Event::Key { key: Key::Backspace, pressed: true, .. } => drop(self.text.pop()),
                _ => {}
            }
        }
        let moves = Moves::take(ctx);
        (moves.right..0).for_each(|_| _ = self.text.pop());
        (0..moves.right).for_each(|_| self.append("A"));
        if moves.rows() != 0 {
            self.turn_last_letter(moves.rows());
        }
        match (moves.enter, escaped(ctx)) {
            (false, false) => ControlFlow::Continue(()),
            (_, is_cancelled) => ControlFlow::Break(!is_cancelled),
        }
    }

    fn append(&mut self, text: &str) {
        let room = self.longest.saturating_sub(self.text.chars().count());
        self.text.extend(text.chars().filter(|letter| !letter.is_control()).take(room));
    }

    fn turn_last_letter(&mut self, steps: isize) {
        let last = self.text.pop().map(|letter| letter.to_ascii_uppercase());
        let position = ALPHABET.iter().position(|&letter| Some(letter.into()) == last);
        let turned = position.map_or(0, |position| wrap(position, steps, ALPHABET.len()));
        self.text.push(ALPHABET[turned].into());
    }
}
