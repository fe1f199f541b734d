//! The arithmetic that relates the wrong numbers of an output to those of its answer.

use std::collections::BTreeSet;

use super::FailedRun;
use crate::base::LazyRegex;
use crate::explain::hints::table::Facts;

static NUMBER: LazyRegex = LazyRegex::new(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?");

/// Digits are taken as joined only among this many of the input's first values.
const MOST_JOINED: usize = 40;

type Relation = fn(&Mistake) -> bool;

/// These hold between numbers that differ in value.
const OF_VALUE: [(&str, Relation); 8] = [
    ("truncated", |it| it.got.value == it.expected.value.trunc()),
    ("wrapped-32", |it| it.wraps_at(32)),
    ("wrapped-64", |it| it.wraps_at(64)),
    ("saturated", |it| {
        ["2147483647", "-2147483648"].contains(&it.got.text) && it.expected.is_beyond(31)
    }),
    ("beyond-53", |it| {
        it.expected.is_beyond(53) && it.relative_error() < 1e-14
    }),
    ("close", |it| {
        let last_digit = it.expected.last_digit();
        it.relative_error() < 1e-5 || (last_digit < 1.0 && it.error() < 1.5 * last_digit)
    }),
    ("negative", |it| {
        it.got.value < 0.0 && it.expected.value >= 0.0
    }),
    ("joined", |it| it.joins_what_it_should_add()),
];

/// These hold between two ways to write a number, in outputs whose words are right.
const OF_SPELLING: [(&str, Relation); 6] = [
    ("zero-padded", |it| {
        let padding = it.got.text.strip_suffix(it.expected.text);
        padding.is_some_and(|padding| padding.bytes().all(|byte| byte == b'0'))
    }),
    ("point-zero", |it| {
        let rest = it.got.text.strip_prefix(it.expected.text);
        rest.is_some_and(|rest| rest.starts_with('.') && rest.trim_end_matches('0') == ".")
    }),
    ("decimals", |it| it.has_other_decimals()),
    ("scientific", |it| {
        it.got.has_exponent() && !it.expected.has_exponent() && it.relative_error() < 1e-5
    }),
    ("negative-zero", |it| {
        it.got.value == 0.0 && it.got.text.strip_prefix('-') == Some(it.expected.text)
    }),
    ("unpadded", |it| {
        let padding = it.expected.text.strip_suffix(it.got.text);
        padding.is_some_and(|padding| padding.bytes().all(|byte| byte == b'0'))
    }),
];

struct Number<'a> {
    text: &'a str,
    value: f64,
}

impl Number<'_> {
    fn integer(&self) -> Option<i128> {
        self.text.parse().ok()
    }

    fn is_beyond(&self, bits: i32) -> bool {
        self.value.abs() >= 2f64.powi(bits)
    }

    fn has_exponent(&self) -> bool {
        self.text.contains(['e', 'E'])
    }

    fn decimals(&self) -> usize {
        self.text.split_once('.').map_or(0, |(_, rest)| rest.len())
    }

    /// What a one in its last place is worth.
    fn last_digit(&self) -> f64 {
        0.1f64.powf(self.decimals() as f64)
    }
}

/// A number that is not written as in the answer.
struct Mistake<'a> {
    got: Number<'a>,
    expected: Number<'a>,
    input: &'a str,
}

