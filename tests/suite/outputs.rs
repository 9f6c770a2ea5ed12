//! No command replaces what it reads, writes two outputs to one file, or writes into a game.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::support::{Run, command, data};

const INPUT: &str = "an input of this command";
const IN_GAME: &str = "inside the game's folder";
const PART: &str = "part of a game";
const SHARED: &str = "another output";

/// A folder with a game in each of its forms, and other things to lose.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        for name in ["DID.DAT", "TFX.DAT", "START.EXE", "TUNES/INTRO.ADL"] {
            desk.put(&format!("game/{name}"), fs::read(data("game").join(name)).unwrap());
        }
        let mut zip = zip::ZipWriter::new(fs::File::create(desk.path("game.zip")).unwrap());
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        zip.start_file("DID.DAT", stored).unwrap();
        zip.write_all(&fs::read(data("game/DID.DAT")).unwrap()).unwrap();
        zip.finish().unwrap();
        desk.put("cd/TFX.iso", fs::read(data("formats/disc/data.iso")).unwrap());
        let track = |file, kind, number, mode| {
            format!("FILE \"{file}\" {kind}\nTRACK {number} {mode}\nINDEX 01 00:00:00\n")
        };
        let tracks = [
            track("TFX.iso", "BINARY", "01", "MODE1/2048"),
            track("track02.wav", "WAVE", "02", "AUDIO"),
            track("audio/track03.wav", "WAVE", "03", "AUDIO"),
        ];
        desk.put("cd/TFX.cue", tracks.concat());
        desk.put(
            "src/main.script",
            "retrace script 1\nfunction main\ntext wait 2\ncaption\n\"Go\"\n",
        );
        desk.put("a.mid", fs::read(data("game/TUNES/INTRO.SCC")).unwrap());
        for name in ["cd/track02.wav", "cd/audio/track03.wav", "caps/1.avi", "in.txt", "old.srt"] {
            desk.put(name, "# mine\n");
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        let mut command = command();
        command.current_dir(&self.0).args(line.split_whitespace());
        command
    }

    fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    fn contents(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = WalkDir::new(&self.0).into_iter().map(|entry| entry.unwrap().into_path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }

    /// Each command line fails for its reason, and changes nothing.
    fn refuses(&self, cases: &[(&str, &str)]) {
        let before = self.contents();
        for (line, reason) in cases {
            let run = self.run(line);
            assert!(run.status == Some(2) && run.stderr.contains(reason), "{line}: {}", run.stderr);
            assert!(self.contents() == before, "{line}");
        }
    }
}

#[test]
fn nothing_that_is_read_is_replaced() {
    Desk::new().refuses(&[
        ("export game still001 --disc cd/TFX.cue -o cd/track02.wav", INPUT),
        ("diff game.zip still001 game still002 --html game.zip", INPUT),
        ("diff src main game still002 --html src/main.script", INPUT),
        ("compare game still001 caps --report caps/1.avi", INPUT),
        ("compare game still001 caps --input in.txt --report nope/../in.txt", INPUT),
        ("compare game still001 caps --timing in.txt --save-timing in.txt", INPUT),
        ("compare game still001 caps --pilot in.txt --report in.txt", INPUT),
        ("export game still001 --soundfont old.srt -o old.srt", INPUT),
        ("tune a.mid -o a.mid", INPUT),
        ("compare game still001 caps --report x --save-timing ./x", SHARED),
    ]);
}

#[cfg(feature = "player")]
#[test]
fn a_window_is_refused_the_same_before_it_opens() {
    Desk::new().refuses(&[
        ("play game still001 --compare caps/1.avi --record caps/1.avi", INPUT),
        ("play game still001 --input in.txt --record in.txt", INPUT),
        ("play game still001 --record x --stats x", SHARED),
    ]);
}

