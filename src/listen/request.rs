//! Checking an HTTP request, and reading the problem that it carries.

use oxhttp::model::header::{CONNECTION, ORIGIN};
use oxhttp::model::{Body, HeaderValue, Method, Request, StatusCode};

use super::posted::PostedProblem;
use crate::base::model::Size;
use crate::base::{ErrorKind, Text, clip, decode, say};

const LARGEST_BODY: Size = Size::mib(16);
/// A refused body up to this size is still read, because closing a socket with unread bytes can
/// lose the reply.
const LARGEST_DRAINED_BODY: Size = Size::kib(64);
const EXTENSION_SCHEMES: [&str; 2] = ["chrome-extension://", "moz-extension://"];

/// Why a request was not carried out.
pub struct Refusal {
    pub status: StatusCode,
    pub reason: Text,
}

impl Refusal {
    pub fn new(status: StatusCode, reason: Text) -> Self {
        Self { status, reason }
    }
}

pub fn read_problem(request: &mut Request<Body>) -> Result<PostedProblem, Refusal> {
    check_origin(request)?;
    if request.method() != Method::POST {
        return Err(Refusal::new(
            StatusCode::METHOD_NOT_ALLOWED,
            say::listen_only_post(),
        ));
    }
    let body = read_body(request.body_mut())?;
    PostedProblem::parse(&body).map_err(|reason| Refusal::new(StatusCode::BAD_REQUEST, reason))
}

/// Refuses web pages. Any page can make a browser post here, but none can hide or forge its origin.
fn check_origin(request: &Request<Body>) -> Result<(), Refusal> {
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

fn read_body(body: &mut Body) -> Result<Vec<u8>, Refusal> {
    if body.len().is_some_and(|length| length > LARGEST_BODY.0) {
        return Err(Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            say::too_large(LARGEST_BODY),
        ));
    }
    decode::read_within(body, LARGEST_BODY).map_err(|reason| {
        let status = if reason.kind() == ErrorKind::TooLarge {
            StatusCode::PAYLOAD_TOO_LARGE
        } else {
            StatusCode::BAD_REQUEST
        };
        Refusal::new(status, reason)
    })
}

/// Makes oxhttp close the connection after the reply, without reading the rest of a large body.
pub fn close_after_reply(request: &mut Request<Body>) {
    let length = request.body().len();
    if length.is_none_or(|length| length > LARGEST_DRAINED_BODY.0) {
        *request.body_mut() = Body::empty();
    }
    request
        .headers_mut()
        .insert(CONNECTION, HeaderValue::from_static("close"));
}
