//! IFF pictures.
