//! Short ways to say things about a run, which every format shares.

use std::collections::{BTreeMap, BTreeSet};

use super::hints;
use super::sheet::localised;
use crate::base::model::{
    CaseResult, Confinement, Marking, Penalty, Run, Size, StudentMarks, Verdict, seconds,
};
use crate::base::{Locale, Text, clip, names_out_of, number, say};

const REASON_WIDTH: usize = 300;

/// The name of a run's student, or of its solution if it has no student.
pub fn author(run: &Run) -> &str {
    run.student().unwrap_or(&run.solution)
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
    // A solution that was put to no case ran under no terms, so it counts only if none ran.
    let mut ran = runs.to_vec();
    ran.retain(|run| has_judged_cases(run));
    let has_run_a_program = !ran.is_empty() || runs.iter().any(|run| run.verdict == Verdict::Ce);
    if ran.is_empty() {
        ran.extend(runs.first());
    }
    let Some(setup) = ran.first().map(|run| &run.setup) else {
        return Vec::new();
    };
    let total = ran.iter().map(|run| run.total).max().unwrap_or(0);
    let is_shard = setup.sharded && ran[0].cases.len() == total;
    let count = Text::verbatim(total).then(is_shard.then(say::in_this_shard));
    let mut cases = vec![count, setup.origin.clone()];
    if setup.filtered {
        cases.push(say::chosen_by_filter());
    }
    let mut terms = vec![
        (say::label_cases(), Text::join(cases, ", ")),
        (say::label_comparison(), setup.comparison.clone()),
        (say::label_limits(), limits(&ran, setup.output)),
    ];
    if has_run_a_program {
        terms.push((say::label_confinement(), weakest_confinement(&ran)));
    }
    terms
}

pub fn has_judged_cases(run: &Run) -> bool {
    run.cases.iter().any(|case| case.verdict != Verdict::Skip)
}

/// Lists each set of limits once. They can differ from language to language.
fn limits(runs: &[&Run], output: Size) -> Text {
    let setups = runs.iter().map(|run| &run.setup);
    let limits: BTreeSet<_> = setups.map(|setup| (setup.time, setup.memory)).collect();
    let in_words = |(time, memory)| say::limits_in_words(seconds(time), memory, output);
    Text::join(limits.into_iter().map(in_words), "; ")
}

fn weakest_confinement(runs: &[&Run]) -> Text {
    match runs.iter().map(|run| run.confinement).min() {
        Some(Confinement::Full) => say::confinement_full(),
        Some(Confinement::Partial) => say::confinement_partial(),
        Some(Confinement::None) | None => say::confinement_none(),
    }
}

/// Why a case failed, on one line.
pub fn case_reason(case: &CaseResult, locale: Locale) -> String {
    let meaning = case.verdict.meaning();
    on_one_line(case.message.0.as_ref().unwrap_or(&meaning), locale)
}

fn on_one_line(message: &Text, locale: Locale) -> String {
    let lines: Vec<_> = message.get(locale).lines().map(str::trim).collect();
    clip(&lines.join(" "), REASON_WIDTH)
}

/// Why a run got its verdict, on one line. This is empty for an accepted run.
pub fn reason(run: &Run, locale: Locale) -> String {
    let cause = cause(run, locale);
    if run.is_unsent() || run.for_teacher().is_some() {
        return format!("{}: {cause}", outcome(run).get(locale));
    }
    cause
}

/// The reason, for where it is already said that nothing was sent or that there is no mark.
pub fn cause(run: &Run, locale: Locale) -> String {
    if let Some(why) = run.for_teacher().filter(|_| run.verdict != Verdict::Je) {
        return on_one_line(why, locale);
    }
    let symptom = symptom(run, locale);
    match run.hints.first() {
        Some(hint) => format!("{symptom} ({})", hints::in_words(hint).get(locale)),
        None => symptom,
    }
}

fn symptom(run: &Run, locale: Locale) -> String {
    match (run.deciding_case(), &run.message.0) {
        (Some(case), _) => format!("{}: {}", case.name, case_reason(case, locale)),
        (None, Some(message)) if run.verdict == Verdict::Je => on_one_line(message, locale),
        (None, Some(message)) => {
            let error = clip(first_error(message.get(locale)), REASON_WIDTH);
            match run.notes.first() {
                Some(note) => format!("{error} ({})", note.get(locale)),
                None => error,
            }
        }
        _ if run.verdict == Verdict::Ac => String::new(),
        _ => localised(outcome(run), locale),
    }
}

/// The line of a compiler's text that best says what is wrong.
pub fn first_error(text: &str) -> &str {
    // Go puts the package's name above its errors, and this remark below the tenth.
    let is_frame = |line: &str| line.starts_with("# ") || line.ends_with(": too many errors");
    let lines = || {
        let trimmed = text.lines().map(str::trim);
        trimmed.filter(|line| !line.is_empty() && !is_frame(line))
    };
    let line_with = |words| lines().find(|line| line.to_lowercase().contains(words));
    line_with("undefined reference")
        .or_else(|| line_with("error"))
        .or_else(|| lines().next())
        .unwrap_or_default()
}

/// Whether a student's run has words in place of a verdict.
pub fn lacks_verdict(run: &Run) -> bool {
    run.marking.is_some() && run.verdict == Verdict::Skip
}

