//! Following a graph's flow without showing its scenes, in no time.

use super::{Machine, Runner};
use crate::Result;

impl Machine {
    /// Runs one statement as if the viewer had skipped, or leaves what is on show.
    /// A menu stays open until it has a choice.
    pub(crate) fn skim(&mut self) -> Result<()> {
        self.events.clear();
        (self.request, self.statements_in_step) = (None, 0);
        match &self.runner {
            _ if self.has_ended() || self.offers_a_menu() => {}
            Runner::Statements => {
                self.world.skipped = true;
                self.execute_statement()?;
            }
            _ => self.back_to_statements(),
        }
        Ok(())
    }

    /// Skims past any waiting request, until the next, a menu, the end, or the end of `budget`.
    pub(crate) fn run_to_choice(&mut self, budget: &mut u64) -> Result<()> {
        while *budget > 0 && !self.has_ended() && !self.offers_a_menu() {
            *budget -= 1;
            self.skim()?;
            if self.request.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// Chooses a box of the open menu, by its number, and closes the menu at once.
    pub(crate) fn choose(&mut self, box_number: usize) {
        if let Runner::Menu(menu) = &mut self.runner {
            menu.choose(box_number, &mut self.world.variables);
            self.back_to_statements();
        }
    }

    fn offers_a_menu(&self) -> bool {
        matches!(&self.runner, Runner::Menu(menu) if !menu.has_choice())
    }
}
