//! A problem's statement, and the form that sends or tries a program.

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use serde_json::{Value, json};

use super::{go_to, panel, render, with_refusal};
use crate::base::model::Verdict;
use crate::base::say;
use crate::report::phrases::case_reason;
use crate::report::sheet::{Sheet, Tone, one_line};
use crate::report::{evidence, hints, printable};
use crate::serve::http::Refusal;
use crate::serve::queue::Tried;
use crate::serve::sending::{self, LARGEST_SOURCE};
use crate::serve::store::Sent;
use crate::serve::visit::{Reply, Visit, not_found};
use crate::serve::worker::LONGEST_OUTPUT;

/// The page, with no text in its form.
fn page(visit: &Visit, position: usize) -> Result<Value, Refusal> {
    let (course, person) = (&visit.course, visit.person()?);
    let (name, statement) = (
        course.names()[position],
        course.statement(position, visit.locale),
    );
    let mut attempts = visit.state.store.attempts_by(person.id)?;
    attempts.retain(|it| it.problem == name);
    Ok(json!({
        "name": name,
        "title": one_line(&statement.title),
        "statement": statement.html,
        "has_pdf": statement.pdf.is_some(),
        "languages": Vec::from_iter(course.languages.iter().map(|it| [&it.name, &it.title])),
        "attempts": Vec::from_iter(attempts.iter().rev().map(|it| visit.summary(it))),
        "has_closed": sending::has_closed(visit),
        "largest": LARGEST_SOURCE.0,
        "too_large": visit.words(&say::program_too_large(LARGEST_SOURCE)),
    }))
}

/// The form starts with the attempt that the address names, or else with the newest.
pub fn show(visit: &Visit) -> Reply {
    let mut page = page(visit, visit.problem()?)?;
    let named = visit
        .fields
        .contains_key("id")
        .then(|| visit.attempt())
        .transpose()?;
    if let Some(id) = named
        .as_ref()
        .map(|it| it.id)
        .or(page["attempts"][0]["id"].as_i64())
    {
        fill_in(&mut page, &visit.state.store.sent(id)?);
    }
    page["is_given"] = named.is_some().into();
    render(visit, "problem.html", page)
}

fn fill_in(page: &mut Value, sent: &Sent) {
    (page["source"], page["language"]) = (sent.text().into(), sent.language.clone().into());
}

/// Whatever goes wrong, the form comes back with all that was typed.
pub fn send(visit: &Visit) -> Reply {
    let position = visit.problem()?;
    let mut page = page(visit, position)?;
    for field in ["source", "language", "input"] {
        page[field] = visit.text(field).into();
    }
    page["is_given"] = true.into();
    let file = visit.fields.get("file").and_then(|it| {
        Some((
            it.file_name.as_deref().filter(|name| !name.is_empty())?,
            &it.bytes,
        ))
    });
    let sent = match file {
        Some((name, bytes)) => sending::program(visit, Some(name), "", bytes.to_vec()),
        None => sending::program(
            visit,
            None,
            &visit.text("language"),
            visit.text("source").into(),
        ),
    };
    let done = sent.and_then(|sent| {
        fill_in(&mut page, &sent);
        if visit.text("action") != "try" {
            return go_to(&format!(
                "/attempts/{}",
                sending::submit(visit, position, &sent)?
            ));
        }
        page["trial"] = trial(
            visit,
            sending::try_out(visit, position, sent, visit.text("input"))?,
        )?;
        render(visit, "problem.html", page.take())
    });
    done.or_else(|refusal| with_refusal(visit, "problem.html", page, refusal))
}

fn trial(visit: &Visit, tried: Tried) -> Result<Value, Refusal> {
    let mut sheet = Sheet::for_page(visit.locale);
    let (verdict, output) = match tried {
        Tried::Refused(said, hints) => {
            hints::show(&mut sheet, &hints);
            sheet.blank();
            evidence::run_message(&mut sheet, &said);
            (Verdict::Ce, None)
        }
        Tried::Ran(result, output) => {
            if result.verdict.is_failure() {
                sheet.text(0, Tone::Plain, case_reason(&result, visit.locale));
            }
            if let Some(detail) = &result.detail {
                evidence::dialogue_and_stderr(&mut sheet, detail);
            }
            (result.verdict, Some(output))
        }
    };
    let lines = |output: &Vec<u8>| {
        Vec::from_iter(String::from_utf8_lossy(output).split('\t').map(printable)).join("\t")
    };
    Ok(json!({
        "verdict": verdict.is_failure().then_some(verdict),
        "meaning": visit.words(&verdict.meaning()),
        "output": output.as_ref().map(lines),
        "is_cut": output.is_some_and(|it| it.len() as u64 > LONGEST_OUTPUT),
        "panel": panel(&sheet)?,
    }))
}

pub fn pdf(visit: &Visit) -> Reply {
    let bytes = visit
        .course
        .statement(visit.problem()?, visit.locale)
        .pdf
        .clone()
        .ok_or_else(not_found)?;
    Ok((
        [
            (CONTENT_TYPE, "application/pdf"),
            (CONTENT_DISPOSITION, "attachment"),
        ],
        bytes,
    )
        .into_response())
}
