//! The one table of variables that serves all graphs.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::mem::discriminant;
use std::sync::Arc;

use super::Warnings;
use crate::formats::graph::Variable;
use crate::{Error, ErrorKind, Result};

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

/// How many values are copied when one that is shared changes.
const PAGE: usize = 128;

/// Values by name in lower case. Clones share the names, and each page of values until it changes,
/// so that keeping or comparing a state costs little however many variables there are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Variables {
    slots: Arc<BTreeMap<String, usize>>,
    pages: Arc<Vec<Arc<Vec<Value>>>>,
}

impl Variables {
    /// Adds those that the table lacks.
    pub(crate) fn declare(&mut self, variables: &[Variable]) {
        for Variable { name, is_text } in variables {
            if self.get(name).is_none() {
                self.insert(name, Value::initial(name, *is_text));
            }
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Value> {
        self.slot(name).map(|slot| self.value(slot))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.slots.iter().map(|(name, &slot)| (name.as_str(), self.value(slot)))
    }

    pub(super) fn number(&self, name: &str) -> Result<u32> {
        match self.get(name) {
            Some(&Value::Number(number)) => Ok(number),
            Some(Value::Text(_)) => {
                Err(Error::script(format!("\"{name}\" is a text, not a number")))
            }
            None => Err(self.unknown(name)),
        }
    }

    pub(super) fn insert(&mut self, name: &str, value: Value) {
        if let Some(slot) = self.slot(name) {
            return self.write(slot, value);
        }
        let (slot, pages) = (self.slots.len(), Arc::make_mut(&mut self.pages));
        Arc::make_mut(&mut self.slots).insert(name.to_ascii_lowercase(), slot);
        pages.resize_with(slot / PAGE + 1, Arc::default);
        Arc::make_mut(&mut pages[slot / PAGE]).push(value);
    }

    pub(super) fn set_from_text(&mut self, name: &str, text: &str) -> Result<()> {
        let value = match self.get(name).ok_or_else(|| self.unknown(name))? {
            Value::Text(_) => Value::Text(text.into()),
            Value::Number(_) => Value::Number(Value::parse_number(text).ok_or_else(|| {
                Error::script(format!("\"{name}\" holds a 32-bit number, which \"{text}\" is not"))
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
        for value in Arc::make_mut(&mut self.pages).iter_mut().flat_map(Arc::make_mut) {
            if let Value::Number(number) = value {
                *number = 0;
            }
        }
    }

    /// Takes the values of an earlier table. Variables that were declared since then start anew.
    pub(super) fn restore(&mut self, earlier: &Self) {
        for (name, &slot) in self.slots.clone().iter() {
            let anew = || Value::initial(name, matches!(self.value(slot), Value::Text(_)));
            self.write(slot, earlier.get(name).cloned().unwrap_or_else(anew));
        }
    }

    /// What `%name` stands for. An unknown variable gives a warning instead.
    pub(super) fn show(&self, name: &str, warnings: &mut Warnings) -> Option<String> {
        if self.get(name).is_none() {
            warnings.push(unknown(&name.to_ascii_lowercase()));
        }
        self.get(name).map(Value::to_string)
    }

    fn slot(&self, name: &str) -> Option<usize> {
        self.slots.get(name).or_else(|| self.slots.get(&name.to_ascii_lowercase())).copied()
    }

    fn value(&self, slot: usize) -> &Value {
        &self.pages[slot / PAGE][slot % PAGE]
    }

    fn write(&mut self, slot: usize, value: Value) {
        Arc::make_mut(&mut Arc::make_mut(&mut self.pages)[slot / PAGE])[slot % PAGE] = value;
    }

    fn unknown(&self, name: &str) -> Error {
        let names: Vec<_> = self.slots.keys().take(100).map(String::as_str).collect();
        let hint = match names[..] {
            [] => "this presentation has no variables".into(),
            _ => format!("the variables are {}", names.join(", ")),
        };
        unknown(name).with_hint(hint)
    }
}

fn unknown(name: &str) -> Error {
    ErrorKind::Missing.error(format!("there is no variable \"{name}\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_copies_one_page_and_leaves_a_clone_as_it_was() {
        let mut before = Variables::default();
        (0..300).for_each(|number| before.insert(&format!("V{number}"), Value::Number(number)));
        let mut after = before.clone();
        after.insert("v200", Value::Number(7));
        assert!((0..300).all(|number| before.number(&format!("v{number}")) == Ok(number)));
        assert_eq!(after.number("V200"), Ok(7));
        let shared = before.pages.iter().zip(&*after.pages).map(|(a, b)| Arc::ptr_eq(a, b));
        assert_eq!(shared.collect::<Vec<_>>(), [true, false, true]);
        after.restore(&before);
        assert_eq!(after, before);
    }
}
