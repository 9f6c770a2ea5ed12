//! Timed text: SubRip and WebVTT captions, and chapters for FFmpeg.

use std::ops::Range;

/// A caption or a chapter's title.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Cue {
    pub(super) milliseconds: Range<u64>,
    pub(super) text: String,
}

/// It shows as nothing, and keeps a player from reading the characters around it as markup.
const WORD_JOINER: char = '\u{2060}';

pub(super) fn srt(cues: &[Cue]) -> String {
    let block = |(cue, number): (&Cue, u64)| {
        // SubRip has no escapes.
        let text = cue.text.replace("-->", &format!("--{WORD_JOINER}>"));
        let text = ['<', '{', '\\']
            .iter()
            .fold(text, |text, &c| text.replace(c, &format!("{c}{WORD_JOINER}")));
        format!("{number}\n{}\n{text}\n\n", period(cue, ','))
    };
    cues.iter().zip(1..).map(block).collect()
}

pub(super) fn vtt(cues: &[Cue]) -> String {
    let block = |cue: &Cue| {
        // Players built on FFmpeg take `\N` for a line break, and WebVTT has no escape that helps.
        let text = html_escape::encode_text(&cue.text).replace('\\', &format!("\\{WORD_JOINER}"));
        format!("{}\n{text}\n\n", period(cue, '.'))
    };
    format!("WEBVTT\n\n{}", cues.iter().map(block).collect::<String>())
}

/// FFmpeg's metadata file.
pub(super) fn chapters(cues: &[Cue]) -> String {
    let block = |Cue { milliseconds: Range { start, end }, text }: &Cue| {
        let title = ['\\', '=', ';', '#']
            .iter()
            .fold(text.replace('\n', " "), |text, &c| text.replace(c, &format!("\\{c}")));
        // The space keeps a final backslash from joining the next line, which FFmpeg does even to an escaped one.
        let guard = if title.ends_with('\\') { " " } else { "" };
        format!("[CHAPTER]\nTIMEBASE=1/1000\nSTART={start}\nEND={end}\ntitle={title}{guard}\n")
    };
    format!(";FFMETADATA1\n{}", cues.iter().map(block).collect::<String>())
}

fn period(cue: &Cue, point: char) -> String {
    let time = |ms: u64| {
        format!(
            "{:02}:{:02}:{:02}{point}{:03}",
            ms / 3_600_000,
            ms / 60_000 % 60,
            ms / 1000 % 60,
            ms % 1000
        )
    };
    format!("{} --> {}", time(cue.milliseconds.start), time(cue.milliseconds.end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::text::plain_text;

    #[test]
    fn a_games_text_is_never_markup() {
        let text = plain_text("<I>A=1 & B\n \n\t--> C\x1b");
        let cues = [Cue { milliseconds: 1500..3_723_004, text }];
        assert_eq!(
            srt(&cues),
            "1\n00:00:01,500 --> 01:02:03,004\n<\u{2060}I>A=1 & B\n--\u{2060}> C\n\n"
        );
        assert_eq!(
            vtt(&cues),
            "WEBVTT\n\n00:00:01.500 --> 01:02:03.004\n&lt;I&gt;A=1 &amp; B\n--&gt; C\n\n"
        );
        assert!(chapters(&cues).ends_with("START=1500\nEND=3723004\ntitle=<I>A\\=1 & B --> C\n"));
    }
}
