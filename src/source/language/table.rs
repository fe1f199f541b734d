//! The table of languages, with the user's own rows over it.

use std::collections::BTreeMap;
use std::path::Path;
use std::ptr;
use std::sync::{Arc, LazyLock};

use toml::Spanned;

use super::row::Language;
use crate::base::files::user_folder;
use crate::base::{At, Result, Text, clip, decode, say};
use crate::source::pattern::Code;

/// The search for one sign of a language may read the whole text, so only the first are looked for.
const MOST_SIGNS: usize = 8;

#[derive(Clone)]
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    /// The table, changed key by key by the user's `languages.toml`.
    pub fn load() -> Result<Self> {
        static BUILT_IN: LazyLock<Result<Languages>> = LazyLock::new(|| Languages::with(""));
        let folder = user_folder("XDG_CONFIG_HOME", ".config");
        match folder.map(|folder| folder.join("languages.toml")) {
            Some(file) if file.exists() => Self::with(&decode::read_text(&file)?).at(&file),
            _ => BUILT_IN.clone(),
        }
    }

    /// The built-in table, with the rows of `changes` over it.
    pub fn with(changes: &str) -> Result<Self> {
        check_keys(changes)?;
        let changes: toml::Table = changes.parse().map_err(Text::complaint)?;
        let mut rows: toml::Table = include_str!("languages.toml")
            .parse()
            .map_err(Text::complaint)?;
        if let Some(toml::Value::Table(python)) = rows.get_mut("python") {
            let module = (
                "multiprocessing.py".into(),
                include_str!("python/multiprocessing.py").into(),
            );
            python.insert(
                "support_files".into(),
                toml::Table::from_iter([module]).into(),
            );
        }
        fill_in_variants(&mut rows)?;
        for (name, keys) in changes.clone() {
            match (rows.get_mut(&name), keys) {
                (Some(toml::Value::Table(row)), toml::Value::Table(keys)) => change(row, keys),
                (_, keys) => {
                    rows.insert(name, keys);
                }
            }
        }
        if !changes.is_empty() {
            fill_in_variants(&mut rows)?;
        }
        let mut languages = Vec::new();
        for (name, row) in rows {
            let mut language: Language = row.try_into().map_err(Text::complaint)?;
            if language.title.is_empty() {
                language.title.clone_from(&name);
            }
            language.name = name;
            if changes.contains_key(&language.name) {
                language.check()?;
            }
            languages.push(Arc::new(language));
        }
        // Of two rows that share an extension, the one in which the user wrote it wins.
        languages.sort_by_key(|language| {
            let keys = changes.get(&language.name);
            keys.and_then(|keys| keys.get("extensions")).is_none()
        });
        Ok(Self(languages))
    }

    fn find(&self, fits: impl Fn(&Language) -> bool) -> Option<&Arc<Language>> {
        self.0.iter().find(|language| fits(language))
    }

    /// Finds a language by its name, one of its extensions or one of its programs.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        let lower = name.to_lowercase();
        let has_alias = |language: &Language| {
            language.sources.extensions.contains(&lower) || language.tools.programs.contains(&lower)
        };
        self.find(|language| language.name.eq_ignore_ascii_case(name))
            .or_else(|| self.find(has_alias))
            .ok_or_else(|| say::unknown_language(name, self.names()))
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.0
    }

    pub fn names(&self) -> String {
        let names: Vec<_> = self.0.iter().map(|language| &*language.name).collect();
        names.join(", ")
    }

    pub fn by_extension(&self, path: &Path) -> Option<&Arc<Language>> {
        self.find(|language| language.is_source(path))
    }

    /// The first language that has such headers.
    pub fn by_companion(&self, path: &Path) -> Option<&Arc<Language>> {
        self.find(|language| language.is_companion(path))
    }

    pub fn is_companion(&self, path: &Path) -> bool {
        self.by_companion(path).is_some()
    }

    /// The language of a file: by its `#!` line if that names one, else by its extension.
    pub fn of_file(&self, path: &Path, text: &str) -> Option<&Arc<Language>> {
        let first_line = text.lines().next().unwrap_or("");
        let is_in_shebang = |language: &Language| {
            let word = language.sources.shebang.as_ref();
            first_line.starts_with("#!") && word.is_some_and(|word| first_line.contains(word))
        };
        if let Some(language) = self.find(is_in_shebang) {
            return Some(language);
        }
        // `.C` is C++ by tradition, and C from whoever types in capitals.
        if path.extension().is_some_and(|extension| extension == "C")
            && let Some(language) = self.of_text(text)
        {
            return Some(language);
        }
        self.by_extension(path)
    }

    /// The language that a text is plainly in.
    pub fn of_text(&self, text: &str) -> Option<&Arc<Language>> {
        // An opening such as `#!` decides.
        let first_line = text.lines().next().unwrap_or("");
        let has_opening = first_line.starts_with("#!") || first_line.starts_with("<?");
        let text = if has_opening { first_line } else { text };
        let mut readings = Vec::new();
        for language in &self.0 {
            let code = Code::new(text, language.syntax());
            let signs = Vec::from_iter(code.find(&language.sources.recognise).take(MOST_SIGNS));
            readings.extend((!signs.is_empty()).then_some((language, code, signs)));
        }
        // A language whose signs all lie in another's comments and strings is only quoted there.
        let hides = |a: usize, b: usize| {
            let mut kin = readings
                .iter()
                .filter(|one| ptr::eq(one.0.syntax(), readings[b].0.syntax()));
            kin.all(|(.., signs)| signs.iter().all(|at| readings[a].1.span_at(*at).is_some()))
        };
        // Where each hides the other's, the one that leaves more strings open has misread the text.
        let open = |a: usize| readings[a].1.unclosed_strings();
        let quotes = |a, b| hides(a, b) && (!hides(b, a) || open(a) < open(b));
        let is_quoted = |a| (0..readings.len()).any(|b| quotes(b, a));
        let unquoted = (0..readings.len()).filter(|a| !is_quoted(*a));
        let mut matching = Vec::from_iter(unquoted.map(|a| readings[a].0));
        // A `main` is firmer evidence than a call to `print`, and C++ includes C.
        let firmness = |language: &&Arc<Language>| (!language.sources.script, language.name != "c");
        let firmest = matching.iter().map(firmness).max();
        matching.retain(|language| Some(firmness(language)) == firmest);
        match matching[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

/// Replaces some keys of a built-in row by the user's.
fn change(row: &mut toml::Table, keys: toml::Table) {
    if keys.contains_key("compile")
        && let Some(toml::Value::Array(tied)) = row.remove("tied_to_compile")
    {
        row.retain(|key, _| !tied.iter().any(|name| name.as_str() == Some(key)));
    }
    row.extend(keys);
}

/// Gives each row that is `like` another the keys that it does not set itself.
fn fill_in_variants(rows: &mut toml::Table) -> Result<()> {
    let model_of = |(name, row): (&String, &toml::Value)| {
        Some((name.clone(), row.get("like")?.as_str()?.to_owned()))
    };
    let variants: Vec<_> = rows.iter().filter_map(model_of).collect();
    for (name, model) in variants {
        let Some(toml::Value::Table(mut keys)) = rows.get(&model).cloned() else {
            let known: Vec<_> = rows.keys().map(String::as_str).collect();
            return Err(say::unknown_language(model, known.join(", ")));
        };
        // These say that a source is the model's, so a variant must have its own.
        for key in ["title", "recognise", "shebang"] {
            keys.remove(key);
        }
        if let Some(toml::Value::Table(row)) = rows.get_mut(&name) {
            change(&mut keys, std::mem::take(row));
            *row = keys;
        }
    }
    Ok(())
}

/// Tries each of the user's keys by itself, so that an error can name its line.
fn check_keys(text: &str) -> Result<()> {
    type Rows = BTreeMap<String, BTreeMap<Spanned<String>, toml::Value>>;
    let rows: Rows = toml::from_str(text).map_err(Text::complaint)?;
    for (key, value) in rows.into_values().flatten() {
        let line = 1 + text[..key.span().start].matches('\n').count();
        let name = clip(key.get_ref(), 60);
        let alone = toml::Table::from_iter([(key.into_inner(), value)]);
        match alone.try_into::<Language>() {
            Ok(row) if row.unknown.is_empty() => {}
            Ok(_) => return Err(say::at_line(line, say::unknown_language_key(name))),
            Err(error) => {
                return Err(say::at_line(
                    line,
                    say::bad_setting(name, Text::complaint(error.message())),
                ));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_whole() {
        Languages::with("").unwrap().0.iter().for_each(|language| {
            language.check().unwrap();
            assert!(language.unknown.is_empty(), "{language:?}");
        });
    }

    #[test]
    fn a_language_is_recognised_from_its_text() {
        let languages = Languages::with("").unwrap();
        for (text, name) in [
            (
                "#include <stdio.h>\nint main() {\n  print(1);\n}",
                Some("c"),
            ),
            (
                "#include <stdio.h>\n#include <vector>\nint main() {}",
                Some("cpp"),
            ),
            ("#include <bits/stdc++.h>\nint main() {}", Some("cpp")),
            ("use std::io;\nfn main() {}", Some("rust")),
            (
                "import java.util.*;\nclass A { public static void main(String[] a) {} }",
                Some("java"),
            ),
            ("n = int(input())\nprint(n)", Some("python")),
            ("import sys\nsys.stdout.write('a')", Some("python")),
            ("const fs = require('fs');", Some("javascript")),
            ("package main\nimport \"fmt\"\nfunc main() {}", Some("go")),
            ("import java.util.*\nfun main() {}", Some("kotlin")),
            (
                "object A {\n  @JvmStatic fun main(a: Array<String>) {}\n}",
                Some("kotlin"),
            ),
            ("void main() {\n  IO.println(1);\n}", Some("java")),
            ("class A { void main(String[] a) {} }", Some("java")),
            ("void main() { puts(\"\"); }", Some("c")),
            ("main(n) { puts(\"\"); }", Some("c")),
            ("signed main() {}", Some("c")),
            ("int32_t main() {}", Some("c")),
            ("auto main() -> int {}", Some("cpp")),
            ("def main():\n  pass\nmain()\n", Some("python")),
            ("class A { static public void Main() {} }", Some("csharp")),
            ("program a;\nbegin\nend.\n", Some("pascal")),
            ("import Data.List\nmain = interact id", Some("haskell")),
            ("<?php\nprint(1)\n?>", Some("php")),
            ("#!/bin/sh\nprint foo", Some("shell")),
            ("#!/usr/bin/awk -f\nprint x", None),
            ("'''\nint main() {}\n'''\nprint(1)", Some("python")),
            ("X O X\n", None),
        ] {
            assert_eq!(
                languages
                    .of_text(text)
                    .map(|language| language.name.as_str()),
                name,
                "{text}"
            );
        }
    }

    #[test]
    fn a_text_that_is_full_of_signs_is_not_searched_once_for_each() {
        let text = "void main()\nimport java.a;\n".repeat(4000);
        let languages = Languages::with("").unwrap();
        assert_eq!(languages.of_text(&text).unwrap().name, "java");
    }

    #[test]
    fn a_users_pattern_may_spell_out_a_comment_or_a_string() {
        let row = "[own]\nlike = 'c'\nrecognise = '// own|is\\(\"own\"'";
        let languages = Languages::with(row).unwrap();
        let is_own = |text| languages.of_text(text).is_some();
        assert!(is_own("// own") && is_own("is(\"own\")"));
        assert!(!is_own("/* // own */") && !is_own("// is(\"own\")"));
    }

    #[test]
    fn pypy_is_chosen_only_by_name_or_by_its_first_line() {
        for changes in ["", "[pypy3]\nprograms = ['pypy3.11']"] {
            let languages = Languages::with(changes).unwrap();
            let of_file = |text| &languages.of_file(Path::new("a.py"), text).unwrap().name;
            assert_eq!(of_file("print(1)"), "python");
            assert_eq!(of_file("#!/usr/bin/env pypy3\n"), "pypy3");
            assert_eq!(languages.named("pypy").unwrap().name, "pypy3");
        }
    }

    #[test]
    fn a_users_compile_command_drops_what_relies_on_the_built_in_one() {
        let languages = Languages::with("[haskell]\ncompile = ['{tool}', '{main}']").unwrap();
        assert!(languages.named("hs").unwrap().tools.environment.is_empty());
    }

    #[test]
    fn a_user_changes_one_key_and_keeps_the_rest() {
        let languages = Languages::with("[python]\nprograms = ['pypy3']").unwrap();
        let python = languages.named("py").unwrap();
        assert_eq!(
            (&python.tools.programs[..], python.sources.script),
            (&["pypy3".to_owned()][..], true)
        );
        let typo = Languages::with("[c]\n\ncompiler = []")
            .err()
            .unwrap()
            .to_string();
        assert!(
            typo.contains("line 3") && typo.contains("compiler"),
            "{typo}"
        );
    }
}
