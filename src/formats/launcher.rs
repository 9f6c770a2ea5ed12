//! Driver data and tune lists in the launcher.
