//! Short ways to say things about a run, which every format shares.

use crate::model::{CaseResult, Confinement, Marking, Run, Verdict, seconds};
use crate::words::{Locale, Text, clip, number, say, some_names};

use super::sheet::localised;

/// The student, or else the solution.
pub fn author(run: &Run) -> &str {
    run.marking
        .as_ref()
        .map_or(&run.solution, |marking| &marking.student)
}

pub fn group_name(name: &str) -> Text {
    if name.is_empty() {
        say::label_ungrouped()
    } else {
        Text::verbatim(name)
    }
}

pub fn fraction(passed: usize, total: usize) -> String {
    format!("{passed}/{total}")
}

pub fn score(score: Option<f64>, max: Option<f64>) -> Option<Text> {
    Some(Text::join([score?].into_iter().chain(max).map(number), "/"))
}

/// The terms under which a problem's runs were judged, as labels and values.
pub fn terms(runs: &[&Run]) -> Vec<(Text, Text)> {
    // A solution that did not compile ran under no terms at all.
    let ran = || runs.iter().filter(|run| !run.cases.is_empty());
    let Some(first) = ran().next().or(runs.first()) else {
        return Vec::new();
    };
    let setup = &first.setup;
    let count = Text::verbatim(runs.iter().map(|run| run.total).max().unwrap_or(0));
    let cases = [count, setup.origin.clone()]
        .into_iter()
        .chain(setup.filtered.then(say::chosen_by_filter));
    let mut limits: Vec<_> = ran()
        .chain([first])
        .map(|run| &run.setup)
        .map(|s| (s.time, s.memory))
        .collect();
    limits.sort();
    limits.dedup();
    let limits = limits
        .iter()
        .map(|(time, memory)| say::limits_in_words(seconds(*time), memory, setup.output));
    let confinement = match ran()
        .map(|run| run.confinement)
        .min()
        .unwrap_or(first.confinement)
    {
        Confinement::Full => say::confinement_full(),
        Confinement::Partial => say::confinement_partial(),
        Confinement::None => say::confinement_none(),
    };
    vec![
        (say::label_cases(), Text::join(cases, ", ")),
        (say::label_comparison(), setup.comparison.clone()),
        (say::label_limits(), Text::join(limits, "; ")),
        (say::label_confinement(), confinement),
    ]
}

/// Why a case failed, on one line.
pub fn case_reason(case: &CaseResult, locale: Locale) -> String {
    let message = case
        .message
        .0
        .clone()
        .unwrap_or_else(|| case.verdict.meaning());
    clip(
        &message
            .get(locale)
            .lines()
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" "),
        300,
    )
}

/// Why a run got its verdict, on one line. Nothing for an accepted one.
pub fn reason(run: &Run, locale: Locale) -> String {
    match (run.deciding_case(), &run.message.0) {
        (Some(case), _) => format!("{}: {}", case.name, case_reason(case, locale)),
        (None, Some(message)) => {
            let lines = || {
                message
                    .get(locale)
                    .lines()
                    .map(str::trim)
                    .filter(|line| !line.is_empty())
            };
            let naming = |word| lines().find(|line| line.to_lowercase().contains(word));
            let telling = naming("undefined reference")
                .or_else(|| naming("error"))
                .or(lines().next());
            let hint = run
                .notes
                .first()
                .map(|note| format!(" ({})", note.get(locale)));
            clip(telling.unwrap_or_default(), 300) + &hint.unwrap_or_default()
        }
        _ if run.verdict == Verdict::Ac => String::new(),
        _ => localised(run.verdict.meaning(), locale),
    }
}

/// What a teacher should know about a row.
pub fn flags(marking: &Marking) -> Vec<Text> {
    let twins = &marking.identical_to;
    let twins = (!twins.is_empty()).then(|| say::same_bytes_as(some_names(twins, 5)));
    marking.check.iter().cloned().chain(twins).collect()
}

/// The figures of a run: cases passed, score, time and memory.
pub fn figures(run: &Run) -> Text {
    let skipped = run
        .cases
        .iter()
        .filter(|case| case.verdict == Verdict::Skip)
        .count();
    let peak = run
        .cases
        .iter()
        .map(|case| case.memory)
        .max()
        .filter(|peak| peak.0 > 0);
    let parts = [
        Some(say::summary_passed(run.passed, run.total)),
        (skipped > 0).then(|| say::summary_not_judged(skipped)),
        score(run.score, run.max_score).map(say::summary_score),
        match peak {
            Some(peak) => Some(say::summary_usage(seconds(run.slowest()), peak)),
            None => (run.cases.len() > skipped)
                .then(|| say::label_slowest().then(seconds(run.slowest()))),
        },
    ];
    Text::join(parts.into_iter().flatten(), ", ")
}

pub fn unmet_expectation(run: &Run) -> Option<Text> {
    let expected = run.expected.as_deref().unwrap_or("?");
    (run.as_expected == Some(false)).then(|| say::expected_but_got(expected, run.verdict))
}
