//! A run as CSV: one row for each retrace.

use std::fmt::Write as _;
use std::io::{self, Write};

use crate::engine::machine::{Event, Machine};

/// Writes the rows of one straight run.
pub struct TraceWriter<W> {
    output: W,
    pixels: Checksum,
    dac: Checksum,
    field: String,
}

impl<W: Write> TraceWriter<W> {
    /// Writes the header. `output` should be buffered.
    pub fn new(mut output: W) -> io::Result<Self> {
        writeln!(output, "retrace,node,phase,pixels,dac,events")?;
        Ok(Self { output, pixels: Checksum(None), dac: Checksum(None), field: String::new() })
    }

    /// Writes the row of the retrace that the machine has just completed.
    pub fn write_row(&mut self, machine: &Machine) -> io::Result<()> {
        write!(self.output, "{},", machine.retrace())?;
        match machine.node() {
            Some(node) => self.append(node),
            None => self.append('-'),
        }
        self.finish_field()?;

        let frame = machine.frame();
        let pixels = self.pixels.of(frame.screen_changes(), frame.pixels());
        let dac = self.dac.of(frame.dac_changes(), frame.dac().levels());
        write!(self.output, ",{},{pixels:08x},{dac:08x},", machine.phase())?;

        for event in machine.events().iter().filter(|&event| *event != Event::End) {
            let separator = if self.field.is_empty() { "" } else { ";" };
            self.append(format_args!("{separator}{event}"));
        }
        self.finish_field()?;
        self.output.write_all(b"\n")
    }

    fn append(&mut self, text: impl std::fmt::Display) {
        write!(self.field, "{text}").expect("writing to a string cannot fail");
    }

    /// Names come from the game, so one may hold what would otherwise end the field.
    fn finish_field(&mut self) -> io::Result<()> {
        if self.field.contains([',', '"', '\r', '\n']) {
            self.field = format!("\"{}\"", self.field.replace('"', "\"\""));
        }
        self.output.write_all(self.field.as_bytes())?;
        self.field.clear();
        Ok(())
    }
}

/// A CRC-32, with the count of changes at which it was taken.
struct Checksum(Option<(u64, u32)>);

impl Checksum {
    fn of(&mut self, changes: u64, bytes: &[u8]) -> u32 {
        self.0.take_if(|(taken_at, _)| *taken_at != changes);
        self.0.get_or_insert_with(|| (changes, crc32fast::hash(bytes))).1
    }
}
