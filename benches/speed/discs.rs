//! A CHD of a full disc, made by chdman.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::games::test_data;

/// The test disc's data track and 14 tracks of noise, which no codec can shrink, of about
/// `megabytes` in all. `None` if chdman is not installed.
pub fn chd(megabytes: usize) -> Option<(TempDir, PathBuf)> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = |name| folder.path().join(name);
    let mut image = BufWriter::new(File::create(path("a.bin")).unwrap());
    image.write_all(&fs::read(test_data("formats/disc/split (Track 01).bin")).unwrap()).unwrap();
    let mut sheet = "FILE \"a.bin\" BINARY\nTRACK 01 MODE1/2352\nINDEX 01 00:00:00\n".to_owned();
    let (sectors, mut random) = (megabytes * 1_000_000 / 2352 / 14, fastrand::Rng::with_seed(1));
    let mut noise = vec![0; sectors * 2352];
    for track in 0..14 {
        let at = 50 + track * sectors;
        let time = format!("{:02}:{:02}:{:02}", at / 4500, at / 75 % 60, at % 75);
        sheet += &format!("TRACK {:02} AUDIO\nINDEX 01 {time}\n", track + 2);
        random.fill(&mut noise);
        image.write_all(&noise).unwrap();
    }
    image.flush().unwrap();
    fs::write(path("a.cue"), sheet).unwrap();
    let arguments = ["createcd", "-c", "cdfl", "-i", "a.cue", "-o", "a.chd"];
    let made = Command::new("chdman").args(arguments).current_dir(&folder).output().ok()?;
    assert!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    ["a.bin", "a.cue"].into_iter().for_each(|name| fs::remove_file(path(name)).unwrap());
    let chd = path("a.chd");
    Some((folder, chd))
}
