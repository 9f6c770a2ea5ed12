//! Breakpoints and statements as people type them. Findings store these forms.

use super::{Breakpoint, Onset, Relation};
use crate::engine::machine::{Machine, Node, Retrace, Value};
use crate::formats::graph::Place;
use crate::game::program_name;
use crate::{Error, ErrorKind, Game, Result};

impl Breakpoint {
    /// Reads any of the debugger's forms, and checks it against the machine's game and variables.
    pub(crate) fn parse(text: &str, machine: &Machine) -> Result<Self> {
        let text = text.trim();
        if let Ok(retrace) = text.parse() {
            return Ok(Self::Retrace(Retrace(retrace)));
        }
        let relations = Relation::ALL.into_iter();
        let found = relations.filter_map(|it| Some((text.split_once(it.symbol())?, it)));
        if let Some(((name, value), relation)) = found.min_by_key(|((name, _), _)| name.len()) {
            let name = name.trim().to_ascii_lowercase();
            let value = match machine.declared(&name) {
                Some(Value::Text(_)) => Value::Text(value.trim().into()),
                Some(Value::Number(_)) => Value::parse_number(value)
                    .map(Value::Number)
                    .ok_or_else(|| Error::refused(format!("{name} holds a number")))?,
                None => return Err(missing(format!("there is no variable \"{name}\""))),
            };
            return Ok(Self::Condition(name, relation, value));
        }
        if text.contains(':') {
            statement_named(machine.game(), text).map(Self::Statement)
        } else if machine.declared(text).is_some() {
            Ok(Self::Change(text.to_ascii_lowercase()))
        } else {
            Onset::parse(text, machine.game()).map(Self::Onset)
        }
    }

    /// The text that parses as this.
    pub(crate) fn form(&self) -> String {
        match self {
            Self::Statement(node) => node.to_string(),
            Self::Retrace(retrace) => retrace.to_string(),
            Self::Change(name) => name.clone(),
            Self::Condition(..) | Self::Onset(_) => self.to_string(),
        }
    }
}

/// Reads `PROGRAM:FUNCTION[:STATEMENT]`. The function goes by its name or its number.
pub(crate) fn statement_named(game: &Game, text: &str) -> Result<Node> {
    let mut parts = text.splitn(3, ':').map(str::trim);
    let program = parts.next().unwrap_or_default();
    let (graph, function) = (game.graph(program)?, parts.next().unwrap_or("0"));
    let function =
        function.parse().ok().or_else(|| graph.function_named(function)).ok_or_else(|| {
            let names: Vec<_> = graph.functions.iter().map(|it| it.name.as_str()).collect();
            missing(format!("{program} has no function \"{function}\""))
                .with_hint(format!("its functions are {}", names.join(", ")))
        })?;
    let statement = parts.next().unwrap_or("0").parse().ok();
    let place = statement.map(|statement| Place { function, statement });
    let place = place.filter(|&place| graph.statement(place).is_some());
    let place = place.ok_or_else(|| missing(format!("there is no statement {text}")))?;
    Ok(Node { program: program_name(program).into(), place })
}

fn missing(message: String) -> Error {
    ErrorKind::Missing.error(message)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::machine::Settings;
    use crate::engine::session::tests::game;

    #[test]
    fn each_form_reads_in_any_case_and_prints_as_it_parses() {
        let machine = Machine::new(&game(), &Settings::new("campaign")).unwrap();
        let parse = |text: &str| Breakpoint::parse(text, &machine);
        for (typed, form) in [
            (" 1200", "1200"),
            ("Campaign.par:Sortie", "campaign:1:0"),
            ("campaign:2:1", "campaign:2:1"),
            ("RANK", "rank"),
            ("rank>=-2", "rank >= -2"),
            ("callsign = A<=B:", "callsign = A<=B:"),
            ("IFF\\RAW\\PLAIN.LBM", "picture plain"),
            ("still  plain", "picture plain"),
            ("music news", "tune 2"),
            ("cd 3", "cd 3"),
            ("CDIntro", "program cdintro"),
            ("launch", "launch"),
            ("Launch 12", "launch 12"),
        ] {
            assert_eq!(parse(typed).unwrap().form(), form);
            assert_eq!(parse(form), parse(typed));
        }
        let wrong = ["", "luck", "luck = 1", "rank = x", "campaign:0:99", "anim plain", "a plain"];
        assert!(wrong.iter().all(|text| parse(text).is_err()));
    }
}
