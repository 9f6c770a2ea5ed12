//! Pairs the functions of two graphs, and the statements of each pair.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Side, matching};
use crate::formats::graph::{Op, Place};

/// The old thing and the new. At least one is there.
pub(super) type Pair<T> = [Option<T>; 2];

/// Ways to recognise a statement, from the strictest to the loosest. Each is tried on what those before left unpaired.
type StatementKeys = [u64; 5];

/// Each renamed function is held against all the others. After this many look-ups, the rest go unpaired.
const MOST_LOOKUPS: usize = 30_000_000;

pub(super) fn graphs(sides: [&Side; 2]) -> Vec<(Pair<usize>, Vec<Pair<Place>>)> {
    let keys = sides.map(|side| {
        let mut keys = vec![Vec::new(); side.graph.functions.len()];
        side.graph
            .statements()
            .for_each(|(place, _)| keys[place.function].push(keys_of(side, place)));
        keys
    });
    let section = |functions: Pair<usize>| {
        let statements = [0, 1].map(|side| {
            let Some(function) = functions[side] else { return Vec::new() };
            (0..)
                .map(|statement| Place { function, statement })
                .zip(keys[side][function].iter().copied())
                .collect()
        });
        let mut rows = Vec::new();
        pair_statements(&statements[0], &statements[1], 0, &mut rows);
        (functions, rows)
    };
    pair_functions(sides, &keys).into_iter().map(section).collect()
}

/// By name, then by content, and failing both the two where playback starts.
fn pair_functions(sides: [&Side; 2], keys: &[Vec<Vec<StatementKeys>>; 2]) -> Vec<Pair<usize>> {
    let kinds_of = |keys: &Vec<StatementKeys>| keys.iter().map(|keys| keys[2]).collect();
    let kinds: [Vec<HashSet<_>>; 2] = keys.each_ref().map(|it| it.iter().map(kinds_of).collect());
    let mut lookups = 0;
    let name = |side: usize, function| {
        sides[side].listing.function_name(function).trim_matches('"').to_ascii_lowercase()
    };
    let mut by_name: HashMap<_, _> =
        (0..keys[1].len()).rev().map(|new| (name(1, new), new)).collect();
    let mut partners: Vec<_> =
        (0..keys[0].len()).map(|old| by_name.remove(&name(0, old))).collect();
    let taken: HashSet<_> = partners.iter().flatten().copied().collect();
    let mut unpaired: Vec<_> = (0..keys[1].len()).filter(|new| !taken.contains(new)).collect();
    for (old, partner) in partners.iter_mut().enumerate() {
        if partner.is_none() && lookups < MOST_LOOKUPS {
            lookups += unpaired.len() * (1 + kinds[0][old].len());
            let rated = unpaired
                .iter()
                .enumerate()
                .map(|(at, &new)| (at, likeness(&kinds[0][old], &kinds[1][new])));
            let best = rated.filter(|rated| rated.1 >= 50).min_by_key(|rated| 100 - rated.1);
            *partner = best.map(|(at, _)| unpaired.remove(at));
        }
    }
    if partners.first() == Some(&None) && unpaired.first() == Some(&0) {
        partners[0] = Some(unpaired.remove(0));
    }
    let old = partners.into_iter().enumerate().map(|(old, new)| [Some(old), new]);
    old.chain(unpaired.into_iter().map(|new| [None, Some(new)])).collect()
}

/// The percentage of their kinds of statement that two functions share.
fn likeness(old: &HashSet<u64>, new: &HashSet<u64>) -> usize {
    (200 * old.intersection(new).count()).checked_div(old.len() + new.len()).unwrap_or(100)
}

fn pair_statements(
    old: &[(Place, StatementKeys)],
    new: &[(Place, StatementKeys)],
    level: usize,
    rows: &mut Vec<Pair<Place>>,
) {
    if old.is_empty() || new.is_empty() || level == StatementKeys::default().len() {
        rows.extend(old.iter().map(|old| [Some(old.0), None]));
        rows.extend(new.iter().map(|new| [None, Some(new.0)]));
        return;
    }
    let [old_keys, new_keys] =
        [old, new].map(|side| Vec::from_iter(side.iter().map(|it| it.1[level])));
    for ([old_gap, new_gap], shared) in matching::stretches(&old_keys, &new_keys) {
        pair_statements(&old[old_gap], &new[new_gap], level + 1, rows);
        rows.extend(shared.map(|at| [Some(old[at[0]].0), Some(new[at[1]].0)]));
    }
}

fn keys_of(side: &Side, place: Place) -> StatementKeys {
    let (op, exact) = (side.op(place), side.essence(place));
    let kind = hash(op.type_number());
    match op {
        Op::Scene(scene) => {
            let words = scene.caption.as_ref().map(|caption| &caption.text);
            let picture = scene.backdrop.resource().map(|name| name.to_ascii_lowercase());
            // A scene that shows only one of the two is known by that one.
            let by_words = words.map_or_else(|| hash(&picture), hash);
            let by_picture = picture.as_ref().map_or(by_words, hash);
            [hash(&exact), hash((&picture, words)), by_picture, by_words, kind]
        }
        // What it leads to tells one `goto` from the next.
        Op::Branch(branch) => {
            let target = hash(side.essence(branch.target));
            let variable = branch.test.map(|test| side.variable(test.variable));
            [hash((&exact, target)), hash(&exact), hash(&exact), hash((kind, variable)), kind]
        }
        Op::Assign(set) => {
            let variable = hash((kind, side.variable(set.variable)));
            [hash(&exact), variable, variable, variable, variable]
        }
        _ => [hash(&exact), hash(&exact), hash(&exact), kind, kind],
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
