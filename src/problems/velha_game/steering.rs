//! Choosing the judge's moves, game after game, until the ending that a case asks for comes up.
//!
//! Against random replies the best move follows from [`odds`]. A program with a fixed seed would
//! spoil that plan in the same way every time, so replies are remembered and expected again, until
//! one of them changes.

use std::collections::HashMap;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::odds;
use super::position::{CENTRE, Position, Square};
use super::script::Target;
use crate::problems::velha::board::Mark;

/// The chance of never reaching the target against a program that draws uniformly.
const MISS_CHANCE: f64 = 1e-4;
/// Repeats that are less likely than this were not luck.
const BEYOND_LUCK: f64 = 1e-6;
/// The most games spent on a program that repeats itself.
const EXPLORING_GAMES: u32 = 40;

pub struct Steering {
    target: Target,
    random: ChaCha8Rng,
    /// The program's reply to each series of moves. `None` once a reply has changed.
    replies: Option<HashMap<Vec<Square>, Square>>,
    /// The chance that uniform replies would have repeated as these did.
    luck: f64,
    /// The chance that uniform replies would have spoiled every game played without `replies`.
    missed: f64,
    explored: u32,
    exploring: bool,
    reached: bool,
}

impl Steering {
    pub fn new(target: Target) -> Self {
        Self {
            target,
            // Fixed, so that a program that repeats itself gets the same verdict every time.
            random: ChaCha8Rng::seed_from_u64(0),
            replies: Some(HashMap::new()),
            luck: 1.0,
            missed: 1.0,
            explored: 0,
            exploring: false,
            reached: false,
        }
    }

    /// Decides whether to play once more, and how.
    pub fn wants_a_game(&mut self) -> bool {
        if self.reached || self.missed < MISS_CHANCE {
            return false;
        }
        self.exploring = self.replies.is_some()
            && self.explored < EXPLORING_GAMES
            && self.chance(&[CENTRE]) > 0.0;
        if self.exploring {
            self.explored += 1;
        } else if self.replies.is_some() && self.luck < BEYOND_LUCK {
            return false;
        } else {
            self.missed *= 1.0 - odds::of(self.target, Position::opening());
        }
        true
    }

    /// The judge's move after `moves`, in a game that is not over.
    pub fn choose(&mut self, moves: &[Square]) -> Square {
        let mut options = self.options(moves, self.exploring);
        let best = options
            .iter()
            .map(|(_, chance)| *chance)
            .fold(0.0, f64::max);
        options.retain(|(_, chance)| *chance > best - 1e-9);
        options
            .choose(&mut self.random)
            .expect("a game that goes on has a free square")
            .0
    }

    /// Takes note of a finished game.
    pub fn learn(&mut self, moves: &[Square]) {
        self.reached = self.target.is_met_by(Position::after(moves));
        for turn in (2..moves.len()).step_by(2) {
            let Some(replies) = &mut self.replies else {
                return;
            };
            match replies.insert(moves[..turn].to_vec(), moves[turn]) {
                Some(earlier) if earlier == moves[turn] => self.luck /= (9 - turn) as f64,
                Some(_) => self.replies = None,
                None => {}
            }
        }
    }

    /// Each free square, with the chance of the target if the judge takes it.
    fn options(&self, moves: &[Square], expect_repeats: bool) -> Vec<(Square, f64)> {
        let position = Position::after(moves);
        let option = |square| {
            let moves = [moves, &[square]].concat();
            let replies = self.replies.as_ref().filter(|_| expect_repeats);
            match replies.and_then(|replies| replies.get(&moves).copied()) {
                Some(reply) => (square, self.chance(&[&moves[..], &[reply]].concat())),
                None => (
                    square,
                    odds::of(self.target, position.with(square, Mark::O)),
                ),
            }
        };
        position.holding(None).map(option).collect()
    }

    /// The chance of the target after `moves`, if every reply that is known comes again.
    fn chance(&self, moves: &[Square]) -> f64 {
        match Position::after(moves) {
            end if end.ending().is_some() => odds::of(self.target, end),
            _ => self
                .options(moves, true)
                .into_iter()
                .map(|(_, chance)| chance)
                .fold(0.0, f64::max),
        }
    }
}
