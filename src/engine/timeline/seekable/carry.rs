//! Carrying a run over to another music device, or to a rebuilt game.
//!
//! In a rebuilt game scenes may have other lengths and places, so the log's positions mean nothing.
//! Each input keeps its time within its own scene instead, and each answer waits for its request.

use std::collections::VecDeque;

use super::{Asking, Timeline};
use crate::engine::flow;
use crate::engine::machine::{Control, Key, Node, Position, Retrace};
use crate::engine::sound::MusicDevice;
use crate::engine::timeline::{Input, InputScript};
use crate::formats::graph::{Function, Op, Place};
use crate::{Game, Result};

/// How much later than before the scene may come, in retraces: about a quarter of an hour.
const MOST_DELAY: u64 = 1 << 16;

/// One showing of a scene or a menu in the old run, or what came before the first.
struct PastScene {
    /// Its statement in the new game, if it still has one.
    node: Option<Node>,
    /// The input up to the next showing, at positions that count from this one's start.
    inputs: VecDeque<(Position, Input)>,
}

impl Timeline {
    /// The same run at the same position, with the music of another device.
    pub(crate) fn with_device(&self, device: MusicDevice) -> Result<Self> {
        let script = InputScript::clone(&self.script);
        let mut again = self.afresh(self.machine().game(), device, script)?;
        again.seek(self.machine().position())?;
        again.catch_up()?;
        Ok(Self { asking: self.asking, ..again })
    }

    /// This run's past as another game plays it, up to the same scene.
    pub(crate) fn in_game(&self, game: &Game, device: MusicDevice) -> Result<Self> {
        let mut script = InputScript::clone(&self.script);
        script.entries.clear();
        let asking_from =
            |from: Position| self.asking.map(|it| Asking { from: from.min(it.from), ..it });
        let mut again = self.afresh(game, device, script)?;
        again.asking = asking_from(Position::default());
        carry_over(self, &mut again)?;
        Ok(Self { asking: asking_from(again.machine().position()), ..again })
    }

    /// The start of the run that a script describes, in the same game and with the same device.
    pub(crate) fn replaced_by(&self, script: InputScript) -> Result<Self> {
        let (game, settings) = (self.machine().game(), script.settings()?);
        let music = self.music().inheriting(game, flow::inherited_tune(game, &settings));
        Ok(Self { future: self.future + 1, ..Self::new(game, &settings, script, music)? })
    }

    /// Whether the log has yet to apply any input but a change of language.
    pub(crate) fn has_choices_ahead(&self) -> bool {
        let mut ahead = self.script.inputs().skip(self.now.cursor.applied);
        ahead.any(|(_, input)| !matches!(input, Input::Language(_)))
    }

    fn afresh(&self, game: &Game, device: MusicDevice, script: InputScript) -> Result<Self> {
        let fresh = Self::new(game, &self.settings, script, self.music().afresh(game, device))?;
        Ok(Self { future: self.future + 1, ..fresh })
    }

    /// Whether a request waits that is of the kind that viewers answer.
    fn would_ask(&self) -> bool {
        let is_worth = |asking: Asking| (asking.is_worth_asking)(self.machine());
        self.machine().request().is_some() && self.asking.is_none_or(is_worth)
    }
}

/// Plays `new` from its start to the scene that `old` is in, with the input that led there.
/// If that scene no longer comes, it stops at the last one that both runs have.
fn carry_over(old: &Timeline, new: &mut Timeline) -> Result<()> {
    let (mut coming, time_in_last) = showings(old, new.machine().game());
    let mut inputs = coming.pop_front().map(|it| it.inputs).unwrap_or_default();
    // The start of the last scene that both runs have, and its count in the new one.
    let (mut start, mut shared) = (Retrace(0), 0);
    let mut started = 0;
    let horizon = old.machine().position().retrace + MOST_DELAY;
    while !new.machine().has_ended() && new.machine().position().retrace < horizon {
        let now = new.machine().position();
        if started != new.machine().scenes_started() {
            started = new.machine().scenes_started();
            let node = new.machine().node();
            if let Some(found) = coming.iter().position(|it| it.node == node) {
                for showing in coming.drain(..=found) {
                    give_lasting(new, std::mem::replace(&mut inputs, showing.inputs));
                }
                (start, shared) = (now.retrace, started);
            } else if coming.is_empty() {
                break;
            } else if coming.iter().all(|it| it.node.is_none()) {
                return Ok(());
            }
        }
        let is_timed = |at: &Position| started == shared && at.moves == 0 && now.moves == 0;
        let was_directed = inputs.front().is_some_and(|(at, _)| is_timed(at));
        while let Some((_, input)) =
            inputs.pop_front_if(|(at, _)| is_timed(at) && start + at.retrace.0 <= now.retrace)
        {
            give(new, input);
        }
        let answer = inputs.iter().position(|(_, input)| input.is_answer());
        if let Some(answer) = answer.filter(|_| new.would_ask()) {
            give_lasting(new, inputs.drain(..=answer));
        }
        let is_due = !old.is_asking() && now.retrace >= start + time_in_last;
        if coming.is_empty() && (is_due || new.is_asking()) {
            give_lasting(new, inputs);
            return Ok(());
        }
        if !coming.is_empty() && !was_directed && new.machine().waits_for_input() {
            if new.machine().menu().is_some() {
                return Ok(());
            }
            give(new, Input::Control(Control::Key(Key::Space)));
        }
        new.advance()?;
    }
    new.seek(Position::start_of(start))
}

