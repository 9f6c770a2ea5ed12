//! The data files of Blue Byte's *Battle Isle* and *History Line 1914-1918*.
//!
//! The library, bitmap, name list and palette were first worked out by DragonSphere, on
//! [ModdingWiki](https://moddingwiki.shikadi.net/).

mod bitmap;
mod fault;
mod film;
mod library;
pub(crate) mod palette;
pub(crate) mod tpwm;

pub(crate) use bitmap::{Encoding, WidthRule};
pub(crate) use fault::BattleIsleFault;
pub(crate) use film::Film;
pub(crate) use library::{Library, name_list};

#[cfg(test)]
mod conformance;
