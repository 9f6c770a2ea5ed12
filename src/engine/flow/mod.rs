//! What the graphs may do from some point on, worked out without playing them.

mod explore;
mod music;
mod results;

pub(crate) use music::{MusicMap, Soundtrack, inherited_tune};
pub(crate) use results::{ResultChoice, ResultVariable, leaves_no_result, results};
