//! A student's first page: the problems, and their own state in each.

use serde_json::{Value, json};

use super::{entry, render};
use crate::course::attempts::{counted, lateness};
use crate::course::sitting::Counts;
use crate::report::phrases::score;
use crate::report::sheet::one_line;
use crate::serve::http::Refusal;
use crate::serve::store::Person;
use crate::serve::visit::{Reply, Visit};

pub fn home(visit: &Visit) -> Reply {
    let Some(person) = &visit.person else {
        return entry::show(visit);
    };
    let mut page = if visit.sees_problems() {
        work_of(visit, person)?
    } else {
        json!({})
    };
    page["new_code"] = json!(visit.fields.contains_key("joined").then_some(&person.code));
    page["counts_last"] = json!(visit.course.sitting.counts == Counts::Last);
    render(visit, "home.html", page)
}

/// A row for each problem, and one for each attempt from the newest.
pub fn work_of(visit: &Visit, person: &Person) -> Result<Value, Refusal> {
    let (course, store) = (&visit.course, &visit.state.store);
    let (attempts, by_hand) = (
        store.attempts_by(person.id)?,
        store.marks_by_hand(Some(person.id))?,
    );
    let row = |(name, unsent): (&str, &crate::base::model::Run)| {
        let own = || attempts.iter().filter(|it| it.problem == name);
        let counted = counted(
            own(),
            course.sitting.counts,
            &course.rules,
            person.extra_minutes,
        );
        let mark = by_hand.iter().find(|it| it.problem == name);
        json!({
            "name": name,
            "title": visit.title_of(name),
            "attempts": own().count(),
            "is_waiting": own().any(|it| it.outcome.is_none()),
            "counted": counted.map(|it| visit.summary(it)),
            "lateness": counted.and_then(|it| lateness(it, &course.rules, person.extra_minutes)).map(|it| visit.words(&it)),
            "max_score": unsent.max_score.map(|it| visit.figure(it)),
            "typed_mark": mark.and_then(|it| it.score).map(|it| visit.figure(it)),
            "mark": mark.and_then(|it| score(it.score, unsent.max_score)).map(|it| visit.words(&it)),
            "comment": mark.map(|it| one_line(&it.comment)),
        })
    };
    Ok(json!({
        "problems": Vec::from_iter(course.names().into_iter().zip(&course.unsent).map(row)),
        "attempts": Vec::from_iter(attempts.iter().rev().map(|it| visit.summary(it))),
    }))
}
