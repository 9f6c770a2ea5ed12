use std::fs;
use std::io::{Cursor, Write};

use tempfile::TempDir;
use zip::CompressionMethod::{self, Deflated, Stored};
use zip::write::SimpleFileOptions;

use super::*;
use crate::testing::{cases, crc, manifest, named};

type Files = Vec<(String, Vec<u8>)>;

const SINGLE: [&str; 2] = ["single.cue", "single.bin"];
const SPLIT: [&str; 4] =
    ["split.cue", "split (Track 01).bin", "split (Track 02).bin", "split (Track 03).bin"];

fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/formats").join(path)
}

/// Files of the synthetic disc, as if they lay in `folder`.
fn disc_files(folder: &str, names: &[&str]) -> Files {
    names
        .iter()
        .map(|name| (format!("{folder}{name}"), fs::read(data("disc").join(name)).unwrap()))
        .collect()
}

fn file(name: &str, bytes: impl Into<Vec<u8>>) -> Files {
    vec![(name.into(), bytes.into())]
}

fn folder_of(files: &[Files]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files.concat() {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn zip_of(files: &[Files], method: CompressionMethod) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files.concat() {
        zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn open(folder: &TempDir, path: &str) -> Result<Source> {
    Source::open(&folder.path().join(path), None)
}

fn read(source: &Source, name: &str) -> Vec<u8> {
    source.file(name).unwrap().unwrap().read_all().unwrap()
}

fn track(source: &Source, number: u8) -> Vec<u8> {
    let track = source.cd_track(number).unwrap().unwrap();
    let end = track.end_frame.map_or(track.blob.len(), |frame| frame * 4);
    track.blob.read_at(track.first_frame * 4, (end - track.first_frame * 4) as usize).unwrap()
}

#[track_caller]
fn assert_is_the_whole_disc(source: &Source) {
    assert_eq!(crc(&read(source, "did.dat")), "e897a975");
    assert_eq!(crc(&track(source, 3)), "7bea4e9e");
    assert_eq!(source.warnings(), [""; 0]);
}

#[track_caller]
fn assert_refused(result: Result<Source>, words: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} in {message}");
}

fn discs() -> Vec<(String, serde_json::Value)> {
    let mut files = named(&manifest(&data(""))["files"], "path");
    files.retain(|(_, case)| case["kind"] == "iso" || case["kind"] == "cue");
    files
}

fn assert_gives_its_files_and_tracks(case: &serde_json::Value) {
    let source = Source::open(&data(case["path"].as_str().unwrap()), None).unwrap();
    for expected in case["expect"]["files"].as_array().unwrap() {
        assert_eq!(crc(&read(&source, expected["name"].as_str().unwrap())), expected["crc32"]);
    }
    for expected in case["expect"]["audio"].as_array().into_iter().flatten() {
        assert_eq!(
            crc(&track(&source, expected["number"].as_u64().unwrap() as u8)),
            expected["crc32"]
        );
    }
    // Inferno's two files are not the game's.
    assert_eq!(source.file_names().len() + 2, case["expect"]["file_count"]);
}

cases! {
    mod synthetic: assert_gives_its_files_and_tracks for discs();
    disc_data_iso disc_single_cue disc_split_cue
}

#[test]
fn a_track_file_leads_to_its_cue_sheet_and_opens_without_one() {
    let folder = folder_of(&[disc_files("a/", &SPLIT), disc_files("b/", &["single.bin"])]);
    assert_is_the_whole_disc(&open(&folder, "a/split (Track 01).bin").unwrap());
    assert_is_the_whole_disc(&open(&folder, "a/split (Track 03).bin").unwrap());
    let bare = open(&folder, "b/single.bin").unwrap();
    assert_eq!(crc(&read(&bare, "Tunes\\Intro.adl ")), "bbabf009");
    assert!(bare.cd_track(2).unwrap().is_none());
}

#[test]
fn an_image_whose_cue_sheet_is_of_no_use_says_that_it_has_no_audio() {
    let too_long =
        "FILE old.bin\nTRACK 01 MODE1/2352\nINDEX 01 0:0:0\nTRACK 02 AUDIO\nINDEX 01 9:0:0";
    for (name, sheet, warnings) in
        [("disc.cue", "TRACK ?", 1), ("SINGLE.CUE", too_long, 1), ("other.cue", too_long, 0)]
    {
        let folder = folder_of(&[file(name, sheet), disc_files("", &["single.bin"])]);
        let source = open(&folder, "single.bin").unwrap();
        let tells =
            |it: &&String| it.contains(name) && it.ends_with("single.bin plays without CD audio");
        assert_eq!(source.warnings().iter().filter(tells).count(), warnings, "{name}");
        assert_eq!(source.warnings().len(), warnings);
    }
}

#[test]
fn a_sheet_is_known_by_its_content_and_finds_its_files_in_any_case() {
    let sheet = fs::read_to_string(data("disc/single.cue"))
        .unwrap()
        .replace("single.bin", "C:\\RIPS\\SINGLE.BIN");
    for name in ["game.ins", "game.dat"] {
        let folder = folder_of(&[file(name, sheet.clone()), disc_files("", &["single.bin"])]);
        assert_is_the_whole_disc(&open(&folder, name).unwrap());
        assert_is_the_whole_disc(&open(&folder, "").unwrap());
    }
}

#[test]
fn zips_are_searched_to_any_depth() {
    for method in [Stored, Deflated] {
        let inner = zip_of(&[disc_files("a/b/c/d/e/f/", &SPLIT)], method);
        let outer = zip_of(&[file("discs/inner.zip", inner.clone())], method);
        let folder = folder_of(&[file("inner.zip", inner), file("downloads/outer.zip", outer)]);
        for path in ["inner.zip", "downloads/outer.zip", "downloads"] {
            assert_is_the_whole_disc(&open(&folder, path).unwrap());
        }
    }
}

#[test]
fn an_emulator_package_is_found_from_its_top_and_from_its_installation() {
    let package = [file("TFX/TFX/TFX.DAT", "installed"), disc_files("TFX/cd/", &SINGLE)];
    let folder = folder_of(&[package.concat(), file("package.zip", zip_of(&package, Deflated))]);
    for path in ["TFX", "TFX/TFX", "TFX/TFX/TFX.DAT", "package.zip"] {
        let source = open(&folder, path).unwrap();
        assert_is_the_whole_disc(&source);
        assert_eq!(read(&source, "tfx.dat"), b"installed");
    }
}

#[test]
fn an_installation_without_the_archive_asks_for_the_disc_and_takes_it() {
    let folder = folder_of(&[file("a/tfx.dat", "installed"), file("a/tfx.bat", "mine")]);
    assert_refused(open(&folder, "a"), &["no DID.DAT", "--disc"]);
    let source = Source::open(&folder.path().join("a"), Some(&data("disc/split.cue"))).unwrap();
    assert_is_the_whole_disc(&source);
    assert_eq!(read(&source, "TFX.BAT"), b"mine");
}

#[test]
fn a_disc_gives_the_executables_of_its_installer_data() {
    let mut joined = vec![0; 1_422_373];
    joined[31_610..1_064_113].fill(1);
    joined[1_102_239..1_138_527].fill(2);
    let folder = folder_of(&[
        file("DID.DAT", "x"),
        file("DISK1.DAT", joined),
        file("TFX.DAT", "another build"),
    ]);
    let source = open(&folder, "").unwrap();
    assert!(read(&source, "TFX.DAT") == [1; 1_032_503]);
    assert!(read(&source, "START.EXE") == [2; 36_288]);
}

#[test]
fn infernos_archive_is_never_taken() {
    let folder = folder_of(&[file("INFERNO/DID.DAT", "x"), file("inferno.hd/DID.DAT", "x")]);
    assert_refused(open(&folder, ""), &["no game here", "looked for DID.DAT", "this folder"]);
}

#[test]
fn a_missing_or_cut_audio_track_spoils_only_itself() {
    let mut cut = disc_files("cut/", &SINGLE);
    cut[1].1.truncate(57 * 2352);
    let folder = folder_of(&[disc_files("missing/", &SPLIT[..3]), cut]);
    for (path, cause) in [("missing", "\"split (Track 03).bin\", is missing"), ("cut", "cut short")]
    {
        let source = open(&folder, path).unwrap();
        assert_eq!(crc(&track(&source, 2)), "765a0889");
        assert!(source.cd_track(3).unwrap_err().message().contains(cause));
        assert_eq!(source.warnings().len(), 1);
    }
}

#[test]
fn damaged_and_unsupported_input_is_explained() {
    let iso = fs::read(data("disc/data.iso")).unwrap();
    let zip = zip_of(&[disc_files("", &SINGLE)], Deflated);
    for (files, words) in [
        (file("cut.iso", &iso[..60_000]), ["cut.iso", "cut short"]),
        (file("stub.iso", &iso[..20_000]), ["stub.iso", "cut short"]),
        (file("cut.zip", &zip[..zip.len() / 2]), ["cut.zip", "cut short"]),
        (disc_files("", &["single.cue"]), ["\"single.bin\", is missing", "beside the cue sheet"]),
        (file("DISKA.DAT", "readme"), ["floppy", "DOSBox"]),
        (file("TFX.adf", "DOS\0"), ["Amiga", "DOS editions"]),
        (
            vec![("DID.DAT".into(), vec![0xff; 20]), ("TFX.info".into(), vec![])],
            ["Amiga", "DOS editions"],
        ),
        (file("TFX.7z", b"7z\xbc\xaf\x27\x1c"), ["7z", "cut short"]),
        (file("TFX.chd", "MComprHD"), ["CHD", "cut short"]),
        (file("TFX.nrg", "image"), ["Nero", "convert it"]),
    ] {
        let name = files[files.len() - 1].0.clone();
        let folder = folder_of(&[files]);
        assert_refused(open(&folder, &name), &words);
        assert_refused(open(&folder, ""), &words);
    }
}

#[test]
fn no_path_leads_outside_its_place() {
    let sheet = fs::read_to_string(data("disc/single.cue"))
        .unwrap()
        .replace("single.bin", "../../single.bin");
    let zip = zip_of(&[file("../DID.DAT", "x"), file("/DID.DAT", "x")], Stored);
    let folder = folder_of(&[
        disc_files("", &["single.bin"]),
        file("a/cue/disc.cue", sheet),
        file("climbs.zip", zip),
        file("game/DID.DAT", "x"),
    ]);
    assert_refused(open(&folder, "a/cue/disc.cue"), &["is missing"]);
    assert_refused(open(&folder, "climbs.zip"), &["no game here"]);
    let game = open(&folder, "game").unwrap();
    for name in
        ["..\\single.bin", ".. /single.bin", folder.path().join("single.bin").to_str().unwrap()]
    {
        assert!(game.file(name).unwrap().is_none(), "{name}");
    }
}

#[test]
fn damage_anywhere_in_an_image_or_zip_is_an_error_or_harmless() {
    let mut random = fastrand::Rng::with_seed(3);
    let iso = fs::read(data("disc/data.iso")).unwrap();
    let zip = zip_of(&[disc_files("", &SINGLE)], Deflated);
    let mut refused = 0;
    for (name, whole, structure) in
        [("a.iso", &iso, 16 * 2048..27 * 2048), ("a.zip", &zip, zip.len() - 400..zip.len())]
    {
        for _ in 0..150 {
            let mut bytes = whole.clone();
            (0..8).for_each(|_| bytes[random.usize(structure.clone())] = random.u8(..));
            let read_everything = |source: Source| {
                let mut files =
                    source.file_names().into_iter().filter_map(|name| source.file(&name).unwrap());
                files.try_for_each(|file| file.read_all().map(drop))
            };
            refused += usize::from(
                open(&folder_of(&[file(name, bytes)]), name).and_then(read_everything).is_err(),
            );
        }
    }
    assert!((1..300).contains(&refused), "{refused}");
}
