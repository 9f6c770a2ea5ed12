//! OSL tunes.
