//! The game's own formats against `tests/data/formats`, and their writers against their readers.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use retrace::formats::archive::NameTables;
use retrace::formats::graph::Op;
use retrace::formats::{
    Animation, Archive, ArchiveWriter, Fault, FormatError, Graph, Menu, PIXELS, Palette, Picture,
    Screen, animation, lz, ra, sprites,
};
use serde_json::{Value, json};

use crate::support::{cases, conformance_game, crc, data, manifest, named};

fn describe_bytes(bytes: Vec<u8>) -> Value {
    json!({"size": bytes.len(), "crc32": crc(&bytes)})
}

fn describe_picture(picture: &Picture) -> Value {
    json!({"width": picture.width, "height": picture.height, "pixels_crc32": crc(&picture.pixels)})
}

fn describe_animation(animation: Animation) -> Value {
    let play = |frames: &mut dyn Iterator<Item = usize>| {
        let mut picture = [0; PIXELS];
        let checksums = frames.map(|frame| {
            animation.apply(frame, &mut picture);
            crc(&picture)
        });
        checksums.collect::<Vec<_>>()
    };
    let declared = animation.declared();
    json!({
        "declared": declared,
        "stored": animation.stored(),
        "key_first": animation.is_key(0),
        "palette_crc32": crc(animation.palette().levels()),
        "frame_crc32": play(&mut (0..animation.stored())),
        "repeat_crc32": play(&mut (0..declared).chain(1..declared))[declared..],
    })
}

/// Looks up the names that the manifest lists, as present or as absent.
fn describe_archive(bytes: &[u8], expected: &Value) -> Result<Value, FormatError> {
    let archive = Archive::parse(bytes)?;
    let listed = |key: &str| expected[key].as_array().cloned().unwrap_or_default();
    let entries = listed("entries").into_iter().map(|entry| {
        let found = archive.find(entry["name"].as_str().unwrap()).unwrap();
        let content = ra::unpack_if_packed(bytes[found.range()].to_vec()).unwrap();
        json!({"name": entry["name"], "id": found.id.to_string(), "size": content.len(), "crc32": crc(&content)})
    });
    let mut description = json!({"entries": entries.collect::<Vec<_>>()});
    if expected.get("absent").is_some() {
        let absent =
            listed("absent").into_iter().filter(|it| archive.find(it.as_str().unwrap()).is_none());
        description["absent"] = absent.collect();
    }
    Ok(description)
}

/// Discs have their cases in `game::source`, and IFF pictures in `media`.
fn files() -> Vec<(String, Value)> {
    let mut files = named(&manifest(&data("formats"))["files"], "path");
    files.retain(|(_, case)| !["iso", "cue", "ilbm"].iter().any(|kind| case["kind"] == *kind));
    files
}

fn assert_gives_its_value_or_its_refusal(case: &Value) {
    let bytes = &std::fs::read(data("formats").join(case["path"].as_str().unwrap())).unwrap();
    let outcome = match case["kind"].as_str().unwrap() {
            "ra" => ra::unpack(bytes).map(describe_bytes),
            "lz" => lz::unpack(bytes).map(describe_bytes),
            "animation" => Animation::parse(bytes).map(describe_animation),
            "screen" => Screen::parse(bytes).map(|screen| {
                json!({"palette_crc32": crc(screen.palette.levels()), "pixels_crc32": crc(&*screen.pixels)})
            }),
            "palette" => Palette::parse(bytes).map(|it| json!({"palette_crc32": crc(it.levels())})),
            "texture" => Picture::parse_texture_page(bytes).map(|page| describe_picture(&page)),
            "sprites" => sprites::parse(bytes)
                .map(|all| json!({"sprites": all.iter().map(describe_picture).collect::<Vec<_>>()})),
            "archive" => describe_archive(bytes, &case["expect"]),
kind => panic!("no reader for {kind}"),
};
    assert_eq!(outcome.as_ref().ok(), case.get("expect"), "{outcome:?}");
}

cases! {
    mod file: assert_gives_its_value_or_its_refusal for files();
    ra_example_ra ra_empty_ra ra_noise_ra ra_text_ra ra_small_blocks_ra ra_picture_ra
    ra_full_trees_ra ra_distances_ra ra_bare_tree_ra ra_ignored_fields_ra lz_example_lz
    lz_every_token_lz lz_refill_11_lz lz_refill_12_lz lz_refill_16_lz anim_key_first_256
    anim_delta_first_256 anim_surplus_1_256 anim_surplus_2_256 anim_closed_loop_256
    anim_whole_screen_256 anim_example_256 picture_screen_lbm picture_palette_col picture_page_tm
    picture_example_spr picture_bank_spr archive_main_dat archive_other_tables_dat
    archive_example_dat archive_duplicate_dat invalid_ra_cut_ra invalid_ra_header_only_ra
    invalid_ra_version_ra invalid_ra_too_long_ra invalid_ra_too_short_ra invalid_ra_huge_ra
    invalid_ra_distance_ra invalid_lz_cut_lz invalid_lz_distance_lz invalid_anim_magic_256
    invalid_anim_flag_256 invalid_anim_no_frames_256 invalid_anim_missing_block_256
    invalid_anim_cut_256 invalid_anim_short_key_256 invalid_anim_plane_overrun_256
    invalid_anim_short_delta_256 invalid_screen_cut_lbm invalid_sprite_cut_spr
    invalid_sprite_width_spr invalid_archive_pointer_dat invalid_archive_cut_dat
    invalid_archive_strings_dat invalid_archive_entry_dat
}

