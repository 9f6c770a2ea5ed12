//! Sets of small pictures: sprite banks, Battle Isle's libraries and fonts.

use std::sync::Arc;

use super::Base;
use crate::formats::battle_isle::{BattleIsleFault, Encoding, Library, WidthRule};
use crate::formats::ilbm::Colours;
use crate::formats::{FormatError, Picture};

const MAX_ENTRIES: usize = 65_535;
const MAX_PIXELS: usize = 64 << 20;

/// Pictures that belong together.
pub(crate) struct Bank {
    /// In the order of the game's numbers, where it has any.
    pub(crate) entries: Vec<BankEntry>,
    pub(crate) colours: Option<Box<Colours>>,
}

pub(crate) struct BankEntry {
    /// Its place in the file, from 0. An entry that only a name list mentions has none.
    pub(crate) position: Option<usize>,
    pub(crate) name: String,
    /// The numbers by which the game knows it.
    pub(crate) numbers: Vec<usize>,
    pub(crate) cel: Result<Cel, Gap>,
}

/// One picture of a bank.
pub(crate) struct Cel {
    pub(crate) picture: Picture,
    pub(crate) transparent: u8,
    /// The base that its game draws it with.
    pub(crate) base: Base,
    /// Added to the position at which it is drawn.
    pub(crate) offset: [i16; 2],
}

/// Why an entry has no picture.
pub(crate) struct Gap {
    pub(crate) kind: GapKind,
    pub(crate) reason: String,
    /// The fault's code in the description of the format.
    pub(crate) code: Option<&'static str>,
    /// What is there instead.
    pub(crate) bytes: Option<Arc<[u8]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GapKind {
    /// It has none by design.
    Blank,
    /// Something names a picture that is not there.
    Missing,
    Unsupported,
    Damaged,
}

impl GapKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Blank => "blank",
            Self::Missing => "missing",
            Self::Unsupported => "unsupported",
            Self::Damaged => "damaged",
        }
    }
}

impl Gap {
    pub(super) fn new(kind: GapKind, reason: &str) -> Self {
        Self { kind, reason: reason.into(), code: None, bytes: None }
    }

    fn of_fault(fault: &BattleIsleFault, bytes: Option<Arc<[u8]>>) -> Self {
        let kind = if matches!(fault, BattleIsleFault::UnknownKind(_)) {
            GapKind::Unsupported
        } else {
            GapKind::Damaged
        };
        Self { kind, reason: fault.to_string(), code: fault.code(), bytes }
    }
}

impl Cel {
    /// As TFX draws: index 0 is transparent, and nothing is added.
    pub(super) fn plain(picture: Picture) -> Self {
        Self { picture, transparent: 0, base: Base::default(), offset: [0; 2] }
    }
}

impl Bank {
    pub(super) fn of_sprites(sprites: Vec<Picture>) -> Self {
        let entry = |(position, picture)| BankEntry {
            position: Some(position),
            name: String::new(),
            numbers: Vec::new(),
            cel: Ok(Cel::plain(picture)),
        };
        Self { entries: sprites.into_iter().enumerate().map(entry).collect(), colours: None }
    }

    /// `names` is what the `.DAT` beside the library holds, which need not be a list for it.
    pub(super) fn of_library(
        library: &Library,
        file_name: &str,
        names: &[String],
    ) -> Result<Self, FormatError> {
        if library.entries().len().max(names.len()) > MAX_ENTRIES {
            return Err(FormatError::limit(format!(
                "it is past the limit of {MAX_ENTRIES} entries"
            )));
        }
        let mut entries = library_entries(library, file_name)?;
        for (number, position) in library.game_order(names).into_iter().flatten().enumerate() {
            match position {
                Some(position) => entries[position].numbers.push(number),
                None => entries.push(BankEntry {
                    position: None,
                    name: names[number].clone(),
                    numbers: vec![number],
                    cel: Err(Gap::new(
                        GapKind::Missing,
                        "the name list has it, but the library does not",
                    )),
                }),
            }
        }
        entries.sort_by_key(|entry| entry.numbers.first().copied().unwrap_or(usize::MAX));
        Ok(Self { entries, colours: None })
    }

    pub(crate) fn cels(&self) -> impl Iterator<Item = &Cel> + Clone {
        self.entries.iter().flat_map(|entry| &entry.cel)
    }
}

fn library_entries(library: &Library, file_name: &str) -> Result<Vec<BankEntry>, FormatError> {
    let mut entries = Vec::new();
    let mut weight = 0;
    for (position, entry) in library.entries().iter().enumerate() {
        let cel = match library.bitmap(entry) {
            Ok(bitmap) => Ok(Cel {
                base: usual_base(file_name, library.width_rule(), bitmap.encoding),
                picture: bitmap.picture,
                transparent: bitmap.transparent,
                offset: bitmap.offset,
            }),
            Err(fault) => Err(Gap::of_fault(&fault, entry.bytes.clone().ok())),
        };
        // Any number of records may share one entry, so the file's size bounds nothing.
        let stored = entry.bytes.as_ref().map_or(0, |bytes| bytes.len());
        weight += cel.as_ref().map_or(0, |cel| cel.picture.pixels.len()).max(stored);
        if weight > MAX_PIXELS {
            return Err(FormatError::limit(format!(
                "its entries are past the limit of {MAX_PIXELS} pixels"
            )));
        }
        entries.push(BankEntry {
            position: Some(position),
            name: entry.name.clone(),
            numbers: Vec::new(),
            cel,
        });
    }
    Ok(entries)
}

/// The base is in the games' code and not in the file, so it goes by the library's name.
fn usual_base(file_name: &str, rule: WidthRule, encoding: Encoding) -> Base {
    match file_name.to_ascii_lowercase().as_str() {
        "part.lib" | "parts.lib" | "partw.lib" | "char24.lib" | "bb.dat" => Base(0),
        "unit.lib" => Base::GERMAN,
        "bigunit.lib" if rule == WidthRule::Half => Base::GERMAN,
        "bigunit.lib" => Base::SEPIA,
        // These two are Battle Isle's; History Line may use the names for something else.
        "rand.lib" | "shop.lib" if encoding != Encoding::FourBit(WidthRule::Pixels) => Base(64),
        "chr14.lib" => Base(176),
        name if name.ends_with(".pmp") => Base(112),
        _ if matches!(encoding, Encoding::FourBit(_)) => Base::GERMAN,
        _ => Base(0),
    }
}
