//! The steps of an explanation, in their order.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::hints::compiler;
use super::mend::Effort;
use super::{cause, crash_site, isolate, source, traits, unanswered};
use crate::base::model::{Event, Hint, HintLevel, Run};
use crate::base::{Locale, Result, Text, say};
use crate::judge::failure::driver;
use crate::judge::{Judged, Readied, Solution, StoredResults};

/// The run with all that can be said of its failures.
pub fn explain(mut judged: Judged) -> Run {
    let Run {
        verdict,
        passed,
        total,
        ..
    } = &judged.run;
    if has_rejection(&judged.run) {
        judged.tell(Event::Progress(say::looking_for_cause(
            verdict.meaning(),
            passed,
            total,
        )));
    }
    explain_causes(&mut judged, Effort::Full);
    if let Some(Readied::Ready(solution)) = judged.readied.as_ref().filter(|_| gives_hints(&judged))
    {
        let _ = isolate::failing_tests(solution, &mut judged.run);
    }
    judged.run
}

fn gives_hints(judged: &Judged) -> bool {
    judged.submission.problem.package.terms.hints != HintLevel::None
}

pub fn compile_hints(judged: &Judged) -> Vec<Hint> {
    match &judged.readied {
        Some(Readied::CompileError(info, reason)) if gives_hints(judged) => {
            compiler::of_errors(info, reason.get(Locale::En))
        }
        _ => Vec::new(),
    }
}

/// Those of a run's notes that a student can act on without running juiz.
pub fn notes_for_student(judged: &Judged) -> Vec<Text> {
    let mut notes = judged.forgiven();
    match &judged.readied {
        Some(Readied::CompileError(info, reason)) => {
            notes.extend(driver::missing_function(info, reason.get(Locale::En)));
        }
        Some(Readied::Ready(solution)) => {
            let info = solution.program().map(|program| &program.info);
            notes.extend(info.and_then(source::warnings_note));
            let failing = info.filter(|_| has_rejection(&judged.run));
            notes.extend(failing.and_then(source::encoding_note));
        }
        None => {}
    }
    notes
}

fn add_notes_on_source(Judged { run, readied, .. }: &mut Judged) {
    match readied {
        Some(Readied::CompileError(info, reason)) => {
            let printed = reason.get(Locale::En);
            let missing = driver::missing_function(info, printed);
            run.notes.splice(
                ..0,
                missing.into_iter().chain(source::notes(info, Some(reason))),
            );
        }
        Some(Readied::Ready(solution)) => {
            let Some(program) = solution.program() else {
                return;
            };
            run.notes.splice(..0, source::notes(&program.info, None));
            if has_rejection(run) {
                run.notes.extend(source::encoding_note(&program.info));
            }
        }
        None => {}
    }
}

/// Adds all but the failing test of a long input, which takes many runs to find.
pub fn explain_causes(judged: &mut Judged, effort: Effort) {
    let gives_hints = gives_hints(judged);
    add_notes_on_source(judged);
    judged.run.hints = compile_hints(judged);
    let Judged {
        stored: Some(stored),
        run,
        readied: Some(Readied::Ready(solution)),
        ..
    } = judged
    else {
        return;
    };
    let Some(program) = solution.program() else {
        return;
    };
    unanswered::show_outputs(solution, run);
    if !has_rejection(run) || !gives_hints {
        return;
    }

    let site = remembered(stored, "crash", solution, run, || {
        crash_site::locate(solution, run)
    });
    if let Some(site) = site {
        let case = &mut run.cases[site.position];
        case.place = site.place;
        case.message.add(site.sentence);
    }
    let problem = solution.problem();
    let kind = isolate::kind_of_input(problem, run).or_else(|| traits::shared(problem, run));
    run.notes.extend(kind);
    let find = || cause::find(solution, &program.info, run, effort).map(Some);
    let step = ("cause", effort, problem.package.terms.hints);
    let findings = remembered(stored, step, solution, run, find).unwrap_or_default();
    run.hints = findings.hints;
    if let Some((position, trace)) = findings.trace {
        run.cases[position].detail().trace = Some(trace);
    }
}

fn has_rejection(run: &Run) -> bool {
    run.cases.iter().any(|case| case.verdict.is_rejection())
}

/// The finding of a step that runs the program again. It is stored with the results, and holds for
/// as long as the same cases fail in the same ways.
fn remembered<T: Serialize + DeserializeOwned>(
    stored: &StoredResults,
    step: impl std::hash::Hash,
    solution: &Solution,
    run: &Run,
    find: impl FnOnce() -> Result<Option<T>>,
) -> Option<T> {
    let failures = Vec::from_iter(run.cases.iter().map(|case| (case.verdict, &case.cause)));
    stored.remember(
        (step, failures),
        solution.problem().selected(),
        || match catch_unwind(AssertUnwindSafe(find)) {
            Ok(Ok(finding)) => (finding, true),
            // These steps guess at any source, and a fault of theirs must cost no verdict.
            _ => (None, false),
        },
    )
}
