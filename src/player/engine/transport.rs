//! What the viewer's orders do to a timeline. There is no clock or device here.

use std::sync::Arc;
use std::time::Duration;

use super::hands::Hands;
use crate::machine::{Control, Machine, Position, Refresh, Retrace};
use crate::player::action::Order;
use crate::player::question::Question;
use crate::sound::Music;
use crate::timeline::{Breakpoint, Direction, Goal, Input, InputScript, Lanes, Search, Timeline};
use crate::{Error, Result};

const SPEEDS: [f64; 9] = [0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 4.0];
const NORMAL_SPEED: usize = 3;
const SEEK_STEP: Duration = Duration::from_secs(5);
/// Further into a scene than this, "previous scene" goes to its own start.
const SCENE_GRACE: Duration = Duration::from_millis(1500);
/// Enough for any seek among checkpoints, and few enough for an order to get its turn soon.
const SLICE: u32 = 512;

pub(in crate::player) struct Transport {
    pub(super) timeline: Timeline,
    hands: Hands,
    is_paused: bool,
    speed: usize,
    breakpoints: Arc<[Breakpoint]>,
    /// Breakpoints stop play, and the machine is shared, only while the debugger is open.
    pub(in crate::player) is_inspected: bool,
    /// Why the next move cannot be made.
    error: Option<Error>,
    notice: Option<String>,
    has_jumped: bool,
    /// With the way that a step of the debugger goes, if it is one.
    search: Option<(Search, Option<Direction>)>,
}

/// What the window knows of playback.
#[derive(Clone, Default)]
pub(in crate::player) struct Status {
    pub(in crate::player) position: Position,
    /// The last retrace known to come.
    pub(in crate::player) last: Retrace,
    pub(in crate::player) refresh: Refresh,
    pub(in crate::player) is_paused: bool,
    pub(in crate::player) has_ended: bool,
    pub(in crate::player) is_in_menu: bool,
    pub(in crate::player) is_asking: bool,
    pub(in crate::player) is_replaying: bool,
    pub(in crate::player) error: Option<Error>,
    pub(in crate::player) lanes: Arc<Lanes>,
    pub(in crate::player) breakpoints: Arc<[Breakpoint]>,
    /// While the debugger or a card is open.
    pub(in crate::player) detail: Option<Arc<Detail>>,
}

pub(in crate::player) struct Detail {
    pub(in crate::player) machine: Machine,
    pub(in crate::player) music: Music,
    pub(in crate::player) script: Arc<InputScript>,
}

impl Transport {
    pub(in crate::player) fn new(mut timeline: Timeline) -> Self {
        // An input script is played by the rules of a trace, until the viewer takes over.
        if **timeline.script() == InputScript::default() {
            timeline.ask_viewer(Question::arises);
        }
        Self {
            timeline,
            hands: Hands::default(),
            is_paused: false,
            speed: NORMAL_SPEED,
            breakpoints: Arc::default(),
            is_inspected: false,
            error: None,
            notice: None,
            has_jumped: false,
            search: None,
        }
    }

    pub(in crate::player) fn obey(&mut self, order: Order) {
        if !matches!(order, Order::Pointer(..) | Order::Release(_)) && self.search.take().is_some()
        {
            self.notice = Some("Search cancelled".into());
        }
        let future = self.timeline.future();
        if let Err(error) = self.try_to_obey(order) {
            self.notice = Some(error.message().into());
        }
        if self.timeline.future() != future {
            self.timeline.ask_viewer(Question::arises);
            (self.error, self.search) = (None, None);
        }
    }

