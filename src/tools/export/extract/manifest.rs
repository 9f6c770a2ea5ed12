//! The JSON that an extraction writes. Fields that do not apply are left out.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::formats::ilbm::Cycle;
use crate::tools::media::{Base, CREDIT, CREDIT_LINK, Collection};

pub(super) const MANIFEST: &str = "manifest.json";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    input: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    credit: Option<String>,
    items: Vec<ItemRecord>,
}

impl Manifest {
    /// The one at `path`, or an empty one. Whether that file may be replaced is not decided here.
    pub(super) fn read(path: &Path) -> Self {
        let file = path.is_file().then(|| File::open(path).ok()).flatten();
        file.and_then(|file| serde_json::from_reader(BufReader::new(file)).ok()).unwrap_or_default()
    }

    /// Adds `records`, each in place of any earlier one for the same item or file.
    pub(super) fn updated(self, collection: &Collection, records: Vec<ItemRecord>) -> Self {
        let Self { input: earlier_input, credit, mut items } = self;
        let input = collection.label.clone();
        let renewed: HashSet<_> = records.iter().map(|it| (&it.name, &it.id)).collect();
        let files: HashSet<_> = records.iter().flat_map(|it| &it.files).collect();
        items.retain(|it| {
            !renewed.contains(&(&it.name, &it.id)) && !it.files.iter().any(|it| files.contains(it))
        });
        for item in &mut items {
            let origin = item.input.take().unwrap_or_else(|| earlier_input.clone());
            item.input = (origin != input).then_some(origin);
        }
        let credit = match collection.has_battle_isle_data() {
            true => Some(format!("{CREDIT}, {CREDIT_LINK}")),
            false => credit.filter(|_| !items.is_empty()),
        };
        items.extend(records);
        // In the input's order, so that extracting in parts gives what extracting at once does.
        let keys =
            collection.items.iter().map(|it| (it.name.clone(), it.id.map(|id| id.to_string())));
        let positions: HashMap<_, usize> = keys.zip(0..).collect();
        items.sort_by_cached_key(|it| positions.get(&(it.name.clone(), it.id.clone())).copied());
        Self { input, credit, items }
    }
}

/// What became of one item.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ItemRecord {
    pub(super) name: String,
    /// Where it came from, if not from the manifest's input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) input: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) id: Option<String>,
    pub(super) kind: String,
    /// Of the unpacked bytes, as is the checksum.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) size: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) crc32: Option<String>,
    pub(super) files: Vec<String>,
    #[serde(flatten)]
    pub(super) colours: ColourSource,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) transparent: Option<u8>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) cycles: Vec<Cycle>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) used_by: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) warnings: Vec<String>,
    #[serde(skip)]
    pub(super) lacks_colours: bool,
}

/// Where the colours of a PNG came from.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct ColourSource {
    /// `own`, `grey ramp` or a palette's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) palette: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) base: Option<Base>,
}

/// The frames of an animation or a bank.
#[derive(Default, Serialize)]
pub(super) struct FrameIndex {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) atlas: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) mask: Option<String>,
    #[serde(flatten)]
    pub(super) colours: ColourSource,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) declared_frames: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) stored_frames: Option<usize>,
    pub(super) frames: Vec<FrameRecord>,
}

#[derive(Default, Serialize)]
pub(super) struct FrameRecord {
    /// A frame's number from 1, an entry's position from 0, or a glyph's code.
    pub(super) number: Option<usize>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) game_numbers: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) file: Option<String>,
    /// A file with the picture in its own colours, where the atlas has another entry's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) recoloured: Option<String>,
    #[serde(flatten)]
    pub(super) area: Option<AtlasArea>,
    #[serde(flatten)]
    pub(super) drawing: Option<CelPlacement>,
    #[serde(flatten)]
    pub(super) problem: Option<Problem>,
}

/// A picture's place in the atlas, or the whole of its own file.
#[derive(Serialize)]
pub(super) struct AtlasArea {
    pub(super) x: usize,
    pub(super) y: usize,
    pub(super) width: usize,
    pub(super) height: usize,
}

/// How the game draws a picture of a bank.
#[derive(Serialize)]
pub(super) struct CelPlacement {
    pub(super) transparent: u8,
    pub(super) base: Base,
    pub(super) dx: i16,
    pub(super) dy: i16,
}

#[derive(Serialize)]
pub(super) struct Problem {
    pub(super) status: &'static str,
    pub(super) reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) code: Option<&'static str>,
}

pub(super) fn to_json(value: &impl Serialize) -> Vec<u8> {
    let mut json = serde_json::to_vec_pretty(value).expect("these records have only text keys");
    json.push(b'\n');
    json
}
