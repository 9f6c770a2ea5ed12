//! Writes the demo's two FM tunes into `assets/demo/tunes/`.
//!
//! The game's FM driver plays every carrier at full level or not at all, so the balance is in the
//! patches: key scaling holds a voice back, and so does a low sustain level.

use std::error::Error;
use std::path::Path;

use retrace::formats::osl::{Cell, Device, Instrument, Score};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/demo/tunes");
    std::fs::create_dir_all(&folder)?;
    for (name, score) in [("intro.adl", theme()), ("inter.adl", briefing())] {
        std::fs::write(folder.join(name), score.to_bytes()?)?;
        eprintln!("wrote {}", folder.join(name).display());
    }
    Ok(())
}

/// The main theme: D minor, 137 beats a minute. Its sections follow the demo's scenes, and
/// all but the first go round for ever. The two rushed bars put a cymbal on the title and on the
/// explosion.
fn theme() -> Score {
    let dawn = [
        Bar(DM, &RUMBLE, "-:16"),
        Bar(DM, &RUMBLE, "-:16"),
        Bar(DM, &RUMBLE, "-:8 D4:3 A4:5"),
        Bar(BB_OVER_D, &TAXI, "Bb4:8 D4:3 Bb4:5"),
        Bar(A, &RUSH, "A4:14 -:2"),
    ];
    let call = [
        Bar(DM, &CRASH, "D4:3 A4:3 D5:6 C5:2 D5:2"),
        Bar(BB, &DRIVE, "F5:6 D5:2 Bb4:7 -:1"),
        Bar(F, &DRIVE, "A4:3 C5:3 F5:6 E5:2 F5:2"),
        Bar(C, &PUSH, "G5:6 E5:2 C5:7 -:1"),
    ];
    let question = [
        Bar(DM, &DRIVE, "D5:3 F5:3 A5:6 G5:2 F5:2"),
        Bar(BB, &DRIVE, "G5:3 F5:3 D5:6 F5:4"),
        Bar(GM, &DRIVE, "G5:6 F5:2 E5:4 D5:4"),
        Bar(A, &FILL, "C#5:6 E5:2 A4:7 -:1"),
    ];
    let answer = [
        Bar(DM, &DRIVE, "D5:3 F5:3 A5:6 G5:2 A5:2"),
        Bar(BB, &DRIVE, "Bb5:6 A5:2 G5:4 F5:4"),
        Bar(C, &DRIVE, "G5:3 E5:3 C5:4 E5:6"),
        Bar(DM, &FILL, "D5:10 -:2 D5:2 E5:2"),
    ];
    let above_the_clouds = [
        Bar(BB, &SOAR_CRASH, "F5:12 D5:2 F5:2"),
        Bar(C, &SOAR, "G5:12 E5:2 G5:2"),
        Bar(AM, &SOAR, "A5:6 C6:6 G5:4"),
        Bar(DM, &SOAR, "F5:6 E5:2 D5:7 -:1"),
        Bar(GM, &SOAR_CRASH, "D5:4 G5:4 Bb5:6 A5:2"),
        Bar(C, &SOAR, "G5:6 E5:6 G5:4"),
        Bar(F, &SOAR, "A5:6 F5:6 D5:4"),
        Bar(A, &FILL, "E5:15 -:1"),
    ];
    let orders = [
        Bar(DM, &STALK_CRASH, "D4:2 -:1 D4:2 -:1 A4:9 -:1"),
        Bar(EB, &STALK, "Bb4:6 G4:2 Eb4:7 -:1"),
        Bar(DM, &STALK, "D4:2 -:1 D4:2 -:1 A4:9 -:1"),
        Bar(EB, &STALK, "Bb4:6 C5:2 Eb5:7 -:1"),
        Bar(A, &ROLL, "A5:3 E5:3 C#5:2 A4:6 -:2"),
    ];
    let lock_on = [
        Bar(BB, &TAXI, "D5:3 Bb4:3 D5:2 F5:8"),
        Bar(C, &TAXI, "E5:3 C5:3 E5:2 G5:8"),
        Bar(A, &RUSH, "A5:14 -:2"),
    ];
    let sections = [&dawn[..], &call, &orders, &question, &lock_on, &above_the_clouds, &answer];
    Score {
        title: "Wheels Up".into(),
        device: Device::Fm,
        speed: RUMBLE.speed,
        instruments: instruments(BRASS),
        patterns: sections.map(pattern).into(),
        order: vec![0, 1, 2, 1, 3, 4, 5, 6],
        loop_position: 1,
    }
}

