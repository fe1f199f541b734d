//! The design of `cases/sudoku`. Each group starts with its small cases, so that a student's
//! first failure can be read.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::families::{self, CYCLES, Cycle, LOOKALIKES, OUTSIDE_LABELS, TRADES};
use super::grid::{Grid, Unit};
use super::tests::{answers, broken_units, same_sums_and_squares};
use super::{Sudoku, layout};
use crate::problems::stored::{GeneratedCase, assert_stored};

type Cases = Vec<(&'static str, Vec<Grid>)>;

fn many(count: usize, make: impl FnMut(usize) -> Grid) -> Vec<Grid> {
    (0..count).map(make).collect()
}

/// Adds a solved grid after every `gap` grids, to fail a program that always says NAO or that
/// loses its place.
fn interleaved(rng: &mut ChaCha8Rng, gap: usize, grids: &[Grid]) -> Vec<Grid> {
    grids
        .chunks(gap)
        .flat_map(|run| [run, &[families::solved(rng)]].concat())
        .collect()
}

/// Asserts that exactly the units of `cycle` are broken in `grid`.
fn checked(cycle: &Cycle, grid: Grid) -> Grid {
    let mut units: Vec<_> = cycle.iter().map(|(unit, _)| *unit).collect();
    units.sort();
    assert_eq!(broken_units(&grid), units);
    grid
}

fn breaking<'a>(rng: &mut ChaCha8Rng, cycles: impl IntoIterator<Item = &'a Cycle>) -> Vec<Grid> {
    cycles
        .into_iter()
        .map(|cycle| checked(cycle, families::with_broken_cycle(rng, cycle, None)))
        .collect()
}

/// Makes a grid for each letter: `S` is solved, `N` has a wrong first or last cell, and `=`
/// repeats the grid before.
fn sequence(rng: &mut ChaCha8Rng, pattern: &str) -> Vec<Grid> {
    let mut grids = Vec::new();
    for (place, letter) in pattern.chars().enumerate() {
        grids.push(match letter {
            'S' => families::solved(rng),
            'N' => families::changed(
                rng,
                if place % 4 < 2 { 0 } else { 80 },
                families::another_digit,
            ),
            _ => grids[place - 1],
        });
    }
    grids
}

fn small(rng: &mut ChaCha8Rng) -> Cases {
    let mut only = |kind: fn(usize) -> Unit| {
        breaking(
            rng,
            families::cycles_of_one_kind().find(|cycle| cycle[0].0 == kind(0)),
        )
    };
    vec![
        ("rows", only(Unit::Row)),
        ("columns", only(Unit::Column)),
        ("boxes", only(Unit::Box)),
        ("one-solved", sequence(rng, "S")),
        ("two-solved", sequence(rng, "SS")),
        ("wrong-then-solved", sequence(rng, "NS")),
        ("repeats", sequence(rng, "S=N=S=")),
        ("past-ten", sequence(rng, "NNSSNSNSSSNN")),
        ("all-fives", vec![[5; 81]]),
        ("same-sums-and-squares", vec![same_sums_and_squares()]),
        (
            "same-sums-and-products",
            vec![families::relabelled(rng, [1, 2, 4, 4, 4, 5, 7, 9, 9])],
        ),
    ]
}

fn digits(rng: &mut ChaCha8Rng) -> Cases {
    let mut wrong = simple_mistakes(rng);
    wrong.push(("arithmetic-everywhere", arithmetic_everywhere(rng)));
    wrong.push(("arithmetic-in-few-units", arithmetic_in_few_units(rng)));
    let long_cycles = CYCLES
        .iter()
        .filter(|cycle| !families::short_cycles().any(|short| short == *cycle));
    wrong.push(("skipped-units", breaking(rng, long_cycles)));

    let mut cases = small(rng);
    cases.push(("many-solved", many(120, |_| families::solved(rng))));
    for (name, grids) in wrong {
        let parts = grids.len().div_ceil(360);
        for part in grids.chunks(grids.len().div_ceil(parts)) {
            cases.push((name, interleaved(rng, 10, part)));
        }
    }
    cases
}

fn simple_mistakes(rng: &mut ChaCha8Rng) -> Cases {
    let few_units = breaking(rng, families::short_cycles());
    let latin_squares = many(12, |_| families::latin_square(rng));
    let one_cell = many(81, |cell| {
        families::changed(rng, cell, families::another_digit)
    });
    let one_for_another = (1..=9)
        .flat_map(|from| (1..=9).map(move |to| (from, to)))
        .filter(|(from, to)| from != to)
        .map(|(from, to)| families::relabelled(rng, families::replacing(from, to)))
        .collect();

    // A swap within a box breaks two rows if the cells share a column, and two columns otherwise.
    let below = |cell: usize| cell / 27 * 27 + (cell + 9) % 27;
    let beside = |cell: usize| cell / 3 * 3 + (cell + 1) % 3;
    let swaps_in_columns = many(81, |cell| families::swapped(rng, cell, below(cell)));
    let swaps_in_rows = many(81, |cell| families::swapped(rng, cell, beside(cell)));

    let at_each_place = families::cycles_of_one_kind()
        .flat_map(|cycle| (0..9).map(move |place| (cycle, place)))
        .map(|(cycle, place)| checked(cycle, families::with_broken_cycle(rng, cycle, Some(place))))
        .collect();
    vec![
        ("few-units", few_units),
        ("latin-squares", latin_squares),
        ("one-cell", one_cell),
        ("one-digit-for-another", one_for_another),
        ("swaps-in-columns", swaps_in_columns),
        ("swaps-in-rows", swaps_in_rows),
        ("repeat-at-each-place", at_each_place),
    ]
}

