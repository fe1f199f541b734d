//! The chance of steering a game to a target, with best play against uniform replies: expectimax.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use super::position::Position;
use super::script::Target;
use crate::base::lock;
use crate::problems::velha::board::Mark;

/// The cache is shared, because a class asks the same few thousand questions once per student.
static CACHE: LazyLock<Mutex<HashMap<(Target, Position), f64>>> = LazyLock::new(Mutex::default);

/// Returns the chance of reaching `target` from a legal position, whoever is to move.
pub fn of(target: Target, position: Position) -> f64 {
    search(target, position, &mut lock(&CACHE))
}

fn search(target: Target, position: Position, cache: &mut HashMap<(Target, Position), f64>) -> f64 {
    if let Some(chance) = cache.get(&(target, position)) {
        return *chance;
    }
    let free = position.free();
    let mut after = |square, mark| search(target, position.with(square, mark), cache);
    let chance = if position.ending().is_some() {
        f64::from(target.is_met_by(position))
    } else if free.len().is_multiple_of(2) {
        free.iter()
            .map(|square| after(*square, Mark::O))
            .fold(0.0, f64::max)
    } else {
        free.iter()
            .map(|square| after(*square, Mark::X))
            .sum::<f64>()
            / free.len() as f64
    };
    cache.insert((target, position), chance);
    chance
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_position_has_the_odds_worked_out_on_paper() {
        // X is to move, on 3, 6 or 7, and cannot win; O needs 7.
        let position = Position::after(&[5, 1, 9, 4, 2, 8]);
        assert!((of(Target::Line(Mark::O, [1, 4, 7]), position) - 2.0 / 3.0).abs() < 1e-9);
    }
}
