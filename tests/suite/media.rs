//! `retrace extract` on TFX's resources and on IFF pictures.

use std::fs;
use std::path::Path;

use retrace::formats::png::Png;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Run, command, crc, data, manifest, named, public, retrace};

/// The output of a successful `retrace extract`.
pub struct Extraction {
    pub folder: TempDir,
    pub items: Vec<Value>,
    pub messages: String,
}

impl Extraction {
    pub fn of(input: &Path, options: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let run =
            Run::of(command().arg("extract").arg(input).args(options).arg("-o").arg(folder.path()));
        let messages = run.stderr.clone();
        run.succeeds();
        Self {
            items: manifest(folder.path())["items"].as_array().unwrap().clone(),
            folder,
            messages,
        }
    }

    pub fn item(&self, name: &str) -> &Value {
        self.items.iter().find(|item| item["name"] == name).unwrap()
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.folder.path().join(path)).unwrap()
    }

    pub fn png(&self, path: &str) -> Png {
        let png = Png::parse(&self.read(path)).unwrap();
        assert!(png.indexed);
        png
    }

    fn files(&self) -> Vec<&str> {
        self.items
            .iter()
            .flat_map(|item| item["files"].as_array().unwrap())
            .flat_map(Value::as_str)
            .collect()
    }

    pub fn only_file(&self) -> Vec<u8> {
        assert_eq!(self.files().len(), 1);
        self.read(self.files()[0])
    }

    /// The JSON of the one animation or bank.
    fn index(&self) -> Value {
        serde_json::from_slice(&self.read(self.files().last().unwrap())).unwrap()
    }

    pub fn frames(&self) -> Vec<Value> {
        self.index()["frames"].as_array().unwrap().clone()
    }

    /// A frame's indices, from its own file or the atlas.
    pub fn pixels(&self, frame: &Value) -> Vec<u8> {
        self.cut(frame.get("file").unwrap_or(&self.index()["atlas"]).as_str().unwrap(), frame)
    }

    pub fn cut(&self, file: &str, frame: &Value) -> Vec<u8> {
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|key| frame[key].as_u64().unwrap() as usize);
        let sheet = self.png(file).picture;
        sheet
            .pixels
            .chunks(sheet.width)
            .skip(y)
            .take(height)
            .flat_map(|row| &row[x..x + width])
            .copied()
            .collect()
    }
}

fn extract(path: &str, options: &[&str]) -> Extraction {
    Extraction::of(&data("formats").join(path), options)
}

/// The path and the expectations of each valid case of a kind.
fn cases(kind: &str) -> Vec<(String, Value)> {
    let manifest = manifest(&data("formats"));
    let valid = manifest["files"].as_array().unwrap().iter().filter(|case| case["kind"] == kind);
    let cases: Vec<_> = valid
        .filter_map(|case| Some((case["path"].as_str()?.into(), case.get("expect")?.clone())))
        .collect();
    assert!(!cases.is_empty());
    cases
}

fn single_pictures() -> Vec<(String, Value)> {
    let mut files = named(&manifest(&data("formats"))["files"], "path");
    files.retain(|(_, case)| match case["kind"].as_str().unwrap() {
        "screen" | "texture" => case.get("expect").is_some(),
        kind => kind == "ilbm",
    });
    files
}

fn assert_keeps_its_indices(case: &Value) {
    let (path, expected) = (case["path"].as_str().unwrap(), &case["expect"]);
    let png = Png::parse(&extract(path, &[]).only_file()).unwrap();
    assert_eq!(crc(&png.picture.pixels), expected["pixels_crc32"]);
    assert_eq!(png.transparent.is_empty(), path.ends_with(".lbm"));
    if path.ends_with(".iff") {
        assert_eq!(crc(png.colours.as_flattened()), expected["palette_crc32"]);
    }
}

crate::support::cases! {
    mod single_picture: assert_keeps_its_indices for single_pictures();
    picture_screen_lbm picture_page_tm picture_packed_iff picture_plain_iff
}

