//! The deterministic core: a game's graphs as a state machine over a screen and a DAC.
//!
//! A [`Machine`] counts time in integers, and never sleeps, reads a clock or touches a device.
//! It is a plain value that clones cheaply, so seeking and stepping back are snapshots and replay.

mod background;
mod caption;
mod career;
mod choice;
mod clock;
mod controls;
mod event;
mod frame;
mod ink;
mod interpreter;
mod locale;
mod loop_detection;
mod menu;
mod outcome;
mod program;
mod scene;
mod settings;
mod skim;
mod snapshot;
mod timing;
mod unattended;
mod variables;

pub(crate) use caption::CaptionLayout;
pub(crate) use choice::one_of;
pub use clock::{BiosTick, Clocks, FastTick, Position, Refresh, Retrace, Tick, TimePoint};
pub use controls::{Button, Control, Key};
pub(crate) use event::is_mission;
pub use event::{Event, Node, Phase, Request};
pub use frame::Frame;
pub use locale::{Language, Locale};
pub(crate) use loop_detection::LoopDetector;
pub use outcome::Outcome;
pub(crate) use program::{Activation, with_those_it_runs};
pub(crate) use scene::RunningScene;
pub use settings::{Pilot, Settings, Unattended};
pub(crate) use snapshot::Snapshot;
pub use timing::Timing;
pub use variables::Value;
pub(crate) use variables::Variables;

use crate::formats::Menu;
use crate::formats::graph::Backdrop::{Animation, Still};
use crate::formats::graph::{Op, Place, Scene};
use crate::formats::text::plain_text;
use crate::{Error, Game, Result, error};
use career::Career;
use controls::Controls;
use menu::OpenMenu;

/// Playback of one presentation, stopped at some [`Position`].
#[derive(Clone)]
pub struct Machine {
    world: World,
    /// The graph that was started, then each one that it runs. Never empty.
    graphs: Vec<Activation>,
    runner: Runner,
    position: Position,
    statements_in_step: u32,
    events: Vec<Event>,
    request: Option<Request>,
    career: Career,
    last_statement: Option<Place>,
    timing: Timing,
    scenes_started: u64,
}

/// All that a scene or a menu reads and changes.
#[derive(Clone)]
struct World {
    game: Game,
    language: Locale,
    refresh: Refresh,
    clocks: Clocks,
    frame: Frame,
    controls: Controls,
    variables: Variables,
    skipped: bool,
    quit: bool,
    unattended: Option<Unattended>,
    warnings: Warnings,
}

/// What takes the next step.
#[derive(Clone)]
enum Runner {
    Statements,
    /// The picture holds, as it did while a real machine read its disc.
    Loading {
        left: u32,
    },
    Scene(RunningScene),
    Menu(OpenMenu),
    Ended,
}

/// Trouble that playback has gone on from, until the host takes it.
#[derive(Clone, Default)]
pub(crate) struct Warnings(Vec<Error>);

impl Warnings {
    /// Enough to be useful, and a bound for a host that never takes them.
    const MOST: usize = 64;

    fn push(&mut self, warning: Error) {
        if self.0.len() < Self::MOST && !self.0.contains(&warning) {
            self.0.push(warning);
        }
    }
}

impl Machine {
    /// A machine that is about to take its first step.
    pub fn new(game: &Game, settings: &Settings) -> Result<Self> {
        let mut root = Activation::load(game, &settings.program)?;
        root.start_at(settings.function.as_deref(), settings.start)?;
        let mut world = World {
            game: game.clone(),
            language: settings.locale().require_in(game)?,
            refresh: settings.refresh,
            clocks: Clocks { pit: 0, tick: settings.tick },
            frame: Frame::default(),
            controls: Controls::default(),
            variables: Variables::default(),
            skipped: false,
            quit: false,
            unattended: settings.unattended,
            warnings: Warnings::default(),
        };
        // The other graphs' captions use the variables of the game's main one.
        let (main, graph) = game.main_graph().unzip();
        match graph.transpose() {
            Ok(graph) => graph.iter().for_each(|graph| world.variables.declare(&graph.variables)),
            Err(error) if error.may_pass() => return Err(error),
            Err(error) => world.warnings.push(error),
        }
        let is_in_main = main.as_deref() == Some(&root.program);
        world.variables.declare(&root.graph.variables);
        let mut machine = Self {
            world,
            graphs: vec![root],
            runner: Runner::Statements,
            position: Position::default(),
            statements_in_step: 0,
            events: Vec::new(),
            request: None,
            career: Career::default(),
            last_statement: settings.last,
            timing: settings.timing.clone(),
            scenes_started: 0,
        };
        machine.start_career(settings, is_in_main)?;
        Ok(machine)
    }

