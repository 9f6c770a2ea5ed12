//! A machine and its input log: played straight through, or with a history that reaches any position.

mod forms;
mod goal;
mod history;
mod lanes;
mod onset;
mod playback;
mod run;
mod script;
mod search;
mod seekable;
mod trace;

pub(crate) use forms::statement_named;
pub use goal::{Breakpoint, Direction, Goal, Relation};
pub(crate) use lanes::Lanes;
pub use onset::Onset;
pub use playback::{Halt, Playback};
pub(crate) use script::{FindingHeader, name_and_value};
pub use script::{Input, InputScript};
pub(crate) use search::Search;
pub use seekable::Timeline;
pub use trace::TraceWriter;