#[test]
fn other_programs_iff_pictures_decode() {
    let Some(root) = public("") else { return };
    for case in
        manifest(&root)["files"].as_array().unwrap().iter().filter(|case| case["kind"] == "ilbm")
    {
        let extraction = Extraction::of(&root.join(case["path"].as_str().unwrap()), &[]);
        let files = extraction.files();
        let png = extraction.png(files[0]);
        let stored_colours = &png.colours[..case["cmap_entries"].as_u64().unwrap() as usize];
        let found = json!({
            "width": png.picture.width,
            "decoded_crc32": crc(&png.picture.pixels),
            "cmap_crc32": crc(stored_colours.as_flattened()),
            "transparent": png.transparent.first(),
            "mask_crc32": files.get(1).map(|mask| crc(&extraction.png(mask).picture.pixels)),
            "crng": extraction.items[0].get("cycles").unwrap_or(&json!([])),
        });
        for (key, value) in found.as_object().unwrap() {
            assert_eq!(value, &case[key], "{key} of {}", case["path"]);
        }
    }
}

#[test]
fn sprites_are_the_same_in_an_atlas_and_apart() {
    for (path, expected) in cases("sprites") {
        let expected: Vec<_> =
            expected["sprites"].as_array().unwrap().iter().map(|it| &it["pixels_crc32"]).collect();
        for extraction in [extract(&path, &[]), extract(&path, &["--frames"])] {
            let found: Vec<_> =
                extraction.frames().iter().map(|frame| crc(&extraction.pixels(frame))).collect();
            assert_eq!(json!(found), json!(expected));
            assert_eq!(extraction.png(extraction.files()[0]).transparent, [0]);
        }
    }
}

#[test]
fn animations_give_every_stored_frame() {
    for (path, expected) in cases("animation") {
        for extraction in [extract(&path, &[]), extract(&path, &["--frames"])] {
            let found: Vec<_> =
                extraction.frames().iter().map(|frame| crc(&extraction.pixels(frame))).collect();
            assert_eq!(json!(found), expected["frame_crc32"], "{path}");
            assert_eq!(extraction.index()["declared_frames"], expected["declared"]);
            assert_eq!(extraction.index()["stored_frames"], found.len());
        }
    }
}

#[test]
fn the_mask_has_the_pixels_written_so_far() {
    let extraction = extract("anim/example.256", &[]);
    let masks: Vec<_> =
        extraction.frames().iter().map(|frame| extraction.cut("example.mask.png", frame)).collect();
    let written: Vec<_> = (0..64_000).filter(|&at| masks[0][at] == 1).collect();
    assert_eq!(written, [4, 8, 322, 326, 334, 338]);
    assert!(masks.iter().all(|mask| written.iter().all(|&at| mask[at] == 1)));
}

#[test]
fn a_picture_without_colours_gets_a_labelled_grey_ramp_or_those_asked_for() {
    let grey = extract("picture/page.tm", &[]);
    assert_eq!(grey.png("page.png").colours[77], [77; 3]);
    assert_eq!(grey.items[0]["palette"], "grey ramp");
    assert!(grey.messages.contains("--palette"));

    let screen = data("formats/picture/screen.lbm");
    let own = extract("picture/screen.lbm", &["--palette", "grey", "--base", "9"])
        .png("screen.png")
        .colours;
    let lent = extract("picture/page.tm", &["--palette", screen.to_str().unwrap()])
        .png("page.png")
        .colours;
    assert_eq!(lent, own);
    assert_ne!(own, grey.png("page.png").colours);
}

#[test]
fn a_bad_request_says_what_there_is() {
    let (page, out) = (data("formats/picture/page.tm"), tempfile::tempdir().unwrap());
    let run = |option: &str, value: &str| {
        retrace(&[&"extract", &page, &option, &value, &"-o", &out.path()])
    };
    run("--palette", "nosuch.col").fails_with(&["nosuch.col", "hint"]);
    run("--palette", page.to_str().unwrap()).fails_with(&["no colours"]);
    run("--base", "russian").fails_with(&["german, french, sepia"]);
    run("--kind", "tune").fails_with(&["its kinds are texture"]);
    assert_eq!(fs::read_dir(out.path()).unwrap().count(), 0);
}

