//! A run that can go to any position, past or future.

mod carry;

use std::sync::Arc;

use super::goal::Observation;
use super::history::{History, State};
use super::run::Cursor;
use super::script::ScriptEntry;
use super::{Input, InputScript, Lanes};
use crate::engine::machine::{
    Button, Control, Frame, Machine, Phase, Position, Request, Retrace, Settings,
};
use crate::engine::sound::{Command, Music};
use crate::formats::graph::Place;
use crate::{Error, Game, Result};

/// Enough for every picture and animation of the real game, so that no seek decodes one again.
const DECODED_RESOURCES: usize = 192 << 20;

/// A machine, its music and its input log, with the checkpoints that make seeking quick.
///
/// The machine is a pure function of the log, so every position is reached exactly. New input in the
/// past starts a new future.
#[derive(Clone)]
pub struct Timeline {
    now: State,
    script: Arc<InputScript>,
    history: History,
    lanes: Arc<Lanes>,
    /// The furthest position that this future has been played to.
    frontier: Position,
    /// Counts the futures, so that a clone's findings are not taken for a later one's.
    future: u64,
    commands: Vec<Command>,
    asking: Option<Asking>,
    settings: Arc<Settings>,
    /// The statement that the settings name to start at, if they do.
    start: Option<Place>,
}

/// Which requests wait for the viewer.
#[derive(Clone, Copy)]
struct Asking {
    from: Position,
    is_worth_asking: fn(&Machine) -> bool,
}

impl Timeline {
    /// A timeline that is about to take its first step.
    pub fn new(
        game: &Game,
        settings: &Settings,
        script: InputScript,
        music: Music,
    ) -> Result<Self> {
        let machine = Machine::new(game, settings)?;
        script.check(&machine)?;
        music.load_tunes(game)?;
        game.keep_decoded(DECODED_RESOURCES);
        let now = State { machine, music, cursor: Cursor::default() };
        Ok(Self {
            script: Arc::new(script),
            history: History::new(&now),
            lanes: Arc::default(),
            frontier: Position::default(),
            future: 0,
            commands: Vec::new(),
            asking: None,
            settings: Arc::new(settings.clone()),
            start: settings.names_a_start().then(|| now.machine.innermost().place),
            now,
        })
    }

    /// The machine at the present position.
    pub fn machine(&self) -> &Machine {
        &self.now.machine
    }

    /// The music at the present position.
    pub fn music(&self) -> &Music {
        &self.now.music
    }

    /// What the synthesisers were told in the latest retrace.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }

    /// About how much memory the checkpoints take.
    pub fn history_bytes(&self) -> usize {
        self.history.weight()
    }

    /// An input script that replays this run exactly, given the same game and program.
    pub fn recording(&self) -> InputScript {
        self.script.with_settings(&self.settings, self.start)
    }

    /// Its settings, and the statement that they name to start at.
    pub(crate) fn origin(&self) -> (Arc<Settings>, Option<Place>) {
        (self.settings.clone(), self.start)
    }

    /// Makes one move, with any input that the log holds for it.
    pub fn advance(&mut self) -> Result<()> {
        if self.machine().has_ended() {
            return Ok(());
        }
        self.catch_up()?;
        let State { machine, music, cursor } = &mut self.now;
        let statement = (machine.phase() == Phase::Statements).then(|| machine.innermost().node());
        cursor.advance(machine, &self.script)?;

        let position = machine.position();
        let is_new = position > self.frontier;
        self.frontier = self.frontier.max(position);
        if let Some(node) = statement.filter(|_| is_new) {
            Lanes::note_statement(&mut self.lanes, node, position);
        }
        if position.moves == 0 {
            self.commands.clear();
            music.step(machine.game(), machine.clocks().pit, machine.events(), &mut self.commands);
            if is_new {
                Lanes::note_retrace(&mut self.lanes, machine);
            }
            self.history.offer(&self.now);
        }
        Ok(())
    }

    /// Moves to the end of the retrace.
    pub fn step(&mut self) -> Result<()> {
        self.play_to(Position::end_of(self.machine().position().retrace))
    }

