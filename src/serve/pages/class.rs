//! The teacher's views of the whole class, all of which are drawn from one report.

use std::collections::HashMap;

use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{Html, IntoResponse};
use serde_json::{Value, json};

use super::render;
use crate::base::model::{Run, StudentMarks};
use crate::base::{Text, say};
use crate::report::html;
use crate::report::phrases::{author, status};
use crate::report::sheet::one_line;
use crate::serve::http::Refusal;
use crate::serve::state::Class;
use crate::serve::visit::{Reply, Visit};

fn ids(visit: &Visit) -> Result<HashMap<String, i64>, Refusal> {
    Ok(visit
        .state
        .store
        .students()?
        .into_iter()
        .map(|it| (it.name, it.id))
        .collect())
}

/// The attempt that a student's run on a problem is of.
fn counted(class: &Class, student: Option<&i64>, problem: &str) -> Option<i64> {
    class
        .marked
        .counted
        .get(&(*student?, problem.to_owned()))
        .copied()
}

fn waiting(visit: &Visit) -> Result<usize, Refusal> {
    let attempts = visit
        .state
        .store
        .attempts_at(crate::serve::store::Stage::Queued)?;
    Ok(attempts
        .iter()
        .filter(|it| visit.course.position(&it.problem).is_some())
        .count())
}

pub fn grid(visit: &Visit) -> Reply {
    let (ids, names) = (ids(visit)?, visit.course.names());
    let class = match visit.state.class() {
        Ok(class) => class,
        // The page must keep the buttons with which a mended file is read again.
        Err(why) => {
            return render(
                visit,
                "grid.html",
                json!({"problems": names, "fault": visit.words(&why)}),
            );
        }
    };
    let attempts = visit.state.store.class(visit.course.sitting.counts)?;
    let (groups, report) = (attempts.grouped(), &class.marked.report);
    let runs = HashMap::<_, _>::from_iter(
        report
            .runs
            .iter()
            .map(|run| ((author(run), &*run.problem), run)),
    );
    let row = |marks: &StudentMarks| {
        let id = ids.get(&marks.student);
        let cell = |(problem, mark): (&&str, &Option<f64>)| {
            let own = id
                .and_then(|id| groups.get(&(*id, *problem)))
                .map_or(&[][..], |own| own);
            let (attempt, run) = (
                counted(&class, id, problem),
                runs.get(&(&*marks.student, *problem)),
            );
            let is_by_hand = run
                .and_then(|run| run.marking.as_ref()?.adjustment.as_ref()?.score)
                .is_some();
            json!({
                "attempt": attempt,
                "verdict": attempt.and(run).map(|run| run.verdict),
                "mark": mark.filter(|_| attempt.is_some() || is_by_hand).map(|it| visit.figure(it)),
                "is_by_hand": is_by_hand,
                "tries": own.len(),
                "is_waiting": own.iter().any(|it| it.outcome.is_none()),
            })
        };
        json!({
            "id": id,
            "name": one_line(&marks.student),
            "cells": Vec::from_iter(names.iter().zip(&marks.marks).map(cell)),
            "total": marks.total.map(|it| visit.figure(it)),
            "status": visit.words(&status(marks)),
        })
    };
    let book = report.gradebook.as_ref();
    let page = json!({
        "problems": names,
        "scale": book.map(|it| visit.figure(it.scale)),
        "rows": Vec::from_iter(book.iter().flat_map(|it| &it.students).map(row)),
        "waiting": waiting(visit)?,
        "warnings": Vec::from_iter(class.warnings.iter().map(|it| visit.words(it))),
        "was_read": visit.fields.contains_key("read"),
    });
    render(visit, "grid.html", page)
}

pub fn mistakes(visit: &Visit) -> Reply {
    let (class, ids) = (visit.state.class()?, ids(visit)?);
    let report = &class.marked.report;
    let links = |names: &[String], problem: &str| -> Value {
        names
            .iter()
            .map(|name| json!([one_line(name), counted(&class, ids.get(name), problem)]))
            .collect()
    };
    let mistakes = report.mistakes.iter().map(|it| {
        json!({"problem": it.problem, "count": it.count, "text": visit.words(&it.text), "students": links(&it.students, &it.problem)})
    });
    let copy = |run: &Run| {
        let marking = run
            .marking
            .as_ref()
            .filter(|it| it.identical_count + it.similar_count > 0)?;
        Some(json!({
            "problem": run.problem,
            "student": links(std::slice::from_ref(&marking.student), &run.problem),
            "identical": links(&marking.identical_to, &run.problem),
            "similar": links(&marking.similar_to, &run.problem),
        }))
    };
    let page = json!({"mistakes": Vec::from_iter(mistakes), "copies": Vec::from_iter(report.runs.iter().filter_map(copy))});
    render(visit, "mistakes.html", page)
}

/// The report brings its own policy for its own script.
pub fn report(visit: &Visit) -> Reply {
    let mut page = Vec::new();
    html::write(&visit.state.class()?.marked.report, visit.locale, &mut page)
        .map_err(Text::from)?;
    Ok((
        [(CONTENT_SECURITY_POLICY, "frame-ancestors 'none'")],
        Html(page),
    )
        .into_response())
}

/// A mark that an edited case, or an attempt in the queue, may yet change is not handed out.
pub fn gradebook(visit: &Visit) -> Reply {
    visit.state.read_again(|_| false)?;
    let (waiting, class) = (waiting(visit)?, visit.state.class()?);
    let report = &class.marked.report;
    if waiting > 0 || report.runs.is_empty() {
        let why = if waiting > 0 {
            say::still_judging(waiting)
        } else {
            say::no_students_yet()
        };
        return Err(Refusal::new(StatusCode::CONFLICT, why));
    }
    let mut sheet = Vec::new();
    visit
        .state
        .course()
        .marks
        .write_gradebook(report, visit.locale, &mut sheet)
        .map_err(Text::from)?;
    Ok((
        [
            (CONTENT_TYPE, "text/csv; charset=utf-8"),
            (CONTENT_DISPOSITION, "attachment"),
        ],
        sheet,
    )
        .into_response())
}
