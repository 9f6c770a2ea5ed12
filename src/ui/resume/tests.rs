use std::fs;
use std::path::PathBuf;

use super::*;
use crate::engine::machine::{Language, Retrace, Value};
use crate::engine::session::{Activity, Budget, Progress};
use crate::engine::sound::MusicDevice;
use crate::testing::data;

fn named(label: &str) -> Game {
    let read = |name: &str| (name.into(), fs::read(data("campaign").join(name)).unwrap());
    Game::from_files(label, ["DID.DAT", "TFX.DAT"].map(read).into()).unwrap()
}

fn holding(bytes: &[u8]) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(ResumeFile::NAME);
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

fn open(path: &Path, label: &str) -> ResumeFile {
    ResumeFile::open(Some(Box::new(path.to_owned())), &named(label))
}

#[test]
fn version_1_resumes_where_it_was_left() {
    let mut file = open(&data("resume/version-1.json"), "/games/TFX");
    assert_eq!(file.take_trouble(), None);
    let (state, game) = (file.state(), named("/games/TFX"));
    assert!(state.fullscreen && state.watched.contains("story cdintro"));
    let place = state.place_in("program tfx:soapcol").unwrap();
    let playlist = place.playlist(&game, &[]).unwrap();
    assert_eq!(playlist.announcement().unwrap(), "1 of 2: The whole game: soapcol");
    let request = place.request(game, playlist.current()).unwrap();
    let mut session = request.into_session(MusicDevice::Off).unwrap();
    while session.work(Budget(10_000)) == Progress::Busy {}
    let view = session.view();
    assert_eq!((view.picture.retrace, view.activity), (Retrace(299), Activity::Paused));
    assert_eq!(view.machine.language(), Language::German.into());
    assert_eq!(view.machine.variable("callsign"), Some(&Value::Text("ACE".into())));
}

#[test]
fn two_windows_keep_each_others_games_and_marks() {
    let (_folder, path) = holding(b"{\"version\": 1}");
    let mut files = ["/one", "/two", "/one"].map(|label| open(&path, label));
    for (file, mark) in files.iter_mut().zip(["a", "b", "c"]) {
        file.update(|state| _ = state.watched.insert(mark.into()));
    }
    let marks = |label| Vec::from_iter(open(&path, label).state().watched.clone()).concat();
    assert_eq!(["/one", "/two"].map(marks), ["ac", "b"]);
}

#[test]
fn damage_is_reported_and_replaced_and_spares_other_games() {
    let partly =
        br#"{"version": 1, "games": {"/one": {"places": 3}, "/two": {"fullscreen": true}}}"#;
    for bytes in [&b""[..], b"{\"version\": 1, \"gam", b"\xff\x00\xfe", b"[]", partly] {
        let (_folder, path) = holding(bytes);
        let mut file = open(&path, "/one");
        assert!(file.take_trouble().unwrap().message().contains(ResumeFile::NAME));
        file.update(|state| state.fullscreen = true);
        let mut again = open(&path, "/one");
        assert_eq!((again.take_trouble(), again.state().fullscreen), (None, true));
        assert_eq!(open(&path, "/two").state().fullscreen, bytes == partly);
    }
}

#[test]
fn a_later_version_is_left_as_it_is() {
    let bytes = br#"{"version": 2, "games": []}"#;
    let (_folder, path) = holding(bytes);
    let mut file = open(&path, "/one");
    file.update(|state| state.fullscreen = true);
    assert!(file.take_trouble().unwrap().message().contains("a later retrace"));
    assert_eq!((&*fs::read(&path).unwrap(), file.state().fullscreen), (&bytes[..], true));
}