impl Mistake<'_> {
    fn error(&self) -> f64 {
        (self.got.value - self.expected.value).abs()
    }

    fn relative_error(&self) -> f64 {
        self.error() / self.expected.value.abs()
    }

    fn differs_in_value(&self) -> bool {
        match (self.got.integer(), self.expected.integer()) {
            (Some(got), Some(expected)) => got != expected,
            _ => self.error() > 0.0 || self.expected.is_beyond(53),
        }
    }

    fn wraps_at(&self, bits: i32) -> bool {
        let (Some(got), Some(expected)) = (self.got.integer(), self.expected.integer()) else {
            return false;
        };
        self.expected.is_beyond(bits - 1)
            && !self.got.is_beyond(bits)
            && expected.wrapping_sub(got) % (1 << bits) == 0
    }

    /// Whether the longer of the two rounds to the shorter.
    fn has_other_decimals(&self) -> bool {
        let Self { got, expected, .. } = self;
        let rounding = match got.decimals() {
            0 => 0.0,
            _ => 0.500_001 * got.last_digit().max(expected.last_digit()),
        };
        expected.decimals() > 0
            && got.decimals() != expected.decimals()
            && !got.has_exponent()
            && self.error() <= rounding
    }

    /// Whether some neighbours in the input add up to the answer, and spell the output.
    fn joins_what_it_should_add(&self) -> bool {
        let values: Vec<_> = self.input.split_whitespace().take(MOST_JOINED).collect();
        let mut stretches = (2..=values.len()).flat_map(|length| values.windows(length));
        stretches.any(|stretch| {
            let sum: Option<f64> = stretch.iter().map(|value| value.parse::<f64>().ok()).sum();
            sum == Some(self.expected.value)
                && stretch.concat().trim_start_matches('0') == self.got.text.trim_start_matches('0')
        })
    }
}

/// The relations that hold for every wrong number of every failure.
pub fn facts(failures: &[&FailedRun]) -> Facts {
    let mistakes: Option<Vec<_>> = failures.iter().map(|failure| mistakes(failure)).collect();
    let Some(mistakes) = mistakes else {
        return Facts::new();
    };
    let all: Vec<_> = mistakes.iter().flatten().collect();
    let mut in_value = all.clone();
    in_value.retain(|mistake| mistake.differs_in_value());

    let mut relations = Vec::new();
    let has_wrong_value = |case: &Vec<Mistake>| case.iter().any(Mistake::differs_in_value);
    if mistakes.iter().all(has_wrong_value) {
        relations.extend(holding(&OF_VALUE, &in_value));
    }
    if failures.iter().all(|failure| has_right_words(failure)) {
        relations.extend(holding(&OF_SPELLING, &all));
    }
    if BTreeSet::from_iter(in_value.iter().map(|it| it.expected.text)).len() > 1 {
        relations.push("several");
    }
    let mut facts = Facts::from([("numbers".to_owned(), relations.join(" "))]);
    if let Some(first) = all.first() {
        facts.insert("decimals".into(), first.expected.decimals().to_string());
    }
    facts
}

fn holding(relations: &[(&'static str, Relation)], mistakes: &[&Mistake]) -> Vec<&'static str> {
    let holds = |relation: Relation| mistakes.iter().all(|mistake| relation(mistake));
    let held = relations.iter().filter(|(_, relation)| holds(*relation));
    held.map(|(name, _)| *name).collect()
}

/// Returns `None` unless the numbers pair up, and some of them differ.
fn mistakes(failure: &FailedRun) -> Option<Vec<Mistake<'_>>> {
    let got = numbers(&failure.output);
    let expected = numbers(&failure.answer);
    if got.len() != expected.len() {
        return None;
    }
    let mistakes: Vec<_> = std::iter::zip(got, expected)
        .filter(|(got, expected)| got.text != expected.text)
        .map(|(got, expected)| Mistake {
            got,
            expected,
            input: &failure.input,
        })
        .collect();
    (!mistakes.is_empty()).then_some(mistakes)
}

fn numbers(text: &str) -> Vec<Number<'_>> {
    let texts = NUMBER.find_iter(text).map(|found| found.as_str());
    texts
        .filter_map(|text| text.parse().ok().map(|value| Number { text, value }))
        .collect()
}

/// Whether an output has the numbers of its answer, among other words.
pub fn has_only_wrong_words(failure: &FailedRun) -> bool {
    let numbers = |text| NUMBER.find_iter(text).map(|found| found.as_str());
    numbers(&failure.output).eq(numbers(&failure.answer)) && !has_right_words(failure)
}

fn has_right_words(failure: &FailedRun) -> bool {
    let words = |text| NUMBER.split(text).flat_map(str::split_whitespace);
    words(&failure.output).eq(words(&failure.answer))
}
