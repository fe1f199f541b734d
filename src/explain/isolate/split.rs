//! Guessing where the tests of an input begin. A guess is worth nothing until runs confirm it.

use std::cmp::Reverse;

use crate::compare::tokens;

const MOST_LINES: usize = 500_000;
const MOST_GUESSES: usize = 8;
/// The longest test of a fixed length that is looked for where no count gives the length away.
const LONGEST_FIXED_TEST: usize = 12;
/// This many numbers at the start of a line may be sizes.
const SIZES: usize = 4;
/// The words that fill the line which ends an input.
const SENTINELS: [&[u8]; 7] = [b"0", b"0.0", b"-1", b"*", b"#", b"FIM", b"END"];

/// How a program knows that the tests are over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Framing {
    /// The first line counts them.
    Count,
    /// A line of zeros, or the like, follows them.
    Sentinel,
    EndOfFile,
}

/// One way to read an input as several tests.
#[derive(PartialEq)]
pub struct Split<'a> {
    input: &'a [u8],
    framing: Framing,
    /// The offset of each test, and then that of the end of the last.
    offsets: Vec<usize>,
}

impl Split<'_> {
    pub fn count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The line of the input on which a test starts, from 1.
    pub fn line_of(&self, test: usize) -> usize {
        1 + memchr::memchr_iter(b'\n', &self.input[..self.offsets[test]]).count()
    }

    /// A whole input that holds only these tests, in this order.
    pub fn input_of(&self, tests: impl ExactSizeIterator<Item = usize>) -> Vec<u8> {
        let mut input = Vec::new();
        if self.framing == Framing::Count {
            input.extend(format!("{}\n", tests.len()).bytes());
        }
        for test in tests {
            input.extend_from_slice(&self.input[self.offsets[test]..self.offsets[test + 1]]);
        }
        if self.framing == Framing::Sentinel {
            input.extend(&self.input[self.offsets[self.count()]..]);
        }
        input
    }
}

/// The likeliest splits of an input whose answer has `answer_lines` lines, at least one for each test.
pub fn guesses(input: &[u8], answer_lines: usize) -> Vec<Split<'_>> {
    let mut splits = Vec::new();
    if answer_lines < 2 || memchr::memchr_iter(b'\n', input).count() > MOST_LINES {
        return splits;
    }
    let lines = Line::all(input);
    let offset = |line: usize| lines.get(line).map_or(input.len(), |line| line.offset);
    for body in Body::all(input, &lines) {
        let mut found: Vec<Vec<usize>> = Vec::new();
        for starts in body.layouts().filter_map(|layout| body.starts(&layout)) {
            if (2..=answer_lines).contains(&(starts.len() - 1)) && !found.contains(&starts) {
                found.push(starts);
            }
        }
        // Tests usually have answers of one length, and two tests must not pass for one.
        found.sort_by_key(|starts| {
            let count = starts.len() - 1;
            (!answer_lines.is_multiple_of(count), Reverse(count))
        });
        splits.extend(found.iter().take(MOST_GUESSES / 2).map(|starts| Split {
            input,
            framing: body.framing,
            offsets: starts.iter().map(|line| offset(*line)).collect(),
        }));
    }
    splits.truncate(MOST_GUESSES);
    splits
}

struct Line {
    offset: usize,
    /// How many words it has.
    width: usize,
    sizes: [Option<u32>; SIZES],
}

impl Line {
    fn all(input: &[u8]) -> Vec<Self> {
        let mut lines = Vec::new();
        let mut offset = 0;
        for text in input.split_inclusive(|byte| *byte == b'\n') {
            let mut words = tokens(text);
            lines.push(Self {
                offset,
                width: tokens(text).count(),
                sizes: std::array::from_fn(|_| str::from_utf8(words.next()?).ok()?.parse().ok()),
            });
            offset += text.len();
        }
        lines
    }
}

/// The parts of a test, in order.
type Layout = Vec<Part>;

#[derive(Clone, Copy)]
enum Part {
    Lines(usize),
    /// A line of sizes and the lines that they count. Each size is multiplied by its weight, and
    /// `less` is taken from the sum, as a tree of n nodes has n - 1 edges.
    Counted {
        weights: [usize; SIZES],
        less: usize,
    },
}

/// The parts that count their lines with one of `weights`.
fn counted(weights: &[[usize; SIZES]]) -> impl Iterator<Item = Part> + Clone {
    (weights.iter()).flat_map(|&weights| [0, 1].map(|less| Part::Counted { weights, less }))
}