    fn try_to_obey(&mut self, order: Order) -> Result<()> {
        let Self { timeline, hands, .. } = self;
        match order {
            Order::Confirm => hands.confirm(timeline)?,
            Order::Key(key) => timeline.input(Input::Control(Control::Key(key)))?,
            Order::Press(button) => hands.press(timeline, button)?,
            Order::Release(button) => hands.release(timeline, button)?,
            Order::Pointer(x, y) => hands.move_pointer(x, y),
            Order::Point(heading) => hands.point(timeline, heading)?,
            Order::TogglePause => {
                self.is_paused ^= true;
                self.notice = Some(if self.is_paused { "Paused" } else { "Playing" }.into());
            }
            Order::SeekSeconds(direction) => self.seek_to(self.seconds_away(direction))?,
            Order::SeekScene(direction) => self.seek_scene(direction)?,
            Order::SeekTo(retrace) => self.seek_to(retrace)?,
            Order::PauseAt(retrace) => {
                self.is_paused = true;
                self.seek_to(retrace)?;
            }
            Order::Step(goal, direction) => self.step(goal, direction)?,
            Order::Continue(Direction::Forward) => self.is_paused = false,
            Order::Continue(Direction::Back) => {
                self.step(Goal::Breakpoints(self.breakpoints.to_vec()), Direction::Back)?;
            }
            Order::ToggleBreakpoint(breakpoint) => self.toggle(breakpoint),
            Order::Slower => self.set_speed(self.speed.saturating_sub(1)),
            Order::Faster => self.set_speed((self.speed + 1).min(SPEEDS.len() - 1)),
            Order::NormalSpeed => self.set_speed(NORMAL_SPEED),
            Order::Edit(input) => self.edit(input)?,
            Order::Answer(inputs) if timeline.is_asking() => {
                inputs.into_iter().try_for_each(|input| timeline.input(input))?;
            }
            Order::Answer(_) => {}
        }
        Ok(())
    }

    /// Plays to the end of the retrace, unless something stops it sooner. Tells whether it got there.
    pub(in crate::player) fn play_retrace(&mut self) -> bool {
        let retrace = self.machine().position().retrace;
        self.error = self.hands.before_retrace(&mut self.timeline).err();
        while self.is_running() && self.machine().position().retrace == retrace {
            self.error = self.make_move().err();
        }
        self.machine().position().retrace != retrace
    }

    fn make_move(&mut self) -> Result<()> {
        if !self.is_inspected || self.breakpoints.is_empty() {
            return self.timeline.advance();
        }
        let (before, after) = self.timeline.observe_move()?;
        if let Some(hit) = self.breakpoints.iter().find(|it| it.is_hit(&before, &after)) {
            self.notice = Some(format!("Breakpoint: {hit}"));
            self.is_paused = true;
        }
        Ok(())
    }

    fn set_out(
        &mut self,
        step: Option<Direction>,
        plan: impl FnOnce(&Timeline) -> Search,
    ) -> Result<()> {
        self.hands.before_seek(&mut self.timeline)?;
        self.search = Some((plan(&self.timeline), step));
        self.work();
        Ok(())
    }

    /// Takes the search a slice further. A graph's error on the way stops it there.
    pub(in crate::player) fn work(&mut self) {
        let Some((search, _)) = &mut self.search else { return };
        let Some(outcome) = search.work(SLICE).transpose() else { return };
        let Some((mut search, step)) = self.search.take() else { return };
        search.timeline.adopt(&mut self.timeline);
        (self.timeline, self.has_jumped) = (search.timeline, true);
        let outcome = outcome.and_then(|is_found| self.timeline.catch_up().map(|()| is_found));
        self.error = outcome.as_ref().err().cloned();
        let (machine, lanes) = (self.machine(), self.timeline.lanes());
        let title = lanes.chapters.at(machine.retrace()).map_or("", |(_, chapter)| &chapter.title);
        self.notice = Some(match (outcome, step) {
            (Err(error), _) => error.message().into(),
            (_, None) => format!("{}  {title}", clock_time(machine.refresh(), machine.retrace())),
            (Ok(true), _) => format!("Retrace {}", machine.retrace()),
            (_, Some(Direction::Back)) => "At the start".into(),
            _ if machine.has_ended() => "At the end".into(),
            _ if self.timeline.is_at_rest() => "Waiting for your choice".into(),
            _ => "Not reached in 15 minutes of play".into(),
        });
    }

