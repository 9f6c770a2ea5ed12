//! A machine put away small: it names its resources instead of holding them, and its pixels are packed.

use std::cell::RefCell;
use std::io::{Read, Write};
use std::sync::Arc;

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::background::Background;
use super::frame::BLANK;
use super::{Machine, Runner};
use crate::Result;
use crate::formats::Pixels;
use crate::formats::picture::rows_to_planes;

#[derive(Clone)]
pub(crate) struct Snapshot {
    /// With a blank screen and background.
    machine: Machine,
    background: StoredBackground,
    /// The screen exclusive-or the background, which is zero but for a caption or a pointer.
    overlay: Packed,
}

#[derive(Clone)]
enum StoredBackground {
    Blank,
    Still {
        name: Arc<str>,
    },
    /// The picture depends on all earlier passes, so it is kept and not decoded again.
    Animated {
        name: Arc<str>,
        frame: usize,
        picture: Packed,
    },
}

impl Snapshot {
    pub(crate) fn of(machine: &Machine) -> Self {
        let mut machine = machine.clone();
        let background = machine.background_mut().map(std::mem::take).unwrap_or_default();
        let mut screen = std::mem::replace(&mut machine.world.frame.pixels, BLANK.clone());
        let picture = background.pixels();
        exclusive_or(Arc::make_mut(&mut screen), &picture);
        let background = match background {
            Background::Blank => StoredBackground::Blank,
            Background::Still { name, .. } => StoredBackground::Still { name },
            Background::Animated { name, frame, .. } => {
                StoredBackground::Animated { name, frame, picture: Packed::new(&picture) }
            }
        };
        Self { machine, background, overlay: Packed::new(&screen) }
    }

    /// Fails only if a resource that could be read before no longer can.
    pub(crate) fn restore(&self) -> Result<Machine> {
        let mut machine = self.machine.clone();
        let background = match &self.background {
            StoredBackground::Blank => Background::Blank,
            StoredBackground::Still { name } => Background::still(machine.game(), name)?,
            StoredBackground::Animated { name, frame, picture } => Background::Animated {
                name: name.clone(),
                animation: machine.game().animation(name)?,
                frame: *frame,
                planes: Arc::new(rows_to_planes(&picture.unpack())),
            },
        };
        let mut screen = self.overlay.unpack();
        exclusive_or(Arc::make_mut(&mut screen), &background.pixels());
        machine.world.frame.pixels = screen;
        if let Some(place) = machine.background_mut() {
            *place = background;
        }
        Ok(machine)
    }

    /// About how much memory it takes.
    pub(crate) fn weight(&self) -> usize {
        const VARIABLE: usize = 80;
        let picture = match &self.background {
            StoredBackground::Animated { picture, .. } => picture.0.len(),
            _ => 0,
        };
        let caption = self.machine.scene().and_then(|it| it.caption()).map_or(0, |it| it.weight());
        let variables = VARIABLE * self.machine.variables().iter().count();
        size_of::<Self>() + self.overlay.0.len() + picture + caption + variables
    }
}

impl Machine {
    fn background_mut(&mut self) -> Option<&mut Background> {
        match &mut self.runner {
            Runner::Scene(scene) => Some(&mut scene.background),
            Runner::Menu(menu) => Some(&mut menu.background),
            _ => None,
        }
    }
}

fn exclusive_or(pixels: &mut Pixels, other: &Pixels) {
    pixels.iter_mut().zip(other).for_each(|(pixel, other)| *pixel ^= other);
}

#[derive(Clone)]
struct Packed(Arc<[u8]>);

impl Packed {
    fn new(pixels: &Pixels) -> Self {
        thread_local! {
            /// A new one each time would leave a hole in the heap many times the size of its snapshot.
            static ENCODER: RefCell<DeflateEncoder<Vec<u8>>> =
                RefCell::new(DeflateEncoder::new(Vec::new(), Compression::fast()));
        }
        let packed = ENCODER.with_borrow_mut(|encoder| {
            encoder.write_all(pixels).and_then(|()| encoder.reset(Vec::new()))
        });
        Self(packed.expect("writing to memory cannot fail").into())
    }

    fn unpack(&self) -> Arc<Pixels> {
        let mut pixels = BLANK.clone();
        let unpacked =
            DeflateDecoder::new(&*self.0).read_exact(&mut Arc::make_mut(&mut pixels)[..]);
        unpacked.expect("this was packed from a whole screen");
        pixels
    }
}
