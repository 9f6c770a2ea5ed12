// What every filter shares. Each one is this file followed by its own, which defines `shade`.
// The framebuffer is an sRGB texture, so texels arrive as linear light and blend as light does.

struct Placement {
    // The picture's corner and size on the surface, in the display's pixels.
    origin: vec2<f32>,
    size: vec2<f32>,
}

@group(0) @binding(0) var framebuffer: texture_2d<f32>;
@group(0) @binding(1) var<uniform> placement: Placement;

fn texel(at: vec2<f32>) -> vec3<f32> {
    let last = vec2<i32>(textureDimensions(framebuffer)) - 1;
    return textureLoad(framebuffer, clamp(vec2<i32>(at), vec2<i32>(0), last), 0).rgb;
}

// The mean of the picture over a box around `centre`, in texels. A box inside one texel gives that
// texel exactly, and one across an edge gives each side its share, so that stripes keep their weight.
fn box_mean(centre: vec2<f32>, extent: vec2<f32>) -> vec3<f32> {
    let size = min(extent, vec2<f32>(1.0));
    let first = floor(centre - size / 2.0);
    let share = clamp((centre + size / 2.0 - (first + 1.0)) / size, vec2<f32>(0.0), vec2<f32>(1.0));
    // Rounding must not leak a neighbour into a pixel whose edge lies on a texel's.
    let second = round(share * 256.0) / 256.0;
    let top = mix(texel(first), texel(first + vec2<f32>(1.0, 0.0)), second.x);
    let bottom = mix(texel(first + vec2<f32>(0.0, 1.0)), texel(first + 1.0), second.x);
    return mix(top, bottom, second.y);
}

// One triangle that covers the viewport.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    let corner = vec2<f32>(f32(index & 1u), f32(index >> 1u));
    return vec4<f32>(corner * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let footprint = vec2<f32>(textureDimensions(framebuffer)) / placement.size;
    return vec4<f32>(shade((position.xy - placement.origin) * footprint, footprint), 1.0);
}
