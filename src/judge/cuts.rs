//! Smaller versions of an input whose meaning is unknown. A validator decides which are inputs.

use std::ops::Range;

type Lines = Vec<Vec<String>>;

/// Larger cuts first: runs of lines, then runs of tokens, then numbers made smaller.
pub fn of(input: &[u8]) -> impl Iterator<Item = Vec<u8>> + Send + use<> {
    let text = crate::support::decode::characters(input);
    let lines: Lines = text
        .lines()
        .map(|line| line.split(' ').map(str::to_owned).collect())
        .collect();
    let widths: Vec<_> = lines.iter().map(Vec::len).collect();

    let of_lines = runs(lines.len()).map(Cut::Lines);
    let of_tokens = widths
        .clone()
        .into_iter()
        .enumerate()
        .flat_map(|(line, width)| runs(width).map(move |run| Cut::Tokens(line, run)));
    let tokens = widths
        .into_iter()
        .enumerate()
        .flat_map(|(line, width)| (0..width).map(move |token| Cut::Number(line, token)));
    of_lines
        .chain(of_tokens)
        .chain(tokens)
        .flat_map(move |cut| cut.apply(&lines))
        .map(|lines| {
            lines
                .iter()
                .map(|line| line.join(" ") + "\n")
                .collect::<String>()
                .into_bytes()
        })
}

enum Cut {
    Lines(Range<usize>),
    Tokens(usize, Range<usize>),
    Number(usize, usize),
}

/// Halves, quarters and so on down to single items, never all of them.
fn runs(count: usize) -> impl Iterator<Item = Range<usize>> {
    let lengths = std::iter::successors(Some(count / 2), |length| Some(length / 2))
        .take_while(|length| *length > 0);
    // From the end, since inputs begin with their counts.
    lengths.flat_map(move |length| {
        (1..=count / length).map(move |n| count - n * length..count - (n - 1) * length)
    })
}

impl Cut {
    fn apply(self, lines: &Lines) -> Vec<Lines> {
        let mut cut = lines.clone();
        let (before, removed) = match self {
            Self::Lines(run) => (run.start, cut.drain(run).count()),
            Self::Tokens(line, run) => (line + 1, cut[line].drain(run).count()),
            Self::Number(line, token) => {
                let Ok(value) = lines[line][token].parse::<i64>() else {
                    return Vec::new();
                };
                // Towards zero, by halving the step, so that a threshold is found in few rounds.
                let steps = std::iter::successors(Some(value), |step| Some(step / 2))
                    .take_while(|step| *step != 0);
                return steps
                    .map(|step| with_number(lines, line, token, value - step))
                    .collect();
            }
        };
        // What is cut is usually counted somewhere above: on the first line, or just before.
        let mut places: Vec<_> = [0, before.saturating_sub(2), before.saturating_sub(1)]
            .into_iter()
            .filter(|line| *line < before)
            .collect();
        places.dedup();
        let counts = places
            .into_iter()
            .flat_map(|line| (0..cut[line].len().min(3)).map(move |token| (line, token)));
        let lowered = counts.filter_map(|(line, token)| {
            let count = cut[line][token]
                .parse::<usize>()
                .ok()?
                .checked_sub(removed)?;
            Some(with_number(&cut, line, token, count as i64))
        });
        lowered.chain([cut.clone()]).collect()
    }
}

fn with_number(lines: &Lines, line: usize, token: usize, value: i64) -> Lines {
    let mut changed = lines.clone();
    changed[line][token] = value.to_string();
    changed
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_count_follows_what_is_cut() {
        let cuts: Vec<_> = super::of(b"3\n7 8 9\n")
            .map(|cut| String::from_utf8(cut).unwrap())
            .collect();
        for wanted in ["2\n7 8\n", "2\n8 9\n", "3\n7 0 9\n", "3\n7 8 8\n"] {
            assert!(
                cuts.iter().any(|cut| cut == wanted),
                "{wanted:?} in {cuts:?}"
            );
        }
    }
}
