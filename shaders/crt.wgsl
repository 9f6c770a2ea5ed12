// A VGA monitor. It drew each of the 200 rows twice, so it has 400 fine lines, not the wide gaps of a television.

const PI: f32 = 3.14159265;
const SCANS_PER_ROW: f32 = 2.0;
// The width of the beam's spot, in texels.
const SPOT: f32 = 0.6;

fn shade(centre: vec2<f32>, footprint: vec2<f32>) -> vec3<f32> {
    // With under two display pixels to a line, the lines would only make moiré.
    let lines_per_pixel = footprint.y * SCANS_PER_ROW;
    let strength = smoothstep(1.9, 2.6, 1.0 / lines_per_pixel);

    let spot = max(footprint.x, SPOT * strength);
    let light = box_mean(centre, vec2<f32>(spot, footprint.y));

    // The beam's profile, averaged over the pixel. Its mean is zero, so the picture keeps its brightness.
    let blur = sin(PI * lines_per_pixel) / (PI * lines_per_pixel);
    let profile = -cos(2.0 * PI * fract(centre.y * SCANS_PER_ROW)) * blur;
    // A bright beam is wider and fills its gaps. That also keeps the peaks from clipping.
    let depth = min(vec3<f32>(0.7), (1.0 - light) / max(light, vec3<f32>(0.001)) + 0.15);
    return light * (1.0 + strength * depth * profile);
}
