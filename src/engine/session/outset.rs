//! Where and how a session begins.

use super::{Afterwards, Notice, Session, Speed};
use crate::Result;
use crate::engine::machine::{Machine, Position};
use crate::engine::session::question::Question;
use crate::engine::timeline::{Breakpoint, InputScript, Search};

/// Where and how a session begins. The default is to play from the start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outset {
    /// It goes here first, as a seek would.
    pub from: Position,
    /// Whether it then waits.
    pub is_paused: bool,
    /// These hold from there on, while a debugger is open.
    pub breakpoints: Vec<Breakpoint>,
    /// About how many times the game's own speed it plays at.
    pub speed: Option<f64>,
}

impl Outset {
    /// Paused where a finding says, with those of its breakpoints that mean something in this game.
    pub(crate) fn of_finding(script: &InputScript, machine: &Machine) -> Option<Self> {
        let forms = script.header.breakpoints.iter();
        let breakpoints = forms.filter_map(|form| Breakpoint::parse(form, machine).ok()).collect();
        Some(Self { from: script.header.position?, is_paused: true, breakpoints, speed: None })
    }
}

impl Session {
    /// Makes a session that has yet to tick begin so. A long way there takes [work](Self::work).
    pub fn with_outset(mut self, outset: Outset) -> Self {
        self.begin(outset);
        self
    }

    /// Pauses in the run that a finding or a route describes, with the breakpoints that are set.
    pub(super) fn take_up(&mut self, script: InputScript) -> Result<()> {
        let from = script.header.position.unwrap_or_default();
        self.timeline = self.timeline.replaced_by(script)?;
        (self.input, self.language) = Default::default();
        self.follow_jump();
        self.begin(Outset {
            from,
            is_paused: true,
            breakpoints: self.breakpoints.to_vec(),
            speed: None,
        });
        Ok(())
    }

    fn begin(&mut self, outset: Outset) {
        let Outset { from, mut is_paused, breakpoints, speed } = outset;
        self.speed = speed.map_or(self.speed, Speed::at_least);
        // The clock is made anew, at that speed.
        self.settle(Afterwards::Pause);
        let is_elsewhere = from != self.machine().position();
        // No move leads to the first statement, so play alone would never stop before it.
        if let Some(hit) = breakpoints.iter().find(|it| !is_elsewhere && it.is_at(self.machine())) {
            self.notices.push(Notice::Breakpoint(hit.clone()));
            is_paused = true;
        }
        self.breakpoints = breakpoints.into();
        let then = if is_paused { Afterwards::Pause } else { Afterwards::Play };
        // One who takes up a recording is asked what it has not answered.
        if self.timeline.script().is_recording() && (is_elsewhere || is_paused) {
            self.timeline.ask_viewer_from(from, Question::arises);
        }
        if is_elsewhere {
            self.set_out(Search::to(&self.timeline, from), None, then);
        } else {
            self.settle(then);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::machine::Button::Left;
    use crate::engine::machine::Retrace;
    use crate::engine::session::tests::{Sofa, session};
    use crate::engine::session::{Activity, Order, point_in_box};
    use crate::engine::timeline::{Direction, Goal, Input};
    use crate::formats::graph::Place;

    fn begun(program: &str, outset: Outset) -> Sofa {
        let mut sofa = Sofa::of(session(program).with_outset(outset));
        sofa.order(Order::Inspect(true));
        sofa
    }

    #[test]
    fn it_waits_or_plays_on_at_its_position() {
        for from in [Position::default(), Position { retrace: Retrace(700), moves: 1 }] {
            let view =
                begun("stills", Outset { from, is_paused: true, ..Outset::default() }).watch(90);
            assert_eq!((view.machine.position(), view.activity), (from, Activity::Paused));
        }
        let from = Position::start_of(Retrace(2000));
        let view = begun("stills", Outset { from, ..Outset::default() }).watch(1000);
        assert_eq!(view.picture.retrace, Retrace(2070));
    }

    #[test]
    fn a_click_on_a_stopped_menu_is_taken_even_while_it_fades_in() {
        for wait in [0, 1000] {
            let mut sofa = begun("campaign", Outset::default());
            sofa.order(Order::Edit(Input::Jump(Place { function: 0, statement: 3 })));
            sofa.watch(wait);
            let view = sofa.order(Order::TogglePause);
            let (x, y) = point_in_box(view.machine.menu().unwrap(), 1).unwrap();
            for order in [Order::Pointer(x, y), Order::Press(Left), Order::Release(Left)] {
                sofa.order(order);
            }
            let view = sofa.order(Order::Step(Goal::Scene, Direction::Forward));
            assert!(view.machine.has_ended(), "the menu still waits after {wait} ms");
        }
    }

    #[test]
    fn a_breakpoint_stops_before_what_it_names_even_at_the_first_statement() {
        for (form, place) in [("plain", "0:0"), ("launch", "1:0"), ("launch 12", "1:0")] {
            let breakpoint = Breakpoint::parse(form, session("campaign").machine()).unwrap();
            let outset = Outset { breakpoints: vec![breakpoint], ..Outset::default() };
            let view = begun("campaign", outset).watch(2000);
            let stop = view.machine.innermost().place.to_string();
            assert_eq!((stop.as_str(), view.activity), (place, Activity::Paused), "{form}");
        }
    }
}
