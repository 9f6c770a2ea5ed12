//! Two graphs aligned.