    /// Goes to a position, or as near as it can: playback may end before it.
    pub fn seek(&mut self, target: Position) -> Result<()> {
        self.rewind_for(target)?;
        self.play_to(target)
    }

    /// Goes to the last checkpoint before `target`, unless playing on from here is shorter.
    pub(super) fn rewind_for(&mut self, target: Position) -> Result<()> {
        let present = self.machine().position();
        if target < present || self.history.latest(target.retrace) > present.retrace {
            self.restore(target)?;
        }
        Ok(())
    }

    pub(super) fn replay_to(&mut self, target: Position) -> Result<()> {
        self.restore(target)?;
        self.play_to(target)
    }

    fn restore(&mut self, target: Position) -> Result<()> {
        let mut state = self.history.restore(target.retrace)?;
        // The checkpoint may be from looking ahead, whose warnings are of scenes yet to be shown.
        state.machine.drain_warnings();
        state.music.warn_like(&self.now.music);
        self.now = state;
        Ok(())
    }

    fn play_to(&mut self, target: Position) -> Result<()> {
        while self.is_short_of(target) {
            self.advance()?;
        }
        Ok(())
    }

    /// Whether it has yet to reach `target`, and can go on.
    pub(super) fn is_short_of(&self, target: Position) -> bool {
        self.machine().position() < target && self.can_advance()
    }

    /// Makes one move, and observes the machine before and after.
    pub(crate) fn observe_move(&mut self) -> Result<(Observation, Observation)> {
        self.catch_up()?;
        let before = Observation::of(self.machine());
        self.advance()?;
        self.catch_up()?;
        Ok((before, Observation::of(self.machine())))
    }

    /// Applies new input at the present position, and forgets what was to come after it.
    pub fn input(&mut self, input: Input) -> Result<()> {
        // A recording could replay neither what came after its end, nor an answer to nothing.
        if self.machine().has_ended()
            || (input == Input::Answer && self.machine().request().is_none())
        {
            return Ok(());
        }
        self.catch_up()?;
        // Wrong input must not cost the future.
        input.apply(&mut self.machine().clone())?;

        let position = self.machine().position();
        let controls = self.machine().controls();
        let was_replaying = self.is_replaying();
        // The old future's releases are lost with it, and nobody is holding its buttons.
        let held = [(Button::Left, controls.left), (Button::Right, controls.right)];
        let releases = held.into_iter().filter(|&(_, is_held)| is_held && was_replaying);
        let inputs =
            releases.map(|(button, _)| Input::Control(Control::Release(button))).chain([input]);

        let entries = &mut Arc::make_mut(&mut self.script).entries;
        entries.truncate(self.now.cursor.applied);
        entries.extend(inputs.map(|input| (position, ScriptEntry { input, line: 0 })));
        if self.frontier > position {
            self.history.forget_after(position.retrace);
            Arc::make_mut(&mut self.lanes).forget_after(position);
            self.frontier = position;
        }
        self.future += 1;
        self.catch_up()
    }

    /// Applies the logged input of the present position, which otherwise waits for the next move.
    pub(crate) fn catch_up(&mut self) -> Result<()> {
        self.now.cursor.catch_up(&mut self.now.machine, &self.script)
    }

    /// Whether the log holds input that has yet to be applied.
    pub(crate) fn is_replaying(&self) -> bool {
        !self.now.cursor.is_at_end(&self.script)
    }

    /// From the present position on, makes the requests that are worth it wait for [`Input::Answer`].
    pub(crate) fn ask_viewer(&mut self, is_worth_asking: fn(&Machine) -> bool) {
        self.ask_viewer_from(self.machine().position(), is_worth_asking);
    }

    pub(crate) fn ask_viewer_from(
        &mut self,
        from: Position,
        is_worth_asking: fn(&Machine) -> bool,
    ) {
        self.asking.get_or_insert(Asking { from, is_worth_asking });
    }

