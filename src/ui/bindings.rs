//! The one table of what each key and button does. The help comes from it.

use std::sync::LazyLock;

use egui::Key;

use super::action::Action;
use super::trigger::PadButton::{
    DPad, East, LeftShoulder, RightShoulder, Select, South, Start, Stick,
};
use super::trigger::Trigger::{self, Alt, Command, MediaPlay, Pad, Plain, Shift};
use crate::engine::machine::{Key as GameKey, Retrace};
use crate::engine::session::{Heading, Order};
use crate::engine::timeline::Direction::{Back, Forward};
use crate::engine::timeline::Goal;

/// What has the keys, and so decides their meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Focus {
    Scene,
    /// One of a graph's picture menus.
    Menu,
    /// A card takes the keys that would reach the script, and the arrows.
    Card,
    /// The library, the browser or a text field.
    Interface,
}

const SCRIPT: &[Focus] = &[Focus::Scene, Focus::Menu];
const VIEWER: &[Focus] = &[Focus::Scene, Focus::Menu, Focus::Card];
const LISTS: &[Focus] = &[Focus::Card, Focus::Interface];
const ANYWHERE: &[Focus] = &[Focus::Scene, Focus::Menu, Focus::Card, Focus::Interface];

const ARROWS: [(Heading, Key); 4] = [
    (Heading::Left, Key::ArrowLeft),
    (Heading::Right, Key::ArrowRight),
    (Heading::Up, Key::ArrowUp),
    (Heading::Down, Key::ArrowDown),
];

/// One line of the help.
pub(super) struct Binding {
    pub(super) label: &'static str,
    pub(super) focuses: &'static [Focus],
    pub(super) triggers: Vec<(Trigger, Action)>,
}

fn line(label: &'static str, focuses: &'static [Focus]) -> Binding {
    Binding { label, focuses, triggers: Vec::new() }
}

impl Binding {
    fn on(mut self, triggers: &[Trigger], action: impl Into<Action>) -> Self {
        let action = action.into();
        self.triggers.extend(triggers.iter().map(|&trigger| (trigger, action.clone())));
        self
    }

    fn on_arrows(self, action: fn(Heading, Key) -> Action) -> Self {
        ARROWS.into_iter().fold(self, |line, (way, key)| {
            line.on(&[Plain(key), Pad(DPad(way)), Pad(Stick(way))], action(way, key))
        })
    }

    fn on_step(self, key: Key, goal: Goal) -> Self {
        self.on(&[Plain(key)], Order::Step(goal.clone(), Forward))
            .on(&[Shift(key)], Order::Step(goal, Back))
    }
}

/// Where two lines have one trigger, the earlier holds. A stick only ever points, so one that drifts
/// does nothing to a scene.
pub(super) static BINDINGS: LazyLock<Vec<Binding>> = LazyLock::new(|| {
    vec![
        line("Finish the caption, next scene, or choose", SCRIPT)
            .on(&[Plain(Key::Space), Plain(Key::Enter), Pad(South)], Order::Confirm),
        line("Skip the sequence", SCRIPT)
            .on(&[Plain(Key::Escape), Pad(East)], Order::Key(GameKey::Escape)),
        line("Leave with a fade", VIEWER).on(&[Shift(Key::Q)], Order::Key(GameKey::ShiftQ)),
        line("Move in a menu", &[Focus::Menu]).on_arrows(|way, _| Order::Point(way).into()),
        line("Move", LISTS).on_arrows(|_, key| Action::Navigate(key)),
        line("Choose", LISTS)
            .on(&[Plain(Key::Enter), Pad(South), Pad(Start)], Action::Navigate(Key::Enter)),
        line("Back", LISTS).on(&[Plain(Key::Escape), Pad(East)], Action::Navigate(Key::Escape)),
        line("Previous and next page", &[Focus::Interface])
            .on(&[Plain(Key::PageUp), Pad(LeftShoulder)], Action::Navigate(Key::PageUp))
            .on(&[Plain(Key::PageDown), Pad(RightShoulder)], Action::Navigate(Key::PageDown)),
        line("Pause", VIEWER).on(&[Plain(Key::P), MediaPlay, Pad(Start)], Order::TogglePause),
        line("Back and forward 5 s", &[Focus::Scene])
            .on(&[Plain(Key::ArrowLeft), Pad(DPad(Heading::Left))], Order::SeekSeconds(Back))
            .on(&[Plain(Key::ArrowRight), Pad(DPad(Heading::Right))], Order::SeekSeconds(Forward)),
        line("Previous and next scene", VIEWER)
            .on(&[Plain(Key::PageUp), Pad(LeftShoulder)], Order::SeekScene(Back))
            .on(&[Plain(Key::PageDown), Pad(RightShoulder)], Order::SeekScene(Forward)),
        line("To the start", VIEWER).on(&[Plain(Key::Home)], Order::SeekTo(Retrace(0))),
        line("One retrace back and forward", VIEWER)
            .on(&[Plain(Key::Comma)], Order::Step(Goal::Retrace, Back))
            .on(&[Plain(Key::Period)], Order::Step(Goal::Retrace, Forward)),
        line("Slower, faster, normal", VIEWER)
            .on(&[Plain(Key::OpenBracket)], Order::Slower)
            .on(&[Plain(Key::CloseBracket)], Order::Faster)
            .on(&[Plain(Key::Backspace)], Order::NormalSpeed),
        line("Volume down, up, mute", VIEWER)
            .on(&[Plain(Key::Num9), Pad(DPad(Heading::Down))], Action::VolumeDown)
            .on(&[Plain(Key::Num0), Pad(DPad(Heading::Up))], Action::VolumeUp)
            .on(&[Plain(Key::M)], Action::Mute),
        line("Full-screen", VIEWER).on(&[Plain(Key::F)], Action::Fullscreen),
        line("Full-screen", ANYWHERE).on(&[Plain(Key::F11), Alt(Key::Enter)], Action::Fullscreen),
        line("Aspect, filter, whole pixels, motion", VIEWER)
            .on(&[Plain(Key::A)], Action::NextAspect)
            .on(&[Plain(Key::C)], Action::NextFilter)
            .on(&[Plain(Key::W)], Action::WholePixels)
            .on(&[Plain(Key::V)], Action::NextMotion),
        line("Screenshot", VIEWER).on(&[Plain(Key::S)], Action::Screenshot),
        line("Capture: view, next difference", VIEWER)
            .on(&[Plain(Key::D)], Action::NextComparisonView)
            .on(&[Plain(Key::N)], Action::NextDifference),
        line("Library", VIEWER).on(&[Plain(Key::L)], Action::Library),
        line("Library", ANYWHERE).on(&[Pad(Select)], Action::Library),
        line("Statistics", VIEWER).on(&[Plain(Key::I)], Action::Statistics),
        line("Debugger", ANYWHERE).on(&[Plain(Key::F12)], Action::Debugger),
        // These work under a card too, so that one can step back from it.
        line("Debugger: to the next, last breakpoint", ANYWHERE)
            .on(&[Plain(Key::F5)], Order::Continue(Forward))
            .on(&[Shift(Key::F5)], Order::Continue(Back)),
        line("Debugger: a frame forward, back", ANYWHERE).on_step(Key::F6, Goal::Frame),
        line("Debugger: a statement", ANYWHERE).on_step(Key::F7, Goal::Statement),
        line("Debugger: over a call", ANYWHERE).on_step(Key::F8, Goal::Over),
        line("Debugger: out of a call", ANYWHERE).on_step(Key::F9, Goal::Out),
        line("Debugger: a scene", ANYWHERE).on_step(Key::F10, Goal::Scene),
        line("Help", VIEWER).on(&[Plain(Key::Questionmark)], Action::Help),
        line("Help", ANYWHERE).on(&[Plain(Key::F1)], Action::Help),
        line("Quit", ANYWHERE).on(&[Command(Key::Q)], Action::Quit),
    ]
});

