// Even, sharp pixels at any size: only a display pixel that straddles an edge is blended.
// `centre` and `footprint` are that pixel's place and size in texels.
fn shade(centre: vec2<f32>, footprint: vec2<f32>) -> vec3<f32> {
    return box_mean(centre, footprint);
}
