//! Indexed PNG.
