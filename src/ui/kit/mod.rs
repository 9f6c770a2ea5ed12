//! What every screen is made of: one theme, one set of widgets, and one way of moving the focus.
//!
//! A screen takes a frame's [`Moves`] and hands them to a [`CellGrid`] of equal cells, or to a
//! [`RowForm`] of mixed rows. Arrows, Enter and Escape reach everything, so a gamepad does too.

mod editor;
mod focus;
mod form;
mod grid;
mod room;
mod theme;
mod widgets;

pub(super) use editor::Editor;
pub(super) use focus::{Moves, RowFocus, escaped, wrap};
pub(super) use form::RowForm;
pub(super) use grid::{CellGrid, GridCell};
pub(super) use room::Room;
pub(super) use theme::*;
pub(super) use widgets::*;