/// For the briefing and the menu: the theme's opening figure, slow and on a bell.
fn briefing() -> Score {
    let first = [
        Bar(DM, &CALM, "D5:4 A5:4 D6:8"),
        Bar(BB, &CALM, "C6:4 A5:4 F5:8"),
        Bar(F, &CALM, "A5:4 G5:2 F5:2 C5:8"),
        Bar(C, &CALM, "E5:6 G5:10"),
    ];
    let second = [
        Bar(GM, &CALM, "D5:4 G5:4 Bb5:8"),
        Bar(DM, &CALM, "A5:4 F5:4 D5:8"),
        Bar(A_SUS, &CALM, "E5:6 D5:2 E5:8"),
        Bar(A, &CALM, "C#5:16"),
    ];
    Score {
        title: "Ready Room".into(),
        device: Device::Fm,
        speed: CALM.speed,
        instruments: instruments(BELL),
        patterns: vec![pattern(&first), pattern(&second)],
        order: vec![0, 1],
        loop_position: 0,
    }
}

/// A chord, a groove, and a melody of `note:rows` in which `-` is a rest.
struct Bar(Chord, &'static Groove, &'static str);

/// The bass note, then the three notes of the strings.
type Chord = &'static str;

const A: Chord = "A1 A3 C#4 E4";
const A_SUS: Chord = "A1 A3 D4 E4";
const AM: Chord = "A1 A3 C4 E4";
const BB: Chord = "Bb1 Bb3 D4 F4";
const BB_OVER_D: Chord = "D2 Bb3 D4 F4";
const C: Chord = "C2 G3 C4 E4";
const DM: Chord = "D2 A3 D4 F4";
const EB: Chord = "Eb2 Bb3 Eb4 G4";
const F: Chord = "F2 A3 C4 F4";
const GM: Chord = "G1 Bb3 D4 G4";

/// A bar of accompaniment, one character a row, in which `.` lets the last sound ring.
struct Groove {
    /// Ticks a row.
    speed: u8,
    /// `r` is the root, `o` its octave, `l` the root held long.
    bass: &'static str,
    /// `1` to `3` are the chord's notes an octave up.
    pluck: &'static str,
    /// `k` is the kick, `s` the snare's shell, and `1` to `3` are toms from high to low.
    skins: &'static str,
    /// `h` and `o` are the hi-hat closed and open, `s` the snare's wires, `c` a crash.
    noise: &'static str,
}

