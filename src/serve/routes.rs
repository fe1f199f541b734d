//! The addresses, who may use each, and the way from a request to its handler.

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequestParts, Query, RawPathParams, Request, State as Shared};
use axum::http::header::{
    AUTHORIZATION, CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, REFERRER_POLICY,
    RETRY_AFTER, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{MethodFilter, MethodRouter, any, on};
use chrono::Utc;

use super::api;
use super::http::{self, Client, Refusal};
use super::pages::{self, attempt, class, entry, problem, scoreboard, student, teacher};
use super::sending::{LARGEST_INPUT, LARGEST_SOURCE};
use super::state::State;
use super::throttle::{Act, Who};
use super::visit::{self, Reply, Visit, cookie, header, not_found};
use crate::base::model::Size;
use crate::base::{Text, say};

const POLICY: &str = "default-src 'none'; style-src 'self' 'unsafe-inline'; script-src 'self'; img-src data:; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Anybody,
    SignedIn,
    Teacher,
    /// Whoever gives a code with each request, and reads JSON. A cookie does not count.
    Script,
}

type Handler = fn(&Visit) -> Reply;

pub fn router(state: Arc<State>) -> Router {
    use Access::{Anybody, Script, SignedIn, Teacher};
    const GET: MethodFilter = MethodFilter::GET;
    const POST: MethodFilter = MethodFilter::POST;
    let routes: &[(&str, MethodFilter, Access, Handler)] = &[
        ("/", GET, Anybody, student::home),
        ("/style.css", GET, Anybody, pages::style),
        ("/script.js", GET, Anybody, pages::script),
        ("/locale", GET, Anybody, entry::choose_locale),
        ("/enter", GET, Anybody, entry::follow_link),
        ("/enter", POST, Anybody, entry::enter),
        ("/join", POST, Anybody, entry::join),
        ("/leave", POST, Anybody, entry::leave),
        ("/problems/{problem}", GET, SignedIn, problem::show),
        ("/problems/{problem}", POST, SignedIn, problem::send),
        (
            "/problems/{problem}/statement.pdf",
            GET,
            SignedIn,
            problem::pdf,
        ),
        ("/attempts/{id}", GET, SignedIn, attempt::show),
        ("/scoreboard", GET, SignedIn, scoreboard::show),
        ("/teacher", GET, Teacher, class::grid),
        ("/teacher/mistakes", GET, Teacher, class::mistakes),
        ("/teacher/report", GET, Teacher, class::report),
        ("/teacher/gradebook.csv", GET, Teacher, class::gradebook),
        ("/teacher/codes", GET, Teacher, teacher::codes),
        ("/teacher/rejudge", POST, Teacher, teacher::rejudge),
        ("/teacher/students/{id}", GET, Teacher, teacher::student),
        ("/teacher/students/{id}/mark", POST, Teacher, teacher::mark),
        (
            "/teacher/students/{id}/time",
            POST,
            Teacher,
            teacher::extend,
        ),
        (
            "/teacher/students/{id}/code",
            POST,
            Teacher,
            teacher::replace_code,
        ),
        (
            "/api/problems/{problem}/submissions",
            POST,
            Script,
            api::submit,
        ),
        ("/api/submissions/{id}", GET, Script, api::submission),
    ];
    let mut router = Router::new();
    for &(path, method, access, handler) in routes {
        router = router.route(
            path,
            on(method, move |Shared(state), request| {
                answer(state, request, access, handler)
            }),
        );
    }
    let nowhere: MethodRouter<_> =
        any(|Shared(state), request| answer(state, request, Anybody, |_| Err(not_found())));
    router.fallback(nowhere).with_state(state)
}

