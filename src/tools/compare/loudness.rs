//! Sound as one number a retrace.

/// The loudness below which there is nothing to hear.
pub(super) const SILENCE: f32 = 0.001;

/// Collects the strength of the sound in each retrace.
pub(super) struct Loudness {
    samples_per_retrace: f64,
    /// What is left of the current retrace, in samples.
    left: f64,
    sum: f64,
    squares: f64,
    values: Vec<f32>,
}

impl Loudness {
    pub(super) fn new(sample_rate: u32, hertz: f64) -> Self {
        let samples_per_retrace = (f64::from(sample_rate) / hertz).max(1.0);
        Self {
            samples_per_retrace,
            left: samples_per_retrace,
            sum: 0.0,
            squares: 0.0,
            values: Vec::new(),
        }
    }

    /// Adds one sample frame, as the mean of its channels on a scale of 1.
    pub(super) fn add(&mut self, sample: f32) {
        let sample = f64::from(sample);
        self.sum += sample;
        self.squares += sample * sample;
        self.left -= 1.0;
        if self.left <= 0.0 {
            // The deviation, so that a constant offset is silence.
            let mean = self.sum / self.samples_per_retrace;
            self.values.push(
                (self.squares / self.samples_per_retrace - mean * mean).max(0.0).sqrt() as f32,
            );
            (self.sum, self.squares) = (0.0, 0.0);
            self.left += self.samples_per_retrace;
        }
    }

    /// Adds whole sample frames of signed 16-bit little-endian samples.
    pub(super) fn add_pcm(&mut self, bytes: &[u8], channels: u16) {
        let scale = 1.0 / (32768.0 * f32::from(channels));
        for frame in bytes.as_chunks().0.chunks_exact(channels.into()) {
            let mut sum = 0.0;
            for &sample in frame {
                sum += f32::from(i16::from_le_bytes(sample));
            }
            self.add(sum * scale);
        }
    }

    pub(super) fn into_values(self) -> Vec<f32> {
        self.values
    }
}
