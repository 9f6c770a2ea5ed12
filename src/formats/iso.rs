//! ISO 9660 volumes.
