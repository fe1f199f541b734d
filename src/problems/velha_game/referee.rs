//! One game against a program, with every rule checked.
//!
//! Boards drive the game. Prompts do not: their words are free, and Python may send them to stderr.

use std::time::Duration;

use super::announcement;
use super::position::{CENTRE, Ending, Position, Square, line_name};
use super::screen::Screen;
use super::script::BadMove;
use crate::problem::{Explanation, Heard, Terminal};
use crate::problems::velha::board::Mark;
use crate::words::{Text, clip, say};

/// The patience for a program that has answered, and should now want a move.
const READY: Duration = Duration::from_millis(2);
/// For one that may refuse a bad move in silence, or may not have woken up to read it yet.
const SILENT: Duration = Duration::from_millis(100);
/// Before a program is blamed for waiting.
const CERTAIN: Duration = Duration::from_millis(400);

type Judged<T> = Result<T, Explanation>;

/// Plays a game, trying each bad move before each move that `choose` picks, and gives its moves.
pub fn hold_game(
    program: &mut dyn Terminal,
    bad_moves: &[BadMove],
    mut choose: impl FnMut(&[Square]) -> Square,
) -> Judged<Vec<Square>> {
    program.start();
    let (screen, moves, log, shown, typed) = Default::default();
    let mut game = Game {
        program,
        screen,
        moves,
        log,
        shown,
        typed,
        stopped: None,
    };
    game.opening()?;
    loop {
        if let Some(ending) = game.position().ending() {
            game.finish(ending)?;
            return Ok(game.moves);
        }
        game.await_turn()?;
        for bad_move in bad_moves {
            game.try_bad_move(bad_move)?;
        }
        game.round(choose(&game.moves))?;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Board(Position),
    Waiting,
    Exited,
}

struct Game<'a> {
    program: &'a mut dyn Terminal,
    screen: Screen,
    moves: Vec<Square>,
    /// The moves as a report shows them, the bad ones too.
    log: Vec<String>,
    /// The last board printed.
    shown: Option<Position>,
    typed: Option<String>,
    /// Why the program fell silent, held back until the boards before that are judged.
    stopped: Option<Heard>,
}