    /// Whether a request waits for the viewer.
    pub(crate) fn is_asking(&self) -> bool {
        let machine = self.machine();
        let (Some(request), Some(asking)) = (machine.request(), self.asking) else { return false };
        let has_results = !self.script.results.is_empty() || self.settings.outcome.is_some();
        let has_result = has_results && matches!(request, Request::Mission(_));
        // Input at the request itself, such as a button let go, does not answer it.
        let logged = &self.script.entries[self.now.cursor.applied..];
        let goes_on =
            logged.iter().any(|(at, it)| *at > machine.position() || it.input.is_answer());
        let is_answered = self.now.cursor.answered || goes_on || has_result;
        !is_answered && machine.position() >= asking.from && (asking.is_worth_asking)(machine)
    }

    pub(crate) fn can_advance(&self) -> bool {
        !self.machine().has_ended() && !self.is_asking()
    }

    /// Whether nothing more will happen without the viewer.
    pub(crate) fn is_at_rest(&self) -> bool {
        !self.can_advance() || (!self.is_replaying() && self.machine().waits_for_input())
    }

    /// Makes up to `moves` moves on from the furthest point, unless it comes to rest.
    pub(crate) fn explore(&mut self, moves: u32) -> Result<()> {
        self.now.music.warn_nobody();
        self.seek(self.frontier)?;
        (0..moves).try_for_each(|_| if self.is_at_rest() { Ok(()) } else { self.advance() })
    }

    /// The frame of a retrace, or of the nearest that `moves` moves from a checkpoint reach.
    pub(crate) fn glimpse(&self, retrace: Retrace, moves: u32) -> Frame {
        let (mut copy, target) = (self.clone(), Position::end_of(retrace));
        copy.now.music.warn_nobody();
        // An error on the way is for playback to report.
        let _ = copy.rewind_for(target).and_then(|()| {
            (0..moves)
                .try_for_each(|_| if copy.is_short_of(target) { copy.advance() } else { Ok(()) })
        });
        copy.machine().frame().clone()
    }

    /// Takes the checkpoints and lanes of a clone that has gone further along this future.
    pub(crate) fn adopt(&mut self, explorer: &Self) {
        if explorer.future == self.future && explorer.frontier > self.frontier {
            (self.history, self.lanes) = (explorer.history.clone(), explorer.lanes.clone());
            self.frontier = explorer.frontier;
        }
    }

    pub(crate) fn future(&self) -> u64 {
        self.future
    }

    pub(crate) fn frontier(&self) -> Position {
        self.frontier
    }

    pub(crate) fn lanes(&self) -> &Arc<Lanes> {
        &self.lanes
    }

    pub(crate) fn script(&self) -> &Arc<InputScript> {
        &self.script
    }

    /// The position of the last checkpoint before `position`.
    pub(super) fn checkpoint_before(&self, position: Position) -> Position {
        Position::start_of(self.history.latest(position.shown()))
    }

    pub(crate) fn drain_warnings(&mut self) -> Vec<Error> {
        [self.now.machine.drain_warnings(), self.now.music.drain_warnings()].concat()
    }

    pub(super) fn into_parts(self) -> (Machine, InputScript, Cursor) {
        (self.now.machine, Arc::unwrap_or_clone(self.script), self.now.cursor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::machine::Retrace;
    use crate::engine::sound::MusicDevice;

    #[test]
    fn looking_ahead_warns_of_nothing_until_playback_gets_there() {
        let pause = "text wait 300\ncaption \"\"";
        let text = format!("function main\n{pause}\nmusic 1\nstill absent\n{pause}\n{pause}");
        let graph = crate::formats::script::parse(&text).unwrap().to_bytes().unwrap();
        let game = Game::from_files("game", [("main.par".into(), graph)].into()).unwrap();
        let music = Music::new(&game, MusicDevice::Fm, None);
        let mut run =
            Timeline::new(&game, &Settings::new("main"), InputScript::default(), music).unwrap();
        let mut explorer = run.clone();
        explorer.explore(2000).unwrap();
        run.adopt(&explorer);
        let mut warnings_at = |retrace| {
            run.seek(Position::start_of(Retrace(retrace))).unwrap();
            let warnings = format!("{:?}", run.drain_warnings());
            ["absent", "silence"].map(|word| warnings.contains(word))
        };
        assert_eq!([300, 1000].map(&mut warnings_at), [[false; 2]; 2]);
        assert_eq!([300, 383].map(&mut warnings_at), [[false; 2], [true; 2]]);
    }
}
