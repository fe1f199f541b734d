//! One game against a program, with every rule checked.
//!
//! Boards drive the game. Prompts do not: their words are free.

use std::time::Duration;

use super::announcement;
use super::player::{Event, Player};
use super::position::{CENTRE, Ending, HEIGHT, Position, Square, line_name};
use super::script::BadMove;
use crate::base::model::{Explanation, Terminal};
use crate::base::{Text, clip, say};
use crate::problems::velha::board::Mark;

/// How long to listen to a program that has answered, and should now want a move.
const WAIT_AFTER_OUTPUT: Duration = Duration::from_millis(2);
/// How long to listen after a bad move. The program may refuse it in silence, or may not have
/// read it yet.
const WAIT_AFTER_BAD_MOVE: Duration = Duration::from_millis(100);
/// How long to listen before a program is blamed for printing nothing.
const WAIT_BEFORE_BLAME: Duration = Duration::from_millis(400);

/// An `Err` explains which rule the program broke.
type Judged<T> = Result<T, Explanation>;

/// Plays a game, trying each bad move before each move that `choose` picks, and returns the moves.
pub fn play_game(
    program: &mut dyn Terminal,
    bad_moves: &[BadMove],
    mut choose: impl FnMut(&[Square]) -> Square,
) -> Judged<Vec<Square>> {
    let mut game = Game {
        player: Player::start(program),
        moves: Vec::new(),
        log: Vec::new(),
    };
    game.check_opening()?;
    loop {
        if let Some(ending) = game.position().ending() {
            game.check_ending(ending)?;
            return Ok(game.moves);
        }
        game.await_turn()?;
        for bad_move in bad_moves {
            game.try_bad_move(bad_move)?;
        }
        game.play_round(choose(&game.moves))?;
    }
}

struct Game<'a> {
    player: Player<'a>,
    moves: Vec<Square>,
    /// The moves as a report shows them, including the bad ones.
    log: Vec<String>,
}

