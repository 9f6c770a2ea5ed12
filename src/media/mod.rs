//! Files and games as decoded items.
