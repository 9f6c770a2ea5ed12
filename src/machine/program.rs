//! A graph being run.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Node, Settings};
use crate::formats::graph::{Graph, Op, Place, Variable};
use crate::game::program_name;
use crate::{Error, Game, Result};

/// One running graph, with its own call stack.
#[derive(Clone, Debug)]
pub(crate) struct Activation {
    pub(crate) program: Arc<str>,
    pub(crate) graph: Arc<Graph>,
    /// The scene, menu or nested graph that is running, or else the statement that is next.
    pub(crate) place: Place,
    /// The calls that have yet to return, outermost first.
    pub(crate) calls: Vec<Place>,
}

impl Activation {
    pub(super) fn load(game: &Game, name: &str) -> Result<Self> {
        let (program, graph) = (program_name(name).into(), game.graph(name)?);
        Ok(Self { program, graph, place: Place::default(), calls: Vec::new() })
    }

    pub(super) fn start_at(&mut self, settings: &Settings) -> Result<()> {
        if let Some(name) = &settings.function {
            self.place.function = self.graph.function_named(name).ok_or_else(|| {
                let names: Vec<_> = self.graph.functions.iter().map(|f| f.name.as_str()).collect();
                Error::new(format!("{} has no function \"{name}\"", self.program))
                    .with_hint(format!("its functions are {}", names.join(", ")))
            })?;
        }
        settings.start.map_or(Ok(()), |place| self.go_to(place))
    }

    pub(super) fn go_to(&mut self, place: Place) -> Result<()> {
        if self.graph.statement(place).is_none() {
            let node = Node { place, ..self.node() };
            return Err(Error::new(format!("there is no statement {node}")));
        }
        self.place = place;
        Ok(())
    }

    pub(super) fn go_on(&mut self) {
        self.place = self.place.next();
    }

    pub(crate) fn node(&self) -> Node {
        Node { program: self.program.clone(), place: self.place }
    }

    /// Puts the graph, function and statement before an error's cause.
    pub(super) fn locate(&self, error: Error) -> Error {
        let function = self.graph.functions.get(self.place.function);
        let name = function.map_or("", |function| &function.name);
        error.within(format!("{} (function {name})", self.node()))
    }
}

/// Looks for a variable in the graphs that `root` may run, so that it can be set before they load.
pub(super) fn find_declaration(game: &Game, root: &Arc<Graph>, name: &str) -> Option<Variable> {
    let mut seen = HashSet::new();
    let mut waiting = vec![root.clone()];
    while let Some(graph) = waiting.pop() {
        let mut declared = graph.variables.iter();
        if let Some(variable) = declared.find(|known| known.name.eq_ignore_ascii_case(name)) {
            return Some(variable.clone());
        }
        for (_, statement) in graph.statements() {
            if let Op::Run(nested) = &statement.op
                && seen.insert(program_name(nested))
            {
                waiting.extend(game.graph(nested));
            }
        }
    }
    None
}
