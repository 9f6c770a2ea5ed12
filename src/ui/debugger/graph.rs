//! The graph as text, with the current statement followed.

use std::sync::Arc;

use egui::{
    Align2, Button, Color32, ComboBox, FontId, Rect, Response, ScrollArea, Sense, Shape, Stroke,
    Ui, WidgetInfo, WidgetType, pos2, vec2,
};

use super::DebugScope;
use super::rows::{GraphRow, RowKind, Rows, TRACKS};
use super::search::SearchField;
use crate::engine::machine::Node;
use crate::engine::session::Order;
use crate::engine::timeline::{Breakpoint, Direction, Goal, Input};
use crate::formats::graph::{Graph, Op, Place};
use crate::game::program_name;
use crate::ui::kit::{self, ACCENT};

const ROW_HEIGHT: f32 = 16.0;
const FONT: FontId = FontId::monospace(12.0);
// The columns, from the left edge: breakpoint, number and offset, arrows, text.
const NUMBERS: f32 = 16.0;
const TRACK_WIDTH: f32 = 5.0;
const TEXT: f32 = 94.0 + TRACK_WIDTH * (TRACKS + 2) as f32;
pub(super) const HAS_RUN: Color32 = Color32::from_rgb(110, 200, 130);

#[derive(Default)]
pub(super) struct GraphPanel {
    shown: Option<Shown>,
    /// The statement that was current at the last frame. The view moves only when this does.
    followed: Option<Node>,
    /// A statement to bring into view.
    wanted: Option<Node>,
    selected: Option<Place>,
    pub(super) search: SearchField,
    visible_rows: std::ops::Range<usize>,
}

struct Shown {
    program: Arc<str>,
    graph: Arc<Graph>,
    rows: Rows,
    /// The width that the rows were broken to.
    columns: usize,
}

impl Shown {
    fn node(&self, place: Place) -> Node {
        Node { program: self.program.clone(), place }
    }
}

impl GraphPanel {
    pub(super) fn reveal(&mut self, node: Node) {
        self.selected = Some(node.place);
        self.wanted = Some(node);
    }

    /// Gives a statement that the user wants to be taken to.
    pub(super) fn ui(&mut self, ui: &mut Ui, scope: &mut DebugScope) -> Option<Node> {
        let current = scope.machine().innermost().node();
        if self.followed.as_ref() != Some(&current) {
            // Until another is chosen, the buttons are for the statement that it opened on.
            self.selected = self.selected.or(self.followed.is_none().then_some(current.place));
            self.followed = Some(current.clone());
            self.wanted = Some(current);
        }
        let wanted = self.wanted.take();
        let column = ui.fonts_mut(|fonts| fonts.glyph_width(&FONT, '0'));
        self.load(wanted.as_ref(), ((ui.available_width() - TEXT) / column) as usize, scope);
        let shown = self.shown.take()?;
        ui.add_space(4.0);
        ui.horizontal(|ui| self.header(ui, &shown, scope));
        self.search.status(ui);
        let selected = self.selected.map(|place| shown.node(place));
        let buttons = ui.horizontal_wrapped(|ui| statement_buttons(ui, selected, scope));
        self.listing(ui, &shown, wanted.and_then(|node| shown.rows.row_of(node.place)), scope);
        self.shown = Some(shown);
        buttons.inner
    }

    /// Lays the rows out again if another graph is wanted, or the panel's width has changed.
    fn load(&mut self, wanted: Option<&Node>, columns: usize, scope: &DebugScope) {
        let shown = self.shown.as_ref().map(|shown| (&shown.program, shown.columns));
        if let Some(program) =
            wanted.map(|node| &node.program).or(shown.map(|(program, _)| program))
            && shown != Some((program, columns))
            && let Ok(graph) = scope.machine().game().graph(program)
        {
            let rows = Rows::of(&graph, columns);
            self.shown = Some(Shown { program: program.clone(), graph, rows, columns });
            self.visible_rows = 0..0;
        }
    }

