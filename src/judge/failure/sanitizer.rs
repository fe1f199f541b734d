//! What the sanitizers found, and on which line.

use super::crash::own_places;
use crate::base::{LazyRegex, Text, clip, say};
use crate::build::SourceInfo;

static REPORT: LazyRegex = LazyRegex::new(
    r"runtime error: ([^\n]+)|ERROR: AddressSanitizer: (?:attempting )?([\w-]+)|ERROR: LeakSanitizer: (detected)",
);
pub(super) static PLACE: LazyRegex = LazyRegex::new(r"([^\n]+?):(\d+)");

pub struct Finding {
    pub what: Text,
    /// The innermost of the program's own files and lines that the report names.
    pub place: Option<(String, String)>,
    /// Whether the sanitizers themselves may be the cause, since they need more stack and memory.
    pub may_be_their_doing: bool,
}

pub fn finding(info: &SourceInfo, stderr: &[u8]) -> Option<Finding> {
    let stderr = info.with_original_names(stderr);
    let captures = REPORT.captures(&stderr)?;
    let found = captures.iter().skip(1).flatten().next()?;
    let line_start = stderr[..found.start()].rfind('\n').map_or(0, |at| at + 1);
    let kind = found.as_str();
    let what = match kind {
        "detected" => say::memory_leak(),
        "stack-overflow" => say::stack_overflow(),
        "ABRT" => say::abort_call(),
        "alloc-dealloc-mismatch" | "new-delete-type-mismatch" => say::freed_the_wrong_way(),
        "heap-use-after-free" | "double-free" => say::freed_memory(),
        _ if kind == "FPE" || kind.starts_with("division by zero") => say::division_by_zero(),
        _ if kind == "SEGV" || kind.contains("null pointer") => say::bad_pointer(),
        _ if kind.ends_with("flow") => say::outside_array(),
        _ => Text::verbatim(clip(kind, 160)),
    };
    Some(Finding {
        what,
        place: own_places(info, &PLACE, &stderr[line_start..]).next(),
        may_be_their_doing: ["stack-overflow", "out", "allocator", "failed", "requested"]
            .contains(&kind),
    })
}

/// The line in which a sanitizer says that it could not do its work, if there is one.
pub fn own_failure(stderr: &[u8]) -> Option<String> {
    let complaints = [
        "LeakSanitizer has encountered a fatal error",
        "Shadow memory range interleaves",
        "ReserveShadowMemoryRange failed",
        "error while loading shared libraries",
    ];
    let stderr = String::from_utf8_lossy(stderr);
    let line = stderr
        .lines()
        .find(|line| complaints.iter().any(|words| line.contains(words)))?;
    Some(clip(line, 200))
}
