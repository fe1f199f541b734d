//! Picking boards and messages out of what a program prints, in bounded memory.

use std::collections::{HashSet, VecDeque};

use super::position::{BORDER, HEIGHT, Position};

/// How many bytes of a line are kept. They are the last ones, since a board may follow a prompt.
const LONGEST_LINE: usize = 1024;
const MOST_MESSAGES: usize = 200;

/// Where something that began like a board stopped being one.
pub struct MalformedBoard {
    /// The index of the first wrong line, counting from 0.
    pub index: usize,
    pub line: String,
}

#[derive(Default)]
pub struct Screen {
    /// Whole boards that nobody has looked at yet.
    pub boards: VecDeque<Position>,
    /// The attempt at a board that got furthest, since the last whole one.
    pub malformed: Option<MalformedBoard>,
    unfinished: Vec<u8>,
    /// The board being drawn, and how many lines it has so far.
    drawing: Option<(Position, usize)>,
    /// The last lines outside boards since something was typed.
    messages: VecDeque<String>,
    earlier_messages: HashSet<String>,
}

impl Screen {
    pub fn print(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.unfinished.extend_from_slice(piece);
            self.unfinished
                .drain(..self.unfinished.len().saturating_sub(LONGEST_LINE));
            if piece.ends_with(b"\n") {
                self.end_line();
            }
        }
    }

    /// Ends the open line and the open board, because the program has stopped printing.
    pub fn pause(&mut self) {
        if !self.unfinished.is_empty() {
            self.end_line();
        }
        if let Some((_, index)) = self.drawing.take() {
            self.note_malformed(index, "");
        }
    }

    /// Records that something was typed, so that what follows is read as the response to it.
    pub fn start_turn(&mut self) {
        self.earlier_messages.extend(self.messages.drain(..));
        self.malformed = None;
    }

    pub fn messages(&self) -> impl Iterator<Item = &str> {
        self.messages.iter().map(String::as_str)
    }

    /// Returns the messages that no earlier turn printed. This leaves out, for example, rules
    /// that are printed above every board.
    pub fn new_messages(&self) -> impl Iterator<Item = &str> {
        self.messages()
            .filter(|line| !self.earlier_messages.contains(*line))
    }

    /// Returns the row with an `X` of a board that is drawn in some other way since the last move:
    /// as bare rows such as `4 X 6`, or as a printed list.
    pub fn row_of_other_board(&self) -> Option<&str> {
        let is_drawing = |line: &&str| {
            line.chars()
                .all(|c| c.is_ascii_digit() || "XOxo".contains(c) || !c.is_alphanumeric())
        };
        let strokes = |line: &str| line.chars().filter(|c| !c.is_whitespace()).count();
        let mut drawn = self.messages().filter(is_drawing);
        let total: usize = self.messages().filter(is_drawing).map(strokes).sum();
        drawn.find(|line| total >= 9 && strokes(line) >= 3 && line.contains(['X', 'x']))
    }

    fn end_line(&mut self) {
        let raw = std::mem::take(&mut self.unfinished);
        let mut line = anstream::adapter::strip_str(&String::from_utf8_lossy(&raw)).to_string();
        line.retain(|c| c == '\t' || !c.is_control());
        let line = line.trim_end();
        if let Some((position, index)) = self.drawing.take() {
            match position.with_drawn_line(index, line) {
                Some(whole) if index + 1 == HEIGHT => {
                    self.malformed = None;
                    self.boards.push_back(whole);
                    return;
                }
                Some(part) => {
                    self.drawing = Some((part, index + 1));
                    return;
                }
                None => self.note_malformed(index, line),
            }
        }
        // Nothing echoes the Enter key, so a board may start on the line of a prompt.
        let before_board = line.strip_suffix(BORDER);
        if before_board.is_some() {
            self.drawing = Some((Position::EMPTY, 1));
        } else if ["|", "+-", "│", "┌"]
            .iter()
            .any(|stroke| line.contains(stroke))
        {
            self.note_malformed(0, line);
        }
        self.note_message(before_board.unwrap_or(line).trim_end());
    }

    fn note_malformed(&mut self, index: usize, line: &str) {
        if self
            .malformed
            .as_ref()
            .is_none_or(|malformed| index > malformed.index)
        {
            self.malformed = Some(MalformedBoard {
                index,
                line: line.to_owned(),
            });
        }
    }

    fn note_message(&mut self, line: &str) {
        if !line.is_empty() {
            self.messages.push_back(line.to_owned());
            self.messages
                .drain(..self.messages.len().saturating_sub(MOST_MESSAGES));
        }
    }
}
