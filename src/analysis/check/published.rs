//! Holding a copy against the figures that others have published for its edition.

use std::fmt::Display;

use super::identity::Identity;
use super::resources::Decoded;
use super::{Findings, Severity};
use crate::analysis::catalogue::{Catalogue, Resource};
use crate::analysis::presentations;
use crate::formats::graph::Op;
use crate::formats::kind::Kind;
use crate::formats::osl::{Device, Tune};
use crate::game::edition::{Edition, REFERENCE, sha256};
use crate::game::programs::PUBLISHED;
use crate::game::source::Blob;
use crate::sound::first_pass;
use crate::{Error, Game, Result};

const REFERENCE_ARCHIVE_SIZE: u64 = 11_509_643;

/// The FM tunes of 2.05: the stem, the size, the start of the SHA-256, the channels, the ticks of
/// the first pass, and the position that it returns to.
const TUNES: [(&str, usize, &str, usize, u64, u8); 10] = [
    ("intro", 32_262, "7e9c3080b7fd1890", 8, 13_120, 22),
    ("inter", 8_462, "fbbd39c2e2cfefd4", 7, 5_184, 1),
    ("news", 6_488, "db38e2c2fa57a079", 9, 3_840, 8),
    ("enrol", 9_842, "ceba464b895345f4", 8, 3_456, 4),
    ("death", 7_092, "d537282b73a95d06", 16, 5_376, 0),
    ("columbia", 9_496, "78a0018ace5c2d1b", 14, 5_376, 2),
    ("libya", 16_138, "8679b0717c60587b", 7, 5_760, 6),
    ("ocean", 4_160, "a6a3282c2a817cc5", 12, 5_760, 0),
    ("somalia", 8_556, "d4a26b68a573a8fe", 10, 7_320, 1),
    ("yugo", 13_014, "a245bf94392c119b", 16, 9_216, 0),
];

/// The published figures of an edition beside those that were found.
pub(super) struct Figures {
    pub(super) edition: &'static Edition,
    pub(super) rows: Vec<Figure>,
}

pub(super) struct Figure {
    pub(super) what: String,
    pub(super) found: String,
    pub(super) published: String,
    /// False where the count rests on a guess from content, or on a reading of a loose definition.
    is_firm: bool,
}

impl Figure {
    fn new(what: impl Display, found: impl Display, published: impl Display) -> Self {
        let (found, published) = (found.to_string(), published.to_string());
        Self { what: what.to_string(), found, published, is_firm: true }
    }

    fn loose(self) -> Self {
        Self { is_firm: false, ..self }
    }

    pub(super) fn agrees(&self) -> bool {
        self.found == self.published
    }
}

/// An archive that has no more in common with an edition than its number of entries is compared
/// too, but is not faulted for differing.
pub(super) fn compare(
    game: &Game,
    catalogue: &Catalogue,
    decoded: &[Decoded],
    identity: &Identity,
    findings: &mut Findings,
) -> Option<Figures> {
    let entries: Vec<_> = catalogue.resources.iter().filter(|it| it.id.is_some()).collect();
    let by_size = (identity.archive.as_ref()?.size == REFERENCE_ARCHIVE_SIZE).then_some(REFERENCE);
    let certain = identity.edition.or(by_size);
    let edition = certain.or_else(|| Edition::with_entries(entries.len()).next())?;
    let mut rows = vec![
        Figure::new("entries", entries.len(), edition.entries),
        Figure::new("RA streams", entries.iter().filter(|it| it.packed).count(), edition.packed),
        Figure::new(
            "bytes unpacked",
            entries.iter().map(|it| it.size).sum::<u64>(),
            edition.unpacked_bytes,
        ),
    ];
    if edition == REFERENCE {
        rows.extend(kinds(&entries, &decoded[..entries.len()]));
        rows.extend(graphs(game));
        rows.extend(tunes(game));
    }
    for Figure { what, found, published, is_firm } in rows.iter().filter(|row| !row.agrees()) {
        let severity = if *is_firm && certain.is_some() { Severity::Fault } else { Severity::Note };
        findings.add(severity, format!("{what}: found {found}, but published is {published}"));
    }
    Some(Figures { edition, rows })
}

