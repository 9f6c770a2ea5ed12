//! Which of our retraces each retrace of a capture shows.
//!
//! It is the cheapest path through a table with a row for each of ours and a column for each of theirs. A cell
//! costs as much as its two pictures are unlike, and any move but the diagonal costs extra, so timing decides
//! wherever pictures cannot. The path is found on a coarse table and then refined in a band around it, which
//! keeps time and memory in proportion to the length.

use std::collections::HashMap;
use std::ops::Range;

pub(super) type Cost = u32;

/// The cost of a cell whose pictures have nothing in common. A wrong scene costs this on the diagonal and
/// more anywhere else, so it stays in its place.
pub(super) const UNLIKE: Cost = 240;
/// For showing a retrace once more, or leaving one out: a slow PC, or another phase of the BIOS tick.
const SLIP: Cost = 12;
/// One BIOS tick, and the unevenness of the launcher's.
pub(super) const LONGEST_SLIP: usize = 6;
/// For the first retrace of a pause; the rest are free. It is less than a slip, so a held picture between
/// two scenes counts as loading.
const PAUSE: Cost = 4;
/// For leaving out any number of rows: a key press, a late start or an early end.
const JUMP: Cost = 150;
const JUMP_FROM_MID_SCENE: Cost = 100;
const JUMP_TO_MID_SCENE: Cost = 140;

/// Each table is this many times finer than the one before.
const REFINEMENT: usize = 8;
/// How far a band reaches from the coarser path, in that path's cells.
const REACH: usize = 3;
const COARSEST_COLUMNS: usize = 700;
const COARSEST_CELLS: usize = 4_000_000;

/// The number of our picture that is all black.
pub(super) const BLACK: u32 = 0;

/// One of our retraces, or a gap: the place before, between or after scenes where a capture may spend any time.
#[derive(Clone, Copy)]
pub(super) struct ExpectedRow {
    /// For a gap, the picture before it. It may show that, or black.
    pub(super) picture: u32,
    pub(super) is_gap: bool,
    /// Whether a key press can lead here: the start of a scene or of its fade out.
    pub(super) is_entry: bool,
}

/// One retrace of the capture.
#[derive(Clone, Copy)]
pub(super) struct Column {
    /// `None` in a damaged stretch.
    pub(super) picture: Option<u32>,
    /// False between the frames of a capture with fewer frames than retraces. `picture` is then the last one seen.
    pub(super) seen: bool,
}

/// The row of each column. `rows` begins and ends with a gap; `cost` takes our picture and then theirs.
pub(super) fn align(
    rows: &[ExpectedRow],
    columns: &[Column],
    cost: impl Fn(u32, u32) -> Cost,
) -> Vec<usize> {
    let pictures = rows.iter().map(|row| row.picture as usize + 1).max().unwrap_or(1);
    let (last_costs, last_holds) = (vec![None; pictures], HashMap::new());
    let mut table = Table { rows, columns, cost, last_costs, last_holds, stride: 1 };
    while table.width() > COARSEST_COLUMNS || table.width() * table.height() > COARSEST_CELLS {
        table.stride *= REFINEMENT;
    }
    let mut path = table.cheapest_path(&vec![0..table.height(); table.width()]);
    while table.stride > 1 {
        table.stride /= REFINEMENT;
        let bands: Vec<_> =
            (0..table.width()).map(|column| band(&path, column, table.height())).collect();
        path = table.cheapest_path(&bands);
    }
    path
}

/// The rows worth trying for a column, given the path through the next coarser table.
fn band(coarse: &[usize], column: usize, height: usize) -> Range<usize> {
    let column = column / REFINEMENT;
    let first = column
        .checked_sub(REACH)
        .map_or(0, |column| coarse[column].saturating_sub(REACH) * REFINEMENT);
    let end = coarse.get(column + REACH + 1).map_or(height, |row| (row + REACH + 1) * REFINEMENT);
    first..end.min(height)
}

