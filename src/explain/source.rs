//! Habits in a source that this judge, or others, will not take.

use super::hints::compiler;
use crate::base::model::Hint;
use crate::base::{Locale, Text, clip, say};
use crate::build::SourceInfo;
use crate::source::language::standard::{self, Remedy};

const LONGEST_WARNINGS: usize = 4000;

/// Notes on a source. `compiler` is what the compiler said, if the source did not compile.
pub fn notes(info: &SourceInfo, compiler: Option<&Text>) -> Vec<Text> {
    let mut notes = Vec::new();
    if let Some(compiler) = compiler {
        notes.extend(compile_error_notes(info, compiler.get(Locale::En)));
    }
    if pauses(info) {
        notes.push(say::system_pause());
    }
    notes.extend(class_note(info));
    notes.extend(warnings_note(info));
    notes
}

/// The compiler's warnings, where they were asked for.
pub fn warnings_note(info: &SourceInfo) -> Option<Text> {
    let warnings = || Text::verbatim(clip(info.warnings.trim_end(), LONGEST_WARNINGS));
    (info.shows_warnings).then(|| Text::join([say::compiler_warns(), warnings()], "\n"))
}

fn compile_error_notes(info: &SourceInfo, complaint: &str) -> Vec<Text> {
    let mut notes = compiler::notes(info, complaint);
    notes.extend(standard_note(info, complaint));
    if complaint.contains("Permission denied") {
        notes.push(say::refused_by_confinement());
    } else if info.names_outside_file {
        notes.push(say::names_outside_file());
    }
    notes
}

fn pauses(info: &SourceInfo) -> bool {
    let squeezed = || {
        info.without_comments()
            .replace([' ', '\t'], "")
            .to_lowercase()
    };
    info.text.contains("system") && squeezed().contains("system(\"pause")
}

/// A note for a source that needs a newer standard than it was compiled with.
fn standard_note(info: &SourceInfo, complaint: &str) -> Option<Text> {
    let (feature, remedy) = standard::missing_feature(info.language.as_ref()?, complaint)?;
    let advice = match remedy {
        Remedy::Flag(flag) => say::needs_flag(&feature.name, flag),
        Remedy::NewerCompiler => say::compiler_too_old(&feature.name),
    };
    let other_way = feature.instead.as_ref().map(say::line_does_as_well);
    Some(Text::join([advice].into_iter().chain(other_way), " "))
}

/// Only Java has a class whose name other judges care about.
fn class_note(info: &SourceInfo) -> Option<Text> {
    let class = info.class.as_ref()?;
    let is_java = info.language.as_ref()?.sources.class_files;
    (is_java && class != "Main").then(|| say::class_not_main(class))
}

/// A note for a failed solution whose source could not be compiled as it was saved.
pub fn encoding_note(info: &SourceInfo) -> Option<Text> {
    let (file, line) = info.replaced_bytes.as_ref()?;
    Some(say::source_not_utf8(file, line))
}

/// A compile error between its hints and the notes on it, for a command that has no report.
pub fn with_notes(info: &SourceInfo, reason: Text) -> Text {
    let hints = compiler::of_errors(info, reason.get(Locale::En));
    let mut notes = notes(info, Some(&reason));
    notes.retain(|note| hints.iter().all(|hint| hint.text != *note));
    let lines = hints
        .iter()
        .map(hint_line)
        .chain([reason])
        .chain(notes)
        .chain(info.remarks.clone());
    Text::join(lines, "\n")
}

fn hint_line(hint: &Hint) -> Text {
    let sentence = match &hint.place {
        Some(place) => say::hint_at(&place.file, place.line, &hint.text),
        None => hint.text.clone(),
    };
    Text::join([say::label_hint(), sentence], " ")
}
