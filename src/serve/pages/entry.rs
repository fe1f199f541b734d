//! Coming in by a code or by name, leaving, and choosing a language.

use axum::http::StatusCode;
use axum::http::header::SET_COOKIE;
use axum::response::{IntoResponse, Redirect};
use serde_json::{Value, json};

use super::{render, with_refusal};
use crate::base::say;
use crate::course::marks::normalized;
use crate::report::sheet::one_line;
use crate::serve::http::Refusal;
use crate::serve::store::Person;
use crate::serve::throttle::Act;
use crate::serve::visit::{LOCALE_COOKIE, Reply, Visit, header, not_found};

const LONGEST_NAME: usize = 80;

fn form(visit: &Visit) -> Value {
    json!({"may_join": !visit.course.has_roster, "typed_name": visit.text("name"), "typed_code": visit.text("code")})
}

pub fn show(visit: &Visit) -> Reply {
    render(visit, "entry.html", form(visit))
}

/// The cookie ends with the browser's session, since a lab's machines are shared.
fn with_cookie(visit: &Visit, pair: &str, next: &str) -> Reply {
    let is_secure = header(&visit.parts.headers, "x-forwarded-proto") == Some("https");
    let cookie = format!(
        "{pair}; Path=/; HttpOnly; SameSite=Lax{}",
        if is_secure { "; Secure" } else { "" }
    );
    Ok(([(SET_COOKIE, cookie)], Redirect::to(next)).into_response())
}

pub fn sign_in(visit: &Visit, person: &Person, next: &str) -> Reply {
    with_cookie(
        visit,
        &format!("{}={}", visit.state.cookie, person.session),
        next,
    )
}

pub fn enter(visit: &Visit) -> Reply {
    match visit.owner_of(&visit.text("code")) {
        Ok(person) => sign_in(
            visit,
            &person,
            if person.is_teacher { "/teacher" } else { "/" },
        ),
        Err(refusal) => with_refusal(visit, "entry.html", form(visit), refusal),
    }
}

/// A link signs only the teacher in. With a student's, a classmate could collect another's work.
pub fn follow_link(visit: &Visit) -> Reply {
    match visit
        .fields
        .contains_key("code")
        .then(|| visit.owner_of(&visit.text("code")))
    {
        Some(Ok(person)) if person.is_teacher => sign_in(visit, &person, "/teacher"),
        Some(Err(refusal)) => with_refusal(visit, "entry.html", form(visit), refusal),
        _ => show(visit),
    }
}

pub fn join(visit: &Visit) -> Reply {
    match newcomer(visit) {
        Ok(person) => sign_in(visit, &person, "/?joined"),
        Err(refusal) => with_refusal(visit, "entry.html", form(visit), refusal),
    }
}

fn newcomer(visit: &Visit) -> Result<Person, Refusal> {
    if visit.course.has_roster {
        return Err(Refusal::new(StatusCode::FORBIDDEN, say::roster_only()));
    }
    let name = Vec::from_iter(visit.text("name").split_whitespace()).join(" ");
    if normalized(&name).is_empty()
        || name.chars().count() > LONGEST_NAME
        || one_line(&name) != name
    {
        return Err(Refusal::bad_request(say::bad_name(LONGEST_NAME)));
    }
    visit.state.throttle.count(Act::Join(visit.address))?;
    let id = visit
        .state
        .store
        .join(&name)?
        .map_err(|why| Refusal::new(StatusCode::CONFLICT, why))?;
    visit.state.store.person(id)?.ok_or_else(not_found)
}

pub fn leave(visit: &Visit) -> Reply {
    with_cookie(visit, &format!("{}=; Max-Age=0", visit.state.cookie), "/")
}

pub fn choose_locale(visit: &Visit) -> Reply {
    let (code, next) = (
        if visit.text("to") == "pt" { "pt" } else { "en" },
        visit.text("next"),
    );
    let is_here = next.starts_with('/')
        && !next.starts_with("//")
        && next
            .bytes()
            .all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    with_cookie(
        visit,
        &format!("{LOCALE_COOKIE}={code}"),
        if is_here && next != "/join" {
            &next
        } else {
            "/"
        },
    )
}
