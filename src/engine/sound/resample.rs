//! Changing the sample rate, with rubato's windowed sinc.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Async, FixedAsync, Resampler as _, Resizable, SincInterpolationParameters,
    SincInterpolationType, WindowFunction,
};

const TAPS: usize = 64;
const CHUNK: usize = 512;
/// How far [`Resampler::trim`] may move the ratio.
const MAX_TRIM: f64 = 1.02;

/// A resampler of `N` channels that takes and gives any number of frames at a time.
pub(crate) struct Resampler<const N: usize> {
    /// `None` when the rates are equal, and samples pass unchanged.
    sinc: Option<Async<f32>>,
    input: Vec<[f32; N]>,
    output: Vec<[f32; N]>,
}

impl<const N: usize> Resampler<N> {
    /// For [`pull`](Self::pull). The ratio is that of the output's rate to the input's.
    pub(crate) fn pulling(ratio: f64) -> Self {
        Self::new((ratio != 1.0).then(|| sinc(ratio, N, FixedAsync::Output)))
    }

    /// For [`push`](Self::push).
    pub(crate) fn pushing(ratio: f64) -> Self {
        Self::new(Some(sinc(ratio, N, FixedAsync::Input)))
    }

    fn new(sinc: Option<Async<f32>>) -> Self {
        let (input, output) = match &sinc {
            Some(sinc) => (sinc.input_frames_max(), sinc.output_frames_max()),
            None => (0, CHUNK),
        };
        Self { sinc, input: vec![[0.0; N]; input], output: vec![[0.0; N]; output] }
    }

    /// By how many frames the output lags.
    pub(crate) fn delay(&self) -> usize {
        // Its first output frame lies one step, less one input frame, after the nominal delay.
        let delay = |ratio: f64| ((TAPS / 2) as f64 * ratio - 1.0).round() as usize;
        self.sinc.as_ref().map_or(0, |sinc| delay(sinc.resample_ratio()))
    }

    /// Adds the next frames to `mix`, asking `source` for as much input as they need.
    pub(crate) fn pull(&mut self, mix: &mut [[f32; 2]], mut source: impl FnMut(&mut [[f32; N]])) {
        for chunk in mix.chunks_mut(CHUNK) {
            let output = &mut self.output[..chunk.len()];
            match &mut self.sinc {
                None => source(output),
                Some(sinc) => {
                    sinc.set_chunk_size(chunk.len()).expect("the chunk is within the maximum");
                    let input = &mut self.input[..sinc.input_frames_next()];
                    source(input);
                    process(sinc, input, output);
                }
            }
            for (sum, frame) in chunk.iter_mut().zip(output) {
                *sum = [sum[0] + frame[0], sum[1] + frame[N - 1]];
            }
        }
    }

    /// Takes all of `input`, and hands `sink` the frames that it yields.
    pub(crate) fn push(&mut self, input: &[[f32; N]], mut sink: impl FnMut(&mut [[f32; N]])) {
        let Some(sinc) = &mut self.sinc else { return };
        for chunk in input.chunks(CHUNK) {
            sinc.set_chunk_size(chunk.len()).expect("the chunk is within the maximum");
            let len = process(sinc, chunk, &mut self.output);
            sink(&mut self.output[..len]);
        }
    }

    /// Multiplies the original ratio by a factor within 1% of one.
    pub(crate) fn trim(&mut self, factor: f64) {
        if let Some(sinc) = self.sinc.as_mut().and_then(|sinc| sinc.as_adjustable()) {
            sinc.set_resample_ratio_relative(factor, false)
                .expect("the trim is within the maximum");
        }
    }

    /// Forgets the input so far.
    pub(crate) fn reset(&mut self) {
        if let Some(sinc) = &mut self.sinc {
            sinc.reset();
        }
    }
}

fn sinc(ratio: f64, channels: usize, fixed: FixedAsync) -> Async<f32> {
    let parameters = SincInterpolationParameters::new(TAPS, WindowFunction::Blackman2)
        .oversampling_factor(256)
        .interpolation(SincInterpolationType::Linear);
    Async::new_sinc(ratio, MAX_TRIM, &parameters, CHUNK, channels, fixed)
        .expect("sample rates are positive")
}

/// Returns the number of frames written.
fn process<const N: usize>(
    sinc: &mut Async<f32>,
    input: &[[f32; N]],
    output: &mut [[f32; N]],
) -> usize {
    const SIZED: &str = "the buffers have the sizes that the resampler asked for";
    let room = output.len();
    let input = InterleavedSlice::new(input.as_flattened(), N, input.len()).expect(SIZED);
    let mut output = InterleavedSlice::new_mut(output.as_flattened_mut(), N, room).expect(SIZED);
    sinc.process_into_buffer(&input, &mut output, None).expect(SIZED).1
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    #[test]
    fn a_high_tone_stays_pure_in_pieces_of_any_size() {
        let (from, to) = (49_716.0, 44_100.0);
        let mut resampler = Resampler::<1>::pulling(to / from);
        let mut tone = (0..).map(|index| [(TAU * 10_000.0 * f64::from(index) / from).sin() as f32]);
        let mut frames = vec![[0.0; 2]; 4000];
        let (mut random, mut rest) = (fastrand::Rng::with_seed(1), &mut frames[..]);
        while !rest.is_empty() {
            let piece = rest.split_off_mut(..random.usize(1..700).min(rest.len())).unwrap();
            resampler.pull(piece, |input| input.fill_with(|| tone.next().unwrap()));
        }
        // In a pure tone, each sample follows from its two neighbours.
        let factor = 2.0 * (TAU * 10_000.0 / to).cos() as f32;
        for three in frames[100..].windows(3) {
            assert!((three[0][0] + three[2][0] - factor * three[1][0]).abs() < 1e-4);
        }
        assert!(frames.iter().any(|frame| frame[1] > 0.99));
    }

    #[test]
    fn an_impulse_comes_out_after_the_stated_delay() {
        for ratio in [48.0 / 44.1, 44.1 / 48.0, 2.0] {
            let mut resampler = Resampler::<1>::pulling(ratio);
            let (mut frames, mut level) = ([[0.0f32; 2]; 100], 1.0);
            resampler.pull(&mut frames, |input| input.fill_with(|| [std::mem::take(&mut level)]));
            let peak = (0..100).max_by(|&a, &b| frames[a][0].total_cmp(&frames[b][0]));
            assert_eq!(peak, Some(resampler.delay()), "at a ratio of {ratio}");
        }
    }
}
