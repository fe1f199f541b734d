//! Checking an HTTP request, and reading the problem that it carries.

use axum::extract::Request;
use axum::http::header::ORIGIN;
use axum::http::{Method, StatusCode};

use super::posted::PostedProblem;
use crate::base::model::Size;
use crate::base::{clip, say};
use crate::serve::http::{Refusal, read_body};

const LARGEST_BODY: Size = Size::mib(16);
const EXTENSION_SCHEMES: [&str; 2] = ["chrome-extension://", "moz-extension://"];

pub async fn read_problem(request: Request) -> Result<PostedProblem, Refusal> {
    check_origin(&request)?;
    if request.method() != Method::POST {
        return Err(Refusal::new(
            StatusCode::METHOD_NOT_ALLOWED,
            say::listen_only_post(),
        ));
    }
    let body = read_body(request.into_body(), LARGEST_BODY).await?;
    PostedProblem::parse(&body).map_err(Refusal::bad_request)
}

/// Refuses web pages. Any page can make a browser post here, but none can hide or forge its origin.
fn check_origin(request: &Request) -> Result<(), Refusal> {
    for header in request.headers().get_all(ORIGIN) {
        let origin = String::from_utf8_lossy(header.as_bytes());
        if !EXTENSION_SCHEMES
            .iter()
            .any(|scheme| origin.starts_with(scheme))
        {
            let reason = say::listen_web_page(format!("{:?}", clip(&origin, 80)));
            return Err(Refusal::new(StatusCode::FORBIDDEN, reason));
        }
    }
    Ok(())
}
