//! Where resources come from.

pub(crate) mod catalogue;
pub(crate) mod demo;
pub(crate) mod edition;
pub(crate) mod project;
pub(crate) mod source;
pub(crate) mod substitute;
