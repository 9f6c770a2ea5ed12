//! The read-only panels: stacks, scene, caption and music.

use egui::{Grid, Rect, Sense, Ui, vec2};

use super::DebugScope;
use crate::engine::machine::Node;
use crate::formats::graph::{Alignment, Op, Scene};
use crate::ui::kit::{ACCENT, LIT_TILE};
use crate::ui::overlay::clock_time;
use crate::ui::overlay::tick_text;

fn table(ui: &mut Ui, name: &str, rows: impl IntoIterator<Item = (&'static str, String)>) {
    Grid::new(name).num_columns(2).min_row_height(14.0).min_col_width(70.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(name);
            ui.strong(value);
            ui.end_row();
        }
    });
}

/// The calls and nested graphs, innermost first. Gives the one that was clicked.
pub(super) fn stack(ui: &mut Ui, scope: &DebugScope) -> Option<Node> {
    let machine = scope.machine();
    let mut clicked = None;
    for activation in machine.graphs().iter().rev() {
        for &place in [activation.place].iter().chain(activation.calls.iter().rev()) {
            let node = Node { place, ..activation.node() };
            let function = activation.graph.functions.get(place.function);
            if ui
                .link(format!("{node}  {}", function.map_or("", |function| &function.name)))
                .clicked()
            {
                clicked = Some(node);
            }
        }
    }
    let controls = machine.controls();
    let held = [(controls.left, "left"), (controls.right, "right")];
    let held: Vec<_> =
        held.into_iter().filter_map(|(is_held, name)| is_held.then_some(name)).collect();
    let rows = [
        ("Skip flag", if machine.is_skipping() { "set" } else { "clear" }.into()),
        ("Key latch", controls.latch.map_or("empty".into(), |key| key.to_string())),
    ];
    let buttons = (!held.is_empty()).then(|| ("Buttons", held.join(", ")));
    table(ui, "flags", rows.into_iter().chain(buttons));
    clicked
}

pub(super) fn scene(ui: &mut Ui, scope: &DebugScope) {
    let (machine, scene) = (scope.machine(), scope.machine().scene());
    let (clocks, retrace) = (machine.clocks(), machine.retrace());
    let moves = match machine.position().moves {
        0 => String::new(),
        moves => format!(", after move {moves}"),
    };
    let frame = scene.and_then(|scene| {
        let ((frame, declared), (delay, last)) = (scene.frame()?, scene.frame_timing());
        Some(format!("{} of {declared}; delay {} of {delay}", frame + 1, clocks.bios().0 - last.0))
    });
    let or_dash = |text: Option<String>| text.unwrap_or_else(|| "–".into());
    let rows = [
        ("Retrace", format!("{retrace}{moves} ({})", clock_time(machine.refresh(), retrace))),
        (
            "Clocks",
            format!("pit {}\nbios {}, fast {}", clocks.pit, clocks.bios().0, clocks.fast().0),
        ),
        ("Tick", tick_text(clocks.tick)),
        ("Phase", machine.phase().to_string()),
        (
            "Fade step",
            or_dash(machine.fade_step().map(|(step, steps)| format!("{step} of {steps}"))),
        ),
        (
            "Wait left",
            or_dash(scene.and_then(|scene| scene.wait_left()).map(|wait| wait.to_string())),
        ),
        ("Frame", or_dash(frame)),
        (
            "Revealed",
            or_dash(scene.map(|scene| format!("{} of {}", scene.visible(), scene.total()))),
        ),
    ];
    table(ui, "scene", rows);
}

pub(super) fn caption(ui: &mut Ui, scope: &DebugScope) {
    let current = scope.machine().innermost();
    let layout = scope.machine().scene().and_then(|scene| scene.caption());
    let op = current.graph.statement(current.place).map(|statement| &statement.op);
    let (Some(layout), Some(Op::Scene(Scene { caption: Some(caption), .. }))) = (layout, op) else {
        ui.weak("None");
        return;
    };
    let alignment = match caption.alignment {
        Alignment::Left | Alignment::Unknown(_) => "left",
        Alignment::Right => "right",
        Alignment::Centred => "centred",
    };
    let [shadow, reveal] =
        [caption.shadow, caption.reveal].map(|is_on| if is_on { "" } else { "no " });
    ui.label(format!("At {}, {}; {alignment}; style {}", caption.x, caption.y, caption.style));
    ui.label(format!("Colour {}; {shadow}shadow; {reveal}reveal", caption.colour));
    ui.add(
        egui::Label::new(egui::RichText::new(layout.text()).monospace().strong())
            .selectable(true)
            .wrap(),
    );
}

pub(super) fn music(ui: &mut Ui, scope: &DebugScope) {
    let music = scope.view.music.status();
    let tune = music.tune.as_ref();
    let rows = [
        Some((
            "Tune",
            tune.map_or("none".into(), |tune| format!("{}: {}", tune.number, tune.name)),
        )),
        tune.map(|tune| ("Position", format!("{}, row {}", tune.position, tune.row))),
        music.pending.map(|number| ("Pending", number.to_string())),
        music.cd.map(|cd| ("CD", format!("track {}, {:.1} s", cd.track, cd.seconds))),
    ];
    table(ui, "music", rows.into_iter().flatten());
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (number, voice) in music.voices.iter().enumerate() {
            let (rect, response) = ui.allocate_exact_size(vec2(10.0, 44.0), Sense::hover());
            let top = rect.bottom() - rect.height() * f32::from(voice.level.min(127)) / 127.0;
            ui.painter().rect_filled(rect, 1, LIT_TILE);
            ui.painter().rect_filled(Rect::with_min_y(rect, top), 1, ACCENT);
            let note = voice.note.map_or("no note".into(), |note| format!("note {note}"));
            response.on_hover_text(format!("Voice {number}: {note}, level {}", voice.level));
        }
    });
}
