//! Which of the installed FFmpeg's encoders make each kind of video. Builds differ in what they have.

use std::sync::OnceLock;

use super::ffmpeg;

/// The video files that FFmpeg writes for us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Container {
    Mp4,
    Matroska,
    WebM,
}

/// An encoder's name, and then its options.
type EncoderArguments = &'static str;

/// With frames of uneven length, B-frames would give an MP4 a wrong duration.
/// Leaving out the finer analyses saves a sixth of the time, and on the demo loses no fidelity.
const X264: EncoderArguments =
    "libx264 -preset superfast -crf 18 -bf 0 -x264-params subme=0:weightp=0:scenecut=0:aq-mode=0";
const OPEN_H264: EncoderArguments = "libopenh264 -b:v 12M";
const VP9: EncoderArguments = "libvpx-vp9 -deadline realtime -cpu-used 7 -row-mt 1 -crf 24 -b:v 0";
const VP8: EncoderArguments = "libvpx -deadline realtime -cpu-used 7 -crf 8 -b:v 12M";
const MPEG4: EncoderArguments = "mpeg4 -q:v 2";

impl Container {
    /// FFmpeg's arguments for it, or what is lacking.
    pub(super) fn arguments(self) -> Result<Vec<&'static str>, String> {
        let installed = installed().ok_or("FFmpeg, which is not installed")?;
        let best = |choices: &[EncoderArguments]| {
            let name = |encoder: &EncoderArguments| encoder.split(' ').next().unwrap_or_default();
            let found = choices.iter().find(|it| installed.iter().any(|have| have == name(it)));
            found.copied().ok_or_else(|| {
                let names = Vec::from_iter(choices.iter().map(name)).join(" or ");
                format!("the encoder {names}, which this FFmpeg lacks")
            })
        };
        let usual = [X264, OPEN_H264, VP9, MPEG4];
        // Captions are copied where they can be, since converting them reads them as markup.
        let (video, sound, captions, format) = match self {
            Self::Mp4 => (
                best(&usual)?,
                best(&["aac -aac_coder fast"])?,
                best(&["mov_text"])?,
                "mp4 -movflags +faststart",
            ),
            Self::Matroska => (best(&usual)?, best(&["flac"])?, "copy", "matroska"),
            Self::WebM => (best(&[VP9, VP8])?, best(&["libopus", "libvorbis"])?, "copy", "webm"),
        };
        let parts = ["-c:v", video, "-c:a", sound, "-c:s", captions, "-f", format];
        Ok(parts.into_iter().flat_map(|part| part.split(' ')).collect())
    }
}

/// The names of FFmpeg's encoders, if it can be started.
fn installed() -> Option<&'static [String]> {
    static NAMES: OnceLock<Vec<String>> = OnceLock::new();
    if let Some(names) = NAMES.get() {
        return Some(names);
    }
    let listing = ffmpeg::command("ffmpeg").arg("-encoders").output().ok()?.stdout;
    let listing = String::from_utf8_lossy(&listing);
    let names = listing.lines().filter_map(|line| line.split_whitespace().nth(1));
    Some(NAMES.get_or_init(|| names.map(String::from).collect()))
}

pub(super) fn can_burn_subtitles() -> bool {
    mentions(&["-filters"], "subtitles")
}

/// The option that chooses a steady or a variable frame rate, which FFmpeg 5.1 renamed.
pub(super) fn rate_option() -> &'static str {
    if mentions(&["-h", "long"], "-fps_mode") { "-fps_mode" } else { "-vsync" }
}

fn mentions(question: &[&str], word: &str) -> bool {
    let answer =
        ffmpeg::command("ffmpeg").args(question).output().map(|it| it.stdout).unwrap_or_default();
    String::from_utf8_lossy(&answer).split([' ', '\n', '[']).any(|it| it == word)
}
