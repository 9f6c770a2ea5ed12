//! A presentation's sound, one retrace at a time.

use crate::engine::flow;
use crate::engine::machine::{Event, Machine, Settings};
use crate::engine::sound::{Command, Mixer, Music, Setup, StereoFrame};
use crate::{Game, Result};

/// Which music a run has. The default is FM, with nothing playing at the start.
#[derive(Clone, Default)]
pub(crate) struct Sound {
    setup: Setup,
    /// The tune that is playing already.
    tune: Option<u8>,
}

impl Sound {
    /// Without a `tune`, a run starts with the one that the game would have playing.
    pub(crate) fn new(game: &Game, settings: &Settings, setup: Setup, tune: Option<u8>) -> Self {
        Self { setup, tune: tune.or_else(|| flow::inherited_tune(game, settings)) }
    }

    pub(crate) fn music(&self, game: &Game) -> Music {
        Music::new(game, self.setup.device, self.tune)
    }
}

/// Follows a machine, and renders what it asks for.
pub(crate) struct SoundRecorder {
    game: Game,
    music: Music,
    mixer: Mixer,
    commands: Vec<Command>,
    samples: Vec<StereoFrame>,
}

impl SoundRecorder {
    /// For a run from its start, which is exact to the sample.
    pub(crate) fn new(game: &Game, sound: &Sound, rate: u32) -> Result<Self> {
        let mixer = Mixer::new(game, &sound.setup, rate)?;
        let music = sound.music(game);
        music.load_tunes(game)?;
        Ok(Self { game: game.clone(), music, mixer, commands: Vec::new(), samples: Vec::new() })
    }

    /// Goes on from the middle of a run.
    pub(crate) fn restore(&mut self, music: &Music) {
        self.music = music.clone();
        self.mixer.restore(music);
    }

    /// The sound of the retrace before the machine's latest step.
    pub(crate) fn follow(&mut self, machine: &Machine) -> &[StereoFrame] {
        self.until(machine.clocks().pit, machine.events())
    }

    /// The sound up to a cycle of the timer, at which `events` happen.
    pub(crate) fn until(&mut self, pit: u64, events: &[Event]) -> &[StereoFrame] {
        self.commands.clear();
        self.samples.clear();
        self.music.step(&self.game, pit, events, &mut self.commands);
        self.mixer.render(&self.commands, pit, &mut self.samples);
        &self.samples
    }

    pub(crate) fn into_warnings(mut self) -> Vec<String> {
        [self.music.take_warnings(), self.mixer.take_warnings()].concat()
    }
}
