//! One attempt: its progress, and then its verdict, the evidence and its source.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{panel, render};
use crate::base::model::{CaseResult, Run};
use crate::report::diff::DiffBudget;
use crate::report::grouping::group_by;
use crate::report::sheet::{Sheet, one_line};
use crate::report::{evidence, hints, printable, run, trace};
use crate::serve::http::Refusal;
use crate::serve::store::Stage;
use crate::serve::visit::{Reply, Visit};

/// The page shows this many failures, of which those with no evidence count once for each kind.
const MOST_FAILURES: usize = 100;

pub fn show(visit: &Visit) -> Reply {
    let store = &visit.state.store;
    let progress = visit.state.queue.progress(visit.number("id")?);
    let attempt = visit.attempt()?;
    let is_explaining = store.is_at(attempt.id, Stage::Judged)?;
    let (run, sent) = (visit.run_of(&attempt)?, store.sent(attempt.id)?);
    let marked = run
        .as_ref()
        .map(|run| marked_lines(run, &sent.file))
        .unwrap_or_default();
    let text = sent.text();
    let line = |(number, line): (usize, &str)| {
        json!([
            Vec::from_iter(line.split('\t').map(printable)).join("\t"),
            marked.contains(&number)
        ])
    };
    let position = visit.course.position(&attempt.problem);
    let sender = store
        .person(attempt.student)?
        .filter(|it| visit.is_teacher() && !it.is_teacher);
    let page = json!({
        "attempt": visit.summary(&attempt),
        "sender": sender.map(|it| json!({"id": it.id, "name": one_line(&it.name)})),
        "done": progress,
        "cases": position.map(|at| visit.course.problems[at].total),
        "is_explaining": is_explaining,
        "run": run.map(|run| findings(visit, &run)).transpose()?,
        "file": one_line(&sent.file),
        "lines": Vec::from_iter((1..).zip(text.lines()).map(line)),
    });
    render(visit, "attempt.html", page)
}

/// The lines that a hint, the trace or a crash is about.
fn marked_lines(run: &Run, file: &str) -> HashSet<usize> {
    let of_hints = run.hints.iter().filter_map(|it| it.place.as_ref());
    let places = of_hints.chain(run.cases.iter().filter_map(|it| it.place.as_deref()));
    let traces = run
        .cases
        .iter()
        .filter_map(|it| it.detail.as_ref()?.trace.as_ref());
    let traced = traces.flat_map(|it| it.origin.iter().map(|origin| origin.line).chain([it.line]));
    places
        .filter(|it| it.file == file)
        .map(|it| it.line)
        .chain(traced)
        .collect()
}

fn findings(visit: &Visit, run: &Run) -> Result<Value, Refusal> {
    let drawn = |draw: &dyn Fn(&mut Sheet)| {
        let mut sheet = Sheet::for_page(visit.locale);
        draw(&mut sheet);
        panel(&sheet)
    };
    let failing = run.cases.iter().filter(|case| case.verdict.is_failure());
    let kinds = group_by(failing, |case| {
        (
            case.detail.as_ref().map(|_| &case.name),
            case.verdict,
            &case.message.0,
        )
    });
    let failure = |alike: &Vec<&CaseResult>| {
        Ok(json!({
            "names": Vec::from_iter(alike.iter().map(|case| one_line(&case.name))),
            "verdict": alike[0].verdict,
            "meaning": visit.words(&alike[0].verdict.meaning()),
            "is_hidden": !visit.is_teacher() && !visit.course.sitting.reveal.shows(&alike[0].name),
            "panel": drawn(&|sheet| evidence::show(sheet, alike[0], DiffBudget::ALL))?,
        }))
    };
    Ok(json!({
        "cases": Vec::from_iter(run.cases.iter().map(|case| json!([one_line(&case.name), case.verdict]))),
        "groups": drawn(&|sheet| run::groups(sheet, run))?,
        "explanation": drawn(&|sheet| {
            hints::show(sheet, &run.hints);
            trace::show(sheet, run.cases.iter());
            sheet.blank();
            run::notes(sheet, 0, run);
        })?,
        "message": drawn(&|sheet| run.message.0.iter().for_each(|it| evidence::run_message(sheet, it)))?,
        "failures": kinds.iter().take(MOST_FAILURES).map(failure).collect::<Result<Vec<_>, Refusal>>()?,
    }))
}
