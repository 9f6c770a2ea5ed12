//! Single frames as indexed PNG files: screenshots, and folders of them.

use std::fs;
use std::io;
use std::iter::repeat_n;
use std::path::{Path, PathBuf};

use super::sink::{FilmLayout, FrameColours, Sink};
use crate::Result;
use crate::formats::{Palette, Pixels, WIDTH, png};
use crate::tools::output::{self, cannot_write};

/// The size at which a screenshot is saved. Either keeps the indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShotSize {
    /// 1600 × 1200, the smallest at 4:3 in which all pixels are alike.
    AsSeen,
    Original,
}

/// Saves a frame in `folder` as `STEM.png`, or as `STEM-2.png` and so on if that is taken. Gives the file's path.
pub(crate) fn screenshot(
    folder: &Path,
    stem: &str,
    pixels: &Pixels,
    palette: &Palette,
    size: ShotSize,
) -> Result<PathBuf> {
    let (wide, high) = if size == ShotSize::AsSeen { (5, 6) } else { (1, 1) };
    let mut enlarged = Vec::new();
    for row in pixels.chunks(WIDTH) {
        let row: Vec<_> = row.iter().flat_map(|&index| repeat_n(index, wide)).collect();
        enlarged.extend(row.repeat(high));
    }
    // Unless it is there already, a failure shows in writing the file.
    let _ = fs::create_dir(folder);
    let path = output::unused_name(folder, &output::plain_stem(stem), "png");
    let bytes = encode(wide * WIDTH, &enlarged, &palette.rgb8());
    output::write(&path, &bytes.map_err(|cause| cannot_write(&path, cause))?)?;
    Ok(path)
}

fn encode(width: usize, pixels: &[u8], colours: &FrameColours) -> io::Result<Vec<u8>> {
    png::write(width, pixels.len() / width, pixels, colours, None).map_err(io::Error::other)
}

/// Writes `000000.png`, `000001.png` and so on.
pub(super) struct FrameFolder {
    folder: PathBuf,
    width: usize,
    next: u64,
    /// The previous frame and its file, since most frames repeat it.
    previous: Option<(Vec<u8>, FrameColours, Vec<u8>)>,
}

impl FrameFolder {
    /// A folder cannot be replaced in one step, so one that holds frames already is refused.
    pub(super) fn create(folder: &Path, layout: &FilmLayout) -> Result<Self> {
        let mut entries = fs::create_dir_all(folder)
            .and_then(|()| fs::read_dir(folder))
            .map_err(|cause| cannot_write(folder, cause))?;
        if entries
            .any(|entry| entry.is_ok_and(|entry| is_frame(&entry.file_name().to_string_lossy())))
        {
            return Err(cannot_write(folder, "it already holds numbered frames")
                .with_hint("name another folder, or remove them first"));
        }
        Ok(Self {
            folder: folder.into(),
            width: layout.width.into(),
            next: layout.first_frame,
            previous: None,
        })
    }
}

fn is_frame(name: &str) -> bool {
    name.strip_suffix(".png").is_some_and(|stem| stem.len() >= 6 && stem.parse::<u64>().is_ok())
}

impl Sink for FrameFolder {
    fn picture(&mut self, pixels: &[u8], colours: &FrameColours) -> io::Result<()> {
        let frame = match self.previous.take() {
            Some(frame) if frame.0 == pixels && frame.1 == *colours => frame,
            _ => (pixels.to_vec(), *colours, encode(self.width, pixels, colours)?),
        };
        let (.., file) = self.previous.insert(frame);
        let path = self.folder.join(format!("{:06}.png", self.next));
        self.next += 1;
        output::write(&path, file).map_err(io::Error::other)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::PIXELS;

    #[test]
    fn a_screenshot_keeps_its_indices_and_never_replaces_another() {
        let folder = tempfile::tempdir().unwrap();
        let save = |index| {
            screenshot(
                folder.path(),
                "../tfx:1",
                &[index; PIXELS],
                &Palette::BLACK,
                ShotSize::Original,
            )
            .unwrap()
        };
        let paths = [save(7), save(8)];
        assert_eq!(paths, ["---tfx-1.png", "---tfx-1-2.png"].map(|name| folder.path().join(name)));
        assert_eq!(
            png::Png::parse(&fs::read(&paths[0]).unwrap()).unwrap().picture.pixels,
            [7; PIXELS]
        );
    }
}
