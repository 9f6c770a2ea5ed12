//! What recording does to a film: by FFmpeg, or imitated in memory, which is quicker.

use std::path::Path;
use std::process::Command;

use fastrand::Rng;

use crate::Result;
use crate::formats::WIDTH;
use crate::tools::compare::capture::{Capture, Fetched};
use crate::tools::compare::image::{Fidelity, Image};
use crate::tools::compare::tests::made::Shot;

#[derive(Clone, Copy)]
pub enum Wear {
    /// The fidelity, the least and the most retraces in a frame, and the number of times that it is blurred.
    Imitated(Fidelity, [f64; 2], usize),
    /// A graph of filters, and x264's constant rate factor.
    Filtered(&'static str, u8),
}

pub const IMITATED: [(&str, Wear); 6] = [
    ("lossless", Wear::Imitated(Fidelity::Exact, [1.0; 2], 0)),
    ("16 bits, frame skip", Wear::Imitated(Fidelity::Rgb565, [2.0; 2], 0)),
    ("noise, 60 fps", Wear::Imitated(Fidelity::Lossy, [70.086 / 60.0; 2], 0)),
    ("blur, 30 fps", Wear::Imitated(Fidelity::Lossy, [70.086 / 30.0; 2], 1)),
    ("more blur, 24 fps", Wear::Imitated(Fidelity::Lossy, [70.086 / 24.0; 2], 2)),
    ("blur, uneven frames", Wear::Imitated(Fidelity::Lossy, [1.2, 4.0], 1)),
];

pub const FILTERED: [(&str, Wear); 8] = [
    ("stretched to 640x480", Wear::Filtered("fps=50,scale=640:480:flags=bicubic", 20)),
    ("blurred 480p rip", Wear::Filtered("fps=30,scale=640:480,gblur=sigma=1.2", 26)),
    ("720x400", Wear::Filtered("fps=25,scale=720:400:flags=neighbor", 23)),
    ("bars", Wear::Filtered("fps=30,scale=480:360,pad=640:360:80:0", 23)),
    (
        "window, other footage",
        Wear::Filtered(
            "fps=30,scale=400:250,setsar=1[game];smptebars=s=560x340:r=30[desk];\
             [desk][game]overlay=102:58:shortest=1[window];testsrc2=s=560x340:r=30:d=0.7,split[a][b];\
             [a][window][b]concat=n=3",
            23,
        ),
    ),
    (
        "BT.709, undeclared",
        Wear::Filtered("fps=24,scale=480:300:out_color_matrix=bt709,format=yuv420p", 23),
    ),
    (
        "washed out",
        Wear::Filtered(
            "fps=30,format=rgb24,lutrgb=r=16+val*219/255:g=16+val*219/255:b=16+val*219/255,scale=480:360",
            23,
        ),
    ),
    (
        "variable frame rate",
        Wear::Filtered("fps=60,select='not(mod(n,3))+gt(random(0),0.7)',scale=480:360", 23),
    ),
];

pub fn filter(from: &Path, to: &Path, graph: &str, quality: u8) {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-i"]).arg(from).args(["-filter_complex", graph, "-vsync", "vfr"]);
    ffmpeg.args(["-pix_fmt", "yuv420p", "-preset", "superfast", "-crf", &quality.to_string()]);
    assert!(ffmpeg.arg(to).status().unwrap().success());
}

pub struct Imitation {
    shots: Vec<Shot>,
    /// The retrace of each frame, and of the end.
    times: Vec<usize>,
    fidelity: Fidelity,
    blur: usize,
    image: Image,
    /// The shot that `image` shows.
    shown: Option<usize>,
}

impl Imitation {
    pub fn new(
        shots: Vec<Shot>,
        fidelity: Fidelity,
        [least, most]: [f64; 2],
        blur: usize,
        random: &mut Rng,
    ) -> Self {
        let times = std::iter::successors(Some(0.0), |time| {
            Some(time + least + random.f64() * (most - least))
        });
        let times = times.map(|time| time as usize).take_while(|&time| time < shots.len());
        let times = times.chain([shots.len()]).collect();
        Self { shots, times, fidelity, blur, image: Image::black(), shown: None }
    }

    /// Works on whole pixels as words, since the tests may run unoptimised.
    fn wear(&mut self, mut random: Rng) {
        let mut words: Vec<_> =
            self.image.colours().iter().map(|&it| u32::from_le_bytes(it)).collect();
        for step in [1, WIDTH].repeat(self.blur) {
            let before = words.clone();
            for at in step..words.len() - step {
                let mean = |a: u32, b: u32| (a & b) + (((a ^ b) >> 1) & 0x7f7f7f);
                // The second mean rounds up, so that the two together keep the brightness.
                let sides = mean(before[at - step], before[at + step]);
                words[at] = (sides | before[at]) - (((sides ^ before[at]) >> 1) & 0x7f7f7f);
            }
        }
        for (colour, word) in self.image.colours_mut().iter_mut().zip(words) {
            *colour = (word ^ (random.u32(..) & 0x030303)).to_le_bytes();
        }
    }
}

impl Capture for Imitation {
    fn fidelity(&self) -> Fidelity {
        self.fidelity
    }

    fn length(&self) -> Option<u64> {
        None
    }

    fn retraces_per_frame(&self, frame: usize, _: f64) -> f64 {
        (self.times[frame + 1] - self.times[frame]) as f64
    }

    fn fetch(&mut self, frame: usize) -> Result<Fetched> {
        let Some(&[time, _]) = self.times.get(frame..frame + 2) else {
            return Ok(Fetched::PastEnd);
        };
        let shot = &self.shots[time];
        let last = self.shown.replace(time).map(|it| &self.shots[it]);
        if last.is_some_and(|last| last.pixels == shot.pixels && last.dac == shot.dac) {
            return Ok(Fetched::Same);
        }
        self.image = Image::of(shot.pixels[..].try_into().unwrap(), &shot.dac, self.fidelity);
        if self.fidelity == Fidelity::Lossy {
            self.wear(Rng::with_seed(time as u64));
        }
        Ok(Fetched::New)
    }

    fn image(&self) -> &Image {
        &self.image
    }

    fn loudness(&mut self, _: f64) -> Result<Vec<f32>> {
        Ok(Vec::new())
    }

    fn warnings(&self, _: f64) -> Vec<String> {
        Vec::new()
    }
}
