//! A trace as the reference: checksums in place of pictures.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::align::BLACK;
use super::expected::Expected;
use super::image::Image;
use super::observed::{MOST_RETRACES, Observed};
use super::signature::Signature;
use crate::formats::{Palette, cp437};
use crate::machine::Frame;
use crate::{Error, Result};

/// A row's `pixels` and `dac`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Checksums {
    pub(super) pixels: u32,
    pub(super) dac: u32,
}

impl Checksums {
    pub(super) fn of(frame: &Frame) -> Self {
        Self { pixels: crc32fast::hash(frame.pixels()), dac: crc32fast::hash(frame.dac().levels()) }
    }
}

pub(crate) struct Trace {
    pub(super) rows: Vec<Checksums>,
    /// Each run of rows with one node: its first row, and the node.
    nodes: Vec<(usize, String)>,
}

impl Trace {
    /// `None` if the file does not start as a trace does.
    pub(super) fn open(path: &Path) -> Result<Option<Self>> {
        let Ok(file) = File::open(path) else { return Ok(None) };
        let mut file = BufReader::new(file);
        let start = file.fill_buf().unwrap_or_default();
        let first_word =
            cp437::without_bom(start).iter().filter(|byte| !b"\" \t\r\n".contains(byte)).take(7);
        if !first_word.map(u8::to_ascii_lowercase).eq(*b"retrace") {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        let failed = |cause: String| Error::in_file(path.display(), cause);
        file.take(100 * MOST_RETRACES as u64)
            .read_to_end(&mut bytes)
            .map_err(|cause| failed(cause.to_string()))?;
        Self::parse(&String::from_utf8_lossy(cp437::without_bom(&bytes))).map(Some).map_err(failed)
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut trace = Self { rows: Vec::new(), nodes: Vec::new() };
        let lines =
            (1..).zip(text.lines()).filter(|(_, line)| line.contains(char::is_alphanumeric));
        for (number, line) in lines.skip(1) {
            let fields: Vec<_> =
                line.splitn(6, ',').map(|field| field.trim().trim_matches('"')).collect();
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
    fn a_broken_row_is_named_by_its_line() {
        assert!(
            Trace::parse("retrace\n\n0,a:0:1,content,1f\n")
                .is_err_and(|error| error.starts_with("line 3 "))
        );
    }
}
