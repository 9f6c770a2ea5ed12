//! The debugger: panels around the picture that show the machine and step it either way.

mod breakpoints;
mod colours;
mod finding;
mod graph;
mod inspector;
mod journey;
mod lanes;
mod map;
mod preview;
mod rows;
mod search;
#[cfg(test)]
mod tests;
mod toolbar;
mod variables;

use std::ops::Range;
use std::time::Duration;

use egui::{CollapsingHeader, Context, ScrollArea, SidePanel, TopBottomPanel, Ui};

use super::action::Action;
use super::kit::{FINGER, Room};
use crate::engine::machine::Machine;
use crate::engine::session::{Activity, Order, View};
use crate::engine::timeline::InputScript;

/// The counters move at every retrace, even while the picture stands still.
const REFRESH: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(super) struct Debugger {
    graph: graph::GraphPanel,
    lanes: lanes::LanesPanel,
    variables: variables::VariablesPanel,
    breakpoints: breakpoints::BreakpointsPanel,
    map: map::MapPanel,
    shows_map: bool,
    /// The one that shows where there is no room for all.
    pane: Pane,
    journey: journey::Journey,
    preview: preview::ScenePreview,
    finding: finding::FindingField,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Pane {
    #[default]
    Graph,
    State,
    Colours,
    Timeline,
}

const PANES: [(Pane, &str); 4] = [
    (Pane::Graph, "Graph"),
    (Pane::State, "State"),
    (Pane::Colours, "Colours"),
    (Pane::Timeline, "Timeline"),
];

/// What the panels show, and where their buttons' actions go.
pub(super) struct DebugScope<'a> {
    pub(super) view: &'a View,
    /// The framebuffer position under the pointer.
    pub(super) pointer: Option<(i32, i32)>,
    /// The retraces that differ from a capture, if one is being compared.
    pub(super) differences: Option<&'a [Range<u64>]>,
    pub(super) actions: &'a mut Vec<Action>,
}

impl<'a> DebugScope<'a> {
    fn machine(&self) -> &'a Machine {
        &self.view.machine
    }

    fn order(&mut self, order: Order) {
        self.actions.push(order.into());
    }
}

impl Debugger {
    /// Adds the panels. What they leave free is for the picture.
    pub(super) fn ui(&mut self, ctx: &Context, scope: &mut DebugScope) {
        if scope.view.activity == Activity::Playing {
            ctx.request_repaint_after(REFRESH);
        }
        self.journey.attend(ctx, scope);
        TopBottomPanel::top("toolbar").show(ctx, |ui| {
            toolbar::ui(ui, &mut self.shows_map, scope);
            self.journey.status(ui);
        });
        let target = match Room::of(ctx) {
            Room::Ample => self.all_panels(ctx, scope),
            room => room.panel(ctx, "pane", 0.6, |ui| self.one_pane(ui, scope)),
        };
        if let Some(target) = target {
            self.journey.set_out(target, scope);
            ctx.request_repaint();
        }
    }

    /// The run so far with its note, but not yet the game's hash.
    pub(super) fn finding(&mut self, view: &View) -> InputScript {
        self.finding.finding(view)
    }

    /// Gives a place that the user wants to be taken to.
    fn all_panels(&mut self, ctx: &Context, scope: &mut DebugScope) -> Option<String> {
        TopBottomPanel::bottom("lanes").show(ctx, |ui| self.lanes.ui(ui, scope));
        let size = ctx.available_rect().size();
        if self.shows_map {
            let map = SidePanel::left("map").default_width(size.x * 0.7);
            return map.show(ctx, |ui| self.map.ui(ui, scope)).inner;
        }
        let graph = SidePanel::left("graph").default_width(420.0).max_width(size.x * 0.4);
        let wanted = graph.show(ctx, |ui| self.graph.ui(ui, scope)).inner;
        let state = SidePanel::right("state").default_width(320.0).max_width(size.x * 0.3);
        state.show(ctx, |ui| self.variables_and_state(ui, scope));
        TopBottomPanel::bottom("output").exact_height(215.0).show(ctx, |ui| self.output(ui, scope));
        wanted.map(|node| node.to_string())
    }

    /// Gives a place that the user wants to be taken to.
    fn one_pane(&mut self, ui: &mut Ui, scope: &mut DebugScope) -> Option<String> {
        if self.shows_map {
            return self.map.ui(ui, scope);
        }
        ui.add_space(4.0);
        ui.columns_const(|tabs: &mut [Ui; PANES.len()]| {
            for (ui, (pane, name)) in tabs.iter_mut().zip(PANES) {
                ui.spacing_mut().interact_size.y = FINGER;
                ui.vertical_centered_justified(|ui| {
                    ui.selectable_value(&mut self.pane, pane, name)
                });
            }
        });
        match self.pane {
            Pane::Graph => return self.graph.ui(ui, scope).map(|node| node.to_string()),
            Pane::State => self.variables_and_state(ui, scope),
            Pane::Colours => self.output(ui, scope),
            Pane::Timeline => self.lanes.ui(ui, scope),
        }
        None
    }

    fn variables_and_state(&mut self, ui: &mut Ui, scope: &mut DebugScope) {
        let half = ui.available_height() / 2.0;
        ui.add_space(4.0);
        let variables = ScrollArea::vertical().id_salt("variables").max_height(half);
        variables.show(ui, |ui| self.variables.ui(ui, scope));
        ui.separator();
        ScrollArea::both().id_salt("state").auto_shrink(false).show(ui, |ui| self.state(ui, scope));
    }

    fn output(&mut self, ui: &mut Ui, scope: &mut DebugScope) {
        ScrollArea::both().id_salt("output").auto_shrink(false).show(ui, |ui| {
            ui.add_space(4.0);
            self.finding.ui(ui, scope);
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| colours::ui(ui, scope));
                ui.vertical(|ui| self.preview.ui(ui, scope.machine()));
            });
        });
    }

    fn state(&mut self, ui: &mut Ui, scope: &mut DebugScope) {
        fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
            CollapsingHeader::new(title).default_open(true).show_unindented(ui, contents);
        }
        section(ui, "Breakpoints", |ui| self.breakpoints.ui(ui, scope));
        section(ui, "Scene", |ui| inspector::scene(ui, scope));
        section(ui, "Stack", |ui| {
            if let Some(node) = inspector::stack(ui, scope) {
                self.graph.reveal(node);
                self.pane = Pane::Graph;
            }
        });
        section(ui, "Caption", |ui| inspector::caption(ui, scope));
        section(ui, "Music", |ui| inspector::music(ui, scope));
    }
}
