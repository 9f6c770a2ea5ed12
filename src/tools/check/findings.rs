//! The faults and notes of a check.

use std::collections::HashSet;
use std::fmt::Display;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Severity {
    /// The copy is damaged, or the player is wrong about it.
    Fault,
    /// Worth knowing, but no reason to fail.
    Note,
}

/// Messages in the order in which they were found, each once.
#[derive(Default)]
pub(super) struct CheckFindings {
    list: Vec<(Severity, String)>,
    seen: HashSet<String>,
    /// The resources that were found wanting, in lower case.
    pub(super) subjects: HashSet<String>,
}

impl CheckFindings {
    pub(super) fn add(&mut self, severity: Severity, message: impl Display) {
        let message = message.to_string();
        if self.seen.insert(message.clone()) {
            self.list.push((severity, message));
        }
    }

    /// Adds a message with the first circumstance that gave it.
    pub(super) fn add_with(&mut self, severity: Severity, message: String, when: impl Display) {
        if self.seen.insert(message.clone()) {
            self.list.push((severity, format!("{message} ({when})")));
        }
    }

    /// Adds what is wrong with a resource.
    pub(super) fn add_about(
        &mut self,
        severity: Severity,
        name: impl Display,
        cause: impl Display,
    ) {
        self.subjects.insert(name.to_string().to_lowercase());
        self.add(severity, format_args!("{name}: {cause}"));
    }

    pub(super) fn of(&self, severity: Severity) -> Vec<&str> {
        self.list.iter().filter(|it| it.0 == severity).map(|(_, message)| &**message).collect()
    }
}
