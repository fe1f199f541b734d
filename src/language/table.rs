//! The table of languages, with the user's own rows over it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use regex_lite::Regex;
use serde::Deserialize;

use crate::support::files::{extension_of, user_folder};
use crate::words::{At, Result, Text, say};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    pub title: String,
    pub extensions: Vec<String>,
    pub companions: Vec<String>,
    pub shebang: Option<String>,
    pub programs: Vec<String>,
    pub runtime: Option<String>,
    pub install: Option<String>,
    pub locate: Vec<String>,
    pub version: Vec<String>,
    pub compile: Vec<String>,
    pub compile_seconds: Option<u16>,
    pub faster: Vec<String>,
    pub sanitize: Vec<String>,
    pub precompile: Option<Precompile>,
    pub run: Vec<String>,
    pub environment: Vec<String>,
    pub reads: Vec<String>,
    pub script: bool,
    pub class_files: bool,
    pub imports: Pattern,
    pub import_paths: Vec<String>,
    pub entry: Pattern,
    pub recognise: Pattern,
    pub out_of_memory: Pattern,
    pub exception: Pattern,
    pub location: Pattern,
    pub innermost_last: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Precompile {
    pub header: String,
    pub command: Vec<String>,
}

/// A regular expression that is compiled only if it is used. An absent one matches nothing.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct Pattern(String, OnceLock<Option<Regex>>);

impl From<String> for Pattern {
    fn from(pattern: String) -> Self {
        Self(pattern, OnceLock::new())
    }
}

impl Pattern {
    pub fn get(&self) -> Option<&Regex> {
        self.1
            .get_or_init(|| Regex::new(&self.0).ok().filter(|_| !self.0.is_empty()))
            .as_ref()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.get().is_some_and(|regex| regex.is_match(text))
    }
}

impl Language {
    pub fn is_source(&self, path: &Path) -> bool {
        self.extensions.contains(&extension_of(path))
    }

    pub fn is_companion(&self, path: &Path) -> bool {
        self.companions.contains(&extension_of(path))
    }

    /// Whether a text can be run by itself, which in a compiled language takes a `main`.
    pub fn is_program(&self, text: &str) -> bool {
        self.script || self.entry.get().is_none_or(|entry| entry.is_match(text))
    }

    fn check(&self) -> Result<()> {
        if self.extensions.is_empty() || self.programs.is_empty() || self.run.is_empty() {
            return Err(say::incomplete_language(&self.name));
        }
        let patterns = [
            &self.imports,
            &self.entry,
            &self.recognise,
            &self.out_of_memory,
            &self.exception,
            &self.location,
        ];
        match patterns
            .iter()
            .find_map(|pattern| Regex::new(&pattern.0).err())
        {
            Some(error) => Err(Text::verbatim(format!("[{}]: {error}", self.name))),
            None => Ok(()),
        }
    }
}

pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    /// The table, changed key by key by the user's `languages.toml`.
    pub fn load() -> Result<Self> {
        let file =
            user_folder("XDG_CONFIG_HOME", ".config").map(|folder| folder.join("languages.toml"));
        match file.filter(|file| file.exists()) {
            Some(file) => Self::with(&crate::support::decode::read_text(&file)?).at(&file),
            None => Self::with(""),
        }
    }

    fn with(changes: &str) -> Result<Self> {
        // Read as rows first, for an error that names its line.
        toml::from_str::<std::collections::BTreeMap<String, Language>>(changes)
            .map_err(Text::verbatim)?;
        let changes: toml::Table = changes.parse().map_err(Text::verbatim)?;
        let mut rows: toml::Table = include_str!("languages.toml")
            .parse()
            .map_err(Text::verbatim)?;
        for (name, keys) in changes.clone() {
            match (rows.get_mut(&name), keys) {
                (Some(toml::Value::Table(row)), toml::Value::Table(keys)) => row.extend(keys),
                (_, keys) => drop(rows.insert(name, keys)),
            }
        }
        let mut languages = Vec::new();
        for (name, row) in rows {
            let language: Language = row.try_into().map_err(Text::verbatim)?;
            let title = if language.title.is_empty() {
                name.clone()
            } else {
                language.title.clone()
            };
            let language = Language {
                name,
                title,
                ..language
            };
            if changes.contains_key(&language.name) {
                language.check()?;
            }
            languages.push(Arc::new(language));
        }
        // The user's rows win an extension that two share.
        languages.sort_by_key(|language| !changes.contains_key(&language.name));
        Ok(Self(languages))
    }

    /// By its name or by one of its extensions.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        let lower = name.to_lowercase();
        let by_name = self
            .0
            .iter()
            .find(|language| language.name.eq_ignore_ascii_case(name));
        let by_alias = || {
            self.0
                .iter()
                .find(|l| l.extensions.contains(&lower) || l.programs.contains(&lower))
        };
        by_name
            .or_else(by_alias)
            .ok_or_else(|| say::unknown_language(name, self.names()))
    }

    pub fn names(&self) -> String {
        self.0
            .iter()
            .map(|language| language.name.as_str())
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub fn by_extension(&self, path: &Path) -> Option<&Arc<Language>> {
        self.0.iter().find(|language| language.is_source(path))
    }

    pub fn is_companion(&self, path: &Path) -> bool {
        self.0.iter().any(|language| language.is_companion(path))
    }

    /// The language of a file, by its extension unless its text knows better.
    pub fn of_file(&self, path: &Path, text: &str) -> Option<&Arc<Language>> {
        let first_line = text
            .lines()
            .next()
            .filter(|line| line.starts_with("#!"))
            .unwrap_or("");
        let by_shebang = |l: &&Arc<Language>| {
            l.shebang
                .as_ref()
                .is_some_and(|word| first_line.contains(word))
        };
        // `.C` is C++ by tradition, and C from whoever types in capitals.
        let ambiguous = path.extension().is_some_and(|extension| extension == "C");
        let by_text = || self.of_text(text).filter(|_| ambiguous);
        self.0
            .iter()
            .find(by_shebang)
            .or_else(by_text)
            .or_else(|| self.by_extension(path))
    }

    /// The language that a text is plainly in.
    pub fn of_text(&self, text: &str) -> Option<&Arc<Language>> {
        let mut matching: Vec<_> = self
            .0
            .iter()
            .filter(|language| language.recognise.is_match(text))
            .collect();
        // An opening such as `#!` decides. Then a `main` is firmer evidence than a call to `print`,
        // and C++ includes C.
        let opening = text
            .lines()
            .next()
            .filter(|line| line.starts_with("#!") || line.starts_with("<?"));
        let opens =
            |language: &Language| opening.is_some_and(|line| language.recognise.is_match(line));
        matching.retain(|language| opening.is_none() || opens(language));
        let firmness = |language: &&Arc<Language>| (!language.script, language.name != "c");
        let firmest = matching.iter().map(firmness).max();
        matching.retain(|language| Some(firmness(language)) == firmest);
        if let [only] = matching[..] {
            Some(only)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_whole() {
        Languages::with("")
            .unwrap()
            .0
            .iter()
            .for_each(|language| language.check().unwrap());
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
            ("import java.util.*\nfun main() {}", None),
            ("program a;\nbegin\nend.\n", Some("pascal")),
            ("import Data.List\nmain = interact id", Some("haskell")),
            ("<?php\nprint(1)\n?>", Some("php")),
            ("#!/bin/sh\nprint foo", Some("shell")),
            ("#!/usr/bin/awk -f\nprint x", None),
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
    fn a_user_changes_one_key_and_keeps_the_rest() {
        let languages = Languages::with("[python]\nprograms = ['pypy3']").unwrap();
        let python = languages.named("py").unwrap();
        assert_eq!(
            (&python.programs[..], python.script),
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
