//! The bar charts above a problem's grid.

use std::collections::HashMap;

use serde::Serialize;

use crate::base::model::Run;
use crate::base::{Locale, number};
use crate::report::sheet::{localised, one_line};

const MAX_HARDEST_CASES: usize = 10;
const BANDS: usize = 10;

#[derive(Serialize)]
pub struct Bar {
    label: String,
    count: usize,
}

/// Counts the runs that score in each tenth of the best score. Full marks have a bar of their own.
pub fn score_spread(runs: &[&Run], locale: Locale) -> Vec<Bar> {
    let scores: Vec<_> = runs.iter().filter_map(|run| run.score).collect();
    let best = runs
        .iter()
        .filter_map(|run| run.max_score)
        .chain(scores.iter().copied())
        .fold(0.0, f64::max);
    if scores.len() < 2 || best <= 0.0 {
        return Vec::new();
    }
    let band_of = |score: f64| (score * BANDS as f64 / best + 1e-9) as usize;
    let bar = |band| Bar {
        label: localised(number(best * band as f64 / BANDS as f64), locale)
            + if band < BANDS { "+" } else { "" },
        count: scores
            .iter()
            .filter(|score| band_of(**score) == band)
            .count(),
    };
    (0..=BANDS).rev().map(bar).collect()
}

/// Counts the failures of the cases that most runs fail.
pub fn hardest_cases(runs: &[&Run], cases: &[&str]) -> Vec<Bar> {
    if runs.len() < 2 {
        return Vec::new();
    }
    let mut failures = HashMap::<&str, usize>::new();
    for case in runs.iter().flat_map(|run| &run.cases) {
        if case.verdict.is_rejection() {
            *failures.entry(&case.name).or_default() += 1;
        }
    }
    let bar = |name: &&str| {
        Some(Bar {
            label: one_line(name),
            count: *failures.get(name)?,
        })
    };
    let mut bars: Vec<_> = cases.iter().filter_map(bar).collect();
    bars.sort_by_key(|bar| std::cmp::Reverse(bar.count));
    bars.truncate(MAX_HARDEST_CASES);
    bars
}
