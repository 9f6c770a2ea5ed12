//! The card that stands in for the game: it draws a [`Question`] and takes the viewer's answer.

use egui::text::{LayoutJob, TextFormat};
use egui::{
    Align2, Area, Button, Color32, Context, FontId, Id, Key, Modifiers, Rect, Response, RichText,
    ScrollArea, TextEdit, Ui, vec2,
};

use super::{ACCENT, plate};
use crate::engine::machine::{Machine, Position, Value};
use crate::engine::session::Order;
use crate::engine::session::question::{Question, RawVariable};
use crate::engine::timeline::Input;

const WIDTH: f32 = 460.0;

pub(crate) struct Card {
    /// Where the request was made.
    position: Position,
    question: Question,
    /// One for each of the question's variables.
    fields: Vec<Field>,
    shown_fields: usize,
    /// Counted over the answers, the fields shown, and the row that shows the rest.
    selected: usize,
    /// The key that ends typing in any field is not for the card, though the field has let go by then.
    was_typing: bool,
}

/// A row that changes a variable.
struct Field {
    variable: RawVariable,
    text: String,
}

/// The keys pressed in this frame.
#[derive(Clone, Copy, Default)]
struct Keys {
    down: isize,
    right: i32,
    enter: bool,
    escape: bool,
}

