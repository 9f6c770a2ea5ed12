//! Bytes to values, and values to bytes where we write them. Nothing here touches the file system.
//!
//! The pages in `docs/formats/` describe each format byte by byte.

pub mod animation;
pub mod archive;
pub mod avi;
pub mod battle_isle;
mod bits;
pub mod config;
pub(crate) mod cp437;
pub mod cue;
mod error;
pub mod executable;
pub mod font;
pub mod graph;
pub mod ilbm;
pub mod iso;
pub mod kind;
pub mod launcher;
pub mod lz;
mod matches;
pub mod menu;
pub mod osl;
mod palette;
mod picture;
pub mod png;
pub mod ra;
mod reader;
mod screen;
pub mod sprites;
pub mod zmbv;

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
