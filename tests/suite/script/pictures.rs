//! What `build` makes of pictures that have been through an editor.

use retrace::formats::{HEIGHT, PIXELS, WIDTH, png as indexed};
use retrace::{Game, script};

use super::{BLACK, RED, Sources, WHITE, halves};

const AMBER: [u8; 3] = [255, 190, 0];
const SCENE: &str = "still sky\ncaption colour 9 shadow \"HI\"";

fn true_colour(colour: impl Fn(usize) -> [u8; 3]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    let samples: Vec<_> = (0..PIXELS).flat_map(colour).collect();
    encoder.write_header().unwrap().write_image_data(&samples).unwrap();
    file
}

fn gradient(at: usize) -> [u8; 3] {
    [(at % WIDTH * 255 / WIDTH) as u8, (at / WIDTH) as u8, 0]
}

fn red_and_white(at: usize) -> [u8; 3] {
    if at % WIDTH < WIDTH / 2 { RED } else { WHITE }
}

/// Red and white halves, in a palette where they have these places and the caption's colour has that.
fn with_palette([red, white, caption]: [usize; 3], caption_colour: [u8; 3]) -> Vec<u8> {
    let mut colours = [BLACK; 10];
    (colours[red], colours[white], colours[caption]) = (RED, WHITE, caption_colour);
    let index = |at| if red_and_white(at) == RED { red as u8 } else { white as u8 };
    indexed::write(WIDTH, HEIGHT, &Vec::from_iter((0..PIXELS).map(index)), &colours, None).unwrap()
}

/// The palette of `sky`, what it shows, and the build's warnings.
fn build(sources: &Sources, base: Option<&Game>) -> ([[u8; 3]; 256], Vec<[u8; 3]>, String) {
    let built = script::build(&sources.folder(), base).unwrap();
    let sky = Game::from_files("built", built.files).unwrap().screen("iff\\raw\\sky.lbm").unwrap();
    let colours = sky.palette.rgb8();
    let shown = sky.pixels.iter().map(|&index| colours[usize::from(index)]).collect();
    (colours, shown, built.warnings.concat())
}

fn base() -> Game {
    Sources::of(SCENE).with("sky.png", with_palette([1, 2, 9], AMBER)).open()
}

fn worst_error(shown: &[[u8; 3]], meant: impl Fn(usize) -> [u8; 3]) -> u8 {
    let pairs = shown.iter().enumerate().flat_map(|(at, shown)| shown.iter().zip(meant(at)));
    pairs.map(|(shown, meant)| shown.abs_diff(meant)).max().unwrap()
}

#[test]
fn a_caption_keeps_its_colour_whatever_an_editor_does_to_the_palette() {
    let base = base();
    let reordered = with_palette([9, 0, 3], AMBER);
    for file in [reordered, halves([RED, WHITE], None), true_colour(red_and_white)] {
        let (colours, shown, said) = build(&Sources::new().with("sky.png", file), Some(&base));
        assert_eq!([colours[0], colours[9]], [BLACK, AMBER]);
        assert_eq!(worst_error(&shown, red_and_white), 0);
        assert!(said.contains("looks the same") && said.contains("9 is kept as #ffbe00"), "{said}");
    }
}

#[test]
fn a_colour_that_was_changed_in_place_is_meant() {
    let sources = Sources::new().with("sky.png", with_palette([1, 2, 9], WHITE));
    let (colours, _, said) = build(&sources, Some(&base()));
    assert_eq!((colours[9], &*said), (WHITE, ""));
}

#[test]
fn true_colour_is_quantised_around_the_captions_colour() {
    let sources = Sources::of(SCENE).with("sky.png", true_colour(gradient));
    for (base, caption) in [(Some(base()), AMBER), (None, WHITE)] {
        let (colours, shown, said) = build(&sources, base.as_ref());
        assert_eq!([colours[0], colours[9]], [BLACK, caption]);
        // 256 cells over 256 × 200 values are about 14 wide.
        assert!(worst_error(&shown, gradient) <= 14);
        assert!(said.contains("sky.png: its 3200 colours were reduced to 256"), "{said}");
    }
}

#[test]
fn frames_are_quantised_together() {
    let blue = |at| [0, 0, gradient(at)[0]];
    let sources = Sources::of("anim jet")
        .with("jet/1.png", true_colour(gradient))
        .with("jet/2.png", true_colour(blue));
    let files = script::build(&sources.folder(), None).unwrap().files;
    let jet = Game::from_files("built", files).unwrap().animation("anim\\jet.256").unwrap();
    let (colours, mut pixels) = (jet.palette().rgb8(), [0; PIXELS]);
    (0..2).for_each(|frame| jet.apply(frame, &mut pixels));
    assert!(worst_error(&pixels.map(|index| colours[usize::from(index)]), blue) <= 20);
}
