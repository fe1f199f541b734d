//! The program being judged, seen as a series of boards and pauses.

use std::time::Duration;

use super::position::Position;
use super::screen::Screen;
use crate::base::model::{Heard, Terminal};

/// What the program did next.
#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    Board(Position),
    Waiting,
    Exited,
}

pub struct Player<'a> {
    terminal: &'a mut dyn Terminal,
    pub screen: Screen,
    pub last_board: Option<Position>,
    pub last_typed: Option<String>,
    /// Why the program fell silent. This is held back until its earlier boards have been taken.
    stopped: Option<Heard>,
}

impl<'a> Player<'a> {
    pub fn start(terminal: &'a mut dyn Terminal) -> Self {
        terminal.start();
        Self {
            terminal,
            screen: Screen::default(),
            last_board: None,
            last_typed: None,
            stopped: None,
        }
    }

    pub fn send(&mut self, line: &str) {
        self.screen.start_turn();
        self.terminal.send(line);
        self.last_typed = Some(line.to_owned());
    }

    /// Returns the next event, or `None` if the program crashed. It listens for `wait`, and for
    /// `wait_after_output` once the program has printed something.
    pub fn next_event(&mut self, mut wait: Duration, wait_after_output: Duration) -> Option<Event> {
        loop {
            if let Some(board) = self.screen.boards.pop_front() {
                self.last_board = Some(board);
                return Some(Event::Board(board));
            }
            match self.stopped.take() {
                Some(Heard::Waiting) => return Some(Event::Waiting),
                Some(Heard::Exited) => return Some(Event::Exited),
                Some(_) => return None,
                None => {}
            }
            match self.terminal.listen(wait) {
                Heard::Output(bytes) => {
                    self.screen.print(&bytes);
                    wait = wait_after_output;
                }
                stop => {
                    self.screen.pause();
                    self.stopped = Some(stop);
                }
            }
        }
    }
}
