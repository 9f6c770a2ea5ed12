//! Everything that a user can ask for. Keys, gamepad buttons and the overlay's buttons all come to these.

use crate::machine::{Button, Key, Retrace};
use crate::timeline::{Breakpoint, Direction, Goal, Input};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    /// For the presentation that is playing.
    Order(Order),
    VolumeUp,
    VolumeDown,
    Mute,
    Fullscreen,
    NextAspect,
    NextFilter,
    WholePixels,
    NextMotion,
    Screenshot,
    Library,
    Debugger,
    Statistics,
    Help,
    NextComparisonView,
    NextDifference,
    Quit,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Order {
    /// The game's Space, or in a menu a click on the box that the pointer is in.
    Confirm,
    Key(Key),
    Press(Button),
    Release(Button),
    /// Where the mouse is, in the framebuffer's pixels.
    Pointer(i32, i32),
    /// Moves a menu's pointer to the next box that way.
    Point(Heading),
    TogglePause,
    SeekSeconds(Direction),
    SeekScene(Direction),
    /// Shows this retrace.
    SeekTo(Retrace),
    PauseAt(Retrace),
    /// Pauses at the nearest move of some kind.
    Step(Goal, Direction),
    /// Plays until a breakpoint, or goes back to the last one.
    Continue(Direction),
    ToggleBreakpoint(Breakpoint),
    Slower,
    Faster,
    NormalSpeed,
    /// A change from the debugger.
    Edit(Input),
    /// Answers the waiting request with the inputs of a card's answer.
    Answer(Vec<Input>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Left,
    Right,
    Up,
    Down,
}

impl From<Order> for Action {
    fn from(order: Order) -> Self {
        Self::Order(order)
    }
}
