//! The list of breakpoints, and the field that adds one.

use egui::{Key, TextEdit, Ui};

use super::DebugScope;
use crate::engine::machine::{Machine, Node, Retrace, Value};
use crate::engine::session::Order;
use crate::engine::timeline::{Breakpoint, Relation};
use crate::formats::graph::Place;
use crate::game::program_name;

const FORMS: &str =
    "A retrace (1200), a statement (tfx:2:5), a variable, or a condition (rank >= 2)";

#[derive(Default)]
pub(super) struct BreakpointsPanel {
    text: String,
    complaint: Option<String>,
}

impl BreakpointsPanel {
    pub(super) fn ui(&mut self, ui: &mut Ui, scope: &mut DebugScope) {
        for breakpoint in scope.view.breakpoints.iter() {
            ui.horizontal(|ui| {
                if ui.small_button("×").on_hover_text("Remove").clicked() {
                    scope.order(Order::ToggleBreakpoint(breakpoint.clone()));
                }
                ui.label(breakpoint.to_string());
            });
        }
        ui.horizontal(|ui| {
            let label = ui.label("Break on");
            let field = TextEdit::singleline(&mut self.text).hint_text("1200, rank, rank >= 2");
            let response =
                ui.add(field.desired_width(190.0)).labelled_by(label.id).on_hover_text(FORMS);
            if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                match parse(self.text.trim(), scope.machine()) {
                    Ok(breakpoint) => {
                        *self = Self::default();
                        scope.order(Order::ToggleBreakpoint(breakpoint));
                    }
                    Err(complaint) => self.complaint = Some(complaint),
                }
            }
        });
        if let Some(complaint) = &self.complaint {
            ui.colored_label(ui.visuals().error_fg_color, complaint);
        }
    }
}

fn parse(text: &str, machine: &Machine) -> Result<Breakpoint, String> {
    if let Ok(retrace) = text.parse() {
        return Ok(Breakpoint::Retrace(Retrace(retrace)));
    }
    if let [program, function, statement] = text.split(':').collect::<Vec<_>>()[..]
        && let (Ok(function), Ok(statement)) = (function.parse(), statement.parse())
    {
        let node =
            Node { program: program_name(program).into(), place: Place { function, statement } };
        let exists =
            machine.game().graph(program).is_ok_and(|graph| graph.statement(node.place).is_some());
        return exists
            .then_some(Breakpoint::Statement(node))
            .ok_or(format!("There is no statement {text}"));
    }
    let condition =
        Relation::ALL.into_iter().find_map(|it| Some((text.split_once(it.symbol())?, it)));
    let name = condition.map_or(text, |((name, _), _)| name).trim().to_ascii_lowercase();
    let current = machine.variable(&name).ok_or(format!("There is no variable \"{name}\""))?;
    let Some(((_, value), relation)) = condition else { return Ok(Breakpoint::Change(name)) };
    let value = match current {
        Value::Text(_) => Value::Text(value.trim().into()),
        Value::Number(_) => {
            Value::Number(Value::parse_number(value).ok_or(format!("{name} holds a number"))?)
        }
    };
    Ok(Breakpoint::Condition(name, relation, value))
}