    /// Makes the smallest move: one statement, or one step of a scene or a menu.
    ///
    /// After an error or the end of playback, the machine stays where it is.
    pub fn advance(&mut self) -> Result<()> {
        if self.has_ended() {
            return Ok(());
        }
        if self.position.moves == 0 {
            self.events.clear();
            self.statements_in_step = 0;
            self.world.clocks.pit = self.world.refresh.clocks(self.position.retrace).pit;
        }
        self.request = None;
        match &mut self.runner {
            Runner::Menu(menu) if !menu.is_closed() => menu.step(&mut self.world),
            Runner::Loading { left: left @ 2.. } => *left -= 1,
            Runner::Loading { .. } => self.start_scene()?,
            Runner::Scene(scene) => {
                if scene.step(&mut self.world).is_break() {
                    self.back_to_statements();
                }
            }
            Runner::Menu(_) => self.back_to_statements(),
            Runner::Statements | Runner::Ended => self.execute_statement()?,
        }
        self.position = match self.runner {
            Runner::Statements => Position { moves: self.position.moves + 1, ..self.position },
            _ => Position::start_of(self.position.retrace + 1),
        };
        Ok(())
    }

    /// Moves to the end of the retrace. A mission on the way ends as the [`Settings`] say.
    pub fn step(&mut self) -> Result<()> {
        self.advance()?;
        while self.position.moves > 0 {
            self.answer_as_usual();
            self.advance()?;
        }
        Ok(())
    }

    /// Takes a key press or a change of the mouse.
    pub fn control(&mut self, control: Control) {
        self.world.controls.apply(control);
    }

    /// Writes a variable, as a decimal number or as text by its declared type.
    pub fn set_variable(&mut self, name: &str, value: &str) -> Result<()> {
        if let Some(value) = self.declared(name) {
            self.world.variables.insert(name, value);
        }
        self.world.variables.set_from_text(name, value)
    }

    /// Abandons the scene or menu, and goes on from a statement of the innermost graph.
    pub(crate) fn jump(&mut self, place: Place) -> Result<()> {
        self.innermost_mut().go_to(place)?;
        self.runner = Runner::Statements;
        self.request = None;
        (self.world.skipped, self.world.quit) = (false, false);
        Ok(())
    }

