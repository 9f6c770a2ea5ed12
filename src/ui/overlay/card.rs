//! The card that stands in for the game: it draws a [`Question`] and takes the viewer's answer.

use egui::{Align2, Area, Context, Id, Key, Label, Rect, RichText, ScrollArea, TextEdit, Ui};

use crate::engine::machine::{Machine, Position, Value};
use crate::engine::session::Order;
use crate::engine::session::question::{Question, RawVariable};
use crate::engine::timeline::Input;
use crate::ui::bindings::{Focus, hints};
use crate::ui::kit::{self, Moves, RowForm};

const WIDTH: f32 = 460.0;

pub(crate) struct QuestionCard {
    /// Where the request was made.
    position: Position,
    question: Question,
    /// One for each of the question's variables.
    fields: Vec<Field>,
    shown_fields: usize,
    /// The answers, the fields shown, and the row that shows the rest.
    form: RowForm,
    /// The key that ends typing in any field is not for the card, though the field has let go by then.
    was_typing: bool,
}

/// A row that changes a variable.
struct Field {
    variable: RawVariable,
    text: String,
}

impl QuestionCard {
    /// The card for the request that `machine` has just made, if that leaves anything to ask.
    pub(crate) fn new(machine: &Machine) -> Option<Self> {
        let question = Question::of(machine)?;
        let field = |it: &RawVariable| Field { variable: it.clone(), text: it.value.to_string() };
        let mut form = RowForm::default();
        form.enter(question.suggested);
        Some(Self {
            position: machine.position(),
            fields: question.variables.iter().map(field).collect(),
            shown_fields: question.unfolded,
            form,
            question,
            was_typing: false,
        })
    }

    /// Whether it still holds for `machine`, which a seek or an edit in the debugger may have changed.
    pub(crate) fn is_for(&self, machine: &Machine) -> bool {
        let mut variables = self.question.variables.iter();
        self.position == machine.position()
            && variables.all(|it| machine.variable(&it.name) == Some(&it.value))
    }

    pub(crate) fn ui(&mut self, ctx: &Context, space: Rect, machine: &Machine) -> Option<Order> {
        self.form.follow(if self.was_typing { Moves::default() } else { Moves::take(ctx) });
        let has_escaped = !self.was_typing && kit::escaped(ctx);
        let earlier_edits = self.edits();

        let area = Area::new(Id::new("card")).fade_in(false).default_height(space.height());
        let shown = area.pivot(Align2::CENTER_CENTER).fixed_pos(space.center()).show(ctx, |ui| {
            let contents = kit::dialog().show(ui, |ui| {
                ui.set_width(WIDTH.min(space.width() - 40.0).max(160.0));
                // Otherwise a card could be no taller than the one before it.
                ui.set_max_height(space.height());
                ui.label(RichText::new(&self.question.title).size(24.0).color(kit::ACCENT));
                ui.label(self.question.prompt);
                ui.add_space(8.0);
                let list = ScrollArea::vertical().id_salt(self.position);
                let list = list.max_height(space.height() - 150.0);
                let chosen = list.show(ui, |ui| self.rows(ui)).inner;
                ui.add_space(6.0);
                kit::hints(
                    ui,
                    hints(Focus::Card, (self.shown_fields == 0).then_some(Key::ArrowLeft)),
                );
                chosen
            });
            contents.inner
        });
        self.was_typing = ctx.wants_keyboard_input();
        let edits = self.edits();
        if edits != earlier_edits {
            self.question.forecast(machine, &edits);
            ctx.request_repaint();
        }
        let chosen = shown.inner.or(has_escaped.then_some(self.question.on_escape))?;
        self.question.answers[chosen].given_with(&edits).map(Order::Answer)
    }

    fn edits(&self) -> Vec<Input> {
        let changed = self.fields.iter().filter(|field| field.is_valid() && field.is_changed());
        changed.map(|field| Input::Set(field.variable.name.clone(), field.text.clone())).collect()
    }

    /// Gives the answer that was chosen, if one was.
    fn rows(&mut self, ui: &mut Ui) -> Option<usize> {
        self.form.begin();
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut chosen = None;
        for (number, answer) in self.question.answers.iter().enumerate() {
            if self.form.answer(ui, &answer.label, &answer.note, answer.inputs.is_some()) {
                chosen = Some(number);
            }
        }
        ui.separator();
        for field in &mut self.fields[..self.shown_fields] {
            self.form.row(ui, "", |ui, moves| field.ui(ui, moves));
        }
        if self.shown_fields < self.fields.len()
            && self.form.answer(ui, "Set any variable…", "", true)
        {
            self.shown_fields = self.fields.len();
            ui.ctx().request_repaint();
        }
        chosen
    }
}

impl Field {
    fn ui(&mut self, ui: &mut Ui, moves: Moves) {
        let label = ui.label(&self.variable.name);
        ui.add_space((130.0 - label.rect.width()).max(0.0));
        let colour = if self.is_valid() { kit::TEXT } else { kit::TROUBLE };
        let edit = TextEdit::singleline(&mut self.text).desired_width(110.0).text_color(colour);
        let response = ui.add(edit).labelled_by(label.id);
        if !self.variable.tested.is_empty() {
            let values: Vec<_> = self.variable.tested[..self.variable.tested.len() - 1]
                .iter()
                .map(i32::to_string)
                .collect();
            ui.add(
                Label::new(RichText::new(format!("tested for {}", values.join(", "))).weak())
                    .truncate(),
            );
        }
        if moves.enter {
            response.request_focus();
        }
        if let (Value::Number(_), Some(number)) =
            (&self.variable.value, Value::parse_number(&self.text))
        {
            let (number, right) = (number.cast_signed(), moves.right as i32);
            // A tested value is one press away, however far off it is.
            let next = self
                .variable
                .tested
                .iter()
                .copied()
                .filter(|it| it.cmp(&number) as i32 == right.signum());
            let next =
                next.min_by_key(|it| it.abs_diff(number)).unwrap_or(number.wrapping_add(right));
            if right != 0 {
                self.text = next.to_string();
            }
        }
    }

    fn is_valid(&self) -> bool {
        matches!(self.variable.value, Value::Text(_)) || Value::parse_number(&self.text).is_some()
    }

    fn is_changed(&self) -> bool {
        self.text != self.variable.value.to_string()
    }
}
