//! Tests of the library and the program from outside, as one binary so that it links once.

mod architecture;
mod as_found;
mod battle_isle;
mod campaign;
mod check;
mod compare;
mod demo;
mod export;
mod formats;
mod media;
mod music;
mod outputs;
mod route;
mod rules;
mod script;
mod stored;
mod sturdiness;
mod support;
#[path = "../../src/testing/mod.rs"]
mod testing;
mod text;
mod timeline;
mod trace;
mod window;
