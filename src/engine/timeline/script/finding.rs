//! What follows from a script's naming its program.

use super::InputScript;
use crate::engine::machine::Settings;
use crate::game::program_name;
use crate::{Error, Result};

impl InputScript {
    /// The settings of a script that names its program, and so needs no others.
    pub(crate) fn settings(&self) -> Result<Settings> {
        let program = self.header.program.as_deref().ok_or_else(|| {
            Error::script(format!("{}: this input script names no program", self.name))
                .with_hint("name the program, and give the script with --input")
        })?;
        let mut settings = Settings::new(program);
        self.configure(&mut settings);
        Ok(settings)
    }

    /// Fails if it names a program other than this.
    pub(crate) fn check_program(&self, program: &str) -> Result<()> {
        match &self.header.program {
            Some(own) if program_name(own) != program_name(program) => {
                Err(Error::script(format!("{}: it is for {own}, not {program}", self.name))
                    .with_hint("give the file in place of the program"))
            }
            _ => Ok(()),
        }
    }
}
