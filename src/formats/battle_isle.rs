//! Battle Isle and History Line.
