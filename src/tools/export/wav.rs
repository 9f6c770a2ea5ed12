//! The sound alone.

use std::io;

use hound::{SampleFormat, WavSpec, WavWriter};

use super::sink::{OutFile, SAMPLE_RATE, Sink};

pub(super) fn spec(sample_rate: u32) -> WavSpec {
    WavSpec { channels: 2, sample_rate, bits_per_sample: 16, sample_format: SampleFormat::Int }
}

pub(super) struct WavSink(WavWriter<OutFile>);

impl WavSink {
    pub(super) fn new(out: OutFile) -> io::Result<Self> {
        WavWriter::new(out, spec(SAMPLE_RATE)).map(Self).map_err(io::Error::other)
    }
}

impl Sink for WavSink {
    fn sound(&mut self, samples: &[i16]) -> io::Result<()> {
        samples.iter().try_for_each(|&sample| self.0.write_sample(sample)).map_err(io::Error::other)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.0.finalize().map_err(io::Error::other)
    }
}
