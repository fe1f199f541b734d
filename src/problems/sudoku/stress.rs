//! Random inputs that aim at kinds of mistake, and the inputs that are smaller than a given one.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::families::{self, CYCLES, LOOKALIKES, OUTSIDE_LABELS, TRADES};
use super::grid::Grid;
use super::layout;

const CYCLES_PER_INPUT: usize = 16;
/// The most pieces into which an input is cut, to try it without each.
const MOST_PIECES: usize = 64;

pub fn generate(seed: u64, index: u64) -> Vec<Grid> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    // The cycles are taken in turn, so that 78 inputs in a row hold them all.
    let first = rng.random_range(0..CYCLES.len())
        + (index % CYCLES.len() as u64) as usize * CYCLES_PER_INPUT;
    rng.set_stream(index);
    let mut grids: Vec<_> = (first..first + CYCLES_PER_INPUT)
        .map(|cycle| families::with_broken_cycle(rng, &CYCLES[cycle % CYCLES.len()], None))
        .collect();
    grids.extend((0..16).map(|_| families::solved(rng)));
    grids.extend((0..28).map(|_| tricky_grid_of_digits(rng)));
    // Most inputs hold only digits, because a failure on those is easier to understand.
    if index % 4 == 3 {
        grids.extend((0..12).map(|_| grid_out_of_range(rng)));
    }
    grids.shuffle(rng);
    grids
}

fn pick<T>(rng: &mut ChaCha8Rng, choices: impl IntoIterator<Item = T>) -> T {
    choices.into_iter().choose(rng).expect("no family is empty")
}

fn tricky_grid_of_digits(rng: &mut ChaCha8Rng) -> Grid {
    let [cell, other] = [(); 2].map(|()| rng.random_range(0..81));
    match rng.random_range(0..9) {
        0..3 => {
            let cycle = pick(rng, families::short_cycles());
            let trade = pick(rng, &*TRADES);
            families::with_trade(rng, cycle, *trade, &[])
        }
        3 | 4 => {
            let class = pick(rng, &*LOOKALIKES);
            let labels = pick(rng, class);
            families::relabelled(rng, *labels)
        }
        5 => {
            let cycle = pick(rng, families::cycles_of_one_kind());
            families::with_broken_cycle(rng, cycle, Some(cell % 9))
        }
        6 => families::changed(rng, cell, families::another_digit),
        7 => families::swapped(rng, cell, other),
        _ => families::latin_square(rng),
    }
}

fn grid_out_of_range(rng: &mut ChaCha8Rng) -> Grid {
    let outsider = |rng: &mut ChaCha8Rng, digit| pick(rng, families::out_of_range_values(digit));
    let cell = rng.random_range(0..81);
    let digit = rng.random_range(1..=9);
    let labels = match rng.random_range(0..4) {
        0 => return families::changed(rng, cell, outsider),
        1 => pick(rng, OUTSIDE_LABELS),
        _ => families::replacing(digit, outsider(rng, digit)),
    };
    families::relabelled(rng, labels)
}

/// Returns smaller inputs to try: each grid alone, each two neighbours, then the whole input
/// without a half, without a quarter and so on.
pub fn smaller(grids: &[Grid]) -> Vec<Vec<u8>> {
    let few = (1..grids.len().min(3)).flat_map(|size| grids.windows(size));
    let mut inputs: Vec<_> = few.map(layout::write).collect();
    let mut size = grids.len();
    while size > grids.len().div_ceil(MOST_PIECES) && grids.len() > 2 {
        size = size.div_ceil(2);
        for start in (0..grids.len()).step_by(size) {
            let after = grids.get(start + size..).unwrap_or_default();
            inputs.push(layout::write(&[&grids[..start], after].concat()));
        }
    }
    inputs
}
