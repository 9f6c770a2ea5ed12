//! Video for sharing: its timing, rates, padding, colours and burnt-in subtitles.

use retrace::formats::{Archive, ArchiveWriter};

use super::*;

/// The mean colour of 16 × 10 patches of each frame, with the frame's time in seconds.
fn patch_colours(path: &Path, crop: &str) -> Vec<(f64, Vec<u8>)> {
    let times = ffmpeg("ffprobe", path, "-select_streams v -show_entries frame=pts_time -of json");
    let times: serde_json::Value = serde_json::from_slice(&times).unwrap();
    let times = times["frames"].as_array().unwrap().iter();
    let times = times.map(|frame| frame["pts_time"].as_str().unwrap().parse().unwrap());
    let filter = format!(
        "-vf scale=flags=accurate_rnd+full_chroma_int,format=gbrp,crop={crop},scale=16:10:flags=area+accurate_rnd,format=gbrp,setpts=N/TB -r 1 -f rawvideo -"
    );
    times.zip(ffmpeg("ffmpeg", path, &filter).chunks(3 * 16 * 10).map(Vec::from)).collect()
}

fn video_stream(path: &Path) -> serde_json::Value {
    let probe = ffmpeg("ffprobe", path, "-select_streams v -show_streams -of json");
    serde_json::from_slice::<serde_json::Value>(&probe).unwrap()["streams"][0].take()
}

#[test]
fn video_has_only_the_frames_that_change_each_at_its_time_and_in_its_colours() {
    if !installed("ffmpeg") {
        return;
    }
    let range = ["--from", "20", "--to", "219", "--height", "240", "--music", "off"];
    let ((_kept, truth), (_also, video)) = (export("a.avi", &range), export("a.mp4", &range));
    let (truth, shown) = (patch_colours(&truth, "iw:ih"), patch_colours(&video, "iw:ih"));
    assert!(shown.len() < truth.len() * 3 / 4, "{} frames", shown.len());
    for (number, (time, patches)) in truth.iter().enumerate() {
        let (start, seen) = shown.iter().rfind(|(start, _)| *start < time + 0.002).unwrap();
        let has_changed = number == 0 || truth[number - 1].1 != *patches;
        assert!(!has_changed || (start - time).abs() < 0.001, "the change at {time} is lost");
        // Halving the colours' resolution alone costs about one level.
        let error: u32 = patches.iter().zip(seen).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        assert!(f64::from(error) / (patches.len() as f64) < 1.5, "{error} at {time}");
    }
    let stream = video_stream(&video);
    let seconds: f64 = stream["duration"].as_str().unwrap().parse().unwrap();
    assert!((seconds - 200.0 / HERTZ).abs() < 0.002, "{seconds}");
    let tags = ["color_space", "color_primaries", "color_transfer", "color_range"];
    assert_eq!(tags.map(|tag| stream[tag].as_str()), ["bt709", "bt709", "bt709", "tv"].map(Some));
}

#[test]
fn at_another_rate_a_fade_is_taken_at_each_frames_instant() {
    let (_kept, whole) = export("whole/", &["--to", "50"]);
    let (_also, thirty) = export("thirty/", &["--to", "50", "--fps", "30"]);
    let colours = |folder: &Path, frame: usize| {
        let file = fs::read(folder.join(format!("{frame:06}.png"))).unwrap();
        let png = Png::parse(&file).unwrap();
        png.colours.as_flattened().iter().map(|&level| f64::from(level)).sum::<f64>()
    };
    assert_eq!(fs::read_dir(&thirty).unwrap().count(), (51.0 * 30.0 / HERTZ).ceil() as usize);
    for frame in 0..17 {
        let share = colours(&thirty, frame) / colours(&whole, 45);
        assert!((share - frame as f64 * HERTZ / 30.0 / 40.0).abs() < 0.002, "{frame}: {share}");
    }
}

