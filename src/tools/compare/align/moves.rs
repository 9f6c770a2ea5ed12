//! What it costs to go from a cell of the table to one in the next column.

pub(crate) type Cost = u32;

/// The cost of a cell whose pictures have nothing in common. A wrong scene stays in its place since that saves a jump.
pub(crate) const UNLIKE: Cost = 240;
/// For another picture that is a little like ours. That may break a tie, but must not draw a scene to other footage.
pub(crate) const RELATED: Cost = UNLIKE - 1;
/// From this cost on, a picture is another one, whatever it has in common with ours.
pub(crate) const FOREIGN: Cost = 3 * UNLIKE / 4;
/// For showing a retrace once more, or leaving one out: a slow PC, or another phase of the BIOS tick.
pub(super) const SLIP: Cost = 12;
/// One BIOS tick, and the unevenness of the launcher's.
pub(crate) const LONGEST_SLIP: usize = 6;
/// For the first retrace of a pause. It is less than a slip, so a held picture between
/// two scenes counts as loading.
pub(super) const PAUSE: Cost = 4;
/// For leaving out any number of rows: a key press, a late start or an early end.
pub(super) const JUMP: Cost = 150;
pub(super) const JUMP_FROM_MID_SCENE: Cost = 100;
pub(super) const JUMP_TO_MID_SCENE: Cost = 140;
/// For a capture that cuts in mid-scene from or to other footage.
const CUT: Cost = JUMP + 10;
/// For a scene that starts on a picture that is not its own, so that it had rather wait for one that is.
pub(super) const WRONG_START: Cost = PAUSE + 1;
/// For a wrong scene that starts after other foreign pictures, which are likelier its own. It outweighs a tick of slips.
const LATE_START: Cost = 4 * SLIP;
/// For a scene that is right for a time and wholly wrong for another. A cut is likelier.
const TURN: Cost = CUT + 40;

/// What the moves to and from one row of a table cost.
#[derive(Clone, Copy)]
pub(super) struct AlignmentMoves {
    pub(super) stay: Cost,
    pub(super) enter: Cost,
    pub(super) pass: Cost,
    pub(super) jump_from: Cost,
    pub(super) jump_to: Cost,
    /// The number of its scene. `None` if it has a gap.
    pub(super) scene: Option<usize>,
    /// Whether a picture can be told to be its own or foreign.
    pub(super) is_telling: bool,
}

/// The cheapest way to a cell.
#[derive(Clone, Copy)]
pub(super) struct CheapestPath {
    pub(super) total: u64,
    /// Its row in the column before.
    pub(super) origin: usize,
    /// Whether the capture was last seen to show the cell's scene or pause, or something else.
    pub(super) is_right: Option<bool>,
}

/// A cell's cost where time passes that our run does not have. A pause or a slow PC holds a picture exactly,
/// so one that only resembles it is likelier something else.
pub(super) fn strict(cost: Cost) -> Cost {
    (cost + cost / 2).min(UNLIKE.max(cost))
}

impl AlignmentMoves {
    /// Whether a cell of this row shows its scene, if that is plain.
    pub(super) fn judge(self, cell: Option<Cost>) -> Option<bool> {
        cell.filter(|cost| self.is_telling && !(UNLIKE / 2..FOREIGN).contains(cost))
            .map(|it| it < FOREIGN)
    }
}

/// The ways to the previous column, asked for the way to each row of the next from the top down.
pub(super) struct Before<'a> {
    first_row: usize,
    ways: &'a [CheapestPath],
    moves: &'a [AlignmentMoves],
    /// The best row to jump from among the first `considered`, with the total after leaving it.
    jump: Option<(u64, usize)>,
    considered: usize,
}

impl<'a> Before<'a> {
    pub(super) fn new(
        first_row: usize,
        ways: &'a [CheapestPath],
        moves: &'a [AlignmentMoves],
    ) -> Self {
        Self { first_row, ways, moves, jump: None, considered: 0 }
    }

    /// Bands never move up, so every row can be reached.
    pub(super) fn cheapest_way_to(&mut self, row: usize, cell: Option<Cost>) -> CheapestPath {
        while self.considered < self.ways.len() && self.first_row + self.considered < row {
            let from = self.first_row + self.considered;
            let total = self.ways[self.considered].total + u64::from(self.moves[from].jump_from);
            self.jump = self.jump.into_iter().chain([(total, from)]).min();
            self.considered += 1;
        }
        let (target, now) = (self.moves[row], self.moves[row].judge(cell));
        let mut best = CheapestPath { total: u64::MAX / 2, origin: self.first_row, is_right: None };
        let mut consider = |origin: usize, cost: Cost| {
            let Some(way) = self.ways.get(origin.wrapping_sub(self.first_row)) else { return };
            let scene = self.moves[origin].scene;
            let is_right = way.is_right.filter(|_| scene == target.scene);
            let surprise = match (way.is_right, now) {
                _ if target.scene.is_none() => 0,
                (Some(false), Some(false)) if scene.is_none() => LATE_START,
                (Some(before), Some(now)) if before != now && scene == target.scene => TURN,
                _ => 0,
            };
            let total = way.total + u64::from(cost + surprise);
            if total < best.total {
                best = CheapestPath { total, origin, is_right };
            }
        };
        let lingering = cell.filter(|_| target.scene.is_some()).map_or(0, |it| strict(it) - it);
        consider(row, target.stay + lingering);
        let mut cost = target.enter;
        for from in (row.saturating_sub(LONGEST_SLIP + 1)..row).rev() {
            consider(from, cost);
            cost += self.moves[from].pass;
        }
        if let Some((_, from)) = self.jump {
            consider(from, self.moves[from].jump_from + target.jump_to + target.enter);
        }
        if target.scene.is_some() {
            consider(0, CUT);
        } else if row + 1 == self.moves.len() && cell >= Some(FOREIGN) {
            (self.first_row..row).for_each(|from| consider(from, CUT));
        }
        best
    }
}