async fn answer(state: Arc<State>, request: Request, access: Access, handler: Handler) -> Response {
    let (parts, body) = request.into_parts();
    let mut visit = Visit {
        course: state.course(),
        address: parts
            .extensions
            .get::<Client>()
            .map_or([0; 4].into(), |client| client.0),
        person: None,
        locale: visit::locale(&parts.headers).unwrap_or(state.locale),
        fields: Default::default(),
        body: Default::default(),
        time: Utc::now(),
        parts,
        state,
    };
    let admitted = admit(&mut visit, access).await;
    let throttle = &visit.state.throttle;
    // A person's turn comes before the body, which bounds their memory. Strangers may share an
    // address, so a slow one of those must not hold a turn.
    let mut turn = match &visit.person {
        Some(person) => throttle
            .turns(Who::Person(person.id))
            .acquire_owned()
            .await
            .ok(),
        None => None,
    };
    let admitted = match admitted {
        Ok(()) if visit.parts.method == Method::POST => receive(&mut visit, body, access).await,
        admitted => admitted,
    };
    if turn.is_none() {
        turn = visit
            .state
            .throttle
            .turns(Who::Stranger(visit.address))
            .acquire_owned()
            .await
            .ok();
    }
    let work = move || {
        let _turn = turn;
        admitted
            .and_then(|()| handler(&visit))
            .unwrap_or_else(|refusal| refuse(&visit, access, refusal))
    };
    let done = tokio::task::spawn_blocking(work).await;
    let mut response = done.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response());
    if response.status() == StatusCode::TOO_MANY_REQUESTS {
        response
            .headers_mut()
            .insert(RETRY_AFTER, HeaderValue::from_static("60"));
    }
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (CACHE_CONTROL, "no-store"),
        (REFERRER_POLICY, "same-origin"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Finds out who asks, and whether they may.
async fn admit(visit: &mut Visit, access: Access) -> Result<(), Refusal> {
    let (headers, is_post) = (&visit.parts.headers, visit.parts.method == Method::POST);
    visit.person = match access {
        Access::Script => {
            let given = header(headers, AUTHORIZATION).and_then(|value| value.split_once(' '));
            let code = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
            Some(visit.owner_of(code.map_or("", |(_, code)| code))?)
        }
        _ if is_post && is_from_another_site(headers) => {
            return Err(Refusal::new(
                StatusCode::FORBIDDEN,
                say::from_another_site(),
            ));
        }
        _ => cookie(headers, &visit.state.cookie)
            .map_or(Ok(None), |it| visit.state.store.person_in_session(it))?,
    };
    if access != Access::Anybody && !visit.person()?.is_teacher && access == Access::Teacher {
        return Err(Refusal::new(
            StatusCode::FORBIDDEN,
            say::only_for_the_teacher(),
        ));
    }
    if let Ok(values) = RawPathParams::from_request_parts(&mut visit.parts, &()).await {
        visit.add_fields(
            values
                .iter()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
        );
    }
    let Query(query) = Query::try_from_uri(&visit.parts.uri)
        .map_err(|_| Refusal::bad_request(say::bad_request()))?;
    visit.add_fields(query);
    Ok(())
}

async fn receive(visit: &mut Visit, body: axum::body::Body, access: Access) -> Result<(), Refusal> {
    if let Some(person) = visit.person.as_ref().filter(|it| !it.is_teacher) {
        visit.state.throttle.count(Act::Post(person.id))?;
    }
    let limit = match access {
        Access::Script => LARGEST_SOURCE,
        // A form may hold a pasted source and a file, and line breaks take two bytes in it.
        Access::SignedIn => Size(3 * LARGEST_SOURCE.0 + 2 * LARGEST_INPUT.0),
        Access::Anybody | Access::Teacher => Size::kib(16),
    };
    visit.body = http::read_body(body, limit).await?;
    visit.time = Utc::now();
    if access == Access::Script {
        Ok(())
    } else {
        visit.read_form().await
    }
}

/// A browser says where a form was, and no page can change that. It sends `Sec-Fetch-Site` only over
/// HTTPS or to its own machine, and `Origin` always.
fn is_from_another_site(headers: &HeaderMap) -> bool {
    match (
        header(headers, "sec-fetch-site"),
        headers.contains_key(ORIGIN),
    ) {
        (Some(site), _) => !["same-origin", "none"].contains(&site),
        (None, true) => {
            let host = header(headers, ORIGIN).and_then(|origin| Some(origin.split_once("://")?.1));
            host.is_none() || host != header(headers, HOST)
        }
        (None, false) => false,
    }
}

fn refuse(visit: &Visit, access: Access, Refusal { status, reason }: Refusal) -> Response {
    // What went wrong in the server may name its files.
    let is_private = status == StatusCode::INTERNAL_SERVER_ERROR && !visit.is_teacher();
    let reason: Text = if is_private {
        say::not_your_fault()
    } else {
        reason
    };
    match access {
        Access::Script => api::refusal(visit, status, &reason),
        _ if status == StatusCode::UNAUTHORIZED => Redirect::to("/").into_response(),
        _ => pages::refusal(visit, status, &reason),
    }
}
