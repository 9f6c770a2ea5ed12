//! What the browser says about an item.

use egui::{RichText, Ui};

use super::view::ItemView;
use crate::error::printable;
use crate::formats::{HEIGHT, PIXELS, WIDTH};
use crate::tools::media::{Bank, Content, GapKind, Item};
use crate::ui::kit::{RowForm, dotted};

pub(super) fn summary(ui: &mut Ui, view: &ItemView) {
    let item = view.item();
    ui.label(RichText::new(printable(item.file_name())).heading().strong());
    let mut identity = vec![item.format.name().to_owned()];
    identity.extend((item.size > 0).then(|| format!("{} bytes", item.size)));
    identity.extend(item.id.map(|id| format!("#{id}")).filter(|id| *id != item.name));
    ui.weak(dotted(identity));
    let Ok(decoded) = &view.decoded else { return };
    for fact in facts(&decoded.content, view) {
        ui.label(fact);
    }
    for fault in decoded.fault.iter().chain(view.tune.iter().filter_map(|tune| tune.as_ref().err()))
    {
        ui.colored_label(ui.visuals().warn_fg_color, printable(&fault.to_string()));
    }
}

fn facts(content: &Content, view: &ItemView) -> Vec<String> {
    match content {
        Content::Picture(ilbm) => {
            let mut facts = vec![format!("{} × {}", ilbm.picture.width, ilbm.picture.height)];
            facts.extend(ilbm.transparent.map(|index| format!("Index {index} is transparent")));
            facts.extend(ilbm.mask.as_ref().map(|_| "It has a mask plane".into()));
            let cycles = ilbm.cycles.iter().filter(|cycle| cycle.is_active());
            facts.extend(
                cycles
                    .take(16)
                    .map(|cycle| format!("Colours {} to {} cycle", cycle.low, cycle.high)),
            );
            facts
        }
        Content::Movie(movie) => {
            let mut facts =
                vec![format!("{WIDTH} × {HEIGHT}"), format!("Stored frames: {}", movie.stored())];
            if let Some(declared) = movie.declared() {
                let surplus =
                    if view.transport.frame < declared { "" } else { " (this is past them)" };
                facts.push(format!("Declared frames: {declared}{surplus}"));
            }
            let written =
                view.transport.projector.written().iter().filter(|&&written| written != 0).count();
            facts.push(format!("Pixels written: {written} of {PIXELS}"));
            facts
        }
        Content::Bank(bank) => tally(bank, "Pictures"),
        Content::Font { glyphs, .. } => tally(glyphs, "Glyphs"),
        Content::Palettes { bits, .. } => vec![format!("256 colours, {bits} bits a level")],
        Content::Tune { device, length, .. } => {
            let seconds = length.as_secs_f32().round() as u32;
            vec![
                format!("Written for {device}"),
                format!("{}:{:02} until it repeats or ends", seconds / 60, seconds % 60),
            ]
        }
        Content::Text(_) | Content::Data => Vec::new(),
    }
}

fn tally(bank: &Bank, pictures: &str) -> Vec<String> {
    let gaps =
        [GapKind::Missing, GapKind::Unsupported, GapKind::Damaged].into_iter().filter_map(|kind| {
            let count = bank
                .entries
                .iter()
                .filter(|entry| entry.cel.as_ref().is_err_and(|gap| gap.kind == kind))
                .count();
            (count > 0).then(|| format!(", and {count} {}", kind.name()))
        });
    vec![format!("{pictures}: {}{}", bank.cels().count(), gaps.collect::<String>())]
}

/// Gives the statement that was chosen.
pub(super) fn users(ui: &mut Ui, controls: &mut RowForm, item: &Item) -> Option<String> {
    if item.users.is_empty() {
        return None;
    }
    ui.add_space(4.0);
    ui.strong(format!("Used by ({})", item.users.len()));
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut chosen = None;
    for user in &item.users {
        if controls.link(ui, &printable(user), "Open it in the debugger") {
            chosen = Some(user.clone());
        }
    }
    chosen
}
