//! TFX's animations and Battle Isle's films behind one interface: both are deltas on one screen.

use crate::engine::machine::Clocks;
use crate::formats::avi::FrameRate;
use crate::formats::battle_isle::Film;
use crate::formats::ilbm::Colours;
use crate::formats::{Animation, PIXELS, Pixels};

/// Frames of 320 × 200, each a change to the one before.
pub(crate) enum Movie {
    Animation(Box<Animation>),
    Film(Film),
}

impl Movie {
    /// The number of frames in the file.
    pub(crate) fn stored(&self) -> usize {
        match self {
            Self::Animation(animation) => animation.stored(),
            Self::Film(film) => film.frame_count(),
        }
    }

    /// The number of frames that the header claims and a presentation plays. A film has no header.
    pub(crate) fn declared(&self) -> Option<usize> {
        match self {
            Self::Animation(animation) => Some(animation.declared()),
            Self::Film(_) => None,
        }
    }

    pub(crate) fn colours(&self) -> Option<Colours> {
        match self {
            Self::Animation(animation) => Some(animation.palette().rgb8()),
            Self::Film(_) => None,
        }
    }

    /// How fast to play it. Neither format stores any timing.
    pub(crate) fn frame_rate(&self) -> FrameRate {
        const BIOS_TICK: u32 = 65_536;
        let ticks = match self {
            Self::Animation(_) => 2 * BIOS_TICK,
            Self::Film(_) => Film::FRAME_PIT_TICKS,
        };
        FrameRate::new(Clocks::PIT_HZ as u32, ticks).expect("neither constant is zero")
    }
}

/// The screen as a movie's first pass leaves it, frame by frame.
pub(crate) struct Projector {
    pixels: Box<Pixels>,
    written: Box<Pixels>,
    applied: usize,
}

impl Projector {
    pub(crate) fn new() -> Self {
        Self { pixels: Box::new([0; PIXELS]), written: Box::new([0; PIXELS]), applied: 0 }
    }

    /// Goes to a stored frame, counted from 0. Going back starts again from the first.
    pub(crate) fn seek(&mut self, movie: &Movie, frame: usize) {
        if frame + 1 < self.applied {
            *self = Self::new();
        }
        for next in self.applied..=frame {
            match movie {
                Movie::Animation(animation) => {
                    animation.apply(next, &mut self.pixels);
                    animation.mark_written(next, &mut self.written);
                }
                Movie::Film(film) => film.changes(next, |position, value| {
                    self.pixels[position] = value;
                    self.written[position] = 1;
                }),
            }
        }
        self.applied = frame + 1;
    }

    pub(crate) fn pixels(&self) -> &Pixels {
        &self.pixels
    }

    /// 1 for each pixel that this frame or an earlier one has set, and 0 for the rest.
    pub(crate) fn written(&self) -> &Pixels {
        &self.written
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn going_back_forgets_what_later_frames_wrote() {
        let frame = |position: u8| [&b"VDIF\xff"[..], &[position, 0, 1, 0], &[0xff; 12]].concat();
        let movie = Movie::Film(Film::parse([frame(0), frame(1)].concat()));
        let mut projector = Projector::new();
        projector.seek(&movie, 1);
        assert_eq!(projector.written()[..6], [1, 0, 0, 0, 1, 0]);
        projector.seek(&movie, 0);
        assert_eq!(projector.written()[..6], [1, 0, 0, 0, 0, 0]);
    }
}