/// A run's verdict in words.
pub fn outcome(run: &Run) -> Text {
    if run.for_teacher().is_some() {
        say::label_for_teacher()
    } else if run.is_unsent() {
        say::label_nothing_sent()
    } else {
        run.verdict.meaning()
    }
}

pub fn penalty(Penalty { days, share }: Penalty) -> Text {
    say::late_penalty(days, number(100.0 * share))
}

/// How a run's score came to differ from what its cases earn.
pub fn revisions(marking: &Marking) -> Vec<Text> {
    let adjustment = marking.adjustment.iter().map(|adjustment| {
        let comment =
            (!adjustment.comment.is_empty()).then(|| say::teachers_comment(&adjustment.comment));
        let by_hand = adjustment.score.map(|_| say::label_adjusted());
        Text::join(by_hand.into_iter().chain(comment), ", ")
    });
    marking
        .penalty
        .map(penalty)
        .into_iter()
        .chain(adjustment)
        .collect()
}

/// What a teacher should know about a row.
pub fn flags(marking: &Marking) -> Vec<Text> {
    let others =
        |names: &[String], count| (!names.is_empty()).then(|| names_out_of(names, count, 5));
    let mut flags = marking.check.clone();
    flags.extend(others(&marking.identical_to, marking.identical_count).map(say::same_bytes_as));
    flags.extend(others(&marking.similar_to, marking.similar_count).map(say::same_program_as));
    flags
}

/// That work came late, and when, if the download says.
pub fn lateness(marking: &Marking) -> Option<Text> {
    let when = marking.submitted_at.as_ref();
    marking
        .late
        .then(|| when.map_or_else(say::label_sent_late, say::sent_late_at))
}

/// What there is to say beside a student's total. For most students this is empty.
pub fn status(marks: &StudentMarks) -> Text {
    let is_left = marks.for_teacher.is_some();
    let parts = [
        (!marks.submitted && !is_left).then(say::label_nothing_sent),
        marks.late.then(say::label_sent_late),
        marks.adjusted.then(say::label_adjusted),
        marks.unused_in_sheet.then(say::label_unused_in_sheet),
        (marks.total.is_none() && !is_left).then(say::label_no_total),
        is_left.then(say::label_for_teacher),
    ];
    Text::join(parts.into_iter().flatten(), ", ")
}

/// The figures of a run: cases passed, score, time and memory.
pub fn figures(run: &Run) -> Text {
    let skipped = run.skipped();
    let peak = run
        .cases
        .iter()
        .map(|case| case.memory)
        .max()
        .filter(|peak| peak.0 > 0);
    let parts = [
        Some(say::summary_passed(run.passed, run.total)),
        groups_passed(run),
        failure_counts(run),
        (skipped > 0).then(|| say::summary_not_judged(skipped)),
        (!run.unanswered.is_empty()).then(|| say::summary_unanswered(run.unanswered.len())),
        score(run.score, run.max_score).map(say::summary_score),
        run.setup.samples_only.then(say::summary_samples_only),
        match peak {
            Some(peak) => Some(say::summary_usage(slowest(run), peak)),
            None => (run.cases.len() > skipped).then(|| say::label_slowest().then(slowest(run))),
        },
    ];
    Text::join(parts.into_iter().flatten(), ", ")
}

/// The time of the slowest case, and its name if there are several.
fn slowest(run: &Run) -> Text {
    let judged = run
        .cases
        .iter()
        .filter(|case| case.verdict != Verdict::Skip);
    let case = judged
        .rev()
        .max_by_key(|case| case.cpu)
        .filter(|_| run.cases.len() > 1);
    seconds(run.slowest()).then(case.map(|case| Text::verbatim(format!("({})", case.name))))
}

fn groups_passed(run: &Run) -> Option<Text> {
    let passed = run
        .groups
        .iter()
        .filter(|group| group.passed == group.total)
        .count();
    let has_groups = run.groups.iter().any(|group| !group.name.is_empty());
    has_groups.then(|| say::summary_groups(passed, run.groups.len()))
}

/// How many cases got each failing verdict, unless all of them got the run's own.
fn failure_counts(run: &Run) -> Option<Text> {
    let mut counts = BTreeMap::<Verdict, usize>::new();
    for case in run.cases.iter().filter(|case| case.verdict.is_failure()) {
        *counts.entry(case.verdict).or_default() += 1;
    }
    let has_others = counts.keys().any(|verdict| *verdict != run.verdict);
    let in_words = |(verdict, count)| Text::verbatim(format!("{verdict} {count}"));
    has_others.then(|| Text::join(counts.into_iter().map(in_words), ", "))
}

pub fn unmet_expectation(run: &Run) -> Option<Text> {
    let expected = run.expected.as_deref().unwrap_or("?");
    (run.as_expected == Some(false)).then(|| say::expected_but_got(expected, run.verdict))
}

/// Why an example solution is neither as expected nor unexpected, if it is neither.
pub fn undecided(run: &Run) -> Option<Text> {
    if run.expected.is_none() || run.as_expected.is_some() {
        None
    } else if has_judged_cases(run) {
        Some(say::label_in_part())
    } else {
        Some(say::not_judged())
    }
}

/// The warnings on an example solution that is not unexpected. One that is has notes instead.
pub fn warnings(run: &Run) -> &[Text] {
    if run.expected.is_some() && run.as_expected != Some(false) {
        &run.notes
    } else {
        &[]
    }
}
