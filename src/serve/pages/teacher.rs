//! What the teacher can change: a student's mark, time and code, and the verdicts.

use serde_json::{Value, json};

use super::student::work_of;
use super::{go_to, render, with_refusal};
use crate::base::{clip, number, say};
use crate::course::marks::parse_number;
use crate::report::sheet::one_line;
use crate::serve::http::Refusal;
use crate::serve::store::Person;
use crate::serve::visit::{Reply, Visit, header, not_found};

/// A year.
const MOST_EXTRA_MINUTES: u32 = 525_600;
const LONGEST_COMMENT: usize = 1000;

pub fn codes(visit: &Visit) -> Reply {
    let people = visit.state.store.people()?;
    let students = people.iter().filter(|it| !it.is_teacher);
    let host = header(&visit.parts.headers, "host").filter(|host| {
        !["127.", "localhost", "[::1]", "0.0.0.0"]
            .iter()
            .any(|own| host.starts_with(own))
    });
    let page = json!({
        "students": Vec::from_iter(students.map(|it| [one_line(&it.name), it.code.clone()])),
        "host": host,
        "teacher": visit.person()?.id,
    });
    render(visit, "codes.html", page)
}

pub fn rejudge(visit: &Visit) -> Reply {
    let (chosen, rejudges) = (visit.text("problem"), visit.text("action") != "read");
    visit
        .state
        .read_again(|name| rejudges && (chosen.is_empty() || chosen == name))?;
    go_to("/teacher?read")
}

fn named(visit: &Visit) -> Result<Person, Refusal> {
    visit
        .state
        .store
        .person(visit.number("id")?)?
        .ok_or_else(not_found)
}

fn page(visit: &Visit, person: &Person) -> Result<Value, Refusal> {
    let mut page = work_of(visit, person)?;
    page["student"] = json!({
        "id": person.id,
        "name": one_line(&person.name),
        "code": person.code,
        "minutes": person.extra_minutes,
        "is_teacher": person.is_teacher,
    });
    page["was_saved"] = visit.fields.contains_key("saved").into();
    page["is_new_code"] = (visit.text("saved") == "code").into();
    Ok(page)
}

pub fn student(visit: &Visit) -> Reply {
    render(visit, "student.html", page(visit, &named(visit)?)?)
}

fn change(visit: &Visit, change: impl FnOnce(i64) -> Result<(), Refusal>) -> Reply {
    let person = Some(named(visit)?)
        .filter(|it| !it.is_teacher)
        .ok_or_else(not_found)?;
    let Err(refusal) = change(person.id) else {
        return go_to(&format!("/teacher/students/{}?saved", person.id));
    };
    let mut page = page(visit, &person)?;
    page["typed"] = json!({"problem": visit.text("problem"), "score": visit.text("score"), "comment": visit.text("comment")});
    with_refusal(visit, "student.html", page, refusal)
}

pub fn mark(visit: &Visit) -> Reply {
    change(visit, |id| {
        let (position, typed) = (visit.problem()?, visit.text("score"));
        let most = visit.course.unsent[position].max_score.unwrap_or(1e9);
        let score = match parse_number(typed.trim()) {
            _ if typed.trim().is_empty() => None,
            Some(score) if (0.0..=most).contains(&score) => Some(score),
            _ => return Err(Refusal::bad_request(say::bad_mark(number(most)))),
        };
        let comment = clip(visit.text("comment").trim(), LONGEST_COMMENT);
        Ok(visit
            .state
            .store
            .mark(id, visit.course.names()[position], score, &comment)?)
    })
}

pub fn extend(visit: &Visit) -> Reply {
    change(visit, |id| match visit.text("minutes").trim().parse() {
        Ok(minutes @ ..=MOST_EXTRA_MINUTES) => Ok(visit.state.store.extend(id, minutes)?),
        _ => Err(Refusal::bad_request(say::bad_minutes(MOST_EXTRA_MINUTES))),
    })
}

/// A teacher who replaces their own code stays signed in, and is shown the new one.
pub fn replace_code(visit: &Visit) -> Reply {
    let id = named(visit)?.id;
    visit.state.store.replace_code(id)?;
    let next = format!("/teacher/students/{id}?saved=code");
    match named(visit)? {
        person if person.is_teacher => super::entry::sign_in(visit, &person, &next),
        _ => go_to(&next),
    }
}