impl Game<'_> {
    fn position(&self) -> Position {
        Position::after(&self.moves)
    }

    fn check_opening(&mut self) -> Judged<()> {
        loop {
            match self.next(WAIT_BEFORE_BLAME, WAIT_BEFORE_BLAME)? {
                Event::Board(Position::EMPTY) => {}
                Event::Board(board) if board == Position::opening() => break,
                Event::Board(_) => return Err(self.fault("opening", say::referee_opening())),
                _ if self.player.last_board.is_some() => {
                    return Err(self.missing_board("opening", say::referee_opening()));
                }
                Event::Waiting => {
                    return Err(self.missing_board("no board", say::referee_asks_before_board()));
                }
                Event::Exited => {
                    return Err(self.missing_board("no board", say::referee_no_board()));
                }
            }
        }
        self.record(CENTRE, Mark::X);
        Ok(())
    }

    fn await_turn(&mut self) -> Judged<()> {
        match self.next_change(WAIT_AFTER_OUTPUT, WAIT_AFTER_OUTPUT)? {
            Event::Waiting => Ok(()),
            Event::Board(_) => Err(self.fault("out of turn", say::referee_out_of_turn())),
            Event::Exited => Err(self.fault("stopped early", say::referee_stopped_early())),
        }
    }

    fn try_bad_move(&mut self, bad_move: &BadMove) -> Judged<()> {
        let (line, why) = match bad_move {
            BadMove::Typed(line) if line.parse::<i64>().is_ok() => {
                (line.clone(), say::referee_off_the_board())
            }
            BadMove::Typed(line) => (line.clone(), say::referee_no_number()),
            BadMove::TakenBy(mark) => {
                let latest = self
                    .moves
                    .iter()
                    .rfind(|square| self.position().at(**square) == Some(*mark));
                let Some(square) = latest else { return Ok(()) };
                (square.to_string(), say::referee_taken_by(mark))
            }
        };
        self.log.push(format!("({line})"));
        self.player.send(&line);
        match self.next_change(WAIT_AFTER_BAD_MOVE, WAIT_AFTER_OUTPUT)? {
            Event::Waiting => Ok(()),
            Event::Board(_) => {
                Err(self.fault("bad move played", say::referee_bad_move_played(line, why)))
            }
            Event::Exited => {
                Err(self.fault("bad move ends", say::referee_bad_move_ends(line, why)))
            }
        }
    }

    /// Makes the judge's move and, unless that ends the game, checks the program's reply.
    fn play_round(&mut self, square: Square) -> Judged<()> {
        self.player.send(&square.to_string());
        let first = self.next_change(WAIT_BEFORE_BLAME, WAIT_BEFORE_BLAME);
        self.record(square, Mark::O);
        let mut event = first.map_err(|_| self.crash())?;
        let position = self.position();
        let appeared = event == Event::Board(position);
        if appeared && position.ending().is_some() {
            return Ok(());
        } else if appeared {
            event = self.next_change(WAIT_BEFORE_BLAME, WAIT_BEFORE_BLAME)?;
        }
        match event {
            Event::Board(board) => self.check_reply(square, board),
            _ if position.ending().is_some() => {
                Err(self.missing_board("last board", say::referee_no_last_board()))
            }
            Event::Waiting if appeared => {
                Err(self.missing_board("no reply", say::referee_no_reply(square)))
            }
            Event::Waiting => {
                Err(self.missing_board("move ignored", say::referee_move_ignored(square)))
            }
            Event::Exited => {
                Err(self.missing_board("stopped unseen", say::referee_stopped_unseen(square)))
            }
        }
    }

    /// Checks that `board` has the judge's move on `square` and one new `X`.
    fn check_reply(&mut self, square: Square, board: Position) -> Judged<()> {
        let position = self.position();
        let changed: Vec<_> = (1..=9)
            .filter(|square| board.at(*square) != position.at(*square))
            .collect();
        let erased = changed
            .iter()
            .find(|square| position.at(**square).is_some());
        let (cause, sentence) = match (&changed[..], erased) {
            _ if board.at(square) != Some(Mark::O) => {
                ("move misplaced", say::referee_move_misplaced(square))
            }
            _ if position.ending().is_some() => ("plays on", say::referee_plays_on(self.result())),
            (_, Some(erased)) => ("mark changed", say::referee_mark_changed(erased)),
            (&[reply], _) if board.at(reply) == Some(Mark::X) => {
                self.record(reply, Mark::X);
                return Ok(());
            }
            _ => ("not one X", say::referee_not_one_x()),
        };
        Err(self.fault(cause, sentence))
    }

    fn check_ending(&mut self, ending: Ending) -> Judged<()> {
        let event = self.next_change(WAIT_BEFORE_BLAME, WAIT_BEFORE_BLAME)?;
        let announced = announcement::endings(self.player.screen.new_messages());
        let result = self.result();
        let right = ending.announcement();
        let (cause, sentence) = match (event, announced.iter().find(|other| **other != ending)) {
            (Event::Board(_), _) => ("plays on", say::referee_plays_on(result)),
            (_, Some(wrong)) => (
                "wrong ending",
                say::referee_wrong_ending(result, describe(*wrong), right),
            ),
            (Event::Waiting, _) if announced.is_empty() => {
                ("asks on", say::referee_asks_on(result))
            }
            (Event::Waiting, _) => ("no exit", say::referee_no_exit()),
            (Event::Exited, _) if announced.is_empty() => {
                ("no ending", say::referee_no_ending(result, right))
            }
            (Event::Exited, _) => return Ok(()),
        };
        Err(self.fault(cause, sentence))
    }

    fn record(&mut self, square: Square, mark: Mark) {
        self.moves.push(square);
        self.log.push(format!("{mark}{square}"));
    }

    /// Returns the next event that is not a reprint of the current board.
    fn next_change(&mut self, mut wait: Duration, wait_after_output: Duration) -> Judged<Event> {
        loop {
            match self.next(wait, wait_after_output)? {
                Event::Board(board) if board == self.position() => wait = wait_after_output,
                event => return Ok(event),
            }
        }
    }

    /// Returns the next event, and explains a crash.
    fn next(&mut self, wait: Duration, wait_after_output: Duration) -> Judged<Event> {
        self.player
            .next_event(wait, wait_after_output)
            .ok_or_else(|| self.crash())
    }

    /// Says how the game ended.
    fn result(&self) -> Text {
        let completed = [Mark::X, Mark::O].into_iter().find_map(|mark| {
            let line = *self.position().lines(mark).first()?;
            Some(say::referee_completed(mark, line_name(line)))
        });
        completed.unwrap_or_else(say::referee_board_full)
    }

    fn crash(&self) -> Explanation {
        let when = self
            .player
            .last_typed
            .as_ref()
            .map_or_else(say::referee_before_typing, say::referee_after_typing);
        self.fault("crash", when)
    }

    /// Explains a board that did not come. If a malformed one came, that is explained instead.
    fn missing_board(&self, cause: &'static str, sentence: Text) -> Explanation {
        let Some(malformed) = &self.player.screen.malformed else {
            return match self.player.screen.row_of_other_board() {
                Some(row) => {
                    let expected = Position::opening().drawn_line(HEIGHT / 2);
                    let got = format!("{:?}", clip(row, 60));
                    self.fault("board shape", say::referee_other_board(got, expected))
                }
                None => self.fault(cause, sentence),
            };
        };
        let position = if self.moves.is_empty() {
            Position::opening()
        } else {
            self.position()
        };
        let expected = position.drawn_line(malformed.index);
        let got = clip(&malformed.line, 60);
        self.fault(
            "board shape",
            say::referee_board_shape(malformed.index + 1, expected, format!("{got:?}")),
        )
    }

    /// Builds an explanation that shows the moves, the last board and the last few messages.
    fn fault(&self, cause: &'static str, sentence: Text) -> Explanation {
        let Player {
            screen, last_board, ..
        } = &self.player;
        let mut parts = vec![self.log.join(" ")];
        parts.extend(last_board.map(|board| board.to_string().trim_end().to_owned()));
        let earlier = screen.messages().count().saturating_sub(4);
        parts.extend(screen.messages().skip(earlier).map(|line| clip(line, 100)));
        parts.retain(|part| !part.is_empty());
        let picture = parts.into_iter().map(|part| part + "\n").collect();
        Explanation::new(cause, sentence, picture)
    }
}

fn describe(ending: Ending) -> Text {
    match ending {
        Ending::UserWins => say::referee_users_win(),
        Ending::ComputerWins => say::referee_computers_win(),
        Ending::Tie => say::referee_a_tie(),
    }
}
