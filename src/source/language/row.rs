//! One language. Its keys are flat in `languages.toml`, and grouped here by who reads them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use regex_lite::Regex;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::debug::DebugRules;
use super::toolchain::Toolchain;
use crate::base::files::extension_of;
use crate::base::words::{Result, Text, say};
use crate::source::lexer::Syntax;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Language {
    #[serde(skip)]
    pub name: String,
    pub title: String,
    /// The row that this one is a variant of, and takes its other keys from.
    pub like: Option<String>,
    /// The keys that are dropped if the user replaces `compile`.
    pub(super) tied_to_compile: Vec<String>,
    /// Its toolchain, once that has been found.
    #[serde(skip)]
    pub(super) toolchain: OnceLock<Toolchain>,
    #[serde(flatten)]
    pub sources: SourceRules,
    #[serde(flatten)]
    pub tools: ToolRules,
    #[serde(flatten)]
    pub commands: Commands,
    #[serde(flatten)]
    pub errors: ErrorPatterns,
    #[serde(flatten)]
    pub versions: VersionRules,
    pub debug: DebugRules,
    /// Whether this is the row that [`Language::for_debugging`] makes.
    #[serde(skip)]
    pub is_for_debugging: bool,
    /// The keys that none of the groups above took.
    #[serde(flatten)]
    pub(super) unknown: BTreeMap<String, IgnoredAny>,
}

/// How to recognise the language's files, and find those that belong together.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct SourceRules {
    pub extensions: Vec<String>,
    pub companions: Vec<String>,
    pub shebang: Option<String>,
    pub script: bool,
    pub class_files: bool,
    pub needs_unicode: bool,
    pub imports: Pattern,
    pub import_paths: Vec<String>,
    pub entry: Pattern,
    pub recognise: Pattern,
    pub embeds: Pattern,
    pub manifests: Vec<String>,
    pub one_folder: bool,
    pub extension_by_text: BTreeMap<String, Pattern>,
    pub trivial: Option<String>,
}

/// How to find the toolchain, and what it needs in order to run.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ToolRules {
    pub programs: Vec<String>,
    pub runtime: Option<String>,
    pub install: Option<String>,
    pub locate: Vec<String>,
    pub version: Vec<String>,
    pub environment: Vec<String>,
    pub reads: Vec<String>,
}

/// How to compile and run a program.
#[derive(Clone, Debug, Default, Hash, Deserialize)]
#[serde(default)]
pub struct Commands {
    pub compile: Vec<String>,
    pub compile_seconds: Option<u16>,
    pub flags: Vec<String>,
    pub include_flag: Option<String>,
    pub dependencies: Vec<String>,
    pub faster: Vec<String>,
    pub sanitize: Vec<String>,
    pub precompile: Option<Precompile>,
    /// Whether the tool is `go`, whose compiles share the standard library.
    pub go_library: bool,
    pub run: Vec<String>,
    /// Files to put beside the main one, by name and text.
    pub support_files: BTreeMap<String, String>,
}

/// How to read a program's stderr.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ErrorPatterns {
    pub out_of_memory: Pattern,
    pub exception: Pattern,
    pub location: Pattern,
    pub innermost_last: bool,
}

/// How to learn which standards of the language the compiler has.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct VersionRules {
    pub standards: Vec<String>,
    pub probe: Vec<String>,
    pub features: Vec<Feature>,
}

/// A part of the language that the default standard, or an old compiler, lacks.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Feature {
    pub name: String,
    /// What the compiler says of a source that uses it.
    pub error: Pattern,
    /// A source that compiles only where the feature is there. Without one, `error` is the proof.
    pub sample: Option<String>,
    /// The flags that may turn it on, the best first.
    #[serde(default)]
    pub flags: Vec<String>,
    /// A line that does as well in the default standard.
    pub instead: Option<String>,
}

#[derive(Clone, Debug, Hash, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Precompile {
    pub header: String,
    pub command: Vec<String>,
}

/// A regular expression that is compiled only if it is used. An absent one matches nothing.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    text: String,
    compiled: OnceLock<Option<Regex>>,
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        let compiled = OnceLock::new();
        Self { text, compiled }
    }
}

impl Pattern {
    pub fn get(&self) -> Option<&Regex> {
        if self.text.is_empty() {
            return None;
        }
        let compile = || Regex::new(&self.text).ok();
        self.compiled.get_or_init(compile).as_ref()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.get().is_some_and(|regex| regex.is_match(text))
    }
}

impl Language {
    /// Whether it is that language or a variant of it, as PyPy is of Python.
    pub fn is_a(&self, name: &str) -> bool {
        self.name == name || self.like.as_deref() == Some(name)
    }

    /// How its text is split. A row that is like no built-in one goes by its extensions.
    pub fn syntax(&self) -> &'static Syntax {
        let mut rows = self.like.iter().chain([&self.name]);
        let mut extensions = self.sources.extensions.iter();
        (rows.find_map(|name| Syntax::of_row(name)))
            .or_else(|| extensions.find_map(|extension| Syntax::of_extension(extension)))
            .unwrap_or(Syntax::plain())
    }

    pub fn is_source(&self, path: &Path) -> bool {
        self.sources.extensions.contains(&extension_of(path))
    }

    pub fn is_companion(&self, path: &Path) -> bool {
        self.sources.companions.contains(&extension_of(path))
    }

    /// Whether a text can be run by itself, which in a compiled language takes a `main`.
    pub fn is_program(&self, text: &str) -> bool {
        let entry = self.sources.entry.get();
        self.sources.script || entry.is_none_or(|entry| entry.is_match(text))
    }

    /// Fails if a required key is missing or a pattern is not valid.
    pub(super) fn check(&self) -> Result<()> {
        let required = [
            &self.sources.extensions,
            &self.tools.programs,
            &self.commands.run,
        ];
        if required.iter().any(|list| list.is_empty()) {
            return Err(say::incomplete_language(&self.name));
        }
        let patterns = [
            &self.sources.imports,
            &self.sources.entry,
            &self.sources.embeds,
            &self.sources.recognise,
            &self.errors.out_of_memory,
            &self.errors.exception,
            &self.errors.location,
        ];
        let features = self.versions.features.iter();
        for pattern in features.map(|feature| &feature.error).chain(patterns) {
            Regex::new(&pattern.text)
                .map_err(|error| Text::verbatim(format!("[{}]: {error}", self.name)))?;
        }
        Ok(())
    }
}
