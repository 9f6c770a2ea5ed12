//! Follows every way through a program, without playing it.
//!
//! Both arms of every branch are taken, so what holds on all ways holds in any run. A call is
//! worked out once for each state in which it is entered, which keeps recursion finite and returns
//! exact.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

use crate::engine::machine::Activation;
use crate::formats::Graph;
use crate::formats::graph::{Branch, Op, Place};
use crate::game::{Game, program_name};

/// Far above the real game, whose 1,173 statements meet a few states each.
const MAX_VISITS: usize = 1_000_000;

/// A statement that some way reaches.
pub(super) struct Site<'a> {
    pub(super) program: &'a Arc<str>,
    pub(super) graph: &'a Graph,
    pub(super) place: Place,
    pub(super) op: &'a Op,
    /// Whether the way came from another function or graph.
    pub(super) entered: bool,
}

/// What a way carries along.
pub(super) trait FlowState: Copy + Eq + Hash {}
impl<S: Copy + Eq + Hash> FlowState for S {}

/// Calls `visit` for each statement and state that can follow from the innermost place of `stack`.
/// It gives the state after the statement, or `None` to end that way. Returns whether all ways were
/// followed, which a graph built to defeat this could prevent.
pub(super) fn explore<S: FlowState>(
    game: &Game,
    stack: &[Activation],
    state: S,
    mut visit: impl FnMut(&Site, S) -> Option<S>,
) -> bool {
    let mut flow = Flow::new(game);
    flow.resume(stack, state);
    while let Some(way) = flow.pending.pop() {
        if flow.seen.len() > MAX_VISITS {
            return false;
        }
        let (program, graph) = flow.graphs[flow.contexts[way.context].graph].clone();
        let Some(statement) = graph.statement(way.place) else {
            flow.leave(way.context, FlowExit::End, way.state);
            continue;
        };
        let FlowPath { place, entered, .. } = way;
        let site = Site { program: &program, graph: &graph, place, op: &statement.op, entered };
        if let Some(state) = visit(&site, way.state) {
            flow.go_on(FlowPath { state, ..way }, &statement.op);
        }
    }
    true
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FlowPath<S> {
    context: usize,
    place: Place,
    state: S,
    entered: bool,
}

/// How a call or a graph was left: by a return, or by running off the end of a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum FlowExit {
    Return,
    End,
}

/// A statement that waits for a context to be left in the way that it expects.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Caller {
    context: usize,
    place: Place,
    awaits: FlowExit,
}

/// A call or a run of a graph, entered in one state.
struct Context<S> {
    graph: usize,
    callers: HashSet<Caller>,
    exits: HashSet<(FlowExit, S)>,
}

struct Flow<'a, S> {
    game: &'a Game,
    graphs: Vec<(Arc<str>, Arc<Graph>)>,
    graphs_by_name: HashMap<String, Option<usize>>,
    contexts: Vec<Context<S>>,
    contexts_by_entry: HashMap<(usize, Place, S), usize>,
    pending: Vec<FlowPath<S>>,
    seen: HashSet<FlowPath<S>>,
}

impl<'a, S: FlowState> Flow<'a, S> {
    fn new(game: &'a Game) -> Self {
        Self {
            game,
            graphs: Vec::new(),
            graphs_by_name: HashMap::new(),
            contexts: Vec::new(),
            contexts_by_entry: HashMap::new(),
            pending: Vec::new(),
            seen: HashSet::new(),
        }
    }

    fn resume(&mut self, stack: &[Activation], state: S) {
        let mut caller = None;
        for Activation { program, calls, place, .. } in stack {
            let Some(graph) = self.load(program) else { return };
            let calls = calls.iter().map(|&call| (call, FlowExit::Return));
            for (place, awaits) in calls.chain([(*place, FlowExit::End)]) {
                let context = self.new_context(graph);
                self.contexts[context].callers.extend(caller);
                caller = Some(Caller { context, place, awaits });
            }
        }
        if let Some(Caller { context, place, .. }) = caller {
            self.reach(FlowPath { context, place, state, entered: true });
        }
    }