/// What a key or a button does. Most keys do nothing, and so never reach the script.
pub(super) fn action_of(trigger: Trigger, focus: Focus) -> Option<Action> {
    let lines = BINDINGS.iter().filter(|line| line.focuses.contains(&focus));
    let found = lines.flat_map(|line| &line.triggers).find(|(bound, _)| *bound == trigger);
    found.map(|(_, action)| action.clone())
}

#[cfg(test)]
mod tests {
    use egui::Modifiers;

    use super::*;

    fn action(key: Key, modifiers: Modifiers, focus: Focus) -> Option<Action> {
        Trigger::of(key, modifiers).into_iter().find_map(|trigger| action_of(trigger, focus))
    }

    #[test]
    fn only_the_games_keys_reach_the_script_and_never_by_repeat() {
        let reaching = |modifiers| {
            let actions = Key::ALL
                .iter()
                .filter_map(|&key| Some((key, action(key, modifiers, Focus::Scene)?)));
            let reaching = actions
                .filter(|(_, it)| matches!(it, Action::Order(Order::Confirm | Order::Key(_))));
            reaching
                .inspect(|(_, it)| assert!(!it.repeats()))
                .map(|(key, _)| key)
                .collect::<Vec<_>>()
        };
        assert_eq!(reaching(Modifiers::NONE), [Key::Escape, Key::Enter, Key::Space]);
        assert_eq!(reaching(Modifiers::SHIFT), [Key::Escape, Key::Enter, Key::Space, Key::Q]);
        assert_eq!([Modifiers::ALT, Modifiers::CTRL].map(reaching), [[], []]);
    }

    #[test]
    fn the_d_pad_follows_the_focus_and_a_drifting_stick_does_nothing_to_a_scene() {
        let left = |focus| action_of(Pad(DPad(Heading::Left)), focus);
        assert_eq!(left(Focus::Scene), Some(Order::SeekSeconds(Back).into()));
        assert_eq!(left(Focus::Menu), Some(Order::Point(Heading::Left).into()));
        assert_eq!(left(Focus::Card), Some(Action::Navigate(Key::ArrowLeft)));
        assert!(ARROWS.iter().all(|&(way, _)| action_of(Pad(Stick(way)), Focus::Scene).is_none()));
    }

    #[test]
    fn quitting_works_while_typing_and_brackets_with_option_or_alt_gr() {
        assert_eq!(action(Key::Q, Modifiers::CTRL, Focus::Interface), Some(Action::Quit));
        for modifiers in [Modifiers::ALT, Modifiers::ALT | Modifiers::CTRL] {
            assert_eq!(
                action(Key::OpenBracket, modifiers, Focus::Scene),
                Some(Order::Slower.into())
            );
        }
    }
}