/// The table at one resolution: every `stride`th column, against the best of each `stride` rows.
struct Table<'a, F> {
    rows: &'a [ExpectedRow],
    columns: &'a [Column],
    cost: F,
    /// For each of our pictures, the one of theirs that it last met, and at what cost. Both sides repeat a lot.
    last_costs: Vec<Option<(u32, Cost)>>,
    /// The same for each gap's row, and the picture that it was last asked to hold.
    last_holds: HashMap<usize, (u32, Cost)>,
    stride: usize,
}

/// What the moves to and from one row of a table cost.
#[derive(Clone, Copy)]
struct AlignmentMoves {
    stay: Cost,
    enter: Cost,
    pass: Cost,
    jump_from: Cost,
    jump_to: Cost,
}

/// The cheapest way to a cell: its total cost, and its row in the column before.
type CheapestPath = (u64, usize);

impl<F: Fn(u32, u32) -> Cost> Table<'_, F> {
    fn width(&self) -> usize {
        self.columns.len().div_ceil(self.stride)
    }

    fn height(&self) -> usize {
        self.rows.len().div_ceil(self.stride)
    }

    fn block(&self, row: usize) -> Range<usize> {
        row * self.stride..self.rows.len().min((row + 1) * self.stride)
    }

    fn cheapest_path(&mut self, bands: &[Range<usize>]) -> Vec<usize> {
        let moves: Vec<_> = (0..self.height()).map(|row| self.moves(row)).collect();
        let mut origins: Vec<u32> = Vec::with_capacity(bands.iter().map(Range::len).sum());
        let (mut totals, mut next) = (Vec::new(), Vec::new());
        for (column, band) in bands.iter().enumerate() {
            let mut before = column
                .checked_sub(1)
                .map(|before| Before::new(bands[before].start, &totals, &moves));
            next.clear();
            for row in band.clone() {
                let (total, origin) = match &mut before {
                    Some(before) => before.cheapest_way_to(row),
                    None if row == 0 => (0, row),
                    // As for a jump, a scene's own rows are likelier than the gap that holds its picture.
                    None if moves[row].pass == 0 => ((JUMP + SLIP).into(), row),
                    None => (self.cost_of_leaving_out(row).into(), row),
                };
                next.push(total + u64::from(self.cell(row, column)));
                origins.push(origin as u32);
            }
            (totals, next) = (next, totals);
        }

        let last_band = bands.last().cloned().unwrap_or_default();
        let ends = totals.iter().zip(last_band).map(|(total, row)| {
            let left_out = moves.len() - 1 - row;
            let cost = self.cost_of_leaving_out(left_out);
            (total + u64::from(if cost == 0 { 0 } else { cost + moves[row].jump_from / 10 }), row)
        });
        let mut row = ends.min().map_or(0, |(_, row)| row);
        let mut path = vec![0; bands.len()];
        let mut start = origins.len();
        for (column, band) in bands.iter().enumerate().rev() {
            path[column] = row;
            start -= band.len();
            row = origins[start + row - band.start] as usize;
        }
        path
    }

    /// For the rows before the path's start or after its end. The outermost is a gap, which need not be visited.
    fn cost_of_leaving_out(&self, rows: usize) -> Cost {
        if rows > 1 { JUMP } else { 0 }
    }

    fn moves(&self, row: usize) -> AlignmentMoves {
        let block = self.block(row);
        let rows = &self.rows[block.clone()];
        let has_gap = rows.iter().any(|row| row.is_gap);
        let is_gap = rows.iter().all(|row| row.is_gap);
        let ends_scene = has_gap || self.rows.get(block.end).is_some_and(|row| row.is_gap);
        AlignmentMoves {
            stay: if has_gap { 0 } else { SLIP },
            enter: if is_gap { PAUSE } else { 0 },
            pass: if is_gap { 0 } else { SLIP },
            jump_from: if ends_scene { 0 } else { JUMP_FROM_MID_SCENE },
            // To see the picture that a gap holds is to have seen its scene, so a jump does not lead there.
            jump_to: if rows.iter().any(|row| row.is_entry || row.is_gap && row.picture == BLACK) {
                JUMP
            } else {
                JUMP + JUMP_TO_MID_SCENE
            },
        }
    }

    fn cell(&mut self, row: usize, column: usize) -> Cost {
        let Column { picture, seen } = self.columns[column * self.stride];
        let Some(theirs) = picture.filter(|_| seen || self.stride > 1) else { return 0 };
        let is_held = column > 0 && self.columns[(column - 1) * self.stride].picture == picture;
        let mut least = Cost::MAX;
        for row in self.block(row) {
            least = least.min(if self.rows[row].is_gap {
                self.gap_cost(row, theirs, is_held)
            } else {
                self.picture_cost(self.rows[row].picture, theirs)
            });
        }
        least
    }

    fn gap_cost(&mut self, gap: usize, theirs: u32, is_held: bool) -> Cost {
        // A pause holds a picture exactly, so one that only resembles it is likelier a scene gone wrong.
        let strict = |cost: Cost| (cost + cost / 2).min(UNLIKE + 1);
        let picture = self.rows[gap].picture;
        let as_last = self.picture_cost(picture, theirs);
        let cost = strict(as_last.min(self.picture_cost(BLACK, theirs)));
        if !is_held || cost == 0 || picture == BLACK {
            return cost;
        }
        // It may also hold a picture that we never draw, and must then still cost less than a longer scene.
        cost.min(strict(self.hold_cost(gap, theirs))).min(as_last + SLIP - 1)
    }

    /// A pause may hold any picture of the scene before it: an animation that ends by wrapping leaves its first
    /// frame, and under another clock phase it stops at another frame than ours.
    fn hold_cost(&mut self, gap: usize, theirs: u32) -> Cost {
        if let Some(&(_, cost)) = self.last_holds.get(&gap).filter(|(last, _)| *last == theirs) {
            return cost;
        }
        let scene = self.rows[..gap].iter().rev().take_while(|row| !row.is_gap);
        let cost = scene.map(|row| self.picture_cost(row.picture, theirs)).min().unwrap_or(UNLIKE);
        self.last_holds.insert(gap, (theirs, cost));
        cost
    }

    fn picture_cost(&mut self, ours: u32, theirs: u32) -> Cost {
        match &mut self.last_costs[ours as usize] {
            Some((last, cost)) if *last == theirs => *cost,
            last => last.insert((theirs, (self.cost)(ours, theirs))).1,
        }
    }
}

