//! Opening, playing and seeking, through the library.

use std::cell::LazyCell;
use std::fs;

use criterion::{Criterion, Throughput};
use retrace::Game;
use retrace::machine::{Position, Retrace, Settings};
use retrace::sound::{Mixer, Music, MusicDevice, Setup};
use retrace::timeline::{InputScript, Playback, Timeline};

use crate::games::{Folder, Size, test_data};

const SAMPLE_RATE: u32 = 48_000;

pub fn bench(criterion: &mut Criterion, size: Size) {
    start_up(criterion);
    let folder = Folder::long_film();
    let game = folder.open();
    seeks(criterion, &game, size);
    fm_music(criterion, &game, size);
}

/// A timeline with FM music, about to play `program`.
pub fn timeline(game: &Game, program: &str) -> Timeline {
    let music = Music::new(game, MusicDevice::Fm, None);
    Timeline::new(game, &Settings::new(program), InputScript::default(), music).unwrap()
}

pub fn position(retrace: u64) -> Position {
    Position::start_of(Retrace(retrace))
}

fn mixer(game: &Game) -> Mixer {
    Mixer::new(game, &Setup::new(MusicDevice::Fm, None).unwrap(), SAMPLE_RATE).unwrap()
}

fn start_up(criterion: &mut Criterion) {
    let first_frame = |game: Game, program: &str| {
        let playback = Playback::new(&game, &Settings::new(program), InputScript::default());
        assert!(playback.unwrap().step().unwrap());
    };
    criterion.bench_function("open/demo, to the first frame", |bencher| {
        bencher.iter(|| first_frame(Game::demo().unwrap(), "demo"));
    });

    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let image = folder.path().join("tfx.iso");
    fs::copy(test_data("formats/disc/data.iso"), &image).unwrap();
    fs::File::options().write(true).open(&image).unwrap().set_len(600 << 20).unwrap();
    criterion.bench_function("open/sparse image of 600 MB", |bencher| {
        bencher.iter(|| Game::open(&image, None).unwrap());
    });
}

/// Seeks to random retraces of a run that has been played through.
fn seeks(criterion: &mut Criterion, game: &Game, size: Size) {
    let played = LazyCell::new(|| {
        let mut timeline = timeline(game, "long");
        timeline.seek(position(size.retraces)).unwrap();
        timeline
    });
    for (name, with_music) in [("picture", false), ("picture and music", true)] {
        criterion.bench_function(&format!("seek in ten minutes/{name}"), |bencher| {
            let (mut timeline, mut mixer) = (played.clone(), mixer(game));
            let mut random = fastrand::Rng::with_seed(1993);
            bencher.iter(|| {
                timeline.seek(position(random.u64(..size.retraces))).unwrap();
                if with_music {
                    mixer.restore(timeline.music());
                }
            });
        });
    }
}

/// Renders the start of the demo's theme. An element is a retrace, so real time is 70 a second.
fn fm_music(criterion: &mut Criterion, game: &Game, size: Size) {
    let mut timeline = timeline(game, "film");
    let step = |_| {
        timeline.step().unwrap();
        (timeline.commands().to_vec(), timeline.machine().clocks().pit)
    };
    let steps: Vec<_> = (0..size.retraces.min(2100)).map(step).collect();
    let mut group = criterion.benchmark_group("music");
    group.sample_size(10).sampling_mode(criterion::SamplingMode::Flat);
    group.throughput(Throughput::Elements(steps.len() as u64));
    group.bench_function("30 s of FM at 48 kHz", |bencher| {
        bencher.iter(|| {
            let (mut mixer, mut samples) = (mixer(game), Vec::new());
            for (commands, pit) in &steps {
                mixer.render(commands, *pit, &mut samples);
            }
            samples
        });
    });
    group.finish();
}
