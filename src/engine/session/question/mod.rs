//! What the viewer is asked where the game would take over. It is plain data, which a card draws.

mod forecast;
mod roster;
#[cfg(test)]
mod tests;

use crate::engine::flow;
use crate::engine::flow::{ResultChoice, ResultVariable};
use crate::engine::machine::{Machine, Outcome, Request, Value};
use crate::engine::timeline::Input;

/// A request, and the ways to answer it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Question {
    pub(crate) title: String,
    pub(crate) prompt: &'static str,
    pub(crate) answers: Vec<Answer>,
    /// The answer that is selected at first.
    pub(crate) suggested: usize,
    /// The answer of a viewer who waves the question away.
    pub(crate) on_escape: usize,
    /// Every variable, with those that the graph goes on to test first.
    pub(crate) variables: Vec<RawVariable>,
    /// How many of those are on show before the rest are unfolded.
    pub(crate) unfolded: usize,
    /// Whether its answers are the game's own, whose labels do not say where they lead.
    is_forecast: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Answer {
    pub(crate) label: String,
    /// Where it leads, or why it cannot be given. It may be empty.
    pub(crate) note: String,
    /// What it does to the machine. `None` if it cannot be given.
    pub(crate) inputs: Option<Vec<Input>>,
}

/// A variable that can be set along with any answer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RawVariable {
    pub(crate) name: String,
    pub(crate) value: Value,
    /// The values that the graph tests for, and then one that fails every test. Empty if there is no test.
    pub(crate) tested: Vec<i32>,
}

/// Where a question's answers come from.
#[derive(Clone, Copy, PartialEq)]
enum Topic {
    Outcomes,
    Roster,
    /// The graph is not the real game's, so all that is known is what it tests.
    Tests,
}

impl Topic {
    fn of(machine: &Machine) -> Option<Self> {
        let is_known = machine.knows_outcomes();
        match machine.request()? {
            _ if machine.is_unattended() => None,
            Request::Mission(_) => Some(if is_known { Self::Outcomes } else { Self::Tests }),
            Request::Route(_) => None,
            Request::Command(name) if is_enrol(name) && roster::is_open(machine) => {
                Some(Self::Roster)
            }
            Request::Command(name) if is_known || flow::leaves_no_result(name) => None,
            Request::Command(_) => {
                flow::results(machine).iter().any(|it| !it.kept_by_graph).then_some(Self::Tests)
            }
        }
    }
}

impl Question {
    /// Whether the request that `machine` has just made leaves the viewer anything to decide.
    pub(crate) fn arises(machine: &Machine) -> bool {
        Topic::of(machine).is_some()
    }

    /// The question that `machine` has just raised, if it has.
    pub(crate) fn of(machine: &Machine) -> Option<Self> {
        let topic = Topic::of(machine)?;
        let mut results = flow::results(machine);
        let (prompt, answers, suggested) = match topic {
            Topic::Outcomes => ("How does the flight end?", Outcome::ALL.map(flight).into(), 0),
            Topic::Roster => ("Who flies?", roster::answers(machine), roster::suggested(machine)),
            Topic::Tests => {
                let has_chief = results.first().is_some_and(|it| !it.kept_by_graph);
                let answers = tested_answers(has_chief.then(|| results.remove(0)));
                ("The game would take over here. How does it turn out?", answers, 0)
            }
        };
        let is_forecast = topic != Topic::Tests;
        let mut question = Self {
            title: title(machine.request()?),
            prompt,
            suggested,
            on_escape: if is_forecast { suggested } else { answers.len() - 1 },
            answers,
            variables: raw_variables(machine, &results),
            unfolded: if is_forecast { 0 } else { results.len() },
            is_forecast,
        };
        question.forecast(machine, &[]);
        Some(question)
    }

    /// Notes beside each answer where it leads, if these variables are set with it.
    pub(crate) fn forecast(&mut self, machine: &Machine, edits: &[Input]) {
        if !self.is_forecast {
            return;
        }
        let futures: Vec<_> = self.answers.iter().filter_map(|it| it.given_with(edits)).collect();
        let open = self.answers.iter_mut().filter(|answer| answer.inputs.is_some());
        for (answer, note) in open.zip(forecast::destinations(machine, &futures)) {
            answer.note = note;
        }
    }
}

impl Answer {
    fn new(label: impl Into<String>, inputs: impl IntoIterator<Item = Input>) -> Self {
        Self { label: label.into(), note: String::new(), inputs: Some(Vec::from_iter(inputs)) }
    }

    fn refused(label: String, reason: String) -> Self {
        Self { label, note: reason, inputs: None }
    }

    /// All the input that gives this answer, with the viewer's own edits of variables over it.
    pub(crate) fn given_with(&self, edits: &[Input]) -> Option<Vec<Input>> {
        Some([self.inputs.as_deref()?, edits, &[Input::Answer]].concat())
    }
}

fn is_enrol(command: &str) -> bool {
    command.eq_ignore_ascii_case("enrol")
}

fn title(request: &Request) -> String {
    match request {
        Request::Mission(number) => format!("Mission {number}"),
        Request::Command(name) if is_enrol(name) => "The pilot roster".into(),
        Request::Command(name) | Request::Route(name) => format!("The game's command \"{name}\""),
    }
}

fn flight(outcome: Outcome) -> Answer {
    let label = match outcome {
        Outcome::Success => "Mission accomplished",
        Outcome::Failure => "Mission failed",
        Outcome::Killed => "Shot down",
        Outcome::Busted => "Broke orders",
        Outcome::Rescued => "Ejected and rescued",
        Outcome::Dismissed => "Ejected from an undamaged aircraft",
        Outcome::Missing => "Ejected and never found",
        Outcome::Defeat => "Suffered a critical loss",
    };
    Answer::new(label, [Input::Outcome(outcome)])
}

/// One answer for each value of the likeliest result, and one that changes nothing.
fn tested_answers(chief: Option<ResultVariable>) -> Vec<Answer> {
    let values =
        chief.iter().flat_map(|it| it.choices.iter().map(|choice| tested(&it.name, choice)));
    values.chain([Answer::new("Go on with no other change", [])]).collect()
}

fn tested(name: &str, choice: &ResultChoice) -> Answer {
    let value = choice.value.cast_signed();
    let remark = match &choice.leads_to {
        _ if !choice.is_tested => ", or any value not listed".into(),
        Some(destination) => format!(", which leads to {destination}"),
        None if (name, value) == ("miss_val", 0) => ", usually another attempt".into(),
        None => String::new(),
    };
    Answer::new(format!("{name} = {value}{remark}"), [Input::Set(name.into(), value.to_string())])
}

fn raw_variables(machine: &Machine, results: &[ResultVariable]) -> Vec<RawVariable> {
    let variables = machine.variables().iter().map(|(name, value)| {
        let choices = results.iter().filter(|it| it.name == name).flat_map(|it| &it.choices);
        let tested = choices.map(|choice| choice.value.cast_signed()).collect();
        RawVariable { name: name.into(), value: value.clone(), tested }
    });
    let mut variables: Vec<_> = variables.collect();
    variables.sort_by_key(|variable| {
        results.iter().position(|it| it.name == variable.name).unwrap_or(usize::MAX)
    });
    variables
}
