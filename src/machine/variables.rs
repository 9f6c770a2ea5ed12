//! The one table of variables that serves all graphs.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::mem::discriminant;
use std::sync::Arc;

use super::Warnings;
use crate::formats::graph::Variable;
use crate::{Error, Result};

/// What a variable holds. It prints as it does in a caption.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// 32 bits, shown as a signed number.
    Number(u32),
    /// Such as the pilot's name.
    Text(Arc<str>),
}

impl Value {
    /// A text starts as its own name, which is the game's placeholder.
    fn initial(name: &str, is_text: bool) -> Self {
        if is_text { Self::Text(name.to_ascii_uppercase().into()) } else { Self::Number(0) }
    }

    /// Reads a decimal number. Negative ones wrap to 32 bits.
    pub(crate) fn parse_number(text: &str) -> Option<u32> {
        let text = text.trim();
        text.parse().or_else(|_| text.parse().map(i32::cast_unsigned)).ok()
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.cast_signed().fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// Values by name in lower case. Clones share them until one changes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Variables(Arc<BTreeMap<String, Value>>);

impl Variables {
    /// Adds those that the table lacks.
    pub(super) fn declare(&mut self, variables: &[Variable]) {
        for Variable { name, is_text } in variables {
            if self.get(name).is_none() {
                self.insert(name, Value::initial(name, *is_text));
            }
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name).or_else(|| self.0.get(&name.to_ascii_lowercase()))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    pub(super) fn number(&self, name: &str) -> Result<u32> {
        match self.get(name) {
            Some(&Value::Number(number)) => Ok(number),
            Some(Value::Text(_)) => Err(Error::new(format!("\"{name}\" is a text, not a number"))),
            None => Err(self.unknown(name)),
        }
    }

    pub(super) fn insert(&mut self, name: &str, value: Value) {
        Arc::make_mut(&mut self.0).insert(name.to_ascii_lowercase(), value);
    }

    pub(super) fn set_from_text(&mut self, name: &str, text: &str) -> Result<()> {
        let value = match self.get(name).ok_or_else(|| self.unknown(name))? {
            Value::Text(_) => Value::Text(text.into()),
            Value::Number(_) => Value::Number(Value::parse_number(text).ok_or_else(|| {
                Error::new(format!("\"{name}\" holds a 32-bit number, which \"{text}\" is not"))
            })?),
        };
        self.insert(name, value);
        Ok(())
    }

    /// Writes a variable if the table has one of that name and type, as the rest of the game does.
    pub(super) fn overwrite(&mut self, name: &str, value: Value) {
        if self.get(name).is_some_and(|old| discriminant(old) == discriminant(&value)) {
            self.insert(name, value);
        }
    }

    /// Changes a number, if the table has one of that name.
    pub(super) fn update_number(&mut self, name: &str, change: impl FnOnce(u32) -> u32) {
        if let Some(&Value::Number(before)) = self.get(name) {
            self.insert(name, Value::Number(change(before)));
        }
    }

    pub(super) fn zero_numbers(&mut self) {
        for value in Arc::make_mut(&mut self.0).values_mut() {
            if let Value::Number(number) = value {
                *number = 0;
            }
        }
    }

    /// Takes the values of an earlier table. Variables that were declared since then start anew.
    pub(super) fn restore(&mut self, earlier: &Self) {
        for (name, value) in Arc::make_mut(&mut self.0) {
            let anew = || Value::initial(name, matches!(value, Value::Text(_)));
            *value = earlier.get(name).cloned().unwrap_or_else(anew);
        }
    }

    /// What `%name` stands for. An unknown variable gives a warning instead.
    pub(super) fn show(&self, name: &str, warnings: &mut Warnings) -> Option<String> {
        if self.get(name).is_none() {
            warnings.push(self.unknown(&name.to_ascii_lowercase()).message());
        }
        self.get(name).map(Value::to_string)
    }

    fn unknown(&self, name: &str) -> Error {
        let names: Vec<_> = self.0.keys().take(100).map(String::as_str).collect();
        let hint = match names[..] {
            [] => "this presentation has no variables".into(),
            _ => format!("the variables are {}", names.join(", ")),
        };
        Error::new(format!("there is no variable \"{name}\"")).with_hint(hint)
    }
}
