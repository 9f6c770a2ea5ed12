//! The debugger: panels around the picture that show the machine and step it either way.

mod breakpoints;
mod colours;
mod graph;
mod inspector;
mod lanes;
mod rows;
#[cfg(test)]
mod tests;
mod toolbar;
mod variables;

use std::ops::Range;
use std::time::Duration;

use egui::{CollapsingHeader, Context, ScrollArea, SidePanel, TopBottomPanel, Ui};

use super::action::Action;
use crate::engine::machine::Machine;
use crate::engine::session::{Activity, Order, View};

/// The counters move at every retrace, even while the picture stands still.
const REFRESH: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(super) struct Debugger {
    graph: graph::GraphPanel,
    lanes: lanes::LanesPanel,
    variables: variables::VariablesPanel,
    breakpoints: breakpoints::BreakpointsPanel,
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
        let width = ctx.content_rect().width();
        TopBottomPanel::top("toolbar").show(ctx, |ui| toolbar::ui(ui, scope));
        TopBottomPanel::bottom("lanes").show(ctx, |ui| self.lanes.ui(ui, scope));
        let graph = SidePanel::left("graph").default_width(420.0).max_width(width * 0.4);
        graph.show(ctx, |ui| self.graph.ui(ui, scope));
        let state = SidePanel::right("state").default_width(300.0).max_width(width * 0.3);
        state.show(ctx, |ui| {
            ScrollArea::both().auto_shrink(false).show(ui, |ui| self.state(ui, scope));
        });
        TopBottomPanel::bottom("output").exact_height(190.0).show(ctx, |ui| {
            ScrollArea::both().auto_shrink(false).show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    ui.vertical(|ui| colours::ui(ui, scope));
                    ui.separator();
                    ui.vertical(|ui| inspector::music(ui, scope));
                });
            });
        });
    }

    fn state(&mut self, ui: &mut Ui, scope: &mut DebugScope) {
        fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
            CollapsingHeader::new(title).default_open(true).show_unindented(ui, contents);
        }
        section(ui, "Breakpoints", |ui| self.breakpoints.ui(ui, scope));
        section(ui, "Stack", |ui| {
            if let Some(node) = inspector::stack(ui, scope) {
                self.graph.reveal(node);
            }
        });
        section(ui, "Scene", |ui| inspector::scene(ui, scope));
        section(ui, "Caption", |ui| inspector::caption(ui, scope));
        section(ui, "Variables", |ui| self.variables.ui(ui, scope));
    }
}