const DRIVE: Groove = Groove {
    speed: 6,
    bass: "r.rrr.orr.rrr.or",
    pluck: "1.2.3.2.1.2.3.2.",
    skins: "k...s..kk.k.s...",
    noise: "h.hhs.h.h.hhs.o.",
};
const CRASH: Groove = Groove { noise: "c...s.h.h.hhs.o.", ..DRIVE };
const PUSH: Groove = Groove { skins: "k...s..kk.k.s.ss", noise: "h.hhs.h.h.hhs.ss", ..DRIVE };
const FILL: Groove = Groove { skins: "k...s..k1122s.33", noise: "h.hhs.h.h.h.s...", ..DRIVE };
const SOAR: Groove = Groove {
    speed: 6,
    bass: "r.o.r.o.r.o.r.oo",
    pluck: "1231231231231232",
    skins: "k...s...k...s..k",
    noise: "h.o.s.o.h.o.s.o.",
};
const SOAR_CRASH: Groove = Groove { noise: "c...s.o.h.o.s.o.", ..SOAR };
const STALK: Groove = Groove {
    speed: 6,
    bass: "r..r..r.r..r..ro",
    pluck: "..1...1...1..1.2",
    skins: "3..3..k.s.....2.",
    noise: "h.h.h.h.s...h.hh",
};
const STALK_CRASH: Groove = Groove { noise: "c.......s...h.hh", ..STALK };
const RUMBLE: Groove = Groove {
    speed: 6,
    bass: "l...............",
    pluck: "1..1..2.1..1..3.",
    skins: "3..3............",
    noise: "........h.h.h.hh",
};
const TAXI: Groove = Groove {
    bass: "r.r.r.r.r.r.r.rr",
    skins: "k...k...k...k...",
    noise: "h.o.h.o.h.o.h.o.",
    ..SOAR
};
const ROLL: Groove = Groove {
    bass: "r.r.r.r.rrrroooo",
    skins: "k.s.k.s.ssss1123",
    noise: "h.s.h.s.ssssssss",
    ..SOAR
};
const RUSH: Groove = Groove { speed: 5, ..ROLL };
const CALM: Groove = Groove {
    speed: 10,
    bass: "l.........l.....",
    pluck: "..1...2...3...2.",
    skins: "................",
    noise: "....h.......h..h",
};

/// Registers 20, 40, 60, 80 and E0 of the modulator, the same of the carrier, and C0.
type Patch = [u8; 11];

const BRASS: Patch = [0x61, 0x17, 0x82, 0x17, 0, 0x61, 0x00, 0x95, 0x17, 0, 0x0C];
const BELL: Patch = [0x04, 0x22, 0xF4, 0x35, 0, 0x81, 0x00, 0xE3, 0x23, 0, 0x00];

/// The instruments by number, counted from 1 as cells do.
#[derive(Clone, Copy)]
enum Sound {
    Lead = 1,
    Echo,
    Bass,
    LongBass,
    Strings,
    Pluck,
    Drum,
    Tom,
    Snare,
    ClosedHat,
    OpenHat,
    Crash,
}

fn instruments(lead: Patch) -> Vec<Instrument> {
    // The echo is the lead made duller, and held back by 3 dB an octave.
    let mut echo = lead;
    (echo[1], echo[6]) = (lead[1] + 6, 0x40);
    // A modulator with full feedback makes noise, which the carrier shapes.
    let noise =
        |level, decay, release| [0x2E, 0x00, 0xF0, 0x0F, 0, 0x01, level, decay, release, 0, 0x0E];
    let patches: [(&str, Patch); 12] = [
        ("Lead", lead),
        ("Echo", echo),
        ("Bass", [0x21, 0x0F, 0xF7, 0x38, 0, 0x21, 0x00, 0xF5, 0x29, 0, 0x0A]),
        ("Long bass", [0x21, 0x1A, 0x83, 0x27, 0, 0x21, 0x00, 0xA3, 0x27, 0, 0x08]),
        ("Strings", [0x61, 0x1B, 0x71, 0x15, 0, 0x21, 0x40, 0x63, 0x15, 0, 0x0C]),
        ("Pluck", [0x02, 0x19, 0xF7, 0x46, 0, 0x01, 0x80, 0xF6, 0x36, 0, 0x06]),
        ("Drum", [0x01, 0x0C, 0xFA, 0xFA, 0, 0x01, 0x00, 0xF5, 0x17, 0, 0x08]),
        ("Tom", [0x02, 0x12, 0xF9, 0xF9, 0, 0x01, 0x00, 0xF5, 0x26, 0, 0x0A]),
        ("Snare", noise(0x00, 0xF7, 0xF7)),
        ("Closed hi-hat", noise(0x40, 0xF8, 0xF8)),
        ("Open hi-hat", noise(0x40, 0xF6, 0xF6)),
        ("Crash", noise(0x80, 0xF4, 0xF4)),
    ];
    patches.map(|(name, patch)| Instrument { name: name.into(), payload: patch.into() }).into()
}

