//! The published facts, from `known-game.md` and the other pages in `docs/formats/`.

use std::ops::RangeInclusive;

use super::facts::{Class, Count, Fact, Facts, Flaw, Landmark, MissionRun, Step, TuneFact, at};
use crate::formats::kind::Kind;
use crate::formats::osl::Device;
use crate::game::edition::{Edition, REFERENCE};
use crate::game::programs::PUBLISHED;

const MAIN_HASH: &str = "b8e2dc6818bb28a2f0ce0a92f80e072a13d32478ce5a5f74500802612020a780";

const FIRM_COUNTS: [(Count, u64); 26] = [
    (Count::OfKind(Kind::Screen), 116),
    (Count::OfKind(Kind::Animation), 40),
    (Count::AnimationBlocks, 1_606),
    (Count::AnimationsWithSurplus, 3),
    (Count::OfKind(Kind::Ilbm), 1),
    (Count::OfKind(Kind::Sprites), 39),
    (Count::Sprites, 242),
    (Count::OfKind(Kind::Tune), 81),
    (Count::Tunes(Device::Fm), 27),
    (Count::Programs, 9),
    (Count::Functions, 41),
    (Count::Statements(Class::All), 1_173),
    (Count::Statements(Class::Scenes), 372),
    (Count::Statements(Class::Unanimated), 193),
    (Count::Statements(Class::Animated), 179),
    (Count::Statements(Class::Captioned), 215),
    (Count::Statements(Class::CaptionedFromFile), 55),
    (Count::Statements(Class::Branches), 254),
    (Count::Statements(Class::Assignments), 163),
    (Count::Statements(Class::Planners), 30),
    (Count::Statements(Class::Unsupported), 0),
    (Count::MainVariables, 27),
    (Count::MainFunctions, 33),
    (Count::RouteNames, 30),
    (Count::MissionCalls, 96),
    (Count::MissionCallers, 10),
];

const INFERRED_COUNTS: [(Count, u64); 7] = [
    // These two have no signature.
    (Count::OfKind(Kind::Palette), 101),
    (Count::OfKind(Kind::Texture), 12),
    // Whether these were counted by extension or by content is not published.
    (Count::Tunes(Device::Lapc), 31),
    (Count::Tunes(Device::Scc), 23),
    (Count::VisualGroups, 116),
    (Count::MenuNames, 8),
    (Count::MenuBoxes, 43),
];

const MISSIONS: &[RangeInclusive<u32>] = &[
    501..=510,
    601..=605,
    701..=706,
    721..=726,
    741..=746,
    761..=766,
    781..=784,
    801..=810,
    821..=830,
    841..=850,
    901..=910,
    921..=935,
    941..=947,
    961..=975,
    981..=988,
];

/// A mission, its statement, and that statement's offset.
type Mark = (u32, usize, usize);

/// A function, its position, and its first and last mission.
const LANDMARKS: [(&str, usize, [Mark; 2]); 15] = [
    ("fws", 1, [(501, 6, 1_911), (510, 59, 4_476)]),
    ("soapyug2", 2, [(961, 1, 5_167), (975, 105, 11_281)]),
    ("sim_col1", 4, [(701, 9, 12_585), (706, 30, 13_397)]),
    ("sim_som1", 5, [(741, 8, 13_856), (746, 23, 14_566)]),
    ("sim_lib1", 6, [(721, 9, 15_025), (726, 24, 15_735)]),
    ("sim_yugo1", 7, [(761, 10, 16_224), (766, 25, 16_934)]),
    ("sim_sea1", 8, [(781, 9, 17_393), (784, 21, 17_870)]),
    ("arcade", 9, [(601, 38, 19_539), (605, 66, 20_630)]),
    ("soapcol", 10, [(901, 3, 21_166), (910, 54, 23_391)]),
    ("soaplib", 11, [(921, 12, 25_388), (935, 104, 29_865)]),
    ("soapsom", 12, [(941, 1, 30_380), (947, 40, 31_870)]),
    ("soapsea", 13, [(981, 14, 34_111), (988, 56, 35_850)]),
    ("todefa", 14, [(801, 4, 36_569), (810, 60, 38_962)]),
    ("todf22", 15, [(841, 3, 39_766), (850, 51, 41_489)]),
    ("todf17", 16, [(821, 3, 42_231), (830, 50, 43_734)]),
];

