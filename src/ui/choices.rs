//! The viewer's choices as they stand: the preferences, with the command line's over them.

use super::picture::{Choice, PictureOptions, take};
use super::platform::{AudioOptions, Player};
use super::preferences::{Preferences, PreferencesFile};
use crate::engine::session::Order;

const VOLUME_STEP: u8 = 5;

pub(super) struct Choices {
    pub(super) preferences: PreferencesFile,
    pub(super) picture: PictureOptions,
    /// What the command line asked for, until the viewer chooses otherwise.
    pub(super) given_audio: AudioOptions,
    pub(super) is_muted: bool,
}

impl Choices {
    /// Steps a picture option on, and gives the name of its new value.
    pub(super) fn cycle<T: Choice>(
        &mut self,
        field: fn(&mut PictureOptions) -> &mut T,
    ) -> &'static str {
        let next = field(&mut self.picture).next();
        self.choose(field, next);
        next.label()
    }

    /// Changes one picture option, now and for later runs.
    pub(super) fn choose<T: Copy>(&mut self, field: fn(&mut PictureOptions) -> &mut T, value: T) {
        *field(&mut self.picture) = value;
        self.preferences.update(|preferences| *field(&mut preferences.picture) = value);
    }

    /// Takes the volume a step up or down, and gives it in per cent.
    pub(super) fn change_volume(&mut self, change: fn(u8, u8) -> u8) -> u8 {
        self.preferences
            .update(|it| it.volume = change(it.volume, VOLUME_STEP).min(Preferences::FULL_VOLUME));
        self.is_muted = false;
        self.preferences.get().volume
    }

    /// The preferences as they are being heard and seen.
    pub(super) fn in_force(&self) -> Preferences {
        let AudioOptions { device: music, soundfont, midi_port } = self.audio();
        let kept = self.preferences.get().clone();
        Preferences { music, soundfont, midi_port, picture: self.picture, ..kept }
    }

    /// Lets a change of the settings take the place of the command line's choice.
    pub(super) fn follow(&mut self, before: &Preferences, after: &Preferences) {
        self.picture.follow(before.picture, after.picture);
        let [heard, wanted] = [before, after].map(|it| AudioOptions {
            device: it.music,
            soundfont: it.soundfont.clone(),
            midi_port: it.midi_port.clone(),
        });
        take(&mut self.given_audio, &heard, &wanted);
        self.is_muted &= before.volume == after.volume;
    }

    /// Tells a player what it can change as it plays.
    pub(super) fn send_to(&self, player: &mut dyn Player) {
        player.set_volume(self.gain());
        player.handle(Order::SoundDelay(self.preferences.get().sound_delay));
    }

    fn gain(&self) -> f32 {
        let level = f32::from(self.preferences.get().volume) / f32::from(Preferences::FULL_VOLUME);
        // Squared, so that equal steps sound about equal.
        if self.is_muted { 0.0 } else { level * level }
    }

    pub(super) fn audio(&self) -> AudioOptions {
        let (given, kept) = (self.given_audio.clone(), self.preferences.get().clone());
        let implies_device = given.soundfont.is_some() || given.midi_port.is_some();
        AudioOptions {
            device: given.device.or(kept.music.filter(|_| !implies_device)),
            soundfont: given.soundfont.or(kept.soundfont),
            midi_port: given.midi_port.or(kept.midi_port),
        }
    }
}