const ROWS: usize = 16;
const ECHO_ROWS: usize = 3;
const SLIDE_DOWN: u8 = 0x02;
const SET_SPEED: u8 = 0x09;
const REST: Cell = Cell { notes: [0; 4], instrument: 0, effect: 0x06, argument: 0 };

/// Seven channels, which take all nine voices since the strings need three.
fn pattern(bars: &[Bar]) -> Vec<Vec<Cell>> {
    let lead: Vec<_> = bars.iter().flat_map(|bar| melody(bar.2)).collect();
    let echo = |row: usize| match row.checked_sub(ECHO_ROWS).map(|earlier| lead[earlier]) {
        Some(cell) if cell.instrument != 0 => strike(Sound::Echo, cell.notes[0]),
        earlier => earlier.unwrap_or_default(),
    };
    let row = |row: usize| {
        [&accompaniment(&bars[row / ROWS], row % ROWS)[..], &[lead[row], echo(row)]].concat()
    };
    (0..lead.len()).map(row).collect()
}

fn accompaniment(Bar(chord, groove, _): &Bar, row: usize) -> [Cell; 5] {
    let chord: Vec<_> = chord.split(' ').map(note).collect();
    let drum =
        |sound, note, fall| Cell { effect: SLIDE_DOWN, argument: fall, ..strike(sound, note) };
    let bass = match groove.bass.as_bytes()[row] {
        b'r' => strike(Sound::Bass, chord[0]),
        b'o' => strike(Sound::Bass, chord[0] + 12),
        b'l' => strike(Sound::LongBass, chord[0]),
        _ => Cell::default(),
    };
    let strings = match row {
        0 => Cell {
            notes: [chord[1], chord[2], chord[3], 0],
            effect: SET_SPEED,
            argument: groove.speed,
            ..strike(Sound::Strings, 0)
        },
        _ => Cell::default(),
    };
    let pluck = match groove.pluck.as_bytes()[row] {
        digit @ b'1'..=b'3' => strike(Sound::Pluck, chord[usize::from(digit - b'0')] + 12),
        _ => Cell::default(),
    };
    let skins = match groove.skins.as_bytes()[row] {
        b'k' => drum(Sound::Drum, note("B2"), 0x34),
        b's' => drum(Sound::Drum, note("G3"), 0x18),
        digit @ b'1'..=b'3' => drum(Sound::Tom, note("F3") - 5 * (digit - b'1'), 0x10),
        _ => Cell::default(),
    };
    let noise = match groove.noise.as_bytes()[row] {
        b'h' => strike(Sound::ClosedHat, note("A5")),
        b'o' => strike(Sound::OpenHat, note("A4")),
        b's' => strike(Sound::Snare, note("A3")),
        b'c' => strike(Sound::Crash, note("A3")),
        _ => Cell::default(),
    };
    [bass, strings, pluck, skins, noise]
}

fn melody(text: &str) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (name, rows) in text.split(' ').filter_map(|word| word.split_once(':')) {
        let end = cells.len() + rows.parse::<usize>().expect("a count of rows");
        cells.push(if name == "-" { REST } else { strike(Sound::Lead, note(name)) });
        cells.resize(end, Cell::default());
    }
    assert_eq!(cells.len(), ROWS, "\"{text}\" does not fill a bar");
    cells
}

fn strike(sound: Sound, note: u8) -> Cell {
    Cell { notes: [note, 0, 0, 0], instrument: sound as u8, ..Cell::default() }
}

/// The MIDI number of a name such as `C4` (60), `F#3` or `Bb1`.
fn note(name: &str) -> u8 {
    let (letter, rest) = name.split_at(1);
    let semitone = "C D EF G A B".find(letter).expect("a note's letter") as u8;
    let octave: u8 = rest.trim_start_matches(['#', 'b']).parse().expect("an octave");
    12 * (octave + 1) + semitone + u8::from(rest.starts_with('#')) - u8::from(rest.starts_with('b'))
}
