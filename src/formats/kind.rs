//! Recognising a resource by its content.
