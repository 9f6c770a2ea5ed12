//! An exact player for the intros and interludes of the DOS game *TFX* (1993).
//!
//! Playback is a pure function of a [`Game`], some [`Settings`](machine::Settings) and an input log.
//! A host steps a [`Machine`](machine::Machine) once for each vertical retrace and shows its frame:
//!
//! ```
//! use retrace::Game;
//! use retrace::machine::{Control, Key, Machine, Settings};
//!
//! let mut machine = Machine::new(&Game::demo()?, &Settings::new("film"))?;
//! while !machine.has_ended() {
//!     machine.control(Control::Key(Key::Escape));
//!     machine.step()?;
//!     assert_eq!(machine.frame().to_rgb8().len(), 320 * 200 * 3);
//! }
//! # Ok::<(), retrace::Error>(())
//! ```
//!
//! A [`Session`] is the live player, for a host that has a clock and a screen.
//! [`stories`] finds what plays by itself.
//! [`timeline`] adds input scripts and exact seeking, [`sound`] the music, [`script`] the compiler for
//! presentations, and [`formats`] the readers and writers. The default feature `player` adds the window
//! to the program, and nothing to this interface.

// Much of the crate's inner interface serves the window alone, or the commands. The default build still reports what nothing uses.
#![cfg_attr(any(not(feature = "player"), target_family = "wasm"), allow(dead_code, unused_imports))]

// A browser has no commands, but its settings spell their choices as the options do.
#[cfg_attr(target_family = "wasm", path = "cli/choices.rs")]
mod cli;
mod engine;
mod error;
pub mod formats;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod game;
#[cfg(feature = "player")]
mod host;
#[cfg(test)]
mod testing;
mod tools;
#[cfg(feature = "player")]
mod ui;

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cli::main;
pub use engine::session::Session;
pub use engine::{machine, session, sound, stories, timeline};
pub use error::{Error, ErrorKind, Result};
pub use game::Game;

pub mod script {
    //! Graphs as text. `docs/script.md` is the reference for the language.
    //!
    //! ```
    //! let graph = retrace::script::parse("function main\n  STILL Dawn wait 70\n")?;
    //! assert!(retrace::script::print(&graph).ends_with("function main\n    still dawn wait 70\n"));
    //! # Ok::<(), retrace::Error>(())
    //! ```

    pub use crate::formats::script::{parse, print};
    pub use crate::tools::build::{Built, build};
}
