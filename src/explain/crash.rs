//! A program that did not end well: its limit, signal, exit status or exception in plain words.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::language::{Listing, Program};
use crate::model::{Limits, Verdict, seconds};
use crate::sandbox::{Bounds, End, Outcome, Stop};
use crate::words::{Text, clip, say};

const SIGNAL: &str = "signal";

/// Whether a cause is one that the sanitizers may know more about.
pub fn is_crash(cause: &str) -> bool {
    cause.starts_with(SIGNAL)
}

/// The cause and the sentence for a verdict that an outcome got by itself. `right` says that the
/// output would have passed.
pub fn failure(
    verdict: Verdict,
    outcome: &Outcome,
    limits: &Limits,
    listing: &Listing,
    right: bool,
) -> (String, Text) {
    let stderr = listing.translate(&outcome.stderr);
    let thrown = exception(listing, &stderr).filter(|_| verdict == Verdict::Re);
    let (cause, sentence) = match (verdict, outcome.end) {
        (Verdict::Mle, _) => ("memory".into(), say::too_much_memory(limits.memory)),
        (Verdict::Ole, _) => ("output".into(), say::too_much_output(limits.output_for(0))),
        (Verdict::Tle, End::Stopped(Stop::Wall)) if outcome.cpu <= limits.time => {
            ("wall".into(), say::waited_too_long(seconds(limits.wall())))
        }
        (Verdict::Tle, _) => ("cpu".into(), say::too_slow(seconds(limits.time))),
        (_, End::Signalled(signal)) => (
            format!("{SIGNAL} {signal}"),
            say::it_ended(ending(outcome.end)).then(signal_hint(signal)),
        ),
        (_, End::Exited(status)) if right && thrown.is_none() => (
            "exit".into(),
            say::right_but_status(status).then(exit_hint(listing)),
        ),
        (_, end) => (
            format!("{end:?}").to_lowercase(),
            say::it_ended(ending(end)),
        ),
    };
    let Some(thrown) = thrown else {
        return (cause, sentence);
    };
    let kind = thrown
        .split([':', ' '])
        .find(|word| *word != "std" && !word.is_empty())
        .unwrap_or_default();
    let sentence = match location(listing, &stderr) {
        Some((file, line)) => say::exception_at(&thrown, file, line),
        None => say::exception(&thrown),
    };
    let old_python = ["'raw_input'", "'xrange'"]
        .iter()
        .any(|name| kind == "NameError" && thrown.contains(name));
    let hint = old_python.then(say::python_2).or((kind == "EOFError"
        || kind.ends_with("NoSuchElementException"))
    .then(say::read_past_end));
    (
        if is_crash(&cause) {
            cause
        } else {
            format!("exception {kind}")
        },
        sentence.then(hint),
    )
}

/// How a program ended, as the end of a sentence about it.
pub fn ending(end: End) -> Text {
    match end {
        End::Exited(status) => say::exited_with(status),
        End::Signalled(libc::SIGSEGV) => say::segmentation_fault(),
        End::Signalled(libc::SIGFPE) => say::arithmetic_fault(),
        End::Signalled(libc::SIGABRT) => say::aborted(),
        End::Signalled(libc::SIGXFSZ) | End::Stopped(Stop::Disk) => {
            say::wrote_too_much(Program::DISK, Bounds::FILES)
        }
        End::Signalled(signal) => say::killed_by(
            signal_hook::low_level::signal_name(signal).map_or(signal.to_string(), str::to_owned),
        ),
        End::Stopped(Stop::Tasks) => say::too_many_tasks(Program::TASKS),
        End::Stopped(Stop::Memory) => say::ran_out_of_memory(),
        End::Stopped(Stop::Output) => say::printed_too_much(),
        End::Stopped(Stop::Cpu | Stop::Wall | Stop::Asked) => say::ran_out_of_time(),
    }
}

fn signal_hint(signal: i32) -> Option<Text> {
    match signal {
        libc::SIGSEGV | libc::SIGBUS => Some(say::segmentation_hint()),
        libc::SIGILL | libc::SIGTRAP => Some(say::trap_hint()),
        _ => None,
    }
}

