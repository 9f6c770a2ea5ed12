//! The findings as one HTML page that needs no other file.

mod plots;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use html_escape::encode_safe as escape;

use super::findings::{Coverage, Difference, Findings, SceneFindings};
use super::image::Image;
use super::table::{HEADINGS, LEGEND};
use super::{Comparison, Replay};
use crate::formats::{HEIGHT, WIDTH};
use crate::{Error, Result};

const STYLE: &str = include_str!("style.css");

impl Comparison {
    pub(crate) fn report(&mut self) -> Result<String> {
        let mismatches = self.mismatches()?;
        let findings = &self.findings;
        let title = format!("{} against {}", findings.program, file_names(findings));
        let title = escape(&title);
        let (verdict, reasons) =
            findings.summary.split_first().map_or(("", &[][..]), |(first, rest)| (first, rest));
        let reasons: String =
            reasons.iter().map(|reason| format!("<li>{}</li>", escape(reason))).collect();
        Ok(format!(
            r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<h1>{title}</h1>
<section class="verdict {class}"><p>{verdict}</p><ul>{reasons}</ul></section>
<h2>Timelines</h2>
{timelines}
<h2>Drift</h2>
{drift}
<h2>Scenes</h2>
<div class="scroll">{table}</div>
<p class="note">{legend}</p>
{mismatches}
</body>
</html>
"#,
            class = if findings.agrees { "same" } else { "differs" },
            verdict = escape(verdict),
            timelines = plots::timelines(findings),
            drift = plots::drift(findings),
            table = table(findings),
            legend = escape(LEGEND),
        ))
    }

    fn mismatches(&mut self) -> Result<String> {
        let mut replay = Replay(self.playback.clone());
        let (fidelity, mut html) = (self.findings.capture.colour, String::new());
        for (number, scene) in self.findings.scenes.iter().enumerate() {
            let Some(difference) = scene.difference else { continue };
            let frame = replay.at(difference.clearest.retrace)?.frame();
            let ours = Image::of(frame.pixels(), frame.dac(), fidelity);
            let mut figures =
                figure(&ours, &format!("Ours, retrace {}", difference.clearest.retrace))?;
            if let Some(theirs) = self.reference.frame(difference.clearest.frame)? {
                figures +=
                    &figure(theirs, &format!("Captured, frame {}", difference.clearest.frame))?;
                figures += &figure(&ours.difference(theirs, fidelity), "Difference")?;
            }
            html += &mismatch(number, scene, difference, &figures);
        }
        Ok(if html.is_empty() { html } else { format!("<h2>Mismatches</h2>\n{html}") })
    }
}

/// Without their folders, which are nobody's business once the report is passed on.
fn file_names(findings: &Findings) -> String {
    let names =
        findings.capture.files.iter().map(|file| {
            std::path::Path::new(file).file_name().unwrap_or_default().to_string_lossy()
        });
    names.collect::<Vec<_>>().join(", ")
}

fn mismatch(number: usize, scene: &SceneFindings, difference: Difference, figures: &str) -> String {
    format!(
        "<section id=\"mismatch-{number}\"><h3>{} <span>{}</span></h3>\
         <p>The {}, for {} retraces.</p><div class=\"figures\">{figures}</div></section>\n",
        escape(&scene.node),
        escape(&scene.title),
        difference,
        difference.retraces,
    )
}

fn figure(image: &Image, caption: &str) -> Result<String> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_filter(png::Filter::NoFilter);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&image.to_rgba()))
        .map_err(Error::refused)?;
    let data = STANDARD.encode(file);
    Ok(format!(
        "<figure><img alt=\"{caption}\" src=\"data:image/png;base64,{data}\"><figcaption>{caption}</figcaption></figure>"
    ))
}

fn table(findings: &Findings) -> String {
    let row = |(number, scene): (usize, &SceneFindings)| {
        let mut cells = scene.cells().map(|cell| escape(&cell).into_owned());
        let [node, .., result] = &mut cells;
        *node += &format!(" <span>{}</span>", escape(&scene.title));
        if scene.differs {
            *result = format!("<a href=\"#mismatch-{number}\">{result}</a>");
        }
        format!(
            "<tr id=\"scene-{number}\" class=\"{}\"><td>{}</td></tr>\n",
            class(scene),
            cells.join("</td><td>")
        )
    };
    let rows: String = findings.scenes.iter().enumerate().map(row).collect();
    format!("<table>\n<tr><th>{}</th></tr>\n{rows}</table>", HEADINGS.join("</th><th>"))
}

/// The style of a scene, by the worst that was found in it.
fn class(scene: &SceneFindings) -> &'static str {
    match scene.coverage {
        _ if scene.differs => "differs",
        _ if scene.timing_differs => "timing",
        Coverage::Skipped => "skipped",
        Coverage::Outside => "absent",
        Coverage::Whole | Coverage::Partial => "same",
    }
}
