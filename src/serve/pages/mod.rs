//! The pages. Each gathers what its reader may see, and hands that to its template.

pub mod attempt;
pub mod class;
pub mod entry;
pub mod problem;
pub mod scoreboard;
pub mod student;
pub mod teacher;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{Html, IntoResponse, Redirect, Response};
use chrono::NaiveDateTime;
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::http::Refusal;
use super::visit::{Reply, Visit};
use crate::base::{Locale, Text, number, page_words};
use crate::course::attempts::{Attempt, due_with};
use crate::report::html::{self, LOOK};
use crate::report::phrases::{fraction, score};
use crate::report::sheet::{Sheet, one_line};
use crate::report::statement;

macro_rules! templates {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("templates/", $name)))),*] };
}

/// Templates whose names end in .html escape every value.
const TEMPLATES: &[(&str, &str)] = &templates! {
    "layout.html" "parts.html" "entry.html" "home.html" "problem.html" "attempt.html" "scoreboard.html"
    "grid.html" "mistakes.html" "codes.html" "student.html" "refusal.html"
};
const SCRIPT: &str = include_str!("script.js");
static STYLE: LazyLock<String> =
    LazyLock::new(|| [LOOK, statement::STYLE, include_str!("style.css")].concat());

pub fn style(_: &Visit) -> Reply {
    Ok(lasting("text/css; charset=utf-8", &STYLE))
}

pub fn script(_: &Visit) -> Reply {
    Ok(lasting("text/javascript; charset=utf-8", SCRIPT))
}

/// Its address has a digest of its text, so a browser may keep it.
fn lasting(kind: &'static str, text: &'static str) -> Response {
    (
        [
            (CONTENT_TYPE, kind),
            (CACHE_CONTROL, "max-age=604800, immutable"),
        ],
        text,
    )
        .into_response()
}

pub fn refusal(visit: &Visit, status: StatusCode, reason: &Text) -> Response {
    let page = render(
        visit,
        "refusal.html",
        json!({"reason": visit.words(reason)}),
    );
    (
        status,
        page.unwrap_or_else(|_| visit.words(reason).into_response()),
    )
        .into_response()
}

fn go_to(path: &str) -> Reply {
    Ok(Redirect::to(path).into_response())
}

/// A page again, with the reason why its form was refused.
fn with_refusal(visit: &Visit, template: &str, mut page: Value, refusal: Refusal) -> Reply {
    if refusal.status == StatusCode::INTERNAL_SERVER_ERROR {
        return Err(refusal);
    }
    page["refusal"] = visit.words(&refusal.reason).into();
    Ok((refusal.status, render(visit, template, page)?).into_response())
}

fn render(visit: &Visit, template: &str, mut page: Value) -> Reply {
    static ENVIRONMENT: LazyLock<Environment> = LazyLock::new(|| {
        let mut environment = Environment::new();
        for (name, text) in TEMPLATES {
            environment
                .add_template(name, text)
                .expect("a test reads every template");
        }
        environment
    });
    static WORDS: LazyLock<[minijinja::Value; 2]> = LazyLock::new(|| {
        [Locale::En, Locale::Pt].map(|locale| Serde(BTreeMap::from_iter(page_words(locale))).into())
    });
    static VERSION: LazyLock<String> =
        LazyLock::new(|| format!("{:.8}", blake3::hash([&STYLE, SCRIPT].concat().as_bytes())));
    let (person, path) = (visit.person.as_ref(), visit.parts.uri.path());
    page["site"] = json!({
        "locale": visit.locale.code(),
        "version": *VERSION,
        "path": path,
        "title": visit.course.rules.title.as_deref().map(one_line),
        "name": person.map(|it| one_line(&it.name)),
        "person": person.map(|it| it.id),
        "is_teacher": visit.is_teacher(),
        "has_scoreboard": visit.course.sitting.scoreboard.is_some() && visit.sees_problems(),
        "clock": person.map(|it| clock(visit, it.extra_minutes)),
    });
    let words = WORDS[usize::from(visit.locale == Locale::Pt)].clone();
    let context = minijinja::context! { w => words, ..minijinja::Value::from(Serde(&page)) };
    let html = ENVIRONMENT
        .get_template(template)
        .and_then(|template| template.render(context));
    Ok(Html(html.map_err(Text::complaint)?).into_response())
}

/// The next thing to happen to the assignment, and how soon.
fn clock(visit: &Visit, extra_minutes: u32) -> Value {
    let (sitting, now) = (&visit.course.sitting, visit.now());
    let closes = sitting.closes_with(extra_minutes);
    let due = due_with(&visit.course.rules, extra_minutes)
        .filter(|due| closes.is_none_or(|closes| *due < closes));
    let next = [
        ("opens", sitting.opens.filter(|opens| now < *opens)),
        ("due", due),
        ("closes", closes),
    ]
    .into_iter()
    .find_map(|(what, time)| Some((what, time.filter(|time| now <= *time)?)));
    match next {
        Some((what, time)) => {
            json!({"what": what, "time": visit.time_of(time), "seconds": (time - now).num_seconds()})
        }
        None if closes.is_some() => json!({"what": "closed"}),
        None if due.is_some() => json!({"what": "overdue"}),
        None => Value::Null,
    }
}

fn panel(sheet: &Sheet) -> Result<Option<String>, Refusal> {
    let html = (sheet.line_count() > 0).then(|| html::panel(sheet));
    Ok(html
        .transpose()
        .map_err(Text::complaint)?
        .map(|html| html.trim_matches('\n').to_owned()))
}

impl Visit {
    fn words(&self, text: &Text) -> String {
        crate::report::printable(text.get(self.locale))
    }

    fn figure(&self, value: f64) -> String {
        self.words(&number(value))
    }

    fn time_of(&self, time: NaiveDateTime) -> String {
        time.format(if self.locale == Locale::Pt {
            "%d/%m/%Y %H:%M"
        } else {
            "%Y-%m-%d %H:%M"
        })
        .to_string()
    }

    fn title_of(&self, problem: &str) -> String {
        let position = self.course.position(problem);
        one_line(position.map_or(problem, |at| &self.course.statement(at, self.locale).title))
    }

    /// An attempt as a row of a list.
    fn summary(&self, attempt: &Attempt) -> Value {
        let outcome = attempt.outcome.as_ref();
        json!({
            "id": attempt.id,
            "problem": attempt.problem,
            "title": self.title_of(&attempt.problem),
            "time": self.time_of(attempt.sent),
            "verdict": outcome.map(|it| it.verdict),
            "meaning": outcome.map(|it| self.words(&it.verdict.meaning())),
            "passed": outcome.map(|it| fraction(it.passed, it.total)),
            "score": outcome.and_then(|it| score(it.score, it.max_score)).map(|it| self.words(&it)),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_templates_are_sound_and_use_just_the_words_that_there_are() {
        let mut used = BTreeSet::from(["opens", "due", "closes", "closed", "overdue"]);
        let word = crate::base::regex(r"\bw\.(\w+)");
        for (name, text) in TEMPLATES {
            Environment::new().add_template(name, text).unwrap();
            used.extend(
                word.captures_iter(text)
                    .map(|found| found.get(1).unwrap().as_str()),
            );
        }
        assert_eq!(used, page_words(Locale::Pt).map(|(key, _)| key).collect());
    }
}
