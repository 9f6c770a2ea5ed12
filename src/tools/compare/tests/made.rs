//! Captures made from our own playback, with known things done to them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::engine::machine::{Phase, Settings};
use crate::engine::timeline::{InputScript, Playback};
use crate::formats::avi::{FrameRate, Video, Writer};
use crate::formats::zmbv::{self, Encoder, PixelFormat};
use crate::formats::{HEIGHT, PIXELS, Palette, WIDTH};
use crate::{Game, Result};
use serde_json::Value;
use tempfile::TempDir;

use crate::testing::data;
use crate::tools::build::build;
use crate::tools::compare::{CaptureComparison, CompareOptions, Recording};

/// One frame of a capture.
#[derive(Clone)]
pub struct Shot {
    pub pixels: Vec<u8>,
    pub dac: Palette,
    /// The scene that it belongs to. `None` in a lead-in or a pause.
    pub scene: Option<usize>,
    /// Its place in that scene, before anything was done to the capture.
    pub step: usize,
}

impl Shot {
    pub fn black() -> Self {
        Self { pixels: vec![0; PIXELS], dac: Palette::BLACK, scene: None, step: 0 }
    }

    pub fn is_lit(&self) -> bool {
        let colours = self.dac.rgb8();
        self.dac != Palette::BLACK
            && self.pixels.iter().any(|&index| colours[usize::from(index)] != [0; 3])
    }
}

/// The number of scenes in `tests/data/trial`.
pub const SCENES: usize = 9;

/// The files of the synthetic game with the trial's graph added.
pub fn files() -> &'static BTreeMap<String, Vec<u8>> {
    static FILES: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| {
        build(&data("trial"), Some(&Game::open(&data("game"), None).unwrap())).unwrap().files
    });
    &FILES
}

fn game() -> Game {
    Game::from_files("trial", files().clone()).unwrap()
}

/// The trial's frames under some change to its settings.
pub fn play(configure: impl FnOnce(&mut Settings)) -> Vec<Shot> {
    let mut settings = Settings::new("trial");
    configure(&mut settings);
    shots_of(&game(), &settings)
}

pub fn shots_of(game: &Game, settings: &Settings) -> Vec<Shot> {
    let mut playback = Playback::new(game, settings, InputScript::default()).unwrap();
    let mut shots: Vec<Shot> = Vec::new();
    while playback.step().unwrap() {
        let machine = playback.machine();
        let Some(node) = machine.node() else { break };
        let scene =
            (machine.phase() != Phase::Loading).then(|| node.place.statement.saturating_sub(1));
        let step = shots.last().filter(|last| last.scene == scene).map_or(0, |last| last.step + 1);
        let frame = machine.frame();
        shots.push(Shot { pixels: frame.pixels().to_vec(), dac: frame.dac().clone(), scene, step });
    }
    shots
}

/// The first frame of a scene that is not all black.
pub fn first_lit(shots: &[Shot], scene: usize) -> Option<usize> {
    shots.iter().position(|shot| shot.scene == Some(scene) && shot.is_lit())
}

/// How a capture is stored.
#[derive(Clone, Copy, Debug)]
pub struct Storage {
    pub format: PixelFormat,
    pub doubling: [usize; 2],
    pub frame_skip: usize,
}

impl Storage {
    pub const PLAIN: Self = Self { format: PixelFormat::Indexed, doubling: [1, 1], frame_skip: 0 };

    pub fn write(self, shots: &[Shot], path: &Path) {
        let (width, height) = (WIDTH * self.doubling[0], HEIGHT * self.doubling[1]);
        let rate = FrameRate::new(70_086_304, 1_000_000 * (self.frame_skip as u32 + 1)).unwrap();
        let video = Video { codec: *b"ZMBV", width: width as u32, height: height as u32, rate };
        let mut writer =
            Writer::new(BufWriter::new(File::create(path).unwrap()), video, None).unwrap();
        let mut encoder = Encoder::new(width, height, self.format);
        let mut previous: Option<&Shot> = None;
        for shot in shots.iter().step_by(self.frame_skip + 1) {
            if previous
                .replace(shot)
                .is_some_and(|it| it.pixels == shot.pixels && it.dac == shot.dac)
            {
                writer.frame(&[], false).unwrap();
                continue;
            }
            let palette = shot.dac.levels().map(|level| level << 2 | level >> 4);
            let chunk = encoder.encode(&self.store(&shot.pixels, &palette), &palette).unwrap();
            writer.frame(chunk, zmbv::is_keyframe(chunk)).unwrap();
        }
        writer.finish().unwrap();
    }

