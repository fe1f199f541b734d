//! What DMOJ's standard checkers accept, which differs from each of juiz's own comparisons.

use std::borrow::Cow;
use std::sync::Arc;

use super::checkers::Checker;
use crate::base::model::{Cause, Comparison, Expectation, Mode, Rejection};
use crate::base::{Text, decode, say};
use crate::package::text::{all_lines, is_space, lines, trim, trim_end, words};

/// How one case is judged.
#[derive(Debug, Hash)]
pub struct StandardCheck {
    pub checker: Arc<Checker>,
    /// Whether the answer's bytes are taken as they are.
    pub is_binary: bool,
    /// Whether a failure loses all points, because it cuts other cases short.
    pub failure_stops_others: bool,
}

type Judgement = Result<(), Rejection>;

impl Expectation for StandardCheck {
    fn judge(&self, output: &[u8], answer: &[u8], status: i32) -> Judgement {
        if status != 0 {
            return Err(Rejection::Status(None));
        }
        let answer = &*self.normalised(answer);
        match &*self.checker {
            Checker::Standard => standard(output, answer),
            Checker::Identical if output == answer => Ok(()),
            Checker::Identical => Err(mismatch(Mode::Exact)),
            Checker::Easy => in_any_order(letter_counts(output) == letter_counts(answer)),
            Checker::Floats(floats) => floats
                .compare(output, answer)
                .map_err(|why| wrong("floats", why)),
            Checker::SortedLines => sorted_lines(output, answer),
            Checker::SortedWords => sorted_words(output, answer),
            Checker::Rstripped {
                skips_empty_lines: true,
            } => rstripped(lines(output), lines(answer)),
            Checker::Rstripped { .. } => rstripped(all_lines(output), all_lines(answer)),
            Checker::LineCount => self.line_count(output, answer),
            Checker::LineMatches {
                points,
                needs_every_line,
            } => {
                let expected = lines(answer).count();
                if points.len() != expected {
                    let why = say::distribution_misfits(points.len(), expected);
                    return Err(Rejection::BadAnswer(why));
                }
                if *needs_every_line {
                    same_line_count(output, answer)?;
                }
                line_matches(output, answer, points)
            }
        }
    }

    fn describe(&self) -> Text {
        say::dmoj_checker(self.checker.name())
    }

    fn fits_any_answer(&self) -> bool {
        true
    }
}

impl StandardCheck {
    fn normalised<'a>(&self, answer: &'a [u8]) -> Cow<'a, [u8]> {
        if self.is_binary {
            return answer.into();
        }
        let mut answer = decode::clean(answer);
        decode::returns_to_newlines(&mut answer);
        if answer.last().is_some_and(|last| *last != b'\n') {
            answer.push(b'\n');
        }
        answer.into()
    }

    /// Each right line earns its share, but the case fails unless all are right.
    fn line_count(&self, output: &[u8], answer: &[u8]) -> Judgement {
        let total = lines(answer).count();
        if lines(output).count() > total {
            return same_line_count(output, answer);
        }
        let pairs = lines(output).zip(lines(answer));
        let right = pairs
            .filter(|(own, right)| trim(own) == trim(right))
            .count();
        let message = say::lines_right(right, total);
        if right == total {
            Ok(())
        } else if self.failure_stops_others {
            Err(wrong("lines right", message))
        } else {
            let share = right as f64 / total as f64;
            Err(Rejection::Partial { share, message })
        }
    }
}

fn wrong(cause: &str, message: Text) -> Rejection {
    let cause = Cause::named(cause);
    Rejection::Output { cause, message }
}

fn mismatch(mode: Mode) -> Rejection {
    Rejection::Mismatch(Comparison::new(mode))
}

/// The same words on the same lines, where blank lines do not count.
fn standard(output: &[u8], answer: &[u8]) -> Judgement {
    if output == answer {
        return Ok(());
    }
    if !words(output).eq(words(answer)) {
        return Err(mismatch(Mode::Tokens));
    }
    let lengths = |text| {
        let counts = lines(text).map(|line| words(line).count());
        counts.filter(|count| *count > 0)
    };
    if lengths(output).eq(lengths(answer)) {
        Ok(())
    } else {
        Err(wrong("line breaks", say::line_breaks_differ()))
    }
}

fn letter_counts(text: &[u8]) -> [usize; 256] {
    let mut counts = [0; 256];
    for byte in text.iter().filter(|byte| !is_space(byte)) {
        counts[usize::from(byte.to_ascii_lowercase())] += 1;
    }
    counts
}

fn in_any_order(is_the_same: bool) -> Judgement {
    is_the_same
        .then_some(())
        .ok_or_else(|| wrong("any order", say::differs_in_any_order()))
}

fn same_line_count(output: &[u8], answer: &[u8]) -> Judgement {
    let (printed, expected) = (lines(output).count(), lines(answer).count());
    if printed == expected {
        return Ok(());
    }
    Err(wrong(
        "line count",
        say::line_count_differs(printed, expected),
    ))
}

fn sorted_lines(output: &[u8], answer: &[u8]) -> Judgement {
    same_line_count(output, answer)?;
    let sorted = |text| {
        let mut lines: Vec<_> = lines(text).collect();
        lines.sort_unstable_by(|a, b| words(a).cmp(words(b)));
        lines
    };
    let mut pairs = sorted(output).into_iter().zip(sorted(answer));
    in_any_order(pairs.all(|(own, right)| words(own).eq(words(right))))
}

fn sorted_words(output: &[u8], answer: &[u8]) -> Judgement {
    let sorted = |text| {
        let mut words: Vec<_> = words(text).collect();
        words.sort_unstable();
        words
    };
    in_any_order(words(output).count() == words(answer).count() && sorted(output) == sorted(answer))
}

fn rstripped<'a>(
    output: impl Iterator<Item = &'a [u8]>,
    answer: impl Iterator<Item = &'a [u8]>,
) -> Judgement {
    if output.map(trim_end).eq(answer.map(trim_end)) {
        Ok(())
    } else {
        Err(mismatch(Mode::Exact))
    }
}

fn line_matches(output: &[u8], answer: &[u8], points: &[f64]) -> Judgement {
    let pairs = lines(output).zip(lines(answer)).zip(points);
    let earned: Vec<_> = pairs
        .filter(|((own, right), _)| own == right)
        .map(|(_, points)| *points)
        .collect();
    let share = earned.iter().sum::<f64>() / points.iter().sum::<f64>();
    if share >= 1.0 {
        return Ok(());
    }
    let message = say::lines_right(earned.len(), points.len());
    Err(Rejection::Partial { share, message })
}
