//! How the framebuffer is shown.

/// The viewer's choices about the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PictureOptions {
    pub(crate) filter: Filter,
    pub(crate) aspect: Aspect,
    /// Whether each pixel is a whole number of the display's, at the cost of a border.
    pub(crate) whole_pixels: bool,
    pub(crate) motion: Motion,
}

impl PictureOptions {
    /// Takes the options that changed from `before` to `after`, and keeps its own for the rest.
    pub(super) fn follow(&mut self, before: Self, after: Self) {
        take(&mut self.filter, &before.filter, &after.filter);
        take(&mut self.aspect, &before.aspect, &after.aspect);
        take(&mut self.whole_pixels, &before.whole_pixels, &after.whole_pixels);
        take(&mut self.motion, &before.motion, &after.motion);
    }
}

/// Takes a value only if it has changed.
pub(super) fn take<T: Clone + PartialEq>(own: &mut T, before: &T, after: &T) {
    if before != after {
        own.clone_from(after);
    }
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Aspect {
    /// As a monitor showed it
    #[default]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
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

/// Whether captions also show in a modern font.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum SubtitleMode {
    #[default]
    Off,
    /// The game's own caption is left out of the picture.
    Instead,
    Both,
}

impl Choice for SubtitleMode {
    fn label(self) -> &'static str {
        match self {
            Self::Off => "Off",
            Self::Instead => "In place of the game's",
            Self::Both => "With the game's",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changing_one_option_keeps_the_command_lines_others() {
        let stored = PictureOptions::default();
        let mut shown = PictureOptions { filter: Filter::Crt, ..stored };
        shown.follow(stored, PictureOptions { aspect: Aspect::Square, ..stored });
        assert_eq!(shown, PictureOptions { filter: Filter::Crt, aspect: Aspect::Square, ..stored });
    }
}