    fn store(self, pixels: &[u8], palette: &[u8; 768]) -> Vec<u8> {
        if self.format == PixelFormat::Indexed && self.doubling == [1, 1] {
            return pixels.to_vec();
        }
        let stored = |(index, &[red, green, blue]): (usize, &[u8; 3])| {
            let [r, g, b] = [red, green, blue].map(u16::from);
            let pixel = match self.format {
                PixelFormat::Indexed => vec![index as u8],
                PixelFormat::Rgb555 => (r >> 3 << 10 | g >> 3 << 5 | b >> 3).to_le_bytes().to_vec(),
                PixelFormat::Rgb565 => (r >> 3 << 11 | g >> 2 << 5 | b >> 3).to_le_bytes().to_vec(),
                PixelFormat::Bgrx => vec![blue, green, red, 0xff],
            };
            pixel.repeat(self.doubling[0])
        };
        let colours: Vec<_> = palette.as_chunks().0.iter().enumerate().map(stored).collect();
        let mut bytes = Vec::new();
        for row in pixels.chunks(WIDTH) {
            let start = bytes.len();
            row.iter().for_each(|&index| bytes.extend_from_slice(&colours[usize::from(index)]));
            let end = bytes.len();
            (1..self.doubling[1]).for_each(|_| bytes.extend_from_within(start..end));
        }
        bytes
    }
}

/// Our frames of the trial, and a folder for captures of it.
pub struct Bench {
    pub ours: Vec<Shot>,
    pub game: Game,
    folder: TempDir,
}

impl Bench {
    pub fn new() -> Self {
        static OURS: LazyLock<Vec<Shot>> = LazyLock::new(|| play(|_| ()));
        Self { ours: OURS.clone(), game: game(), folder: tempfile::tempdir().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, shots: &[Shot], storage: Storage) -> PathBuf {
        let path = self.path("capture.avi");
        storage.write(shots, &path);
        path
    }

    pub fn run(&self, capture: &Path) -> Result<(CaptureComparison, Recording)> {
        self.run_with(capture, &CompareOptions::default())
    }

    pub fn run_with(
        &self,
        capture: &Path,
        options: &CompareOptions,
    ) -> Result<(CaptureComparison, Recording)> {
        let playback = Playback::new(&self.game, &Settings::new("trial"), InputScript::default())?;
        CaptureComparison::run(&playback, &[capture.into()], options, &Default::default())
    }

    /// The findings, as `--json` prints them.
    pub fn compare(&self, capture: &Path) -> Value {
        serde_json::to_value(self.run(capture).unwrap().0.findings).unwrap()
    }

    /// Asserts that just the scenes in `shots` were found, each at its offset, and that just the `wrong` ones differ.
    #[track_caller]
    pub fn check(&self, findings: &Value, shots: &[Shot], wrong: &[usize], slack: u64) {
        let scenes = findings["scenes"].as_array().unwrap();
        assert_eq!(scenes.len(), SCENES);
        for (number, scene) in scenes.iter().enumerate() {
            let Some(ours) = first_lit(&self.ours, number) else { continue };
            let theirs = first_lit(shots, number);
            assert_eq!(scene["found"], theirs.is_some(), "{scene}");
            assert_eq!(scene["differs"], theirs.is_some() && wrong.contains(&number), "{scene}");
            if let Some(theirs) = theirs {
                let missed = shots[theirs].step.saturating_sub(self.ours[ours].step);
                let offset = theirs as i64 - (ours + if theirs == 0 { missed } else { 0 }) as i64;
                assert!(
                    scene["offset"].as_i64().unwrap().abs_diff(offset) <= slack,
                    "not {offset}: {scene}"
                );
            }
        }
    }
}

/// Changes every frame of one scene, and of the pause that holds its picture.
pub fn alter(shots: &mut [Shot], scene: usize, mut change: impl FnMut(&mut Shot)) {
    let mut last = None;
    for shot in shots {
        last = shot.scene.or(last);
        if last == Some(scene) {
            change(shot);
        }
    }
}

/// Paints a square at (200, 40) in the index that is least like the scene's own colour there.
pub fn blot(shots: &mut [Shot], scene: usize, side: usize) {
    let brightness = |colour: [u8; 3]| colour.into_iter().map(u32::from).sum::<u32>();
    let of_scene = shots.iter().filter(|shot| shot.scene == Some(scene));
    let Some(brightest) =
        of_scene.max_by_key(|shot| shot.dac.rgb8().map(brightness).iter().sum::<u32>())
    else {
        return;
    };
    let colours = brightest.dac.rgb8().map(brightness);
    let under = colours[usize::from(brightest.pixels[40 * WIDTH + 200])];
    let index = (0..=255).max_by_key(|&index| colours[usize::from(index)].abs_diff(under)).unwrap();
    alter(shots, scene, |shot| {
        (40..40 + side).for_each(|y| shot.pixels[y * WIDTH + 200..][..side].fill(index))
    });
}

/// Leaves the bottom of the old picture in some of the frames that change, from row 50, 100 or 150 down.
pub fn tear(shots: &mut [Shot], random: &mut fastrand::Rng) {
    for at in (1..shots.len()).rev() {
        let (before, after) = shots.split_at_mut(at);
        let (old, new) = (&before[at - 1], &mut after[0]);
        if old.is_lit() && new.is_lit() && random.bool() {
            let start = 50 * random.usize(1..4) * WIDTH;
            new.pixels[start..].copy_from_slice(&old.pixels[start..]);
        }
    }
}
