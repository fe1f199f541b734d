//! A plain trait that the failing inputs share and the passing ones lack.

use std::collections::HashSet;

use crate::base::blob::Blob;
use crate::base::model::{Run, Verdict};
use crate::base::{Text, say};
use crate::compare::numbers;
use crate::judge::PreparedProblem;

/// With longer or more inputs, nearly all have every trait.
const LONGEST_INPUT: u64 = 4096;
const MOST_CASES: usize = 200;
/// With fewer cases, some trait tells them apart by chance.
const FEWEST_CASES: usize = 4;

const TRAITS: [fn() -> Text; 4] = [
    say::trait_empty,
    say::trait_negative,
    say::trait_zero,
    say::trait_tie,
];

fn traits_of(input: &[u8]) -> [bool; 4] {
    let values = Vec::from_iter(numbers(input).filter_map(|number| number.value.to_finite()));
    let mut seen = HashSet::new();
    let mut lines = input.split_inclusive(|byte| *byte == b'\n');
    [
        input.is_empty() || lines.any(|line| line.trim_ascii().is_empty()),
        values.iter().any(|value| *value < 0.0),
        values.contains(&0.0),
        values.iter().any(|value| !seen.insert(value.to_bits())),
    ]
}

pub fn shared(problem: &PreparedProblem, run: &Run) -> Option<Text> {
    if !(FEWEST_CASES..=MOST_CASES).contains(&run.cases.len()) || problem.package.is_interactive() {
        return None;
    }
    if run.setup.filtered || run.setup.sharded {
        return None;
    }
    let (mut failing, mut passing) = (Vec::new(), Vec::new());
    for (position, result) in run.cases.iter().enumerate() {
        let case = Some(problem.case(position)).filter(|case| case.size <= LONGEST_INPUT)?;
        let traits = traits_of(&Blob::open(&case.input).ok()?.clean().ok()?.to_vec().ok()?);
        match result.verdict {
            Verdict::Ac => passing.push(traits),
            verdict if verdict.is_rejection() => failing.push(traits),
            _ => return None,
        }
    }
    let tells_apart =
        |at: &usize| failing.iter().all(|has| has[*at]) && !passing.iter().any(|has| has[*at]);
    let found = (0..TRAITS.len())
        .find(tells_apart)
        .filter(|_| passing.len() > 1)?;
    Some(say::failing_inputs(TRAITS[found]()))
}