/// These grids fool a program that checks sums, products or the like instead of the digits.
fn arithmetic_everywhere(rng: &mut ChaCha8Rng) -> Vec<Grid> {
    let mut grids = Vec::new();
    for class in LOOKALIKES.iter() {
        for labels in class.sample(rng, 6) {
            grids.push(families::relabelled(rng, *labels));
        }
    }
    grids.extend((1..=9).map(|digit| [digit; 81]));
    grids
}

/// These grids fool a program that relies on arithmetic for only some kinds of unit.
fn arithmetic_in_few_units(rng: &mut ChaCha8Rng) -> Vec<Grid> {
    let mut grids = Vec::new();
    for (turn, trade) in TRADES.iter().enumerate() {
        for cycle in families::short_cycles().skip(turn % 3).step_by(3) {
            grids.push(checked(
                cycle,
                families::with_trade(rng, cycle, *trade, &[]),
            ));
        }
    }
    grids
}

fn range(rng: &mut ChaCha8Rng) -> Cases {
    let mut cases = Vec::new();
    for (name, digit, value) in [("zero", 9, 0), ("ten", 1, 10), ("negative", 5, -5)] {
        cases.push((
            name,
            vec![families::relabelled(rng, families::replacing(digit, value))],
        ));
    }
    let first_cell = [families::changed(rng, 0, |_, _| 10)];
    cases.push(("outside-then-solved", interleaved(rng, 1, &first_cell)));
    let sets = OUTSIDE_LABELS.map(|labels| families::relabelled(rng, labels));
    cases.push(("other-sets", interleaved(rng, 3, &sets)));

    for (name, kinds) in [("near", 0..5), ("far", 5..13), ("extreme", 13..16)] {
        let pairs = kinds.flat_map(|kind| {
            (1..=9).map(move |digit| (digit, families::out_of_range_values(digit)[kind]))
        });
        let grids: Vec<_> = pairs
            .map(|(digit, value)| families::relabelled(rng, families::replacing(digit, value)))
            .collect();
        cases.push((name, interleaved(rng, 5, &grids)));
    }
    for (name, kinds) in [
        ("zero-at-each-cell", 0..1),
        ("ten-at-each-cell", 1..2),
        ("other-at-each-cell", 2..16),
    ] {
        let outsider = |rng: &mut ChaCha8Rng, digit| {
            families::out_of_range_values(digit)[rng.random_range(kinds.clone())]
        };
        let grids = many(81, |cell| families::changed(rng, cell, outsider));
        cases.push((name, interleaved(rng, 2, &grids)));
    }
    cases
}

/// These cases test speed and numbering. They hold only digits, so that a missing range check
/// loses points only in the `range` group.
fn large(rng: &mut ChaCha8Rng, digits: &Cases) -> Cases {
    let solved = many(200, |_| families::solved(rng));
    let others: Vec<_> = digits.iter().flat_map(|(_, grids)| grids).collect();
    let mut mix = |size, wrong| {
        let mut grids: Vec<_> = others.sample(rng, wrong).map(|grid| **grid).collect();
        grids.resize_with(size, || {
            let mut labels = families::DIGITS;
            labels.shuffle(rng);
            solved
                .choose(rng)
                .unwrap()
                .map(|digit| labels[digit as usize - 1])
        });
        grids.shuffle(rng);
        grids
    };
    vec![("mostly-solved", mix(1200, 12)), ("mixed", mix(1200, 660))]
}

#[test]
fn the_stored_cases_are_the_designed_ones() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1383);
    let digits = digits(rng);
    let range = range(rng);
    assert!(
        digits
            .iter()
            .chain(&range)
            .all(|(_, grids)| grids.len() <= 400)
    );
    let large = large(rng, &digits);
    let mut cases = Vec::new();
    for (group, designs) in [("digits", digits), ("range", range), ("large", large)] {
        cases.extend(
            (1..)
                .zip(designs)
                .map(|(number, (name, grids))| GeneratedCase {
                    name: format!("{group}/{number:02}-{name}"),
                    input: layout::write(&grids),
                    answer: answers(&grids),
                }),
        );
    }
    assert_stored(&Sudoku, &cases);
}
