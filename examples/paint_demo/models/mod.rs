//! The things that the shots show.

pub mod airfield;
pub mod cockpit;
mod jet;
mod logo;
pub mod station;

pub use jet::Jet;
pub use logo::Logo;
