//! The part of a viewer's input that is worth keeping until another day.

use super::{Input, InputScript};
use crate::engine::machine::{Control, Key, Position, Settings};

impl InputScript {
    /// Where the viewer last asked to leave with a fade.
    pub(crate) fn leaving_position(&self) -> Option<Position> {
        let leaving = Input::Control(Control::Key(Key::ShiftQ));
        self.inputs().filter(|(_, input)| **input == leaving).last().map(|(at, _)| at)
    }

    /// A recording that comes to the same state at `until` from the start that `settings` name, and
    /// leaves all that follows to the viewer.
    pub(crate) fn for_resuming(&self, settings: &Settings, until: Position) -> Self {
        let mut script = self.with_settings(settings, None);
        let leaving = Input::Control(Control::Key(Key::ShiftQ));
        script.entries.retain(|(at, it)| *at < until || (*at == until && it.input != leaving));
        // A mouse logs a line at each retrace, but with no button down only its last place counts.
        let is_move = |input: &Input| matches!(input, Input::Control(Control::Pointer(..)));
        let (mut held, mut kept) = (Vec::new(), Vec::new());
        let mut entries = std::mem::take(&mut script.entries).into_iter().peekable();
        while let Some((at, entry)) = entries.next() {
            match entry.input {
                Input::Control(Control::Press(button)) => held.push(button),
                Input::Control(Control::Release(button)) => held.retain(|it| *it != button),
                _ => {}
            }
            let is_passing = is_move(&entry.input)
                && held.is_empty()
                && entries.peek().is_some_and(|(_, next)| is_move(&next.input));
            kept.extend((!is_passing).then_some((at, entry)));
        }
        // Nobody will be there to let these go.
        held.dedup();
        let releases = held.into_iter().map(|button| Input::Control(Control::Release(button)));
        kept.extend(releases.map(|input| (until, super::ScriptEntry { input, line: 0 })));
        Self { entries: kept, ..script }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_what_decides_the_place_and_lets_go_of_the_mouse() {
        let text = "1 pointer 1 1\n2 pointer 2 2\n3 press left\n4 pointer 4 4\n5 pointer 5 5\n\
                    6 language french\n6 key shift-q\n9 release left\n";
        let script = InputScript::parse("a", text).unwrap();
        let kept = script.for_resuming(&Settings::new("tfx"), script.leaving_position().unwrap());
        assert!(kept.to_string().ends_with(
            "default\n2 pointer 2 2\n3 press left\n4 pointer 4 4\n5 pointer 5 5\n\
             6 language french\n6 release left\n"
        ));
    }
}
