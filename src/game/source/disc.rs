//! Disc images: the data track as a folder, and the audio tracks.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use super::blob::{Blob, Store};
use super::folder::Folder;
use crate::formats::cue::{CueFile, CueSheet, Mode, Span, Track};
use crate::formats::iso::{BLOCK_SIZE, SectorLayout, Volume};
use crate::{Error, Result};

pub(super) const MAX_SHEET_SIZE: u64 = 64 << 10;
const BYTES_PER_FRAME: u64 = 4;
const COPY_AGAIN: &str =
    "the copy is incomplete or damaged; copy the image again, or make a new one from the disc";

/// An audio track of the game's disc.
#[derive(Clone, Debug)]
pub(crate) struct CdTrack {
    pub(crate) blob: Blob,
    /// Whether the blob is bare CD audio. Otherwise it is WAV, FLAC, Ogg or MP3.
    pub(crate) raw: bool,
    /// Where the track starts, in 44.1 kHz sample frames from the start of the blob.
    pub(crate) first_frame: u64,
    /// Where it ends, unless it runs to the end of the blob.
    pub(crate) end_frame: Option<u64>,
}

/// What an image holds. A missing or cut audio track spoils only itself.
pub(super) struct Disc {
    pub(super) files: Option<Folder>,
    pub(super) tracks: BTreeMap<u8, Result<CdTrack>>,
    /// The files on disk that it is made of.
    pub(super) parts: Vec<PathBuf>,
}

impl Disc {
    /// An image without a cue sheet, where nothing tells the audio tracks apart.
    pub(super) fn from_image(image: &Blob) -> Result<Self> {
        Ok(Self {
            files: Some(mount(image)?),
            tracks: BTreeMap::new(),
            parts: Vec::from_iter(image.path()),
        })
    }

    /// The disc of a cue sheet in `folder`, if `file` is one of its tracks. A sheet that is the
    /// file's namesake was meant for it, so its faults count even if it names another.
    pub(super) fn with_track(
        sheet: &Blob,
        folder: &Folder,
        file: &Blob,
        is_namesake: bool,
    ) -> Result<Option<Self>> {
        let is_file = |entry| matches!(find_track_file(folder, entry), Ok(Some(it)) if it.name() == file.name());
        let has_track = read_sheet(sheet)?.files.iter().take(99).any(is_file);
        let disc =
            (has_track || is_namesake).then(|| Self::from_sheet(sheet, folder)).transpose()?;
        Ok(disc.filter(|_| has_track))
    }

    /// The disc that a cue sheet in `folder` describes.
    pub(super) fn from_sheet(blob: &Blob, folder: &Folder) -> Result<Self> {
        let sheet = read_sheet(blob)?;
        let mut disc =
            Self { files: None, tracks: BTreeMap::new(), parts: Vec::from_iter(blob.path()) };
        for (track, span) in sheet.tracks.iter().zip(sheet.spans()) {
            let entry = &sheet.files[track.file];
            let file = find_track_file(folder, entry)
                .and_then(|file| file.ok_or_else(|| missing_file(blob, track, entry, folder)));
            disc.parts.extend(file.iter().filter_map(Blob::path));
            if track.mode == Mode::AUDIO {
                match file.and_then(|file| audio_track(file, track, entry, span)) {
                    Err(error) if error.may_pass() => return Err(error),
                    audio => disc.tracks.insert(track.number, audio),
                };
            } else if disc.files.is_none() {
                let file = file?;
                let end = span.end.unwrap_or(u64::MAX).min(file.len());
                disc.files = Some(mount(&file.slice(
                    file.name(),
                    span.start,
                    end.saturating_sub(span.start),
                ))?);
            }
        }
        Ok(disc)
    }
}

fn read_sheet(blob: &Blob) -> Result<CueSheet> {
    if blob.len() > MAX_SHEET_SIZE {
        return Err(Error::limit(blob.name(), "it is past the limit of 64 KiB for a cue sheet"));
    }
    CueSheet::parse(&blob.read_all()?).map_err(|cause| {
        Error::damaged(blob.name(), cause)
            .with_hint("correct the cue sheet, or open its .bin file, which plays without CD audio")
    })
}

/// Sheets keep the path of the machine that made them, and the names that tracks had before they
/// were compressed.
fn find_track_file(folder: &Folder, entry: &CueFile) -> Result<Option<Blob>> {
    let bare = entry.name.rsplit(['/', '\\']).next().unwrap_or_default();
    let mut names = vec![entry.name.clone(), bare.into()];
    if let Some((stem, _)) = bare.rsplit_once('.').filter(|_| !is_raw(entry)) {
        names.extend(["flac", "wav", "ogg", "mp3"].map(|extension| format!("{stem}.{extension}")));
    }
    names.iter().find_map(|name| folder.find(name).transpose()).transpose()
}

