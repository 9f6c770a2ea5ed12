//! What is behind a caption or a pointer.

use std::sync::Arc;

use crate::formats::picture::planes_to_rows;
use crate::formats::{Animation, PIXELS, Palette, Pixels, Screen};
use crate::{Game, Result};

/// A picture with the name of its resource, by which a snapshot finds it again.
#[derive(Clone, Default)]
pub(super) enum Background {
    #[default]
    Blank,
    Still {
        name: Arc<str>,
        screen: Arc<Screen>,
    },
    Animated {
        name: Arc<str>,
        animation: Arc<Animation>,
        frame: usize,
        planes: Arc<Pixels>,
    },
}

impl Background {
    pub(super) fn still(game: &Game, name: &str) -> Result<Self> {
        Ok(Self::Still { name: name.into(), screen: game.screen(name)? })
    }

    /// An animation at its first frame.
    pub(super) fn animated(game: &Game, name: &str) -> Result<Self> {
        let animation = game.animation(name)?;
        let mut planes = Arc::new([0; PIXELS]);
        animation.apply_to_planes(0, Arc::make_mut(&mut planes));
        Ok(Self::Animated { name: name.into(), animation, frame: 0, planes })
    }

    pub(super) fn draw(&self, pixels: &mut Pixels) {
        match self {
            Self::Blank => pixels.fill(0),
            Self::Still { screen, .. } => pixels.copy_from_slice(&*screen.pixels),
            Self::Animated { planes, .. } => planes_to_rows(&**planes, pixels),
        }
    }

    pub(super) fn pixels(&self) -> Pixels {
        let mut pixels = [0; PIXELS];
        self.draw(&mut pixels);
        pixels
    }

    pub(super) fn palette(&self) -> Option<&Palette> {
        match self {
            Self::Blank => None,
            Self::Still { screen, .. } => Some(&screen.palette),
            Self::Animated { animation, .. } => Some(animation.palette()),
        }
    }

    /// An animation's current frame, from 0, and its declared count.
    pub(super) fn frame(&self) -> Option<(usize, usize)> {
        let Self::Animated { animation, frame, .. } = self else { return None };
        Some((*frame, animation.declared()))
    }

    /// Applies the next frame, and tells whether there was one. After the last comes the second.
    pub(super) fn next_frame(&mut self) -> bool {
        match self {
            Self::Animated { animation, frame, planes, .. } if animation.declared() >= 2 => {
                *frame = *frame % (animation.declared() - 1) + 1;
                animation.apply_to_planes(*frame, Arc::make_mut(planes));
                true
            }
            _ => false,
        }
    }
}
