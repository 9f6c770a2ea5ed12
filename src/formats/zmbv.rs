//! ZMBV video.
