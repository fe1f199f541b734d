//! The steps of an explanation, in their order.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::hints::compiler;
use super::{crash_site, isolate, run_hints, source, unanswered};
use crate::base::model::{CaseResult, Hint, Run, Verdict};
use crate::base::{Locale, Result, Text};
use crate::build::SourceInfo;
use crate::judge::failure::driver;
use crate::judge::{Judged, Readied, Solution, StoredResults};

/// The run with all that can be said of its failures.
pub fn explain(mut judged: Judged) -> Run {
    explain_causes(&mut judged);
    if let Some(Readied::Ready(solution)) = &judged.readied {
        let _ = isolate::failing_tests(solution, &mut judged.run);
    }
    judged.run
}

pub fn compile_hints(judged: &Judged) -> Vec<Hint> {
    match &judged.readied {
        Some(Readied::CompileError(info, reason)) => {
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
pub fn explain_causes(judged: &mut Judged) {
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
    if !has_rejection(run) {
        return;
    }

    let site = remembered(stored, "crash", solution, run, crash_site::locate);
    if let Some(site) = site {
        let case = &mut run.cases[site.position];
        case.place = site.place;
        case.message.add(site.sentence);
    }
    run.notes
        .extend(isolate::kind_of_input(solution.problem(), run));
    add_hints_from_warnings(&program.info, run);
    if run.hints.is_empty() {
        let hint = remembered(stored, "hint", solution, run, run_hints::find);
        run.hints.extend(hint);
    }
}

fn has_rejection(run: &Run) -> bool {
    run.cases.iter().any(|case| case.verdict.is_rejection())
}

fn add_hints_from_warnings(info: &SourceInfo, run: &mut Run) {
    // No warning bears on an output that is wrong only in its spacing.
    let is_wrong = |case: &CaseResult| case.verdict.is_rejection() && case.verdict != Verdict::Pe;
    if run.cases.iter().any(is_wrong) {
        run.hints
            .extend(compiler::of_warnings(info, &info.warnings));
    }
}

/// The finding of a step that runs the program again. It is stored with the results, and holds for
/// as long as the same cases fail in the same ways.
fn remembered<T: Serialize + DeserializeOwned>(
    stored: &StoredResults,
    step: &str,
    solution: &Solution,
    run: &Run,
    find: fn(&Solution, &Run) -> Result<Option<T>>,
) -> Option<T> {
    let failures = Vec::from_iter(run.cases.iter().map(|case| (case.verdict, &case.cause)));
    stored.remember(
        (step, failures),
        solution.problem().selected(),
        || match find(solution, run) {
            Ok(finding) => (finding, true),
            Err(_) => (None, false),
        },
    )
}
