//! What the functions of the real `tfx` are called in words (`docs/formats/campaign.md`, section 6).

/// In the order in which they are watched.
const CAMPAIGNS: [(&str, &str); 9] = [
    ("fws", "Training"),
    ("soapcol", "Flash Point: Colombia"),
    ("soaplib", "Flash Point: Libya"),
    ("soapsom", "Flash Point: Somalia"),
    ("soapyug2", "Flash Point: Yugoslavia"),
    ("soapsea", "Flash Point: South Atlantic"),
    ("todefa", "Tour of Duty: Eurofighter"),
    ("todf17", "Tour of Duty: F-117"),
    ("todf22", "Tour of Duty: F-22"),
];

/// Those that tell a pilot's fate, each in words that fit into a sentence.
const FATES: [(&str, &str); 7] = [
    ("promote", "a promotion"),
    ("eject_ok", "a rescue"),
    ("bust_ejc", "dismissal"),
    ("busted1", "a court martial"),
    ("mia", "missing in action"),
    ("death1", "the pilot's death"),
    ("un-defeat", "the war lost"),
];

/// The fate that a function of this name tells in the real game.
pub(crate) fn fate_in_words(function: &str) -> Option<&'static str> {
    FATES.iter().find(|(name, _)| name.eq_ignore_ascii_case(function)).map(|&(_, words)| words)
}

/// A function that the real game lacks goes by its own name.
pub(crate) fn title(name: &str) -> String {
    let known = CAMPAIGNS.iter().chain(&FATES).nth(order(name));
    let mut words = known.map_or_else(|| name.replace('_', " "), |&(_, words)| words.into());
    if let Some(initial) = words.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    words
}

/// Its place among the real game's. Any other comes after them all.
pub(super) fn order(name: &str) -> usize {
    CAMPAIGNS.iter().chain(&FATES).take_while(|(known, _)| *known != name).count()
}

/// Missions in words, such as `501-503, 505`.
pub(crate) fn in_ranges(missions: &[u32]) -> String {
    let ranges = missions.chunk_by(|a, b| a.checked_add(1) == Some(*b)).map(|range| match range {
        [first, .., last] => format!("{first}-{last}"),
        alone => alone[0].to_string(),
    });
    let ranges: Vec<_> = ranges.collect();
    match ranges.len() {
        0 => "no flight".into(),
        1..=8 => ranges.join(", "),
        _ => format!("{} and on, {} flights in all", ranges[..8].join(", "), missions.len()),
    }
}
