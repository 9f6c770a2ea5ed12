//! What each order does.

use std::time::Duration;

use super::question::Question;
use super::{Afterwards, Arrival, Budget, Notice, Order, Session, SessionState, SoundState, Speed};
use crate::Result;
use crate::engine::machine::{Control, Position, Retrace};
use crate::engine::timeline::{Breakpoint, Direction, Goal, Input, Search};

const SEEK_STEP: Duration = Duration::from_secs(5);
/// Further into a scene than this, "previous scene" goes to its own start.
const SCENE_GRACE: Duration = Duration::from_millis(1500);
/// Enough for any seek among checkpoints, which is thus over when its order returns.
const FIRST_SLICE: Budget = Budget(256);

impl Session {
    /// Carries out an order, or starts the search that it takes. Any but a move of the mouse
    /// cancels a search that is under way. One that cannot be obeyed gives a [`Notice`].
    pub fn handle(&mut self, order: Order) {
        use Order::{Glimpse, Inspect, Pointer, Release, SoundDelay};
        if !matches!(order, Pointer(..) | Release(_) | Inspect(_) | Glimpse(_) | SoundDelay(_)) {
            self.cancel_search();
        }
        let future = self.timeline.future();
        if let Err(error) = self.obey(order) {
            self.notices.push(Notice::Refused(error));
        }
        if self.timeline.future() != future {
            self.timeline.ask_viewer(Question::arises);
            if !matches!(self.state, SessionState::Searching { .. }) {
                self.settle(self.wish());
            }
        }
    }

    fn obey(&mut self, order: Order) -> Result<()> {
        let (wish, Self { timeline, input, .. }) = (self.wish(), &mut *self);
        match order {
            Order::Confirm => input.confirm(timeline)?,
            Order::Key(key) => timeline.input(Input::Control(Control::Key(key)))?,
            Order::Press(button) => input.press(timeline, button)?,
            Order::Release(button) => input.release(timeline, button)?,
            Order::Pointer(x, y) => input.move_pointer(x, y),
            Order::Point(heading) => input.point(timeline, heading)?,
            Order::TogglePause if wish == Afterwards::Play => {
                self.settle(Afterwards::Pause);
                self.notices.push(Notice::Paused);
            }
            Order::TogglePause => {
                self.settle(Afterwards::Play);
                self.notices.push(Notice::Resumed);
            }
            Order::SeekSeconds(direction) => self.seek(self.seconds_away(direction), wish)?,
            Order::SeekScene(Direction::Back) => self.seek(self.previous_scene(), wish)?,
            Order::SeekScene(Direction::Forward) => {
                input.before_seek(timeline)?;
                let search = Search::of(timeline, Goal::Scene, Direction::Forward);
                self.set_out(search, None, wish);
            }
            Order::SeekTo(retrace) => self.seek(retrace, wish)?,
            Order::PauseAt(retrace) => self.seek(retrace, Afterwards::Pause)?,
            Order::Step(goal, direction) => self.step(goal, direction)?,
            Order::Continue(Direction::Forward) => self.settle(Afterwards::Play),
            Order::Continue(Direction::Back) => {
                self.step(Goal::Breakpoints(self.breakpoints.to_vec()), Direction::Back)?;
            }
            Order::ToggleBreakpoint(breakpoint) => self.toggle(breakpoint),
            Order::Inspect(is_inspected) => self.is_inspected = is_inspected,
            Order::Slower => self.set_speed(self.speed.slower()),
            Order::Faster => self.set_speed(self.speed.faster()),
            Order::NormalSpeed => self.set_speed(Speed::NORMAL),
            Order::SoundDelay(milliseconds) => {
                if self.sound_delay.set(milliseconds) {
                    self.sound = SoundState::Stale;
                }
            }
            Order::Glimpse(retrace) => {
                self.glimpse = Some((retrace, timeline.glimpse(retrace, FIRST_SLICE.0)));
            }
            Order::Language(language) => {
                if language != timeline.machine().language() {
                    timeline.input(Input::Language(language))?;
                    self.pictures.show_at_once(self.timeline.machine());
                }
                self.language = Some(language);
            }
            Order::Edit(input) => self.edit(input)?,
            Order::Answer(inputs) if timeline.is_asking() => {
                inputs.into_iter().try_for_each(|input| timeline.input(input))?;
            }
            Order::Answer(_) => {}
            Order::TakeUp(script) => self.take_up(*script)?,
        }
        if matches!(self.state, SessionState::Paused)
            && self.input.deliver_click(&mut self.timeline)?
        {
            self.follow_jump();
        }
        Ok(())
    }

