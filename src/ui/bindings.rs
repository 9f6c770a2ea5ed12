//! The one table of what each key and button does. Every help, footer and tooltip comes from
//! it, and so does the table in the manual.

use std::sync::LazyLock;

use egui::Key;

use super::action::Action;
use super::browser_keys::on_this_host;
use super::trigger::PadButton::{
    DPad, East, LeftShoulder, LeftTrigger, North, RightShoulder, RightTrigger, Select, South,
    Start, Stick, West,
};
use super::trigger::Trigger::{self, Alt, Command, MediaPlay, Pad, Plain, Shift};
use crate::engine::machine::{Key as GameKey, Retrace};
use crate::engine::session::{Heading, Order};
use crate::engine::timeline::Direction::{Back, Forward};
use crate::engine::timeline::Goal;
use crate::tools::export::ShotSize;
use Focus::*;

/// What has the keys, and so decides their meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Focus {
    Scene,
    /// One of a graph's picture menus.
    Menu,
    /// A card takes the keys that would reach the script, and the arrows.
    Card,
    /// The menu over playback.
    Options,
    /// A text field in a card or the debugger.
    Field,
    // The library's.
    Tabs,
    Presentations,
    Groups,
    Games,
    Settings,
    /// A name or a path that is being typed.
    Spelling,
    // The browser's.
    Items,
    ItemSettings,
}

impl Focus {
    pub(super) fn reaches_script(self) -> bool {
        SCRIPT.contains(&self)
    }

    pub(super) fn takes_text(self) -> bool {
        !VIEWER.contains(&self)
    }
}

const SCRIPT: &[Focus] = &[Scene, Menu];
const VIEWER: &[Focus] = &[Scene, Menu, Card];
const WATCHING: &[Focus] = &[Scene, Menu, Card, Options];
const PAGES: &[Focus] = &[Presentations, Groups, Games, Settings];
const LISTS: &[Focus] = &[Presentations, Groups, Games, Settings, Items];
/// No limit.
const ANYWHERE: &[Focus] = &[];

const ARROWS: [(Heading, Key); 4] = [
    (Heading::Left, Key::ArrowLeft),
    (Heading::Right, Key::ArrowRight),
    (Heading::Up, Key::ArrowUp),
    (Heading::Down, Key::ArrowDown),
];

const ACROSS: [Key; 2] = [Key::ArrowLeft, Key::ArrowRight];
const ALONG: [Key; 2] = [Key::ArrowUp, Key::ArrowDown];

/// One line of the help.
struct Binding {
    label: &'static str,
    focuses: &'static [Focus],
    triggers: Vec<(Trigger, Action)>,
    is_in_footer: bool,
}

fn line(label: &'static str, focuses: &'static [Focus]) -> Binding {
    Binding { label, focuses, triggers: Vec::new(), is_in_footer: false }
}

/// A line that the footer shows too.
fn hint(label: &'static str, focuses: &'static [Focus]) -> Binding {
    Binding { is_in_footer: true, ..line(label, focuses) }
}

impl Binding {
    fn on(mut self, triggers: &[Trigger], action: impl Into<Action>) -> Self {
        let (action, triggers) = (action.into(), triggers.iter().copied().flat_map(on_this_host));
        self.triggers.extend(triggers.map(|trigger| (trigger, action.clone())));
        self
    }

    /// Gives keys to the screen, each with the gamepad's buttons that stand for it.
    fn passing(self, keys: &[Key]) -> Self {
        keys.iter().fold(self, |line, &key| line.on(&with_buttons(key), Action::Navigate(key)))
    }

    /// The names of its keys and of its buttons, but for those that an earlier line has in `focus`.
    fn names(&self, focus: Focus) -> [Vec<String>; 2] {
        let mut names = [Vec::new(), Vec::new()];
        for (trigger, action) in &self.triggers {
            if !matches!(trigger, Pad(Stick(_)))
                && action_of(*trigger, focus).as_ref() == Some(action)
            {
                names[usize::from(matches!(trigger, Pad(_)))].push(trigger.to_string());
            }
        }
        names
    }

    fn on_step(self, key: Key, goal: Goal) -> Self {
        self.on(&[Plain(key)], Order::Step(goal.clone(), Forward))
            .on(&[Shift(key)], Order::Step(goal, Back))
    }
}

fn with_buttons(key: Key) -> Vec<Trigger> {
    let buttons = match (key, ARROWS.iter().find(|(_, arrow)| *arrow == key)) {
        (_, Some(&(way, _))) => vec![DPad(way), Stick(way)],
        (Key::Enter, _) => vec![South, Start],
        (Key::Escape, _) => vec![East],
        (Key::Slash, _) => vec![West],
        (Key::PageUp, _) => vec![LeftShoulder],
        (Key::PageDown, _) => vec![RightShoulder],
        _ => Vec::new(),
    };
    [Plain(key)].into_iter().chain(buttons.into_iter().map(Pad)).collect()
}

