// No blending at all, so pixels are uneven unless the scale is a whole number.
fn shade(centre: vec2<f32>, footprint: vec2<f32>) -> vec3<f32> {
    return texel(centre);
}
