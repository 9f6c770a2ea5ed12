//! Where our music lies in the capture's sound.
//!
//! Synthesis is by far the slowest part of playback, so only a few seconds are rendered: at each change of
//! music, and at intervals after it. Music runs on by its own clock, so the scenes between keep that offset.

use super::alignment::CaptureAlignment;
use super::findings::SceneFindings;
use super::loudness::{Loudness, SILENCE};
use crate::Result;
use crate::engine::machine::Event;
use crate::engine::sound::{Mixer, Music};
use crate::engine::timeline::Playback;
use crate::tools::export::{Sound, SoundRecorder};

/// The length of a sample of music, in retraces.
const SAMPLE: usize = 280;
/// How many samples are spread over a whole presentation, besides those at changes of music.
const SPREAD: u64 = 8;
/// They are at least so many retraces apart, since two clocks take that long to drift.
const LEAST_INTERVAL: u64 = 2100;
/// How far the music may be from the picture, in retraces.
const REACH: i64 = 2100;
/// How far from where it is due the music is sought first, since a tune may repeat itself.
const NEARBY: i64 = 35;
/// The least correlation that counts as the same music.
const LIKENESS: f32 = 0.7;
/// What a match at the full reach loses, so that the nearest of a tune's repeats wins.
const DISTANCE_PENALTY: f32 = 0.15;

/// What there is to know of our music at the start of a scene.
#[derive(Default)]
pub(super) struct MusicSample {
    /// Whether it has changed since the scene before.
    is_new: bool,
    loudness: Option<Vec<f32>>,
}

/// One for each scene. Only some of those that were found have a loudness.
pub(super) fn samples(
    mut playback: Playback,
    sound: &Sound,
    alignment: &CaptureAlignment,
) -> Result<Vec<MusicSample>> {
    let CaptureAlignment { expected, spans, .. } = alignment;
    let game = playback.machine().game().clone();
    let (mut music, mut commands) = (sound.music(&game), Vec::new());
    let mut recorder = SoundRecorder::new(&game, sound, Mixer::FM_RATE)?;
    let starts = expected.showings.iter().map(|it| expected.moments[it.moments.start].retrace);
    let interval = LEAST_INTERVAL.max(starts.clone().next_back().unwrap_or(0) / SPREAD);
    let (mut samples, mut next_sample) = (Vec::new(), 0);
    for (start, span) in starts.zip(spans) {
        let mut sample = MusicSample::default();
        while playback.machine().position().retrace.0 <= start && playback.step()? {
            let machine = playback.machine();
            commands.clear();
            music.step(&game, machine.clocks().pit, machine.events(), &mut commands);
            if machine.events().iter().any(|event| matches!(event, Event::Audio(_))) {
                (sample.is_new, next_sample) = (true, 0);
            }
        }
        let status = music.status();
        if span.is_some() && start >= next_sample && (status.tune.is_some() || status.cd.is_some())
        {
            sample.loudness = Some(render(playback.clone(), &music, &mut recorder)?);
            next_sample = start + interval;
        }
        samples.push(sample);
    }
    Ok(samples)
}

/// Sets the music's offset in each scene that was found. `heard` is the capture's loudness in each retrace.
pub(super) fn measure(samples: &[MusicSample], heard: &[f32], scenes: &mut [SceneFindings]) {
    let mut offset = None;
    for (scene, sample) in scenes.iter_mut().zip(samples) {
        offset = offset.filter(|_| !sample.is_new);
        let Some(picture_offset) = scene.offset else { continue };
        if let Some(ours) = &sample.loudness {
            let start = scene.retrace as i64;
            let due = start + offset.unwrap_or(picture_offset);
            // Music that has been found runs on by its own clock, and cannot have leapt.
            let anywhere = || offset.is_none().then(|| find(ours, heard, due, REACH)).flatten();
            offset =
                find(ours, heard, due, NEARBY).or_else(anywhere).map(|at| at - start).or(offset);
        }
        scene.music_offset = offset;
    }
}

/// The loudness of our music from here on, up to its next change.
fn render(mut playback: Playback, music: &Music, recorder: &mut SoundRecorder) -> Result<Vec<f32>> {
    let mut loudness = Loudness::new(Mixer::FM_RATE, playback.machine().refresh().hertz());
    recorder.restore(music);
    for _ in 0..SAMPLE {
        if !playback.step()? {
            break;
        }
        recorder
            .follow(playback.machine())
            .iter()
            .for_each(|[left, right]| loudness.add((left + right) / 2.0));
        if playback.machine().events().iter().any(|event| matches!(event, Event::Audio(_))) {
            break;
        }
    }
    Ok(loudness.into_values())
}

/// Where `ours` starts in `heard`, near `guess`. That may be before the start, if half of it or more lies inside.
fn find(ours: &[f32], heard: &[f32], guess: i64, reach: i64) -> Option<i64> {
    let score = |start: i64| {
        let (ours, heard) =
            (ours.get((-start).max(0) as usize..)?, heard.get(start.max(0) as usize..)?);
        let overlap = ours.len().min(heard.len());
        let likeness = Some(overlap)
            .filter(|&it| it >= SAMPLE / 8)
            .map(|it| correlation(&ours[..it], &heard[..it]))?;
        let penalty = DISTANCE_PENALTY * ((start - guess).abs() as f32 / REACH as f32).sqrt();
        (likeness >= LIKENESS).then_some((start, likeness - penalty, overlap))
    };
    let matches = (guess - reach..=guess + reach)
        .filter_map(score)
        .filter(|&(.., overlap)| 2 * overlap >= ours.len());
    matches.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(start, ..)| start)
}

/// From -1 to 1, whatever the volume of each. It is 0 if either is constant.
fn correlation(first: &[f32], second: &[f32]) -> f32 {
    let mean = |values: &[f32]| values.iter().sum::<f32>() / values.len() as f32;
    let (first_mean, second_mean) = (mean(first), mean(second));
    let (mut product, mut first_square, mut second_square) = (0.0, 0.0, 0.0);
    for (first, second) in first.iter().zip(second).map(|(a, b)| (a - first_mean, b - second_mean))
    {
        product += first * second;
        first_square += first * first;
        second_square += second * second;
    }
    if f32::min(first_square, second_square) > SILENCE * SILENCE {
        product / (first_square * second_square).sqrt()
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn music_is_found_at_another_volume_and_other_music_is_not() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut tune = |length| -> Vec<f32> { (0..length).map(|_| random.f32()).collect() };
        let (heard, other) = (tune(3000), tune(SAMPLE));
        let ours: Vec<_> = heard[1234..][..SAMPLE].iter().map(|loudness| loudness / 3.0).collect();
        assert_eq!(find(&ours, &heard, 900, REACH), Some(1234));
        assert_eq!(find(&ours, &heard[1300..], 0, REACH), Some(-66));
        assert_eq!(find(&other, &heard, 900, REACH), None);
    }
}
