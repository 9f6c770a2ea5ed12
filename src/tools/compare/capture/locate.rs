//! Where the game's picture lies in a video, and how its colours were coded, from a few of its frames.
//!
//! A cut or a fade changes just the game's rectangle, so what changes between frames proposes places for it.
//! The place whose contents are most like our own pictures wins.

use std::str::FromStr;

use super::coding::Coding;
use crate::formats::{HEIGHT, WIDTH};
use crate::tools::compare::album::{ALIKE, Album, Portrait};
use crate::tools::compare::image::Region;
use crate::tools::compare::signature::{CELLS, SIDE, Shading, Tint};
use crate::{Error, Result};

/// Less change than this in a pixel may be a codec's noise.
const NOISE: u8 = 10;
/// How many of the places that changes propose are tried.
const MOST_PLACES: usize = 10;
/// By how many pixels blur and coding may move an edge.
const EDGE_BLUR: usize = 2;

/// `WIDTHxHEIGHT+X+Y`, or FFmpeg's `WIDTH:HEIGHT:X:Y`.
impl FromStr for Region {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split(['x', 'X', '+', ':', ',']).map(|it| it.trim().parse::<u16>().ok());
        match numbers.map(|it| it.map(usize::from)).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[width, height, x, y]) if width * height > 0 => Ok(Self { x, y, width, height }),
            _ => {
                Err(Error::refused(format!("\"{text}\" is not a rectangle such as 640x480+100+50")))
            }
        }
    }
}

/// Frames from all over a video, decoded as BT.601.
pub(super) struct Glimpses {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) frames: Vec<Vec<[u8; 3]>>,
}

impl Glimpses {
    pub(super) fn place(&self, album: &Album) -> Region {
        let usual = self.usual_places();
        let mut places: Vec<(Region, usize)> = Vec::new();
        for changed in self.frames.windows(2).filter_map(|pair| self.change(&pair[0], &pair[1])) {
            match places.iter_mut().find(|(place, _)| is_near(*place, changed)) {
                Some((_, votes)) => *votes += 1,
                None => places.push((changed, 1)),
            }
        }
        places
            .sort_by_key(|&(place, votes)| std::cmp::Reverse((votes, place.width * place.height)));
        let places = places.into_iter().take(MOST_PLACES).map(|(place, _)| place);
        let places = places.filter(|&place| !usual.iter().any(|&it| is_near(it, place)));
        let score = |place: Region| -> f32 {
            let shadings =
                self.frames.iter().filter_map(|it| Shading::of_tints(&self.tints(it, place)));
            let likenesses = shadings.filter_map(|it| Some(album.nearest(&it)?.1));
            likenesses.map(|likeness| (likeness - ALIKE).max(0.0).powi(2)).sum()
        };
        // The first wins a tie, and the usual places are exact where a measured one may be a pixel off.
        let scored = usual.iter().copied().chain(places).map(|place| (place, score(place)));
        scored.reduce(|best, it| if it.1 > best.1 { it } else { best }).map_or(usual[0], |it| it.0)
    }

