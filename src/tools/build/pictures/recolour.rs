//! Gives a picture a new palette, in which its captions' colours are where the graphs expect them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use super::frames::{self, IndexedFrames};
use super::quantise::{Shade, nearest, reduce};
use crate::Result;
use crate::formats::archive::{NameTables, ResourceId};
use crate::formats::graph::{Op, Scene};
use crate::formats::png::by_brightness;
use crate::formats::{Graph, Level, Palette};

const BLACK: Shade = [0; 3];
const WHITE: Shade = [63; 3];

/// The indices in which captions and their shadows are drawn over one picture.
#[derive(Clone, Default)]
pub(in crate::tools::build) struct CaptionColours {
    used: BTreeSet<u8>,
    /// Those of them that the base uses too, and that so are meant as the base's colours.
    inherited: BTreeSet<u8>,
}

impl CaptionColours {
    /// Of each picture that has a caption.
    pub(in crate::tools::build) fn of<'a>(
        graphs: impl Iterator<Item = &'a Arc<Graph>>,
        in_base: impl Iterator<Item = &'a Arc<Graph>>,
        tables: &NameTables,
    ) -> HashMap<ResourceId, Self> {
        let old = BTreeSet::from_iter(in_base.flat_map(|graph| indices(graph, tables)));
        let mut all: HashMap<_, Self> = HashMap::new();
        for (picture, index) in graphs.flat_map(|graph| indices(graph, tables)) {
            let colours = all.entry(picture).or_default();
            colours.used.insert(index);
            colours.inherited.extend(old.contains(&(picture, index)).then_some(index));
        }
        all
    }

    /// Whether a caption would change colour through what an editor did to the palette. An entry
    /// that was changed in place, or a palette that is all new, is taken as meant.
    pub(super) fn are_lost(&self, frames: &IndexedFrames, old: &Palette) -> bool {
        let (new, old) = (Vec::from_iter(frames.colours.iter().map(narrow)), shades(old));
        let changed = new.iter().zip(&old).filter(|(new, old)| new != old);
        let (moved, fresh): (Vec<_>, Vec<_>) =
            changed.partition(|(new, _)| old.contains(new) || **new == BLACK);
        let is_reordered = !frames.keeps_indices || moved.len() > fresh.len().max(1);
        self.inherited.iter().map(|&index| usize::from(index)).any(|index| match new.get(index) {
            Some(shade) => is_reordered && *shade != old[index],
            None => old[index] != BLACK,
        })
    }
}

fn indices(graph: &Graph, tables: &NameTables) -> impl Iterator<Item = (ResourceId, u8)> {
    let scenes = graph.statements().filter_map(|(_, statement)| match &statement.op {
        Op::Scene(Scene { backdrop, caption: Some(caption), .. }) => {
            Some((tables.id(&backdrop.resource()?), caption))
        }
        _ => None,
    });
    scenes.flat_map(|(picture, caption)| {
        let indices = [caption.colour].into_iter().chain(caption.shadow.then_some(0));
        indices.map(move |index| (picture, index))
    })
}

fn narrow(colour: &[u8; 3]) -> Shade {
    colour.map(|value| Level::narrow(value).get())
}

fn shades(palette: &Palette) -> Vec<Shade> {
    palette.levels().as_chunks().0.to_vec()
}

/// A shade's place in a table of them all.
fn slot(shade: Shade) -> usize {
    shade.iter().fold(0, |slot, &level| slot << 6 | usize::from(level))
}

/// The frames with their new palette, and what was changed. `exact` is the files as they are, if
/// they fit a palette, and `old` the palette that the base has for this picture.
pub(super) fn recolour(
    files: &[&Path],
    exact: Option<IndexedFrames>,
    old: Option<&Palette>,
    captions: &CaptionColours,
) -> Result<(IndexedFrames, String)> {
    let old = old.map(shades);
    let pin = |&index: &u8| {
        let own = exact.as_ref().filter(|_| !captions.inherited.contains(&index));
        let own = own.and_then(|it| it.colours.get(usize::from(index))).map(narrow);
        let kept = own.or(old.as_ref().map(|old| old[usize::from(index)]));
        (index, kept.unwrap_or(if index == 0 { BLACK } else { WHITE }))
    };
    let pins = BTreeMap::from_iter(captions.used.iter().map(pin));

    let mut counts = vec![0_u64; slot(WHITE) + 1];
    frames::in_true_colour(files, |frame| {
        frame.iter().for_each(|it| counts[slot(narrow(it))] += 1)
    })?;
    let shade = |slot: usize| [slot >> 12, slot >> 6, slot].map(|bits| bits as u8 & 63);
    let present = counts.iter().enumerate().filter(|it| *it.1 > 0);
    let present = Vec::from_iter(present.map(|(slot, &count)| (shade(slot), count)));
    let unpinned = present.iter().filter(|it| !pins.values().any(|pin| *pin == it.0));
    let chosen = reduce(unpinned.copied().collect(), 256 - pins.len());
    let palette = arrange(&pins, chosen, old.as_deref());

    let mut indices = vec![0; counts.len()];
    present.iter().for_each(|&(shade, _)| indices[slot(shade)] = nearest(&palette, shade));
    let mut pictures = Vec::new();
    frames::in_true_colour(files, |frame| {
        pictures.push(std::array::from_fn(|at| indices[slot(narrow(&frame[at]))]));
    })?;

    let error = |&(shade, _): &(Shade, u64)| {
        let shown = palette[usize::from(indices[slot(shade)])];
        (0..3).map(move |channel| shown[channel].abs_diff(shade[channel]))
    };
    let mut changes = match present.iter().flat_map(error).max().unwrap_or(0) {
        0 => "its colours were numbered anew, and it looks the same".into(),
        worst => format!(
            "its {} colours were reduced to 256, which moves none by more than {worst} of the VGA's 63 levels",
            present.len()
        ),
    };
    let colours =
        Vec::from_iter(palette.iter().map(|it| it.map(|level| Level::new(level).widen())));
    for &index in pins.keys() {
        let [red, green, blue] = colours[usize::from(index)];
        let verb = if old.is_some() { "kept as" } else { "made" };
        changes +=
            &format!("; the caption's colour {index} is {verb} #{red:02x}{green:02x}{blue:02x}");
    }
    Ok((IndexedFrames { pictures, colours, keeps_indices: false }, changes))
}

/// A palette with the `pins` at their indices. Any other colour that the `old` one has goes back to
/// its place there, since menus' pointers take their colours from the picture too.
fn arrange(
    pins: &BTreeMap<u8, Shade>,
    mut chosen: Vec<Shade>,
    old: Option<&[Shade]>,
) -> Vec<Shade> {
    let mut places = Vec::from_iter((0..=255).map(|index| pins.get(&index).copied()));
    chosen.sort_by_key(|&shade| by_brightness(shade));
    chosen.retain(|shade| {
        let mut former = places.iter_mut().zip(old.unwrap_or_default());
        let found = former.find(|(place, old)| place.is_none() && *old == shade);
        found.map(|(place, _)| *place = Some(*shade)).is_none()
    });
    let mut rest = chosen.into_iter();
    let filled = places.into_iter().enumerate().map(|(index, place)| {
        place.or_else(|| rest.next()).unwrap_or(old.map_or(BLACK, |old| old[index]))
    });
    filled.collect()
}
