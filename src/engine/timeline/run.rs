//! Feeding a machine from an input log. Straight play and replay both go through here.

use super::InputScript;
use crate::Result;
use crate::engine::machine::{Machine, Request};

/// How far a machine has got through its input log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cursor {
    /// The number of entries applied.
    pub(super) applied: usize,
    /// The `result` line for the next mission.
    pub(super) result: usize,
    /// Whether the log has answered the waiting request.
    pub(super) answered: bool,
}

impl Cursor {
    /// Applies the entries that are due before the machine's next move.
    pub(super) fn catch_up(&mut self, machine: &mut Machine, script: &InputScript) -> Result<()> {
        while let Some((position, entry)) = script.entries.get(self.applied)
            && *position <= machine.position()
        {
            script.apply(entry, machine)?;
            self.answered |= entry.input.is_answer();
            self.applied += 1;
        }
        Ok(())
    }

    /// Makes one move. A mission that the log leaves unanswered takes the next `result` line, if any.
    pub(super) fn advance(&mut self, machine: &mut Machine, script: &InputScript) -> Result<()> {
        self.catch_up(machine, script)?;
        if !self.answered && matches!(machine.request(), Some(Request::Mission(_))) {
            match script.results.get(self.result) {
                Some(result) => {
                    result.iter().try_for_each(|entry| script.apply(entry, machine))?;
                    self.result = (self.result + 1).min(script.results.len() - 1);
                }
                None => machine.answer_as_usual(),
            }
        }
        self.answered = false;
        machine.advance()?;
        if machine.has_ended() {
            // An answer that is left over fails here, as one that came too soon does.
            let mut left = script.entries[self.applied..].iter().map(|(_, entry)| entry);
            left.find(|it| it.input.is_answer()).map_or(Ok(()), |it| script.apply(it, machine))?;
        }
        Ok(())
    }

    /// Whether the log holds nothing more.
    pub(super) fn is_at_end(self, script: &InputScript) -> bool {
        self.applied == script.entries.len()
    }
}
