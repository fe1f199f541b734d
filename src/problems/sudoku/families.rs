//! Grids that each expose one kind of mistake. The suite and the generator both draw on them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::grid::{Grid, Unit};
use super::search;

/// What stands in a unit for each of the digits 1 to 9.
pub type Labels = [i64; 9];

pub const DIGITS: Labels = [1, 2, 3, 4, 5, 6, 7, 8, 9];

/// Units that can be wrong while all others are right, each with the sign of its error.
///
/// Count one digit. A band's rows hold as many of it as its boxes do, and so do a stack's columns.
/// So the errors are a flow in a graph whose nodes are the bands, the stacks and a ground, with
/// a row from the ground to its band, a box from its band to its stack, and a column from its
/// stack to the ground. Every flow contains a simple cycle, so a program that skips units is
/// wrong exactly if it skips all of some cycle.
pub type Cycle = Vec<(Unit, i8)>;

/// All 1,248 cycles, shortest first.
pub static CYCLES: LazyLock<Vec<Cycle>> = LazyLock::new(|| {
    let mut cycles = Vec::new();
    for unit in Unit::all() {
        let (from, to) = endpoints(unit);
        extend_to_cycles(&mut vec![(unit, 1)], from, to, 1 << to, &mut cycles);
    }
    cycles.sort_by_key(Vec::len);
    cycles
});

/// Returns the two nodes that a unit joins.
/// The bands are the nodes 0 to 2, the stacks 3 to 5, and the ground is 6.
fn endpoints(unit: Unit) -> (usize, usize) {
    match unit {
        Unit::Row(row) => (6, row / 3),
        Unit::Box(number) => (number / 3, 3 + number % 3),
        Unit::Column(column) => (3 + column / 3, 6),
    }
}

/// Extends `path` by each route from `here` to `goal`. A cycle is found once, from its lowest unit.
fn extend_to_cycles(
    path: &mut Cycle,
    goal: usize,
    here: usize,
    visited: u8,
    cycles: &mut Vec<Cycle>,
) {
    if here == goal {
        cycles.push(path.clone());
        return;
    }
    for unit in Unit::all().skip(path[0].0.index() + 1) {
        let (from, to) = endpoints(unit);
        for (from, to, sign) in [(from, to, 1), (to, from, -1)] {
            if from == here && visited & 1 << to == 0 {
                path.push((unit, sign));
                extend_to_cycles(path, goal, to, visited | 1 << to, cycles);
                path.pop();
            }
        }
    }
}

/// Returns the cycles of two rows, two columns or four boxes. They are the smallest that break
/// one kind of unit and no other.
pub fn cycles_of_one_kind() -> impl Iterator<Item = &'static Cycle> {
    let kind = |(unit, _): &(Unit, i8)| unit.index() / 9;
    let short = CYCLES.iter().take_while(|cycle| cycle.len() <= 4);
    short.filter(move |cycle| cycle.iter().all(|edge| kind(edge) == kind(&cycle[0])))
}

/// Returns the cycles of one kind, and those of a row, a column and the box where they cross.
pub fn short_cycles() -> impl Iterator<Item = &'static Cycle> {
    cycles_of_one_kind().chain(CYCLES.iter().filter(|cycle| cycle.len() == 3))
}

/// Nine digits that are not 1 to 9, in classes by what they share with 1 to 9: the sum, the sum
/// of squares, the product, the xor, and the least and greatest.
pub static LOOKALIKES: LazyLock<Vec<Vec<Labels>>> = LazyLock::new(|| {
    let measures = |labels: &Labels| {
        labels
            .iter()
            .fold([0, 0, 1, 0], |[sum, squares, product, xor], digit| {
                [
                    sum + digit,
                    squares + digit * digit,
                    product * digit,
                    xor ^ digit,
                ]
            })
    };
    let next_in_order = |labels: &Labels| {
        let place = labels.iter().rposition(|digit| *digit < 9)?;
        let mut next = *labels;
        next[place..].fill(labels[place] + 1);
        Some(next)
    };
    let right = measures(&DIGITS);
    let mut classes = BTreeMap::<_, Vec<_>>::new();
    for labels in std::iter::successors(Some([1; 9]), next_in_order) {
        let measured = measures(&labels);
        let shared = [0, 1, 2, 3].map(|measure| measured[measure] == right[measure]);
        if labels != DIGITS && shared.contains(&true) {
            classes
                .entry((shared, labels[0] == 1 && labels[8] == 9))
                .or_default()
                .push(labels);
        }
    }
    classes.into_values().collect()
});

/// How many more of each digit a unit holds than it should.
pub type Trade = [i8; 9];

