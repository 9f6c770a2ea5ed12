//! `retrace export`, in every format.

mod sharing;

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;

use retrace::formats::png::Png;
use tempfile::TempDir;

use crate::support::{Run, command, crc, data, installed, retrace};

const HERTZ: f64 = 25_175_000.0 / 359_200.0;
/// A fade, an animation and a caption.
const RANGE: [&str; 4] = ["--from", "20", "--to", "119"];

fn run(output: &Path, options: &[&str]) -> Run {
    Run::of(
        command().arg("export").arg(data("game")).args(["cdintro", "-o"]).arg(output).args(options),
    )
}

fn export(name: &str, options: &[&str]) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    run(&path, options).succeeds();
    (folder, path)
}

/// As FFmpeg reads them: the checksums of each frame as a trace prints them, its red, green and blue, and the sound.
fn read_avi(path: &Path) -> (Vec<String>, Vec<Vec<u8>>, Vec<u8>) {
    let rate =
        ffmpeg("ffprobe", path, "-select_streams v -show_entries stream=time_base -of csv=p=0");
    let rate = String::from_utf8(rate).unwrap();
    let (seconds, frames) = rate.trim().split_once('/').unwrap();
    assert_eq!(frames.parse::<f64>().unwrap() / seconds.parse::<f64>().unwrap(), HERTZ);
    // Each frame is its indices, and then 256 colours as blue, green, red and alpha.
    let describe = |frame: &[u8]| {
        let (pixels, palette) = frame.split_at(64_000);
        let colours = Vec::from_iter(palette.chunks(4).map(|it| [it[2], it[1], it[0]]));
        let dac = Vec::from_iter(colours.as_flattened().iter().map(|value| value >> 2));
        let rgb = Vec::from_iter(pixels.iter().map(|&index| colours[usize::from(index)]));
        (format!("{},{}", crc(pixels), crc(&dac)), rgb.into_flattened())
    };
    let (checksums, frames) =
        ffmpeg("ffmpeg", path, "-f rawvideo -").chunks(65_024).map(describe).unzip();
    (checksums, frames, ffmpeg("ffmpeg", path, "-f s16le -"))
}

fn ffmpeg(program: &str, input: &Path, arguments: &str) -> Vec<u8> {
    let output = Command::new(program)
        .args(["-v", "error", "-i"])
        .arg(input)
        .args(arguments.split(' '))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    output.stdout
}

#[test]
fn an_avi_holds_the_rows_of_the_trace_and_as_much_sound() {
    if !installed("ffmpeg") {
        return;
    }
    let options = ["--max-retraces", "320", "--tune", "0"];
    let (_folder, path) = export("intro.AVI", &options);
    let (checksums, _, sound) = read_avi(&path);
    let trace =
        retrace(&[&"trace", &data("game"), &"cdintro", &"--max-retraces", &"320"]).succeeds();
    let rows = trace.lines().skip(1).map(|row| row.split(',').collect::<Vec<_>>()[3..5].join(","));
    assert_eq!(checksums, rows.collect::<Vec<_>>());
    assert!((sound.len() as f64 / 4.0 - 320.0 * 48_000.0 / HERTZ).abs() <= 1.0);
    assert!(sound.iter().any(|&byte| byte != 0));

    let (_folder, again) = export("again.avi", &options);
    assert!(fs::read(path).unwrap() == fs::read(again).unwrap());
}

#[test]
fn a_range_is_an_exact_cut_of_the_whole() {
    if !installed("ffmpeg") {
        return;
    }
    let (_folder, whole) = export("whole.avi", &["--to", "119"]);
    let (_folder, part) = export("part.avi", &RANGE);
    let (_folder, wav) = export("part.wav", &RANGE);
    let (whole, part) = (read_avi(&whole), read_avi(&part));
    assert_eq!(whole.0[20..], part.0);
    assert!(whole.2.ends_with(&part.2) && fs::read(&wav).unwrap().ends_with(&part.2));
    let samples = hound::WavReader::open(wav).unwrap().duration();
    assert!((f64::from(samples) - 100.0 * 48_000.0 / HERTZ).abs() <= 1.0);
}

