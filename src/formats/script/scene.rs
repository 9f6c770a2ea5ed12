//! Scenes and their captions, from text and to it.

use super::lex::{Line, Parsed, quote};
use super::names::{longest, spell};
use super::outline::StatementLines;
use super::{Mistake, closest};
use crate::formats::graph::{Alignment, Backdrop, Caption, Fade, Scene};

const CR_LF: &[u8] = b"\r\n";
const LF: &[u8] = b"\n";

const CAPTION_SETTINGS: &[&str] = &[
    "x", "y", "left", "centre", "right", "align", "style", "colour", "shadow", "reveal", "breaks",
];

/// Reads the rest of a statement that began with `still`, `anim` or `text`.
pub(super) fn read(keyword: &str, block: &mut StatementLines) -> Parsed<Scene> {
    let line = &mut block.head;
    let start = line.last;
    let mut name = || line.name(longest::RESOURCE);
    let (backdrop, fade, known): (_, _, &[_]) = match keyword {
        "still" => {
            (Backdrop::Still { name: name()? }, Fade::None, &["fade-in", "fade-out", "wait"])
        }
        "anim" => (
            Backdrop::Animation { name: name()?, delay: 0, until_end: false },
            Fade::None,
            &["fade-in", "fade-out", "delay", "until-end", "wait"],
        ),
        _ => (Backdrop::Blank { text_palette: false }, Fade::Short, &["palette", "wait"]),
    };
    let mut scene = Scene { backdrop, fade_in: fade, fade_out: fade, wait: 0, caption: None };
    read_settings(line, keyword, known, |setting, line| set(&mut scene, setting, line))?;
    scene.caption = read_caption(block)?;
    if keyword == "text" && scene.caption.is_none() {
        return Err(Mistake::new(start, "`text` needs a `caption` line after it"));
    }
    Ok(scene)
}

/// Hands each setting on a line to `set`, once it is known to be in its place.
fn read_settings(
    line: &mut Line,
    owner: &str,
    known: &[&str],
    mut set: impl FnMut(&str, &mut Line) -> Parsed<()>,
) -> Parsed<()> {
    let mut seen = Vec::new();
    while let Some(word) = line.word() {
        let word = word.replace("center", "centre").replace("color", "colour");
        if !known.contains(&word.as_str()) {
            return Err(line
                .mistake(format_args!("`{owner}` has no setting `{word}`"))
                .with_hint(format_args!("its settings are {}", known.join(", ")))
                .suggesting(closest(&word, known.iter().copied())));
        }
        if seen.contains(&word) {
            return Err(line.mistake(format_args!("`{word}` is given twice")));
        }
        line.take("=");
        set(&word, line)?;
        seen.push(word);
    }
    Ok(())
}

fn set(scene: &mut Scene, setting: &str, line: &mut Line) -> Parsed<()> {
    let fades = [("40", Fade::Short), ("80", Fade::Long), ("0", Fade::None)];
    match (setting, &mut scene.backdrop) {
        ("fade-in", _) => scene.fade_in = line.choice(&fades)?,
        ("fade-out", _) => scene.fade_out = line.choice(&fades)?,
        ("delay", Backdrop::Animation { delay, .. }) => *delay = line.u16()?,
        ("until-end", Backdrop::Animation { until_end, .. }) => *until_end = true,
        ("palette", Backdrop::Blank { text_palette }) => {
            *text_palette = line.choice(&[("text", true), ("standard", false)])?;
        }
        _ => scene.wait = line.i16()?,
    }
    Ok(())
}

fn read_caption(block: &mut StatementLines) -> Parsed<Option<Caption>> {
    let Some(line) = &mut block.caption else { return Ok(None) };
    let (start, mut caption, mut line_break) = (line.last, Caption::default(), CR_LF);
    read_settings(line, "caption", CAPTION_SETTINGS, |setting, line| {
        match setting {
            "x" => caption.x = line.i16()?,
            "y" => caption.y = line.i16()?,
            "left" => caption.alignment = Alignment::Left,
            "centre" => caption.alignment = Alignment::Centred,
            "right" => caption.alignment = Alignment::Right,
            "align" => caption.alignment = Alignment::Unknown(line.number_in(3..=255)? as u8),
            "style" => caption.style = line.u8()?,
            "colour" => caption.colour = line.u8()?,
            "shadow" => caption.shadow = true,
            "reveal" => caption.reveal = true,
            _ => line_break = line.choice(&[("crlf", CR_LF), ("lf", LF)])?,
        }
        Ok(())
    })?;
    if let Some(first) = line.quoted() {
        block.text.insert(0, (first, line.last));
    }
    line.end()?;
    let lines: Vec<_> = block.text.iter().map(|text| text.0.as_slice()).collect();
    caption.text = lines.join(line_break);
    if caption.text.len() > u16::MAX.into() {
        return Err(Mistake::new(start, "this caption is past the limit of 65535 characters"));
    }
    Ok(Some(caption))
}

/// A scene's first line.
pub(super) fn head(scene: &Scene) -> String {
    let fades = [("fade-in", scene.fade_in), ("fade-out", scene.fade_out)].into_iter();
    let fades = fades.filter(|fade| fade.1 != Fade::None);
    let fades: String = fades.map(|(word, fade)| format!(" {word} {}", fade.steps())).collect();
    let settings = match &scene.backdrop {
        Backdrop::Still { name } => format!("still {}{fades}", spell(name)),
        Backdrop::Animation { name, delay, until_end } => {
            format!("anim {}{fades} delay {delay}{}", spell(name), flag(*until_end, " until-end"))
        }
        Backdrop::Blank { text_palette: true } => "text palette text".into(),
        Backdrop::Blank { text_palette: false } => "text palette standard".into(),
    };
    format!("{settings} wait {}", scene.wait)
}

/// A caption's lines, each after a line break and indented below its scene.
pub(super) fn caption_lines(caption: &Caption) -> String {
    let Caption { x, y, style, colour, text, .. } = caption;
    let alignment = match caption.alignment {
        Alignment::Left => "left".into(),
        Alignment::Centred => "centre".into(),
        Alignment::Right => "right".into(),
        Alignment::Unknown(code) => format!("align {code}"),
    };
    let bare_lf = text.contains(&b'\n') && !text.windows(2).any(|pair| pair == CR_LF);
    let mut lines = format!(
        "\n    caption x {x} y {y} {alignment} style {style} colour {colour}{}{}{}",
        flag(caption.shadow, " shadow"),
        flag(caption.reveal, " reveal"),
        flag(bare_lf, " breaks lf"),
    );
    if !text.is_empty() {
        for line in split(text, if bare_lf { LF } else { CR_LF }) {
            lines += &format!("\n        {}", quote(line));
        }
    }
    lines
}

fn split<'a>(mut text: &'a [u8], line_break: &[u8]) -> Vec<&'a [u8]> {
    let mut lines = Vec::new();
    while let Some(end) = text.windows(line_break.len()).position(|bytes| bytes == line_break) {
        lines.push(&text[..end]);
        text = &text[end + line_break.len()..];
    }
    lines.push(text);
    lines
}

fn flag(is_set: bool, word: &str) -> &str {
    if is_set { word } else { "" }
}
