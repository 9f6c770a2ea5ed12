//! Playing a presentation into a [`FilmWriter`].

use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};

use super::recorder::{Sound, SoundRecorder};
use super::sink::{SAMPLE_RATE, VIDEO_HEIGHT};
use super::subtitles::Cue;
use super::{ExportFormat, FilmLayout, FilmWriter};
use crate::engine::machine::{Machine, Phase};
use crate::engine::sound::{StereoFrame, to_pcm};
use crate::engine::timeline::Playback;
use crate::formats::avi::FrameRate;
use crate::formats::{HEIGHT, WIDTH};
use crate::tools::parallel;
use crate::tools::progress::ProgressMeter;
use crate::{Error, Result};

/// Retraces by which the sound may run ahead, so that neither side waits in a busy scene.
const SOUNDS_AHEAD: usize = 1024;

/// WAV and AVI files count their bytes in 32 bits, and a sample frame has four.
const MAX_SOUND_FRAMES: u64 = (u32::MAX as u64 - 1024) / 4;

/// The choices that an export adds to those of playback.
#[derive(Clone)]
pub(crate) struct ExportOptions {
    pub(crate) sound: Sound,
    /// The first retrace to write.
    pub(crate) from: u64,
    /// Of video that FFmpeg encodes.
    pub(crate) video_height: u32,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self { sound: Sound::default(), from: 0, video_height: VIDEO_HEIGHT }
    }
}

/// Writes what `playback` shows, in the format that the extension of `path` names, and gives the warnings.
pub(crate) fn presentation(
    playback: &Playback,
    options: &ExportOptions,
    path: &Path,
    progress: &ProgressMeter,
) -> Result<Vec<String>> {
    let format = ExportFormat::of(path)?;
    let Rehearsal { layout, retraces, mut warnings } =
        Rehearsal::of(playback.clone(), options, format).map_err(|it| it.within(path.display()))?;
    if format.is_subtitles() && layout.captions.is_empty() {
        warnings.push(format!("{}: there are no captions to write", path.display()));
    }
    let mut film = FilmWriter::create(path, FilmLayout { sound: format.has_sound(), ..layout })?;
    if !format.is_subtitles() {
        let game = playback.machine().game();
        let mut recorder = format
            .has_sound()
            .then(|| SoundRecorder::new(game, &options.sound, SAMPLE_RATE))
            .transpose()?;
        progress.begin("Exporting", retraces);
        perform(playback, options.from, recorder.as_mut(), &mut film, progress)?;
        warnings.extend(recorder.into_iter().flat_map(SoundRecorder::into_warnings));
    }
    film.finish(progress)?;
    Ok(warnings)
}

/// Rendering sound takes as long as packing pictures, so a second run does that on another thread.
fn perform(
    playback: &Playback,
    from: u64,
    recorder: Option<&mut SoundRecorder>,
    film: &mut FilmWriter,
    progress: &ProgressMeter,
) -> Result<()> {
    let (sender, sounds) = mpsc::sync_channel(SOUNDS_AHEAD);
    let for_sound = playback.clone();
    let (rendered, written) = parallel::both(
        move || recorder.map_or(Ok(()), |recorder| render_sound(for_sound, recorder, &sender)),
        || write_frames(playback.clone(), from, sounds, film, progress),
    );
    written.and(rendered)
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

fn write_frames(
    mut playback: Playback,
    from: u64,
    sounds: Receiver<Vec<i16>>,
    film: &mut FilmWriter,
    progress: &ProgressMeter,
) -> Result<()> {
    while playback.step()? {
        let machine = playback.machine();
        // Sound before the range is rendered too, so that the range is an exact cut of the whole.
        if let Ok(samples) = sounds.recv()
            && machine.retrace().0 > from
        {
            film.sound(&samples)?;
        }
        if machine.retrace().0 >= from {
            film.picture(machine.frame().pixels(), machine.frame().dac())?;
        }
        progress.advance(1);
    }
    sounds.iter().try_for_each(|samples| film.sound(&samples))
}

/// What a first, silent run finds out. It also meets any error before a file is begun.
struct Rehearsal {
    layout: FilmLayout,
    retraces: u64,
    warnings: Vec<String>,
}

impl Rehearsal {
    fn of(mut playback: Playback, options: &ExportOptions, format: ExportFormat) -> Result<Self> {
        let (frames, seconds) = playback.machine().refresh().fraction();
        let rate = FrameRate::new(frames, seconds)
            .ok_or_else(|| Error::refused("the refresh rate is zero"))?;
        let (mut chapters, mut captions) = (CueTrack::default(), CueTrack::default());
        let (mut retraces, mut warnings) = (0u64, Vec::new());
        while playback.step()? {
            warnings.extend(playback.take_warnings());
            let machine = playback.machine();
            if let Some(frame) = retraces.checked_sub(options.from) {
                let (start, end) = (rate.start_of(frame, 1000), rate.start_of(frame + 1, 1000));
                if format.has_sound() && rate.start_of(frame + 1, SAMPLE_RATE) > MAX_SOUND_FRAMES {
                    return Err(Error::refused(
                        "the sound would pass the 4 GB limit of WAV and AVI files",
                    )
                    .with_hint("export up to six hours at a time, with --from and --to"));
                }
                if machine.scene().is_some()
                    || machine.menu().is_some()
                    || !chapters.cues.is_empty()
                {
                    chapters.extend(machine, start, end, || machine.scene_title());
                }
                if let Some(scene) = machine.scene().filter(|scene| scene.visible() > 0) {
                    captions.extend(machine, start, end, || {
                        scene.caption().map(|it| it.as_written().to_owned()).unwrap_or_default()
                    });
                }
            }
            retraces += 1;
        }
        let machine = playback.machine();
        // A range may well end in the loading pause before the first scene.
        if machine.scenes_started() == 0 && machine.phase() != Phase::Loading {
            warnings.extend(playback.take_warnings());
            let cause = warnings.first().map(|first| format!(": {first}")).unwrap_or_default();
            return Err(Error::refused(format!(
                "there is nothing to export, as no scene could be shown{cause}"
            )));
        }
        if retraces <= options.from {
            return Err(Error::refused(format!(
                "there is nothing to export: playback has {retraces} retraces, and the range starts at {}",
                options.from
            )));
        }
        captions.cues.retain(|cue| !cue.text.is_empty());
        let layout = FilmLayout {
            first_frame: options.from,
            video_height: options.video_height,
            chapters: chapters.cues,
            captions: captions.cues,
            ..FilmLayout::silent(WIDTH as u16, HEIGHT as u16, rate)
        };
        Ok(Self { layout, retraces, warnings })
    }
}

/// At most one cue for each showing of a scene.
#[derive(Default)]
struct CueTrack {
    cues: Vec<Cue>,
    showing: u64,
}

impl CueTrack {
    fn extend(&mut self, machine: &Machine, start: u64, end: u64, text: impl FnOnce() -> String) {
        match self.cues.last_mut() {
            Some(cue) if self.showing == machine.scenes_started() => cue.milliseconds.end = end,
            _ => self.cues.push(Cue { milliseconds: start..end, text: text() }),
        }
        self.showing = machine.scenes_started();
    }
}
