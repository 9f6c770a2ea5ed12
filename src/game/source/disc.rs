//! Disc images: the data track as a folder, and the audio tracks.

use std::collections::BTreeMap;

use super::blob::Blob;
use super::folder::{Folder, Visit, is_same_file};
use super::sectors::{self, COPY_AGAIN};
use super::spelling::{extension, track_number};
use super::track::{AUDIO_EXTENSIONS, CdTrack, RAW_EXTENSIONS, TrackHint};
use super::{chd, ecm, sheet, sheet_files};
use crate::formats::audio::SampleOrder;
use crate::formats::cue::{CueFile, CueSheet, Mode};
use crate::{Error, Result};

/// The last track of the game's disc.
const LAST_TRACK: u8 = 15;

/// What an image holds. A missing or cut audio track spoils only itself.
#[derive(Default)]
pub(super) struct Disc {
    /// That of its sheet, its image or its folder.
    pub(super) name: String,
    pub(super) files: Option<Folder>,
    pub(super) tracks: BTreeMap<u8, Result<CdTrack>>,
    /// The files that it is made of.
    pub(super) parts: Vec<Blob>,
    /// What was assumed in putting it together.
    pub(super) notes: Vec<String>,
}

impl Disc {
    fn of(file: &Blob) -> Self {
        Self { name: file.name().into(), parts: vec![file.clone()], ..Self::default() }
    }

    /// An image without a sheet. Only in a CHD does anything tell the audio tracks apart.
    pub(super) fn from_image(image: &Blob) -> Result<Self> {
        let mut disc = Self::of(image);
        if image.head(chd::SIGNATURE.len())? != chd::SIGNATURE {
            disc.files = Some(sectors::mount(&ecm::restored(image.clone())?)?);
            return Ok(disc);
        }
        let (whole, tracks) = chd::open(image)?;
        if tracks.is_empty() {
            disc.files = Some(sectors::mount(&whole)?);
        }
        for (track, sectors) in tracks {
            if track.is_audio {
                let audio = CdTrack::whole(sectors, TrackHint::InImage(SampleOrder::Big));
                disc.tracks.insert(track.number, uncut(audio, track.number));
            } else if disc.files.is_none() {
                disc.files = Some(sectors::mount(&sectors)?);
            }
        }
        Ok(disc)
    }

    /// The disc of a sheet in `folder`, if `file` is one of its tracks. A sheet that is the
    /// file's namesake was meant for it, so its faults count even if it names another.
    pub(super) fn with_track(
        blob: &Blob,
        folder: &Folder,
        file: &Blob,
        is_namesake: bool,
    ) -> Result<Option<Self>> {
        let files = sheet_files::find(blob, &sheet::read(blob)?, folder, &mut Vec::new());
        let has_track = files.iter().flatten().any(|it| is_same_file(it, file));
        let disc =
            (has_track || is_namesake).then(|| Self::from_sheet(blob, folder)).transpose()?;
        Ok(disc.filter(|_| has_track))
    }

    /// The disc that a sheet in `folder` describes.
    pub(super) fn from_sheet(blob: &Blob, folder: &Folder) -> Result<Self> {
        let (mut sheet, mut disc) = (sheet::read(blob)?, Self::of(blob));
        let mut files = sheet_files::find(blob, &sheet, folder, &mut disc.notes);
        disc.parts.extend(files.iter().flatten().cloned());
        let data = sheet.tracks.iter().position(|track| track.mode != Mode::AUDIO);
        let image = data.map(|at| sheet.tracks[at].file);
        for (line, file) in files.iter_mut().enumerate() {
            if image == Some(line) || file.as_ref().is_ok_and(|it| extension(it.name()) == "ecm") {
                *file = file.clone().and_then(ecm::restored);
            }
        }
        if let Some(at) = data {
            let file = files[sheet.tracks[at].file].clone()?;
            disc.files = Some(mount_track(&file, &mut sheet, at)?);
        }
        let tracks = sheet.tracks.iter().zip(sheet.spans());
        for (track, span) in tracks.filter(|(track, _)| track.mode == Mode::AUDIO) {
            let hint = hint(&sheet.files[track.file], image == Some(track.file));
            let audio = files[track.file].clone().map(|file| CdTrack::new(file, span, hint));
            match audio.and_then(|audio| uncut(audio, track.number)) {
                Err(error) if error.may_pass() => return Err(error),
                audio => disc.tracks.insert(track.number, audio),
            };
        }
        Ok(disc)
    }

