//! The last lines that a solution and an interactor exchanged.

use std::collections::VecDeque;

use crate::base::clip;

const MOST_LINES: usize = 10;
const MOST_LINES_OF_WHOLE: usize = 100_000;
/// Only this many bytes from the end of each read are looked at, and a line grows no further.
const LONGEST_LINE: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    Solution,
    Interactor,
}

pub struct Transcript {
    lines: VecDeque<(Speaker, Vec<u8>)>,
    is_whole: bool,
}

impl Transcript {
    /// A whole one has every line, within a far larger bound.
    pub fn new(is_whole: bool) -> Self {
        Self {
            lines: VecDeque::new(),
            is_whole,
        }
    }

    pub fn add(&mut self, speaker: Speaker, bytes: &[u8]) {
        let recent = &bytes[if self.is_whole {
            0
        } else {
            bytes.len().saturating_sub(LONGEST_LINE)
        }..];
        for piece in recent.split_inclusive(|byte| *byte == b'\n') {
            match self.lines.back_mut() {
                Some((last, line))
                    if *last == speaker && !line.ends_with(b"\n") && line.len() < LONGEST_LINE =>
                {
                    line.extend(piece)
                }
                _ => self
                    .lines
                    .push_back((speaker, piece[..piece.len().min(LONGEST_LINE)].to_vec())),
            }
            if self.lines.len()
                > if self.is_whole {
                    MOST_LINES_OF_WHOLE
                } else {
                    MOST_LINES
                }
            {
                self.lines.pop_front();
            }
        }
    }

    /// Lines from the solution start with `>`, and lines to it with `<`.
    pub fn text(&self) -> Option<String> {
        let line = |(speaker, bytes): &(Speaker, Vec<u8>)| {
            let mark = match speaker {
                Speaker::Solution => '>',
                Speaker::Interactor => '<',
            };
            let text = String::from_utf8_lossy(bytes);
            let width = if self.is_whole { LONGEST_LINE } else { 100 };
            format!("{mark} {}\n", clip(text.trim_end_matches('\n'), width))
        };
        (!self.lines.is_empty()).then(|| self.lines.iter().map(line).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_comes_in_pieces_is_one_line() {
        let mut transcript = Transcript::new(false);
        transcript.add(Speaker::Interactor, b"3\n4");
        transcript.add(Speaker::Interactor, b"2\n");
        transcript.add(Speaker::Solution, b"? ");
        transcript.add(Speaker::Interactor, b"late\n");
        assert_eq!(transcript.text().unwrap(), "< 3\n< 42\n> ? \n< late\n");
    }

    #[test]
    fn only_the_last_ten_lines_are_kept() {
        let mut transcript = Transcript::new(false);
        for number in 1..=25 {
            transcript.add(Speaker::Solution, format!("{number}\n").as_bytes());
        }
        let expected: String = (16..=25).map(|number| format!("> {number}\n")).collect();
        assert_eq!(transcript.text().unwrap(), expected);
    }
}