/// A function, the rank to start with, and the missions.
const RUNS: [(&str, u32, RangeInclusive<u32>); 9] = [
    ("fws", 0, 501..=510),
    ("soapcol", 1, 901..=910),
    ("soaplib", 1, 921..=935),
    ("soapsom", 1, 941..=947),
    ("soapyug2", 1, 961..=975),
    ("soapsea", 1, 981..=988),
    ("todefa", 1, 801..=810),
    ("todf17", 1, 821..=830),
    ("todf22", 1, 841..=850),
];

const CLICKS: [&[Step]; 3] = [
    &[
        Step::Click(120, 76),
        Step::Flight(501),
        Step::Set("score", 123),
        Step::Set("miss_val", 1),
        Step::Set("outcome", 0),
        Step::Flight(502),
        Step::Holds("score", 10_123),
    ],
    &[
        Step::Click(150, 104),
        Step::MenuIn("todselct"),
        Step::Click(100, 150),
        Step::Route,
        Step::Flight(801),
    ],
    &[
        Step::Click(145, 62),
        Step::Command("slog"),
        Step::MenuIn("arcade"),
        Step::Click(150, 123),
        Step::Command("vscore"),
        Step::SameMenu,
        Step::Click(150, 147),
        Step::Command("rlog"),
        Step::MenuIn("main"),
    ],
];

const BRIEFINGS: [(&str, u32, &str); 5] = [
    ("english\\brief901.txt", 0xacc2_a793, "fbaf094f65afdfa4"),
    ("french\\brief988.txt", 0xae06_9591, "ecbc5f47489718ce"),
    ("german\\brief987.txt", 0xa022_8b91, "bf7f80458544de6b"),
    ("italian\\brief945.txt", 0xa6ea_bf93, "280aacc0bfd88c1c"),
    ("spanish\\brief907.txt", 0xa3d8_ab93, "cdfdca4404d7fcfd"),
];

/// The fields of each [`TuneFact`].
const NAMED_TUNES: [(&str, usize, &str, usize, u64, u8); 10] = [
    ("intro", 32_262, "7e9c3080b7fd1890", 8, 13_120, 22),
    ("inter", 8_462, "fbbd39c2e2cfefd4", 7, 5_184, 1),
    ("news", 6_488, "db38e2c2fa57a079", 9, 3_840, 8),
    ("enrol", 9_842, "ceba464b895345f4", 8, 3_456, 4),
    ("death", 7_092, "d537282b73a95d06", 16, 5_376, 0),
    ("columbia", 9_496, "78a0018ace5c2d1b", 14, 5_376, 2),
    ("libya", 16_138, "8679b0717c60587b", 7, 5_760, 6),
    ("ocean", 4_160, "a6a3282c2a817cc5", 12, 5_760, 0),
    ("somalia", 8_556, "d4a26b68a573a8fe", 10, 7_320, 1),
    ("yugo", 13_014, "a245bf94392c119b", 16, 9_216, 0),
];

const UNNAMED_TUNES: [(u32, &str); 17] = [
    (0x766c_f018, "0c6ec5d9e73a75a6"),
    (0x7a3f_f335, "ccf7c8b29612b7aa"),
    (0x7aca_7432, "8822d5ea31c7fcb9"),
    (0x85ae_e82c, "f4fcad27106c4195"),
    (0x8635_2062, "3dad5a465b5df333"),
    (0x8c94_a86c, "51d723fc790f81fd"),
    (0x908b_9089, "d4a26b68a573a8fe"),
    (0x9d50_5af8, "1a8dcfffaa5e9d83"),
    (0xa08a_8ed6, "a3ee21adc03935a4"),
    (0xa1a7_a2f2, "f031dd587d8c05f0"),
    (0xa390_a6d2, "4111c2bf9bb60b2a"),
    (0xa7f3_2828, "0f85173877176e08"),
    (0xa83c_dae6, "dcca44379e92d75b"),
    (0xa8da_c244, "e7a925ab268d4b26"),
    (0xaae8_e8c8, "1ac5632ec3533cde"),
    (0xae74_3454, "4dd9bf318126f136"),
    (0xae9a_7072, "da16bd72123bef02"),
];