    /// The audio files of a folder by the numbers in their names, if it has any.
    pub(super) fn from_numbered(Visit { folder, listing, .. }: &Visit) -> Option<Self> {
        let rank = |name: &str| {
            let kind = extension(name);
            // Other `.bin` files are common.
            let raw = RAW_EXTENSIONS.iter().filter(|_| name.to_lowercase().contains("track"));
            AUDIO_EXTENSIONS.iter().chain(raw).position(|it| *it == kind)
        };
        let names = listing.files.iter().filter(|name| !name.starts_with('.'));
        let mut numbered: Vec<_> =
            names.filter_map(|name| Some((track_number(name)?, rank(name)?, name))).collect();
        numbered.retain(|&(number, rank, _)| number > 1 || rank < AUDIO_EXTENSIONS.len());
        numbered.sort();
        // Track 1 is data. Sound of that number is a rip of the data, or a count of the music alone.
        let shift = u8::from(numbered.first()?.0 == 1 && numbered.last()?.0 < LAST_TRACK);
        let mut disc = Self { name: folder.label(), ..Self::default() };
        if shift > 0 {
            disc.notes.push(format!("{}: {} is taken for track 2", disc.name, numbered[0].2));
        }
        for rivals in numbered.chunk_by(|a, b| a.0 == b.0).filter(|it| it[0].0 + shift > 1) {
            let (number, name) = (rivals[0].0 + shift, rivals[0].2);
            if let Some((.., other)) = rivals.get(1) {
                let note = format!("{name} is taken for track {number}, though {other} fits too");
                disc.notes.push(format!("{}: {note}", disc.name));
            }
            let file = folder.open(name);
            disc.parts.extend(file.clone());
            let hint = TrackHint::Unlisted { gap: if number == 2 { 225 } else { 150 } };
            let file = if extension(name) == "ecm" { file.and_then(ecm::restored) } else { file };
            disc.tracks.insert(number, file.map(|file| CdTrack::whole(file, hint)));
        }
        Some(disc)
    }
}

/// The size of the track's sectors is that which its bytes show, whatever the sheet says.
fn mount_track(file: &Blob, sheet: &mut CueSheet, at: usize) -> Result<Folder> {
    let start = sheet.spans()[at].start;
    let until =
        |end: u64| file.slice(file.name(), start, end.min(file.len()).saturating_sub(start));
    if let Some(layout) = sectors::layout_of(&until(u64::MAX)) {
        sheet.tracks[at].mode.sector_size = layout.size as u16;
    }
    sectors::mount(&until(sheet.spans()[at].end.unwrap_or(u64::MAX)))
}

fn hint(line: &CueFile, is_image: bool) -> TrackHint {
    let order = if line.kind == "MOTOROLA" { SampleOrder::Big } else { SampleOrder::Little };
    match line.kind.as_str() {
        _ if is_image => TrackHint::InImage(order),
        "BINARY" | "MOTOROLA" | "" => TrackHint::Bare(order),
        _ => TrackHint::Packed,
    }
}

fn uncut(track: CdTrack, number: u8) -> Result<CdTrack> {
    if track.is_cut_short()? {
        let cause = format!("the image is cut short: it ends before track {number} does");
        return Err(Error::damaged(track.blob.name(), cause).with_hint(COPY_AGAIN));
    }
    Ok(track)
}