    fn header(&mut self, ui: &mut Ui, shown: &Shown, scope: &DebugScope) {
        ComboBox::from_id_salt("program").selected_text(&*shown.program).show_ui(ui, |ui| {
            let running = scope.machine().graphs().iter().map(|it| it.program.to_string());
            let nested =
                shown.graph.statements().filter_map(|(_, statement)| match &statement.op {
                    Op::Run(name) => Some(program_name(name)),
                    _ => None,
                });
            for name in running.chain(nested).collect::<std::collections::BTreeSet<_>>() {
                if ui.selectable_label(*name == *shown.program, &name).clicked() {
                    self.reveal(Node { program: name.into(), place: Place::default() });
                }
            }
        });
        if ui.button("Current").on_hover_text("Show the current statement").clicked() {
            self.followed = None;
            ui.ctx().request_repaint();
        }
        if let Some(node) = self.search.ui(ui, scope.machine().game(), &shown.program) {
            self.reveal(node);
            ui.ctx().request_repaint();
        }
    }

    fn listing(
        &mut self,
        ui: &mut Ui,
        shown: &Shown,
        wanted: Option<usize>,
        scope: &mut DebugScope,
    ) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false).animated(false);
        let in_view = self.visible_rows.start + 2..self.visible_rows.end.saturating_sub(4);
        if let Some(row) = wanted.filter(|row| !in_view.contains(row)) {
            area = area.vertical_scroll_offset(
                (row as f32 * ROW_HEIGHT - ui.available_height() / 3.0).max(0.0),
            );
        }
        area.show_rows(ui, ROW_HEIGHT, shown.rows.rows.len(), |ui, range| {
            self.visible_rows = range.clone();
            let origin = ui.cursor().min - vec2(0.0, range.start as f32 * ROW_HEIGHT);
            let mut marked = [self.selected, self.followed.as_ref().map(|node| node.place), None];
            for row in &shown.rows.rows[range] {
                let (rect, response) =
                    ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
                marked[2] = marked[2].or(response.hovered().then_some(row.place));
                self.paint_row(ui, rect, row, &shown.node(row.place), scope);
                self.react(&response, row, shown, scope);
            }
            let marked = marked.map(|place| shown.rows.row_of(place?));
            self.paint_arrows(ui, origin, &shown.rows, &marked);
        });
    }

    fn react(
        &mut self,
        response: &Response,
        row: &GraphRow,
        shown: &Shown,
        scope: &mut DebugScope,
    ) {
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &row.text));
        let node = shown.node(row.place);
        let is_in_margin =
            response.interact_pointer_pos().is_some_and(|at| at.x < response.rect.left() + NUMBERS);
        if response.clicked() && is_in_margin {
            scope.order(Order::ToggleBreakpoint(Breakpoint::Statement(node.clone())));
        } else if response.double_clicked() {
            match shown.graph.statement(row.place).map(|statement| &statement.op) {
                Some(Op::Branch(branch)) => self.reveal(shown.node(branch.target)),
                Some(Op::Run(name)) => {
                    self.reveal(Node {
                        program: program_name(name).into(),
                        place: Place::default(),
                    });
                }
                _ => {}
            }
        } else if response.clicked() {
            self.selected = Some(row.place);
        }
    }

    fn paint_row(&self, ui: &Ui, rect: Rect, row: &GraphRow, node: &Node, scope: &DebugScope) {
        let (painter, view) = (ui.painter(), scope.view);
        let is_statement = !matches!(row.kind, RowKind::Function | RowKind::Label);
        if is_statement && scope.machine().node().as_ref() == Some(node) {
            painter.rect_filled(rect, 0, ACCENT.gamma_multiply(0.25));
        } else if is_statement && self.selected == Some(row.place) {
            painter.rect_filled(rect, 0, kit::LIT_TILE);
        }
        let write = |x: f32, text: &str, colour| {
            painter.text(rect.left_center() + vec2(x, 0.0), Align2::LEFT_CENTER, text, FONT, colour)
        };
        let has_run = view.lanes.has_run(node, view.machine.position());
        let code = if has_run { kit::TEXT } else { kit::DIM };
        let written = match row.kind {
            RowKind::Continuation => write(TEXT, &row.text, code),
            RowKind::Function => {
                painter.hline(rect.x_range(), rect.top(), (1.0, kit::RULE));
                write(0.0, &format!("{:>2} {}", row.place.function, row.text), Color32::LIGHT_BLUE)
            }
            RowKind::Label => write(TEXT - 6.0, &row.text, Color32::LIGHT_BLUE),
            RowKind::Caption => write(TEXT, &row.text, Color32::from_rgb(215, 185, 140)),
            RowKind::Statement(offset) => {
                if view.breakpoints.contains(&Breakpoint::Statement(node.clone())) {
                    painter.circle_filled(
                        rect.left_center() + vec2(7.0, 0.0),
                        5.0,
                        kit::BREAKPOINT,
                    );
                }
                let colour = if has_run { HAS_RUN } else { kit::DIM };
                write(NUMBERS, &format!("{:>3} {offset:#06x}", row.place.statement), colour);
                if has_run {
                    painter.vline(rect.left() + NUMBERS - 1.0, rect.y_range(), (2.0, HAS_RUN));
                }
                write(TEXT, &row.text, code)
            }
        };
        if self.search.is_in(&row.text) {
            painter.rect_stroke(written.expand(1.0), 2, (1.0, ACCENT), egui::StrokeKind::Middle);
        }
    }

    /// `marked` are the rows whose arrows stand out.
    fn paint_arrows(&self, ui: &Ui, origin: egui::Pos2, rows: &Rows, marked: &[Option<usize>]) {
        let std::ops::Range { start, end } = self.visible_rows;
        let y_of = |row: usize| origin.y + (row as f32 + 0.5) * ROW_HEIGHT;
        let tip = origin.x + TEXT - 4.0;
        for arrow in
            rows.arrows.iter().filter(|it| *it.rows().start() < end && *it.rows().end() >= start)
        {
            let is_marked = marked.contains(&Some(arrow.from));
            let stroke =
                if is_marked { Stroke::new(1.5, ACCENT) } else { Stroke::new(1.0, kit::DIM) };
            let x = tip - TRACK_WIDTH * (arrow.track.unwrap_or(TRACKS) as f32 + 1.6);
            let (from, to) = (y_of(arrow.from), y_of(arrow.to) - 2.0);
            let (course, head, way) = if is_marked || arrow.track.is_some() {
                (
                    vec![pos2(tip, from), pos2(x, from), pos2(x, to), pos2(tip, to)],
                    pos2(tip, to),
                    -5.0,
                )
            } else {
                (vec![pos2(tip, from), pos2(x, from)], pos2(x, from), 5.0)
            };
            ui.painter().line(course, stroke);
            let barbs = vec![head, head + vec2(way, -3.0), head + vec2(way, 3.0)];
            ui.painter().add(Shape::convex_polygon(barbs, stroke.color, Stroke::NONE));
        }
    }
}

