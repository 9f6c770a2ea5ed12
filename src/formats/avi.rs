//! The AVI container.
