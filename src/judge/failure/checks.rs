//! The check that stopped a program under `--debug`: a sanitizer's, the library's or its own.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::crash::{self, own_places};
use super::sanitizer::{self, PLACE};
use crate::base::model::Cause;
use crate::base::{LazyRegex, Text, clip, regex, say};
use crate::build::SourceInfo;

/// The line in which a sanitizer says what it found. A program's own words may come before it.
static HEADLINE: LazyRegex = LazyRegex::new(
    r"(?::\d+|\)|>): runtime error: ([^\n]+)|==\d+==ERROR: (AddressSanitizer: [^\n]+)",
);
/// What AddressSanitizer prints before its headline.
static BANNER: LazyRegex = LazyRegex::new(r"(AddressSanitizer:DEADLYSIGNAL\s+)?={20,}\s*\z");
/// libstdc++'s debug mode. The words are wrapped over lines, and end at a blank one.
static CONTAINER_CHECK: LazyRegex = LazyRegex::new(
    r"(?:/[^\n:]*:\d+:\s+In function:\n(?:[^\n]+\n)+\s*|/[^\n:]*:\d+:\s+)Error: ((?:[^\n]+\n)+)",
);
/// An assertion within libstdc++ or libc++.
static LIBRARY_ASSERTION: LazyRegex = LazyRegex::new(
    r"/[^\n:]*:\d+: [^\n]*?(?:Assertion '([^\n]+)' failed|assertion [^\n]+? failed: ([^\n]+))",
);
static OWN_ASSERTION: LazyRegex = LazyRegex::new(r"Assertion `([^\n]+)' failed\.\s*\z");
static OVERFLOW: LazyRegex =
    LazyRegex::new(r"^signed integer overflow: (.+) cannot be represented in type '([^']+)'");
static BAD_INDEX: LazyRegex = LazyRegex::new(r"^index (-?\d+) out of bounds for type '([^']+)'");
static BAD_SUBSCRIPT: LazyRegex =
    LazyRegex::new(r"out-of-bounds index (-?\d+), but container only holds (\d+) elements");

/// A `freopen` of stdin or stdout, in a block that only `--debug` compiles.
static LOCAL_FREOPEN: LazyLock<Regex> = LazyLock::new(|| {
    let block = r"^[ \t]*#[ \t]*(?:ifndef\s+ONLINE_JUDGE|ifdef\s+LOCAL|if\s+!\s*defined\W+ONLINE_JUDGE|if\s+defined\W+LOCAL)\b";
    let call = r#"^[^#\n]*\bfreopen\s*\(\s*"([^"\n]+)"[^;\n]*\bstd(?:in|out)\b"#;
    regex(&format!("(?m){block}[^#]*?{call}"))
});

pub struct FailedCheck {
    what: Text,
    /// The innermost of the program's own files and lines that the report names.
    pub place: Option<(String, String)>,
    /// What the program itself wrote to stderr, and then the check's own words in one line.
    pub stderr: String,
}

impl FailedCheck {
    pub fn sentence(&self) -> Text {
        match &self.place {
            Some((file, line)) => say::check_failed_at(file, line, &self.what),
            None => say::check_failed(&self.what),
        }
    }

    /// Cases that stop at the same line fail alike.
    pub fn cause(&self) -> Cause {
        let place = self.place.as_ref();
        Cause::Check(place.map(|(file, line)| format!("{file}:{line}").into()))
    }
}

/// Reads the end of a program's stderr, which already has the user's own file names in it.
pub fn failed(info: &SourceInfo, stderr: &str) -> Option<FailedCheck> {
    let captures = HEADLINE.captures_iter(stderr).last()?;
    let headline = captures.iter().skip(1).flatten().next()?.as_str();
    let start = captures.get(0)?.start();
    let line_start = stderr[..start].rfind('\n').map_or(0, |at| at + 1);
    let place = own_places(info, &PLACE, &stderr[line_start..]).next();
    let before = BANNER.replace(&stderr[..line_start], "");

    let is_abort = ["ABRT", "ILL"]
        .iter()
        .any(|signal| headline.starts_with(&format!("AddressSanitizer: {signal} ")));
    if is_abort && let Some((what, stderr)) = reason_for_abort(info, &before) {
        return Some(FailedCheck {
            what,
            place,
            stderr,
        });
    }
    let what = match in_plain_words(headline) {
        Some(what) => what,
        None => sanitizer::finding(info, &stderr.as_bytes()[line_start..])?.what,
    };
    // Addresses and registers follow, which differ from run to run.
    let said = [" on address", " on unknown address", " on 0x"]
        .iter()
        .fold(headline, |said, rest| {
            said.split(rest).next().unwrap_or(said)
        });
    Some(FailedCheck {
        what,
        place,
        stderr: with_last_line(&before, said),
    })
}

/// Why a program aborted, by what it printed last, and the part of that which is worth showing.
fn reason_for_abort(info: &SourceInfo, printed: &str) -> Option<(Text, String)> {
    let of_library = CONTAINER_CHECK.captures(printed);
    if let Some(found) = of_library.or_else(|| LIBRARY_ASSERTION.captures(printed)) {
        let words = found.iter().skip(1).flatten().next()?.as_str();
        let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
        let what = match BAD_SUBSCRIPT.captures(&words) {
            Some(numbers) => say::index_outside_container(&numbers[1], &numbers[2]),
            None => say::library_check(clip(words.trim_end_matches('.'), 200)),
        };
        let own = &printed[..found.get(0)?.start()];
        return Some((what, with_last_line(own, &words)));
    }
    let what = match OWN_ASSERTION.captures(printed) {
        Some(found) => say::assertion_false(clip(&found[1], 160)),
        None => say::uncaught_there(crash::exception(info, printed)?),
    };
    Some((what, printed.to_owned()))
}

fn with_last_line(text: &str, line: &str) -> String {
    let lines: Vec<_> = text.trim_end().lines().chain([line]).collect();
    lines.join("\n")
}

/// Many templates read and write files unless `ONLINE_JUDGE` is defined, which it now is not.
pub fn local_redirection(info: &SourceInfo) -> Option<Text> {
    let code = info.without_comments();
    let file = LOCAL_FREOPEN.captures(&code)?.get(1)?;
    let line = 1 + code[..file.start()].matches('\n').count();
    Some(say::local_freopen(line, clip(file.as_str(), 60)))
}

fn in_plain_words(headline: &str) -> Option<Text> {
    if let Some(found) = OVERFLOW.captures(headline) {
        return Some(say::signed_overflow(&found[1], &found[2]));
    }
    if let Some(found) = BAD_INDEX.captures(headline) {
        return Some(say::index_outside_array(&found[1], &found[2]));
    }
    let has = |words: &[&str]| words.iter().any(|word| headline.contains(word));
    if has(&["stack-use-after-"]) {
        Some(say::dead_variable())
    } else if has(&["allocation size", "out of memory", "out-of-memory"]) {
        Some(say::allocation_too_large())
    } else if has(&["end of a value-returning function"]) {
        Some(say::no_value_returned())
    } else if has(&["shift exponent"]) {
        Some(say::bad_shift())
    } else if has(&["outside the range of representable values"]) {
        Some(say::bad_conversion())
    } else if has(&["with insufficient space for an object"]) {
        Some(say::outside_array())
    } else {
        None
    }
}