/// What can be done with the selected statement. Gives it if the user wants to be taken there.
fn statement_buttons(ui: &mut Ui, selected: Option<Node>, scope: &mut DebugScope) -> Option<Node> {
    let mut button = |label: &str, hint: &str, order: Option<Order>| {
        let response = ui.add_enabled(order.is_some(), Button::new(label));
        let hint = format!("{hint} the selected statement");
        if let Some(order) =
            order.filter(|_| response.on_hover_text(&hint).on_disabled_hover_text(&hint).clicked())
        {
            scope.actions.push(order.into());
        }
    };
    let stop = selected.clone().map(Breakpoint::Statement);
    let run =
        |direction| stop.clone().map(|stop| Order::Step(Goal::Breakpoints(vec![stop]), direction));
    button("Back to", "Go back to the last run of", run(Direction::Back));
    button("Run to", "Go on to the next run of", run(Direction::Forward));
    let innermost = &scope.view.machine.innermost().program;
    let start = selected
        .as_ref()
        .filter(|node| node.program == *innermost)
        .map(|node| Input::Jump(node.place));
    button("Start here", "In the graph that is running, go on from", start.map(Order::Edit));
    button("Break here", "Set or clear a breakpoint on", stop.map(Order::ToggleBreakpoint));
    let hint = "Play from the game's start to the selected statement, by the fewest choices";
    let go = ui.add_enabled(selected.is_some(), Button::new("Take me there"));
    selected.filter(|_| go.on_hover_text(hint).on_disabled_hover_text(hint).clicked())
}