/// Input that the new game has no use for, such as a variable that is gone, is left out.
fn give(timeline: &mut Timeline, input: Input) {
    let _ = timeline.input(input);
}

/// Gives input whose scene is over, but for what would now end another scene.
fn give_lasting(timeline: &mut Timeline, inputs: impl IntoIterator<Item = (Position, Input)>) {
    for (_, input) in inputs {
        if !matches!(input, Input::Control(Control::Key(_) | Control::Press(_)) | Input::Jump(_)) {
            give(timeline, input);
        }
    }
}

/// All up to the present, and the retraces that the last has had.
fn showings(old: &Timeline, game: &Game) -> (VecDeque<PastScene>, u64) {
    let (machine, now) = (old.machine(), old.machine().position());
    let chapters = old.lanes().chapters.marks().iter().take_while(|(at, _)| *at < now.retrace);
    let chapters = chapters.map(|(at, it)| (*at + 1, moved(&it.node, machine.game(), game)));
    let (starts, mut showings): (Vec<_>, VecDeque<_>) = std::iter::once((Retrace(0), None))
        .chain(chapters)
        .map(|(start, node)| (start, PastScene { node, inputs: VecDeque::new() }))
        .unzip();
    for (at, input) in old.script().inputs().take_while(|&(at, _)| at <= now) {
        let number = starts.partition_point(|&start| start <= at.retrace) - 1;
        let at = Position { retrace: at.retrace - starts[number].0, ..at };
        showings[number].inputs.push_back((at, input.clone()));
    }
    (showings, now.retrace.0 - starts[starts.len() - 1].0)
}

/// Where a scene or menu of `old` is in `new`. Those before and after an edit are known by their
/// contents, and those within it by their order.
fn moved(node: &Node, old: &Game, new: &Game) -> Option<Node> {
    let (old, new) = (old.graph(&node.program).ok()?, new.graph(&node.program).ok()?);
    let before = old.functions.get(node.place.function)?;
    let is_in_place = |it: &Function| it.name == before.name;
    let function = match new.functions.get(node.place.function).is_some_and(is_in_place) {
        true => node.place.function,
        false => new.function_named(&before.name).unwrap_or(node.place.function),
    };
    let (before, after) = (scenes(before), scenes(new.functions.get(function)?));
    let number = before.iter().position(|&(at, _)| at == node.place.statement)?;
    let is_same = |(a, b): &(&(usize, &Op), &(usize, &Op))| a.1 == b.1;
    let head = before.iter().zip(&after).take_while(is_same).count();
    let tail = before[head..].iter().rev().zip(after[head..].iter().rev());
    let tail = tail.take_while(is_same).count();
    let (statement, _) = *if number >= before.len() - tail {
        &after[number + after.len() - before.len()]
    } else {
        let edited = &after[..after.len() - tail];
        let unchanged = edited.iter().skip(head).find(|it| it.1 == before[number].1);
        unchanged.filter(|_| number >= head).or(edited.get(number))?
    };
    Some(Node { program: node.program.clone(), place: Place { function, statement } })
}

/// The scenes and menus of a function, each with its statement's number.
fn scenes(function: &Function) -> Vec<(usize, &Op)> {
    let ops = function.statements.iter().map(|statement| &statement.op).enumerate();
    ops.filter(|(_, op)| matches!(op, Op::Scene(_) | Op::Menu(_))).collect()
}