fn kinds(entries: &[&Resource], decoded: &[Decoded]) -> [Figure; 10] {
    let count = |what, kind, published| {
        Figure::new(what, entries.iter().filter(|entry| entry.kind == kind).count(), published)
    };
    let tunes = |device, published| {
        let found = decoded.iter().filter(|&it| *it == Ok(Some(device))).count();
        Figure::new(format!("{device} tunes"), found, published).loose()
    };
    [
        count("screens", Kind::Screen, 116),
        count("animations", Kind::Animation, 40),
        count("ILBM pictures", Kind::Ilbm, 1),
        count("sprite banks", Kind::Sprites, 39),
        count("palettes", Kind::Palette, 101).loose(),
        count("texture pages", Kind::Texture, 12).loose(),
        count("tunes", Kind::Tune, 81),
        // Whether these were counted by extension or by content is not published.
        tunes(Device::Fm, 27),
        tunes(Device::Lapc, 31),
        tunes(Device::Scc, 23),
    ]
}

fn graphs(game: &Game) -> [Figure; 8] {
    let programs = PUBLISHED.map(|(name, _)| name.to_owned());
    let graphs: Vec<_> = programs.iter().filter_map(|name| game.graph(name).ok()).collect();
    let count = |what, is_counted: fn(&Op) -> bool, published| {
        let statements = graphs.iter().flat_map(|graph| graph.statements());
        Figure::new(what, statements.filter(|(_, it)| is_counted(&it.op)).count(), published)
    };
    let groups: usize = presentations(game, &programs).iter().map(|it| it.groups.len()).sum();
    [
        Figure::new("programs", graphs.len(), programs.len()),
        Figure::new("functions", graphs.iter().map(|it| it.functions.len()).sum::<usize>(), 41),
        count("statements", |_| true, 1_173),
        count("scenes", |op| matches!(op, Op::Scene(_)), 372),
        count("branches", |op| matches!(op, Op::Branch(_)), 254),
        count("assignments", |op| matches!(op, Op::Assign(_)), 163),
        count("planner calls", |op| matches!(op, Op::Planner { .. }), 30),
        Figure::new("visual groups", groups, 116).loose(),
    ]
}

fn tunes(game: &Game) -> [Figure; 10] {
    TUNES.map(|(stem, size, hash, channels, ticks, position)| {
        let name = format!("tunes\\{stem}.adl");
        let found = measure_tune(game, &name).unwrap_or_else(|error| error.message().into());
        Figure::new(name, found, tune_text(size, hash, channels, ticks, Some(position)))
    })
}

fn measure_tune(game: &Game, name: &str) -> Result<String> {
    let bytes = game.read(name)?.ok_or_else(|| Error::new("nothing"))?;
    let tune = Tune::parse(&bytes).map_err(Error::new)?;
    let pass = first_pass(&tune).map_err(Error::new)?;
    let (size, hash) = (bytes.len(), sha256(&Blob::from_bytes(name, bytes))?);
    Ok(tune_text(size, &hash[..16], tune.channels(), pass.ticks, pass.returns_to))
}

fn tune_text(size: usize, hash: &str, channels: usize, ticks: u64, position: Option<u8>) -> String {
    let then = position.map_or("stops".into(), |position| format!("position {position}"));
    format!("{hash}, {size} bytes, {channels} channels, {ticks} ticks, then {then}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tunes_agree_with_the_format_page() {
        let page = include_str!("../../../docs/formats/audio.md");
        for (stem, size, hash, channels, ticks, position) in TUNES {
            let row =
                page.lines().find(|line| line.starts_with(&format!("| `{stem}.adl`"))).unwrap();
            assert!(row.contains(&format!("| {size} | {hash} | {channels} | {ticks} (")), "{row}");
            assert!(row.ends_with(&format!("| {position} |")), "{row}");
        }
    }
}
