//! Tests of sturdiness.
