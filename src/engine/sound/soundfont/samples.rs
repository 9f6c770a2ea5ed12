//! Mending a SoundFont's samples as FluidSynth does, since for one bad one the synthesiser refuses all.

use super::PresetTables;

const HEADER_SIZE: usize = 46;
/// Where a header has its start, end, loop start, loop end and rate.
const FIELDS: usize = 20;
const SAMPLE_ID: u16 = 53;
/// The generators that move each of the first four fields: by points, and by 32,768 points.
const OFFSETS: [[u16; 2]; 4] = [[0, 4], [1, 12], [2, 45], [3, 50]];

/// A sample that is empty or outside the `points` of data falls silent, and a loop outside them
/// is cut to its sample.
pub(super) fn repair(tables: &mut PresetTables, points: i64) {
    let mut bounds = Vec::new();
    for header in tables.entry(*b"shdr").or_default().chunks_exact_mut(HEADER_SIZE) {
        let fields = &mut header[FIELDS..].as_chunks_mut::<4>().0[..5];
        let mended =
            mended(std::array::from_fn(|at| i32::from_le_bytes(fields[at]).into()), points);
        fields.iter_mut().zip(mended).for_each(|(field, it)| *field = (it as i32).to_le_bytes());
        bounds.push(mended);
    }
    let word = |record: &[u8; 4], at: usize| u16::from_le_bytes([record[at], record[at + 1]]);
    let bags = tables.entry(*b"ibag").or_default().as_chunks().0;
    let starts: Vec<usize> = bags.iter().map(|bag| word(bag, 0).into()).collect();
    let generators = tables.entry(*b"igen").or_default().as_chunks_mut().0;
    for zone in starts.windows(2) {
        let zone = generators.get_mut(zone[0]..zone[1]).unwrap_or_default();
        let amount = |kind| zone.iter().rfind(|it| word(it, 0) == kind).map(|it| word(it, 2));
        let Some(sample) = amount(SAMPLE_ID).and_then(|id| bounds.get(usize::from(id))) else {
            continue;
        };
        let signed = |kind| i64::from(amount(kind).unwrap_or(0) as i16);
        let [start, end, loop_start, loop_end] = std::array::from_fn(|at| {
            sample[at] + signed(OFFSETS[at][0]) + (signed(OFFSETS[at][1]) << 15)
        });
        if start < 0
            || loop_start < 0
            || end <= start
            || end >= points
            || !(0..points).contains(&loop_end)
        {
            let offsets =
                zone.iter_mut().filter(|it| OFFSETS.as_flattened().contains(&word(it, 0)));
            offsets.for_each(|generator| generator[2..].fill(0));
        }
    }
}

fn mended([start, end, loop_start, loop_end, rate]: [i64; 5], points: i64) -> [i64; 5] {
    let last = points - 1;
    if start < 0 || start >= end.min(last) || end > points {
        // At a rate of 0 it stays on one of the zeros that follow the last sample.
        return [last - 1, last, last - 1, last, 0];
    }
    let end = end.min(last);
    if (0..=last).contains(&loop_start) && (0..=last).contains(&loop_end) {
        return [start, end, loop_start.min(loop_end), loop_start.max(loop_end), rate];
    }
    [start, end, if (start..end).contains(&loop_start) { loop_start } else { start }, end, rate]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_wrong_is_changed() {
        assert_eq!(mended([10, 50, 20, 40, 8000], 100), [10, 50, 20, 40, 8000]);
        assert_eq!(mended([10, 50, 20, 108, 8000], 100), [10, 50, 20, 50, 8000]);
        assert_eq!(mended([10, 10, 0, 0, 8000], 100), [98, 99, 98, 99, 0]);
    }
}
