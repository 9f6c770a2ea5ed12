//! The card that stands in for the game: it names a mission, and offers the results that the graph tests for.

use egui::{
    Align2, Area, Button, Color32, Context, Id, Key, Modifiers, Rect, Response, RichText,
    ScrollArea, TextEdit, Ui, vec2,
};

use super::{ACCENT, plate};
use crate::analysis;
use crate::machine::{Machine, Position, Request, Value};
use crate::player::action::Order;

const WIDTH: f32 = 420.0;

pub(in crate::player) struct Card {
    /// Where the request was made.
    pub(in crate::player) position: Position,
    title: String,
    outcomes: Vec<Outcome>,
    /// Those that the graph goes on to test, and then the rest.
    fields: Vec<Field>,
    shown_fields: usize,
    /// Counted over the outcomes, the fields shown, and the row that shows the rest.
    selected: usize,
    /// The key that ends typing in any field is not for the card, though the field has let go by then.
    was_typing: bool,
}

/// A row that answers the request.
struct Outcome {
    label: String,
    setting: Option<(String, String)>,
}

/// A row that changes a variable.
struct Field {
    name: String,
    original: Value,
    text: String,
    tested: Vec<i32>,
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
    pub(in crate::player) fn new(machine: &Machine) -> Self {
        let mut results = analysis::results(machine).into_iter().peekable();
        let chief = results.next_if(|result| !result.kept_by_graph);
        let outcomes = chief.iter().flat_map(|result| {
            result.choices.iter().map(|it| {
                Outcome::new(&result.name, it.value, it.is_tested, it.leads_to.as_deref())
            })
        });
        let mut outcomes: Vec<_> = outcomes.collect();
        outcomes.push(Outcome { label: "Go on with no other change".into(), setting: None });

        let results: Vec<_> = results.collect();
        let fields = machine.variables().iter().map(|(name, value)| {
            let choices = results.iter().filter(|it| it.name == name).flat_map(|it| &it.choices);
            let tested = choices.map(|choice| choice.value.cast_signed()).collect();
            Field { name: name.into(), original: value.clone(), text: value.to_string(), tested }
        });
        let mut fields: Vec<_> = fields.collect();
        fields.sort_by_key(|field| {
            results.iter().position(|it| it.name == field.name).unwrap_or(usize::MAX)
        });
        Self {
            position: machine.position(),
            title: machine.request().map(title).unwrap_or_default(),
            outcomes,
            shown_fields: fields.iter().filter(|field| !field.tested.is_empty()).count(),
            fields,
            selected: 0,
            was_typing: false,
        }
    }

    pub(in crate::player) fn ui(&mut self, ctx: &Context, space: Rect) -> Option<Order> {
        let keys = if self.was_typing { Keys::default() } else { Keys::take(ctx) };
        let has_more = self.shown_fields < self.fields.len();
        let rows = self.outcomes.len() + self.shown_fields + usize::from(has_more);
        self.selected =
            (self.selected.cast_signed() + keys.down).rem_euclid(rows.cast_signed()) as usize;

        let area = Area::new(Id::new("card")).fade_in(false).default_height(space.height());
        let shown = area.pivot(Align2::CENTER_CENTER).fixed_pos(space.center()).show(ctx, |ui| {
            let frame = plate().fill(Color32::from_gray(22)).stroke((1.0, Color32::from_gray(70)));
            let contents = frame.inner_margin(18).show(ui, |ui| {
                ui.set_width(WIDTH.min(space.width() - 40.0).max(160.0));
                ui.label(RichText::new(&self.title).size(24.0).color(ACCENT));
                ui.label("The game would take over here. How does it turn out?");
                ui.add_space(8.0);
                let list = ScrollArea::vertical().max_height(space.height() - 150.0);
                let chosen = list.show(ui, |ui| self.rows(ui, keys)).inner;
                ui.add_space(6.0);
                ui.weak("Up and Down select, Left and Right change, Enter chooses.");
                chosen
            });
            contents.inner
        });
        self.was_typing = ctx.wants_keyboard_input();
        let chosen = shown.inner.or(keys.escape.then_some(self.outcomes.len() - 1))?;
        let changed = self.fields.iter().filter(|field| field.is_valid() && field.is_changed());
        let settings = changed.map(|field| (field.name.clone(), field.text.clone()));
        Some(Order::Answer(settings.chain(self.outcomes[chosen].setting.clone()).collect()))
    }

