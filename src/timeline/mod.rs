//! A machine and its input log: played straight through, or with a history that reaches any position.

mod playback;
mod run;
mod script;
mod trace;

pub use playback::Playback;
pub(crate) use script::name_and_value;
pub use script::{Input, InputScript};
pub use trace::TraceWriter;
