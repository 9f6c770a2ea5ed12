//! Playing presentations into a [`FilmWriter`].

use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};

use super::options::{ExportOptions, FilmPart, VideoOptions};
use super::recorder::SoundRecorder;
use super::rehearsal::Rehearsal;
use super::sink::SAMPLE_RATE;
use super::{ExportFormat, FilmWriter, encoders};
use crate::engine::machine::Frame;
use crate::engine::sound::{StereoFrame, to_pcm};
use crate::engine::timeline::Playback;
use crate::formats::avi::FrameRate;
use crate::tools::parallel;
use crate::tools::prefetch::Prefetcher;
use crate::tools::progress::ProgressMeter;
use crate::{Error, Result};

/// Retraces by which the sound may run ahead, so that neither side waits in a busy scene.
const SOUNDS_AHEAD: usize = 1024;

/// Writes what `parts` show, in the format that the extension of `path` names, and gives the warnings.
pub(crate) fn presentation(
    parts: &[FilmPart],
    options: &ExportOptions,
    path: &Path,
    progress: &ProgressMeter,
) -> Result<Vec<String>> {
    let format = ExportFormat::of(path)?;
    let rehearsal =
        check(options.video, format).and_then(|()| Rehearsal::of(parts, options, format));
    let Rehearsal { layout, refresh, parts, retraces, mut warnings } =
        rehearsal.map_err(|error| error.within(path.display()))?;
    if format.is_subtitles() && layout.captions.is_empty() {
        warnings.push(format!("{}: there are no captions to write", path.display()));
    }
    let shutter = Shutter { refresh, rate: layout.rate, frames: 0 };
    let film = FilmWriter::create(path, layout)?;
    let mut camera = Camera { film, shutter, from: options.from, retraces: 0 };
    if !format.is_subtitles() {
        progress.begin("Exporting", retraces);
        for FilmPart { playback, sound, .. } in parts {
            let recorder = || SoundRecorder::new(playback.machine().game(), &sound, SAMPLE_RATE);
            let mut recorder = format.has_sound().then(recorder).transpose()?;
            camera.shoot(playback, recorder.as_mut(), progress)?;
            warnings.extend(recorder.into_iter().flat_map(SoundRecorder::into_warnings));
        }
    }
    camera.film.finish(progress)?;
    Ok(warnings)
}

fn check(video: VideoOptions, format: ExportFormat) -> Result<()> {
    if (video.pad.is_some() || video.burns_subtitles) && !matches!(format, ExportFormat::Video(_)) {
        return Err(Error::refused(
            "only .mp4, .mkv and .webm can be padded or have subtitles burnt in",
        ));
    }
    if video.burns_subtitles && !encoders::can_burn_subtitles() {
        return Err(Error::refused("burning in subtitles needs an FFmpeg with libass"));
    }
    Ok(())
}

struct Camera {
    film: FilmWriter,
    shutter: Shutter,
    from: u64,
    /// Those played so far, in all parts.
    retraces: u64,
}

impl Camera {
    /// Rendering sound takes as long as packing pictures, so a second run does that on another thread.
    fn shoot(
        &mut self,
        playback: Playback,
        recorder: Option<&mut SoundRecorder>,
        progress: &ProgressMeter,
    ) -> Result<()> {
        let ((sender, sounds), for_sound) = (mpsc::sync_channel(SOUNDS_AHEAD), playback.clone());
        let (rendered, written) = parallel::both(
            move || recorder.map_or(Ok(()), |recorder| render_sound(for_sound, recorder, &sender)),
            || self.write_frames(playback, sounds, progress),
        );
        written.and(rendered)
    }

    fn write_frames(
        &mut self,
        mut playback: Playback,
        sounds: Receiver<Vec<i16>>,
        progress: &ProgressMeter,
    ) -> Result<()> {
        let mut prefetcher = Prefetcher::default();
        while playback.step()? {
            prefetcher.follow(playback.machine());
            self.write_sound(&sounds)?;
            if let Some(retrace) = self.retraces.checked_sub(self.from) {
                self.shutter.expose(retrace, playback.machine().frame(), &mut self.film)?;
            }
            self.retraces += 1;
            progress.advance(1);
        }
        self.write_sound(&sounds)
    }

    /// Sound before the range is rendered too, so that the range is an exact cut of the whole.
    fn write_sound(&mut self, sounds: &Receiver<Vec<i16>>) -> Result<()> {
        match sounds.recv() {
            Ok(samples) if self.retraces > self.from => self.film.sound(&samples),
            _ => Ok(()),
        }
    }
}

/// Takes frames at the film's rate from retraces at theirs.
struct Shutter {
    refresh: FrameRate,
    rate: FrameRate,
    frames: u64,
}

impl Shutter {
    /// Writes each frame whose instant lies in a retrace. At another rate, a fade is taken to that instant.
    fn expose(&mut self, retrace: u64, frame: &Frame, film: &mut FilmWriter) -> Result<()> {
        let ((retraces, in_seconds), (frames, per_seconds)) =
            (self.refresh.fraction(), self.rate.fraction());
        let whole = u128::from(frames) * u128::from(in_seconds);
        loop {
            let instant = u128::from(self.frames) * u128::from(per_seconds) * u128::from(retraces);
            if instant / whole > retrace.into() {
                return Ok(());
            }
            let between =
                (self.rate != self.refresh).then(|| (instant % whole) as f32 / whole as f32);
            film.picture(frame.pixels(), &frame.colours(between))?;
            self.frames += 1;
        }
    }
}

/// Sends the sound that leads up to each retrace, and then that of the last, while anyone listens.
fn render_sound(
    mut playback: Playback,
    recorder: &mut SoundRecorder,
    sender: &SyncSender<Vec<i16>>,
) -> Result<()> {
    let send = |samples: &[StereoFrame]| {
        sender.send(samples.as_flattened().iter().copied().map(to_pcm).collect()).is_ok()
    };
    while playback.step()? {
        if !send(recorder.follow(playback.machine())) {
            return Ok(());
        }
    }
    let machine = playback.machine();
    send(recorder.until(machine.refresh().clocks(machine.retrace() + 1).pit, &[]));
    Ok(())
}
