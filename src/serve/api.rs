//! The two requests of a script.

use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, LOCATION, WWW_AUTHENTICATE};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::http::Refusal;
use super::sending;
use super::store::Stage;
use super::visit::{Reply, Visit};
use crate::base::{Text, say};

fn reply(status: StatusCode, body: &Value) -> Response {
    (
        status,
        [(CONTENT_TYPE, "application/json")],
        format!("{body}\n"),
    )
        .into_response()
}

pub fn refusal(visit: &Visit, status: StatusCode, reason: &Text) -> Response {
    let challenge = (status == StatusCode::UNAUTHORIZED).then_some([(WWW_AUTHENTICATE, "Bearer")]);
    (
        challenge,
        reply(status, &json!({"error": reason.get(visit.locale)})),
    )
        .into_response()
}

pub fn submit(visit: &Visit) -> Reply {
    let (position, file) = (visit.problem()?, visit.text("file"));
    if file.is_empty() {
        return Err(Refusal::bad_request(say::name_the_file()));
    }
    let sent = sending::program(visit, Some(&file), "", visit.body.to_vec())?;
    let id = sending::submit(visit, position, &sent)?;
    let body = reply(StatusCode::CREATED, &json!({"id": id, "state": "queued"}));
    Ok(([(LOCATION, format!("/api/submissions/{id}"))], body).into_response())
}

pub fn submission(visit: &Visit) -> Reply {
    // A worker stores the verdict before it lets the attempt go, so this order never goes back.
    let is_taken = visit.state.queue.progress(visit.number("id")?).is_some();
    let attempt = visit.attempt()?;
    let explaining = visit.state.store.is_at(attempt.id, Stage::Judged)?;
    let mut body = json!({"id": attempt.id, "problem": attempt.problem});
    body["state"] = match visit.run_of(&attempt)? {
        Some(run) => {
            (body["run"], body["explaining"]) = (json!(run), json!(explaining));
            json!("done")
        }
        None if is_taken => json!("judging"),
        None => json!("queued"),
    };
    Ok(reply(StatusCode::OK, &body))
}