/// Where two lines have one trigger, the earlier holds. A stick only ever points, so one that drifts
/// does nothing to a scene.
static BINDINGS: LazyLock<Vec<Binding>> = LazyLock::new(|| {
    vec![
        line("Finish the caption, next scene, or choose", SCRIPT)
            .on(&[Plain(Key::Space), Plain(Key::Enter), Pad(South)], Order::Confirm),
        line("Skip the sequence", SCRIPT)
            .on(&[Plain(Key::Escape), Pad(East)], Order::Key(GameKey::Escape)),
        line("Leave with a fade", VIEWER).on(&[Shift(Key::Q)], Order::Key(GameKey::ShiftQ)),
        ARROWS.into_iter().fold(line("Move in a menu", &[Menu]), |line, (way, key)| {
            line.on(&with_buttons(key), Order::Point(way))
        }),
        hint("Select", &[Card]).passing(&ALONG),
        hint("Change", &[Card]).passing(&ACROSS),
        hint("Choose", &[Card]).passing(&[Key::Enter]),
        line("Take the usual choice", &[Card]).passing(&[Key::Escape]),
        line("Pause", WATCHING).on(&[Plain(Key::P), MediaPlay, Pad(Start)], Order::TogglePause),
        line("Chapters and settings", WATCHING).on(&[Plain(Key::Tab), Pad(North)], Action::Menu),
        hint("Select", &[Options]).passing(&ALONG),
        line("Further", &[Options]).passing(&[Key::PageUp, Key::PageDown, Key::Home, Key::End]),
        hint("Change", &[Options]).passing(&ACROSS).passing(&[Key::Enter]),
        hint("Back", &[Options]).passing(&[Key::Escape]),
        line("Back and forward 5 s", &[Scene])
            .on(&[Plain(Key::ArrowLeft), Pad(DPad(Heading::Left))], Order::SeekSeconds(Back))
            .on(&[Plain(Key::ArrowRight), Pad(DPad(Heading::Right))], Order::SeekSeconds(Forward)),
        line("Previous and next scene", VIEWER)
            .on(&[Plain(Key::PageUp), Pad(LeftShoulder)], Order::SeekScene(Back))
            .on(&[Plain(Key::PageDown), Pad(RightShoulder)], Order::SeekScene(Forward)),
        line("Previous and next story or program", VIEWER)
            .on(&[Shift(Key::PageUp), Pad(LeftTrigger)], Action::Item(Back))
            .on(&[Shift(Key::PageDown), Pad(RightTrigger)], Action::Item(Forward)),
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
        line("Full-screen", WATCHING).on(&[Plain(Key::F)], Action::Fullscreen),
        line("Full-screen", ANYWHERE).on(&[Plain(Key::F11), Alt(Key::Enter)], Action::Fullscreen),
        line("Aspect, filter, whole pixels, motion", VIEWER)
            .on(&[Plain(Key::A)], Action::NextAspect)
            .on(&[Plain(Key::C)], Action::NextFilter)
            .on(&[Plain(Key::W)], Action::WholePixels)
            .on(&[Plain(Key::V)], Action::NextMotion),
        line("Screenshot: at 4:3, original", VIEWER)
            .on(&[Plain(Key::S)], Action::Screenshot(ShotSize::AsSeen))
            .on(&[Shift(Key::S)], Action::Screenshot(ShotSize::Original)),
        line("Save a finding", &[Scene, Menu, Card, Field])
            .on(&[Command(Key::S)], Action::SaveFinding),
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
        hint("Choose a page", &[Tabs]).passing(&ACROSS),
        hint("Open it", &[Tabs]).passing(&[Key::Enter, Key::ArrowDown]),
        hint("Select", &[Presentations]).passing(&ACROSS).passing(&ALONG),
        hint("Select", &[Groups, Games, Settings, Items, ItemSettings]).passing(&ALONG),
        line("A page up, down", LISTS).passing(&[Key::PageUp, Key::PageDown]),
        line("To the first, last", LISTS).passing(&[Key::Home, Key::End]),
        hint("Another program", &[Groups]).passing(&ACROSS),
        hint("Play", &[Presentations, Groups]).passing(&[Key::Enter]),
        hint("Search", &[Presentations, Groups, Tabs]).passing(&[Key::Slash]),
        hint("Open", &[Games]).passing(&[Key::Enter]),
        hint("Change", &[Settings, ItemSettings]).passing(&ACROSS).passing(&[Key::Enter]),
        hint("To the tabs", PAGES).passing(&[Key::Escape]),
        hint("Remove, add a letter", &[Spelling]).passing(&ACROSS),
        hint("Change the letter", &[Spelling]).passing(&ALONG),
        line("Move", &[Field]).passing(&ACROSS).passing(&ALONG),
        hint("Done", &[Spelling, Field]).passing(&[Key::Enter]),
        hint("Cancel", &[Spelling, Field]).passing(&[Key::Escape]),
        hint("Kind", &[Items]).passing(&ACROSS),
        hint("Settings", &[Items]).passing(&[Key::Enter]),
        line("Change by ten", &[ItemSettings]).passing(&[Key::PageUp, Key::PageDown]),
        hint("Back", &[Items, ItemSettings]).passing(&[Key::Escape]),
    ]
});

