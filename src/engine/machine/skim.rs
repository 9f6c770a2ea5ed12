//! Following a graph's flow without showing its scenes, in no time.

use super::{Machine, Stage};
use crate::Result;

impl Machine {
    /// Runs one statement as if the viewer had skipped, or leaves what is on show.
    /// A menu stays open until it has a choice.
    pub(crate) fn skim(&mut self) -> Result<()> {
        self.events.clear();
        (self.request, self.statements_in_step) = (None, 0);
        match &self.stage {
            _ if self.has_ended() || self.offers_a_menu() => {}
            Stage::Statements => {
                self.world.skipped = true;
                self.execute_statement()?;
            }
            _ => self.leave_stage(),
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
        if let Stage::Menu(menu) = &mut self.stage {
            menu.choose(box_number, &mut self.world.variables);
            self.leave_stage();
        }
    }

    fn offers_a_menu(&self) -> bool {
        matches!(&self.stage, Stage::Menu(menu) if !menu.has_choice())
    }
}
