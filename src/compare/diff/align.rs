//! Deciding which items of two sequences correspond. The items are lines, words or tokens.
//!
//! The shortest edit script is often not what happened. Where a program answers `SIM` or `NAO` on
//! each line, a wrong answer can be had as one line missing here and one extra there. So a shift
//! that `similar` finds is kept only if it explains much more than comparing in place does.

use std::collections::HashSet;
use std::ops::Range;

use similar::algorithms::{Capture, Replace, myers};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use crate::base::model::Comparison;
use crate::compare::key::Key;
use crate::compare::place::Pair;

/// Items of the answer that are replaced by items of the output. One range may be empty.
pub type Edit = Pair<Range<usize>>;

/// Whether the sequences are all that is left of both texts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// More follows, so items at the end may have their match in what was not read.
    Prefix,
}

impl Extent {
    pub fn of(reaches_end: Pair<bool>) -> Self {
        if reaches_end.expected && reaches_end.got {
            Self::Whole
        } else {
            Self::Prefix
        }
    }
}

pub struct Alignment {
    pub edits: Vec<Edit>,
    /// How many items of each sequence the edits and the matches between them cover.
    pub settled: Pair<usize>,
}

pub fn align(keys: Pair<&[Key]>, extent: Extent, comparison: Comparison) -> Alignment {
    let aligner = Aligner {
        keys,
        extent,
        comparison,
    };
    let lengths = aligner.lengths();
    let mut edits = aligner.shortest_edits();
    if extent == Extent::Whole {
        return Alignment {
            edits: aligner.without_chance_shifts(&edits),
            settled: lengths,
        };
    }
    // The last edit of a prefix holds the items after the last match, and may be empty.
    if edits.last().is_none_or(|last| ends(last) != lengths) {
        edits.push(lengths.map(|length| length..length));
    }
    settle_prefix(aligner.without_chance_shifts(&edits))
}

/// Leaves the last edit for the next window, unless that would settle nothing.
fn settle_prefix(mut edits: Vec<Edit>) -> Alignment {
    let last = edits.pop().unwrap_or_default();
    let mut settled = starts(&last);
    if settled == Pair::new(0, 0) {
        settled = match shorter_side(&last) {
            0 => ends(&last),
            length => Pair::new(length, length),
        };
        edits.push(settled.map(|end| 0..end));
    }
    Alignment { edits, settled }
}

struct Aligner<'a> {
    keys: Pair<&'a [Key]>,
    extent: Extent,
    comparison: Comparison,
}

