//! The names under which files are compiled. A file's own name never decides whether it compiles.

use super::java;
use crate::base::files::{name_of, stem_of};
use crate::source::file::SourceFile;
use crate::source::language::Language;
use crate::source::lexer::{self, Token};
use crate::source::program::{Certainty, Member};

/// The name for a program's file number `position`. The main file is the first.
pub fn compiled_name(
    language: &Language,
    member: &Member,
    position: usize,
    keeps_names: bool,
) -> String {
    let file = &member.file;
    let is_main = position == 0;
    let is_named = member.named > Certainty::No;
    if let Some(name) = class_file_name(language, file) {
        return name;
    }
    let is_given_to_compiler = !language.sources.script
        && language.is_source(&file.path)
        && language.compiles_all_sources();
    // Whatever names a file must still find it.
    if !is_main && (is_named || !is_given_to_compiler) {
        return name_of(&file.path);
    }
    let stem = stem_of(&file.path);
    let extension = language.extension_for(&file.path, &file.text);
    let must_keep_stem = is_named || keeps_names;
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

/// The name in the `module` line with which a source starts, or else `Main`.
pub fn module_name(language: &Language, text: &str) -> String {
    let tokens = lexer::tokens(text, language.syntax());
    let mut parts = Vec::new();
    for pair in tokens.chunks(2) {
        match (pair, parts.is_empty()) {
            ([Token::Word("module"), Token::Word(part)], true)
            | ([Token::Symbol('.'), Token::Word(part)], false) => parts.push(*part),
            _ => break,
        }
    }
    if parts.is_empty() {
        "Main".to_owned()
    } else {
        parts.join(".")
    }
}

/// Java demands that a file be named after its public class.
fn class_file_name(language: &Language, file: &SourceFile) -> Option<String> {
    if !language.sources.class_files || !file.is_code {
        return None;
    }
    let class = java::public_class(&file.text)?;
    Some(format!("{class}.{}", language.sources.extensions[0]))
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
