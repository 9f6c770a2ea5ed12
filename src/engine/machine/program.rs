//! A graph being run.

use std::collections::HashSet;
use std::sync::Arc;

use super::Node;
use crate::formats::graph::{Graph, Op, Place, Variable};
use crate::game::program_name;
use crate::{Error, ErrorKind, Game, Result};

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

    pub(super) fn start_at(&mut self, function: Option<&str>, start: Option<Place>) -> Result<()> {
        if let Some(name) = function {
            self.place.function = self.graph.function_named(name).ok_or_else(|| {
                let names: Vec<_> = self.graph.functions.iter().map(|f| f.name.as_str()).collect();
                ErrorKind::Missing
                    .error(format!("{} has no function \"{name}\"", self.program))
                    .with_hint(format!("its functions are {}", names.join(", ")))
            })?;
        }
        start.map_or(Ok(()), |place| self.go_to(place))
    }

    pub(super) fn go_to(&mut self, place: Place) -> Result<()> {
        if self.graph.statement(place).is_none() {
            let node = Node { place, ..self.node() };
            return Err(ErrorKind::Missing.error(format!("there is no statement {node}")));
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

/// Looks for a variable in the graphs that `program` may run, so that it can be set before they load.
pub(super) fn find_declaration(game: &Game, program: &str, name: &str) -> Option<Variable> {
    with_those_it_runs(game, program).find_map(|(_, graph)| {
        graph.variables.iter().find(|known| known.name.eq_ignore_ascii_case(name)).cloned()
    })
}

/// A program, and each one that it may run at any remove, leaving out those that cannot be read.
pub(crate) fn with_those_it_runs(
    game: &Game,
    program: &str,
) -> impl Iterator<Item = (String, Arc<Graph>)> {
    let mut waiting = vec![program_name(program)];
    let mut seen: HashSet<_> = waiting.iter().cloned().collect();
    let programs = std::iter::from_fn(move || {
        let program = waiting.pop()?;
        let graph = game.graph(&program).ok();
        for (_, statement) in graph.iter().flat_map(|graph| graph.statements()) {
            if let Op::Run(nested) = &statement.op
                && seen.insert(program_name(nested))
            {
                waiting.push(program_name(nested));
            }
        }
        Some(graph.map(|graph| (program, graph)))
    });
    programs.flatten()
}
