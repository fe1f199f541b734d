//! Taking in a program, from a page or from a script.

use std::path::Path;
use std::sync::mpsc;

use axum::http::StatusCode;

use super::http::Refusal;
use super::queue::{Trial, Tried, Work};
use super::store::Sent;
use super::throttle::Act;
use super::visit::Visit;
use crate::base::model::Size;
use crate::base::{Text, decode, say};
use crate::source::file::is_binary_executable;
use crate::source::language::Language;

pub const LARGEST_SOURCE: Size = Size::kib(256);
pub const LARGEST_INPUT: Size = Size::kib(256);
const LONGEST_FILE_NAME: usize = 80;
/// So many of one person's programs may wait for the judge.
const MOST_WAITING: usize = 10;
const MOST_TRIALS: usize = 200;
/// With the largest source, this bounds the disk that one student can fill.
const MOST_ATTEMPTS: usize = 1000;

/// A file's own name gives its language. A text with no name has the one that was `chosen`, or
/// else the one that it is plainly in.
pub fn program(
    visit: &Visit,
    file: Option<&str>,
    chosen: &str,
    bytes: Vec<u8>,
) -> Result<Sent, Refusal> {
    if bytes.len() as u64 > LARGEST_SOURCE.0 {
        return Err(Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            say::program_too_large(LARGEST_SOURCE),
        ));
    }
    let text = decode::text(&bytes);
    if text.trim().is_empty() {
        return Err(Refusal::bad_request(say::program_is_empty()));
    }
    let (all, installed) = (&visit.state.languages, &visit.course.languages);
    let file = file.map(plain_name);
    let language = match &file {
        _ if is_binary_executable(&bytes) => {
            return Err(Refusal::bad_request(say::send_the_source()));
        }
        Some(file) => all.of_file(Path::new(file), &text),
        None if chosen.is_empty() => all.of_text(&text),
        None => all.named(chosen).ok(),
    };
    let titles = Vec::from_iter(installed.iter().map(|it| it.title.as_str())).join(", ");
    let language: &Language = match (language, &file) {
        (Some(language), _) if installed.iter().any(|it| it.name == language.name) => language,
        (Some(language), _) => {
            return Err(Refusal::bad_request(say::language_not_served(
                &language.title,
                titles,
            )));
        }
        (None, Some(file)) => {
            return Err(Refusal::bad_request(say::file_of_no_language(file, titles)));
        }
        (None, None) => return Err(Refusal::bad_request(say::choose_the_language())),
    };
    let file = file
        .unwrap_or_else(|| format!("main.{}", language.extension_for(Path::new("main"), &text)));
    Ok(Sent {
        file,
        language: language.name.clone(),
        bytes,
    })
}

/// The last part of a name, with nothing in it that a compiler could take for a path or a flag.
fn plain_name(name: &str) -> String {
    let last = name
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .trim_start_matches(['.', '-']);
    let plain = last.replace(|c: char| !c.is_alphanumeric() && !"._-+".contains(c), "_");
    plain[plain.ceil_char_boundary(plain.len().saturating_sub(LONGEST_FILE_NAME))..]
        .trim_start_matches(['.', '-'])
        .to_owned()
}

fn too_many(reason: Text) -> Refusal {
    Refusal::new(StatusCode::TOO_MANY_REQUESTS, reason)
}

/// Returns the person's id.
fn take_turn(visit: &Visit) -> Result<i64, Refusal> {
    let person = visit.person()?.id;
    if visit.state.queue.waiting(person) >= MOST_WAITING {
        return Err(too_many(say::too_many_waiting(MOST_WAITING)));
    }
    visit.state.throttle.count(Act::Send(person))?;
    Ok(person)
}

pub fn has_closed(visit: &Visit) -> bool {
    let student = visit.person.as_ref().filter(|it| !it.is_teacher);
    student.is_some_and(|it| {
        visit
            .course
            .sitting
            .has_closed(visit.now(), it.extra_minutes)
    })
}

/// Returns the attempt's id, once it is on the disk.
pub fn submit(visit: &Visit, position: usize, sent: &Sent) -> Result<i64, Refusal> {
    if has_closed(visit) {
        return Err(Refusal::new(StatusCode::FORBIDDEN, say::time_is_up()));
    }
    let (person, store) = (take_turn(visit)?, &visit.state.store);
    if store.attempts_by(person)?.len() >= MOST_ATTEMPTS {
        return Err(too_many(say::too_many_attempts(MOST_ATTEMPTS)));
    }
    let id = store.add_attempt(person, visit.course.names()[position], visit.time, sent)?;
    visit.state.queue.add(person, Work::Judge(id));
    Ok(id)
}

/// Waits until the program has run on an input of the sender's own.
pub fn try_out(
    visit: &Visit,
    position: usize,
    sent: Sent,
    mut input: String,
) -> Result<Tried, Refusal> {
    if input.len() as u64 > LARGEST_INPUT.0 {
        return Err(Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            say::input_too_large(LARGEST_INPUT),
        ));
    }
    if !input.is_empty() && !input.ends_with('\n') {
        input.push('\n');
    }
    // Whoever waits for a trial holds one of the server's threads.
    match visit.state.queue.trials_waiting() {
        people if people.contains(&visit.person()?.id) => {
            return Err(too_many(say::trial_is_waiting()));
        }
        people if people.len() >= MOST_TRIALS => return Err(too_many(say::judge_is_busy())),
        _ => {}
    }
    let (reply, tried) = mpsc::channel();
    let problem = visit.course.names()[position].to_owned();
    let trial = Trial {
        problem,
        source: sent.into(),
        input: input.into(),
        reply,
    };
    visit
        .state
        .queue
        .add(take_turn(visit)?, Work::Try(trial.into()));
    Ok(tried.recv().map_err(|_| say::interrupted())??)
}

#[cfg(test)]
mod tests {
    use super::plain_name;

    #[test]
    fn a_name_is_no_path_and_no_flag() {
        for (given, kept) in [
            ("C:\\Área\\exercício 1.c", "exercício_1.c"),
            ("../../-o$(x).py", "o__x_.py"),
            ("@a.java", "_a.java"),
        ] {
            assert_eq!(plain_name(given), kept);
        }
        assert!(plain_name(&format!("{}.c", "é".repeat(500))).len() <= 80);
    }
}
