//! Every board in a random order, and the boards that are simpler than a given one.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::board::{Board, Mark};
use super::layout::Layout;

const BOARDS: u64 = 3u64.pow(9);
const INPUTS: u64 = 2 * BOARDS;

/// Returns the board whose cells are the digits of `number` in base 3.
fn board_number(number: u64) -> Board {
    let cell =
        |place| [None, Some(Mark::X), Some(Mark::O)][(number / 3u64.pow(place) % 3) as usize];
    Board([0, 3, 6].map(|row| [row, row + 1, row + 2].map(cell)))
}

pub fn boards() -> impl Iterator<Item = Board> {
    (0..BOARDS).map(board_number)
}

pub fn mark_count(board: &Board) -> usize {
    board.0.as_flattened().iter().flatten().count()
}

/// Returns input number `index` in the order that `seed` picks, or `None` after the last.
pub fn generate(seed: u64, index: u64) -> Option<Vec<u8>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    // Neither 2 nor 3 divides the stride, so it visits every input once.
    let stride = 6 * rng.random_range(1..INPUTS / 6) + 1;
    (index < INPUTS).then(|| {
        let number = (rng.random_range(0..INPUTS) + stride * index) % INPUTS;
        Layout::BOTH[(number % 2) as usize].write(&board_number(number / 2))
    })
}

/// Returns the boards with fewer marks than `board`, fewest first: all boards of up to three
/// marks, and all that erasing marks from `board` can leave.
pub fn smaller(board: &Board, layout: Layout) -> Vec<Vec<u8>> {
    let is_subset = |other: &Board| {
        let mut cells = other.0.as_flattened().iter().zip(board.0.as_flattened());
        cells.all(|(theirs, ours)| theirs.is_none() || theirs == ours)
    };
    let mut smaller: Vec<_> = boards()
        .filter(|other| {
            mark_count(other) < mark_count(board) && (mark_count(other) <= 3 || is_subset(other))
        })
        .collect();
    smaller.sort_by_key(|other| (mark_count(other), !is_subset(other)));
    smaller.iter().map(|other| layout.write(other)).collect()
}