/// The layouts of tests that state their own length, the simplest first.
fn self_described() -> Vec<Layout> {
    const WEIGHTS: [[usize; SIZES]; 10] = [
        [1, 0, 0, 0],
        [0, 1, 0, 0],
        [0, 0, 1, 0],
        [0, 0, 0, 1],
        [2, 0, 0, 0],
        [0, 2, 0, 0],
        [1, 1, 0, 0],
        [1, 0, 1, 0],
        [0, 1, 1, 0],
        [1, 1, 1, 0],
    ];
    let mut layouts = Vec::new();
    for before in 0..=3 {
        for after in 0..=3 {
            let around = |part| vec![Part::Lines(before), part, Part::Lines(after)];
            layouts.extend(counted(&WEIGHTS).map(around));
        }
    }
    // A graph, say, and then a count of queries and the queries.
    for (before, between) in [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)] {
        for first in counted(&WEIGHTS[..2]) {
            let after = |last| vec![Part::Lines(before), first, Part::Lines(between), last];
            layouts.extend(counted(&WEIGHTS[..1]).map(after));
        }
    }
    layouts
}

/// The lines of an input that hold its tests, under one framing.
struct Body<'a> {
    framing: Framing,
    lines: &'a [Line],
    first: usize,
    /// The line after the last that is not blank.
    end: usize,
    count: Option<usize>,
}

impl<'a> Body<'a> {
    fn all(input: &[u8], lines: &'a [Line]) -> Vec<Self> {
        let Some(last) = lines.iter().rposition(|line| line.width > 0) else {
            return Vec::new();
        };
        let body = |framing, lines: &'a [Line], first, count| Self {
            framing,
            lines,
            first,
            end: (lines.iter().rposition(|line| line.width > 0)).map_or(0, |last| last + 1),
            count,
        };
        let mut bodies = Vec::new();
        if let (1, Some(count @ 2..)) = (lines[0].width, lines[0].sizes[0]) {
            bodies.push(body(Framing::Count, lines, 1, Some(count as usize)));
        }
        if tokens(&input[lines[last].offset..]).all(|word| SENTINELS.contains(&word)) {
            bodies.push(body(Framing::Sentinel, &lines[..last], 0, None));
        }
        bodies.push(body(Framing::EndOfFile, lines, 0, None));
        bodies
    }

    fn layouts(&self) -> impl Iterator<Item = Layout> {
        let lengths = match self.count {
            Some(count) => {
                let length = (self.end - self.first).div_ceil(count).max(1);
                length..=length
            }
            None => 1..=LONGEST_FIXED_TEST,
        };
        let fixed = lengths.map(|length| vec![Part::Lines(length)]);
        fixed.chain(self_described())
    }

    /// The first line of each test and then the line after the last, if the tests fill the body.
    fn starts(&self, layout: &[Part]) -> Option<Vec<usize>> {
        let mut starts = vec![self.first];
        let mut widths = vec![None; layout.len()];
        let mut at = self.first;
        while at < self.end {
            for (part, width) in layout.iter().zip(&mut widths) {
                at += match *part {
                    Part::Lines(length) => length,
                    Part::Counted { weights, less } => {
                        let line = self.lines.get(at)?;
                        if *width.get_or_insert(line.width) != line.width {
                            return None;
                        }
                        1 + weighted_sum(line, weights)?.checked_sub(less)?
                    }
                };
            }
            starts.push(at.min(self.lines.len()));
        }
        // Blank lines may part the tests, and then the last test lacks one.
        let lacks_blank =
            at == self.lines.len() + 1 && starts.len() > 2 && self.lines[starts[1] - 1].width == 0;
        let has_count = self.count.is_none_or(|count| count == starts.len() - 1);
        ((at <= self.lines.len() || lacks_blank) && has_count).then_some(starts)
    }
}

fn weighted_sum(line: &Line, weights: [usize; SIZES]) -> Option<usize> {
    let terms = weights.iter().zip(line.sizes);
    terms
        .filter(|(weight, _)| **weight > 0)
        .map(|(weight, size)| Some(weight * size? as usize))
        .sum()
}

#[cfg(test)]
mod tests {
    use super::guesses;

    #[test]
    fn the_second_test_is_among_the_guesses() {
        for (input, second) in [
            ("2/1 2/3 4/", "1/3 4/"),
            ("2/1/7/2/8 9/", "1/2/8 9/"),
            ("2/3/1 2/2 3/2/1 2/", "1/2/1 2/"),
            ("2/2 1/5 6/1 2/1 2/7/1 1/1 1/", "1/1 2/7/1 1/1 1/"),
            ("2//1 3/abc//2 1/a/b/", "1//2 1/a/b/"),
            ("2/a b//c d/", "1/c d/"),
            ("2/2/1 2/1/5/3/1 2/1 3/2/5/6/", "1/3/1 2/1 3/2/5/6/"),
            ("1 2/3 4/0 0/", "3 4/0 0/"),
            ("1/a/2/b/c/0/", "2/b/c/0/"),
            ("1/a/2/b/c/", "2/b/c/"),
            ("a/b/c/d//", "c/d/"),
        ] {
            let [input, second] = [input, second].map(|text| text.replace('/', "\n"));
            let splits = guesses(input.as_bytes(), 2);
            let mut seconds = splits.iter().map(|split| split.input_of(1..2));
            assert!(seconds.any(|test| test == second.as_bytes()), "{input:?}");
        }
    }

    #[test]
    fn an_input_with_one_line_of_answer_is_one_test() {
        assert!(guesses(b"3\n1\n2\n3\n", 1).is_empty());
    }
}
