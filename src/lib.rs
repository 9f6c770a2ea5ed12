//! An exact player for the intros and interludes of the DOS game *TFX* (1993).

mod analysis;
mod cli;
mod compare;
mod error;
mod export;
pub mod formats;
#[doc(hidden)]
pub mod fuzzing;
mod game;
pub mod machine;
mod media;
mod output;
mod parallel;
#[cfg(feature = "player")]
mod player;
mod progress;
pub mod script;
pub mod sound;
pub mod timeline;

#[doc(hidden)]
pub use cli::main;
pub use error::{Error, Result};
pub use game::Game;
