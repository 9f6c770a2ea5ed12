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
use crate::engine::machine::{Machine, Node};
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
    journey: journey::Journey,
    preview: preview::ScenePreview,
    finding: finding::FindingField,
}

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
        TopBottomPanel::bottom("lanes").show(ctx, |ui| self.lanes.ui(ui, scope));
        let target = if self.shows_map {
            let map = SidePanel::left("map").default_width(ctx.content_rect().width() * 0.7);
            map.show(ctx, |ui| self.map.ui(ui, scope)).inner
        } else {
            self.graph_and_state(ctx, scope).map(|node| node.to_string())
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

    fn graph_and_state(&mut self, ctx: &Context, scope: &mut DebugScope) -> Option<Node> {
        let size = ctx.available_rect().size();
        let graph = SidePanel::left("graph").default_width(420.0).max_width(size.x * 0.4);
        let wanted = graph.show(ctx, |ui| self.graph.ui(ui, scope)).inner;
        let state = SidePanel::right("state").default_width(320.0).max_width(size.x * 0.3);
        state.show(ctx, |ui| {
            ui.add_space(4.0);
            let variables = ScrollArea::vertical().id_salt("variables").max_height(size.y / 2.0);
            variables.show(ui, |ui| self.variables.ui(ui, scope));
            ui.separator();
            ScrollArea::both().auto_shrink(false).show(ui, |ui| self.state(ui, scope));
        });
        TopBottomPanel::bottom("output").exact_height(215.0).show(ctx, |ui| {
            ScrollArea::both().auto_shrink(false).show(ui, |ui| {
                ui.add_space(4.0);
                self.finding.ui(ui, scope);
                ui.horizontal_top(|ui| {
                    ui.vertical(|ui| colours::ui(ui, scope));
                    ui.vertical(|ui| self.preview.ui(ui, scope.machine()));
                });
            });
        });
        wanted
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
            }
        });
        section(ui, "Caption", |ui| inspector::caption(ui, scope));
        section(ui, "Music", |ui| inspector::music(ui, scope));
    }
}
