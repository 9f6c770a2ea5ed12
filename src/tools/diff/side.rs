//! One of the two graphs, with what its game holds for it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::Game;
use crate::engine::machine::Locale;
use crate::formats::graph::{Backdrop, Caption, Graph, Op, Place, Scene};
use crate::formats::script::Listing;
use crate::formats::{PIXELS, Palette, Pixels, cp437};

/// A graph of a game, ready to be compared.
pub(crate) struct Side<'a> {
    pub(super) title: String,
    pub(super) game: &'a Game,
    pub(super) graph: &'a Graph,
    pub(super) listing: Listing<'a>,
    /// Those in which briefings are compared.
    pub(super) languages: &'a [Locale],
    checksums: RefCell<HashMap<Option<String>, Rc<[u32]>>>,
}

impl<'a> Side<'a> {
    pub(crate) fn new(
        game: &'a Game,
        program: &str,
        graph: &'a Graph,
        languages: &'a [Locale],
    ) -> Self {
        let title = format!("{} {program}", game.source().label());
        Self {
            title,
            game,
            graph,
            listing: Listing::new(graph),
            languages,
            checksums: RefCell::default(),
        }
    }

    pub(super) fn op(&self, place: Place) -> &'a Op {
        &self.graph.functions[place.function].statements[place.statement].op
    }

    pub(super) fn variable(&self, position: usize) -> String {
        self.graph.variables[position].name.to_ascii_lowercase()
    }

    /// A statement without what an edit elsewhere can change: its target, and its variable's position.
    pub(super) fn essence(&self, place: Place) -> (Op, Option<String>) {
        let mut op = self.op(place).clone();
        let variable = match &mut op {
            Op::Branch(branch) => {
                branch.target = Place::default();
                branch.test.as_mut().map(|test| &mut test.variable)
            }
            Op::Assign(assignment) => Some(&mut assignment.variable),
            Op::Launch(name) | Op::Menu(name) | Op::Run(name) | Op::Planner { name, .. } => {
                name.make_ascii_lowercase();
                None
            }
            _ => None,
        };
        let name = variable.map(|position| self.variable(std::mem::take(position)));
        (op, name)
    }

    /// The lines of a caption, with its briefing filled in.
    pub(super) fn words(&self, caption: Option<&Caption>, language: Locale) -> Vec<String> {
        let lines =
            caption.into_iter().flat_map(|it| self.game.caption_lines(it, language.name(), |_| ()));
        lines.map(|line| cp437::decode(&line)).collect()
    }

    /// A statement's script text, followed by its briefing if it has one and a language is given.
    pub(super) fn text(&self, place: Place, language: Option<Locale>) -> Vec<String> {
        let mut lines = Vec::from_iter(self.listing.statement(place).lines().map(String::from));
        if let (Op::Scene(Scene { caption: Some(caption), .. }), Some(language)) =
            (self.op(place), language)
            && Caption::external_file(&caption.text).is_some()
        {
            lines.extend(
                self.words(Some(caption), language).iter().map(|line| format!("        | {line}")),
            );
        }
        lines
    }

    /// One for each frame of a backdrop, over its colours too. None if it cannot be read.
    pub(super) fn checksums(&self, backdrop: &Backdrop) -> Rc<[u32]> {
        let mut known = self.checksums.borrow_mut();
        let entry = known.entry(backdrop.resource()).or_insert_with(|| {
            let mut checksums = Vec::new();
            self.for_each_frame(backdrop, |palette, pixels| {
                let mut hasher = crc32fast::Hasher::new();
                hasher.update(palette.levels());
                hasher.update(pixels);
                checksums.push(hasher.finalize());
            });
            checksums.into()
        });
        Rc::clone(entry)
    }

    pub(super) fn for_each_frame(
        &self,
        backdrop: &Backdrop,
        mut visit: impl FnMut(&Palette, &Pixels),
    ) {
        let Some(resource) = backdrop.resource() else { return };
        if let Backdrop::Still { .. } = backdrop {
            self.game
                .screen(&resource)
                .iter()
                .for_each(|still| visit(&still.palette, &still.pixels));
        } else if let Ok(animation) = self.game.animation(&resource) {
            let mut pixels = [0; PIXELS];
            for frame in 0..animation.declared() {
                animation.apply(frame, &mut pixels);
                visit(animation.palette(), &pixels);
            }
        }
    }
}