#[test]
fn invalid_files_are_refused_and_leave_nothing() {
    for file in fs::read_dir(data("formats/invalid")).unwrap().map(Result::unwrap) {
        let out = tempfile::tempdir().unwrap();
        retrace(&[&"extract", &file.path(), &"-o", &out.path()])
            .fails_with(&[file.file_name().to_str().unwrap()]);
        assert_eq!(fs::read_dir(out.path()).unwrap().count(), 0);
    }
}

#[test]
fn an_archive_gives_every_entry_without_loss() {
    for (path, expected) in cases("archive") {
        let extraction = extract(&path, &["--raw"]);
        for entry in expected["entries"].as_array().unwrap() {
            let item = extraction.items.iter().find(|item| item["id"] == entry["id"]).unwrap();
            assert_eq!(
                crc(&extraction.read(item["files"][0].as_str().unwrap())),
                entry["crc32"],
                "{entry}"
            );
        }
    }
}

#[test]
fn a_game_gives_named_files_their_users_and_its_fonts() {
    let extraction = Extraction::of(&data("game"), &[]);
    assert!(!extraction.messages.contains("warning"), "{}", extraction.messages);
    assert_eq!(extraction.read("tunes/intro.adl"), fs::read(data("game/TUNES/INTRO.ADL")).unwrap());
    let is_used_screen = |item: &&Value| item["kind"] == "screen" && item["used_by"][0].is_string();
    assert!(
        extraction.items.iter().find(is_used_screen).unwrap()["files"][0]
            .as_str()
            .unwrap()
            .starts_with("iff/raw/")
    );
    assert_eq!(extraction.items.iter().filter(|item| item["kind"] == "font").count(), 10);
    assert!(extraction.files().iter().all(|file| extraction.folder.path().join(file).is_file()));
}

#[test]
fn a_font_marks_its_missing_glyphs() {
    let glyphs = Extraction::of(&data("game/TFX.DAT"), &["--name", "style-0"]).frames();
    let status =
        |name: &str| glyphs.iter().find(|glyph| glyph["name"] == name).unwrap().get("status");
    assert_eq!(status("A"), None);
    assert!(glyphs.iter().any(|glyph| glyph["status"] == "missing"));
}

#[test]
fn an_extraction_adds_to_its_own_and_replaces_nobody_elses() {
    let out = tempfile::tempdir().unwrap();
    let run = |more: &[&str]| {
        Run::of(command().args(["extract", "demo", "--raw", "-o"]).arg(out.path()).args(more))
    };
    let path = out.path().join("manifest.json");
    fs::write(&path, "{}").unwrap();
    run(&[]).fails_with(&["manifest.json", "no record"]);
    assert_eq!(fs::read_dir(out.path()).unwrap().count(), 1);
    fs::remove_file(&path).unwrap();

    run(&["--kind", "tune"]).succeeds();
    run(&[]).succeeds();
    let whole = fs::read(&path).unwrap();
    run(&["--kind", "tune"]).succeeds();
    assert!(fs::read(&path).unwrap() == whole);
    fs::remove_file(out.path().join(".extracted-by-retrace.json")).unwrap();
    run(&[]).succeeds();
    fs::write(out.path().join("tunes/intro.adl"), "edited").unwrap();
    run(&["--kind", "tune"]).fails_with(&["intro.adl", "has changed"]);

    retrace(&[&"extract", &data("formats/picture/page.tm"), &"-o", &out.path()]).succeeds();
    let items = manifest(out.path())["items"].as_array().unwrap().clone();
    let (added, kept) = items.split_last().unwrap();
    assert!(added["name"] == "page.tm" && added.get("input").is_none());
    assert!(kept.len() > 70 && kept.iter().all(|item| item["input"] == "demo"));
}