fn exit_hint(listing: &Listing) -> Option<Text> {
    let is_c = listing
        .language
        .as_ref()
        .is_some_and(|language| language.name == "c");
    (is_c
        && listing
            .text
            .split_whitespace()
            .collect::<String>()
            .contains("voidmain("))
    .then(say::void_main)
}

/// The uncaught exception that `stderr` tells of.
pub fn exception(listing: &Listing, stderr: &str) -> Option<String> {
    let captures = listing
        .language
        .as_ref()?
        .exception
        .get()?
        .captures(stderr)?;
    Some(clip(captures.get(1)?.as_str().trim(), 160))
}

/// The innermost line of the user's own files in a stack trace.
fn location(listing: &Listing, stderr: &str) -> Option<(String, String)> {
    let language = listing.language.as_ref()?;
    let mut places = own_places(listing, language.location.get()?, stderr);
    if language.innermost_last {
        places.last()
    } else {
        places.next()
    }
}

fn own_places(
    listing: &Listing,
    pattern: &Regex,
    text: &str,
) -> impl Iterator<Item = (String, String)> {
    pattern.captures_iter(text).filter_map(|captures| {
        let file = captures.get(1)?.as_str().trim();
        let is_it = |name: &str| {
            file.strip_suffix(name)
                .is_some_and(|before| before.is_empty() || before.ends_with(['/', ' ']))
        };
        let own = listing
            .names
            .iter()
            .find(|(_, name)| is_it(name) && !file.starts_with('/'))?;
        Some((own.1.clone(), captures.get(2)?.as_str().to_owned()))
    })
}

/// What the sanitizers found, and on which line.
pub fn sanitizer(listing: &Listing, stderr: &[u8]) -> Option<Text> {
    static FOUND: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"runtime error: ([^\n]+)|AddressSanitizer: (?:attempting )?([\w-]+)",
            r"([^\n]+?):(\d+)",
        ]
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let stderr = listing.translate(stderr);
    let captures = FOUND[0].captures(&stderr)?;
    let found = captures.get(1).or(captures.get(2))?.as_str();
    let (file, line) = own_places(listing, &FOUND[1], &stderr).next()?;
    let what = match found {
        "stack-overflow" => say::stack_overflow(),
        "ABRT" => say::abort_call(),
        "heap-use-after-free" | "double-free" => say::freed_memory(),
        _ if found == "FPE" || found.starts_with("division by zero") => say::division_by_zero(),
        _ if found == "SEGV" || found.contains("null pointer") => say::bad_pointer(),
        _ if found.ends_with("flow") => say::outside_array(),
        _ => Text::verbatim(clip(found, 160)),
    };
    Some(say::sanitizer_found(file, line, what))
}

/// A note for a failure that confinement may have caused.
pub fn refusal(listing: &Listing, stderr: &str) -> Option<Text> {
    static OPENS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?:\bf(?:re)?open|\bopen|ifstream(?:\s+\w+)?|\bFile|FileReader|readFileSync)\s*\(\s*["']([^"'\n]+)["']|\bsocket\s*\("#).expect("the pattern is valid")
    });
    let refused = [
        "Permission denied",
        "PermissionDenied",
        "Operation not permitted",
        "AccessDenied",
        "EACCES",
        "EPERM",
    ];
    if refused.iter().any(|words| stderr.contains(words)) {
        return Some(say::refused_by_confinement());
    }
    // A C program that cannot open its file says nothing, so its source has to.
    let missing = ["No such file", "ENOENT"]
        .iter()
        .any(|words| stderr.contains(words));
    // Under an `#if`, the call may never have been compiled.
    let silent = stderr.trim().is_empty()
        && !listing.text.contains("#if")
        && listing
            .language
            .as_ref()
            .is_some_and(|language| !language.companions.is_empty());
    let lines = listing.text.lines().filter(|line| {
        (missing || silent)
            && (line.contains('"') || line.contains('\'') || line.contains("socket"))
    });
    let code = lines.filter(|line| !line.trim_start().starts_with(['/', '#']));
    let mut named = code
        .filter_map(|line| OPENS.captures(line))
        .map(|captures| captures.get(1).map(|name| name.as_str()));
    named
        .find(|name| !name.is_some_and(|name| name.starts_with("/dev/")))
        .map(|name| match name {
            Some(name) => say::opens_a_file(clip(name, 60)),
            None => say::refused_by_confinement(),
        })
}