#[test]
fn no_game_is_written_to_whether_or_not_it_is_read() {
    Desk::new().refuses(&[
        ("export cd still001 -o cd/track02.wav", IN_GAME),
        ("export game still001 -o nope/../game/frames/", IN_GAME),
        ("export game still001 -o game/nope/../../frames/", IN_GAME),
        ("tune a.mid -o game/TUNES/x.mid", IN_GAME),
        ("build src -o game/sub", IN_GAME),
        ("build src -o cd/../game/TUNES", IN_GAME),
        ("build src -o cd", IN_GAME),
        ("extract demo -o game", IN_GAME),
        ("extract demo -o cd", IN_GAME),
        ("export src main -o cd/track02.wav", PART),
        ("export src main -o cd/audio/track03.wav", PART),
        ("diff src main src main --html cd/TFX.cue", PART),
        ("diff src main src main --html game.zip", PART),
    ]);
}

#[test]
fn what_harms_nothing_is_written_and_written_again() {
    let desk = Desk::new();
    for line in [
        "export game.zip still001 -o old.srt",
        "export game still001 --disc cd/TFX.cue -o cd/new.srt",
        "export game still001 -o game/../new.srt",
        "export src main -o src/new.avi",
        "build src -o src/built",
        "build src --base game -o copy",
    ] {
        desk.run(line).succeeds();
        desk.run(line).succeeds();
    }
}

#[cfg(unix)]
#[test]
fn links_lead_to_the_same_verdict() {
    let desk = Desk::new();
    let link =
        |target, name| std::os::unix::fs::symlink(desk.path(target), desk.path(name)).unwrap();
    link("game/TUNES", "tunes");
    link("game/new.srt", "dangling.srt");
    link("old.srt", "game/NOTES.TXT");
    fs::hard_link(desk.path("game/TUNES/INTRO.ADL"), desk.path("hard.wav")).unwrap();
    fs::hard_link(desk.path("in.txt"), desk.path("hard.txt")).unwrap();
    desk.run("build src -o built").succeeds();
    fs::remove_file(desk.path("built/DID.DAT")).unwrap();
    link("game/DID.DAT", "built/DID.DAT");
    desk.refuses(&[
        ("export src main -o tunes/../new.srt", IN_GAME),
        ("export src main -o dangling.srt", IN_GAME),
        ("export game still001 -o old.srt", INPUT),
        ("export game still001 -o hard.wav", INPUT),
        ("compare game still001 caps --report in.txt --save-timing hard.txt", SHARED),
        ("build src -o built", "DID.DAT"),
    ]);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode_and_a_read_only_one_stays() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::new();
    let path = desk.path("old.srt");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    desk.refuses(&[("export src main -o old.srt", "read-only")]);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    desk.run("export src main -o old.srt").succeeds();
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(fs::read_to_string(path).unwrap().contains("Go"));
}

#[cfg(unix)]
#[test]
fn a_hang_up_ends_a_command_unless_it_runs_under_nohup() {
    use std::io::Read;

    for launcher in ["nohup", "env"] {
        // A trace that fills its pipe is sure to be running when the signal comes.
        let mut trace = Command::new(launcher);
        trace.args([env!("CARGO_BIN_EXE_retrace"), "trace", "demo", "film"]);
        let mut child = trace.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut rows = child.stdout.take().unwrap();
        rows.read_exact(&mut [0]).unwrap();
        let hang_up = format!("kill -HUP {}", child.id());
        assert!(Command::new("sh").args(["-c", &hang_up]).status().unwrap().success());
        std::io::copy(&mut rows, &mut std::io::sink()).unwrap();
        let ended = child.wait().unwrap().code();
        // Tests that themselves run under `nohup` pass that on.
        let ignored = Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success();
        assert_eq!(ended == Some(0), ignored || launcher == "nohup", "{launcher}: {ended:?}");
    }
}

#[test]
fn a_closed_pipe_changes_no_verdict() {
    let desk = Desk::new();
    desk.put("bad/main.script", "retrace script 1\nfunction main\nstill absent wait 2\n");
    desk.put("trace.csv", desk.run("trace game still002").succeeds());
    for line in ["check bad", "diff game still001 game still002", "compare game anim001 trace.csv"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Run::of(desk.command(line).stdout(writer)).status, Some(1), "{line}");
    }
}
