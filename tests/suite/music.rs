//! Tests of music.
