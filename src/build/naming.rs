//! The names under which files are compiled. A file's own name never decides whether it compiles.

use super::java;
use crate::base::files::{name_of, stem_of};
use crate::base::regex;
use crate::source::file::SourceFile;
use crate::source::language::Language;
use crate::source::lexer;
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

/// The name in a source's first `module` line, or else `Main`.
pub fn module_name(language: &Language, text: &str) -> String {
    let line = regex(r"(?m)^\s*module\s+([^\s(]+)");
    let code = lexer::code_only(text, language.syntax());
    line.captures(&code)
        .map_or("Main".to_owned(), |found| found[1].to_owned())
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_module_line_is_found_past_comments_and_directives() {
        let languages = crate::source::language::Languages::with("").unwrap();
        let text = "{-# LANGUAGE CPP #-}\n#define N 1\n{-\nmodule No -}\nmodule A.Sol(main) where";
        assert_eq!(
            super::module_name(languages.named("hs").unwrap(), text),
            "A.Sol"
        );
    }
}
