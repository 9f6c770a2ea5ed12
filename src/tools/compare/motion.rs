//! The pace of a scene's animation and of its reveal, against ours.

use super::expected::{Expected, Pose, Showing};
use super::findings::{Coverage, KeyPress, Pace, PressedKey, SceneFindings};
use super::inspect::Sighting;
use super::pace::{Ascent, Estimate, LONGEST_STEP};
use crate::engine::machine::Tick;

pub(super) struct Stopwatch {
    pub(super) hertz: f64,
    pub(super) tick: Tick,
    /// The mean retraces between two looks at the capture.
    pub(super) interval: f64,
    pub(super) tolerance: usize,
}

impl Stopwatch {
    /// Sets a scene's paces, and notes a key that finishes its caption. Gives the rate of the BIOS tick by it.
    pub(super) fn time(
        &self,
        scene: &mut SceneFindings,
        expected: &Expected,
        showing: &Showing,
        sightings: &[Sighting],
    ) -> Option<Estimate> {
        let moments = &expected.moments[showing.moments.clone()];
        let sound: Vec<_> =
            sightings.iter().filter(|it| it.is_examined && it.fault.is_none()).collect();
        let ascents = |count: fn(&Pose) -> u32, looping| {
            let changes = moments.chunk_by(|a, b| a.picture == b.picture);
            let ours = changes.map(|run| (run[0].retrace as usize, count(&run[0].pose)));
            let theirs = sound.iter().map(|it| (it.columns.start, count(&it.pose)));
            [Ascent::new(ours, looping), Ascent::new(theirs, looping)]
        };
        let is_plain = scene.coverage == Coverage::Whole && scene.compared && !scene.differs;

        let mut tick_rate = None;
        if let Some((delay, period)) = showing.beat {
            let due = (f64::from(delay) * self.hertz / self.tick.hertz()).max(1.0);
            let [ours, theirs] = ascents(|pose| pose.advances, Some((period, due)));
            let pace = theirs.pace(self.interval).filter(|_| !scene.differs);
            scene.pace_differs = match pace {
                Some(pace) => !pace.allows(due),
                None => is_plain && !scene.timing_differs && self.is_long(&ours, due),
            };
            scene.retraces_per_frame = ours.pace(1.0).map(|ours| paces(ours, pace));
            tick_rate =
                pace.filter(|_| due > 1.0).map(|it| it.inverted(f64::from(delay) * self.hertz));
        }

        let [ours, theirs] = ascents(|pose| pose.visible, None);
        if let Some(due) = ours.pace(1.0) {
            let pace =
                theirs.pace(self.interval).filter(|_| !scene.caption_masked && !scene.differs);
            let per_second = |pace: Estimate| pace.inverted(self.hertz);
            scene.characters_per_second = Some(paces(per_second(due), pace.map(per_second)));
            if is_plain && !scene.caption_masked {
                scene.keys.extend(self.finishing_key(
                    scene,
                    showing,
                    sightings[0].columns.start,
                    &sound,
                ));
            }
            // A reveal that was never seen to run was either cut off at once, or is not there.
            let is_whole_at_once = sound.iter().all(|it| it.pose.visible >= showing.characters);
            scene.pace_differs |= match pace {
                Some(pace) => !pace.allows(due.value),
                None if scene.caption_masked || !scene.keys.is_empty() => false,
                None => {
                    is_plain
                        && (is_whole_at_once || !scene.timing_differs)
                        && self.is_long(&ours, due.value)
                }
            };
        }
        tick_rate
    }

    /// Whether it goes on for too long to be missed.
    fn is_long(&self, ours: &Ascent, pace: f64) -> bool {
        ours.duration() > self.tolerance as f64 + 2.0 * pace
    }

    /// Space makes a caption that has begun to appear leap to its end.
    fn finishing_key(
        &self,
        scene: &SceneFindings,
        showing: &Showing,
        start: usize,
        sound: &[&Sighting],
    ) -> Option<KeyPress> {
        let leap = sound.windows(2).find(|pair| {
            let (before, after) = (pair[0].pose.visible, pair[1].pose.visible);
            let unseen = (pair[1].columns.start + 1 - pair[0].columns.end) as u32;
            before > 1 && after >= showing.characters && after > before + LONGEST_STEP + unseen
        })?;
        let step = (leap[1].columns.start - start).checked_sub(scene.captured?.fade_in)?;
        Some(KeyPress { key: PressedKey::Space, step, ends_scene: false })
    }
}

fn paces(ours: Estimate, theirs: Option<Estimate>) -> Pace {
    let hundredths = |value: f64| (value * 100.0).round() / 100.0;
    Pace {
        expected: hundredths(ours.value),
        captured: theirs.map(|it| hundredths(it.value)),
        uncertainty: theirs.map(|it| hundredths(it.uncertainty)),
    }
}