    pub(in crate::player) fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    fn seek_to(&mut self, retrace: Retrace) -> Result<()> {
        self.set_out(None, |timeline| Search::to(timeline, Position::end_of(retrace)))
    }

    fn seconds_away(&self, direction: Direction) -> Retrace {
        let distance = self.machine().refresh().retraces_in(SEEK_STEP);
        match direction {
            Direction::Back => self.machine().retrace() - distance,
            Direction::Forward => self.machine().retrace() + distance,
        }
    }

    fn seek_scene(&mut self, direction: Direction) -> Result<()> {
        let (machine, chapters) = (self.machine(), &self.timeline.lanes().chapters);
        if direction == Direction::Back {
            let earlier = machine.retrace() - machine.refresh().retraces_in(SCENE_GRACE);
            let current = chapters.at(machine.retrace()).map_or(Retrace(0), |&(start, _)| start);
            let found = chapters.at(if current > earlier { current - 1 } else { current });
            return self.seek_to(found.map_or(Retrace(0), |&(start, _)| start));
        }
        self.set_out(None, |timeline| Search::of(timeline, Goal::Scene, direction))
    }

    fn step(&mut self, goal: Goal, direction: Direction) -> Result<()> {
        self.is_paused = true;
        self.set_out(Some(direction), |timeline| Search::of(timeline, goal, direction))
    }

    fn edit(&mut self, input: Input) -> Result<()> {
        self.hands.before_seek(&mut self.timeline)?;
        if self.machine().has_ended() {
            self.timeline.seek(Position::start_of(self.machine().retrace()))?;
        }
        self.has_jumped = true;
        self.timeline.input(input)
    }

    fn toggle(&mut self, breakpoint: Breakpoint) {
        let others = self.breakpoints.iter().filter(|&other| *other != breakpoint).cloned();
        let added = (!self.breakpoints.contains(&breakpoint)).then(|| breakpoint.clone());
        self.breakpoints = others.chain(added).collect();
    }

    fn set_speed(&mut self, speed: usize) {
        self.speed = speed;
        self.notice = Some(format!("Speed ×{}", self.speed()));
    }

    pub(in crate::player) fn machine(&self) -> &Machine {
        self.timeline.machine()
    }

    pub(super) fn speed(&self) -> f64 {
        SPEEDS[self.speed]
    }

    pub(super) fn is_running(&self) -> bool {
        !self.is_paused
            && !self.is_searching()
            && self.error.is_none()
            && self.timeline.can_advance()
    }

    /// Whether playback is over for a viewer. One who has paused or is debugging may yet go back.
    pub(super) fn is_finished(&self) -> bool {
        let has_stopped = self.machine().has_ended() || self.error.is_some();
        has_stopped && !self.is_searching() && !self.is_paused && !self.is_inspected
    }

    pub(super) fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    /// Whether the timeline has left its course since the last call, so that sound and picture must follow.
    pub(super) fn take_jump(&mut self) -> bool {
        std::mem::take(&mut self.has_jumped)
    }

    pub(in crate::player) fn status(&self) -> Status {
        let (timeline, machine) = (&self.timeline, self.machine());
        let is_asking = timeline.is_asking();
        let detail = (self.is_inspected || is_asking).then(|| Detail {
            machine: machine.clone(),
            music: timeline.music().clone(),
            script: timeline.script().clone(),
        });
        Status {
            position: machine.position(),
            last: timeline.frontier().shown(),
            refresh: machine.refresh(),
            is_paused: self.is_paused,
            has_ended: machine.has_ended(),
            is_in_menu: machine.menu().is_some(),
            is_asking,
            is_replaying: timeline.is_replaying(),
            error: self.error.clone(),
            lanes: timeline.lanes().clone(),
            breakpoints: self.breakpoints.clone(),
            detail: detail.map(Arc::new),
        }
    }
}

/// A retrace's time as minutes and seconds.
pub(in crate::player) fn clock_time(refresh: Refresh, retrace: Retrace) -> String {
    let seconds = refresh.duration(retrace.0).as_secs();
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