    fn go_on(&mut self, way: FlowPath<S>, op: &Op) {
        let FlowPath { context, place, state, .. } = way;
        let next = FlowPath { place: place.next(), entered: false, ..way };
        match *op {
            Op::Branch(Branch { test, call, target }) => {
                if call {
                    let caller = Caller { context, place, awaits: FlowExit::Return };
                    self.enter(self.contexts[context].graph, target, state, caller);
                } else {
                    let entered = target.function != place.function;
                    self.reach(FlowPath { place: target, entered, ..way });
                }
                if test.is_some() {
                    self.reach(next);
                }
            }
            Op::Run(ref name) => {
                if let Some(graph) = self.load(name) {
                    let caller = Caller { context, place, awaits: FlowExit::End };
                    self.enter(graph, Place::default(), state, caller);
                }
            }
            Op::Return => self.leave(context, FlowExit::Return, state),
            Op::Quit => {}
            _ => self.reach(next),
        }
    }

    fn enter(&mut self, graph: usize, place: Place, state: S, caller: Caller) {
        let known = self.contexts_by_entry.get(&(graph, place, state)).copied();
        let context = known.unwrap_or_else(|| self.new_context(graph));
        self.contexts_by_entry.insert((graph, place, state), context);
        self.reach(FlowPath { context, place, state, entered: true });
        if self.contexts[context].callers.insert(caller) {
            let exits = self.contexts[context].exits.iter();
            self.hand_back(exits.map(|&(exit, state)| (caller, exit, state)).collect());
        }
    }

    fn leave(&mut self, context: usize, exit: FlowExit, state: S) {
        let arrivals = self.note_exit(context, exit, state);
        self.hand_back(arrivals);
    }

    /// The callers that have yet to hear of this exit.
    fn note_exit(
        &mut self,
        context: usize,
        exit: FlowExit,
        state: S,
    ) -> Vec<(Caller, FlowExit, S)> {
        let Context { callers, exits, .. } = &mut self.contexts[context];
        let is_new = exits.insert((exit, state));
        callers.iter().filter(|_| is_new).map(|&caller| (caller, exit, state)).collect()
    }

    fn hand_back(&mut self, mut arrivals: Vec<(Caller, FlowExit, S)>) {
        while let Some((Caller { context, place, awaits }, exit, state)) = arrivals.pop() {
            if exit == awaits {
                self.reach(FlowPath { context, place: place.next(), state, entered: false });
            } else if exit == FlowExit::End {
                // Running off a function ends its graph, whatever calls are pending.
                arrivals.extend(self.note_exit(context, exit, state));
            }
        }
    }

    fn reach(&mut self, way: FlowPath<S>) {
        if self.seen.insert(way) {
            self.pending.push(way);
        }
    }

    fn new_context(&mut self, graph: usize) -> usize {
        self.contexts.push(Context { graph, callers: HashSet::new(), exits: HashSet::new() });
        self.contexts.len() - 1
    }

    /// A graph that cannot be loaded ends playback, and so the ways that lead to it.
    fn load(&mut self, name: &str) -> Option<usize> {
        *self.graphs_by_name.entry(program_name(name)).or_insert_with_key(|name| {
            self.graphs.push((name.as_str().into(), self.game.graph(name).ok()?));
            Some(self.graphs.len() - 1)
        })
    }
}

/// The stack of a program that is started at `place` with no caller. Empty if it cannot be loaded.
pub(super) fn alone(game: &Game, program: &str, place: Place) -> Vec<Activation> {
    let program: Arc<str> = program_name(program).into();
    Vec::from_iter(game.graph(&program).map(|graph| Activation {
        program,
        graph,
        place,
        calls: Vec::new(),
    }))
}
