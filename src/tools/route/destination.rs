//! Where a route is to lead.

use std::collections::BTreeSet;

use crate::engine::machine::{Machine, Node, Phase, with_those_it_runs};
use crate::engine::timeline::{Onset, statement_named};
use crate::formats::graph::Op;
use crate::tools::catalogue::references;
use crate::{Game, Result};

/// Any of some statements, or a launch.
#[derive(Default)]
pub(super) struct Destination {
    pub(super) nodes: BTreeSet<Node>,
    /// A launch's name is known only as it runs.
    launch: Option<Onset>,
}

impl Destination {
    /// Reads a statement, a program, a function of the first graph, a launch or a resource's name.
    pub(super) fn parse(text: &str, start: &Machine) -> Result<Self> {
        let (game, first, text) = (start.game(), start.innermost(), text.trim());
        let at =
            |text: &str| Ok(Self { nodes: [statement_named(game, text)?].into(), launch: None });
        if text.contains(':') || game.graph(text).is_ok() {
            return at(text);
        } else if first.graph.function_named(text).is_some() {
            return at(&format!("{}:{text}", first.program));
        }
        let graphs: Vec<_> = with_those_it_runs(game, &first.program).collect();
        let mut nodes = BTreeSet::new();
        match Onset::parse(text, game) {
            Ok(launch @ Onset::Launch(_)) => return Ok(Self { nodes, launch: Some(launch) }),
            Ok(onset) => {
                for (program, graph) in &graphs {
                    let starts = graph
                        .statements()
                        .filter(|(_, it)| Onset::of(&it.op, start).as_ref() == Some(&onset));
                    nodes.extend(
                        starts.map(|(place, _)| Node { program: program.as_str().into(), place }),
                    );
                }
            }
            Err(error) => {
                let programs: Vec<_> = graphs.into_iter().map(|(program, _)| program).collect();
                nodes = users(game, &programs, text).ok_or_else(|| {
                    error.with_hint("a target is PROGRAM:FUNCTION[:STATEMENT], a resource's name, or a launch such as \"launch 401\"")
                })?;
            }
        }
        Ok(Self { nodes, launch: None })
    }

    /// Whether the machine's next move runs it.
    pub(super) fn is_next(&self, machine: &Machine) -> bool {
        let current = machine.innermost();
        let is_launch = |wanted: &Onset| match current.graph.statement(current.place) {
            Some(next) if matches!(next.op, Op::Launch(_)) => {
                Onset::of(&next.op, machine).is_some_and(|it| wanted.covers(&it))
            }
            _ => false,
        };
        machine.phase() == Phase::Statements
            && (self.nodes.contains(&current.node()) || self.launch.as_ref().is_some_and(is_launch))
    }
}

/// The statements that use a menu, a briefing or any other resource, named with or without its
/// folder and extension. None if there is no such thing.
fn users(game: &Game, programs: &[String], name: &str) -> Option<BTreeSet<Node>> {
    let name = name.to_ascii_lowercase().replace('/', "\\");
    let is_meant = |path: &str| {
        let file = path.rsplit('\\').next().unwrap_or(path);
        [Some(path), Some(file), file.split('.').next()].contains(&Some(&name))
    };
    let all = references::of(game, programs).into_iter();
    let nodes: BTreeSet<_> = all.filter(|(path, _)| is_meant(path)).flat_map(|it| it.1).collect();
    (!nodes.is_empty() || matches!(game.read(&name), Ok(Some(_)))).then_some(nodes)
}
