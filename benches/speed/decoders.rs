//! Each decoder beside a plain memory copy of its output.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use retrace::formats::{Animation, HEIGHT, PIXELS, Screen, WIDTH, lz, ra, sprites};

use crate::formats::zmbv;
use crate::games::{blocks, demo_resource, test_data};

pub fn bench(criterion: &mut Criterion) {
    let screen = demo_resource("iff\\raw\\choices.lbm");
    let packed = ra::pack(&screen);
    beside_copy(criterion, "ra", screen.len(), || ra::unpack(&packed).unwrap());
    beside_copy(criterion, "screen", PIXELS, || Screen::parse(black_box(&screen)).unwrap());

    let bank = std::fs::read(test_data("formats/picture/bank.spr")).unwrap();
    let pixels = sprites::parse(&bank).unwrap().iter().map(|sprite| sprite.pixels.len()).sum();
    beside_copy(criterion, "sprites", pixels, || sprites::parse(&bank).unwrap());

    // The busiest of the demo's animations: nearly the whole picture moves in every frame.
    let file = demo_resource("anim\\canyon.256");
    let blocks = blocks(&file);
    let unpack = || blocks.iter().map(|block| lz::unpack(&block[4..]).unwrap().len()).sum();
    beside_copy(criterion, "lz", unpack(), unpack);

    let animation = Animation::parse(&file).unwrap();
    let mut picture = Box::new([0; PIXELS]);
    beside_copy(criterion, "deltas", animation.declared() * PIXELS, || {
        (0..animation.declared()).for_each(|frame| animation.apply(frame, black_box(&mut picture)));
    });

    let chunks = as_zmbv(&animation);
    let mut decoder = zmbv::Decoder::new(WIDTH, HEIGHT).unwrap();
    beside_copy(criterion, "zmbv", chunks.len() * PIXELS, || {
        chunks.iter().filter(|chunk| decoder.decode(chunk).unwrap()).count()
    });
}

fn beside_copy<T>(
    criterion: &mut Criterion,
    name: &str,
    bytes: usize,
    mut decode: impl FnMut() -> T,
) {
    let mut group = criterion.benchmark_group(format!("decoders/{name}"));
    group.throughput(Throughput::Bytes(bytes as u64));
    group.bench_function("decode", |bencher| bencher.iter(&mut decode));
    let (source, mut copy) = (vec![1_u8; bytes], vec![2_u8; bytes]);
    group.bench_function("copy", |bencher| {
        bencher.iter(|| black_box(&mut copy).copy_from_slice(black_box(&source)));
    });
    group.finish();
}

fn as_zmbv(animation: &Animation) -> Vec<Vec<u8>> {
    let mut encoder = zmbv::Encoder::new(WIDTH, HEIGHT, zmbv::PixelFormat::Indexed);
    let mut picture = Box::new([0; PIXELS]);
    let chunk = |frame| {
        animation.apply(frame, &mut picture);
        encoder.encode(&picture[..], animation.palette().levels()).unwrap().to_vec()
    };
    (0..animation.declared()).map(chunk).collect()
}
