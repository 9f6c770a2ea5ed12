//! The names of the resources that statements ask for.

use crate::formats::graph::{Caption, Op};

/// A program's name as a trace gives it: in lower case, without `.par`.
pub(crate) fn program_name(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    name.strip_suffix(".par").unwrap_or(&name).into()
}

pub(crate) fn program_file(name: &str) -> String {
    program_name(name) + ".par"
}

pub(crate) fn menu_file(name: &str) -> String {
    format!("lev\\{name}.opt")
}

/// The picture, menu or graph that a statement loads.
pub(crate) fn resource_of(op: &Op) -> Option<String> {
    match op {
        Op::Scene(scene) => scene.backdrop.resource(),
        Op::Menu(name) => Some(menu_file(name)),
        Op::Run(name) => Some(program_file(name)),
        _ => None,
    }
}

/// The file, in each language's folder, that takes the place of a statement's caption.
pub(crate) fn briefing_of(op: &Op) -> Option<String> {
    let Op::Scene(scene) = op else { return None };
    Caption::external_file(&scene.caption.as_ref()?.text)
}
