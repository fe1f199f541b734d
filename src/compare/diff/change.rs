//! The changed lines of a diff, before they are given context and turned into text.

use std::io;
use std::ops::Range;

use crate::base::blob::Blob;
use crate::compare::place::{Cursor, Pair, is_continuation, is_space};

/// A diff lists at most this many changed, missing or extra lines.
pub const MAX_CHANGES: usize = 200;
/// A diff keeps at most this many bytes of a line.
const KEPT_BYTES: usize = 1000;
/// A shortened line starts this many bytes before its first mark.
const KEPT_BEFORE_MARK: usize = 100;
const ELLIPSIS: &[u8] = "…".as_bytes();

/// What the diff keeps of a line.
pub struct KeptLine {
    pub bytes: Vec<u8>,
    pub marks: Vec<Range<usize>>,
    /// The length of the whole line in its text.
    pub length: u64,
    pub is_shortened: bool,
}

impl KeptLine {
    /// Keeps a line whole, or the part around its first mark if it is long.
    pub fn new(line: &[u8], mut marks: Vec<Range<usize>>) -> Self {
        let kept = kept_range(line, marks.first().map_or(0, |mark| mark.start));
        let mut bytes = Vec::new();
        if kept.start > 0 {
            bytes.extend_from_slice(ELLIPSIS);
        }
        let moved = |at: usize| at.clamp(kept.start, kept.end) - kept.start + bytes.len();
        marks.retain(|mark| mark.start <= kept.end);
        for mark in &mut marks {
            *mark = moved(mark.start)..moved(mark.end);
        }
        bytes.extend_from_slice(&line[kept.clone()]);
        if kept.end < line.len() {
            bytes.extend_from_slice(ELLIPSIS);
            bytes.push(b'\n');
        }
        Self {
            bytes,
            marks,
            length: line.len() as u64,
            is_shortened: kept.len() < line.len(),
        }
    }

    /// Keeps the part around `offset` of a line that may be too long to read, and marks the word there.
    fn around(text: &Blob, offset: u64) -> io::Result<Option<Self>> {
        // Reading more than can be kept makes `new` shorten the line at each end that was not read.
        let reach = 2 * KEPT_BYTES as u64;
        let behind = text.slice(offset.saturating_sub(reach), offset)?;
        let ahead = text.slice(offset, offset + reach)?;
        let behind = behind.rsplit(|byte| *byte == b'\n').next();
        let ahead = ahead.split_inclusive(|byte| *byte == b'\n').next();
        let line = [behind.unwrap_or_default(), ahead.unwrap_or_default()].concat();
        if line.is_empty() {
            return Ok(None);
        }
        let at = behind.map_or(0, <[u8]>::len);
        let word = line[at..].iter().take_while(|byte| !is_space(**byte));
        let end = line.len().min(at + word.take(20).count().max(1));
        let mark = character_start(&line, at)..character_end(&line, end);
        Ok(Some(Self::new(&line, vec![mark])))
    }
}

fn kept_range(line: &[u8], first_mark: usize) -> Range<usize> {
    if line.len() <= KEPT_BYTES {
        return 0..line.len();
    }
    let start = character_start(line, first_mark.saturating_sub(KEPT_BEFORE_MARK));
    start..character_start(line, line.len().min(start + KEPT_BYTES))
}

/// The start of the UTF-8 character that `at` lies in.
fn character_start(bytes: &[u8], at: usize) -> usize {
    let mut candidates = (at.saturating_sub(3)..=at).rev();
    candidates.find(|at| is_boundary(bytes, *at)).unwrap_or(at)
}

/// The first boundary between UTF-8 characters that is not before `at`.
pub fn character_end(bytes: &[u8], at: usize) -> usize {
    (at..=at + 3)
        .find(|at| is_boundary(bytes, *at))
        .unwrap_or(at)
}

fn is_boundary(bytes: &[u8], at: usize) -> bool {
    bytes.get(at).is_none_or(|byte| !is_continuation(*byte))
}

/// A changed line, or one that only one of the texts has.
pub struct Change {
    /// Where each line starts. In a text that lacks the line, this is where it would be.
    pub at: Pair<Cursor>,
    pub lines: Pair<Option<KeptLine>>,
}

impl Change {
    /// The change at a difference in a line that is too long to read.
    pub fn around(texts: Pair<&Blob>, at: Pair<Cursor>) -> io::Result<Self> {
        let lines = (texts.zip(at)).try_map(|(text, at)| KeptLine::around(text, at.offset))?;
        Ok(Self { at, lines })
    }

    pub fn end(&self) -> Pair<Cursor> {
        (self.at.zip(self.lines.as_ref())).map(|(at, line)| match line {
            Some(line) => Cursor {
                offset: at.offset + line.length,
                line: at.line + 1,
            },
            None => at,
        })
    }
}

/// The changes that have been found so far, in order.
#[derive(Default)]
pub struct Changes {
    pub list: Vec<Change>,
    pub stopped_early: bool,
}

impl Changes {
    /// The number of the last listed line of each text, or 0.
    pub fn last_lines(&self) -> Pair<u64> {
        let mut last = Pair::new(0, 0);
        for change in &self.list {
            if change.lines.expected.is_some() {
                last.expected = change.at.expected.line;
            }
            if change.lines.got.is_some() {
                last.got = change.at.got.line;
            }
        }
        last
    }

    pub fn lists_line_at(&self, at: Pair<Cursor>) -> bool {
        (at.zip(self.last_lines())).either(|(at, last)| at.line <= last)
    }
}

/// The result of aligning the texts at one difference.
pub enum Step {
    Aligned(Aligned),
    LineTooLong,
    /// The difference lies far along a line that is in the diff already.
    LineAlreadyListed,
}

pub struct Aligned {
    pub changes: Vec<Change>,
    /// Where the search for the next difference starts.
    pub resume: Pair<Cursor>,
}
