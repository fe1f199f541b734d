//! Choosing the judge's moves, game after game, until the ending that a case asks for comes up.
//!
//! Against random replies the best move is found by expectimax. A program with a fixed seed would
//! spoil that plan in the same way every time, so replies are remembered and expected again, until
//! one of them changes.

use std::collections::HashMap;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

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
    /// The chance of the target against uniform replies, by position with `O` to move.
    chances: HashMap<Position, f64>,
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
            chances: HashMap::new(),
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
        self.exploring = self.replies.is_some() && self.explored < EXPLORING_GAMES;
        self.exploring = self.exploring && self.chance(&[CENTRE]) > 0.0;
        if self.exploring {
            self.explored += 1;
        } else if self.replies.is_some() && self.luck < BEYOND_LUCK {
            return false;
        } else {
            self.missed *= 1.0 - self.uniform_chance(Position::opening());
        }
        true
    }

    /// The judge's move after `moves`, in a game that is not over.
    pub fn choose(&mut self, moves: &[Square]) -> Square {
        let mut options = self.options(moves);
        let best = options.iter().map(|(_, chance)| *chance).fold(0.0, f64::max);
        options.retain(|(_, chance)| *chance > best - 1e-9);
        options.choose(&mut self.random).expect("a game that goes on has a free square").0
    }

    /// Takes note of a finished game.
    pub fn learn(&mut self, moves: &[Square]) {
        self.reached = self.target.is_met_by(Position::after(moves));
        for turn in (2..moves.len()).step_by(2) {
            let Some(replies) = &mut self.replies else { return };
            match replies.insert(moves[..turn].to_vec(), moves[turn]) {
                Some(earlier) if earlier == moves[turn] => self.luck /= (9 - turn) as f64,
                Some(_) => self.replies = None,
                None => {}
            }
        }
    }

    /// Each free square, with the chance of the target if the judge takes it.
    fn options(&mut self, moves: &[Square]) -> Vec<(Square, f64)> {
        let position = Position::after(moves);
        let option = |square| {
            let moves = [moves, &[square]].concat();
            let replies = self.replies.as_ref().filter(|_| self.exploring);
            match replies.and_then(|replies| replies.get(&moves).copied()) {
                Some(reply) => (square, self.chance(&[&moves[..], &[reply]].concat())),
                None => (square, self.uniform_chance_before_reply(position.with(square, Mark::O))),
            }
        };
        position.holding(None).map(option).collect()
    }

    fn chance(&mut self, moves: &[Square]) -> f64 {
        self.settled(Position::after(moves))
            .unwrap_or_else(|| self.options(moves).into_iter().map(|(_, chance)| chance).fold(0.0, f64::max))
    }

    fn uniform_chance(&mut self, position: Position) -> f64 {
        if let Some(chance) = self.chances.get(&position) {
            return *chance;
        }
        let chance = self.settled(position).unwrap_or_else(|| {
            let next = position.holding(None).map(|square| position.with(square, Mark::O));
            next.map(|next| self.uniform_chance_before_reply(next)).fold(0.0, f64::max)
        });
        self.chances.insert(position, chance);
        chance
    }

    fn uniform_chance_before_reply(&mut self, position: Position) -> f64 {
        self.settled(position).unwrap_or_else(|| {
            let free = position.free();
            let chances = free.iter().map(|square| self.uniform_chance(position.with(*square, Mark::X)));
            chances.sum::<f64>() / free.len() as f64
        })
    }

    fn settled(&self, position: Position) -> Option<f64> {
        position.ending().map(|_| f64::from(self.target.is_met_by(position)))
    }
}