impl Card {
    /// The card for the request that `machine` has just made, if that leaves anything to ask.
    pub(crate) fn new(machine: &Machine) -> Option<Self> {
        let question = Question::of(machine)?;
        let field = |it: &RawVariable| Field { variable: it.clone(), text: it.value.to_string() };
        Some(Self {
            position: machine.position(),
            fields: question.variables.iter().map(field).collect(),
            shown_fields: question.unfolded,
            selected: question.suggested,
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
        let keys = if self.was_typing { Keys::default() } else { Keys::take(ctx) };
        let has_more = self.shown_fields < self.fields.len();
        let rows = self.question.answers.len() + self.shown_fields + usize::from(has_more);
        self.selected =
            (self.selected.cast_signed() + keys.down).rem_euclid(rows.cast_signed()) as usize;
        let earlier_edits = self.edits();

        let area = Area::new(Id::new("card")).fade_in(false).default_height(space.height());
        let shown = area.pivot(Align2::CENTER_CENTER).fixed_pos(space.center()).show(ctx, |ui| {
            let frame = plate().fill(Color32::from_gray(22)).stroke((1.0, Color32::from_gray(70)));
            let contents = frame.inner_margin(18).show(ui, |ui| {
                ui.set_width(WIDTH.min(space.width() - 40.0).max(160.0));
                // Otherwise a card could be no taller than the one before it.
                ui.set_max_height(space.height());
                ui.label(RichText::new(&self.question.title).size(24.0).color(ACCENT));
                ui.label(self.question.prompt);
                ui.add_space(8.0);
                let list = ScrollArea::vertical().id_salt(self.position);
                let list = list.max_height(space.height() - 150.0);
                let chosen = list.show(ui, |ui| self.rows(ui, keys)).inner;
                ui.add_space(6.0);
                ui.weak(match self.shown_fields {
                    0 => "Up and Down select, Enter chooses.",
                    _ => "Up and Down select, Left and Right change, Enter chooses.",
                });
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
        let chosen = shown.inner.or(keys.escape.then_some(self.question.on_escape))?;
        self.question.answers[chosen].given_with(&edits).map(Order::Answer)
    }

    fn edits(&self) -> Vec<Input> {
        let changed = self.fields.iter().filter(|field| field.is_valid() && field.is_changed());
        changed.map(|field| Input::Set(field.variable.name.clone(), field.text.clone())).collect()
    }

    /// Gives the answer that was chosen, if one was.
    fn rows(&mut self, ui: &mut Ui, keys: Keys) -> Option<usize> {
        let mut numbers = 0..;
        let mut is_selected = || numbers.next() == Some(self.selected);
        let keep_in_view = |response: &Response, is_selected: bool| {
            if is_selected && keys.down != 0 {
                response.scroll_to_me(None);
            }
        };
        let button = |ui: &mut Ui, text: LayoutJob, is_selected: bool| {
            let button = Button::new(text).wrap().selected(is_selected);
            let button = button.right_text(egui::Atom::default());
            let response = ui.add(button.min_size(vec2(ui.available_width(), 26.0)));
            keep_in_view(&response, is_selected);
            response.clicked() || (is_selected && keys.enter)
        };
        let mut chosen = None;
        for (number, answer) in self.question.answers.iter().enumerate() {
            let text = row_text(&answer.label, &answer.note, answer.inputs.is_some());
            if button(ui, text, is_selected()) {
                chosen = Some(number);
            }
        }
        ui.separator();
        for field in &mut self.fields[..self.shown_fields] {
            let is_selected = is_selected();
            let response = ui.horizontal(|ui| field.ui(ui, is_selected.then_some(keys))).response;
            keep_in_view(&response, is_selected);
        }
        if self.shown_fields < self.fields.len()
            && button(ui, row_text("Set any variable…", "", true), is_selected())
        {
            self.shown_fields = self.fields.len();
            ui.ctx().request_repaint();
        }
        chosen
    }
}

/// A label with its note in smaller type below. A row that cannot be chosen is dim, and its note red.
fn row_text(label: &str, note: &str, is_open: bool) -> LayoutJob {
    let (label_colour, note_colour) = match is_open {
        true => (Color32::WHITE, Color32::from_gray(195)),
        false => (Color32::from_gray(160), Color32::from_rgb(255, 150, 135)),
    };
    let format = |size, colour| TextFormat::simple(FontId::proportional(size), colour);
    let mut text = LayoutJob::single_section(label.into(), format(15.0, label_colour));
    if !note.is_empty() {
        text.append(&format!("\n{note}"), 0.0, format(12.5, note_colour));
    }
    text
}

impl Field {
    /// `keys` is there if the row is selected.
    fn ui(&mut self, ui: &mut Ui, keys: Option<Keys>) {
        let name = Button::new(&self.variable.name)
            .selected(keys.is_some())
            .right_text(egui::Atom::default());
        let label = ui.add(name.min_size(vec2(130.0, 22.0)).sense(egui::Sense::hover()));
        let colour = if self.is_valid() { Color32::WHITE } else { ui.visuals().error_fg_color };
        let edit = TextEdit::singleline(&mut self.text).desired_width(110.0).text_color(colour);
        let response = ui.add(edit).labelled_by(label.id);
        if !self.variable.tested.is_empty() {
            let values: Vec<_> = self.variable.tested[..self.variable.tested.len() - 1]
                .iter()
                .map(i32::to_string)
                .collect();
            ui.add(
                egui::Label::new(RichText::new(format!("tested for {}", values.join(", "))).weak())
                    .truncate(),
            );
        }
        let Some(keys) = keys else { return };
        if keys.enter {
            response.request_focus();
        }
        if let (Value::Number(_), Some(number)) =
            (&self.variable.value, Value::parse_number(&self.text))
        {
            let number = number.cast_signed();
            // A tested value is one press away, however far off it is.
            let next = self
                .variable
                .tested
                .iter()
                .copied()
                .filter(|it| it.cmp(&number) as i32 == keys.right.signum());
            let next = next
                .min_by_key(|it| it.abs_diff(number))
                .unwrap_or(number.wrapping_add(keys.right));
            if keys.right != 0 {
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

impl Keys {
    fn take(ctx: &Context) -> Self {
        ctx.input_mut(|input| {
            let mut count = |key| input.count_and_consume_key(Modifiers::NONE, key).cast_signed();
            Self {
                down: count(Key::ArrowDown) - count(Key::ArrowUp),
                right: (count(Key::ArrowRight) - count(Key::ArrowLeft)) as i32,
                enter: count(Key::Enter) > 0,
                escape: count(Key::Escape) > 0,
            }
        })
    }
}
