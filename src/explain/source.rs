//! Habits in a source that this judge, or others, will not take.

use crate::language::Listing;
use crate::words::{Locale, Text, say};

/// `compiler` is its text, if the source did not compile.
pub fn notes(listing: &Listing, compiler: Option<&Text>) -> Vec<Text> {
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
    if listing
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
    } else if listing.reaches_out && compiler.is_some() {
        notes.push(say::names_outside_file());
    }
    notes.extend(
        listing
            .class
            .as_ref()
            .filter(|class| *class != "Main")
            .map(say::class_not_main),
    );
    notes
}