/// The totals of the previous column, asked for the way to each row of the next from the top down.
struct Before<'a> {
    first_row: usize,
    totals: &'a [u64],
    moves: &'a [AlignmentMoves],
    /// The best place to jump from among the first `considered` totals.
    jump: Option<CheapestPath>,
    considered: usize,
}

impl<'a> Before<'a> {
    fn new(first_row: usize, totals: &'a [u64], moves: &'a [AlignmentMoves]) -> Self {
        Self { first_row, totals, moves, jump: None, considered: 0 }
    }

    fn way(&self, from: usize, cost: Cost) -> Option<CheapestPath> {
        Some((self.totals.get(from.checked_sub(self.first_row)?)? + u64::from(cost), from))
    }

    /// Bands never move up, so every row can be reached.
    fn cheapest_way_to(&mut self, row: usize) -> CheapestPath {
        while self.considered < self.totals.len() && self.first_row + self.considered < row {
            let from = self.first_row + self.considered;
            self.jump = cheaper(self.jump, self.way(from, self.moves[from].jump_from));
            self.considered += 1;
        }
        let target = self.moves[row];
        let mut best = self.way(row, target.stay);
        let mut cost = target.enter;
        for from in (row.saturating_sub(LONGEST_SLIP + 1)..row).rev() {
            best = cheaper(best, self.way(from, cost));
            cost += self.moves[from].pass;
        }
        let jump =
            self.jump.map(|(total, from)| (total + u64::from(target.jump_to + target.enter), from));
        cheaper(best, jump).unwrap_or((u64::MAX / 2, self.first_row))
    }
}