    /// Gives the outcome that was chosen, if one was.
    fn rows(&mut self, ui: &mut Ui, keys: Keys) -> Option<usize> {
        let mut numbers = 0..;
        let mut is_selected = || numbers.next() == Some(self.selected);
        let keep_in_view = |response: &Response, is_selected: bool| {
            if is_selected && keys.down != 0 {
                response.scroll_to_me(None);
            }
        };
        let button = |ui: &mut Ui, label: &str, is_selected: bool| {
            let button = Button::new(RichText::new(label).size(15.0))
                .selected(is_selected)
                .right_text(egui::Atom::default());
            let response = ui.add(button.min_size(vec2(ui.available_width(), 26.0)));
            keep_in_view(&response, is_selected);
            response.clicked() || (is_selected && keys.enter)
        };
        let outcomes = self.outcomes.iter().enumerate();
        let pressed = outcomes.filter(|(_, outcome)| button(ui, &outcome.label, is_selected()));
        let chosen = pressed.fold(None, |_, (number, _)| Some(number));
        ui.separator();
        for field in &mut self.fields[..self.shown_fields] {
            let is_selected = is_selected();
            let response = ui.horizontal(|ui| field.ui(ui, is_selected.then_some(keys))).response;
            keep_in_view(&response, is_selected);
        }
        if self.shown_fields < self.fields.len() && button(ui, "Set any variable…", is_selected())
        {
            self.shown_fields = self.fields.len();
        }
        chosen
    }
}

impl Outcome {
    fn new(name: &str, value: u32, is_tested: bool, leads_to: Option<&str>) -> Self {
        let value = value.cast_signed().to_string();
        let remark = match leads_to {
            _ if !is_tested => ", or any value not listed".into(),
            Some(destination) => format!(", which leads to {destination}"),
            None if (name, value.as_str()) == ("miss_val", "0") => {
                ", usually another attempt".into()
            }
            None => String::new(),
        };
        Self { label: format!("{name} = {value}{remark}"), setting: Some((name.into(), value)) }
    }
}

impl Field {
    /// `keys` is there if the row is selected.
    fn ui(&mut self, ui: &mut Ui, keys: Option<Keys>) {
        let name =
            Button::new(&self.name).selected(keys.is_some()).right_text(egui::Atom::default());
        let label = ui.add(name.min_size(vec2(130.0, 22.0)).sense(egui::Sense::hover()));
        let colour = if self.is_valid() { Color32::WHITE } else { ui.visuals().error_fg_color };
        let edit = TextEdit::singleline(&mut self.text).desired_width(110.0).text_color(colour);
        let response = ui.add(edit).labelled_by(label.id);
        if !self.tested.is_empty() {
            let values: Vec<_> =
                self.tested[..self.tested.len() - 1].iter().map(i32::to_string).collect();
            ui.add(
                egui::Label::new(RichText::new(format!("tested for {}", values.join(", "))).weak())
                    .truncate(),
            );
        }
        let Some(keys) = keys else { return };
        if keys.enter {
            response.request_focus();
        }
        if let (Value::Number(_), Some(number)) = (&self.original, Value::parse_number(&self.text))
        {
            let number = number.cast_signed();
            // A tested value is one press away, however far off it is.
            let next = self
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
        matches!(self.original, Value::Text(_)) || Value::parse_number(&self.text).is_some()
    }

    fn is_changed(&self) -> bool {
        self.text != self.original.to_string()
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

fn title(request: &Request) -> String {
    match request {
        Request::Mission(number) => format!("Mission {number}"),
        Request::Route(name) => format!("Route review: {name}"),
        Request::Command(name) => match name.to_ascii_lowercase().as_str() {
            "enrol" => "The pilot roster".into(),
            "sscore" | "vscore" => "High scores".into(),
            "slog" | "spos" => "Saving the pilot".into(),
            "rlog" => "Restoring the pilot".into(),
            "strain" => "Training completed".into(),
            _ => format!("The game's command \"{name}\""),
        },
    }
}
