//! The effect of each statement.

use super::menu::OpenMenu;
use super::{
    Activation, Event, Locale, Machine, Request, Runner, RunningScene, Value, World, is_mission,
};
use crate::formats::graph::{Branch, Graph, Op, Place};
use crate::formats::pilot::DEEPEST_CALL;
use crate::{Error, ErrorKind, Result};

const DEEPEST_GRAPH: usize = 32;
const MOST_STATEMENTS_IN_A_STEP: u32 = 65_536;

impl Machine {
    /// Makes a machine that has yet to move play one statement of its graph, and then end.
    pub(crate) fn confine_to(&mut self, place: Place, language: Locale) -> Result<()> {
        self.jump(place)?;
        (self.last_statement, self.world.language) = (Some(place), language);
        Ok(())
    }

    pub(super) fn execute_statement(&mut self) -> Result<()> {
        let Activation { graph, place, .. } = self.innermost();
        let (graph, place) = (graph.clone(), *place);
        let is_outermost = self.graphs.len() == 1;
        let is_past_last = is_outermost && self.last_statement.is_some_and(|at| at.next() == place);
        match graph.statement(place) {
            _ if self.world.quit || is_past_last => self.end(),
            Some(statement) if self.needs_attendance(&statement.op) => self.end(),
            Some(statement) => {
                self.execute(&graph, &statement.op)
                    .map_err(|error| self.innermost().locate(error))?;
                self.statements_in_step += 1;
            }
            // Running off a function ends its graph, whatever calls are pending.
            None if is_outermost => self.end(),
            None => {
                self.graphs.pop();
                self.innermost_mut().go_on();
            }
        }
        Ok(())
    }

    fn execute(&mut self, graph: &Graph, op: &Op) -> Result<()> {
        if self.statements_in_step == MOST_STATEMENTS_IN_A_STEP {
            return Err(ErrorKind::Limit
                .error("65,536 statements ran in one retrace: the graph never ends"));
        }
        self.world.controls.latch = None;
        match op {
            Op::Scene(_) if self.world.skipped => {}
            Op::Scene(_) => return self.load_scene(),
            Op::Menu(name) => return self.open_menu(name),
            Op::Branch(branch) => return self.branch(graph, branch),
            Op::Run(name) => return self.run_graph(name),
            Op::Return => {
                let current = self.innermost_mut();
                let call = current.calls.pop();
                current.place = call.ok_or_else(|| Error::script("a return with no caller"))?;
            }
            Op::Assign(assignment) if !assignment.has_effect() => {}
            Op::Assign(assignment) => {
                let name = &graph.variables[assignment.variable].name;
                let value = assignment.apply(self.world.variables.number(name)?);
                self.world.variables.insert(name, Value::Number(value));
            }
            Op::ResetSkip => self.world.skipped = false,
            Op::Audio(audio) => self.events.push(Event::Audio(*audio)),
            Op::Launch(name) => self.launch(name),
            Op::Planner { name, mode } => {
                self.hand_over(Event::Planner(name.clone(), *mode), Request::Route(name.clone()));
            }
            Op::Condition(_) | Op::Ultra(_) => {
                self.events.push(Event::Unsupported(op.type_number()))
            }
            Op::Quit => {
                self.events.push(Event::Quit);
                self.end();
                return Ok(());
            }
        }
        self.innermost_mut().go_on();
        Ok(())
    }

    fn end(&mut self) {
        self.events.push(Event::End);
        self.runner = Runner::Ended;
    }

    fn branch(&mut self, graph: &Graph, branch: &Branch) -> Result<()> {
        if let Some(test) = branch.test {
            if test.comparison != 0 {
                return Err(ErrorKind::Unsupported
                    .error(format!("comparison {} is not known", test.comparison)));
            }
            if self.world.variables.number(&graph.variables[test.variable].name)? != test.value {
                self.innermost_mut().go_on();
                return Ok(());
            }
        }
        let current = self.innermost_mut();
        if branch.call {
            if current.calls.len() == DEEPEST_CALL {
                return Err(
                    ErrorKind::Limit.error(format!("calls are nested deeper than {DEEPEST_CALL}"))
                );
            }
            current.calls.push(current.place);
        }
        current.place = branch.target;
        if self.is_starting_over() {
            self.end();
        }
        Ok(())
    }

    fn run_graph(&mut self, name: &str) -> Result<()> {
        if self.graphs.len() == DEEPEST_GRAPH {
            return Err(
                ErrorKind::Limit.error(format!("graphs are nested deeper than {DEEPEST_GRAPH}"))
            );
        }
        let nested = match Activation::load(self.game(), name) {
            // A story is worth watching without one of its interludes.
            Err(error) if self.is_unattended() => {
                self.world.or_warn::<()>(Err(error), "the story goes on without it")?;
                self.innermost_mut().go_on();
                return Ok(());
            }
            loaded => loaded?,
        };
        self.world.variables.declare(&nested.graph.variables);
        self.graphs.push(nested);
        Ok(())
    }

    fn launch(&mut self, name: &str) {
        let World { variables, warnings, .. } = &mut self.world;
        let value = name.strip_prefix('%').and_then(|variable| variables.show(variable, warnings));
        let name = value.unwrap_or_else(|| name.into());
        self.run_command(&name);
        let request = if is_mission(&name) { Request::Mission } else { Request::Command };
        self.hand_over(Event::Launch(name.clone()), request(name));
    }

    fn hand_over(&mut self, event: Event, request: Request) {
        self.events.push(event);
        self.request = Some(request);
        self.world.skipped = false;
    }

    fn open_menu(&mut self, name: &str) -> Result<()> {
        self.runner = Runner::Menu(OpenMenu::open(name, &mut self.world)?);
        self.scenes_started += 1;
        self.events.push(Event::Menu(name.into()));
        Ok(())
    }

    fn load_scene(&mut self) -> Result<()> {
        match self.timing.take_pause(&self.innermost().node()) {
            0 => return self.start_scene(),
            left => self.runner = Runner::Loading { left },
        }
        Ok(())
    }

    /// Starts the scene at the current place, or passes over it if its picture cannot be had.
    pub(super) fn start_scene(&mut self) -> Result<()> {
        let Activation { graph, place, .. } = self.innermost();
        let (graph, place) = (graph.clone(), *place);
        let started = match graph.statement(place).map(|statement| &statement.op) {
            Some(Op::Scene(scene)) => RunningScene::start(scene, &mut self.world)?,
            _ => None,
        };
        match started {
            Some(scene) => {
                self.runner = Runner::Scene(scene);
                self.scenes_started += 1;
            }
            None => self.back_to_statements(),
        }
        Ok(())
    }
}
