//! A student's program in memory, with a style and perhaps a fault.

use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::{Cells, LINES, fills, free};
use crate::base::model::{Heard, Terminal};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    // These programs are right.
    Plain,
    BoardPerRound,
    ClearsTheScreen,
    Latin1AndCrlf,
    Silent,
    ByteByByte,
    FixedSeed,
    FirstFreeSquare,
    // These programs are wrong.
    Misses(u8, &'static str),
    FixedSeedMisses(u8, &'static str),
    OpensInCorner,
    AsksName,
    Prints(&'static str, &'static str),
    Overwrites(u8),
    QuitsOnBadMove,
    CrashesOnLetters,
    IgnoresMoves,
    CountsFromZero,
    NeverReplies,
    RepliesTwice,
    RepliesOnO,
    StopsAfterOneRound,
    HidesLastBoard,
    AsksToPlayAgain,
}
use Quirk::*;

pub struct Pupil {
    pub games: u32,
    quirk: Quirk,
    seed: u64,
    random: SmallRng,
    cells: Cells,
    unread: Vec<u8>,
    state: Heard,
}

impl Pupil {
    pub fn new(quirk: Quirk, seed: u64) -> Self {
        let random = SmallRng::seed_from_u64(seed);
        Self {
            games: 0,
            quirk,
            seed,
            random,
            cells: [0; 9],
            unread: Vec::new(),
            state: Heard::Exited,
        }
    }

    fn print(&mut self, text: &str) {
        match self.quirk {
            Latin1AndCrlf => self
                .unread
                .extend(text.replace('\n', " \r\n").chars().map(|c| c as u8)),
            Prints(right, wrong) => self.unread.extend(text.replace(right, wrong).bytes()),
            _ => self.unread.extend(text.bytes()),
        }
    }

    fn show(&mut self) {
        let border = "+-------+-------+-------+\n";
        let padding = "|       |       |       |\n";
        let mut board = String::from(border);
        for [a, b, c] in self.cells.map(char::from).as_chunks().0 {
            board += &format!("{padding}|   {a}   |   {b}   |   {c}   |\n{padding}{border}");
        }
        if self.quirk == ClearsTheScreen {
            let banner = format!("\x1b[H\x1b[2J{border}| You win, I win or tie |\n{border}");
            board = banner + &board.replace('X', "\x1b[1;31mX\x1b[0m");
        }
        self.print(&board);
    }

    fn ask(&mut self) {
        if self.quirk != Silent {
            self.print("Enter your move: ");
        }
    }

    fn result(&self) -> Option<&'static str> {
        let checks =
            |mark, line| ![Misses(mark, line), FixedSeedMisses(mark, line)].contains(&self.quirk);
        let won = |mark| {
            LINES
                .iter()
                .any(|line| checks(mark, line) && fills(&self.cells, line, mark))
        };
        let ending = [won(b'O'), won(b'X'), free(&self.cells).is_empty()]
            .iter()
            .position(|holds| *holds)?;
        Some(["Você venceu", "I won!", "Tie!\n"][ending])
    }

    fn reply(&mut self, to: usize) {
        let free = free(&self.cells);
        let at = match self.quirk {
            NeverReplies => return,
            FirstFreeSquare => free[0],
            RepliesOnO if free.len() < 7 => (0..9)
                .find(|at| *at != to && self.cells[*at] == b'O')
                .unwrap(),
            _ => *free.choose(&mut self.random).unwrap(),
        };
        self.cells[at] = b'X';
    }

    fn refuse(&mut self, line: &str) {
        match self.quirk {
            Silent => {}
            ClearsTheScreen => self.show(),
            QuitsOnBadMove => self.state = Heard::Exited,
            CrashesOnLetters if line.parse::<i32>().is_err() => self.state = Heard::Failed,
            _ => self.print("No.\n"),
        }
        self.ask();
    }
}

impl Terminal for Pupil {
    fn start(&mut self) {
        self.games += 1;
        self.state = Heard::Waiting;
        self.unread.clear();
        self.cells = *b"123456789";
        match self.quirk {
            FixedSeed | FixedSeedMisses(..) => self.random = SmallRng::seed_from_u64(self.seed),
            ClearsTheScreen => self.show(),
            AsksName => return self.print("Name: "),
            _ => {}
        }
        self.cells[if self.quirk == OpensInCorner { 0 } else { 4 }] = b'X';
        self.show();
        self.ask();
    }

    fn send(&mut self, line: &str) {
        let open = |at: &usize| {
            self.cells[*at].is_ascii_digit() || self.quirk == Overwrites(self.cells[*at])
        };
        let square = line
            .parse::<usize>()
            .ok()
            .filter(|square| (1..=9).contains(square));
        if self.quirk == IgnoresMoves {
            return self.refuse(line);
        }
        let Some(at) = square.map(|square| square - 1).filter(open) else {
            return self.refuse(line);
        };
        self.cells[if self.quirk == CountsFromZero {
            (at + 1) % 9
        } else {
            at
        }] = b'O';
        if self.result().is_none() {
            if ![BoardPerRound, HidesLastBoard].contains(&self.quirk) {
                self.show();
            }
            self.reply(at);
            if self.quirk == RepliesTwice {
                self.reply(at);
            }
        }
        if self.quirk != HidesLastBoard || self.result().is_none() {
            self.show();
        }
        match self.result() {
            Some(result) => self.print(result),
            None if self.quirk == StopsAfterOneRound => {}
            None => return self.ask(),
        }
        if self.quirk != AsksToPlayAgain {
            self.state = Heard::Exited;
        }
    }

    fn listen(&mut self, _patience: Duration) -> Heard {
        match self.unread.len() {
            0 => self.state.clone(),
            _ if self.quirk == ByteByByte => Heard::Output(vec![self.unread.remove(0)]),
            _ => Heard::Output(std::mem::take(&mut self.unread)),
        }
    }
}