#[test]
fn video_can_be_steady_and_padded_and_have_its_subtitles_burnt_in() {
    if !installed("ffmpeg") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let game = sources("text wait 60\ncaption y 0\n\"It's on: <B>\"");
    let export = |name: &str, options: &str| {
        let (mut command, path) = (command(), folder.path().join(name));
        command.arg("export").arg(game.path()).args(["main", "--height", "360", "-o"]).arg(&path);
        (Run::of(command.args(options.split(' '))), path)
    };
    let (run, plain) = export("plain.mp4", "--fps 30 --pad 16:9");
    run.succeeds();
    let stream = video_stream(&plain);
    assert_eq!((&stream["width"], &stream["height"]), (&640.into(), &360.into()));
    assert_eq!((&stream["avg_frame_rate"], &stream["nb_frames"]), (&"30/1".into(), &"61".into()));

    let (run, burnt) = export("it's [burnt].mp4", "--burn-subtitles");
    run.succeeds();
    let is_lit = |path: &Path| {
        patch_colours(path, "iw:ih/4:0:3*ih/4")
            .iter()
            .any(|(_, patches)| patches.iter().any(|&it| it > 4))
    };
    assert_eq!([&*plain, &*burnt].map(is_lit), [false, true]);
    export("a.gif", "--pad 16:9").0.fails_with(&["a.gif", "only .mp4"]);
    export("a.mp4", "--pad 1:1").0.fails_with(&["such as 16:9"]);
}

#[test]
fn a_range_can_be_given_in_time() {
    let (_kept, by_time) = export("a.wav", &["--from", "0:00.5", "--to", "0:01"]);
    let (_also, by_retrace) = export("b.wav", &["--from", "36", "--to", "70"]);
    assert!(fs::read(by_time).unwrap() == fs::read(by_retrace).unwrap());
}

#[test]
fn all_stories_make_one_film_with_each_flight_in_its_subtitles_and_chapters() {
    let (folder, game) = (tempfile::tempdir().unwrap(), data("campaign"));
    let export = |story: &str, name: &str, music: &str| {
        let path = folder.path().join(name);
        let options: [&dyn AsRef<std::ffi::OsStr>; 10] = [
            &"export",
            &game,
            &"--story",
            &story,
            &"-o",
            &path,
            &"--music",
            &music,
            &"--height",
            &"200",
        ];
        retrace(&options).succeeds();
        path
    };
    let subtitles = fs::read_to_string(export("all", "all.srt", "off")).unwrap();
    let mut flights =
        Vec::from_iter(subtitles.lines().filter_map(|it| it.strip_suffix(" is flown")));
    flights.dedup();
    assert_eq!(flights[..5], [501, 502, 901, 902, 903].map(|number| format!("Mission {number}")));
    assert!(subtitles.contains("GRADUATED"));

    if installed("ffmpeg") {
        let film = export("fws", "fws.mkv", "off");
        let titles = ffmpeg("ffprobe", &film, "-show_entries chapter_tags=title -of csv=p=0");
        let titles = String::from_utf8(titles).unwrap();
        let first = titles.lines().next().unwrap();
        assert!(titles.contains(&format!("{first}: mission 502\n")), "{titles}");
    }
    retrace(&[&"export", &game, &"--story", &"none", &"-o", &folder.path().join("a.wav")])
        .fails_with(&["no story \"none\"", "soapcol"]);
}

#[test]
fn an_intro_that_is_damaged_or_fails_spoils_only_its_part_of_the_film() {
    let endless = "function main\nstill view1 wait 70\ncall deep\nfunction deep\ncall deep";
    let failing = retrace::script::parse(endless).unwrap().to_bytes().unwrap();
    let stored = fs::read(data("campaign/DID.DAT")).unwrap();
    let whole = Archive::parse(&stored).unwrap();
    for (intro, warning) in [(failing, "ends there"), (vec![7; 9], "is left out")] {
        let mut archive = ArchiveWriter::new(whole.tables().clone());
        whole
            .entries()
            .iter()
            .for_each(|it| archive.insert_stored(it.id, stored[it.range()].to_vec()));
        archive.insert("cdintro.par", &intro);
        let (game, outputs) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        fs::write(game.path().join("DID.DAT"), archive.finish().unwrap()).unwrap();
        let sound = outputs.path().join("all.wav");
        let run = retrace(&[
            &"export",
            &game.path(),
            &"--story",
            &"all",
            &"--music",
            &"off",
            &"--to",
            &"0:09",
            &"-o",
            &sound,
        ]);
        assert!(run.status == Some(0) && run.stderr.contains(warning), "{}", run.stderr);
        let seconds = f64::from(hound::WavReader::open(&sound).unwrap().duration()) / 48_000.0;
        assert!((seconds - 9.0).abs() < 0.02, "{seconds}");
    }
}
