//! Finding the cause of a failing run: the line, the hints that hold up, and a mend.

use serde::{Deserialize, Serialize};

use super::hints::compiler::{self, Warning};
use super::hints::runs::Evidence;
use super::mend::{self, Edit, Effort, Kind, Mend, Search, WrongLine};
use super::observe::{LARGEST_INPUT, Observed};
use super::quote::statement_at;
use super::trace::{self, Traced};
use super::trials::Trials;
use crate::base::model::{Hint, HintLevel, Run, SourcePlace, Trace, Verdict, is_within};
use crate::base::{Result, say};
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
    let mut warnings = if is_wrong {
        compiler::of_warnings(info)
    } else {
        Vec::new()
    };
    let hints_of = |warnings: Vec<Warning>| warnings.into_iter().map(|it| it.hint).collect();
    let can_rerun = !problem.package.is_interactive() && info.text.len() <= LONGEST_SOURCE;
    let language = info.language.as_ref().filter(|_| can_rerun);
    let (Some(first), Some(language)) = (smallest_failure(solution, run, effort), language) else {
        return Ok(Findings {
            trace: None,
            hints: hints_of(warnings),
        });
    };
    let solution = &solution.without_memory_check();
    let failure = &run.cases[first];
    let gives_mend = problem.package.terms.hints == HintLevel::Mend;
    // Which warnings stay, or a row on its values, would tell a student something of a hidden case.
    let is_shown = !is_hidden(run, first, effort);
    let (mut traced, mut mend) = (Traced::default(), None);
    if let Some(outline) = &Outline::of(&info.text, language) {
        traced = trace::run(solution, outline, problem.case(first), failure)?;
        if is_shown {
            warnings.retain(|warning| has_run(warning, info, outline, &traced));
        }
        let is_warned_of = |edit: &Edit| {
            warnings
                .iter()
                .any(|it| it.is_answered_by(edit) || it.line() == Some(edit.line))
        };
        let mut edits = mend::candidates(outline, &traced, &WrongLine::of(failure), &is_warned_of);
        edits.retain(|edit| {
            gives_mend || is_shown && warnings.iter().any(|it| it.is_answered_by(edit))
        });
        let mut search = Search::new(solution, outline, run, first, effort);
        mend = search.find(edits)?.filter(|_| gives_mend);
        warnings.retain(|warning| !is_shown || !warning.is_ruled_out(&search.tried));
    }

    let observed = Observed::of(solution, run, first, traced.trace.as_ref())?;
    let evidence = Evidence::gather(
        info,
        &observed.failures,
        traced.trace.as_ref().filter(|_| is_shown),
    );
    let hints = match (mend, &evidence) {
        (Some(mend), _) => vec![in_words(
            mend,
            warnings,
            evidence.as_ref(),
            info,
            &failure.name,
        )],
        (None, Some(evidence)) if warnings.is_empty() => {
            Vec::from_iter(Trials::new(solution, &observed).first_hint(evidence)?)
        }
        _ => hints_of(warnings),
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
    effort != Effort::Full && !is_within(&run.cases[position].name, "sample")
}

/// Whether a warning may be about a line that ran.
fn has_run(warning: &Warning, info: &SourceInfo, outline: &Outline, traced: &Traced) -> bool {
    let (Some(place), Some(ran)) = (&warning.hint.place, &traced.lines) else {
        return true;
    };
    let is_statement = outline
        .statements
        .iter()
        .any(|it| outline.line(it) == place.line);
    place.file != info.main_name() || !is_statement || ran.contains(&place.line)
}

/// The hint of a mend, in the words of a warning or of a row if one has any for it.
fn in_words(
    Mend { edit, lines }: Mend,
    warnings: Vec<Warning>,
    evidence: Option<&Evidence>,
    info: &SourceInfo,
    case: &str,
) -> Hint {
    let asks_for_it = |warning: &Warning| {
        warning.is_answered_by(&edit)
            || edit.kind <= Kind::Repair && warning.line() == Some(edit.line)
    };
    let of_warning = warnings.into_iter().find(asks_for_it).map(|it| it.hint);
    let worded = of_warning.or_else(|| evidence?.hint_on_mend(&edit.summary, edit.line));
    let hint = worded.unwrap_or_else(|| Hint {
        name: MEND.into(),
        text: say::mend_found(edit.what()),
        place: Some(SourcePlace {
            file: info.main_name().to_owned(),
            line: edit.line,
        }),
        statement: statement_at(info, edit.line),
        case: None,
        input_line: None,
        quotes_case: false,
        edits: Vec::new(),
    });
    Hint {
        // Such an edit is made of the answer's words.
        quotes_case: hint.quotes_case || edit.kind == Kind::Text,
        case: hint.case.or(Some(case.to_owned())),
        edits: lines,
        ..hint
    }
}
