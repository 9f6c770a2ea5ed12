//! Archives and images, made by the tools that people use.

use super::*;
use crate::support::retrace;

/// Track 3 to its end and past it, which in a zip crosses chunks and checkpoints.
#[track_caller]
fn assert_is_whole(name: &str, bytes: Vec<u8>) {
    let layout = Layout::new().with(name, &bytes);
    assert_eq!(layout.plays(&["", name]), "");
    let (heard, warnings) = listen(&layout.open(name), 3, LENGTH);
    assert!(
        heard[..LENGTH * SECTOR / 2 - 2] == samples(3)[..LENGTH * SECTOR / 2 - 2],
        "{name}: {warnings}"
    );
    Layout::new().with("no extension", bytes).plays(&["no extension"]);
}

#[test]
fn a_chd_plays_with_each_codec() {
    if !has(&["chdman"]) {
        return;
    }
    for codecs in ["cdlz,cdzl,cdfl", "cdlz", "cdzl", "none"] {
        let command = format!("chdman createcd -c {codecs} -i TFX.cue -o a.chd");
        assert_is_whole("a.chd", Layout::plain().make(&command, "a.chd"));
    }
}

#[test]
fn zips_and_7z_archives_play_with_each_method() {
    if !has(&["7z"]) {
        return;
    }
    for method in
        ["zip -mm=Deflate64", "zip -mm=LZMA", "zip -mm=BZip2", "7z", "7z -ms=off -m0=LZMA"]
    {
        let name = if method.starts_with("zip") { "a.zip" } else { "a.7z" };
        let command = format!("7z a -t{method} {name} TFX.cue TFX.bin");
        assert_is_whole(name, Layout::plain().make(&command, name));
    }
    for options in ["-psecret", "-psecret -mhe=on"] {
        let locked = Layout::plain().make(&format!("7z a -mx=1 {options} a.7z TFX.cue"), "a.7z");
        assert!(refusal(&Layout::new().with("a.7z", locked).path("a.7z")).contains("password"));
    }
}

#[test]
fn a_clonecd_image_plays() {
    let entry = |(at, (control, start))| {
        format!("[Entry {at}]\r\nPoint=0x0{}\r\nControl=0x0{control}\r\nPLBA={start}\r\n", at + 1)
    };
    let entries: String = [(4, 0), (0, 53), (0, 303)].into_iter().enumerate().map(entry).collect();
    let layout = Layout::new().with("TFX.ccd", format!("[CloneCD]\r\n{entries}"));
    assert_eq!(layout.with("TFX.img", image()).plays(&["TFX.ccd", "TFX.img", ""]), "");
}

#[test]
fn an_ecm_image_plays_with_its_sheet() {
    let run = |kind: u64, count: usize, stored: &[u8]| {
        let (mut bits, mut header) =
            (u64::from((count as u32).wrapping_sub(1)) << 2 | kind, Vec::new());
        while bits > 127 {
            header.push(bits as u8 | 128);
            bits >>= 7;
        }
        [&header[..], &[bits as u8], stored].concat()
    };
    let sectors = data_track();
    let stored = sectors.chunks(SECTOR).flat_map(|it| [&it[12..15], &it[16..2064]].concat());
    let audio = [vec![0; 3 * SECTOR - 2336], raw(2), raw(3)].concat();
    let runs = [
        b"ECM\0".to_vec(),
        run(1, 50, &Vec::from_iter(stored)),
        // Silence has the error codes of a Mode 2 sector.
        run(2, 1, &[0; 2052]),
        run(0, audio.len(), &audio),
        run(0, 0, &[0; 4]),
    ];
    let layout = Layout::new().with("TFX.bin.ecm", runs.concat()).with("TFX.cue", SHEET);
    layout.plays(&["TFX.cue", "TFX.bin.ecm", ""]);
    let cut = Layout::new().with("a.ecm", &runs.concat()[..9000]);
    assert!(refusal(&cut.path("a.ecm")).contains("cut short"));
}

#[test]
fn a_packed_disc_beside_an_installation_is_found() {
    for name in ["single.chd", "single.7z", "lzma.zip"] {
        let layout = Layout::new().with("TFX/TFX.DAT", "");
        let layout = layout.with(name, fs::read(data("as-found/containers").join(name)).unwrap());
        let (heard, warnings) = listen(&layout.open("TFX"), 3, 1);
        assert!(heard.iter().any(|&it| it != 0), "{name}: {warnings}");
    }
}

#[test]
fn battle_isle_extracts_from_an_archive_as_from_its_folder() {
    if !has(&["7z"]) {
        return;
    }
    let (folder, layout) = (data("battle-isle/bi"), Layout::new().with(".keep", ""));
    let extracted = |input: &Path, output| {
        retrace(&[&"extract", &input, &"-o", &layout.path(output)]).succeeds();
        let files =
            walkdir::WalkDir::new(layout.path(output)).sort_by_file_name().into_iter().flatten();
        let files = files.filter(|it| it.path().extension().is_some_and(|it| it == "png"));
        Vec::from_iter(files.map(|it| (it.file_name().to_owned(), fs::read(it.path()).unwrap())))
    };
    let expected = extracted(&folder, "folder");
    assert!(!expected.is_empty());
    for (name, output) in [("a.zip", "zip"), ("a.7z", "7z")] {
        Run::of(Command::new("7z").arg("a").arg(layout.path(name)).arg(&folder)).succeeds();
        assert!(extracted(&layout.path(name), output) == expected, "{name}");
    }
}

#[test]
fn a_chd_whose_map_is_damaged_gets_an_error_and_no_word_of_a_panic() {
    let run = retrace(&[&"list", &data("fuzz/container/damaged-map.chd")]);
    assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
    run.fails_with(&["damaged-map.chd", "the CHD is damaged"]);
}
