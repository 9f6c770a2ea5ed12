//! The report's two drawings, in SVG.

use html_escape::encode_safe as escape;

use super::class;
use crate::tools::compare::findings::{Findings, SceneFindings};

const WIDTH: f64 = 1100.0;
const LEFT: f64 = 70.0;
const RIGHT: f64 = WIDTH - 20.0;

/// A range of values laid along an axis.
#[derive(Clone, Copy)]
struct Scale {
    values: [f64; 2],
    pixels: [f64; 2],
}

impl Scale {
    fn at(self, value: f64) -> f64 {
        let ([low, high], [start, end]) = (self.values, self.pixels);
        start + (value - low) / (high - low) * (end - start)
    }

    /// Round values, each a multiple of `unit` and given in it, of which there are at most about `most`.
    fn ticks(self, unit: f64, most: f64) -> impl Iterator<Item = i64> {
        let [low, high] = self.values.map(|value| value / unit);
        let mut steps = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
        let step = steps.find(|&step| (high - low) / step as f64 <= most).unwrap_or(i64::MAX);
        ((low / step as f64).ceil() as i64..=(high / step as f64).floor() as i64)
            .map(move |tick| tick * step)
    }
}

fn time_scale(retraces: usize) -> Scale {
    Scale { values: [0.0, retraces.max(1) as f64], pixels: [LEFT, RIGHT] }
}

fn our_length(findings: &Findings) -> usize {
    findings.scenes.last().map_or(0, |last| last.retrace as usize + last.expected.total())
}

fn time_axis(time: Scale, hertz: f64, top: f64, bottom: f64) -> String {
    let tick = |seconds: i64| {
        let (x, y) = (time.at(seconds as f64 * hertz), bottom + 16.0);
        format!(
            r#"<path class="grid" d="M{x:.1} {top}V{bottom}"/><text x="{x:.1}" y="{y}" text-anchor="middle">{seconds} s</text>"#
        )
    };
    time.ticks(hertz, 12.0).map(tick).collect()
}

fn drawing(height: f64, label: &str, body: &str, key: &[(&str, &str)]) -> String {
    let key: String = key
        .iter()
        .map(|(class, meaning)| format!(r#"<li class="{class}">{meaning}</li>"#))
        .collect();
    format!(
        r#"<svg viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{label}">{body}</svg><ul class="key">{key}</ul>"#
    )
}

/// Our scenes above and the captured ones below, each joined to its counterpart.
pub(super) fn timelines(findings: &Findings) -> String {
    let time = time_scale(our_length(findings).max(findings.capture.retraces));
    let extent = |start: usize, length: usize| {
        [start, start + length].map(|retrace| time.at(retrace as f64))
    };
    let bar = |[left, right]: [f64; 2], y: u32, class: &str| {
        format!(
            r#"<rect class="{class}" x="{left:.1}" y="{y}" width="{:.1}" height="28"/>"#,
            (right - left).max(0.5)
        )
    };
    let scene = |(number, scene): (usize, &SceneFindings)| {
        let ours @ [our_left, our_right] = extent(scene.retrace as usize, scene.expected.total());
        let mut shapes = bar(ours, 6, "bar");
        if let (Some(start), Some(captured)) = (scene.start, scene.captured) {
            let theirs @ [left, right] = extent(start, captured.total());
            shapes += &format!(
                r#"<path class="link" d="M{our_left:.1} 34H{our_right:.1}L{right:.1} 84H{left:.1}Z"/>"#
            );
            shapes += &bar(theirs, 84, "bar");
        }
        let tip = format!("{} {}: {}", scene.node, scene.title, scene.result());
        format!(
            r##"<a href="#scene-{number}" class="{}"><title>{}</title>{shapes}</a>"##,
            class(scene),
            escape(&tip)
        )
    };
    let mut body = time_axis(time, findings.hertz, 0.0, 118.0);
    body += r#"<text x="0" y="25">Ours</text><text x="0" y="103">Captured</text>"#;
    body += &bar(extent(0, findings.capture.retraces), 84, "pause");
    body.extend(findings.scenes.iter().enumerate().map(scene));
    for unknown in &findings.unknown_scenes {
        let shape = bar(extent(unknown.start, unknown.retraces), 84, "bar");
        body += &format!(r#"<g class="differs"><title>An unknown scene</title>{shape}</g>"#);
    }
    let key = [
        ("same", "same"),
        ("timing", "another length"),
        ("differs", "another picture"),
        ("skipped", "skipped"),
        ("absent", "not captured"),
        ("pause", "loading, lead-in or lead-out"),
    ];
    drawing(140.0, "The two timelines", &body, &key)
}

/// How far the capture has fallen behind since its first scene: by loading, and by its scenes' own lengths.
pub(super) fn drift(findings: &Findings) -> String {
    let (mut loading, mut drift) = (vec![], vec![]);
    let (mut loaded, mut drifted) = (0.0, 0.0);
    for scene in findings.scenes.iter().filter(|scene| scene.found) {
        let [start, end] =
            [0, scene.expected.total()].map(|length| scene.retrace as f64 + length as f64);
        loading.push((start, loaded));
        loaded += scene.pause.unwrap_or(0) as f64;
        loading.extend([(start, loaded), (end, loaded)]);
        drift.push((start, drifted));
        drifted += scene.drift.unwrap_or(0) as f64;
        drift.push((end, drifted));
    }
    let values = || loading.iter().chain(&drift).map(|&(_, value)| value);
    let margin = f64::from(findings.tolerance.clamp(1, 10));
    let range = [values().fold(0.0, f64::min) - margin, values().fold(0.0, f64::max) + margin];
    let (time, lag) =
        (time_scale(our_length(findings)), Scale { values: range, pixels: [230.0, 22.0] });

    let mut body = time_axis(time, findings.hertz, 22.0, 230.0)
        + r#"<text x="0" y="12">Retraces behind ours</text>"#;
    for tick in lag.ticks(1.0, 7.0) {
        let (x, y, class) =
            (LEFT - 8.0, lag.at(tick as f64), if tick == 0 { "zero" } else { "grid" });
        body += &format!(
            r#"<path class="{class}" d="M{LEFT} {y:.1}H{RIGHT}"/><text x="{x}" y="{y:.1}" dy="4" text-anchor="end">{tick}</text>"#
        );
    }
    for (class, points) in [("loading", &loading), ("timing", &drift)] {
        let points: String =
            points.iter().map(|&(x, y)| format!("{:.1},{:.1} ", time.at(x), lag.at(y))).collect();
        body += &format!(r#"<polyline class="{class}" points="{points}"/>"#);
    }
    drawing(
        252.0,
        "Drift over time",
        &body,
        &[("timing", "drift within scenes, summed"), ("loading", "loading pauses, summed")],
    )
}