#[test]
fn a_folder_and_an_animated_png_hold_every_frame() {
    if !installed("ffmpeg") {
        return;
    }
    let (_folder, avi) = export("part.avi", &RANGE);
    let (_, frames, _) = read_avi(&avi);
    let (_folder, stills) = export("frames", &RANGE);
    assert_eq!(fs::read_dir(&stills).unwrap().count(), 100);
    let Png { picture, colours, .. } =
        Png::parse(&fs::read(stills.join("000030.png")).unwrap()).unwrap();
    assert!(
        picture
            .pixels
            .iter()
            .flat_map(|&index| colours[usize::from(index)])
            .eq(frames[10].iter().copied())
    );
    run(&stills, &RANGE).fails_with(&["frames", "already holds"]);

    let (_folder, apng) = export("part.png", &RANGE);
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(apng).unwrap())).read_info().unwrap();
    let (mut canvas, mut part, mut shown) = (vec![0; 192_000], vec![0; 192_000], Vec::new());
    for _ in 0..reader.info().animation_control.unwrap().num_frames {
        reader.next_frame(&mut part).unwrap();
        let control = reader.info().frame_control.unwrap();
        for (y, row) in (control.y_offset..)
            .zip(part.chunks(3 * control.width as usize).take(control.height as usize))
        {
            canvas[3 * (320 * y + control.x_offset) as usize..][..row.len()].copy_from_slice(row);
        }
        let retraces = f64::from(control.delay_num) / f64::from(control.delay_den) * HERTZ;
        shown.extend(vec![canvas.clone(); retraces.round() as usize]);
    }
    assert!(shown == frames);
}

#[test]
fn a_gif_keeps_the_length_and_no_frame_is_too_short_for_a_browser() {
    let (_folder, path) = export("part.gif", &RANGE);
    let frames = gif::Decoder::new(File::open(path).unwrap()).unwrap();
    let delays: Vec<_> = frames.into_iter().map(|frame| frame.unwrap().delay).collect();
    assert!(delays.iter().all(|&delay| delay >= 2));
    assert!(delays.iter().sum::<u16>().abs_diff(143) <= 1);
}

#[test]
fn ffmpeg_reads_the_gif_back() {
    if !installed("ffmpeg") {
        return;
    }
    let (_folder, avi) = export("part.avi", &RANGE);
    let (_, frames, _) = read_avi(&avi);
    let (_folder, gif) = export("part.gif", &RANGE);
    let shown = ffmpeg("ffmpeg", &gif, "-vsync passthrough -pix_fmt rgb24 -f rawvideo -");
    let shots = gif::Decoder::new(File::open(gif).unwrap()).unwrap();
    let delays: Vec<_> = shots.into_iter().map(|shot| shot.unwrap().delay).collect();
    assert!(delays.len() > 10 && shown.len() == 192_000 * delays.len());
    // Each picture is that of the last retrace before it ends.
    let mut end = 0;
    for (picture, delay) in shown.chunks(192_000).zip(delays) {
        end += delay;
        let retraces = (f64::from(end) / 100.0 * HERTZ).round() as usize;
        assert!(picture == frames[retraces.min(frames.len()) - 1], "at {end} hundredths");
    }
}