#[test]
fn names_hash_to_the_real_games_identifiers() {
    let archive =
        Archive::parse(&std::fs::read(data("formats/archive/main.dat")).unwrap()).unwrap();
    for case in manifest(&data("formats"))["names"].as_array().unwrap() {
        assert_eq!(archive.tables().id(case["name"].as_str().unwrap()).to_string(), case["id"]);
    }
}

/// One variable, and one function with one statement: its type, and the bytes after its header.
fn one_statement(kind: u8, rest: &[u8]) -> Vec<u8> {
    let function = [&[0; 12][..], &[1, 0], &[0; 11]].concat();
    [&[1, 0][..], &[0; 30], &[1, 0], &function, &[kind], &[0xee; 12], rest].concat()
}

#[test]
fn an_invalid_graph_is_refused_with_the_offset_of_its_fault() {
    let branch = |conditional, variable, target| {
        one_statement(3, &[conditional, variable, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, target, 9, 9, 9, 9])
    };
    assert!(Graph::parse(&branch(0, 77, 0)).is_ok(), "an unconditional branch's variable is junk");
    for (bytes, cause) in [
        (branch(1, 1, 0), "variable 1, outside the table of 1, at byte 59"),
        (branch(0, 0, 1), "a branch to 0:1, outside the graph, at byte 59"),
        (
            one_statement(10, &[1, 0, 0, 0, 0, 0, 0, 0, 0]),
            "variable 1, outside the table of 1, at byte 59",
        ),
        (one_statement(15, &[]), "type, 15, at byte 59"),
        (one_statement(5, &[b'x'; 82]), "a name without a NUL at byte 72"),
        (one_statement(4, &[0]), "1 leftover bytes at byte 72"),
        (one_statement(11, &[0; 3]), "ends too soon, in the field at byte 72"),
    ] {
        let message = Graph::parse(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_graph_of_the_magazine_demo_is_told_apart() {
    let error = Graph::parse(&one_statement(2, &[0; 9 + 17])).unwrap_err();
    assert_eq!(error.fault(), Fault::Unsupported);
    assert!(error.to_string().contains("from the demo"));
}

#[test]
fn a_type_14_has_a_descriptor_for_each_word_that_is_set() {
    let mut payload = vec![0; 42 + 3 * 17];
    (payload[37], payload[38]) = (1, 1);
    let graph = Graph::parse(&one_statement(14, &payload)).unwrap();
    assert_eq!(graph.functions[0].statements[0].op, Op::Ultra(payload));
}

#[test]
fn a_written_graph_reads_back_the_same() {
    let graph = conformance_game().graph("tfx").unwrap();
    assert_eq!(Graph::parse(&graph.to_bytes().unwrap()).unwrap(), *graph);
}

#[test]
fn a_menu_reads_however_it_was_saved_and_its_errors_name_the_line() {
    let clean =
        Menu::parse(b"mouse 1\nclickbox -1,2,3,4,a\ndisplay\na:\nx = -1\nreturn\n").unwrap();
    let untidy = " MOUSE=1 ;c\r\nClickBox\t-1 , 2,3,4 , A\r\ndisplay now\r\nA :\r\nX=-1\r\nreturn\x1a\r\nEOF\r\n?";
    assert_eq!(Menu::parse(untidy.as_bytes()).unwrap(), clean);
    assert_eq!(clean.assignments[0].value, u32::MAX);
    for (script, line) in [
        ("\nsing", 2),
        ("nobox\n\nclickbox 1,2,3,4,b\ndisplay", 3),
        ("clickbox 1,2,3,4,a\ndisplay\na:\nx", 4),
    ] {
        let message = Menu::parse(script.as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with(&format!("line {line}: ")), "{message}");
    }
}

/// Runs of noise and of repeats, so that every kind of token is needed.
fn packable() -> impl Strategy<Value = Vec<u8>> {
    let piece = (prop::collection::vec(any::<u8>(), 0..400), prop_oneof![1..3usize, 1..30usize]);
    let pieces = prop::collection::vec(piece, 0..8);
    pieces
        .prop_map(|pieces| pieces.iter().flat_map(|(bytes, times)| bytes.repeat(*times)).collect())
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1993), failure_persistence: None, ..Config::default() })]

    #[test]
    fn both_packers_round_trip(data in packable()) {
        prop_assert_eq!(&ra::unpack(&ra::pack(&data)).unwrap(), &data);
        prop_assert_eq!(&lz::unpack(&lz::pack(&data)).unwrap(), &data);
    }

    #[test]
    fn an_archive_gives_back_even_what_looks_packed(data in packable()) {
        let content = [&b"RA\0"[..], &data].concat();
        let mut writer = ArchiveWriter::new(NameTables::default());
        writer.insert("a\\b.c", &content);
        let bytes = writer.finish().unwrap();
        let entry = Archive::parse(&bytes).unwrap().find("A/B.C").unwrap();
        prop_assert_eq!(ra::unpack_if_packed(bytes[entry.range()].to_vec()).unwrap(), content);
    }

    #[test]
    fn a_written_animation_shows_its_frames_on_every_pass(patches in prop::collection::vec((0..PIXELS, packable()), 2..4)) {
        let mut picture = [0; PIXELS];
        let frames: Vec<_> = patches.iter().map(|(start, bytes)| {
            picture[*start..].iter_mut().zip(bytes).for_each(|(pixel, &byte)| *pixel = byte);
            picture
        }).collect();
        let bytes = animation::write(&Palette::BLACK, &frames.iter().collect::<Vec<_>>()).unwrap();
        let (animation, mut shown) = (Animation::parse(&bytes).unwrap(), [0; PIXELS]);
        for frame in (0..frames.len()).chain(1..frames.len()) {
            animation.apply(frame, &mut shown);
            prop_assert!(shown == frames[frame]);
        }
    }
}
