//! What is behind a caption or a pointer.

use std::sync::Arc;

use super::frame::BLANK;
use crate::formats::animation::PlanarPicture;
use crate::formats::{Animation, Palette, Pixels, Screen};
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
        picture: Arc<PlanarPicture>,
    },
}

impl Background {
    pub(super) fn still(game: &Game, name: &str) -> Result<Self> {
        Ok(Self::Still { name: name.into(), screen: game.screen(name)? })
    }

    /// An animation at its first frame.
    pub(super) fn animated(game: &Game, name: &str) -> Result<Self> {
        let animation = game.animation(name)?;
        let mut picture = Arc::new(PlanarPicture::BLANK);
        Arc::make_mut(&mut picture).apply(&animation, 0);
        Ok(Self::Animated { name: name.into(), animation, frame: 0, picture })
    }

    pub(super) fn pixels(&self) -> &Pixels {
        match self {
            Self::Blank => &BLANK,
            Self::Still { screen, .. } => &screen.pixels,
            Self::Animated { picture, .. } => picture.rows(),
        }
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
            Self::Animated { animation, frame, picture, .. } if animation.declared() >= 2 => {
                *frame = *frame % (animation.declared() - 1) + 1;
                Arc::make_mut(picture).apply(animation, *frame);
                true
            }
            _ => false,
        }
    }
}
