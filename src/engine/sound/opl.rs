//! The FM chip, at its own sample rate.

use nuked_opl3::Opl3Chip;

/// The chip's sample rate.
pub(crate) const RATE: u32 = 49_716;
/// How many samples pass between looks at whether anything still sounds.
const NAP_CHECK: usize = 256;
/// The chip takes a buffered write every two samples.
const SAMPLES_A_WRITE: usize = 2;

/// An OPL2 that is not run while all its envelopes are at rest.
///
/// Against a chip that never rests, this changes the phase of the tremolo, the vibrato and the
/// envelope clock after a silence, and drops the last bit of noise that idle operators leave.
pub(super) struct Opl {
    chip: Box<Opl3Chip>,
    /// Samples until the next look; 0 while at rest.
    awake: usize,
}

impl Opl {
    pub fn new() -> Self {
        Self { chip: Box::new(Opl3Chip::new(RATE)), awake: 0 }
    }

    pub fn write(&mut self, register: u8, value: u8) {
        // Unbuffered, a key released and struck in the same instant would not be heard.
        self.chip.write_register_buffered(register.into(), value);
        self.awake = self.awake.max(NAP_CHECK) + SAMPLES_A_WRITE;
    }

    /// Sets a register at once, for bringing a new chip to a known state.
    pub fn preset(&mut self, register: u8, value: u8) {
        self.chip.write_register(register.into(), value);
        self.awake = NAP_CHECK;
    }

    pub fn fill(&mut self, samples: &mut [[f32; 1]]) {
        let mut pair = [0; 2];
        for sample in samples {
            let sounded = self.awake > 0 && self.chip.generate(&mut pair).is_ok();
            *sample = [if sounded { f32::from(pair[0]) / 32768.0 } else { 0.0 }];
            self.awake = match self.awake {
                1 if self.chip.active_voice_count() > 0 => NAP_CHECK,
                awake => awake.saturating_sub(1),
            };
        }
    }
}
