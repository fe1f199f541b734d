//! A case file: which ending to steer for, and which bad moves to try on the way.

use super::position::{CENTRE, Ending, Position, Square, line_name, squares_of};
use crate::base::model::InputError;
use crate::base::{Result, clip, decode, say};
use crate::problems::velha::board::{LINES, Mark};

const MOST_BAD_MOVES: usize = 20;

#[derive(Debug, PartialEq)]
pub struct Script {
    pub target: Target,
    pub bad_moves: Vec<BadMove>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Any,
    Tie,
    /// A win by this line alone, so that no other can hide a check that is missing.
    Line(Mark, [Square; 3]),
    /// A win that fills the board, which is easily taken for a tie.
    LastSquare,
}

#[derive(Debug, PartialEq)]
pub enum BadMove {
    Typed(String),
    TakenBy(Mark),
}

impl Script {
    pub fn read(bytes: &[u8]) -> Result<Self, InputError> {
        let mut target = None;
        let mut bad_moves = Vec::new();
        for (number, line) in (1..).zip(decode::text(bytes).lines().map(str::trim)) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let fault = |cause| InputError::new(number, cause);
            let setting = line
                .split_once(':')
                .map(|(key, value)| (key.trim_end(), value.trim_start()));
            match setting {
                Some(("ending", _)) if target.is_some() => {
                    return Err(fault(say::script_one_ending()));
                }
                Some(("ending", value)) => target = Some(Target::read(value).map_err(fault)?),
                Some(("bad move", _)) if bad_moves.len() == MOST_BAD_MOVES => {
                    return Err(fault(say::script_too_many_bad_moves(MOST_BAD_MOVES)));
                }
                Some(("bad move", value)) => bad_moves.push(BadMove::read(value).map_err(fault)?),
                _ => return Err(fault(say::script_unknown_line(quoted(line)))),
            }
        }
        Ok(Self {
            target: target.ok_or_else(|| InputError::new(1, say::script_one_ending()))?,
            bad_moves,
        })
    }
}

impl Target {
    /// Returns every ending that a game can have, by its name in a script.
    pub fn all() -> Vec<(String, Self)> {
        let plain = [
            ("any", Self::Any),
            ("tie", Self::Tie),
            ("X on the last square", Self::LastSquare),
        ];
        let mut all = plain
            .map(|(name, target)| (name.to_owned(), target))
            .to_vec();
        for mark in [Mark::X, Mark::O] {
            let lines = LINES.into_iter().map(squares_of);
            let possible = lines.filter(|line| mark == Mark::X || !line.contains(&CENTRE));
            all.extend(possible.map(|line| {
                (
                    format!("{mark} {}", line_name(line)),
                    Self::Line(mark, line),
                )
            }));
        }
        all
    }

    fn read(value: &str) -> Result<Self> {
        let all = Self::all();
        if let Some((_, target)) = all.iter().find(|(name, _)| name == value) {
            return Ok(*target);
        }
        let names: Vec<_> = all.into_iter().map(|(name, _)| name).collect();
        Err(say::script_unknown_ending(quoted(value), names.join(", ")))
    }

    pub fn is_met_by(self, end: Position) -> bool {
        match self {
            Self::Any => true,
            Self::Tie => end.ending() == Some(Ending::Tie),
            Self::Line(mark, line) => end.lines(mark) == [line],
            Self::LastSquare => end.0.is_full() && end.ending() == Some(Ending::ComputerWins),
        }
    }
}

impl BadMove {
    /// Accepts only moves that every right program refuses. C's `scanf("%d")` reads `2.5` as 2,
    /// keeps waiting after an empty line, and may wrap a huge number round.
    fn read(value: &str) -> Result<Self> {
        let word =
            (1..=20).contains(&value.len()) && value.bytes().all(|byte| byte.is_ascii_alphabetic());
        let off_the_board = value
            .parse::<i16>()
            .is_ok_and(|number| !(1..=9).contains(&number));
        match value {
            "taken by X" => Ok(Self::TakenBy(Mark::X)),
            "taken by O" => Ok(Self::TakenBy(Mark::O)),
            _ if word || (off_the_board && value.len() <= 4) => Ok(Self::Typed(value.to_owned())),
            _ => Err(say::script_unfair_move(quoted(value))),
        }
    }
}

fn quoted(text: &str) -> String {
    format!("{:?}", clip(text, 40))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_reads_however_it_was_saved() {
        let text = "\u{feff}# note\r\n\r\nending : X 3-5-7\r\nbad move:-1\r\nbad move: taken by O";
        let bad_moves = vec![BadMove::Typed("-1".into()), BadMove::TakenBy(Mark::O)];
        let script = Script {
            target: Target::Line(Mark::X, [3, 5, 7]),
            bad_moves,
        };
        assert_eq!(Script::read(text.as_bytes()), Ok(script));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        let long = format!("ending: tie\n{}", "bad move: 0\n".repeat(21));
        for (text, line, words) in [
            ("", 1, "exactly one"),
            ("ending: tie\nending: any", 2, "exactly one"),
            ("ending: O 1-5-9", 1, "O 1-2-3"),
            ("ending: tie\n\nmoves: 1", 3, "\"moves: 1\""),
            ("bad move: 7", 1, "\"7\""),
            ("bad move: 2.5", 1, "\"2.5\""),
            ("bad move:", 1, "\"\""),
            ("bad move: 4294967297", 1, "4294967297"),
            (&long, 22, "20"),
        ] {
            let error = Script::read(text.as_bytes()).unwrap_err();
            assert!(
                error.line == line && error.to_string().contains(words),
                "{text:?}: {error}"
            );
        }
    }
}
