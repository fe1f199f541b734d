//! Smaller versions of an input whose meaning is unknown. A validator decides which are inputs.

use std::ops::Range;
use std::str::FromStr;

type Token = Vec<u8>;
type Lines = Vec<Vec<Token>>;

/// The larger cuts come first: runs of lines, then runs of tokens, then numbers made smaller.
pub fn smaller_inputs(input: &[u8]) -> impl Iterator<Item = Vec<u8>> + Send + use<> {
    let lines = split(input);
    let widths: Vec<_> = lines.iter().map(Vec::len).enumerate().collect();
    let of_lines = runs(lines.len()).map(Cut::Lines);
    let of_tokens = (widths.clone().into_iter())
        .flat_map(|(line, width)| runs(width).map(move |run| Cut::Tokens(line, run)));
    let of_numbers = (widths.into_iter())
        .flat_map(|(line, width)| (0..width).map(move |token| Cut::Number(line, token)));
    let cuts = of_lines.chain(of_tokens).chain(of_numbers);
    cuts.flat_map(move |cut| cut.apply(&lines))
        .map(|lines| join(&lines))
}

fn split(input: &[u8]) -> Lines {
    let tokens = |line: &[u8]| {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        line.split(|byte| *byte == b' ')
            .map(<[u8]>::to_vec)
            .collect()
    };
    input
        .split_inclusive(|byte| *byte == b'\n')
        .map(tokens)
        .collect()
}

fn join(lines: &Lines) -> Vec<u8> {
    let mut bytes = Vec::new();
    for line in lines {
        bytes.extend(line.join(&b' '));
        bytes.push(b'\n');
    }
    bytes
}

enum Cut {
    Lines(Range<usize>),
    /// A run of tokens on one line.
    Tokens(usize, Range<usize>),
    /// The number at a line and a token, made smaller.
    Number(usize, usize),
}

/// Halves, quarters and so on down to single items, but never all the items. Each size is taken
/// from the end first, since inputs begin with their counts.
fn runs(count: usize) -> impl Iterator<Item = Range<usize>> {
    let halves = std::iter::successors(Some(count / 2), |length| Some(length / 2));
    halves
        .take_while(|length| *length > 0)
        .flat_map(move |length| {
            (1..=count / length).map(move |n| count - n * length..count - (n - 1) * length)
        })
}

impl Cut {
    fn apply(self, lines: &Lines) -> Vec<Lines> {
        let mut cut = lines.clone();
        match self {
            Self::Lines(run) => {
                cut.drain(run.clone());
                with_counts_lowered(cut, run.start, run.len())
            }
            Self::Tokens(line, run) => {
                cut[line].drain(run.clone());
                with_counts_lowered(cut, line + 1, run.len())
            }
            Self::Number(line, token) => toward_zero(lines, line, token),
        }
    }
}

/// The step is halved each time, so that a threshold is found in few rounds.
fn toward_zero(lines: &Lines, line: usize, token: usize) -> Vec<Lines> {
    let Some(value) = number::<i64>(&lines[line][token]) else {
        return Vec::new();
    };
    let steps = std::iter::successors(Some(value), |step| Some(step / 2));
    steps
        .take_while(|step| *step != 0)
        .map(|step| with_number(lines, line, token, value - step))
        .collect()
}

/// What was cut is usually counted somewhere in the `lines_before` it: on the first line, or just
/// before. This gives the input with each such count lowered in turn, and then with none lowered.
fn with_counts_lowered(cut: Lines, lines_before: usize, removed: usize) -> Vec<Lines> {
    let mut likely = vec![
        0,
        lines_before.saturating_sub(2),
        lines_before.saturating_sub(1),
    ];
    likely.retain(|line| *line < lines_before);
    likely.dedup();
    let mut inputs = Vec::new();
    for line in likely {
        for (token, text) in cut[line].iter().enumerate().take(3) {
            if let Some(count) = number::<usize>(text).and_then(|count| count.checked_sub(removed))
            {
                inputs.push(with_number(&cut, line, token, count));
            }
        }
    }
    inputs.push(cut);
    inputs
}

fn number<T: FromStr>(token: &[u8]) -> Option<T> {
    std::str::from_utf8(token).ok()?.parse().ok()
}

fn with_number(lines: &Lines, line: usize, token: usize, value: impl ToString) -> Lines {
    let mut changed = lines.clone();
    changed[line][token] = value.to_string().into_bytes();
    changed
}

#[cfg(test)]
mod tests {
    use super::smaller_inputs;

    #[test]
    fn a_count_follows_what_is_cut() {
        let inputs: Vec<_> = smaller_inputs(b"3\n7 8 9\n").collect();
        for wanted in ["2\n7 8\n", "2\n8 9\n", "3\n7 0 9\n", "3\n7 8 8\n"] {
            assert!(inputs.contains(&wanted.into()), "{wanted:?}");
        }
    }

    #[test]
    fn bytes_that_are_not_text_are_kept() {
        assert!(smaller_inputs(b"2\nn\xE3o sim\n").any(|input| input == b"1\nn\xE3o\n"));
    }
}
