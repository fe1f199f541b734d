//! Marking the words in which two lines differ.

use std::ops::Range;

use super::align::{Edit, Extent, align};
use super::change::character_end;
use crate::base::model::{Comparison, Mode};
use crate::compare::fold::Folder;
use crate::compare::key::{Key, pieces, same_words, significant_part};
use crate::compare::numbers::numbers;
use crate::compare::place::{Pair, is_continuation, is_space};
use crate::compare::scan::common_ends;

/// From the first difference on, this many words and spaces of a line are aligned. That is more
/// than the diff keeps of a line.
const MAX_PIECES: usize = 1000;
/// In a word of more bytes than this, such as the row of a maze, only the differing part is marked.
const LONG_WORD: usize = 20;

type Marks = Pair<Vec<Range<usize>>>;

/// The byte ranges that differ in each of two lines.
pub fn marks(lines: Pair<&[u8]>, comparison: Comparison) -> Marks {
    let equal = equal_pieces(lines, comparison);
    let ranges = lines.map(|line| {
        let unequal = piece_ranges(line, comparison).skip(equal);
        Vec::from_iter(unequal.take(MAX_PIECES))
    });
    let keys = lines.zip(ranges.as_ref()).map(|(line, ranges)| {
        let key = |range: &Range<usize>| Key::of_word(&line[range.clone()], comparison);
        Vec::from_iter(ranges.iter().map(key))
    });
    let extent = Extent::of(ranges.as_ref().map(|ranges| ranges.len() < MAX_PIECES));
    let mut marks = Marks::default();
    for edit in align(keys.as_ref().map(Vec::as_slice), extent, comparison).edits {
        let marked = mark_edit(lines, ranges.as_ref(), edit, comparison);
        marks.expected.extend(marked.expected);
        marks.got.extend(marked.got);
    }
    marks
}

/// The parts of a line that the comparison reads.
pub fn piece_ranges(
    line: &[u8],
    comparison: Comparison,
) -> Box<dyn Iterator<Item = Range<usize>> + '_> {
    match comparison.mode {
        Mode::Numbers => Box::new(numbers(line).map(|number| number.range())),
        _ => Box::new(word_ranges(line, comparison)),
    }
}

/// The words of a line, and the spaces that the comparison does not forgive.
fn word_ranges(line: &[u8], comparison: Comparison) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    let ranges = pieces(significant_part(line, comparison)).map(move |piece| {
        end += piece.len();
        end - piece.len()..end
    });
    ranges.filter(move |range| !comparison.mode.forgives_spaces() || !is_space(line[range.start]))
}

/// How many pieces at the start of the lines are equal.
fn equal_pieces(lines: Pair<&[u8]>, comparison: Comparison) -> usize {
    let pieces = lines.map(|line| piece_ranges(line, comparison).map(move |range| &line[range]));
    (pieces.got.zip(pieces.expected))
        .take_while(|(got, expected)| same_words(got, expected, comparison))
        .count()
}

fn mark_edit(
    lines: Pair<&[u8]>,
    ranges: Pair<&Vec<Range<usize>>>,
    edit: Edit,
    comparison: Comparison,
) -> Marks {
    let is_one_for_one = edit.as_ref().both(|pieces| pieces.len() == 1);
    let marks = lines.zip(ranges).zip(edit).map(|((line, ranges), pieces)| {
        if !pieces.is_empty() {
            return ranges[pieces].to_vec();
        }
        let end = significant_part(line, comparison).len();
        let gap = ranges.get(pieces.start).map_or(end, |next| next.start);
        Vec::from_iter(Some(gap..gap))
    });
    if !is_one_for_one {
        return marks;
    }
    narrowed(lines, marks.map(|marks| marks[0].clone()), comparison).map(|mark| vec![mark])
}

/// Leaves the common start and end out of the marks on two long words. A number is marked whole.
pub fn narrowed(
    lines: Pair<&[u8]>,
    marks: Pair<Range<usize>>,
    comparison: Comparison,
) -> Pair<Range<usize>> {
    if comparison.mode == Mode::Numbers || marks.as_ref().both(|mark| mark.len() <= LONG_WORD) {
        return marks;
    }
    let words = (lines.zip(marks)).map(|(line, mark)| FoldedWord::new(line, mark, comparison));
    let Pair { expected, got } = words.as_ref().map(|word| &word.bytes);
    let (prefix, suffix) = common_ends(expected, got);
    words.map(|word| {
        let end = character_end(&word.bytes, word.bytes.len() - suffix);
        word.origins[prefix]..word.origins[end]
    })
}

/// A word as the comparison sees it.
struct FoldedWord {
    bytes: Vec<u8>,
    /// Where in the line the character that gave each byte starts, and last where the word ends.
    origins: Vec<usize>,
}

impl FoldedWord {
    fn new(line: &[u8], word: Range<usize>, comparison: Comparison) -> Self {
        let mut folder = Folder::new(comparison);
        let mut bytes = Vec::new();
        let mut origins = Vec::new();
        let mut origin = word.start;
        for character in line[word].chunk_by(|_, next| is_continuation(*next)) {
            folder.push(character, &mut bytes);
            origins.resize(bytes.len(), origin);
            origin += character.len();
        }
        origins.push(origin);
        Self { bytes, origins }
    }
}
