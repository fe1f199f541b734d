//! Finds a random grid in which each unit holds each digit a stated number of times.

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::grid::{Grid, units_of};

/// How many times one digit occurs in each unit, by [`super::grid::Unit::index`].
pub type Quota = [i8; 27];

/// The search restarts after this many steps, which is cheaper than proving a start hopeless.
const STEPS_PER_DIGIT: u32 = 400;

/// Finds a grid that meets the `quotas` of the digits 1 to 9. Each of `pins` is a cell with the
/// digit that it must hold. If no such grid exists, this never returns.
pub fn grid(rng: &mut ChaCha8Rng, quotas: &[Quota; 9], pins: &[(usize, i64)]) -> Grid {
    let mut digits: Vec<_> = (1..).zip(*quotas).collect();
    let mut start = [0; 81];
    for &(cell, digit) in pins {
        start[cell] = digit;
        spend(&mut digits[digit as usize - 1].1, cell, 1);
    }
    // Digits with unusual quotas are the hardest to place, so they go first.
    digits.sort_by_key(|(_, quota)| *quota == [1; 27]);
    loop {
        let mut grid = start;
        let placed = digits.iter().all(|&(digit, quota)| {
            let mut free: [Vec<_>; 9] = Default::default();
            for (row, cells) in free.iter_mut().enumerate() {
                cells.extend((9 * row..9 * row + 9).filter(|cell| grid[*cell] == 0));
                cells.shuffle(rng);
            }
            DigitSearch {
                grid: &mut grid,
                free: &free,
                digit,
                quota,
                steps_left: STEPS_PER_DIGIT,
            }
            .fill(0, 0)
        });
        if placed {
            return grid;
        }
    }
}

fn spend(quota: &mut Quota, cell: usize, times: i8) {
    for unit in units_of(cell) {
        quota[unit] -= times;
    }
}

/// A depth-first search for the cells of one digit, row by row.
struct DigitSearch<'a> {
    grid: &'a mut Grid,
    free: &'a [Vec<usize>; 9],
    digit: i64,
    quota: Quota,
    steps_left: u32,
}

impl DigitSearch<'_> {
    /// Places the digit from `row` on, skipping the `first` free cells of that row.
    /// Rows, columns and boxes ask for the same total, so meeting the rows meets them all.
    fn fill(&mut self, row: usize, first: usize) -> bool {
        if row == 9 {
            return true;
        }
        if self.quota[row] == 0 {
            return self.fill(row + 1, 0);
        }
        for (place, &cell) in self.free[row].iter().enumerate().skip(first) {
            let [_, column, block] = units_of(cell);
            if self.steps_left == 0 || self.quota[column] == 0 || self.quota[block] == 0 {
                continue;
            }
            self.steps_left -= 1;
            spend(&mut self.quota, cell, 1);
            if self.fill(row, place + 1) {
                self.grid[cell] = self.digit;
                return true;
            }
            spend(&mut self.quota, cell, -1);
        }
        false
    }
}
