//! Habits in a source that this judge, or others, will not take.

use crate::build::SourceInfo;
use crate::words::{Locale, Text, say};

/// Notes on a source. `compiler` is what the compiler said, if the source did not compile.
pub fn notes(info: &SourceInfo, compiler: Option<&Text>) -> Vec<Text> {
    let complaint = compiler.map_or("", |words| words.get(Locale::En));
    let mut notes = Vec::new();
    for header in ["conio.h", "windows.h"] {
        let lacks = |line: &str| {
            line.to_lowercase().contains(header)
                && (line.contains("No such file") || line.contains("not found"))
        };
        notes.extend(
            complaint
                .lines()
                .any(lacks)
                .then(|| say::windows_header(header)),
        );
    }
    let squeezed = |line: &str| {
        line.split("//")
            .next()
            .unwrap_or("")
            .replace([' ', '\t'], "")
            .to_lowercase()
    };
    if info
        .text
        .lines()
        .any(|line| line.contains("system") && squeezed(line).contains("system(\"pause"))
    {
        notes.push(say::system_pause());
    }
    if complaint.contains("Missing parentheses in call to")
        || complaint.contains("multiple exception types must be")
    {
        notes.push(say::python_2());
    }
    if complaint.contains("Permission denied") {
        notes.push(say::refused_by_confinement());
    } else if info.names_outside_file && compiler.is_some() {
        notes.push(say::names_outside_file());
    }
    notes.extend(
        info.class
            .as_ref()
            .filter(|class| *class != "Main")
            .map(say::class_not_main),
    );
    notes
}

/// A note for a failed solution whose source could not be compiled as it was saved.
pub fn encoding_note(info: &SourceInfo) -> Option<Text> {
    let (file, line) = info.replaced_bytes.as_ref()?;
    Some(say::source_not_utf8(file, line))
}

/// A compile error followed by the notes on it, for a command that has no report.
pub fn with_notes(info: &SourceInfo, reason: Text) -> Text {
    let notes = notes(info, Some(&reason));
    Text::join([reason].into_iter().chain(notes), "\n")
}
