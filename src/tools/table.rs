//! Rows of text in aligned columns.

use std::fmt::{self, Display, Formatter};

use comfy_table::{CellAlignment, Table, presets};

use crate::error::printable;

/// Writes a line for each row. A column whose head starts with `>` is aligned to the right.
pub(super) fn table(
    f: &mut Formatter<'_>,
    heads: &[&str],
    rows: impl Iterator<Item = impl IntoIterator<Item = impl Display>>,
) -> fmt::Result {
    let line = |cell: &dyn Display| printable(&cell.to_string().replace(['\n', '\t'], " "));
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(heads.iter().map(|head| head.trim_start_matches('>')));
    table.add_rows(rows.map(|row| row.into_iter().map(|cell| line(&cell))));
    for (column, head) in table.column_iter_mut().zip(heads) {
        let side = if head.starts_with('>') { CellAlignment::Right } else { CellAlignment::Left };
        column.set_padding((0, 2)).set_cell_alignment(side);
    }
    writeln!(f, "{}", table.trim_fmt())
}
