//! `retrace export`, in every format.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Command;

use retrace::formats::avi::Index;
use retrace::formats::png::Png;
use retrace::formats::zmbv::Decoder;
use tempfile::TempDir;

use crate::support::{Run, command, data, installed, retrace};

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

/// The checksums of each frame as a trace prints them, and each frame's red, green and blue.
fn read_avi(path: &Path) -> (Vec<String>, Vec<Vec<u8>>, Vec<u8>) {
    let mut file = File::open(path).unwrap();
    let index = Index::scan(&mut file).unwrap().unwrap();
    assert_eq!(index.video.unwrap().rate.hertz(), HERTZ);
    let mut decoder = Decoder::new(320, 200).unwrap();
    let (mut bytes, mut checksums, mut frames, mut sound) = (vec![], vec![], vec![], vec![]);
    for chunk in &index.frames {
        chunk.read(&mut file, &mut bytes).unwrap();
        decoder.decode(&bytes).unwrap();
        let dac = decoder.palette().map(|value| value >> 2);
        checksums.push(format!(
            "{:08x},{:08x}",
            crc32fast::hash(decoder.pixels()),
            crc32fast::hash(&dac)
        ));
        let (colours, _) = decoder.palette().as_chunks::<3>();
        frames
            .push(decoder.pixels().iter().flat_map(|&index| colours[usize::from(index)]).collect());
    }
    for chunk in &index.sound {
        chunk.read(&mut file, &mut bytes).unwrap();
        sound.extend_from_slice(&bytes);
    }
    (checksums, frames, sound)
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
fn ffmpeg_reads_the_avi_and_the_gif_back() {
    if !installed("ffmpeg") {
        return;
    }
    let (_folder, avi) = export("part.avi", &RANGE);
    let (_, frames, sound) = read_avi(&avi);
    assert!(ffmpeg("ffmpeg", &avi, "-pix_fmt rgb24 -f rawvideo -") == frames.concat());
    assert!(ffmpeg("ffmpeg", &avi, "-f s16le -") == sound);
    let (_folder, gif) = export("part.gif", &RANGE);
    let shown = ffmpeg("ffmpeg", &gif, "-pix_fmt rgb24 -f rawvideo -");
    assert!(shown.chunks(192_000).all(|frame| frames.iter().any(|ours| ours == frame)));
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
    assert_eq!(read_avi(&path).0.len(), 10);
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
