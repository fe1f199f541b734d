//! Picking boards and remarks out of what a program prints, in bounded memory.

use std::collections::{HashSet, VecDeque};

use super::position::{BORDER, HEIGHT, Position};
use crate::support::decode;

/// Bytes kept of a line, from its end, where a board that follows a prompt is.
const LONGEST_LINE: usize = 1024;
const MOST_REMARKS: usize = 200;

/// Where something that began like a board stopped being one.
pub struct Flaw {
    /// From 0.
    pub index: usize,
    pub line: String,
}

#[derive(Default)]
pub struct Screen {
    /// Whole boards that nobody has looked at yet.
    pub boards: VecDeque<Position>,
    /// The attempt at a board that got furthest, since the last whole one.
    pub flaw: Option<Flaw>,
    unfinished: Vec<u8>,
    /// The board being drawn, and how many lines it has so far.
    drawing: Option<(Position, usize)>,
    /// The last lines outside boards since something was typed.
    remarks: VecDeque<String>,
    earlier_remarks: HashSet<String>,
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

    /// The program has no more to say for now, so what it left open is all there is.
    pub fn pause(&mut self) {
        if !self.unfinished.is_empty() {
            self.end_line();
        }
        if let Some((_, index)) = self.drawing.take() {
            self.note_flaw(index, "");
        }
    }

    /// Something was typed: what comes next is the answer to it.
    pub fn turn(&mut self) {
        self.earlier_remarks.extend(self.remarks.drain(..));
        self.flaw = None;
    }

    pub fn remarks(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.remarks.iter().map(String::as_str)
    }

    /// Leaves out what was said before too, such as rules that are printed above every board.
    pub fn new_remarks(&self) -> impl Iterator<Item = &str> {
        self.remarks()
            .filter(|line| !self.earlier_remarks.contains(*line))
    }

    fn end_line(&mut self) {
        let raw = decode::characters(&std::mem::take(&mut self.unfinished));
        let mut line = anstream::adapter::strip_str(&raw).to_string();
        line.retain(|c| c == '\t' || !c.is_control());
        let line = line.trim_end();
        if let Some((position, index)) = self.drawing.take() {
            match position.reading(index, line) {
                Some(whole) if index + 1 == HEIGHT => {
                    self.flaw = None;
                    return self.boards.push_back(whole);
                }
                Some(part) => return self.drawing = Some((part, index + 1)),
                None => self.note_flaw(index, line),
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
            self.note_flaw(0, line);
        }
        self.note_remark(before_board.unwrap_or(line).trim_end());
    }

    fn note_flaw(&mut self, index: usize, line: &str) {
        if self.flaw.as_ref().is_none_or(|flaw| index > flaw.index) {
            self.flaw = Some(Flaw {
                index,
                line: line.to_owned(),
            });
        }
    }

    fn note_remark(&mut self, line: &str) {
        if !line.is_empty() {
            self.remarks.push_back(line.to_owned());
            self.remarks
                .drain(..self.remarks.len().saturating_sub(MOST_REMARKS));
        }
    }
}