impl Facts {
    /// Of every edition but the reference, only three counts are published.
    pub(super) fn of(edition: &'static Edition) -> Self {
        let mut facts = Self {
            edition: edition.name,
            programs: Vec::new(),
            firm: vec![
                Fact::Count(Count::Entries, edition.entries as u64),
                Fact::Count(Count::Packed, edition.packed as u64),
                Fact::Count(Count::BytesUnpacked, edition.unpacked_bytes),
            ],
            inferred: Vec::new(),
        };
        if edition == REFERENCE {
            facts.add_those_of_the_reference();
        }
        facts
    }

    fn add_those_of_the_reference(&mut self) {
        let Self { programs, firm, inferred, .. } = self;
        programs.extend(PUBLISHED.map(|(name, _)| name));

        firm.extend(FIRM_COUNTS.map(|(count, number)| Fact::Count(count, number)));
        firm.extend([Flaw::AbsentResource, Flaw::UnfitCaption, Flaw::UnfitRoute].map(Fact::Never));
        firm.extend([Fact::Launch(at(0, 5), "enrol"), Fact::MissionScripts(MISSIONS)]);
        for (function, position, marks) in LANDMARKS {
            firm.extend(marks.map(|(mission, statement, offset)| {
                let place = at(position, statement);
                Fact::Landmark(Landmark { function, mission, place, offset })
            }));
        }
        firm.extend(
            RUNS.map(|(function, rank, missions)| {
                Fact::Run(MissionRun { function, rank, missions })
            }),
        );
        firm.extend(CLICKS.map(|steps| Fact::Clicks(at(0, 6), steps)));
        firm.push(Fact::Hash("tfx.par", MAIN_HASH));
        for (name, id, hash) in BRIEFINGS {
            firm.extend([Fact::Identifier(name, id), Fact::Hash(name, hash)]);
        }
        firm.extend(NAMED_TUNES.map(|(stem, size, hash, channels, ticks, returns_to)| {
            Fact::Tune(TuneFact { stem, size, hash, channels, ticks, returns_to })
        }));
        firm.extend(UNNAMED_TUNES.map(|(id, hash)| Fact::EntryHash(id, hash)));

        inferred.extend(INFERRED_COUNTS.map(|(count, number)| Fact::Count(count, number)));
        inferred.push(Fact::TextVariables(&["callsign", "firstname", "pilotname"]));
        inferred.push(Fact::MissionsReached(MISSIONS));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tunes_agree_with_the_format_page() {
        let page = include_str!("../../../../docs/formats/audio.md");
        for (stem, size, hash, channels, ticks, position) in NAMED_TUNES {
            let row =
                page.lines().find(|line| line.starts_with(&format!("| `{stem}.adl`"))).unwrap();
            assert!(row.contains(&format!("| {size} | {hash} | {channels} | {ticks} (")), "{row}");
            assert!(row.ends_with(&format!("| {position} |")), "{row}");
        }
    }

    #[test]
    fn the_landmarks_runs_and_hashes_agree_with_the_format_page() {
        let page = include_str!("../../../../docs/formats/known-game.md").replace(',', "");
        let mut cells = vec![MAIN_HASH.to_owned()];
        cells.extend(LANDMARKS.map(|(function, position, marks)| {
            let marks =
                marks.map(|(mission, it, at)| format!("{mission} | {position}:{it} | {at}"));
            format!("| `{function}` | {} |", marks.join(" | "))
        }));
        cells.push(RUNS.map(|(function, ..)| format!("`{function}`")).join(" | "));
        cells.push(RUNS.map(|(.., it)| format!("{}–{}", it.start(), it.end())).join(" | "));
        cells.extend(BRIEFINGS.map(|(name, id, hash)| format!("`{name}` | {id:08x} | {hash}")));
        cells.extend(UNNAMED_TUNES.map(|(id, hash)| format!("| {id:08x} | {hash} |")));
        cells.iter().for_each(|cell| assert!(page.contains(cell), "{cell}"));
    }

    #[test]
    fn the_missions_are_those_between_the_landmarks() {
        let mut marked = LANDMARKS.map(|(.., [first, last])| first.0..=last.0);
        marked.sort_by_key(|missions| *missions.start());
        assert_eq!(marked, MISSIONS);
        assert_eq!(marked.into_iter().flatten().count(), 128);
    }
}