    /// Changes the language of the briefings, and of the one that is showing.
    pub(crate) fn set_language(&mut self, language: Locale) -> Result<()> {
        self.world.language = language.require_in(&self.world.game)?;
        let Activation { graph, place, .. } = self.innermost().clone();
        match (&mut self.runner, graph.statement(place).map(|it| &it.op)) {
            (Runner::Scene(running), Some(Op::Scene(scene))) => {
                running.reword(scene, &mut self.world)
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn language(&self) -> Locale {
        self.world.language
    }

    /// The game that it plays.
    pub fn game(&self) -> &Game {
        &self.world.game
    }

    /// Where it is: just before this move.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The retrace of the latest move, which is the one that [`Machine::frame`] shows.
    pub fn retrace(&self) -> Retrace {
        self.position.shown()
    }

    /// The counters at the latest move.
    pub fn clocks(&self) -> Clocks {
        self.world.clocks
    }

    /// The rate of its retraces.
    pub fn refresh(&self) -> Refresh {
        self.world.refresh
    }

    /// The screen and the DAC.
    pub fn frame(&self) -> &Frame {
        &self.world.frame
    }

    /// What the graph has asked of its host in the latest retrace.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// What the game itself would do here. The host answers before the next move, by
    /// [flying](Machine::fly) or by setting variables.
    pub fn request(&self) -> Option<&Request> {
        self.request.as_ref()
    }

    /// Whether playback is over.
    pub fn has_ended(&self) -> bool {
        matches!(self.runner, Runner::Ended)
    }

    /// The scene or menu that is running, or the statement that is next. None after the end.
    pub fn node(&self) -> Option<Node> {
        (!self.has_ended()).then(|| self.innermost().node())
    }

    /// The phase that the next step will run.
    pub fn phase(&self) -> Phase {
        match &self.runner {
            Runner::Statements => Phase::Statements,
            Runner::Loading { .. } => Phase::Loading,
            Runner::Scene(scene) => scene.phase(),
            Runner::Menu(menu) => menu.phase(),
            Runner::Ended => Phase::End,
        }
    }

    /// The value of a variable, by its name in any case.
    pub fn variable(&self, name: &str) -> Option<&Value> {
        self.world.variables.get(name)
    }

    /// A variable's value, or its first one if only a graph that has yet to run declares it.
    pub(crate) fn declared(&self, name: &str) -> Option<Value> {
        let mut variables = self.world.variables.clone();
        if variables.get(name).is_none() {
            let declaration = program::find_declaration(self.game(), &self.graphs[0].program, name);
            variables.declare(declaration.as_slice());
        }
        variables.get(name).cloned()
    }

    /// Takes the warnings so far. One may come again each time that its cause is met.
    pub fn take_warnings(&mut self) -> Vec<String> {
        error::messages(self.drain_warnings())
    }

    pub(crate) fn drain_warnings(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.world.warnings.0)
    }

    pub(crate) fn variables(&self) -> &Variables {
        &self.world.variables
    }

    /// The graph that was started, then each one that it runs.
    pub(crate) fn graphs(&self) -> &[Activation] {
        &self.graphs
    }

    pub(crate) fn innermost(&self) -> &Activation {
        self.graphs.last().expect("the outermost graph is never removed")
    }

    fn innermost_mut(&mut self) -> &mut Activation {
        self.graphs.last_mut().expect("the outermost graph is never removed")
    }

    /// How many scenes and menus have started, which tells a new showing of a node from the last.
    pub(crate) fn scenes_started(&self) -> u64 {
        self.scenes_started
    }

    pub(crate) fn scene(&self) -> Option<&RunningScene> {
        if let Runner::Scene(scene) = &self.runner { Some(scene) } else { None }
    }

    /// What to call the running scene or menu: the first line of its caption, or else the name of
    /// its picture or menu, or else its node.
    pub(crate) fn scene_title(&self) -> String {
        let current = self.innermost();
        let caption = self.scene().and_then(|scene| scene.caption()?.as_written().lines().next());
        match (caption, current.graph.statement(current.place).map(|it| &it.op)) {
            (Some(line), _) => line.into(),
            (_, Some(Op::Menu(name))) => plain_text(name),
            (
                _,
                Some(Op::Scene(Scene {
                    backdrop: Animation { name, .. } | Still { name }, ..
                })),
            ) => plain_text(name),
            _ => current.node().to_string(),
        }
    }

    pub(crate) fn menu(&self) -> Option<&Menu> {
        if let Runner::Menu(menu) = &self.runner { Some(menu.script()) } else { None }
    }

    /// The steps taken, and the steps in all, of the fade that is running.
    pub(crate) fn fade_step(&self) -> Option<(u8, u8)> {
        match &self.runner {
            Runner::Scene(scene) => scene.fade(),
            Runner::Menu(menu) => menu.fade(),
            _ => None,
        }
    }

    pub(crate) fn controls(&self) -> Controls {
        self.world.controls
    }

    /// Whether the viewer has skipped, so that scenes are passed over.
    pub(crate) fn is_skipping(&self) -> bool {
        self.world.skipped
    }

    /// Whether the viewer has left with a fade.
    pub(crate) fn was_left(&self) -> bool {
        self.world.quit
    }

    fn back_to_statements(&mut self) {
        self.runner = Runner::Statements;
        self.innermost_mut().go_on();
    }
}
