//! The key bindings.

use winit::keyboard::{Key, ModifiersState, NamedKey};

use super::Context;
use crate::machine::Key as GameKey;
use crate::player::action::{Action, Heading, Order};
use crate::timeline::Direction::{self, Back, Forward};
use crate::timeline::Goal;

/// The action of a key that has gone down. Most keys have none, and so never reach the script.
pub(in crate::player) fn bind(
    key: &Key,
    modifiers: ModifiersState,
    is_repeat: bool,
    context: Context,
) -> Option<Action> {
    let action = everywhere(key, modifiers).or_else(|| {
        // Many layouts type brackets with AltGr, which some systems report as Ctrl and Alt together.
        let is_shortcut = modifiers.control_key() != modifiers.alt_key() || modifiers.super_key();
        match key {
            _ if is_shortcut || context == Context::Interface => None,
            Key::Named(key) => named(*key, context),
            Key::Character(text) => character(&text.to_lowercase(), modifiers.shift_key()),
            _ => None,
        }
    });
    action.filter(|action| !is_repeat || repeats(action))
}

fn everywhere(key: &Key, modifiers: ModifiersState) -> Option<Action> {
    let is_command = modifiers.control_key() || modifiers.super_key();
    match key.as_ref() {
        Key::Character("q" | "Q") if is_command && !modifiers.alt_key() => Some(Action::Quit),
        Key::Named(NamedKey::Enter) if modifiers.alt_key() => Some(Action::Fullscreen),
        Key::Named(NamedKey::F11) => Some(Action::Fullscreen),
        Key::Named(NamedKey::F12) => Some(Action::Debugger),
        Key::Named(NamedKey::F1) => Some(Action::Help),
        // The debugger's keys work under a card too, so that one can step back from it.
        Key::Named(key) => debugging(key, if modifiers.shift_key() { Back } else { Forward }),
        _ => None,
    }
}

fn debugging(key: NamedKey, direction: Direction) -> Option<Action> {
    let goal = match key {
        NamedKey::F5 => return Some(Order::Continue(direction).into()),
        NamedKey::F6 => Goal::Frame,
        NamedKey::F7 => Goal::Statement,
        NamedKey::F8 => Goal::Over,
        NamedKey::F9 => Goal::Out,
        NamedKey::F10 => Goal::Scene,
        _ => return None,
    };
    Some(Order::Step(goal, direction).into())
}

fn named(key: NamedKey, context: Context) -> Option<Action> {
    let in_menu = context == Context::Menu;
    let order = match key {
        NamedKey::PageUp => Order::SeekScene(Back),
        NamedKey::Home => Order::SeekTo(Default::default()),
        _ if context == Context::Card => return None,
        NamedKey::Space | NamedKey::Enter => Order::Confirm,
        NamedKey::Escape => Order::Key(GameKey::Escape),
        NamedKey::ArrowLeft if in_menu => Order::Point(Heading::Left),
        NamedKey::ArrowRight if in_menu => Order::Point(Heading::Right),
        NamedKey::ArrowUp if in_menu => Order::Point(Heading::Up),
        NamedKey::ArrowDown if in_menu => Order::Point(Heading::Down),
        NamedKey::ArrowLeft => Order::SeekSeconds(Back),
        NamedKey::ArrowRight => Order::SeekSeconds(Forward),
        NamedKey::PageDown => Order::SeekScene(Forward),
        NamedKey::Backspace => Order::NormalSpeed,
        NamedKey::MediaPlayPause => Order::TogglePause,
        _ => return None,
    };
    Some(order.into())
}

fn character(text: &str, shift: bool) -> Option<Action> {
    Some(match text {
        "q" if shift => Order::Key(GameKey::ShiftQ).into(),
        "p" => Order::TogglePause.into(),
        "," => Order::Step(Goal::Retrace, Back).into(),
        "." => Order::Step(Goal::Retrace, Forward).into(),
        "[" => Order::Slower.into(),
        "]" => Order::Faster.into(),
        "9" => Action::VolumeDown,
        "0" => Action::VolumeUp,
        "m" => Action::Mute,
        "f" => Action::Fullscreen,
        "a" => Action::NextAspect,
        "c" => Action::NextFilter,
        "w" => Action::WholePixels,
        "v" => Action::NextMotion,
        "s" => Action::Screenshot,
        "l" => Action::Library,
        "i" => Action::Statistics,
        "?" => Action::Help,
        "d" => Action::NextComparisonView,
        "n" => Action::NextDifference,
        _ => return None,
    })
}

/// Whether holding the key does it again. Nothing that reaches the script does.
fn repeats(action: &Action) -> bool {
    use Order::{Point, SeekScene, SeekSeconds, Step};
    matches!(
        action,
        Action::VolumeUp
            | Action::VolumeDown
            | Action::Order(Point(_) | SeekScene(_) | SeekSeconds(_) | Step(..))
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const NONE: ModifiersState = ModifiersState::empty();

    fn reaches_script(key: &Key, modifiers: ModifiersState, is_repeat: bool) -> bool {
        let action = bind(key, modifiers, is_repeat, Context::Scene);
        matches!(action, Some(Action::Order(Order::Confirm | Order::Key(_))))
    }

    #[test]
    fn only_the_games_keys_reach_the_script_and_never_by_repeat() {
        use NamedKey::*;
        let named =
            [Space, Enter, Escape, Shift, Control, Alt, Super, Tab, F1, F5, F11, ArrowUp, Home];
        let typed = ('!'..='~').map(|c| Key::Character(c.to_string().into()));
        let keys: Vec<_> = named.map(Key::Named).into_iter().chain(typed).collect();
        let reaching = |modifiers, is_repeat| {
            keys.iter().filter(|key| reaches_script(key, modifiers, is_repeat)).collect::<Vec<_>>()
        };
        assert_eq!(reaching(NONE, false), [&keys[0], &keys[1], &keys[2]]);
        assert_eq!(reaching(ModifiersState::SHIFT, false).len(), 5, "and Q in either case");
        assert!(reaching(ModifiersState::ALT, false).is_empty());
        assert!(reaching(ModifiersState::CONTROL, false).is_empty());
        assert!(reaching(ModifiersState::SHIFT, true).is_empty());
    }

    #[test]
    fn arrows_seek_in_a_scene_and_point_in_a_menu() {
        let left = |context| bind(&Key::Named(NamedKey::ArrowLeft), NONE, false, context);
        assert_eq!(left(Context::Scene), Some(Order::SeekSeconds(Back).into()));
        assert_eq!(left(Context::Menu), Some(Order::Point(Heading::Left).into()));
        assert_eq!(left(Context::Interface), None);
    }

    #[test]
    fn quitting_works_while_typing() {
        let key = Key::Character("q".into());
        assert_eq!(
            bind(&key, ModifiersState::CONTROL, false, Context::Interface),
            Some(Action::Quit)
        );
    }
}
