//! A program that did not end well: its limit, signal, exit status or exception in plain words.

use regex_lite::Regex;
use signal_hook::consts::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGXFSZ};

use crate::base::model::{Cause, Limits, SourcePlace, Verdict, seconds};
use crate::base::{Text, clip, say};
use crate::build::SourceInfo;
use crate::run::fault::SOLUTION_DISK;
use crate::run::sandbox::{Bounds, End, Outcome, Stop};

/// What is known of the output of a program that did not end well.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    WouldHavePassed,
    NotKnownToPass,
}

/// The cause and the sentence for a verdict that a program got for how it ended.
pub fn failure(
    verdict: Verdict,
    outcome: &Outcome,
    limits: &Limits,
    info: &SourceInfo,
    output: Output,
) -> (Cause, Text) {
    match (verdict, outcome.end) {
        (Verdict::Mle, _) => (Cause::MemoryLimit, say::too_much_memory(limits.memory)),
        (Verdict::Ole, _) => (
            Cause::OutputLimit,
            say::too_much_output(limits.output_for(0)),
        ),
        (Verdict::Tle, End::Stopped(Stop::Wall)) if outcome.cpu <= limits.time => (
            Cause::WallLimit,
            say::waited_too_long(seconds(limits.wall())),
        ),
        (Verdict::Tle, _) => (Cause::CpuLimit, say::too_slow(seconds(limits.time))),
        _ => run_time_error(outcome, info, output),
    }
}

fn run_time_error(outcome: &Outcome, info: &SourceInfo, output: Output) -> (Cause, Text) {
    let stderr = info.with_original_names(&outcome.stderr);
    let ended = || say::it_ended(ending(outcome.end));
    match (outcome.end, exception(info, &stderr)) {
        (End::Signalled(signal), thrown) => {
            let sentence = match thrown {
                Some(thrown) => uncaught(&thrown, info, &stderr),
                None => ended().then(signal_hint(signal)),
            };
            (Cause::Signal(signal), sentence)
        }
        (_, Some(thrown)) => (
            Cause::Exception(kind_of(&thrown).into()),
            uncaught(&thrown, info, &stderr),
        ),
        (End::Exited(status), None) if output == Output::WouldHavePassed => (
            Cause::WrongStatus,
            say::right_but_status(status).then(exit_hint(info)),
        ),
        (End::Exited(status), None) => (Cause::Exited(status), ended()),
        (End::Stopped(Stop::Disk), None) => (Cause::DiskLimit, ended()),
        (End::Stopped(Stop::Tasks), None) => (Cause::TaskLimit, ended()),
        (End::Stopped(_), None) => (Cause::MemoryLimit, ended()),
    }
}

/// The type of an exception, without its message.
fn kind_of(thrown: &str) -> &str {
    let mut words = thrown.split([':', ' ']);
    words
        .find(|word| *word != "std" && !word.is_empty())
        .unwrap_or_default()
}

/// The uncaught exception that a program's stderr tells of, with its place.
pub fn exception_sentence(info: &SourceInfo, stderr: &str) -> Option<Text> {
    exception(info, stderr).map(|thrown| uncaught(&thrown, info, stderr))
}

fn uncaught(thrown: &str, info: &SourceInfo, stderr: &str) -> Text {
    let sentence = match location(info, stderr) {
        Some((file, line)) => say::exception_at(thrown, file, line),
        None => say::exception(thrown),
    };
    let kind = kind_of(thrown);
    if kind == "NameError" && (thrown.contains("'raw_input'") || thrown.contains("'xrange'")) {
        sentence.then(say::python_2())
    } else if kind == "EOFError" || kind.ends_with("NoSuchElementException") {
        sentence.then(say::read_past_end())
    } else {
        sentence
    }
}

/// How a program ended, as the end of a sentence about it.
pub fn ending(end: End) -> Text {
    match end {
        End::Exited(status) => say::exited_with(status),
        End::Signalled(SIGSEGV) => say::segmentation_fault(),
        End::Signalled(SIGFPE) => say::arithmetic_fault(),
        End::Signalled(SIGABRT) => say::aborted(),
        End::Signalled(SIGXFSZ) | End::Stopped(Stop::Disk) => {
            say::wrote_too_much(SOLUTION_DISK, Bounds::FILES)
        }
        End::Signalled(signal) => say::killed_by(
            signal_hook::low_level::signal_name(signal).map_or(signal.to_string(), str::to_owned),
        ),
        End::Stopped(Stop::Tasks) => say::too_many_tasks(Bounds::TASKS),
        End::Stopped(Stop::Memory) => say::ran_out_of_memory(),
        End::Stopped(Stop::Output) => say::printed_too_much(),
        End::Stopped(Stop::Cpu | Stop::Wall | Stop::Asked) => say::ran_out_of_time(),
    }
}

fn signal_hint(signal: i32) -> Option<Text> {
    match signal {
        SIGSEGV | SIGBUS => Some(say::segmentation_hint()),
        SIGILL | SIGTRAP => Some(say::trap_hint()),
        _ => None,
    }
}

fn exit_hint(info: &SourceInfo) -> Option<Text> {
    let is_c = info
        .language
        .as_ref()
        .is_some_and(|language| language.name == "c");
    (is_c
        && info
            .code_only()
            .split_whitespace()
            .collect::<String>()
            .contains("voidmain("))
    .then(say::void_main)
}

/// The uncaught exception that `stderr` tells of.
pub fn exception(info: &SourceInfo, stderr: &str) -> Option<String> {
    let captures = info
        .language
        .as_ref()?
        .errors
        .exception
        .get()?
        .captures(stderr)?;
    Some(clip(captures.get(1)?.as_str().trim(), 160))
}

/// The line of the main file at which an uncaught exception was thrown.
pub fn exception_place(info: &SourceInfo, stderr: &[u8]) -> Option<Box<SourcePlace>> {
    let stderr = info.with_original_names(stderr);
    exception(info, &stderr)?;
    in_main_file(info, &location(info, &stderr)?)
}

/// A place that a program named, if the main file has it. A program can print any number.
pub fn in_main_file(
    info: &SourceInfo,
    (file, line): &(String, String),
) -> Option<Box<SourcePlace>> {
    let line = line.parse().ok()?;
    let exists = *file == info.main_name() && (1..=info.text.lines().count()).contains(&line);
    exists.then(|| {
        Box::new(SourcePlace {
            file: file.clone(),
            line,
        })
    })
}

/// The innermost line of the user's own files in a stack trace.
fn location(info: &SourceInfo, stderr: &str) -> Option<(String, String)> {
    let language = info.language.as_ref()?;
    let mut places = own_places(info, language.errors.location.get()?, stderr);
    if language.errors.innermost_last {
        places.last()
    } else {
        places.next()
    }
}

pub(super) fn own_places(
    info: &SourceInfo,
    pattern: &Regex,
    text: &str,
) -> impl Iterator<Item = (String, String)> {
    pattern.captures_iter(text).filter_map(|captures| {
        // A pattern names its groups where the line comes before the file.
        let file = captures.name("file").or(captures.get(1))?.as_str().trim();
        let line = captures.name("line").or(captures.get(2))?.as_str();
        let is_it = |name: &str| {
            file.strip_suffix(name)
                .is_some_and(|before| before.is_empty() || before.ends_with(['/', ' ']))
        };
        let own = info
            .names
            .iter()
            .find(|name| is_it(&name.original) && !file.starts_with('/'))?;
        Some((own.original.clone(), line.to_owned()))
    })
}
