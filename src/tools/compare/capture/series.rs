//! DOSBox starts a new file at every change of mode. This joins them into one capture.

use std::fs;
use std::path::{Path, PathBuf};

use super::native::CaptureFile;
use super::{Capture, Fetched, same_rate};
use crate::tools::compare::image::{Fidelity, Image};
use crate::{Error, Result};

/// DOSBox skips at most ten frames in eleven.
const LONGEST_FRAME: f64 = 11.0;

/// The paths themselves, but for a folder the AVI files in it, by name.
pub(crate) fn list(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(captures_in(path)?);
        } else {
            files.push(path.clone());
        }
    }
    Ok(files)
}

fn captures_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|cause| Error::io(folder.display(), cause))?;
    let is_capture = |path: &PathBuf| {
        let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !hidden && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("avi"))
    };
    let mut files: Vec<_> =
        entries.flatten().map(|entry| entry.path()).filter(is_capture).collect();
    if files.is_empty() {
        return Err(Error::missing(folder.display(), "it holds no .avi file")
            .with_hint("name the capture itself"));
    }
    files.sort();
    Ok(files)
}

pub(super) struct Series {
    parts: Vec<CaptureFile>,
    text_mode: Vec<String>,
    fidelity: Fidelity,
    image: Image,
    /// The part whose current frame `image` shows.
    drawn: Option<usize>,
}

impl Series {
    /// Leaves out the files that are not of the game's mode. It is an error if that is all of them.
    pub(super) fn new(files: Vec<CaptureFile>, lossy: bool) -> Result<Self> {
        let (mut parts, mut others) = (Vec::new(), Vec::new());
        for mut part in files {
            if part.shows_320_by_200()? { &mut parts } else { &mut others }.push(part);
        }
        let Some(fidelity) = parts.iter().map(CaptureFile::fidelity).max() else {
            return Err(others
                .first()
                .map_or_else(|| Error::refused("no capture was given"), wrong_mode));
        };
        Ok(Self {
            parts,
            text_mode: others.into_iter().map(|part| part.name).collect(),
            fidelity: if lossy { Fidelity::Lossy } else { fidelity },
            image: Image::black(),
            drawn: None,
        })
    }

    /// The part that holds a frame, and the frame's number there.
    fn locate(&self, mut frame: usize) -> Option<(usize, usize)> {
        for (number, part) in self.parts.iter().enumerate() {
            match frame.checked_sub(part.index.frames.len()) {
                Some(rest) => frame = rest,
                None => return Some((number, frame)),
            }
        }
        None
    }
}

fn wrong_mode(part: &CaptureFile) -> Error {
    let [width, height] = part.size;
    let mode = if matches!(part.size, [640 | 720, 350 | 400]) {
        "text mode"
    } else {
        "another video mode, such as text mode"
    };
    Error::unsupported(&part.name, format!("it is a capture of {mode} ({width}x{height}), not of the game's 320x200"))
        .with_hint("DOSBox starts a new file when the mode changes, so the next file in its folder is the wanted one")
}

/// The retraces in a frame, if a frame skip explains the file's rate.
fn frame_skip(part: &CaptureFile, hertz: f64) -> Option<f64> {
    let retraces = (hertz / part.hertz()).round();
    ((1.0..=LONGEST_FRAME).contains(&retraces) && same_rate(part.hertz() * retraces, hertz))
        .then_some(retraces)
}

impl Capture for Series {
    fn fidelity(&self) -> Fidelity {
        self.fidelity
    }

    fn length(&self) -> Option<u64> {
        Some(self.parts.iter().map(|part| part.index.frames.len() as u64).sum())
    }

    fn retraces_per_frame(&self, frame: usize, hertz: f64) -> f64 {
        self.locate(frame).and_then(|(part, _)| frame_skip(&self.parts[part], hertz)).unwrap_or(1.0)
    }

    fn fetch(&mut self, frame: usize) -> Result<Fetched> {
        let Some((number, frame)) = self.locate(frame) else { return Ok(Fetched::PastEnd) };
        let part = &mut self.parts[number];
        let fetched = part.seek(frame)?;
        if fetched == Fetched::Damaged || (fetched == Fetched::Same && self.drawn == Some(number)) {
            return Ok(fetched);
        }
        part.draw(&mut self.image, self.fidelity);
        self.drawn = Some(number);
        Ok(Fetched::New)
    }

    fn image(&self) -> &Image {
        &self.image
    }

    fn loudness(&mut self, hertz: f64) -> Result<Vec<f32>> {
        let mut values = Vec::new();
        for part in &mut self.parts {
            values.extend(part.loudness(frame_skip(part, hertz).unwrap_or(1.0))?);
        }
        Ok(values)
    }

    fn warnings(&self, hertz: f64) -> Vec<String> {
        let mut warnings: Vec<_> = self
            .text_mode
            .iter()
            .map(|name| format!("{name}: left out, as it is not of the game's video mode"))
            .collect();
        for part in &self.parts {
            let (name, rate) = (&part.name, part.hertz());
            if part.index.video.is_none() {
                warnings.push(format!(
                    "{name}: it has no header, as after a crash; assuming {rate:.3} Hz"
                ));
            } else if part.index.cut_short {
                warnings.push(format!(
                    "{name}: it breaks off after {} frames",
                    part.index.frames.len()
                ));
            }
            match frame_skip(part, hertz) {
                Some(1.0) => {}
                Some(retraces) => warnings.push(format!(
                    "{name}: at {rate:.3} Hz it holds one retrace in {retraces}, so times are less exact; capture with frameskip=0"
                )),
                None => warnings.push(format!(
                    "{name}: it runs at {rate:.3} Hz, not {hertz:.3}; if that was the emulator's refresh rate, add --refresh {rate:.3}"
                )),
            }
        }
        if self.parts.len() > 1 {
            warnings.push(
                "the time between the files of a series is not recorded, and counts as none".into(),
            );
        }
        warnings
    }
}
