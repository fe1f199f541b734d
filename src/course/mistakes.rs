//! What the class got wrong: the commonest causes, and the groups that fail the same cases.

use std::cmp::Reverse;

use super::feedback::hidden;
use crate::base::model::{CaseResult, Cause, DiffLine, Mistake, Report, Run, Verdict};
use crate::base::{Text, say, some_names};
use crate::compare::numbers;
use crate::explain::MEND;
use crate::report::grouping::{by_problem, group_by};
use crate::report::phrases::author;

const MOST_CASES_NAMED: usize = 5;

/// The causes that say nothing against a program's logic, besides those of a `PE`.
const OF_FORMAT: [Cause; 6] = [
    Cause::Prompt,
    Cause::AnswerInPrompt,
    Cause::Accents,
    Cause::LetterCase,
    Cause::OutputEncoding,
    Cause::Comma,
];

/// The name of a cause, and the cause in words.
type Named = (String, Text);

/// For each problem, the causes from the commonest, and then the groups from the largest.
pub fn of(report: &Report) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for mut runs in by_problem(report) {
        runs.retain(|run| run.verdict.is_rejection());
        mistakes.extend(largest_first(causes(&runs)));
        mistakes.extend(largest_first(same_cases(&runs)));
    }
    mistakes
}

fn largest_first(mut mistakes: Vec<Mistake>) -> Vec<Mistake> {
    mistakes.sort_by_key(|mistake| Reverse(mistake.count));
    mistakes
}

fn mistake(runs: &[&Run], (cause, text): Named) -> Mistake {
    Mistake {
        problem: runs[0].problem.clone(),
        cause,
        text,
        count: runs.len(),
        students: runs.iter().map(|run| author(run).to_owned()).collect(),
        cases: Vec::new(),
    }
}

/// Each run has one cause. Where those of format are of several kinds, they are also counted together.
fn causes(runs: &[&Run]) -> Vec<Mistake> {
    let (of_format, others): (Vec<_>, Vec<_>) =
        runs.iter().copied().partition(|run| is_only_format(run));
    let kinds = group_by(of_format.iter().copied(), |run| format_cause(run).0);
    let together =
        (kinds.len() > 1).then(|| mistake(&of_format, ("format".into(), say::mistake_format())));
    let kinds = kinds
        .iter()
        .map(|runs| mistake(runs, format_cause(runs[0])));
    let others = group_by(others, |run| other_cause(run).0);
    let others = others
        .iter()
        .map(|runs| mistake(runs, other_cause(runs[0])));
    together.into_iter().chain(kinds).chain(others).collect()
}

fn rejected(run: &Run) -> impl Iterator<Item = &CaseResult> {
    run.cases.iter().filter(|case| case.verdict.is_rejection())
}

fn has_cause_of_format(case: &CaseResult) -> bool {
    let is_listed = |cause| OF_FORMAT.contains(cause);
    case.verdict == Verdict::Pe || case.cause.as_ref().is_some_and(is_listed)
}

/// Other words with the right numbers may be a wrong answer, unless no case at all has the right words.
fn is_only_format(run: &Run) -> bool {
    let is_format =
        |case| has_cause_of_format(case) || (run.passed == 0 && has_right_numbers(case));
    run.verdict != Verdict::Ce && rejected(run).all(is_format)
}

/// Whether the lines that differ have numbers, and the same ones.
fn has_right_numbers(case: &CaseResult) -> bool {
    let Some(diff) = case.detail.as_ref().and_then(|it| it.line_diff.as_ref()) else {
        return false;
    };
    let values = |line: &DiffLine| {
        Vec::from_iter(numbers(line.text.as_bytes()).map(|it| it.value.to_finite()))
    };
    let expected = Vec::from_iter(
        diff.changes()
            .filter_map(|row| row.expected())
            .flat_map(values),
    );
    let got = diff.changes().filter_map(|row| row.got()).flat_map(values);
    case.cause != Some(Cause::Word) && !expected.is_empty() && got.eq(expected)
}

fn format_cause(run: &Run) -> Named {
    let (name, text) = match run.deciding_case().filter(|case| has_cause_of_format(case)) {
        Some(case) => cause_of(case, run),
        None => ("wording".into(), say::mistake_wording()),
    };
    (name, say::mistake_of_format(text))
}

fn other_cause(run: &Run) -> Named {
    match (
        run.hints.first().filter(|hint| hint.name != MEND),
        run.deciding_case(),
    ) {
        (Some(hint), _) => (
            hint.name.clone(),
            say::mistake_like(run.verdict.meaning(), &hint.text),
        ),
        (None, Some(case)) => cause_of(case, run),
        (None, None) => ("compile error".into(), run.verdict.meaning()),
    }
}

fn cause_of(case: &CaseResult, run: &Run) -> Named {
    let sentence = match &case.cause {
        Some(Cause::Different) | None => None,
        Some(_) => hidden::sentence(case, &run.setup),
    };
    let name = case
        .cause
        .as_ref()
        .map_or(case.verdict.to_string(), Cause::to_string);
    (name, sentence.unwrap_or_else(|| case.verdict.meaning()))
}

fn same_cases(runs: &[&Run]) -> Vec<Mistake> {
    let failed = |run: &Run| Vec::from_iter(rejected(run).map(|case| case.name.clone()));
    let ran = runs
        .iter()
        .copied()
        .filter(|run| run.verdict != Verdict::Ce);
    let groups = group_by(ran, |run| failed(run)).into_iter();
    let of_group = |runs: Vec<&Run>| {
        let cases = failed(runs[0]);
        let text = match runs[0].passed {
            0 => say::mistake_every_case(),
            _ => say::mistake_same_cases(some_names(&cases, MOST_CASES_NAMED)),
        };
        Mistake {
            cases,
            ..mistake(&runs, ("same cases".into(), text))
        }
    };
    groups.filter(|runs| runs.len() > 1).map(of_group).collect()
}
