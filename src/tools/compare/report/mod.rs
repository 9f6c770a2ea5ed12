//! The findings as one HTML page that needs no other file.

mod plots;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::findings::{Coverage, Findings, SceneFindings};
use super::image::Image;
use super::table::{HEADINGS, LEGEND};
use super::{CaptureComparison, Recording, Replay};
use crate::formats::{HEIGHT, WIDTH};
use crate::{Error, Result};

const STYLE: &str = include_str!("style.css");

impl CaptureComparison {
    pub(crate) fn report(&self, recording: &mut Recording) -> Result<String> {
        let mismatches = self.mismatches(recording)?;
        let unknown = self.unknown_scenes(recording)?;
        let findings = &self.findings;
        let title = format!("{} against {}", findings.program, file_names(findings));
        let page = html! {
            (DOCTYPE) html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) }
                    style { (PreEscaped(STYLE)) }
                }
                h1 { (title) }
                section.verdict.(if findings.agrees { "same" } else { "differs" }) {
                    @if let [verdict, reasons @ ..] = &findings.summary[..] {
                        p { (verdict) } ul { @for reason in reasons { li { (reason) } } }
                    }
                }
                h2 { "Timelines" } (PreEscaped(plots::timelines(findings)))
                h2 { "Drift" } (PreEscaped(plots::drift(findings)))
                h2 { "Scenes" } .scroll { (table(findings)) } p.note { (LEGEND) }
                @if !mismatches.0.is_empty() { h2 { "Mismatches" } (mismatches) }
                @if !unknown.0.is_empty() { h2 { "Unknown scenes" } .figures { (unknown) } }
            }
        };
        Ok(page.into_string())
    }

    fn unknown_scenes(&self, recording: &mut Recording) -> Result<Markup> {
        Ok(html! {
            @for scene in &self.findings.unknown_scenes {
                @if let Some(theirs) = recording.frame(scene.frame)? {
                    @let place = scene.after.as_ref().map_or("At the start".into(), |node| format!("After {node}"));
                    (figure(theirs, &format!("{place}, for {} retraces: frame {}", scene.retraces, scene.frame))?)
                }
            }
        })
    }

    fn mismatches(&self, recording: &mut Recording) -> Result<Markup> {
        let (mut replay, fidelity) = (Replay(self.playback.clone()), self.findings.capture.colour);
        Ok(html! {
            @for (number, scene) in self.findings.scenes.iter().enumerate() {
                @if let Some(difference) = scene.difference {
                    @let clearest = difference.clearest;
                    @let frame = replay.at(clearest.retrace)?.frame();
                    @let ours = Image::of(frame.pixels(), frame.dac(), fidelity);
                    section id={ "mismatch-" (number) } {
                        h3 { (scene.node) " " span { (scene.title) } }
                        p { "The " (difference) ", for " (difference.retraces) " retraces." }
                        .figures {
                            (figure(&ours, &format!("Ours, retrace {}", clearest.retrace))?)
                            @if let Some(theirs) = recording.frame(clearest.frame)? {
                                (figure(theirs, &format!("Captured, frame {}", clearest.frame))?)
                                (figure(&ours.difference(theirs, fidelity), "Difference")?)
                            }
                        }
                    }
                }
            }
        })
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

fn figure(image: &Image, caption: &str) -> Result<Markup> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_filter(png::Filter::NoFilter);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&image.to_rgba()))
        .map_err(Error::refused)?;
    let data = format!("data:image/png;base64,{}", STANDARD.encode(file));
    Ok(html! { figure { img alt=(caption) src=(data); figcaption { (caption) } } })
}

fn table(findings: &Findings) -> Markup {
    html! { table {
        tr { @for heading in HEADINGS { th { (heading.trim_start_matches('>')) } } }
        @for (number, scene) in findings.scenes.iter().enumerate() {
            @let [node, figures @ .., result] = scene.cells();
            tr id={ "scene-" (number) } class=(class(scene)) {
                td { (node) " " span { (scene.title) } }
                @for figure in figures { td { (figure) } }
                td { @if scene.differs { a href={ "#mismatch-" (number) } { (result) } } @else { (result) } }
            }
        }
    } }
}

/// The style of a scene, by the worst that was found in it.
fn class(scene: &SceneFindings) -> &'static str {
    match scene.coverage {
        _ if scene.differs => "differs",
        _ if scene.timing_differs || scene.pace_differs => "timing",
        Coverage::Skipped => "skipped",
        Coverage::Outside => "absent",
        Coverage::Whole | Coverage::Partial => "same",
    }
}
