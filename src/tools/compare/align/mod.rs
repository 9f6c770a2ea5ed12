//! Which of our retraces each retrace of a capture shows.
//!
//! It is the cheapest path through a table with a row for each of ours and a column for each of theirs. A cell
//! costs as much as its two pictures are unlike, and any move but the diagonal costs extra, so timing decides
//! wherever pictures cannot. The path is found on a coarse table and then refined in a band around it, which
//! keeps time and memory in proportion to the length.

mod moves;

use std::collections::HashMap;
use std::ops::Range;

use moves::{
    AlignmentMoves, Before, CheapestPath, JUMP, JUMP_FROM_MID_SCENE, JUMP_TO_MID_SCENE, PAUSE,
    SLIP, WRONG_START, strict,
};
pub(super) use moves::{Cost, FOREIGN, LONGEST_SLIP, RELATED, UNLIKE};

/// For each retrace that a gap holds a picture. A still that started early would save as much on a related one.
const WAIT: Cost = UNLIKE - RELATED;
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
    /// Whether it shows enough to say if a capture is of its scene.
    pub(super) is_bright: bool,
}

/// One retrace of the capture.
#[derive(Clone, Copy)]
pub(super) struct Column {
    /// `None` in a damaged stretch.
    pub(super) picture: Option<u32>,
    /// False between the frames of a capture with fewer frames than retraces. `picture` is then the last one seen.
    pub(super) seen: bool,
    /// The first column since which the picture has held, but for a codec's noise.
    pub(super) held_since: u32,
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
        let mut gaps = 0;
        let moves: Vec<_> = (0..self.height()).map(|row| self.moves(row, &mut gaps)).collect();
        let mut origins: Vec<u32> = Vec::with_capacity(bands.iter().map(Range::len).sum());
        let (mut totals, mut next) = (Vec::new(), Vec::new());
        for (column, band) in bands.iter().enumerate() {
            let mut before = column
                .checked_sub(1)
                .map(|before| Before::new(bands[before].start, &totals, &moves));
            next.clear();
            for row in band.clone() {
                let is_first =
                    row > 0 && moves[row - 1].scene.is_none() && moves[row].scene.is_some();
                let is_seen = self.stride > 1 || self.columns[column].seen;
                // A start between two frames must not be free either.
                let last_seen = (is_seen || is_first).then(|| self.cell(row, column)).flatten();
                let starting = if is_first && last_seen >= Some(FOREIGN) { WRONG_START } else { 0 };
                let cell = last_seen.filter(|_| is_seen);
                let start =
                    |cost: Cost| CheapestPath { total: cost.into(), origin: row, is_right: None };
                let mut way = match &mut before {
                    Some(before) => before.cheapest_way_to(row, cell),
                    None if row == 0 => start(0),
                    // As for a jump, a scene's own rows are likelier than the gap that holds its picture.
                    None if moves[row].pass == 0 => start(JUMP + SLIP),
                    None => start(self.cost_of_leaving_out(row)),
                };
                way.total += u64::from(cell.unwrap_or(0) + starting);
                way.is_right = moves[row].judge(cell).or(way.is_right);
                next.push(way);
                origins.push(way.origin as u32);
            }
            (totals, next) = (next, totals);
        }

        let last_band = bands.last().cloned().unwrap_or_default();
        let ends = totals.iter().zip(last_band).map(|(way, row)| {
            let left_out = moves.len() - 1 - row;
            // A recorder stops in a scene more often than in a pause.
            let is_mid_scene = moves[row].jump_from > 0;
            let cost = if is_mid_scene { JUMP - PAUSE } else { self.cost_of_leaving_out(left_out) };
            (way.total + u64::from(cost), row)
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

    /// Rows are taken in order, and `gaps` counts those so far that have one.
    fn moves(&self, row: usize, gaps: &mut usize) -> AlignmentMoves {
        let block = self.block(row);
        let rows = &self.rows[block.clone()];
        let has_gap = rows.iter().any(|row| row.is_gap);
        let is_gap = rows.iter().all(|row| row.is_gap);
        let ends_scene = has_gap || self.rows.get(block.end).is_some_and(|row| row.is_gap);
        *gaps += usize::from(has_gap);
        AlignmentMoves {
            scene: (!has_gap).then_some(*gaps),
            is_telling: has_gap || rows.iter().all(|row| row.is_bright),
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

    /// Between two frames of the capture, it goes by the last. `None` in a damaged stretch.
    fn cell(&mut self, row: usize, column: usize) -> Option<Cost> {
        let Column { picture, held_since, .. } = self.columns[column * self.stride];
        let is_held = held_since as usize + self.stride <= column * self.stride;
        let (theirs, rows) = (picture?, self.block(row));
        let cost = |row: usize| match self.rows[row] {
            ExpectedRow { is_gap: true, .. } => self.gap_cost(row, theirs, is_held),
            ExpectedRow { picture, .. } => self.picture_cost(picture, theirs),
        };
        rows.map(cost).min()
    }

    fn gap_cost(&mut self, gap: usize, theirs: u32, is_held: bool) -> Cost {
        let picture = self.rows[gap].picture;
        let as_last = self.picture_cost(picture, theirs);
        let holding = |cost: Cost| (strict(cost) + WAIT).min(UNLIKE);
        let cost = holding(as_last).min(strict(self.picture_cost(BLACK, theirs)));
        if !is_held || cost <= WAIT || picture == BLACK {
            return cost;
        }
        // It may also hold a picture that we never draw, and must then still cost less than a longer scene.
        cost.min(holding(self.hold_cost(gap, theirs))).min(as_last + SLIP - 1)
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
