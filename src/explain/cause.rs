//! Finding the cause of a failing run: the line, the hints that hold up, and a mend.

use serde::{Deserialize, Serialize};

use super::hints::compiler;
use super::hints::runs::{Evidence, FailedRun};
use super::mend::{self, Edit, Effect, Effort, Kind, Mend, Search, WrongLine};
use super::observe::{LARGEST_INPUT, Observed};
use super::trace::{self, Traced};
use super::trials::Trials;
use crate::base::model::{
    Difference, Hint, HintLevel, Run, SourcePlace, Trace, Verdict, is_within,
};
use crate::base::{Result, clip, say};
use crate::build::SourceInfo;
use crate::judge::Solution;
use crate::source::outline::Outline;

/// A longer main file is neither traced nor edited.
const LONGEST_SOURCE: usize = 1 << 16;
/// The name of a mend that no row puts into words.
pub const MEND: &str = "mend";

#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    /// It goes with the position of its case.
    pub trace: Option<(usize, Trace)>,
    pub hints: Vec<Hint>,
}

pub fn find(solution: &Solution, info: &SourceInfo, run: &Run, effort: Effort) -> Result<Findings> {
    let problem = solution.problem();
    // No warning bears on an output that is wrong only in its spacing.
    let is_wrong = run
        .cases
        .iter()
        .any(|case| case.verdict.is_rejection() && case.verdict != Verdict::Pe);
    let mut warnings = Vec::from_iter(compiler::of_warnings(info).into_iter().filter(|_| is_wrong));
    let can_rerun = !problem.package.is_interactive() && info.text.len() <= LONGEST_SOURCE;
    let language = info.language.as_ref().filter(|_| can_rerun);
    let (Some(first), Some(language)) = (smallest_failure(solution, run, effort), language) else {
        return Ok(Findings {
            trace: None,
            hints: warnings,
        });
    };
    let solution = &solution.without_memory_check();
    let outline = Outline::of(&info.text, language);
    let traced = match &outline {
        Some(outline) => trace::run(solution, outline, problem.case(first), &run.cases[first])?,
        None => Traced::default(),
    };
    let observed = Observed::of(solution, run, first, traced.trace.as_ref())?;
    let evidence = Evidence::gather(info, &observed.failures, traced.trace.as_ref());

    // Which warnings stay would tell a student something of a hidden case.
    let unsifted = is_hidden(run, first, effort).then(|| warnings.clone());
    let mut mend = None;
    if let Some(outline) = outline
        .as_ref()
        .filter(|_| problem.package.terms.hints == HintLevel::Mend)
    {
        let idioms = evidence.iter().flat_map(Evidence::idioms);
        let idioms = idioms.filter_map(|(row, changes)| {
            Some(Edit {
                summary: row.to_owned(),
                ..Edit::new(&info.text, Kind::Idiom, changes)?
            })
        });
        let warned = Vec::from_iter(warnings.iter().filter_map(line_of));
        let difference = run.cases[first]
            .detail
            .as_ref()
            .and_then(|it| it.difference.as_ref());
        let wrong = match difference.filter(|_| problem.package.terms.course.ignore_prompts) {
            // Only the verdict's own diff is free of the prompts.
            Some(Difference { expected, got }) => {
                let [got, expected] = [got, expected]
                    .map(|it| it.at.as_deref().unwrap_or_default().trim_end().into());
                WrongLine { got, expected }
            }
            None => observed
                .failures
                .first()
                .map(wrong_line)
                .unwrap_or_default(),
        };
        let edits = mend::candidates(outline, &traced, &wrong, idioms.collect(), &warned);
        let mut search = Search {
            solution,
            outline,
            run,
            first,
            effort,
            tried: Vec::new(),
            stopped: 0,
        };
        mend = search.find(edits)?;
        // A warning stays only if acting on it changes the result, where that could be tried.
        warnings.retain(|warning| {
            let mut acts = search
                .tried
                .iter()
                .filter(|(edit, _)| answers(edit, warning))
                .peekable();
            acts.peek().is_none() || acts.any(|(_, effect)| *effect >= needed(warning))
        });
    }
    let has_run = |line| {
        traced
            .lines
            .as_ref()
            .is_none_or(|ran| ran.contains(&line) || !is_statement(outline.as_ref(), line))
    };
    warnings.retain(|warning| {
        warning
            .place
            .as_ref()
            .is_none_or(|it| it.file != info.main_name() || has_run(it.line))
    });

    let warnings = unsifted.unwrap_or(warnings);
    let hints = match (mend, &evidence) {
        (Some(mend), _) => {
            let is_on_it = |warning: &Hint| {
                mend.edit.kind <= Kind::Repair && line_of(warning) == Some(mend.edit.line)
            };
            let of_warning = warnings
                .into_iter()
                .find(|it| answers(&mend.edit, it) || is_on_it(it));
            let of_row = || {
                evidence
                    .as_ref()?
                    .hint_on_mend(&mend.edit.summary, mend.edit.line)
            };
            vec![with_mend(
                of_warning.or_else(of_row),
                mend,
                info,
                &run.cases[first].name,
            )]
        }
        (None, Some(evidence)) if warnings.is_empty() => {
            Vec::from_iter(Trials::new(solution, &observed).first_hint(evidence)?)
        }
        _ => warnings,
    };
    Ok(Findings {
        trace: traced.trace.map(|trace| (first, trace)),
        hints,
    })
}

