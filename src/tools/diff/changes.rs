//! What differs between two statements that stand for each other.

use super::align::Pair;
use super::{Anchors, Side, numbers};
use crate::engine::machine::Locale;
use crate::formats::Menu;
use crate::formats::graph::{Backdrop, Caption, Op, Place, Scene};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StatementChange {
    /// The caption's own text.
    Text,
    /// The text file that it names, in the first language where that differs.
    Briefing(Locale),
    Timing,
    /// Another picture, or another palette for text.
    Picture,
    /// The same name for other pixels or colours, from this frame on.
    Pixels(usize),
    Layout,
    /// A branch leads to the second of these statements, which is not the counterpart of the first.
    Flow([Place; 2]),
    /// A branch tests something else, or has become a call or ceased to be one.
    Condition,
    /// The script of a menu.
    Menu,
    /// Anything else that a statement says.
    Value,
}

impl StatementChange {
    pub(super) fn aspect(self) -> String {
        match self {
            Self::Text => "text".into(),
            Self::Briefing(language) => format!("text of the {language} briefing"),
            Self::Timing => "timing".into(),
            Self::Picture => "picture".into(),
            Self::Pixels(0) => "picture's pixels or colours".into(),
            Self::Pixels(frame) => format!("picture, from frame {}", frame + 1),
            Self::Layout => "layout".into(),
            Self::Flow(targets) => {
                let [old, new] = targets.map(numbers);
                format!("flow, to {new} in place of {old}")
            }
            Self::Condition => "condition".into(),
            Self::Menu => "menu's script".into(),
            Self::Value => "value".into(),
        }
    }
}

pub(super) fn between(
    sides: [&Side; 2],
    places: Pair<Place>,
    anchors: &Anchors,
) -> Vec<StatementChange> {
    let [Some(old), Some(new)] = places else { return Vec::new() };
    let differs = || sides[0].essence(old) != sides[1].essence(new);
    let change = match (sides[0].op(old), sides[1].op(new)) {
        (Op::Scene(old), Op::Scene(new)) => return between_scenes(sides, [old, new]),
        (Op::Branch(old), Op::Branch(new)) => {
            let leads_elsewhere = anchors[0].get(&old.target) != anchors[1].get(&new.target);
            let flow = leads_elsewhere.then_some(StatementChange::Flow([old.target, new.target]));
            return flow
                .into_iter()
                .chain(differs().then_some(StatementChange::Condition))
                .collect();
        }
        (Op::Menu(name), _) if !differs() => {
            let [old, new] = sides.map(|side| menu(side, name));
            (old != new).then_some(StatementChange::Menu)
        }
        _ => differs().then_some(StatementChange::Value),
    };
    Vec::from_iter(change)
}

/// A menu without its line numbers.
fn menu(side: &Side, name: &str) -> Option<Menu> {
    let mut menu = Menu::clone(&*side.game.menu(name).ok()?);
    menu.assignments.iter_mut().for_each(|assignment| assignment.line = 0);
    Some(menu)
}

fn between_scenes(sides: [&Side; 2], scenes: [&Scene; 2]) -> Vec<StatementChange> {
    let [old, new] = scenes.map(timing);
    let timing = (old != new).then_some(StatementChange::Timing);
    let layout = match scenes.map(|scene| scene.caption.as_ref().map(layout)) {
        [Some(old), Some(new)] if old != new => Some(StatementChange::Layout),
        _ => None,
    };
    [text(sides, scenes), timing, picture(sides, scenes), layout].into_iter().flatten().collect()
}

fn text(sides: [&Side; 2], scenes: [&Scene; 2]) -> Option<StatementChange> {
    let captions = scenes.map(|scene| scene.caption.as_ref());
    let differs = |&language: &Locale| {
        sides[0].words(captions[0], language) != sides[1].words(captions[1], language)
    };
    let language = sides[0].languages.iter().copied().find(differs)?;
    let [old, new] = captions.map(|caption| caption.map(|caption| &caption.text));
    Some(if old == new { StatementChange::Briefing(language) } else { StatementChange::Text })
}

fn timing(scene: &Scene) -> impl PartialEq {
    let reveal = scene.caption.as_ref().is_some_and(|caption| caption.reveal);
    let pace = match scene.backdrop {
        Backdrop::Animation { delay, until_end, .. } => (delay, until_end),
        _ => (0, false),
    };
    (scene.fade_in, scene.fade_out, scene.wait, pace, reveal)
}

fn layout(caption: &Caption) -> Caption {
    Caption { text: Vec::new(), reveal: false, ..*caption }
}

fn picture(sides: [&Side; 2], scenes: [&Scene; 2]) -> Option<StatementChange> {
    let backdrops = scenes.map(|scene| &scene.backdrop);
    let same_name = match backdrops.map(Backdrop::resource) {
        [Some(old), Some(new)] => old.eq_ignore_ascii_case(&new),
        _ => backdrops[0] == backdrops[1],
    };
    if !same_name {
        return Some(StatementChange::Picture);
    }
    let [old, new] = [0, 1].map(|side| sides[side].checksums(backdrops[side]));
    let common = old.iter().zip(new.iter()).take_while(|(old, new)| old == new).count();
    (old != new).then_some(StatementChange::Pixels(common))
}
