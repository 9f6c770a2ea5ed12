//! The sound alone.

use std::io;

use hound::{SampleFormat, WavSpec, WavWriter};

use super::film::{Out, SAMPLE_RATE, Sink};

pub(super) struct WavSink(WavWriter<Out>);

impl WavSink {
    pub(super) fn new(out: Out) -> io::Result<Self> {
        let spec = WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        WavWriter::new(out, spec).map(Self).map_err(io::Error::other)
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
