//! A track's bytes decide how it is read.

use super::*;

fn rip(file_line: &str, stored: &str, content: impl Fn(u8) -> Vec<u8>) -> Layout {
    let sheet = split_sheet(file_line);
    Layout::new().with("data.bin", data_track()).with("TFX.cue", sheet).with_tracks(stored, content)
}

/// The root of the mean square of the difference.
fn distance(ours: &[i16], theirs: &[i16]) -> f64 {
    let squares = ours.iter().zip(theirs).map(|(&a, &b)| (f64::from(a) - f64::from(b)).powi(2));
    (squares.sum::<f64>() / ours.len() as f64).sqrt()
}

#[test]
fn raw_tracks_play_in_either_byte_order_whatever_the_sheet_says() {
    let swapped = |track| samples(track).into_iter().flat_map(i16::to_be_bytes).collect();
    for kind in ["BINARY", "MOTOROLA", "WAVE", ""] {
        rip(&format!("#.bin {kind}"), "#.bin", raw).plays(&["TFX.cue"]);
        rip(&format!("#.bin {kind}"), "#.bin", swapped).plays(&["TFX.cue"]);
    }
    let sheet = SHEET.replace("MODE1/2352", "MODE1/2048");
    Layout::plain().with("TFX.cue", sheet).plays(&["TFX.cue"]);
}

#[test]
fn packed_tracks_called_binary_are_never_noise() {
    if !has(&["ffmpeg"]) {
        return;
    }
    let called_binary = |options| rip("#.bin BINARY", "#.bin", |track| encoded(track, options));
    for options in ["-f wav", "-f flac", "-f aiff"] {
        called_binary(options).plays(&["TFX.cue"]);
    }
    for options in ["-f ogg -c:a libvorbis", "-f opus", "-f mp3", "-f mp3 -id3v2_version 0"] {
        let (heard, _) = listen(&called_binary(options).open("TFX.cue"), 3, 20);
        assert!(distance(&heard, &samples(3)) < 700.0, "{options}");
    }
    for (options, name) in [("-f wv", "WavPack"), ("-f ipod", "MPEG-4"), ("-f adts", "AAC")] {
        let (heard, warnings) = listen(&called_binary(options).open("TFX.cue"), 3, 5);
        assert!(heard.iter().all(|&it| it == 0) && warnings.contains(name), "{warnings}");
    }
}

#[test]
fn opus_agrees_with_ffmpeg_in_each_of_its_modes() {
    if !has(&["ffmpeg"]) {
        return;
    }
    for options in ["-b:a 128k", "-b:a 24k -application voip", "-ac 1 -b:a 8k -application voip"] {
        let file = encoded(2, &format!("-f opus {options}"));
        let layout = rip("#.opus", "#.opus", |_| file.clone());
        let decode =
            "ffmpeg -nostdin -c:a libopus -i 2.opus -af pan=stereo|c0=c0|c1=c0 -f s16le out";
        let theirs = layout.make(decode, "out");
        let theirs = theirs.as_chunks::<4>().0.iter().map(|it| i16::from_le_bytes([it[0], it[1]]));
        let mut mixer = Mixer::new(&layout.open("TFX.cue"), &Setup::default(), 48_000).unwrap();
        let mut frames = Vec::new();
        mixer.render(&[SoundCommand { pit: 0, signal: Signal::CdPlay(2) }], PIT_RATE, &mut frames);
        let ours = Vec::from_iter(frames.iter().map(|frame| to_pcm(frame[0])));
        let distance = distance(&ours, &Vec::from_iter(theirs));
        // Decoders need not agree to the bit. This is 48 dB below the tones.
        assert!(distance < 33.0, "{options}: {distance}");
    }
}

#[test]
fn a_soundfont_plays_despite_a_bad_sample() {
    let Ok(font) = fs::read("/usr/share/sounds/sf2/TimGM6mb.sf2") else {
        return crate::support::skipped("timgm6mb-soundfont is not installed");
    };
    let header = font.windows(4).rposition(|it| it == b"shdr").unwrap() + 8 + 5 * 46;
    let start = font[header + 20..][..4].to_vec();
    for (field, value) in [(32, &[0, 0, 0, 1][..]), (24, &start)] {
        let mut font = font.clone();
        font[header + field..][..4].copy_from_slice(value);
        let layout = Layout::new().with("a.sf2", font);
        let (tune, font, out) =
            (data("game/TUNES/INTRO.SCC"), layout.path("a.sf2"), layout.path("a.wav"));
        crate::support::retrace(&[
            &"tune",
            &tune,
            &"--soundfont",
            &font,
            &"--seconds",
            &"1",
            &"-o",
            &out,
        ])
        .succeeds();
        assert!(fs::read(out).unwrap()[100..].iter().any(|&byte| byte != 0));
    }
}
