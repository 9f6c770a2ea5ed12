//! Saved pilots (`TFXSAV.n`), as in `docs/formats/campaign.md`, section 5.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::graph::{Graph, Place};
use super::{FormatError, Reader, cp437};

/// The original's storage for pending calls.
pub(crate) const DEEPEST_CALL: usize = 100;
/// The game always saves this many variables, used or not.
const SLOTS: usize = 30;
const TEXT_SIZE: usize = 21;
const NO_FUNCTION: usize = 0xffff;

/// A career: every shared variable, and where in the game's main graph it was saved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedPilot {
    /// By name, in lower case.
    pub texts: BTreeMap<String, String>,
    /// By name, in lower case.
    pub numbers: BTreeMap<String, u32>,
    /// The calls that had yet to return, oldest first.
    pub calls: Vec<Place>,
    /// The statement that saved it. A log has none.
    pub place: Option<Place>,
}

impl SavedPilot {
    /// The file holds no names, so it takes the main graph of the game that wrote it.
    pub fn parse(bytes: &[u8], main: &Graph) -> Result<Self, FormatError> {
        let (mut reader, mut pilot) = (Reader::new(bytes), Self::default());
        for variable in &main.variables {
            let (name, start) = (variable.name.to_ascii_lowercase(), reader.position());
            if variable.is_text {
                let text = cp437::until_nul(reader.take(TEXT_SIZE)?);
                if text.len() == TEXT_SIZE {
                    return Err(FormatError::at(start, format_args!("{name} has no end")));
                }
                pilot.texts.insert(name, cp437::decode(text));
            } else {
                pilot.numbers.insert(name, reader.u32()?);
            }
        }
        reader.skip(4 * SLOTS.saturating_sub(main.variables.len()));
        let depth = usize::from(reader.u16()?);
        let length = reader.position() + 4 * (depth + 1);
        if bytes.len() != length {
            return Err(FormatError::invalid(format_args!(
                "it has {} bytes, where a pilot of this game with {depth} pending calls has {length}",
                bytes.len()
            )));
        }
        let mut place = || -> Result<_, FormatError> {
            Ok(Place { function: reader.u16()?.into(), statement: reader.u16()?.into() })
        };
        pilot.calls = (0..depth).map(|_| place()).collect::<Result<_, _>>()?;
        pilot.place = Some(place()?).filter(|place| place.function != NO_FUNCTION);
        pilot.check_places(main)?;
        Ok(pilot)
    }

    /// Whether it can be resumed in `main`.
    pub(crate) fn check_places(&self, main: &Graph) -> Result<(), FormatError> {
        if self.calls.len() > DEEPEST_CALL {
            let cause = format!("it has more than {DEEPEST_CALL} pending calls");
            return Err(FormatError::invalid(cause));
        }
        match self.calls.iter().chain(&self.place).find(|&&it| main.statement(it).is_none()) {
            Some(place) => Err(FormatError::invalid(format_args!(
                "it refers to statement {place}, which this game does not have"
            ))),
            None => Ok(()),
        }
    }

    /// A number, by its name in lower case.
    pub fn number(&self, name: &str) -> Option<u32> {
        self.numbers.get(name).copied()
    }

    /// A text, by its name in lower case.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.texts.get(name).map(String::as_str)
    }
}