/// In a class a sample comes first, since a student is shown no other case.
fn smallest_failure(solution: &Solution, run: &Run, effort: Effort) -> Option<usize> {
    let size = |at: usize| solution.problem().case(at).size;
    let failing = (0..run.cases.len())
        .filter(|at| run.cases[*at].verdict.is_rejection() && size(*at) <= LARGEST_INPUT);
    failing.min_by_key(|at| {
        (
            run.cases[*at].verdict == Verdict::Pe,
            is_hidden(run, *at, effort),
            size(*at),
        )
    })
}

fn is_hidden(run: &Run, position: usize, effort: Effort) -> bool {
    effort == Effort::Brief && !is_within(&run.cases[position].name, "sample")
}

fn line_of(hint: &Hint) -> Option<usize> {
    Some(hint.place.as_ref()?.line)
}

fn is_statement(outline: Option<&Outline>, line: usize) -> bool {
    outline.is_some_and(|outline| outline.statements.iter().any(|it| outline.line(it) == line))
}

/// Whether an edit does what a warning asks for. A first value is given where the variable is declared.
fn answers(edit: &Edit, warning: &Hint) -> bool {
    let (old, new) = edit.summary.split_once(" → ").unwrap_or_default();
    let is_there = line_of(warning) == Some(edit.line);
    edit.kind <= Kind::Text
        && match warning.name.as_str() {
            "uninitialised" | "no-first-value" => {
                new.contains(" = ") && warning.text.to_string().starts_with(&format!("{old} "))
            }
            "missing-break" => new == "break;",
            "missing-braces" => is_there && new == "{",
            "empty-if" | "empty-loop" => is_there && old == ";",
            "scanf-format" | "printf-format" => is_there && old.starts_with('%'),
            "scanf-without-ampersand" => is_there && new.starts_with('&'),
            "printf-with-ampersand" => is_there && old == "&",
            "assignment-as-condition" => is_there && old == "=",
            "comparison-as-statement" => is_there && old == "==",
            _ => false,
        }
}

/// Any braces or `break` change what a program does, so there the change must be for the better.
fn needed(warning: &Hint) -> Effect {
    match warning.name.starts_with("missing-") {
        true => Effect::Further,
        false => Effect::Changed,
    }
}

fn wrong_line(failure: &FailedRun) -> WrongLine {
    let [got, expected] = [&failure.output, &failure.answer].map(|text| text.split_inclusive('\n'));
    let differs = |(got, expected): &(&str, &str)| got.trim_end() != expected.trim_end();
    let pairs = got.zip(expected);
    let found = pairs
        .clone()
        .find(differs)
        .or(pairs.clone().find(|(got, expected)| got != expected));
    let Some((got, expected)) =
        found.filter(|(got, expected)| got.len().max(expected.len()) < 1000)
    else {
        return WrongLine::default();
    };
    // Line breaks are left out unless they are what is wrong.
    let is_joined = expected.ends_with('\n')
        && got.starts_with(expected.trim_end())
        && got.trim_end() != expected.trim_end();
    match got.trim_end() == expected.trim_end() {
        _ if is_joined
            && failure.answer.contains(&format!(
                "{expected}{}",
                &got[expected.trim_end().len()..]
                    .trim_start()
                    .chars()
                    .next()
                    .unwrap_or('\n')
            )) =>
        {
            WrongLine {
                got: got[..got.len() - got[expected.trim_end().len()..].trim_start().len()].into(),
                expected: expected.into(),
            }
        }
        true => WrongLine {
            got: got.into(),
            expected: expected.into(),
        },
        false => WrongLine {
            got: got.trim_end().into(),
            expected: expected.trim_end().into(),
        },
    }
}

/// The hint of a mend, in the words of `worded` if some row has any for it.
fn with_mend(
    worded: Option<Hint>,
    Mend { edit, lines }: Mend,
    info: &SourceInfo,
    case: &str,
) -> Hint {
    let statement = info
        .text
        .lines()
        .nth(edit.line - 1)
        .map(|text| clip(text.trim(), 200));
    let plain = Hint {
        name: MEND.into(),
        text: say::mend_found(),
        place: Some(SourcePlace {
            file: info.main_name().to_owned(),
            line: edit.line,
        }),
        statement,
        case: Some(case.to_owned()),
        input_line: None,
        quotes_case: false,
        edits: Vec::new(),
    };
    let hint = worded.unwrap_or(plain);
    Hint {
        // Such an edit is made of the answer's words.
        quotes_case: hint.quotes_case || edit.kind == Kind::Text,
        case: hint.case.or(Some(case.to_owned())),
        edits: lines,
        ..hint
    }
}
