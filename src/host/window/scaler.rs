//! The pass that draws the framebuffer on the surface. The one in `pixels` has square pixels only.

use egui::Rect;
use pixels::wgpu::{self, util::DeviceExt};

use crate::ui::picture::Filter;

pub(super) struct Scaler {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    placement: wgpu::Buffer,
    pub(super) filter: Filter,
}

impl Scaler {
    /// A pass for the framebuffer that `pixels` has now.
    pub(super) fn new(pixels: &pixels::Pixels, filter: Filter) -> Self {
        let device = pixels.device();
        let pipeline = pipeline(device, filter, pixels.render_texture_format());
        let placement = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("placement"),
            contents: &[0; size_of::<[f32; 4]>()],
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
        });
        let framebuffer = pixels.texture().create_view(&Default::default());
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("picture"),
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry {
                    binding: 0,
                    resource: wgpu::BindingResource::TextureView(&framebuffer),
                },
                wgpu::BindGroupEntry { binding: 1, resource: placement.as_entire_binding() },
            ],
        });
        Self { pipeline, bindings, placement, filter }
    }

    /// Draws the picture in `area`, which is in the surface's pixels and inside it.
    pub(super) fn draw(&self, queue: &wgpu::Queue, pass: &mut wgpu::RenderPass, area: Rect) {
        let placement = [area.left(), area.top(), area.width(), area.height()];
        queue.write_buffer(&self.placement, 0, placement.map(f32::to_ne_bytes).as_flattened());
        pass.set_viewport(area.left(), area.top(), area.width(), area.height(), 0.0, 1.0);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn pipeline(
    device: &wgpu::Device,
    filter: Filter,
    format: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    let shade = match filter {
        Filter::Sharp => include_str!("../../../shaders/sharp.wgsl"),
        Filter::Nearest => include_str!("../../../shaders/nearest.wgsl"),
        Filter::Crt => include_str!("../../../shaders/crt.wgsl"),
    };
    let source = [include_str!("../../../shaders/picture.wgsl"), shade].concat();
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("picture"),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("picture"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("vertex"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("fragment"),
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview: None,
        cache: None,
    })
}