/// From each class of lookalikes, the smallest trade that another unit can make in reverse.
pub static TRADES: LazyLock<Vec<Trade>> = LazyLock::new(|| {
    let trade = |labels: &Labels| {
        DIGITS.map(|digit| labels.iter().filter(|l| **l == digit).count() as i8 - 1)
    };
    let smallest = |class: &Vec<Labels>| {
        let reversible = class
            .iter()
            .map(trade)
            .filter(|trade| trade.iter().all(|more| *more <= 1));
        reversible.min_by_key(|trade| trade.iter().filter(|more| **more != 0).count())
    };
    LOOKALIKES.iter().filter_map(smallest).collect()
});

pub fn solved(rng: &mut ChaCha8Rng) -> Grid {
    search::grid(rng, &[[1; 27]; 9], &[])
}

/// Makes a grid in which only the units of `cycle` are wrong, each by `trade` or by its reverse.
pub fn with_trade(
    rng: &mut ChaCha8Rng,
    cycle: &Cycle,
    trade: Trade,
    pins: &[(usize, i64)],
) -> Grid {
    let quotas = trade.map(|more| {
        let mut quota = [1; 27];
        for (unit, sign) in cycle {
            quota[unit.index()] += sign * more;
        }
        quota
    });
    search::grid(rng, &quotas, pins)
}

/// Makes a grid in which only the units of `cycle` are wrong, each by one repeated digit.
/// For a cycle of one kind, `place` says which cell of each unit holds one of the two repeats,
/// so that a loop that skips that cell sees nothing wrong.
pub fn with_broken_cycle(rng: &mut ChaCha8Rng, cycle: &Cycle, place: Option<usize>) -> Grid {
    let [gained, lost, ..] = shuffled_digits(rng);
    let trade = DIGITS.map(|digit| i8::from(digit == gained) - i8::from(digit == lost));
    let pin = |&(unit, sign): &(Unit, i8)| {
        Some((unit.cells()[place?], if sign > 0 { gained } else { lost }))
    };
    with_trade(
        rng,
        cycle,
        trade,
        &cycle.iter().filter_map(pin).collect::<Vec<_>>(),
    )
}

/// Makes a grid in which every unit holds `labels`.
pub fn relabelled(rng: &mut ChaCha8Rng, labels: Labels) -> Grid {
    solved(rng).map(|digit| labels[digit as usize - 1])
}

/// Makes a solved grid, and changes one cell.
pub fn changed(
    rng: &mut ChaCha8Rng,
    cell: usize,
    change: impl FnOnce(&mut ChaCha8Rng, i64) -> i64,
) -> Grid {
    let mut grid = solved(rng);
    grid[cell] = change(rng, grid[cell]);
    grid
}

pub fn another_digit(rng: &mut ChaCha8Rng, digit: i64) -> i64 {
    (digit + rng.random_range(0..8)) % 9 + 1
}

pub fn swapped(rng: &mut ChaCha8Rng, first: usize, second: usize) -> Grid {
    let mut grid = solved(rng);
    grid.swap(first, second);
    grid
}

/// Makes a grid whose rows and columns are right, with no regard for the boxes.
pub fn latin_square(rng: &mut ChaCha8Rng) -> Grid {
    let grid = solved(rng);
    let rows = shuffled_digits(rng);
    std::array::from_fn(|cell| grid[9 * (rows[cell / 9] as usize - 1) + cell % 9])
}

/// Returns values outside 1 to 9, mildest first. A program mistakes most of them for `digit` if
/// it uses them as a shift count, takes a remainder, narrows them or reads them as characters.
pub fn out_of_range_values(digit: i64) -> [i64; 16] {
    let least = i64::from(i32::MIN);
    let greatest = i64::from(i32::MAX);
    [
        0,
        10,
        -digit,
        digit + 9,
        digit + 10,
        digit + 16,
        digit + 32,
        digit + 64,
        10 * digit,
        11 * digit,
        digit - 32,
        digit + 256,
        digit + 65536,
        least + digit,
        greatest,
        least,
    ]
}

/// Returns the digits 1 to 9, with `value` in place of `digit`.
pub fn replacing(digit: i64, value: i64) -> Labels {
    DIGITS.map(|label| if label == digit { value } else { label })
}

/// Sets with values outside 1 to 9 that are distinct, or that keep a sum or a product, or both.
pub const OUTSIDE_LABELS: [Labels; 9] = [
    [0, 1, 2, 3, 4, 5, 6, 7, 8],
    [2, 3, 4, 5, 6, 7, 8, 9, 10],
    [0, 2, 3, 4, 5, 6, 7, 8, 10],
    [0, 4, 3, 4, 5, 5, 7, 8, 9],
    [1, 2, 3, 5, 5, 6, 7, 6, 10],
    [-1, 2, 3, 4, 5, 6, 7, 8, 11],
    [-1, -2, 3, 4, 5, 6, 7, 8, 9],
    [-1, -2, -3, -4, -5, -6, -7, -8, -9],
    [0; 9],
];

fn shuffled_digits(rng: &mut ChaCha8Rng) -> Labels {
    let mut digits = DIGITS;
    digits.shuffle(rng);
    digits
}
