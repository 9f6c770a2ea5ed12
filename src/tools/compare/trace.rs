//! A trace as the reference: checksums in place of pictures.

use std::collections::HashMap;

use super::align::BLACK;
use super::expected::{Checksums, Expected};
use super::image::Image;
use super::observed::Observed;
use super::signature::Signature;
use crate::formats::{Palette, text};
use crate::game::source::Blob;
use crate::tools::text_file;
use crate::{Error, Result};

/// Room for the longest run that can be compared, in UTF-16.
const LARGEST_MIB: u64 = 128;

pub(crate) struct Trace {
    pub(super) rows: Vec<Checksums>,
    /// Each run of rows with one node: its first row, and the node.
    nodes: Vec<(usize, String)>,
}

impl Trace {
    /// `None` if the file does not start as a trace does.
    pub(super) fn read(blob: &Blob) -> Result<Option<Self>> {
        let start = blob.read_at(0, blob.len().min(8192) as usize)?;
        let start = text::skim(&start);
        let first_word = start.chars().filter(|&c| c != '"' && !c.is_whitespace()).take(7);
        if !first_word.map(|c| c.to_ascii_lowercase()).eq("retrace".chars()) {
            return Ok(None);
        }
        let text = text_file::of_blob(blob, "a trace", LARGEST_MIB)?;
        Self::parse(&text).map(Some).map_err(|cause| Error::damaged(blob.name(), cause))
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut trace = Self { rows: Vec::new(), nodes: Vec::new() };
        // Spreadsheets differ in both. The header shows which this one used.
        let separator = text.chars().find(|c| matches!(c, ',' | ';' | '\t')).unwrap_or(',');
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        let records = split_outside_quotes(text, line_end).scan(1, |next, record| {
            let number = std::mem::replace(next, *next + 1 + record.matches('\n').count());
            Some((number, record))
        });
        for (number, record) in records.filter(|(_, it)| it.contains(char::is_alphanumeric)).skip(1)
        {
            if !record.matches('"').count().is_multiple_of(2) {
                return Err(format!("line {number} opens a quote that is never closed"));
            }
            let fields = split_outside_quotes(record, separator).take(5);
            let fields: Vec<_> = fields.map(|field| field.trim().trim_matches('"')).collect();
            let checksum = |field: usize| u32::from_str_radix(fields.get(field)?, 16).ok();
            let (Some(pixels), Some(dac)) = (checksum(3), checksum(4)) else {
                return Err(format!(
                    "line {number} is not a row of a trace: retrace,node,phase,pixels,dac,events"
                ));
            };
            if trace.nodes.last().is_none_or(|(_, node)| !node.eq_ignore_ascii_case(fields[1])) {
                trace.nodes.push((trace.rows.len(), fields[1].to_ascii_lowercase()));
            }
            trace.rows.push(Checksums { pixels, dac });
        }
        Ok(trace)
    }

    /// Gives each row the signature of our equal picture, or else one like ours at that point of its scene.
    pub(super) fn observe(&self, expected: &Expected) -> Result<Observed> {
        let showings: HashMap<_, _> =
            expected.showings.iter().map(|it| (it.node.to_string(), &it.moments)).collect();
        let (black_dac, unknown) =
            (crc32fast::hash(Palette::BLACK.levels()), Signature::of(&Image::white()));
        let mut observed = Observed::default();
        for (row, checksums) in self.rows.iter().enumerate() {
            let known = if checksums.dac == black_dac {
                Some(&BLACK)
            } else {
                expected.by_checksums.get(checksums)
            };
            let signature = known
                .map(|&picture| expected.pictures[picture as usize].clone())
                .unwrap_or_else(|| {
                    let (first_row, node) =
                        &self.nodes[self.nodes.partition_point(|&(first, _)| first <= row) - 1];
                    let moment = showings
                        .get(node)
                        .map(|moments| (moments.start + row - first_row).min(moments.end - 1));
                    moment
                        .map_or(&unknown, |moment| expected.signature(moment))
                        .altered(checksums.pixels ^ checksums.dac)
                });
            let picture = observed.number(signature);
            observed.push(row, Some(picture), row + 1)?;
        }
        Ok(observed)
    }
}

fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    text.split(move |c| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_that_went_through_a_spreadsheet_reads_the_same() {
        let trace =
            Trace::parse("Retrace,node\r\n\r\n\"0\",\"A:0:1\",content, 0000001F ,2,\r\n,,,,,\r\n")
                .unwrap();
        assert_eq!(
            (trace.rows, trace.nodes),
            (vec![Checksums { pixels: 31, dac: 2 }], vec![(0, "a:0:1".into())])
        );
    }

    #[test]
    fn a_quoted_field_may_hold_line_breaks_and_commas() {
        let text = "retrace\n0,\"a,b:0:1\",content,1,2,\"launch x\r\n\"\"y\"\"\"\n1,-,end,3,4,\n";
        let trace = Trace::parse(text).unwrap();
        assert_eq!(trace.rows, [Checksums { pixels: 1, dac: 2 }, Checksums { pixels: 3, dac: 4 }]);
        assert_eq!(trace.nodes, [(0, "a,b:0:1".into()), (1, "-".into())]);
        let unclosed = Trace::parse(&format!("{text}2,-,end,3,4,\"\n3,-,end,3,4,"));
        assert!(unclosed.is_err_and(|error| error.starts_with("line 5 opens a quote")));
    }

    #[test]
    fn other_separators_and_line_ends_read_the_same() {
        for text in ["retrace;node\n0;a;end;1;2;", "retrace\tnode\r0\ta\tend\t1\t2\t\r"] {
            assert_eq!(Trace::parse(text).unwrap().rows, [Checksums { pixels: 1, dac: 2 }]);
        }
    }

    #[test]
    fn a_broken_row_is_named_by_its_line() {
        assert!(
            Trace::parse("retrace\n\n0,a:0:1,content,1f\n")
                .is_err_and(|error| error.starts_with("line 3 "))
        );
    }
}