    /// The cells of each frame that has a picture of ours at `place`, with that picture.
    pub(super) fn recognised<'a>(
        &self,
        place: Region,
        album: &'a Album,
    ) -> Vec<(Box<[Tint; CELLS]>, &'a Portrait)> {
        let pairs = self.frames.iter().map(|frame| self.tints(frame, place)).filter_map(|theirs| {
            let (ours, likeness) = album.nearest(&Shading::of_tints(&theirs)?)?;
            (likeness > ALIKE).then_some((theirs, ours))
        });
        pairs.collect()
    }

    /// The reading of the colours that is clearly nearest to ours, or else the `declared` one.
    pub(super) fn coding(&self, place: Region, album: &Album, declared: Coding) -> Coding {
        let pairs = self.recognised(place, album);
        let error = |coding: Coding| -> f32 {
            pairs
                .iter()
                .map(|(theirs, ours)| misfit(&theirs.map(|it| coding.correct(it)), &ours.tints))
                .sum()
        };
        let codings = [(false, false), (true, false), (false, true), (true, true)]
            .map(|(is_bt709, is_washed_out)| Coding { is_bt709, is_washed_out })
            .map(|coding| (coding, error(coding) * if coding == declared { 0.85 } else { 1.0 }));
        let best = codings.into_iter().min_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|_| !pairs.is_empty()).map_or(declared, |(coding, _)| coding)
    }

    /// The whole frame, and the largest pictures of 4:3 and of square pixels in its middle.
    fn usual_places(&self) -> [Region; 3] {
        let centred = |across: usize, down: usize| {
            let width = self.width.min(self.height * across / down).max(1);
            let height = self.height.min(self.width * down / across).max(1);
            Region { x: (self.width - width) / 2, y: (self.height - height) / 2, width, height }
        };
        [centred(self.width, self.height), centred(4, 3), centred(WIDTH, HEIGHT)]
    }

    /// The rectangle that changed, if it is large enough to be the game.
    fn change(&self, first: &[[u8; 3]], second: &[[u8; 3]]) -> Option<Region> {
        let (mut columns, mut rows) = (vec![0; self.width], vec![0; self.height]);
        let lines = first.chunks_exact(self.width).zip(second.chunks_exact(self.width));
        for ((first, second), row) in lines.zip(&mut rows) {
            for ((a, b), column) in first.iter().zip(second).zip(&mut columns) {
                // Green carries most of the brightness, which is sharper than hue.
                let change = u32::from(a[1].abs_diff(b[1]).saturating_sub(NOISE / 2));
                *column += change;
                *row += change;
            }
        }
        let ((x, width), (y, height)) =
            (extent(&columns, self.height)?, extent(&rows, self.width)?);
        (2 * width >= WIDTH && 2 * height >= HEIGHT && (height..2 * height).contains(&width))
            .then_some(Region { x, y, width, height })
    }

    /// The cells of a signature, if the game's picture is at `place`.
    fn tints(&self, frame: &[[u8; 3]], place: Region) -> Box<[Tint; CELLS]> {
        let (across, down) = (WIDTH / SIDE, HEIGHT / SIDE);
        let part = |start: usize, length: usize, at: usize, of: usize| {
            let edge = |at: usize| start + (at * length + of / 2) / of;
            (edge(at)..edge(at + 1)).step_by((length / of / SIDE).max(1))
        };
        Box::new(std::array::from_fn(|cell| {
            let (mut sum, mut count) = ([0u32; 3], 0u32);
            for y in part(place.y, place.height, cell / across, down) {
                for x in part(place.x, place.width, cell % across, across) {
                    let [red, green, blue] = frame[y * self.width + x];
                    sum = [
                        sum[0] + u32::from(red),
                        sum[1] + u32::from(green),
                        sum[2] + u32::from(blue),
                    ];
                    count += 1;
                }
            }
            sum.map(|sum| sum as f32 / count.max(1) as f32)
        }))
    }
}

/// The start and the length of the longest stretch that changed, in sums of `depth` pixels each.
fn extent(sums: &[u32], depth: usize) -> Option<(usize, usize)> {
    let least = (sums.iter().max()? / 24).max(depth as u32 / 8);
    let runs = sums.chunk_by(|a, b| (*a > least) == (*b > least)).scan(0, |start, run| {
        *start += run.len();
        Some((*start - run.len(), run))
    });
    let (start, run) = runs.filter(|(_, run)| run[0] > least).max_by_key(|(_, run)| run.len())?;
    // A blurred edge lies where the change is half of that further in.
    let depth = (2 * EDGE_BLUR + 1).min(run.len() - 1);
    let before = run.iter().take_while(|&&sum| 2 * sum < run[depth]).count();
    let after = run.iter().rev().take_while(|&&sum| 2 * sum < run[run.len() - 1 - depth]).count();
    Some((start + before, run.len().checked_sub(before + after)?))
}

fn is_near(first: Region, second: Region) -> bool {
    let edges = |it: Region| [it.x, it.y, it.x + it.width, it.y + it.height];
    edges(first).into_iter().zip(edges(second)).all(|(a, b)| a.abs_diff(b) <= EDGE_BLUR)
}

/// How unlike two pictures' colours are, at whatever level of a fade brings them nearest.
fn misfit(theirs: &[Tint; CELLS], ours: &[Tint; CELLS]) -> f32 {
    let pairs = || theirs.as_flattened().iter().zip(ours.as_flattened());
    let product: f32 = pairs().map(|(theirs, ours)| theirs * ours).sum();
    let level = product / pairs().map(|(_, ours)| ours * ours).sum::<f32>();
    pairs().map(|(theirs, ours)| (theirs.max(0.0) - level * ours).abs()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crop_is_read_in_either_form() {
        for text in ["640x480+100+50", " 640 X 480 + 100 + 50 ", "640:480:100:50"] {
            assert_eq!(
                text.parse::<Region>().unwrap(),
                Region { x: 100, y: 50, width: 640, height: 480 }
            );
        }
        assert!(
            ["", "640x480", "0x480+0+0", "1x1+-1+0"].iter().all(|it| it.parse::<Region>().is_err())
        );
    }
}