fn is_raw(entry: &CueFile) -> bool {
    matches!(entry.kind.as_str(), "BINARY" | "MOTOROLA" | "")
}

fn missing_file(sheet: &Blob, track: &Track, entry: &CueFile, folder: &Folder) -> Error {
    let cause = format!(
        "the file of track {}, \"{}\", is missing from {}",
        track.number,
        entry.name,
        folder.label()
    );
    Error::missing(sheet.name(), cause)
        .with_hint("put that file beside the cue sheet, or correct its FILE line")
}

fn audio_track(blob: Blob, track: &Track, entry: &CueFile, span: Span) -> Result<CdTrack> {
    let (raw, number) = (is_raw(entry), track.number);
    if entry.kind == "MOTOROLA" {
        return Err(Error::damaged(
            blob.name(),
            format_args!("track {number} is big-endian, which is not supported"),
        )
        .with_hint("convert the track to WAV or FLAC"));
    }
    if raw && span.end.unwrap_or(span.start + 1) > blob.len() {
        let cause = format!("the image is cut short: it ends before track {number} does");
        return Err(Error::damaged(blob.name(), cause).with_hint(COPY_AGAIN));
    }
    let end_frame = span.end.map(|end| end / BYTES_PER_FRAME);
    Ok(CdTrack { blob, raw, first_frame: span.start / BYTES_PER_FRAME, end_frame })
}

/// The files of a data track. Only its directories are read.
fn mount(track: &Blob) -> Result<Folder> {
    let failed = |cause| Error::damaged(track.name(), cause).with_hint(COPY_AGAIN);
    let layout = SectorLayout::detect(track.reader()).map_err(failed)?.ok_or_else(|| {
        Error::damaged(
            track.name(),
            "not a CD image, or one that is cut short: it has no ISO 9660 volume",
        )
        .with_hint(COPY_AGAIN)
    })?;
    let last_block = (track.len() % layout.size).saturating_sub(layout.header).min(BLOCK_SIZE);
    let len = track.len() / layout.size * BLOCK_SIZE + last_block;
    let blocks = Blob::new(track.name(), len, Sectors { track: track.clone(), layout });
    let files = Volume::read(blocks.reader()).map_err(failed)?.files.into_iter().map(|file| {
        let name = format!("{}/{}", track.name(), file.name());
        let parts: Vec<_> = file
            .extents
            .iter()
            .map(|at| blocks.slice(&name, at.start, at.end - at.start))
            .collect();
        (file.name().into(), Blob::new(&name, parts.iter().map(Blob::len).sum(), Joined(parts)))
    });
    Ok(Folder::packed(track.name(), files))
}

/// The user data of a track's sectors, end to end.
struct Sectors {
    track: Blob,
    layout: SectorLayout,
}

impl Store for Sectors {
    fn fill(&self, mut offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        /// The blocks to fetch with one read.
        const BATCH: usize = 32;
        let SectorLayout { size, header } = self.layout;
        let in_track = |offset: u64| offset / BLOCK_SIZE * size + header + offset % BLOCK_SIZE;
        let mut raw = Vec::new();
        for mut batch in buffer.chunks_mut(BATCH * BLOCK_SIZE as usize) {
            let start = in_track(offset);
            raw.resize((in_track(offset + batch.len() as u64 - 1) + 1 - start) as usize, 0);
            self.track.fill(start, &mut raw)?;
            while !batch.is_empty() {
                let (piece, rest) = batch
                    .split_at_mut(batch.len().min((BLOCK_SIZE - offset % BLOCK_SIZE) as usize));
                piece.copy_from_slice(&raw[(in_track(offset) - start) as usize..][..piece.len()]);
                offset += piece.len() as u64;
                batch = rest;
            }
        }
        Ok(())
    }
}

/// The extents of a file, end to end.
struct Joined(Vec<Blob>);

impl Store for Joined {
    fn fill(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        for part in &self.0 {
            let count = part.len().saturating_sub(offset).min(buffer.len() as u64) as usize;
            let (piece, rest) = buffer.split_at_mut(count);
            if count > 0 {
                part.fill(offset, piece)?;
            }
            offset = offset.saturating_sub(part.len());
            buffer = rest;
        }
        Ok(())
    }
}
