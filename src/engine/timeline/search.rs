//! Going somewhere in a timeline a slice at a time, so that the way there can be given up.

use std::ops::Range;

use super::goal::Observation;
use super::{Direction, Goal, Timeline};
use crate::Result;
use crate::engine::machine::{Position, Retrace};

/// A quarter of an hour. A search forward gives up after it, since a graph may go round for ever.
const LONGEST_SEARCH: u64 = 63_000;

/// A copy of a timeline on its way to a position or a goal. The original stays where it was.
#[derive(Clone)]
pub(crate) struct Search {
    pub(crate) timeline: Timeline,
    leg: Leg,
    /// The calls and graphs that were pending at the outset.
    depth: usize,
}

#[derive(Clone)]
enum Leg {
    Rewind(Position),
    PlayTo(Position),
    Forward {
        goal: Goal,
        horizon: Retrace,
    },
    /// Replays the stretches between checkpoints, latest first, and takes the last hit in one.
    Back {
        goal: Goal,
        origin: Position,
        stretch: Range<Position>,
        last_hit: Option<Position>,
    },
}

impl Search {
    /// To a position, or as near as playback comes.
    pub(crate) fn to(timeline: &Timeline, target: Position) -> Self {
        Self::new(timeline, Leg::Rewind(target))
    }

    /// To the nearest move that meets `goal`. With none, to the start or to where playback rests.
    pub(crate) fn of(timeline: &Timeline, goal: Goal, direction: Direction) -> Self {
        let origin = timeline.machine().position();
        let leg = match direction {
            Direction::Forward => Leg::Forward { goal, horizon: origin.retrace + LONGEST_SEARCH },
            Direction::Back => Leg::Back { goal, origin, stretch: origin..origin, last_hit: None },
        };
        Self::new(timeline, leg)
    }

    fn new(timeline: &Timeline, leg: Leg) -> Self {
        Self { depth: Observation::of(timeline.machine()).depth, timeline: timeline.clone(), leg }
    }

    /// Makes at most `moves` moves. Once it is over, tells whether it met its goal.
    pub(crate) fn work(&mut self, moves: u32) -> Result<Option<bool>> {
        (0..moves).find_map(|_| self.make_move().transpose()).transpose()
    }

    fn make_move(&mut self) -> Result<Option<bool>> {
        let Self { timeline, leg, depth } = self;
        let position = timeline.machine().position();
        match leg {
            Leg::Rewind(target) => {
                timeline.rewind_for(*target)?;
                *leg = Leg::PlayTo(*target);
            }
            Leg::PlayTo(target) if timeline.is_short_of(*target) => timeline.advance()?,
            Leg::PlayTo(_) => return Ok(Some(true)),
            Leg::Forward { goal, horizon } => {
                let is_in_vain = timeline.is_at_rest() && !goal.is_ahead_in_time(position);
                if is_in_vain || !timeline.is_short_of(Position::start_of(*horizon)) {
                    return Ok(Some(false));
                }
                let (before, after) = timeline.observe_move()?;
                return Ok(goal.is_met(*depth, &before, &after).then_some(true));
            }
            Leg::Back { goal, origin, stretch, last_hit }
                if position < stretch.end && !timeline.machine().has_ended() =>
            {
                let (before, after) = timeline.observe_move()?;
                let now = timeline.machine().position();
                if now < *origin && goal.is_met(*depth, &before, &after) {
                    *last_hit = Some(now);
                }
            }
            Leg::Back { last_hit: Some(hit), .. } => *leg = Leg::Rewind(*hit),
            Leg::Back { stretch, .. } if stretch.start > Position::default() => {
                *stretch = timeline.checkpoint_before(stretch.start)..stretch.start;
                timeline.seek(stretch.start)?;
                timeline.catch_up()?;
            }
            // No move leads to the first statement, but it can be the goal all the same.
            Leg::Back { goal, origin, stretch, .. } => {
                timeline.seek(stretch.start)?;
                let first = Observation::of(timeline.machine());
                return Ok(Some(*origin > stretch.start && goal.is_met(*depth, &first, &first)));
            }
        }
        Ok(None)
    }
}
