//! One small change to a source, and how natural it is.

use std::ops::Range;

use crate::base::model::LineEdit;
use crate::base::{Text, say, splice_text};

const MOST_CHANGES: usize = 64;

pub type Change = (Range<usize>, String);

/// The kinds of edit, from the most natural. The later ones pass by accident more easily.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A known misuse of a library, such as in how input is read.
    Idiom,
    /// One that a compiler's warning asks for.
    Repair,
    Text,
    Bound,
    /// A type, a spelling, or where a total starts again.
    Type,
    Operator,
    Place,
    Constant,
    Variable,
    Removal,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub kind: Kind,
    /// They are in order, and none overlaps another.
    pub changes: Vec<Change>,
    /// What it does, for a row of hints to know it by: `< → <=`.
    pub summary: String,
    /// The line that it is about.
    pub line: usize,
}

impl Edit {
    /// There is none if the changes overlap, are very many or change nothing.
    pub fn new(text: &str, kind: Kind, mut changes: Vec<Change>) -> Option<Self> {
        let is_within = |(range, _): &Change| text.get(range.clone()).is_some();
        if changes.len() > MOST_CHANGES || !changes.iter().all(is_within) {
            return None;
        }
        let (range, new) = changes.first()?;
        let old = text.get(range.clone())?;
        let summary = format!("{} → {}", old.trim(), new.trim());
        let line = 1 + text[..range.start].matches('\n').count();
        changes.sort_by_key(|(range, _)| (range.start, range.end));
        let is_sound = changes
            .windows(2)
            .all(|pair| pair[0].0.end <= pair[1].0.start)
            && changes
                .iter()
                .any(|(range, new)| text[range.clone()] != *new);
        is_sound.then_some(Self {
            kind,
            changes,
            summary,
            line,
        })
    }

    /// What it changes, in a student's words.
    pub fn what(&self) -> Text {
        let (old, new) = self.summary.split_once(" → ").unwrap_or_default();
        let is_short = |text: &str| text.len() <= 30 && !text.contains('\n');
        let is_repeated = self.changes.windows(2).all(|pair| pair[0].1 == pair[1].1);
        let is_moved = self.kind > Kind::Repair
            && self.changes.len() == 2
            && !is_repeated
            && self.changes.iter().any(|(_, new)| new.contains('\n'));
        match () {
            _ if self.kind == Kind::Text => say::mend_of_text(),
            _ if self.summary == "reset" => say::mend_resets(),
            _ if is_moved => say::mend_moves(),
            _ if !is_repeated => say::mend_of_line(),
            _ if new.is_empty() && is_short(old) && !old.is_empty() => say::mend_removes(old),
            _ if old.is_empty() && is_short(new) && !new.is_empty() => say::mend_adds(new),
            _ if is_short(old) && is_short(new) && old != new => say::mend_replaces(new, old),
            _ => say::mend_of_line(),
        }
    }

    /// The bytes from its first change to its last.
    pub fn span(&self) -> Range<usize> {
        self.changes[0].0.start..self.changes[self.changes.len() - 1].0.end
    }

    /// A part of the text that holds all its changes, with those made.
    pub fn applied_to(&self, text: &str, part: Range<usize>) -> String {
        applied(&self.changes, text, part)
    }

    /// The lines that it changes. Where a change runs over several, the first gets the new text.
    pub fn lines(&self, text: &str) -> Vec<LineEdit> {
        let mut edited = Vec::new();
        let mut start = 0;
        for (line, whole) in (1..).zip(text.split('\n')) {
            let own = start..start + whole.len();
            start = own.end + 1;
            let within = |(range, new): &Change| {
                let part = range.start.max(own.start)..range.end.min(own.end);
                let new = if range.start >= own.start { new } else { "" };
                (part.start <= part.end).then(|| (part, new.to_owned()))
            };
            let changes = Vec::from_iter(self.changes.iter().filter_map(within));
            let text = applied(&changes, text, own);
            if text != whole {
                edited.push(LineEdit {
                    line,
                    text: text.trim_end().to_owned(),
                });
            }
        }
        edited
    }
}

fn applied(changes: &[Change], text: &str, part: Range<usize>) -> String {
    let shifted = |(range, new): &Change| {
        (
            range.start - part.start..range.end - part.start,
            new.clone(),
        )
    };
    splice_text(&text[part.clone()], changes.iter().map(shifted).collect())
}

/// The source with these lines in place of its own.
pub fn with_lines(text: &str, edits: &[LineEdit]) -> String {
    let mut lines = Vec::from_iter(text.split('\n'));
    for edit in edits {
        lines[edit.line - 1] = &edit.text;
    }
    lines.join("\n")
}
