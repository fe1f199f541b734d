//! One language. Its keys are flat in `languages.toml`, and grouped here by who reads them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use educe::Educe;
use regex_lite::Regex;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::toolchain::Toolchain;
use crate::base::files::extension_of;
use crate::base::{Result, Text, say};
use crate::source::lexer::Syntax;
use crate::source::pattern::{Code, Pattern};

/// Its hash leaves out what only finds the toolchain, and so is the same on any machine.
#[derive(Clone, Debug, Default, Deserialize, Educe)]
#[educe(Hash)]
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
    #[educe(Hash(ignore))]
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
    #[educe(Hash(ignore))]
    pub versions: VersionRules,
    pub debug: DebugRules,
    /// Whether this is the row that [`Language::for_debugging`] makes.
    #[serde(skip)]
    pub is_for_debugging: bool,
    /// The keys that none of the groups above took.
    #[serde(flatten)]
    #[educe(Hash(ignore))]
    pub(super) unknown: BTreeMap<String, IgnoredAny>,
}

/// How to recognise the language's files, and find those that belong together.
#[derive(Clone, Debug, Default, Hash, Deserialize)]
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
#[derive(Clone, Debug, Default, Deserialize, Educe)]
#[educe(Hash)]
#[serde(default)]
pub struct ToolRules {
    #[educe(Hash(ignore))]
    pub programs: Vec<String>,
    pub runtime: Option<String>,
    #[educe(Hash(ignore))]
    pub install: Option<String>,
    #[educe(Hash(ignore))]
    pub locate: Vec<String>,
    #[educe(Hash(ignore))]
    pub version: Vec<String>,
    pub environment: Vec<String>,
    #[educe(Hash(ignore))]
    pub reads: Vec<String>,
}

/// How to compile and run a program.
#[derive(Clone, Debug, Default, Hash, Deserialize)]
#[serde(default)]
pub struct Commands {
    pub compile: Vec<String>,
    /// The flags that `{preferences}` stands for. A source that compiles only without them still does.
    pub preferences: Vec<String>,
    /// The flags that ask for the warnings which hints explain.
    pub warnings: Vec<String>,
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

/// A row's `debug` table.
#[derive(Clone, Debug, Default, Hash, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DebugRules {
    /// More flags for the compiler.
    pub flags: Vec<String>,
    /// The compiler's flags that would defeat those.
    pub(super) without: Vec<String>,
    /// More flags for the runtime, which follow the first word of `run`.
    pub(super) run_flags: Vec<String>,
    pub(super) environment: Vec<String>,
    /// More paths that the program may read.
    pub reads: Vec<String>,
    /// Whether the program's stderr may end in a report from the sanitizers.
    pub sanitizers: bool,
}

/// How to read a program's stderr.
#[derive(Clone, Debug, Default, Hash, Deserialize)]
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
    /// The flags that are left out of any command if the compiler does not know them.
    pub if_known: Vec<String>,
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

    /// Whether a file is a source or a header.
    pub fn is_code(&self, path: &Path) -> bool {
        self.is_source(path) || self.is_companion(path)
    }

    /// The extension under which a source is compiled.
    pub fn extension_for(&self, path: &Path, text: &str) -> &str {
        let rules = &self.sources;
        let mut by_text = rules.extension_by_text.iter();
        let fits = |pattern| {
            Code::new(text, self.syntax())
                .find(pattern)
                .next()
                .is_some()
        };
        let own = path.extension().unwrap_or_default();
        (by_text.find_map(|(extension, pattern)| fits(pattern).then_some(extension)))
            .or_else(|| rules.extensions.iter().find(|known| own == known.as_str()))
            .unwrap_or(&rules.extensions[0])
    }

    /// In a language with headers, naming a file includes its text.
    pub fn has_headers(&self) -> bool {
        !self.sources.companions.is_empty()
    }

    /// Whether the compiler is given every source, and does not find them from the main one.
    pub fn compiles_all_sources(&self) -> bool {
        self.commands.compile.iter().any(|word| word == "{sources}")
    }

    /// Whether a program is started by the name of one of its classes.
    pub fn starts_from_class(&self) -> bool {
        self.commands
            .run
            .iter()
            .any(|word| word.contains("{class}"))
    }

    /// Whether two files that each have a `main` cannot be built together.
    pub fn has_one_main(&self) -> bool {
        !self.sources.script && self.compiles_all_sources() && !self.starts_from_class()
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
            Regex::new(&pattern.text).map_err(|error| {
                Text::join(
                    [
                        Text::verbatim(format!("[{}]", self.name)),
                        Text::complaint(error),
                    ],
                    ": ",
                )
            })?;
        }
        Ok(())
    }
}