fn cheaper(first: Option<CheapestPath>, second: Option<CheapestPath>) -> Option<CheapestPath> {
    match (first, second) {
        (Some(first), Some(second)) if second.0 < first.0 => Some(second),
        _ => first.or(second),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Aligns scenes of numbered pictures, which are either equal or unlike. Gives each column's retrace.
    fn retraces(scenes: &[Vec<u32>], capture: &[u32]) -> Vec<Option<usize>> {
        let mut rows = vec![ExpectedRow { picture: BLACK, is_gap: true, is_entry: false }];
        for scene in scenes {
            rows.extend(scene.iter().enumerate().map(|(at, &picture)| ExpectedRow {
                picture,
                is_gap: false,
                is_entry: at == 0,
            }));
            rows.push(ExpectedRow { is_gap: true, ..rows[rows.len() - 1] });
        }
        let columns: Vec<_> =
            capture.iter().map(|&picture| Column { picture: Some(picture), seen: true }).collect();
        let gaps: Vec<_> = (0..rows.len()).filter(|&row| rows[row].is_gap).collect();
        let path = align(&rows, &columns, |ours, theirs| if ours == theirs { 0 } else { UNLIKE });
        path.into_iter().map(|row| gaps.binary_search(&row).err().map(|gaps| row - gaps)).collect()
    }

    #[test]
    fn a_held_picture_between_scenes_is_a_pause() {
        let found = retraces(&[vec![1, 1], vec![1, 2]], &[0, 1, 1, 1, 1, 1, 2]);
        assert_eq!(found, [None, Some(0), Some(1), None, None, Some(2), Some(3)]);
    }

    #[test]
    fn a_late_start_in_a_loop_is_placed_by_the_loops_end() {
        let looping: Vec<_> = (0..30).map(|at| 1 + at % 3).collect();
        assert_eq!(retraces(&[looping, vec![4; 5]], &[3, 1, 2, 3, 4, 4, 4, 4, 4])[0], Some(26));
    }

    #[test]
    fn a_still_that_is_cut_short_is_not_taken_for_the_pause_after_it() {
        let scenes = [vec![1; 2], vec![2; 40], vec![3; 2]];
        assert_eq!(retraces(&scenes, &[1, 1, 2, 2, 3, 3])[2], Some(2));
        assert_eq!(retraces(&scenes[..2], &[1, 1, 0, 2, 2])[3], Some(2));
        assert_eq!(retraces(&scenes, &[2, 3, 3])[0], Some(41));
    }

    #[test]
    fn a_long_pause_may_hold_any_picture_of_its_scene() {
        for held in 1..=4 {
            let capture = [vec![1, 2, 3, 4], vec![held; 50], vec![5; 2]].concat();
            let found = retraces(&[vec![1, 2, 3, 4], vec![5; 2]], &capture);
            assert_eq!(found[..3], [Some(0), Some(1), Some(2)]);
            assert_eq!(found[6..54], [None; 48], "holding {held}");
        }
    }

    #[test]
    fn a_wrong_scene_keeps_its_place() {
        let found =
            retraces(&[vec![1; 4], vec![2; 4], vec![3; 4]], &[1, 1, 1, 1, 9, 9, 9, 9, 3, 3, 3, 3]);
        assert_eq!(found, (0..12).map(Some).collect::<Vec<_>>());
    }

    #[test]
    fn long_captures_with_pauses_and_skipped_scenes_are_followed_through_the_coarse_tables() {
        let mut random = fastrand::Rng::with_seed(5);
        let (mut scenes, mut capture, mut expected) = (Vec::new(), Vec::new(), Vec::new());
        let mut retrace = 0;
        for _ in 0..60 {
            let first = retrace;
            retrace += random.usize(5..400);
            let scene: Vec<_> =
                (first..retrace).map(|at| (1 + first + (at - first) / 4 % 7) as u32).collect();
            if random.u8(..5) > 0 {
                let pause = random.usize(..300);
                capture.extend(std::iter::repeat_n(BLACK, pause).chain(scene.iter().copied()));
                expected.extend(std::iter::repeat_n(None, pause).chain((first..retrace).map(Some)));
            }
            scenes.push(scene);
        }
        assert!(retraces(&scenes, &capture) == expected);
    }
}
