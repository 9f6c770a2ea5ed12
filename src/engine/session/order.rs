//! What a viewer can ask of a session.

use crate::engine::machine::{Button, Key, Locale, Retrace};
use crate::engine::timeline::{Breakpoint, Direction, Goal, Input, InputScript};

/// A key, a seek, a card's answer or a breakpoint.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// The game's Space, or in a menu a click on the box that the pointer is in.
    Confirm,
    /// One of the keys that the game reads.
    Key(Key),
    /// Holds a mouse button.
    Press(Button),
    /// Lets it go. The game sees even the shortest click.
    Release(Button),
    /// Where the mouse is, in the framebuffer's pixels.
    Pointer(i32, i32),
    /// Moves a menu's pointer to the next box that way.
    Point(Heading),
    /// Pauses, or plays on.
    TogglePause,
    /// Goes five seconds back or forward.
    SeekSeconds(Direction),
    /// Goes to the start of the previous or the next scene.
    SeekScene(Direction),
    /// Shows this retrace.
    SeekTo(Retrace),
    /// Shows this retrace, and stays there.
    PauseAt(Retrace),
    /// Pauses at the nearest move of some kind.
    Step(Goal, Direction),
    /// Plays until a breakpoint, or goes back to the last one.
    Continue(Direction),
    /// Adds a breakpoint, or removes it.
    ToggleBreakpoint(Breakpoint),
    /// Says whether a debugger is open. If so, breakpoints hold and pictures do not wait for sound.
    Inspect(bool),
    /// Plays more slowly, down to a quarter of the speed.
    Slower,
    /// Plays faster, up to four times the speed.
    Faster,
    /// Plays at the game's own speed.
    NormalSpeed,
    /// Makes the sound this many milliseconds later than the picture, from −500 to 500.
    SoundDelay(i16),
    /// Asks for the frame of a retrace, as [`View::glimpse`](super::View::glimpse). Playback stays where it is.
    Glimpse(Retrace),
    /// Changes the language of the briefings, from the one on the screen on. It is logged as input.
    Language(Locale),
    /// Changes the machine, as a debugger does.
    Edit(Input),
    /// Leaves this run for that of a finding or a route, and pauses at its position.
    TakeUp(Box<InputScript>),
    /// Answers the request that a card waits at, with these inputs.
    Answer(Vec<Input>),
}

/// A direction on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Heading {
    Left,
    Right,
    Up,
    Down,
}
