//! Steps and breakpoints: the kinds of move that a search can stop at.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use super::Onset;
use crate::engine::machine::{Machine, Node, Phase, Position, Retrace, Value, Variables};
use crate::formats::graph::Op;

/// Which way in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Towards the start.
    Back,
    /// Towards the end.
    Forward,
}

/// Where a search stops.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Goal {
    /// The end of a retrace.
    Retrace,
    /// A new frame of an animation, or a new scene.
    Frame,
    /// Just before any statement.
    Statement,
    /// The first retrace of a scene or a menu.
    Scene,
    /// Just before a statement that is not inside a call made from here.
    Over,
    /// Just before a statement of a caller.
    Out,
    /// Any of these.
    Breakpoints(Vec<Breakpoint>),
}

/// Where a debugger stops.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Breakpoint {
    /// Just before this statement runs.
    Statement(Node),
    /// When this retrace is complete.
    Retrace(Retrace),
    /// When this variable has changed.
    Change(String),
    /// When this has become true of a variable.
    Condition(String, Relation, Value),
    /// Just before any statement that starts this.
    Onset(Onset),
}

/// How a variable compares with a value. Numbers are signed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Relation {
    symbol: &'static str,
    accepts: &'static [Ordering],
}

impl Relation {
    /// Longer symbols come before those that they start with.
    pub const ALL: [Self; 7] = [
        Self { symbol: "==", accepts: &[Ordering::Equal] },
        Self { symbol: "!=", accepts: &[Ordering::Less, Ordering::Greater] },
        Self { symbol: "<=", accepts: &[Ordering::Less, Ordering::Equal] },
        Self { symbol: ">=", accepts: &[Ordering::Greater, Ordering::Equal] },
        Self { symbol: "<", accepts: &[Ordering::Less] },
        Self { symbol: ">", accepts: &[Ordering::Greater] },
        Self { symbol: "=", accepts: &[Ordering::Equal] },
    ];

    /// Such as `>=`.
    pub fn symbol(self) -> &'static str {
        self.symbol
    }

    fn holds(self, left: Option<&Value>, right: &Value) -> bool {
        self.accepts.contains(&match (left, right) {
            (Some(Value::Number(a)), Value::Number(b)) => a.cast_signed().cmp(&b.cast_signed()),
            (Some(Value::Text(a)), Value::Text(b)) => a.cmp(b),
            _ => return false,
        })
    }
}

/// As much of a machine as a search looks at.
pub(crate) struct Observation {
    position: Position,
    /// The statement that the next move runs, if it runs one.
    next_statement: Option<Node>,
    /// What that statement starts.
    onset: Option<Onset>,
    /// Pending calls and nested graphs.
    pub(super) depth: usize,
    scenes_started: u64,
    frame: Option<(usize, usize)>,
    variables: Variables,
}

impl Observation {
    pub(crate) fn of(machine: &Machine) -> Self {
        let current = machine.innermost();
        let next = current.graph.statement(current.place).map(|statement| &statement.op);
        let next = next.filter(|_| machine.phase() == Phase::Statements);
        let takes_effect = |op: &&Op| !machine.is_skipping() || !matches!(op, Op::Scene(_));
        Self {
            position: machine.position(),
            next_statement: next.map(|_| current.node()),
            onset: next.filter(takes_effect).and_then(|op| Onset::of(op, machine)),
            depth: machine.graphs().iter().map(|graph| 1 + graph.calls.len()).sum(),
            scenes_started: machine.scenes_started(),
            frame: machine.scene().and_then(|scene| scene.frame()),
            variables: machine.variables().clone(),
        }
    }
}

impl Breakpoint {
    /// Whether it stops a machine that has come here by no move.
    pub(crate) fn is_at(&self, machine: &Machine) -> bool {
        let here = Observation::of(machine);
        self.is_hit(&here, &here)
    }

    /// Whether the move between two observations stops here.
    pub(crate) fn is_hit(&self, before: &Observation, after: &Observation) -> bool {
        match self {
            Self::Statement(node) => after.next_statement.as_ref() == Some(node),
            Self::Onset(onset) => after.onset.as_ref().is_some_and(|started| onset.covers(started)),
            Self::Retrace(retrace) => after.position == Position::end_of(*retrace),
            Self::Change(name) => before.variables.get(name) != after.variables.get(name),
            Self::Condition(name, relation, value) => {
                let holds = |at: &Observation| relation.holds(at.variables.get(name), value);
                holds(after) && !holds(before)
            }
        }
    }
}

impl Display for Breakpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Statement(node) => write!(f, "statement {node}"),
            Self::Retrace(retrace) => write!(f, "retrace {retrace}"),
            Self::Onset(onset) => onset.fmt(f),
            Self::Change(name) => write!(f, "{name} changes"),
            Self::Condition(name, relation, value) => {
                write!(f, "{name} {} {value}", relation.symbol)
            }
        }
    }
}

impl Goal {
    pub(super) fn is_met(
        &self,
        start_depth: usize,
        before: &Observation,
        after: &Observation,
    ) -> bool {
        let is_new_scene = before.scenes_started != after.scenes_started;
        let is_at_statement = after.next_statement.is_some();
        match self {
            Self::Retrace => after.position.moves == 0,
            Self::Frame => is_new_scene || (after.frame.is_some() && before.frame != after.frame),
            Self::Statement => is_at_statement,
            Self::Scene => is_new_scene,
            Self::Over => is_at_statement && after.depth <= start_depth,
            Self::Out => is_at_statement && after.depth < start_depth,
            Self::Breakpoints(all) => all.iter().any(|breakpoint| breakpoint.is_hit(before, after)),
        }
    }

    /// Whether time alone can meet it, so that a menu's wait is no reason to give up.
    pub(super) fn is_ahead_in_time(&self, position: Position) -> bool {
        match self {
            Self::Retrace => true,
            Self::Breakpoints(all) => all
                .iter()
                .any(|it| matches!(it, Breakpoint::Retrace(at) if *at >= position.retrace)),
            _ => false,
        }
    }
}
