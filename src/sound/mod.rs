//! Audio requests to samples.
