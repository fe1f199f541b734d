//! What a traced program printed, taken apart into its steps and its own output.
//!
//! A mark is the byte 1, a letter for its kind, a line, each variable as the byte 2 and `name=value`,
//! and the byte 3. The value `?` is that of a variable which was never set.

use std::ops::Range;

use crate::base::clip;
use crate::base::model::TracedVariable;

pub const MOST_VARIABLES: usize = 6;
const LONGEST_VALUE: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Before,
    After,
    /// A call that the statement made has returned.
    Resumed,
    /// A loop starts a turn.
    Turn,
}

impl StepKind {
    pub fn letter(self) -> char {
        match self {
            Self::Before => 'b',
            Self::After => 'a',
            Self::Resumed => 'r',
            Self::Turn => 't',
        }
    }
}

pub struct Step<'a> {
    pub kind: StepKind,
    pub line: usize,
    values: &'a [u8],
    /// The part of the output that came between this mark and the next.
    pub printed: Range<usize>,
}

impl Step<'_> {
    pub fn variables(&self) -> Vec<TracedVariable> {
        let values = String::from_utf8_lossy(self.values);
        let pairs = values
            .split('\u{2}')
            .filter_map(|pair| pair.split_once('='));
        let variable = |(name, value): (&str, &str)| TracedVariable {
            name: clip(name, LONGEST_VALUE),
            value: if value == "?" {
                "never set".into()
            } else {
                clip(value, LONGEST_VALUE)
            },
            never_set: value == "?",
        };
        pairs.take(MOST_VARIABLES).map(variable).collect()
    }
}

pub struct Trail<'a> {
    pub steps: Vec<Step<'a>>,
    pub output: Vec<u8>,
}

impl<'a> Trail<'a> {
    /// A program can print any bytes, so a mark counts only if the source has its line.
    pub fn read(printed: &'a [u8], lines: usize, most_steps: usize) -> Self {
        let mut parts = printed.split(|byte| *byte == 1);
        let mut trail = Self {
            steps: Vec::new(),
            output: parts.next().unwrap_or_default().to_vec(),
        };
        for part in parts.take(most_steps) {
            match mark_of(part, trail.output.len())
                .filter(|(step, _)| (1..=lines).contains(&step.line))
            {
                Some((step, rest)) => {
                    trail.steps.push(step);
                    trail.output.extend(rest);
                }
                None => trail.output.extend([1].iter().chain(part)),
            }
            if let Some(step) = trail.steps.last_mut() {
                step.printed.end = trail.output.len();
            }
        }
        trail
    }

    /// The step of the statement that printed what follows the mark at `position`.
    pub fn printer(&self, position: usize) -> usize {
        let next = self.steps.get(position + 1);
        let is_another =
            |next: &Step| next.kind == StepKind::After && next.line != self.steps[position].line;
        position + usize::from(next.is_some_and(is_another))
    }
}

fn mark_of(part: &[u8], printed: usize) -> Option<(Step<'_>, &[u8])> {
    use StepKind::{After, Before, Resumed, Turn};
    let (letter, part) = part.split_first()?;
    let end = memchr::memchr(3, part)?;
    let (line, values) = part[..end].split_at(memchr::memchr(2, &part[..end]).unwrap_or(end));
    let step = Step {
        kind: [Before, After, Resumed, Turn]
            .into_iter()
            .find(|kind| kind.letter() == char::from(*letter))?,
        line: str::from_utf8(line).ok()?.parse().ok()?,
        values,
        printed: printed..printed,
    };
    Some((step, &part[end + 1..]))
}
