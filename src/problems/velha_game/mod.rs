//! `velha-game`: the tic-tac-toe project of Cisco's Python Essentials, and a judge for it.

mod announcement;
mod odds;
mod play;
mod player;
mod position;
mod referee;
mod screen;
mod script;
mod steering;
#[cfg(test)]
mod tests;

use std::io::{BufRead, Write};
use std::sync::OnceLock;

pub use play::play;
use position::Square;
use script::Script;
use steering::Steering;

use crate::base::model::{Dialogue, Explanation, InputError, Problem, SolveError, Terminal};
use crate::base::{Locale, say};

pub struct VelhaGame;

impl Problem for VelhaGame {
    fn name(&self) -> &'static str {
        "velha-game"
    }

    fn solve(&self, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), SolveError> {
        play(input, output, Locale::from_environment(), None)
    }

    fn validate(&self, input: &[u8]) -> Result<(), InputError> {
        Script::read(input).map(drop)
    }

    fn dialogue(&self) -> Option<&dyn Dialogue> {
        Some(self)
    }
}

impl Dialogue for VelhaGame {
    fn converse(&self, script: &[u8], program: &mut dyn Terminal) -> Result<(), Explanation> {
        let script = Script::read(script).map_err(|error| {
            Explanation::new("script", say::script_unreadable(error.cause), String::new())
        })?;
        let mut steering = Steering::new(script.target);
        while steering.wants_a_game() {
            if let Some(games) = play_at_once(program, &script, &steering) {
                steering.learn_all(&games?);
                continue;
            }
            let moves =
                referee::play_game(program, &script.bad_moves, |moves| steering.choose(moves))?;
            steering.learn(&moves);
        }
        Ok(())
    }
}

/// Plays several games against a program that pauses, and returns the moves of each. Returns `None`
/// for any other program.
fn play_at_once(
    program: &mut dyn Terminal,
    script: &Script,
    steering: &Steering,
) -> Option<Result<Vec<Vec<Square>>, Explanation>> {
    let games = vec![OnceLock::new(); steering.games_at_once()];
    let played = program.side_by_side(games.len(), &|number, program| {
        let mut steering = steering.branch(number);
        let moves = referee::play_game(program, &script.bad_moves, |moves| steering.choose(moves))?;
        games[number].get_or_init(|| moves);
        Ok(())
    })?;
    Some(played.map(|()| games.into_iter().filter_map(OnceLock::into_inner).collect()))
}
