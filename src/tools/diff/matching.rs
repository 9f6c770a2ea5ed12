//! What two sequences have in common, in time that grows little faster than their length.
//!
//! Myers's method finds the most that there is, but its cost is the length times the differences.
//! So it is only ever given a window of each sequence.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use similar::{Algorithm, DiffTag};

/// Sequences up to this long are matched exactly. A branch reaches no further into a function.
const WINDOW: usize = 256;

/// A position in the old sequence, and one in the new.
type Match = [usize; 2];

/// Items that the two sequences do not share, and then the next that they do, if there is one.
pub(super) type Stretch = ([Range<usize>; 2], Option<Match>);

/// Both sequences from start to end.
pub(super) fn stretches<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<Stretch> {
    let is_short = old.len().max(new.len()) <= WINDOW;
    let matches = if is_short { exactly(old, new) } else { roughly(old, new) };
    around(matches, [old.len(), new.len()]).collect()
}

fn around(matches: Vec<Match>, ends: Match) -> impl Iterator<Item = Stretch> {
    let mut from = [0, 0];
    matches.into_iter().map(Some).chain([None]).map(move |shared| {
        let to = shared.unwrap_or(ends);
        let gaps = [from[0]..to[0], from[1]..to[1]];
        from = to.map(|at| at + 1);
        (gaps, shared)
    })
}

fn exactly<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<Match> {
    let steps = similar::capture_diff_slices(Algorithm::Myers, old, new);
    let equal = steps.iter().filter(|step| step.tag() == DiffTag::Equal);
    equal.flat_map(|step| step.old_range().zip(step.new_range()).map(Match::from)).collect()
}

/// Windows lose their way at a long insertion, and landmarks at one that has moved far. So both are
/// tried, on the items that each side has at all.
fn roughly<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<Match> {
    let mut places: HashMap<&T, [Vec<usize>; 2]> = HashMap::new();
    for (side, items) in [old, new].into_iter().enumerate() {
        for (at, item) in items.iter().enumerate() {
            places.entry(item).or_default()[side].push(at);
        }
    }
    let is_shared = |item: &T| places[item].iter().all(|places| !places.is_empty());
    let in_windows = |ranges: [Range<usize>; 2]| {
        let sides = [old, new];
        let kept = [0, 1].map(|side| {
            Vec::from_iter(ranges[side].clone().filter(|&at| is_shared(&sides[side][at])))
        });
        let items =
            [0, 1].map(|side| Vec::from_iter(kept[side].iter().map(|&at| &sides[side][at])));
        let matches = by_windows(&items[0], &items[1]).into_iter();
        matches.map(move |[old, new]| [kept[0][old], kept[1][new]])
    };
    let between = |landmarks| -> Vec<Match> {
        let stretches = around(landmarks, [old.len(), new.len()]);
        stretches.flat_map(|(gaps, landmark)| in_windows(gaps).chain(landmark)).collect()
    };
    let unique = old.iter().filter_map(|item| match places[item].each_ref().map(Vec::as_slice) {
        [&[old], &[new]] => Some([old, new]),
        _ => None,
    });
    let landmarks = longest_rise(&unique.collect::<Vec<_>>());
    let guided = (!landmarks.is_empty()).then(|| between(landmarks));
    std::cmp::max_by_key(guided.unwrap_or_default(), between(Vec::new()), Vec::len)
}

/// Trusts the first half of each window, since the rest may match better with what lies beyond.
fn by_windows<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<Match> {
    let (mut matches, mut from) = (Vec::new(), [0, 0]);
    while from[0] < old.len() && from[1] < new.len() {
        let rest = [&old[from[0]..], &new[from[1]..]];
        let [old_window, new_window] = rest.map(|rest| &rest[..rest.len().min(WINDOW)]);
        let mut found = exactly(old_window, new_window);
        let early = found.partition_point(|at| at[0].max(at[1]) < WINDOW / 2);
        found.truncate(early.max(1));
        matches.extend(found.iter().map(|at| [from[0] + at[0], from[1] + at[1]]));
        match found.last() {
            Some(last) => from = [0, 1].map(|side| from[side] + last[side] + 1),
            None => from[usize::from(rest[1].len() > rest[0].len())] += WINDOW,
        }
    }
    matches
}

/// The most matches that rise on the new side, of some that rise on the old.
fn longest_rise(matches: &[Match]) -> Vec<Match> {
    // For each length, the lowest end of a rise so long; for each match, the one before it.
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::new());
    for (at, [_, new]) in matches.iter().enumerate() {
        let length = ends.partition_point(|&end| matches[end][1] < *new);
        before.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = at,
            None => ends.push(at),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&at| before[at]);
    let mut rise: Vec<_> = backwards.map(|at| matches[at]).collect();
    rise.reverse();
    rise
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many items match, once it is seen that each is accounted for in order.
    fn matched(old: &[u32], new: &[u32]) -> usize {
        let stretches = stretches(old, new);
        for (side, items) in [old, new].into_iter().enumerate() {
            let visited = stretches
                .iter()
                .flat_map(|(gaps, shared)| gaps[side].clone().chain(shared.map(|at| at[side])));
            assert!(visited.eq(0..items.len()));
        }
        let matches: Vec<_> = stretches.iter().filter_map(|stretch| stretch.1).collect();
        assert!(matches.iter().all(|at| old[at[0]] == new[at[1]]));
        matches.len()
    }

    #[test]
    fn long_sequences_keep_all_that_edits_leave() {
        let distinct = Vec::from_iter(0..1500);
        let edited =
            Vec::from_iter(distinct.iter().map(|&n| if n % 3 == 0 { n + 5000 } else { n }));
        assert_eq!(matched(&distinct, &edited), 1000);
        assert_eq!(matched(&distinct, &[&distinct[600..], &distinct[..600]].concat()), 900);
        assert_eq!(matched(&distinct, &Vec::from_iter((0..1500).rev())), 1);
        assert_eq!(matched(&distinct, &[]), 0);

        let mut random = fastrand::Rng::with_seed(1993);
        let alike = Vec::from_iter((0..1500).map(|_| random.u32(..4)));
        let thinned = Vec::from_iter(alike.chunks(50).flat_map(|chunk| &chunk[1..]).copied());
        assert_eq!(matched(&alike, &thinned), 1470);
        assert_eq!(matched(&[&[9], &alike[..]].concat(), &[&alike[..], &[9]].concat()), 1500);
    }
}
