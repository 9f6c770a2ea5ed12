//! One tune as a WAV file.

use std::io::BufWriter;
use std::path::Path;

use crate::Result;
use crate::engine::sound::tune_playback::TunePlayback;
use crate::engine::sound::{Mixer, PIT_RATE, Setup, TICK_CYCLES, to_pcm};
use crate::tools::output::{Draft, cannot_write};
use crate::tools::progress::ProgressMeter;

/// Writes 16-bit stereo that goes on for `extra_ticks` after the tune's last tick.
pub(crate) fn tune_wav(
    mut tune: TunePlayback,
    setup: &Setup,
    rate: u32,
    extra_ticks: u64,
    path: &Path,
    progress: &ProgressMeter,
) -> Result<()> {
    let ticks = tune.last_tick() + extra_ticks;
    if ticks * TICK_CYCLES / PIT_RATE * u64::from(rate) * 4 > u64::from(u32::MAX) - (1 << 20) {
        return Err(cannot_write(path, "it would pass the 4 GB limit of WAV files"));
    }
    let (mut mixer, draft) = (Mixer::without_disc(setup, rate)?, Draft::new(path)?);
    let failed = |cause| cannot_write(path, cause);
    let mut wav = hound::WavWriter::new(BufWriter::new(draft.file()), super::wav::spec(rate))
        .map_err(failed)?;
    progress.begin("Rendering", ticks);
    let (mut commands, mut frames) = (Vec::new(), Vec::new());
    for _ in 0..=ticks {
        let pit = tune.next_commands(&mut commands)?;
        frames.clear();
        mixer.render(&commands, pit, &mut frames);
        let mut writer = wav.get_i16_writer(2 * frames.len() as u32);
        frames.as_flattened().iter().for_each(|&sample| writer.write_sample(to_pcm(sample)));
        writer.flush().map_err(failed)?;
        progress.advance(1);
    }
    wav.finalize().map_err(failed)?;
    draft.commit()
}
