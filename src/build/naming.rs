//! The names under which files are compiled. A file's own name never decides whether it compiles.

use super::imports::Sources;
use super::java;
use super::source_file::SourceFile;
use crate::base::files::{name_of, stem_of};
use crate::source::language::Language;

/// The name for file number `position` of `sources`, of which the main file is the first.
pub fn compiled_name(language: &Language, sources: &Sources, position: usize) -> String {
    let file = &sources.files[position];
    let is_main = position == 0;
    if let Some(name) = class_file_name(language, file) {
        return name;
    }
    // Whatever names a file must still find it.
    if !is_main && (sources.named.contains(&file.path) || !is_given_to_compiler(language, file)) {
        return name_of(&file.path);
    }
    let stem = stem_of(&file.path);
    let extension = extension(language, file);
    let must_keep_stem = sources.named.contains(&file.path) || sources.keeps_names;
    if language.sources.class_files {
        let is_identifier = stem.starts_with(char::is_alphabetic)
            && stem.chars().all(|c| c.is_alphanumeric() || c == '_');
        match position {
            _ if is_identifier => format!("{stem}.{extension}"),
            0 => format!("Main.{extension}"),
            _ => format!("Source{position}.{extension}"),
        }
    } else if must_keep_stem || (is_plain(&stem) && !(is_main && names_are_modules(language))) {
        format!("{stem}.{extension}")
    } else {
        format!("source_file_{position}.{extension}")
    }
}

fn is_given_to_compiler(language: &Language, file: &SourceFile) -> bool {
    !language.sources.script
        && language.is_source(&file.path)
        && language
            .commands
            .compile
            .iter()
            .any(|word| word == "{sources}")
}

/// Java demands that a file be named after its public class.
fn class_file_name(language: &Language, file: &SourceFile) -> Option<String> {
    if !language.sources.class_files || !file.is_code {
        return None;
    }
    let class = java::public_class(&file.text)?;
    Some(format!("{class}.{}", language.sources.extensions[0]))
}

fn extension(language: &Language, file: &SourceFile) -> String {
    let rules = &language.sources;
    let own = file.path.extension().unwrap_or_default();
    let known = rules.extensions.iter().find(|known| own == known.as_str());
    let mut by_text = rules.extension_by_text.iter();
    match by_text.find(|(_, pattern)| pattern.is_match(&file.text)) {
        Some((extension, _)) => extension.clone(),
        None => known.unwrap_or(&rules.extensions[0]).clone(),
    }
}

/// Compilers take some names for options, and Go passes over `_a.go` and `a_test.go`.
fn is_plain(stem: &str) -> bool {
    stem.starts_with(|c: char| c.is_ascii_alphanumeric())
        && stem
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
        && !stem.ends_with("_test")
}

/// In such a language a main file called `random.py` or `math.pas` would hide the library's module.
fn names_are_modules(language: &Language) -> bool {
    let mut templates = language.sources.import_paths.iter();
    templates.any(|template| template.contains("{.}"))
}