#[test]
fn video_is_four_by_three_with_sound_chapters_and_subtitles() {
    if !installed("ffmpeg") {
        return;
    }
    for name in ["-intro:1.mp4", "intro.mkv", "intro.webm"]
        .map(|name| name.replace(':', if cfg!(unix) { ":" } else { "" }))
    {
        let (folder, path) = export(&name, &["--from", "140", "--to", "239", "--height", "240"]);
        let probe = ffmpeg("ffprobe", &path, "-show_streams -show_chapters -show_format -of json");
        let probe: serde_json::Value = serde_json::from_slice(&probe).unwrap();
        let kinds = [0, 1, 2].map(|stream| probe["streams"][stream]["codec_type"].as_str());
        assert_eq!(kinds, ["video", "audio", "subtitle"].map(Some), "{name}");
        assert_eq!([&probe["streams"][0]["width"], &probe["streams"][0]["height"]], [320, 240]);
        assert_eq!(probe["chapters"].as_array().unwrap().len(), 2);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn subtitles_have_a_cue_for_each_caption() {
    let (_folder, srt) = export("intro.srt", &[]);
    let (_folder, vtt) = export("intro.vtt", &[]);
    let [srt, vtt] = [srt, vtt].map(|path| fs::read_to_string(path).unwrap());
    let periods = |text: &str| -> Vec<_> {
        text.lines().filter(|it| it.contains(" --> ")).map(|it| it.replace(',', ".")).collect()
    };
    assert!(srt.starts_with("1\n00:00:") && vtt.starts_with("WEBVTT\n\n00:00:"));
    assert!(periods(&srt).len() > 10 && periods(&srt).is_sorted());
    assert_eq!(periods(&srt), periods(&vtt));
}

#[test]
fn one_group_can_be_exported() {
    let (_folder, path) =
        export("group.avi", &["--group", "cdintro:0:2", "--music", "off", "--to", "9"]);
    if installed("ffmpeg") {
        assert_eq!(read_avi(&path).0.len(), 10);
    }
    run(&path, &["--group", "9:9"]).fails_with(&["no visual group", "--groups"]);
}

#[test]
fn a_failed_export_says_why_and_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.avi");
    fs::write(&path, "old").unwrap();
    retrace(&[&"export", &data("game"), &"tfx", &"-o", &path]).fails_with(&["never ends"]);
    run(&path, &["--from", "99999"]).fails_with(&["nothing to export"]);
    run(&path.with_extension("mov"), &[]).fails_with(&[".mov", ".mp4"]);
    run(&data("game/intro.avi"), &[]).fails_with(&["game's folder"]);
    let mut without_ffmpeg = command();
    without_ffmpeg
        .env("PATH", folder.path())
        .arg("export")
        .arg(data("game"))
        .args(["cdintro", "-o"]);
    Run::of(without_ffmpeg.arg(path.with_extension("mp4"))).fails_with(&["FFmpeg", ".avi"]);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// A source folder whose program `main` has these statements.
fn sources(statements: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("retrace script 1\nfunction main\n{statements}\n");
    fs::write(folder.path().join("main.script"), script).unwrap();
    folder
}

#[test]
fn an_export_with_no_scene_to_show_replaces_nothing() {
    let game = sources("still absent wait 5");
    let path = game.path().join("old.avi");
    fs::write(&path, "old").unwrap();
    retrace(&[&"export", &game.path(), &"main", &"-o", &path])
        .fails_with(&["no scene could be shown"]);
    assert_eq!(fs::read(&path).unwrap(), b"old");
}

#[test]
fn sound_past_four_gigabytes_is_refused_before_a_file_is_begun() {
    let game = sources("text wait 30000\ncaption\n\"Go\"");
    // A file in a folder that is not there could not be begun.
    let path = game.path().join("absent/long.wav");
    retrace(&[
        &"export",
        &game.path(),
        &"main",
        &"--refresh=1",
        &"--max-retraces=30000",
        &"-o",
        &path,
    ])
    .fails_with(&["4 GB"]);
    retrace(&[&"tune", &data("game/TUNES/INTRO.ADL"), &"--seconds", &"24400", &"-o", &path])
        .fails_with(&["4 GB"]);
}

#[test]
fn captions_stay_text_in_their_own_case() {
    const TEXT: &str = r"Störsender <B>GO</B> {NOW} C:\NAV";
    let game = sources("text wait 5\ncaption\n\"^note.txt\"");
    fs::create_dir(game.path().join("english")).unwrap();
    fs::write(game.path().join("english/note.txt"), TEXT).unwrap();
    assert!(retrace(&[&"list", &game.path(), &"--groups"]).succeeds().contains(TEXT));
    let escaped = TEXT.replace('<', "&lt;").replace('>', "&gt;");
    for (kind, stored) in
        [("srt", TEXT), ("vtt", &escaped), ("mp4", TEXT), ("mkv", TEXT), ("webm", &escaped)]
    {
        let is_video = !["srt", "vtt"].contains(&kind);
        if is_video && !installed("ffmpeg") {
            return;
        }
        let path = game.path().join("out").with_extension(kind);
        retrace(&[&"export", &game.path(), &"main", &"--height", &"200", &"-o", &path]).succeeds();
        let read = |program, arguments| {
            String::from_utf8_lossy(&ffmpeg(program, &path, arguments)).into_owned()
        };
        let text = match is_video {
            true => read("ffmpeg", "-map 0:s -c copy -f data -"),
            false => fs::read_to_string(&path).unwrap(),
        };
        assert!(text.replace('\u{2060}', "").contains(stored), "{kind}: {text}");
        assert!(!text.contains("<B>") && !text.contains(r"\N"), "{kind}: {text}");
        if is_video {
            let chapters = read("ffprobe", "-show_chapters -of json");
            let chapters: serde_json::Value = serde_json::from_str(&chapters).unwrap();
            assert_eq!(chapters["chapters"][0]["tags"]["title"], TEXT, "{kind}");
        }
    }
}

#[cfg(unix)]
#[test]
fn an_encoder_that_is_there_is_used_and_a_missing_one_is_named() {
    if !installed("ffmpeg") {
        return;
    }
    let (game, folder) = (sources("text wait 5\ncaption\n\"Go\""), tempfile::tempdir().unwrap());
    // An FFmpeg that was built with no other libraries.
    let script = r#"#!/bin/sh
PATH=${PATH#*:}
case "$*" in *-encoders) ffmpeg "$@" | grep -v " lib";; *" lib"*) exit 1;; *) exec ffmpeg "$@";; esac"#;
    let mut install = Command::new("sh");
    install.args(["-c", r#"printf %s "$0" >ffmpeg && chmod +x ffmpeg"#, script]);
    assert!(install.current_dir(&folder).status().unwrap().success());
    let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
    let export = |name| {
        let mut command = command();
        command.env("PATH", &path).current_dir(&folder).arg("export").arg(game.path());
        Run::of(command.args(["main", "--height", "200", "-o", name]))
    };
    export("plain.mp4").succeeds();
    let streams = ffmpeg(
        "ffprobe",
        &folder.path().join("plain.mp4"),
        "-show_entries stream=codec_name -of csv=p=0",
    );
    assert!(streams.starts_with(b"mpeg4\naac\n"));
    export("plain.webm").fails_with(&["libvpx-vp9", ".avi"]);
}
