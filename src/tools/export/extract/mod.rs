//! Writes a collection's items to a folder: pictures as indexed PNG, the rest as unpacked bytes.

mod atlas;
mod manifest;
mod names;
mod writer;

use std::collections::HashSet;
use std::path::Path;
use std::sync::OnceLock;

use manifest::{MANIFEST, Manifest};
use names::{Names, Stem};
pub(crate) use names::{safe_name, unused_folder};
use writer::ItemWriter;

use crate::tools::ledger::{Batch, Maker};
use crate::tools::media::{Collection, Colouring, Item, MediaInput};
use crate::tools::parallel;
use crate::tools::progress::ProgressMeter;
use crate::{Error, Result};

/// How items are written.
#[derive(Clone, Debug, Default)]
pub(crate) struct ExtractOptions {
    pub(crate) form: PictureForm,
    pub(crate) colouring: Colouring,
}

/// What becomes of pictures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PictureForm {
    /// One PNG for each animation or bank.
    #[default]
    Atlas,
    /// One PNG for each frame, sprite or entry.
    Frames,
    /// Animations and films as video, and banks as atlases.
    Video(VideoKind),
    /// Nothing is decoded.
    Raw,
}

/// The kinds of video that an animation can become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VideoKind {
    Gif,
    Apng,
    Avi,
    Mp4,
    Mkv,
    Webm,
}

impl VideoKind {
    pub(crate) fn suffix(self) -> &'static str {
        match self {
            Self::Gif => ".gif",
            Self::Apng => ".png",
            Self::Avi => ".avi",
            Self::Mp4 => ".mp4",
            Self::Mkv => ".mkv",
            Self::Webm => ".webm",
        }
    }
}

/// What an extraction did.
pub(crate) struct ExtractReport {
    /// With the manifest.
    pub(crate) files: usize,
    /// Faults that spoiled an item or a part of one.
    pub(crate) warnings: Vec<String>,
    /// Whether any picture is in the grey ramp for want of a palette.
    pub(crate) used_grey_ramp: bool,
}

/// Writes `items`, which are among the collection's own, and adds them to the folder's manifest.
///
/// A damaged item among others is a warning, and its bytes are written. On its own it is an error.
pub(crate) fn extract(
    collection: &Collection,
    items: &[&Item],
    folder: &Path,
    options: &ExtractOptions,
    progress: &ProgressMeter,
) -> Result<ExtractReport> {
    collection.guard().check([folder])?;
    if let PictureForm::Video(kind) = options.form {
        super::ExportFormat::of(&folder.join(format!("*{}", kind.suffix())))?;
    }
    // Names are settled first and in order, so that they do not depend on which thread is quicker.
    let mut names = Names::default();
    names.reserve(MANIFEST);
    if let MediaInput::File(input) = &collection.input {
        names.protect(input, folder);
    }
    // Items that are left out claim theirs too, or a filter would give one item another's file.
    let wanted: HashSet<_> = items.iter().map(|&item| std::ptr::from_ref(item)).collect();
    let mut jobs: Vec<(&Item, Stem)> =
        collection.items.iter().map(|item| (item, names.claim(item, options.form))).collect();
    jobs.retain(|&(item, _)| wanted.contains(&std::ptr::from_ref(item)));
    let batch = Batch::new(Maker::Extract, folder)?;
    let alone = items.len() == 1;
    progress.begin("Extracting", jobs.len() as u64);
    let failure = OnceLock::new();
    let records = parallel::map(&jobs, |(item, stem)| {
        // Once the disk is full, there is no use in going on.
        failure.get().cloned().map_or(Ok(()), Err)?;
        let record = ItemWriter::new(collection, item, &batch, stem, options).write(alone);
        progress.advance(1);
        record.map_err(|error| failure.get_or_init(|| error).clone())
    });
    let records = records.into_iter().collect::<Result<Vec<_>>>()?;
    let fault = records.first().filter(|_| alone).and_then(|record| record.error.clone());
    let report = ExtractReport {
        files: 1 + records.iter().map(|record| record.files.len()).sum::<usize>(),
        warnings: records
            .iter()
            .flat_map(|record| record.error.iter().chain(&record.warnings))
            .cloned()
            .collect(),
        used_grey_ramp: records.iter().any(|record| record.lacks_colours),
    };
    let manifest = Manifest::read(&batch.destination(MANIFEST)).updated(collection, records);
    batch.write(MANIFEST, &manifest::to_json(&manifest))?;
    batch.commit()?;
    fault.map_or(Ok(report), |fault| {
        Err(Error::refused(fault)
            .with_hint(format!("the frames before it are in {}", folder.display())))
    })
}
