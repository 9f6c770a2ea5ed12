//! What a first, silent run of an export finds out. It also meets any error before a file is begun.

use super::options::{ExportOptions, FilmPart};
use super::sink::SAMPLE_RATE;
use super::subtitles::Cue;
use super::{ExportFormat, FilmLayout};
use crate::engine::machine::{Machine, Phase};
use crate::formats::avi::FrameRate;
use crate::formats::{HEIGHT, WIDTH};
use crate::{Error, Result};

/// WAV and AVI files count their bytes in 32 bits, and a sample frame has four.
const MAX_SOUND_FRAMES: u64 = (u32::MAX as u64 - 1024) / 4;
/// How long the subtitles tell of a flight.
const FLIGHT_NOTICE_MS: u64 = 2500;

pub(super) struct Rehearsal {
    pub(super) layout: FilmLayout,
    /// The rate of retraces, which need not be the film's.
    pub(super) refresh: FrameRate,
    /// The parts, each with its length as its limit.
    pub(super) parts: Vec<FilmPart>,
    pub(super) retraces: u64,
    pub(super) warnings: Vec<String>,
}

impl Rehearsal {
    pub(super) fn of(
        parts: &[FilmPart],
        options: &ExportOptions,
        format: ExportFormat,
    ) -> Result<Self> {
        let first = parts.first().ok_or_else(|| Error::refused("there is nothing to export"))?;
        let (frames, seconds) = first.playback.machine().refresh().fraction();
        let refresh = FrameRate::new(frames, seconds).expect("a refresh rate is never zero");
        let (mut notes, mut timed) = (CueSheets::default(), Vec::new());
        let (mut retraces, mut warnings, mut has_shown) = (0, Vec::new(), false);
        for part in parts {
            let (start, left) = (retraces, options.limit.map(|limit| limit - retraces));
            let mut playback = part.playback.clone();
            if left.is_some() {
                playback = playback.with_limit(left);
            }
            notes.begin(part);
            while playback.step().or_else(|error| spoil(error, parts.len(), &mut warnings))? {
                warnings.extend(playback.take_warnings());
                if let Some(frame) = retraces.checked_sub(options.from) {
                    if format.has_sound()
                        && refresh.start_of(frame + 1, SAMPLE_RATE) > MAX_SOUND_FRAMES
                    {
                        return Err(Error::refused(
                            "the sound would pass the 4 GB limit of WAV and AVI files",
                        )
                        .with_hint("export up to six hours at a time, with --from and --to"));
                    }
                    let [start, end] = [frame, frame + 1].map(|it| refresh.start_of(it, 1000));
                    notes.follow(playback.machine(), start, end);
                }
                retraces += 1;
            }
            // A range may well end in the loading pause before the first scene.
            let machine = playback.machine();
            has_shown |= machine.scenes_started() > 0 || machine.phase() == Phase::Loading;
            let playback = part.playback.clone().with_limit(Some(retraces - start));
            timed.extend((retraces > start).then(|| FilmPart { playback, ..part.clone() }));
        }
        if !has_shown {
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
        let rate = options.fps.and_then(|fps| FrameRate::new(fps, 1));
        let layout = FilmLayout {
            sound: format.has_sound(),
            first_frame: if rate.is_some() { 0 } else { options.from },
            is_steady: rate.is_some(),
            video: options.video,
            captions: notes.subtitles(),
            chapters: notes.chapters.cues,
            ..FilmLayout::silent(WIDTH as u16, HEIGHT as u16, rate.unwrap_or(refresh))
        };
        Ok(Self { layout, refresh, parts: timed, retraces, warnings })
    }
}

/// One of several parts that fails ends there, as it does in the window, and the film goes on.
fn spoil(error: Error, parts: usize, warnings: &mut Vec<String>) -> Result<bool> {
    if parts == 1 || error.may_pass() {
        return Err(error);
    }
    warnings.push(format!("{}; that part ends there", error.message()));
    Ok(false)
}

/// The timed text of a film.
#[derive(Default)]
struct CueSheets {
    chapters: CueTrack,
    captions: CueTrack,
    flights: Vec<Cue>,
    /// Of the part that is playing, if it is a story.
    story: Option<String>,
    /// What the next chapter is called in place of its scene.
    heading: Option<String>,
}

impl CueSheets {
    fn begin(&mut self, part: &FilmPart) {
        (self.story, self.heading) = (part.title.clone(), part.title.clone());
        (self.chapters.showing, self.captions.showing) = (None, None);
    }

    fn follow(&mut self, machine: &Machine, start: u64, end: u64) {
        if let Some(story) = &self.story {
            for number in machine.flights() {
                let text = format!("Mission {number} is flown");
                self.flights.push(Cue { milliseconds: start..start + FLIGHT_NOTICE_MS, text });
                self.heading = Some(format!("{story}: mission {number}"));
            }
        }
        if machine.scene().is_some() || machine.menu().is_some() || !self.chapters.cues.is_empty() {
            let title = || self.heading.take().unwrap_or_else(|| machine.scene_title());
            self.chapters.extend(machine, start, end, title);
        }
        if let Some(scene) = machine.scene().filter(|scene| scene.visible() > 0) {
            let text = || scene.caption().map(|it| it.as_written().to_owned()).unwrap_or_default();
            self.captions.extend(machine, start, end, text);
        }
    }

    /// Cues cannot overlap in every format, so a flight's notice shares a caption's time as its first line.
    fn subtitles(&self) -> Vec<Cue> {
        let end = self.chapters.cues.last().map_or(0, |last| last.milliseconds.end);
        let cues = Vec::from_iter(
            self.flights.iter().chain(&self.captions.cues).filter(|it| !it.text.is_empty()),
        );
        if self.flights.is_empty() {
            return cues.into_iter().cloned().collect();
        }
        let mut edges = Vec::from_iter(
            cues.iter().flat_map(|it| [it.milliseconds.start, it.milliseconds.end.min(end)]),
        );
        edges.sort_unstable();
        edges.dedup();
        let pieces = edges.array_windows().map(|&[start, end]| {
            let shown = cues.iter().filter(|cue| cue.milliseconds.contains(&start));
            Cue {
                milliseconds: start..end,
                text: Vec::from_iter(shown.map(|cue| &*cue.text)).join("\n"),
            }
        });
        pieces.filter(|cue| !cue.text.is_empty()).collect()
    }
}

/// At most one cue for each showing of a scene.
#[derive(Default)]
struct CueTrack {
    cues: Vec<Cue>,
    showing: Option<u64>,
}

impl CueTrack {
    fn extend(&mut self, machine: &Machine, start: u64, end: u64, text: impl FnOnce() -> String) {
        let is_same =
            self.showing.replace(machine.scenes_started()) == Some(machine.scenes_started());
        match self.cues.last_mut() {
            Some(cue) if is_same => cue.milliseconds.end = end,
            _ => self.cues.push(Cue { milliseconds: start..end, text: text() }),
        }
    }
}
