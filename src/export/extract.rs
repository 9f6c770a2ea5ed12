//! Resources as files.
