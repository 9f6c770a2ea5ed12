//! A driver's output as text (`docs/formats/osl.md`, section 7).

use std::io::{self, Write};

use super::signal::Signal;
use crate::formats::launcher::Launcher;
use crate::formats::osl::Device;

/// Writes the CSV log in which the drivers are compared with other implementations.
pub struct DriverLog<W> {
    out: W,
    /// On the LAPC, the last byte of 0x80 or more, which is not sent twice running.
    running_status: Option<u8>,
}

impl<W: Write> DriverLog<W> {
    /// Writes the header.
    pub fn new(mut out: W, device: Device, launcher: &Launcher) -> io::Result<Self> {
        writeln!(
            out,
            "{}",
            if device == Device::Fm { "tick,register,value" } else { "tick,bytes" }
        )?;
        let running_status = (device == Device::Lapc).then_some(launcher.lapc.running_status);
        Ok(Self { out, running_status })
    }

    /// Writes all the signals of one tick.
    pub fn write(&mut self, tick: u64, signals: &[Signal]) -> io::Result<()> {
        let mut midi = Vec::new();
        for &signal in signals {
            match signal {
                Signal::Register(register, value) => {
                    writeln!(self.out, "{tick},{register:02x},{value:02x}")?;
                }
                Signal::Midi(message) => midi.extend(message.bytes()),
                Signal::Exclusive { byte, .. } => midi.push(byte),
                Signal::Rhythm { .. } | Signal::CdPlay(_) | Signal::CdStop => {}
            }
        }
        if let Some(status) = &mut self.running_status {
            midi.retain(|&byte| byte < 0x80 || std::mem::replace(status, byte) != byte);
        }
        if midi.is_empty() {
            return Ok(());
        }
        write!(self.out, "{tick},")?;
        midi.iter().try_for_each(|byte| write!(self.out, "{byte:02x}"))?;
        writeln!(self.out)
    }
}
