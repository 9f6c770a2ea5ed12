//! The text art under `assets/font/`.
//!
//! A sheet is a series of bands with blank lines between them. A band's first line names its
//! drawings, and each further line holds one row of each. Lines that begin with `//` are comments.
//! The demo's painter includes this file too, so it uses nothing else of the library.

use std::collections::BTreeMap;

/// The rows of each drawing, by its name.
pub(crate) type Drawings<'a> = BTreeMap<&'a str, Vec<&'a str>>;

/// Reads a sheet.
pub(crate) fn drawings(sheet: &str) -> Drawings<'_> {
    let mut drawings = Drawings::new();
    let mut lines = sheet.lines().filter(|line| !line.starts_with("//"));
    while let Some(names) = lines.find(|line| !line.is_empty()) {
        let mut band: Vec<_> = names.split_whitespace().map(|name| (name, Vec::new())).collect();
        for line in lines.by_ref().take_while(|line| !line.is_empty()) {
            for ((_, rows), row) in band.iter_mut().zip(line.split_whitespace()) {
                rows.push(row);
            }
        }
        drawings.extend(band);
    }
    drawings
}
