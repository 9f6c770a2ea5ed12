//! The running scene as it looks once it has faded in, since a step lands where it is still black.

use egui::{ColorImage, TextureHandle, TextureOptions, Ui, vec2};

use crate::engine::machine::{Machine, Node, Phase};
use crate::formats::{HEIGHT, WIDTH};

#[derive(Default)]
pub(super) struct ScenePreview(Option<((Node, u64), TextureHandle)>);

impl ScenePreview {
    pub(super) fn ui(&mut self, ui: &mut Ui, machine: &Machine) {
        ui.label("Scene");
        let size = vec2(170.0, 128.0);
        if machine.scene().is_none() && machine.menu().is_none() {
            ui.allocate_space(size);
            return;
        }
        let showing = (machine.innermost().node(), machine.scenes_started());
        self.0.take_if(|(shown, _)| *shown != showing);
        let (_, texture) = self.0.get_or_insert_with(|| {
            (showing, ui.ctx().load_texture("scene", lit(machine.clone()), TextureOptions::LINEAR))
        });
        ui.add(egui::Image::new((texture.id(), size)).alt_text("The scene, faded in"));
    }
}

fn lit(mut machine: Machine) -> ColorImage {
    while machine.phase() == Phase::FadeIn && machine.advance().is_ok() {}
    let mut pixels = *machine.frame().pixels();
    if let Some(scene) = machine.scene() {
        scene.draw_caption(scene.total(), &mut pixels);
    }
    let colours = machine.frame().source_palette().rgb8();
    let rgb: Vec<_> = pixels.iter().flat_map(|&index| colours[usize::from(index)]).collect();
    ColorImage::from_rgb([WIDTH, HEIGHT], &rgb)
}
