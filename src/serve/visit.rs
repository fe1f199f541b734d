//! One request, once it is known who makes it and what it carries.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{Form, FromRequest, Multipart, Request};
use axum::http::header::{ACCEPT_LANGUAGE, CONTENT_TYPE, COOKIE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use chrono::{DateTime, Local, NaiveDateTime, SubsecRound, Utc};

use super::codes;
use super::course::Course;
use super::http::Refusal;
use super::state::State;
use super::store::Person;
use super::throttle::Act;
use crate::base::model::Run;
use crate::base::{ErrorKind, Locale, Text, say};
use crate::course::attempts::{Archive, Attempt};

pub type Reply = Result<Response, Refusal>;

pub const LOCALE_COOKIE: &str = "juiz-locale";

pub struct Visit {
    pub state: Arc<State>,
    pub course: Arc<Course>,
    pub address: IpAddr,
    pub person: Option<Person>,
    pub locale: Locale,
    pub parts: Parts,
    /// The parts of the path that vary, the query's values and a form's fields.
    pub fields: HashMap<String, Field>,
    pub body: Bytes,
    /// When the whole request had come.
    pub time: DateTime<Utc>,
}

#[derive(Default)]
pub struct Field {
    pub bytes: Bytes,
    pub file_name: Option<String>,
}

impl From<String> for Field {
    fn from(text: String) -> Self {
        Self {
            bytes: text.into(),
            file_name: None,
        }
    }
}

impl From<Text> for Refusal {
    fn from(reason: Text) -> Self {
        match reason.kind() {
            ErrorKind::NoSpace => Self::new(
                StatusCode::INSUFFICIENT_STORAGE,
                say::servers_disk_is_full(),
            ),
            _ => Self::new(StatusCode::INTERNAL_SERVER_ERROR, reason),
        }
    }
}

pub fn not_found() -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, say::no_such_page())
}

pub fn header(headers: &HeaderMap, name: impl axum::http::header::AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let pairs = headers
        .get_all(COOKIE)
        .iter()
        .flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
    pairs
        .flat_map(str::from_utf8)
        .find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
}

/// The language that was chosen on a page, or else the first of the two that the browser names.
pub fn locale(headers: &HeaderMap) -> Option<Locale> {
    let named = header(headers, ACCEPT_LANGUAGE)
        .into_iter()
        .flat_map(|list| list.split(','));
    let mut wanted = cookie(headers, LOCALE_COOKIE).into_iter().chain(named);
    wanted.find_map(|tag| {
        [Locale::En, Locale::Pt]
            .into_iter()
            .find(|it| tag.trim().starts_with(it.code()))
    })
}

impl Visit {
    pub async fn read_form(&mut self) -> Result<(), Refusal> {
        let mut request = Request::new(Body::from(self.body.clone()));
        (*request.method_mut(), *request.headers_mut()) =
            (self.parts.method.clone(), self.parts.headers.clone());
        let unreadable = || Refusal::bad_request(say::bad_request());
        if header(request.headers(), CONTENT_TYPE)
            .is_some_and(|kind| kind.starts_with("multipart/"))
        {
            let mut form = Multipart::from_request(request, &())
                .await
                .map_err(|_| unreadable())?;
            while let Some(part) = form.next_field().await.map_err(|_| unreadable())? {
                let (name, file_name) = (
                    part.name().unwrap_or_default().to_owned(),
                    part.file_name().map(str::to_owned),
                );
                let bytes = part.bytes().await.map_err(|_| unreadable())?;
                self.fields
                    .entry(name)
                    .or_insert(Field { bytes, file_name });
            }
        } else if !self.body.is_empty() {
            let Form::<Vec<(String, String)>>(pairs) = Form::from_request(request, &())
                .await
                .map_err(|_| unreadable())?;
            self.add_fields(pairs);
        }
        Ok(())
    }

    /// The first to have a name keeps it, so a form cannot change what the path says.
    pub fn add_fields(&mut self, pairs: Vec<(String, String)>) {
        for (name, text) in pairs {
            self.fields.entry(name).or_insert(text.into());
        }
    }

    /// A browser sends each line break of a form as CRLF.
    pub fn text(&self, name: &str) -> String {
        let bytes = self.fields.get(name).map_or(&[][..], |field| &field.bytes);
        String::from_utf8_lossy(bytes).replace("\r\n", "\n")
    }

    pub fn number(&self, name: &str) -> Result<i64, Refusal> {
        self.text(name).parse().map_err(|_| not_found())
    }

    /// The local time, to the second, as an attempt has it.
    pub fn now(&self) -> NaiveDateTime {
        self.time
            .trunc_subsecs(0)
            .with_timezone(&Local)
            .naive_local()
    }

    pub fn person(&self) -> Result<&Person, Refusal> {
        self.person
            .as_ref()
            .ok_or_else(|| Refusal::new(StatusCode::UNAUTHORIZED, say::wrong_code()))
    }

    pub fn is_teacher(&self) -> bool {
        self.person.as_ref().is_some_and(|it| it.is_teacher)
    }

    /// The person who has a code. Wrong codes are throttled.
    pub fn owner_of(&self, typed: &str) -> Result<Person, Refusal> {
        let code = codes::as_stored(typed);
        let aimed_at = codes::prefix(&code)
            .map_or(Ok(Vec::new()), |it| self.state.store.people_with_prefix(it))?;
        let guess = Act::Guess(self.address, aimed_at.first().map(|it| it.id));
        self.state.throttle.check(&guess)?;
        // Digests are compared in constant time.
        let digest = blake3::hash(code.as_bytes());
        if let Some(owner) = aimed_at
            .iter()
            .find(|it| blake3::hash(it.code.as_bytes()) == digest)
        {
            return Ok(owner.clone());
        }
        // The answer is the same whether or not the guess was aimed at somebody.
        if !aimed_at.is_empty() {
            self.state.throttle.count(guess)?;
        }
        self.state.throttle.count(Act::Guess(self.address, None))?;
        Err(Refusal::new(StatusCode::UNAUTHORIZED, say::wrong_code()))
    }

    /// Before the assignment opens, only the teacher learns which problems it has.
    pub fn sees_problems(&self) -> bool {
        self.is_teacher() || self.course.sitting.has_opened(self.now())
    }

    /// The position of the problem that the path names.
    pub fn problem(&self) -> Result<usize, Refusal> {
        if !self.sees_problems() {
            return Err(Refusal::new(StatusCode::FORBIDDEN, say::not_open_yet()));
        }
        self.course
            .position(&self.text("problem"))
            .ok_or_else(not_found)
    }

    /// The attempt that the path names. Somebody else's is as one that does not exist.
    pub fn attempt(&self) -> Result<Attempt, Refusal> {
        let person = self.person()?;
        let attempt = self.state.store.attempt(self.number("id")?)?;
        let may_see =
            |it: &Attempt| person.is_teacher || it.student == person.id && self.sees_problems();
        attempt.filter(may_see).ok_or_else(not_found)
    }

    /// An attempt's run as this reader may see it, once there is one.
    pub fn run_of(&self, attempt: &Attempt) -> Result<Option<Run>, Refusal> {
        let run = attempt
            .outcome
            .map(|_| self.state.store.run(attempt.id))
            .transpose()?;
        Ok(run.map(|run| match self.is_teacher() {
            true => Run {
                marking: None,
                ..run
            },
            false => self.course.sitting.reveal.of(&run),
        }))
    }
}
