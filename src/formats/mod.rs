//! Bytes to values.

pub mod avi;
pub mod battle_isle;
pub mod config;
pub mod cue;
pub mod ilbm;
pub mod iso;
pub mod kind;
pub mod launcher;
pub mod osl;
pub mod png;
pub mod zmbv;