    fn seconds_away(&self, direction: Direction) -> Retrace {
        let distance = self.machine().refresh().retraces_in(SEEK_STEP);
        match direction {
            Direction::Back => self.machine().retrace() - distance,
            Direction::Forward => self.machine().retrace() + distance,
        }
    }

    fn previous_scene(&self) -> Retrace {
        let (machine, chapters) = (self.machine(), &self.timeline.lanes().chapters);
        let start_at = |retrace| chapters.at(retrace).map_or(Retrace(0), |&(start, _)| start);
        let earlier = machine.retrace() - machine.refresh().retraces_in(SCENE_GRACE);
        let current = start_at(machine.retrace());
        if current > earlier { start_at(current - 1) } else { current }
    }

    fn seek(&mut self, retrace: Retrace, then: Afterwards) -> Result<()> {
        self.input.before_seek(&mut self.timeline)?;
        self.set_out(Search::to(&self.timeline, Position::end_of(retrace)), None, then);
        Ok(())
    }

    fn step(&mut self, goal: Goal, direction: Direction) -> Result<()> {
        self.input.before_seek(&mut self.timeline)?;
        let search = Search::of(&self.timeline, goal, direction);
        self.set_out(search, Some(direction), Afterwards::Pause);
        Ok(())
    }

    pub(super) fn set_out(&mut self, search: Search, step: Option<Direction>, then: Afterwards) {
        self.enter(SessionState::Searching { search: search.into(), step, then });
        self.search_on(FIRST_SLICE);
    }

    /// A graph's error on the way stops the search there.
    pub(super) fn search_on(&mut self, Budget(moves): Budget) {
        let SessionState::Searching { search, step, then } = &mut self.state else { return };
        let Some(outcome) = search.work(moves).transpose() else { return };
        let (step, then) = (*step, *then);
        std::mem::swap(&mut self.timeline, &mut search.timeline);
        self.timeline.adopt(&search.timeline);
        let outcome = outcome.and_then(|is_found| {
            self.timeline.catch_up()?;
            // A debugger's step shows the past as it was.
            step.map_or_else(|| self.keep_language(), |_| Ok(())).map(|()| is_found)
        });
        self.follow_jump();
        match outcome {
            Ok(is_found) => {
                self.notices.push(Notice::Arrived(self.arrival(is_found, step)));
                self.settle(then);
            }
            Err(error) => self.enter(SessionState::Failed(error)),
        }
    }

    fn arrival(&self, is_found: bool, step: Option<Direction>) -> Arrival {
        let retrace = self.machine().retrace();
        match step {
            None => Arrival::Sought(retrace),
            Some(_) if is_found => Arrival::Stepped(retrace),
            Some(Direction::Back) => Arrival::Start,
            Some(_) if self.machine().has_ended() => Arrival::End,
            Some(_) if self.timeline.is_at_rest() => Arrival::Choice,
            Some(_) => Arrival::Horizon,
        }
    }

    fn cancel_search(&mut self) {
        if let SessionState::Searching { search, then, .. } = &self.state {
            self.timeline.adopt(&search.timeline);
            self.settle(*then);
            self.notices.push(Notice::SearchCancelled);
        }
    }

    fn edit(&mut self, input: Input) -> Result<()> {
        self.input.before_seek(&mut self.timeline)?;
        if self.machine().has_ended() {
            self.timeline.seek(Position::start_of(self.machine().retrace()))?;
        }
        self.follow_jump();
        self.timeline.input(input)
    }

    fn toggle(&mut self, breakpoint: Breakpoint) {
        let others = self.breakpoints.iter().filter(|&other| *other != breakpoint).cloned();
        let added = (!self.breakpoints.contains(&breakpoint)).then(|| breakpoint.clone());
        self.breakpoints = others.chain(added).collect();
    }

    fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        if let SessionState::Playing(pacer) = &mut self.state {
            pacer.set_speed(speed);
        }
        self.notices.push(Notice::Speed(speed.factor()));
    }
}
