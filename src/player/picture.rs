//! How the framebuffer is shown.

use serde::{Deserialize, Serialize};

/// The viewer's choices about the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PictureOptions {
    pub(crate) filter: Filter,
    pub(crate) aspect: Aspect,
    /// Whether each pixel is a whole number of the display's, at the cost of a border.
    pub(crate) whole_pixels: bool,
    pub(crate) motion: Motion,
}

/// A setting with a few values, which a key steps through.
pub(crate) trait Choice: clap::ValueEnum + Copy + PartialEq {
    fn label(self) -> &'static str;

    fn next(self) -> Self {
        let after =
            Self::value_variants().iter().cycle().skip_while(|&&value| value != self).nth(1);
        after.copied().unwrap_or(self)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Filter {
    /// Even pixels, blended only where two meet
    #[default]
    Sharp,
    /// No blending at all
    Nearest,
    /// A VGA monitor's 400 scan lines
    Crt,
}

impl Choice for Filter {
    fn label(self) -> &'static str {
        match self {
            Self::Sharp => "Sharp",
            Self::Nearest => "Nearest",
            Self::Crt => "VGA monitor",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Aspect {
    /// As a monitor showed it
    #[default]
    #[serde(rename = "4:3")]
    #[value(name = "4:3")]
    FourThirds,
    /// Square pixels, so 16:10
    Square,
}

impl Choice for Aspect {
    fn label(self) -> &'static str {
        match self {
            Self::FourThirds => "4:3",
            Self::Square => "Square pixels",
        }
    }
}

/// How 70 retraces a second meet a display that has a rate of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Motion {
    /// At each refresh of the display, the latest retrace
    #[default]
    Synced,
    /// Every retrace at its own instant, for variable-refresh displays
    Exact,
    /// Fades evaluated at the display's instants, unlike the original
    Smooth,
}

impl Choice for Motion {
    fn label(self) -> &'static str {
        match self {
            Self::Synced => "Synced to the display",
            Self::Exact => "Exact (variable refresh)",
            Self::Smooth => "Smooth fades (not original)",
        }
    }
}
