//! PNG files as stills and animations.

mod frames;
mod quantise;
mod recolour;

use std::path::Path;

pub(super) use recolour::CaptionColours;

use crate::formats::{Animation, PIXELS, Palette, Pixels, Screen, animation};
use crate::{Error, Result};
use frames::IndexedFrames;

/// All frames are held at once, at 64 KB each.
pub(super) const MOST_FRAMES: usize = 10_000;

pub(super) enum PictureSource<'a> {
    Still(&'a Path),
    /// A folder, and its files by their numbers.
    Frames(&'a Path, Vec<(u64, &'a Path)>),
}

impl<'a> PictureSource<'a> {
    pub(super) fn path(&self) -> &'a Path {
        let (Self::Still(path) | Self::Frames(path, _)) = self;
        path
    }

    fn files(&self) -> Result<Vec<&'a Path>> {
        let Self::Frames(folder, frames) = self else { return Ok(vec![self.path()]) };
        if frames.len() > MOST_FRAMES {
            let cause =
                format!("an animation's sources are past the limit of {MOST_FRAMES} frames");
            return Err(Error::damaged(folder.display(), cause));
        }
        let mut frames = frames.clone();
        frames.sort();
        if let Some([(number, first), (_, second)]) =
            frames.windows(2).find(|pair| pair[0].0 == pair[1].0)
        {
            let cause = format!("{} is frame {number} already", first.display());
            return Err(Error::damaged(second.display(), cause));
        }
        Ok(frames.into_iter().map(|frame| frame.1).collect())
    }
}

/// A still or an animation in the game's format.
pub(super) struct Converted {
    pub(super) bytes: Vec<u8>,
    /// Those that its sources have. The rest of its palette is black.
    pub(super) colours: Vec<[u8; 3]>,
    /// What was done to its colours, if anything.
    pub(super) changes: Option<String>,
}

/// A still or an animation that a game has.
pub(super) enum StoredPicture {
    Still(Screen),
    Animation(Animation),
}

impl StoredPicture {
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let animation = |_| Animation::parse(bytes).map(Self::Animation);
        Screen::parse(bytes).map(Self::Still).or_else(animation).ok()
    }

    pub(super) fn palette(&self) -> &Palette {
        match self {
            Self::Still(still) => &still.palette,
            Self::Animation(animation) => animation.palette(),
        }
    }

    /// What it shows on its first pass.
    pub(super) fn frames(&self) -> impl ExactSizeIterator<Item = Pixels> {
        let count = if let Self::Animation(animation) = self { animation.declared() } else { 1 };
        let mut pixels = [0; PIXELS];
        (0..count).map(move |frame| {
            match self {
                Self::Still(still) => pixels = *still.pixels,
                Self::Animation(animation) => animation.apply(frame, &mut pixels),
            }
            pixels
        })
    }
}

/// `original` is the base's resource of the same name. If the source shows just the same, it is kept,
/// with what PNG files cannot hold: surplus blocks, and deltas that make a second pass differ.
pub(super) fn convert(
    source: &PictureSource,
    original: Option<Vec<u8>>,
    captions: &CaptionColours,
) -> Result<Converted> {
    let (files, is_still) = (source.files()?, matches!(source, PictureSource::Still(_)));
    let stored = original.as_deref().and_then(StoredPicture::parse);
    let stored = stored.filter(|it| matches!(it, StoredPicture::Still(_)) == is_still);
    let old = stored.as_ref().map(StoredPicture::palette);
    let (IndexedFrames { pictures, colours, .. }, changes) = match frames::exact(&files, is_still)?
    {
        Some(frames) if !old.is_some_and(|old| captions.are_lost(&frames, old)) => (frames, None),
        exact => {
            let (frames, changes) = recolour::recolour(&files, exact, old, captions)?;
            (frames, Some(changes))
        }
    };
    let palette = Palette::from_rgb8(&colours);
    let is_same =
        |it: &StoredPicture| *it.palette() == palette && it.frames().eq(pictures.iter().copied());
    let bytes = match original {
        Some(original) if stored.as_ref().is_some_and(is_same) => original,
        _ if is_still => Screen { palette, pixels: Box::new(pictures[0]) }.to_bytes(),
        _ => animation::write(&palette, &Vec::from_iter(&pictures))
            .map_err(|cause| Error::damaged(source.path().display(), cause))?,
    };
    Ok(Converted { bytes, colours, changes })
}
