//! Bytes to values, and values to bytes where we write them. Nothing here touches the file system.
//!
//! The pages in `docs/formats/` describe each format byte by byte. TFX's own formats and indexed PNG are part of
//! the library's interface.

pub mod animation;
pub mod archive;
mod attribution;
pub(crate) mod audio;
pub(crate) mod avi;
pub(crate) mod battle_isle;
mod bits;
pub(crate) mod ccd;
pub(crate) mod chd;
pub(crate) mod config;
pub(crate) mod cp437;
pub(crate) mod cue;
pub(crate) mod ecm;
mod error;
pub mod executable;
pub mod font;
pub mod graph;
pub(crate) mod ilbm;
pub(crate) mod iso;
pub(crate) mod kind;
pub mod launcher;
pub mod lz;
mod matches;
pub mod menu;
pub mod osl;
mod palette;
pub(crate) mod picture;
pub mod pilot;
pub mod png;
pub(crate) mod po;
#[cfg(test)]
mod public_discs;
pub mod ra;
mod reader;
mod screen;
pub(crate) mod script;
pub mod sprites;
pub mod text;
mod unpacked;
pub(crate) mod zmbv;

pub use animation::Animation;
pub use archive::{Archive, ArchiveWriter};
pub use error::{Fault, FormatError};
pub use font::Typeface;
pub use graph::Graph;
pub use menu::Menu;
pub use palette::{Level, Palette};
pub use picture::Picture;
pub(crate) use reader::Reader;
pub use screen::{HEIGHT, PIXELS, Pixels, Screen, WIDTH};