impl Game<'_> {
    fn position(&self) -> Position {
        Position::after(&self.moves)
    }

    fn opening(&mut self) -> Judged<()> {
        loop {
            match self.next(CERTAIN, CERTAIN)? {
                Seen::Board(Position::EMPTY) => {}
                Seen::Board(board) if board == Position::opening() => break,
                Seen::Board(_) => return Err(self.fault("opening", say::referee_opening())),
                _ if self.shown.is_some() => {
                    return Err(self.missing("opening", say::referee_opening()));
                }
                Seen::Waiting => {
                    return Err(self.missing("no board", say::referee_asks_before_board()));
                }
                Seen::Exited => return Err(self.missing("no board", say::referee_no_board())),
            }
        }
        self.record(CENTRE, Mark::X);
        Ok(())
    }

    fn await_turn(&mut self) -> Judged<()> {
        match self.next_change(READY, READY)? {
            Seen::Waiting => Ok(()),
            Seen::Board(_) => Err(self.fault("out of turn", say::referee_out_of_turn())),
            Seen::Exited => Err(self.fault("stopped early", say::referee_stopped_early())),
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
        self.send(&line);
        match self.next_change(SILENT, READY)? {
            Seen::Waiting => Ok(()),
            Seen::Board(_) => {
                Err(self.fault("bad move played", say::referee_bad_move_played(line, why)))
            }
            Seen::Exited => Err(self.fault("bad move ends", say::referee_bad_move_ends(line, why))),
        }
    }

    /// The judge's move and, unless that ends the game, the program's.
    fn round(&mut self, square: Square) -> Judged<()> {
        self.send(&square.to_string());
        let first = self.next_change(CERTAIN, CERTAIN);
        self.record(square, Mark::O);
        let mut seen = first.map_err(|_| self.crash())?;
        let position = self.position();
        let appeared = seen == Seen::Board(position);
        if appeared && position.ending().is_some() {
            return Ok(());
        } else if appeared {
            seen = self.next_change(CERTAIN, CERTAIN)?;
        }
        match seen {
            Seen::Board(board) => self.reply(square, board),
            _ if position.ending().is_some() => {
                Err(self.missing("last board", say::referee_no_last_board()))
            }
            Seen::Waiting if appeared => {
                Err(self.missing("no reply", say::referee_no_reply(square)))
            }
            Seen::Waiting => Err(self.missing("move ignored", say::referee_move_ignored(square))),
            Seen::Exited => {
                Err(self.missing("stopped unseen", say::referee_stopped_unseen(square)))
            }
        }
    }

    /// Checks that `board` has the judge's move on `square` and one new `X`.
    fn reply(&mut self, square: Square, board: Position) -> Judged<()> {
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

    fn finish(&mut self, ending: Ending) -> Judged<()> {
        let seen = self.next_change(CERTAIN, CERTAIN)?;
        let announced = announcement::endings(self.screen.new_remarks());
        let (result, right) = (self.result(), ending.announcement());
        let (cause, sentence) = match (seen, announced.iter().find(|other| **other != ending)) {
            (Seen::Board(_), _) => ("plays on", say::referee_plays_on(result)),
            (_, Some(wrong)) => (
                "wrong ending",
                say::referee_wrong_ending(result, meaning(*wrong), right),
            ),
            (Seen::Waiting, _) if announced.is_empty() => ("asks on", say::referee_asks_on(result)),
            (Seen::Waiting, _) => ("no exit", say::referee_no_exit()),
            (Seen::Exited, _) if announced.is_empty() => {
                ("no ending", say::referee_no_ending(result, right))
            }
            (Seen::Exited, _) => return Ok(()),
        };
        Err(self.fault(cause, sentence))
    }

    fn record(&mut self, square: Square, mark: Mark) {
        self.moves.push(square);
        self.log.push(format!("{mark}{square}"));
    }

    fn send(&mut self, line: &str) {
        self.screen.turn();
        self.program.send(line);
        self.typed = Some(line.to_owned());
    }

    /// Like [`Self::next`], passing over reprints of the board as it stands.
    fn next_change(&mut self, mut patience: Duration, after_output: Duration) -> Judged<Seen> {
        loop {
            match self.next(patience, after_output)? {
                Seen::Board(board) if board == self.position() => patience = after_output,
                seen => return Ok(seen),
            }
        }
    }

    fn next(&mut self, mut patience: Duration, after_output: Duration) -> Judged<Seen> {
        loop {
            if let Some(board) = self.screen.boards.pop_front() {
                self.shown = Some(board);
                return Ok(Seen::Board(board));
            }
            match self.stopped.take() {
                Some(Heard::Waiting) => return Ok(Seen::Waiting),
                Some(Heard::Exited) => return Ok(Seen::Exited),
                Some(_) => return Err(self.crash()),
                None => {}
            }
            match self.program.listen(patience) {
                Heard::Output(bytes) => {
                    self.screen.print(&bytes);
                    patience = after_output;
                }
                stop => {
                    self.screen.pause();
                    self.stopped = Some(stop);
                }
            }
        }
    }

    /// How the game ended, in words.
    fn result(&self) -> Text {
        let completed = [Mark::X, Mark::O].into_iter().find_map(|mark| {
            let line = *self.position().lines(mark).first()?;
            Some(say::referee_completed(mark, line_name(line)))
        });
        completed.unwrap_or_else(say::referee_board_full)
    }

    fn crash(&self) -> Explanation {
        let when = self
            .typed
            .as_ref()
            .map_or_else(say::referee_before_typing, say::referee_after_typing);
        self.fault("crash", when)
    }

    /// A board did not come. If something like one did, its flaw is the better explanation.
    fn missing(&self, cause: &'static str, sentence: Text) -> Explanation {
        let Some(flaw) = &self.screen.flaw else {
            return self.fault(cause, sentence);
        };
        let position = if self.moves.is_empty() {
            Position::opening()
        } else {
            self.position()
        };
        let (expected, got) = (position.drawn_line(flaw.index), clip(&flaw.line, 60));
        self.fault(
            "board shape",
            say::referee_board_shape(flaw.index + 1, expected, format!("{got:?}")),
        )
    }

    /// The picture holds the moves, the last board and the last few other lines.
    fn fault(&self, cause: &'static str, sentence: Text) -> Explanation {
        let mut remarks: Vec<_> = self
            .screen
            .remarks()
            .rev()
            .take(4)
            .map(|line| clip(line, 100))
            .collect();
        remarks.reverse();
        let board = self
            .shown
            .map(|board| board.to_string().trim_end().to_owned());
        let parts = [self.log.join(" ")].into_iter().chain(board).chain(remarks);
        Explanation::new(
            cause,
            sentence,
            parts
                .filter(|part| !part.is_empty())
                .map(|part| part + "\n")
                .collect(),
        )
    }
}

fn meaning(ending: Ending) -> Text {
    match ending {
        Ending::UserWins => say::referee_users_win(),
        Ending::ComputerWins => say::referee_computers_win(),
        Ending::Tie => say::referee_a_tie(),
    }
}