fn lines(focus: Focus) -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter().filter(move |line| line.focuses == ANYWHERE || line.focuses.contains(&focus))
}

/// What a key or a button does. Most keys do nothing, and so never reach the script.
pub(super) fn action_of(trigger: Trigger, focus: Focus) -> Option<Action> {
    let found = lines(focus).flat_map(|line| &line.triggers).find(|(bound, _)| *bound == trigger);
    found.map(|(_, action)| action.clone())
}

/// The first key that does something, for a tooltip.
pub(super) fn key_for(action: impl Into<Action>) -> String {
    let (action, mut all) = (action.into(), BINDINGS.iter().flat_map(|line| &line.triggers));
    all.find(|(_, bound)| *bound == action).map(|(key, _)| key.to_string()).unwrap_or_default()
}

/// What a footer says, less the line of any key that has nothing to work on.
pub(super) fn hints(focus: Focus, idle: Option<Key>) -> Vec<String> {
    let is_idle = |line: &Binding| line.triggers.iter().any(|(it, _)| Some(*it) == idle.map(Plain));
    let shown = lines(focus).filter(|line| line.is_in_footer && !is_idle(line));
    shown
        .map(|it| format!("{}: {}", it.names(focus)[0].join(", "), it.label.to_lowercase()))
        .collect()
}

/// The help's rows: each action with its keys and its gamepad buttons, the screen's own first.
pub(super) fn help(focus: Focus) -> Vec<(&'static str, [Vec<String>; 2])> {
    let mut lines: Vec<_> = lines(focus).collect();
    if focus.takes_text() {
        lines.retain(|line| !line.label.starts_with("Debugger"));
        lines.sort_by_key(|line| line.focuses == ANYWHERE);
    }
    let row = |same: &[&Binding]| {
        let column = |at: usize| same.iter().flat_map(|it| it.names(focus)[at].clone()).collect();
        (same[0].label, [column(0), column(1)])
    };
    lines.chunk_by(|a, b| a.label == b.label).map(row).collect()
}

#[cfg(test)]
mod tests {
    use egui::Modifiers;

    use super::*;

    fn action(key: Key, modifiers: Modifiers, focus: Focus) -> Option<Action> {
        Trigger::of(key, modifiers).into_iter().find_map(|trigger| action_of(trigger, focus))
    }

    fn place(focuses: &[Focus]) -> String {
        let name = |focus: &Focus| match focus {
            Presentations => "Watch".into(),
            Groups => "Scenes".into(),
            Options => "Chapters and settings".into(),
            Spelling => "Typing".into(),
            Field => "Text field".into(),
            Items => "Media list".into(),
            ItemSettings => "Media settings".into(),
            focus => format!("{focus:?}"),
        };
        match focuses {
            ANYWHERE => "Anywhere".into(),
            VIEWER | WATCHING => "Playback".into(),
            PAGES => "Library".into(),
            LISTS => "Library, Media list".into(),
            _ => focuses.iter().map(name).collect::<Vec<_>>().join(", "),
        }
    }

    #[test]
    fn the_manual_has_this_table() {
        let mut table = "| Where | Action | Keyboard | Gamepad |\n|---|---|---|---|\n".to_owned();
        for line in BINDINGS.iter() {
            let [keys, buttons] = line.names(*line.focuses.first().unwrap_or(&Scene));
            let keys: Vec<_> = keys.iter().map(|key| format!("`{key}`")).collect();
            let cells =
                [place(line.focuses), line.label.into(), keys.join(" "), buttons.join(", ")];
            table += &format!("| {} |\n", cells.join(" | "));
        }
        let manual = include_str!("../../docs/playing.md").replace('\r', "");
        assert!(manual.contains(&format!("\n{table}\n")), "docs/playing.md should have:\n{table}");
    }

    #[test]
    fn a_browser_loses_no_action_but_quitting_and_its_own_keys_are_free() {
        let all = || BINDINGS.iter().flat_map(|line| &line.triggers);
        let in_a_browser = super::super::browser_keys::in_a_browser;
        for (trigger, action) in all() {
            let is_kept = all().any(|(it, same)| same == action && !in_a_browser(*it).is_empty());
            assert_eq!(is_kept, *action != Action::Quit, "{trigger}");
            for new in in_a_browser(*trigger).into_iter().filter(|it| it != trigger) {
                assert!(all().all(|(taken, _)| *taken != new), "{new} is taken");
            }
        }
    }

    #[test]
    fn footers_and_tooltips_name_the_keys() {
        assert_eq!(hints(Card, Some(Key::ArrowLeft)), ["Up, Down: select", "Enter: choose"]);
        assert_eq!(key_for(Order::Step(Goal::Out, Back)), "Shift+F9");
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
        assert_eq!(action(Key::Q, Modifiers::CTRL, Spelling), Some(Action::Quit));
        for modifiers in [Modifiers::ALT, Modifiers::ALT | Modifiers::CTRL] {
            assert_eq!(
                action(Key::OpenBracket, modifiers, Focus::Scene),
                Some(Order::Slower.into())
            );
        }
    }
}
