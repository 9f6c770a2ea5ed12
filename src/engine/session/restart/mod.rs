//! Going on from the same scene with another language, another music device or a rebuilt game.

#[cfg(test)]
mod tests;

use super::{Afterwards, Budget, Notice, Session, SessionState};
use crate::engine::sound::MusicDevice;
use crate::engine::timeline::Input;
use crate::{Game, Result};

impl Session {
    /// Plays the run again up to where it is, with the viewer's input so far, and goes on from there.
    /// This takes as long as a seek from the start.
    ///
    /// With the same game, nothing but the music changes. In a `rebuilt` one it comes to the same
    /// scene, wherever that now is. If that fails, the old game plays on, with a [`Notice`].
    pub fn restart(&mut self, rebuilt: Option<&Game>, device: MusicDevice) {
        while matches!(self.state, SessionState::Searching { .. }) {
            self.search_on(Budget(u32::MAX));
        }
        if let Err(error) = self.try_restart(rebuilt, device) {
            self.notices.push(Notice::Refused(error));
            if rebuilt.is_some() {
                self.restart(None, device);
            }
        }
    }

    fn try_restart(&mut self, rebuilt: Option<&Game>, device: MusicDevice) -> Result<()> {
        self.input.before_seek(&mut self.timeline)?;
        self.timeline = match rebuilt {
            Some(game) => self.timeline.in_game(game, device)?,
            None => self.timeline.with_device(device)?,
        };
        self.keep_language()?;
        self.follow_jump();
        // The time that this took is not to be made up.
        let wish = self.wish();
        self.settle(Afterwards::Pause);
        self.settle(wish);
        Ok(())
    }

    /// Logs the viewer's language wherever the machine has another, as after a seek back past the
    /// change. Input that is still to come would be lost by that, so it first replays as it was seen.
    pub(super) fn keep_language(&mut self) -> Result<()> {
        let differs = |it: &_| *it != self.machine().language();
        match self.language.filter(differs).filter(|_| !self.timeline.has_choices_ahead()) {
            Some(language) => self.timeline.input(Input::Language(language)),
            None => Ok(()),
        }
    }
}