impl Aligner<'_> {
    fn lengths(&self) -> Pair<usize> {
        self.keys.map(<[Key]>::len)
    }

    fn shortest_edits(&self) -> Vec<Edit> {
        let has_numbers = |keys: &[Key]| keys.iter().any(|key| !key.numbers.is_empty());
        let operations = if self.keys.either(has_numbers) {
            self.diff_with_tolerance()
        } else {
            let texts = (self.keys).map(|keys| Vec::from_iter(keys.iter().map(|key| &key.text)));
            capture_diff_slices(Algorithm::Myers, &texts.expected, &texts.got)
        };
        // The positions are summed, as `similar` gives no firm one for the empty side of an edit.
        let mut next = Pair::new(0, 0);
        let mut edits = Vec::new();
        for operation in operations {
            let lengths = Pair::new(operation.old_range().len(), operation.new_range().len());
            let edit = (next.zip(lengths)).map(|(start, length)| start..start + length);
            next = ends(&edit);
            if operation.tag() != DiffTag::Equal {
                edits.push(edit);
            }
        }
        edits
    }

    /// Nearness is not transitive and has no hash, so this uses the algorithm that needs only `==`.
    fn diff_with_tolerance(&self) -> Vec<DiffOp> {
        struct Got<'a>(&'a Key, &'a Comparison);
        impl PartialEq<Key> for Got<'_> {
            fn eq(&self, expected: &Key) -> bool {
                self.0.passes_for(expected, *self.1)
            }
        }
        let expected = self.keys.expected;
        let got = Vec::from_iter(self.keys.got.iter().map(|key| Got(key, &self.comparison)));
        let all = self.lengths().map(|length| 0..length);
        let mut hook = Replace::new(Capture::new());
        let Ok(()) =
            myers::diff_deadline_raw(&mut hook, expected, all.expected, &got, all.got, None);
        hook.into_inner().into_ops()
    }

    /// Compares in place each stretch whose shift is likely to be chance.
    fn without_chance_shifts(&self, mut edits: &[Edit]) -> Vec<Edit> {
        let never_shift = edits.len() > 1 && self.is_one_stock_answer_per_item();
        let mut kept = Vec::new();
        while let Some(first) = edits.first() {
            if let Some(shift) = self.leading_shift(edits) {
                let stretch = (starts(first).zip(ends(&shift[shift.len() - 1])))
                    .map(|(start, end)| start..end);
                let in_place = self.compare_in_place(&stretch);
                if never_shift || self.cost(&in_place) < 2 * self.cost(shift) {
                    kept.extend(in_place);
                    edits = &edits[shift.len()..];
                    continue;
                }
            }
            kept.push(first.clone());
            edits = &edits[1..];
        }
        kept
    }

    /// Whether the sequences are equally long, and the answer repeats a few items throughout.
    fn is_one_stock_answer_per_item(&self) -> bool {
        let Pair { expected, got } = self.keys;
        if self.extent == Extent::Prefix || expected.len() != got.len() {
            return false;
        }
        let bits = |key: &Key| Vec::from_iter(key.numbers.iter().map(|number| number.to_bits()));
        let distinct: HashSet<_> = expected.iter().map(|key| (&key.text, bits(key))).collect();
        2 * distinct.len() <= expected.len()
    }

    /// If the first edit puts the sequences out of step, the edits up to the one that undoes that.
    fn leading_shift<'e>(&self, edits: &'e [Edit]) -> Option<&'e [Edit]> {
        let start = starts(&edits[0]);
        let is_in_step = |edit: &Edit| {
            let end = ends(edit);
            end.expected - start.expected == end.got - start.got
        };
        match edits.iter().position(is_in_step) {
            Some(0) => None,
            Some(last) => Some(&edits[..=last]),
            None if self.extent == Extent::Prefix && edits.len() > 1 => Some(edits),
            None => None,
        }
    }

    /// The edits that result from pairing the items of a stretch in order.
    fn compare_in_place(&self, stretch: &Edit) -> Vec<Edit> {
        let start = starts(stretch);
        let mut edits = Vec::new();
        for step in 0..shorter_side(stretch) {
            let at = start.map(|start| start + step);
            if !self.keys.got[at.got].passes_for(&self.keys.expected[at.expected], self.comparison)
            {
                edits.push(at.map(|at| at..at + 1));
            }
        }
        if self.is_open_end(stretch) {
            let paired = shorter_side(stretch);
            edits.push((stretch.clone()).map(|range| range.start + paired..range.end));
        }
        edits
    }

    fn is_open_end(&self, edit: &Edit) -> bool {
        self.extent == Extent::Prefix && ends(edit) == self.lengths()
    }

    /// How many items are changed, missing or extra. Those left over at an open end are free.
    fn cost(&self, edits: &[Edit]) -> usize {
        let cost = |edit: &Edit| {
            if self.is_open_end(edit) {
                shorter_side(edit)
            } else {
                edit.expected.len().max(edit.got.len())
            }
        };
        edits.iter().map(cost).sum()
    }
}

pub fn starts(edit: &Edit) -> Pair<usize> {
    edit.as_ref().map(|range| range.start)
}

fn ends(edit: &Edit) -> Pair<usize> {
    edit.as_ref().map(|range| range.end)
}

pub fn shorter_side(edit: &Edit) -> usize {
    edit.expected.len().min(edit.got.len())
}
