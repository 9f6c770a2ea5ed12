//! How the keys and the gamepad move through rows.

use egui::{Context, Key, Modifiers};

/// One frame's keys, as net movements.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moves {
    pub(crate) down: isize,
    pub(crate) right: isize,
    pub(super) pages: isize,
    /// End less Home.
    pub(super) ends: isize,
    pub(crate) enter: bool,
    /// Whether the keys belong to something else, so that no focus should show.
    pub(super) are_elsewhere: bool,
}

impl Moves {
    /// Takes the keys, so that no widget sees them.
    pub(crate) fn take(ctx: &Context) -> Self {
        let net = |back, forward| presses(ctx, forward) - presses(ctx, back);
        Self {
            down: net(Key::ArrowUp, Key::ArrowDown),
            right: net(Key::ArrowLeft, Key::ArrowRight),
            pages: net(Key::PageUp, Key::PageDown),
            ends: net(Key::Home, Key::End),
            enter: presses(ctx, Key::Enter) > 0,
            are_elsewhere: false,
        }
    }

    pub(crate) fn elsewhere() -> Self {
        Self { are_elsewhere: true, ..Self::default() }
    }

    /// The rows down, for something that has no pages of its own.
    pub(crate) fn rows(self) -> isize {
        self.down + self.pages + self.ends
    }

    pub(crate) fn is_home(self) -> bool {
        self.ends < 0
    }

    /// The steps of a setting that Enter moves on, as Right does.
    pub(super) fn advance(self) -> isize {
        self.right + isize::from(self.enter)
    }
}

/// Takes Escape, which is left for whoever has something to back out of.
pub(crate) fn escaped(ctx: &Context) -> bool {
    presses(ctx, Key::Escape) > 0
}

fn presses(ctx: &Context, key: Key) -> isize {
    ctx.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)).cast_signed()
}

/// Moves round a ring of `count` places.
pub(crate) fn wrap(place: usize, steps: isize, count: usize) -> usize {
    (place.cast_signed() + steps).rem_euclid(count.cast_signed()).cast_unsigned()
}

/// The row or cell that the keys are on.
#[derive(Default)]
pub(crate) struct RowFocus {
    pub(crate) index: usize,
    pub(super) columns: usize,
    /// Where it was when it was last brought into view.
    revealed: Option<usize>,
}

impl RowFocus {
    pub(crate) fn at(index: usize) -> Self {
        Self { index, ..Self::default() }
    }

    pub(crate) fn is_at_top(&self) -> bool {
        self.index < self.columns.max(1)
    }

    /// Tells whether it has to be scrolled into view, and takes that as done.
    pub(super) fn reveal(&mut self) -> bool {
        self.revealed.replace(self.index) != Some(self.index)
    }
}
