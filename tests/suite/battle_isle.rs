//! Tests of battle_isle.
