//! What one file says of its place in a program. Each answer is worked out once, if it is asked for.

use std::collections::HashSet;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use crate::base::files::{name_of, stem_of};
use crate::source::file::SourceFile;
use crate::source::language::Language;
use crate::source::lexer::{self, Token, Trait};
use crate::source::own_names::{OwnNames, Symbols};
use crate::source::pattern::Code;

/// How sure the text alone makes something. What is only possible is left for the compiler to say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    #[default]
    No,
    Possible,
    Certain,
}

pub struct ScannedFile {
    file: SourceFile,
    language: Arc<Language>,
    entry: OnceLock<Certainty>,
    imports: OnceLock<Vec<Import>>,
    symbols: OnceLock<Symbols>,
}

/// One place in which a file names another.
pub(super) struct Import {
    pub name: String,
    /// The paths that the name could mean.
    pub paths: Vec<String>,
    pub certainty: Certainty,
    /// Whether the file is taken as data.
    pub is_embedded: bool,
}

impl Deref for ScannedFile {
    type Target = SourceFile;

    fn deref(&self) -> &SourceFile {
        &self.file
    }
}

impl ScannedFile {
    pub fn new(file: SourceFile, language: &Arc<Language>) -> Arc<Self> {
        Arc::new(Self {
            file,
            language: language.clone(),
            entry: OnceLock::new(),
            imports: OnceLock::new(),
            symbols: OnceLock::new(),
        })
    }

    /// Whether it has a `main`, or in a script the signs of one.
    pub fn entry(&self) -> Certainty {
        *self.entry.get_or_init(|| {
            let code = Code::new(&self.text, self.language.syntax());
            // In C and C++ it may also be a method, a macro or the file's own private function.
            let may_be_other = |at| {
                let before = code.line_before(at);
                code.is_in_block(at) || before.contains('#') || before.contains("static")
            };
            let is_doubtful =
                |at| code.is_conditional(at) || (self.language.has_headers() && may_be_other(at));
            let found = code.find(&self.language.sources.entry);
            let certainties = found.map(|at| certain_unless(is_doubtful(at)));
            certainties.max().unwrap_or_default()
        })
    }

    /// Whether it can be run by itself, which in a compiled language takes a `main`.
    pub fn may_run(&self) -> bool {
        let rules = &self.language.sources;
        self.language.is_source(&self.path)
            && (rules.script || rules.entry.get().is_none() || self.entry() > Certainty::No)
    }

    pub(super) fn imports(&self) -> &[Import] {
        self.imports.get_or_init(|| {
            let (rules, syntax) = (&self.language.sources, self.language.syntax());
            let code = Code::new(&self.text, syntax);
            // A script imports a module only when it gets to that line.
            let is_nested = |at| {
                let before = code.line_before(at);
                before.starts_with([' ', '\t']) || before.contains(':') || code.is_in_block(at)
            };
            let mut seen = HashSet::new();
            let mut imports = Vec::new();
            for (pattern, is_embedded) in [(&rules.imports, false), (&rules.embeds, true)] {
                for (at, groups) in code.captures(pattern) {
                    let is_doubtful = code.is_conditional(at) || (rules.script && is_nested(at));
                    let Some(name) = groups.first().map(ToString::to_string) else {
                        continue;
                    };
                    if seen.insert((groups.clone(), is_doubtful, is_embedded)) {
                        imports.push(Import {
                            paths: if is_embedded {
                                vec![name.clone()]
                            } else {
                                self.paths_of(&groups)
                            },
                            name,
                            certainty: certain_unless(is_doubtful),
                            is_embedded,
                        });
                    }
                }
            }
            imports
        })
    }

    fn paths_of(&self, groups: &[&str]) -> Vec<String> {
        let mut paths = Vec::new();
        for template in &self.language.sources.import_paths {
            let template = template.replace("{self}", &stem_of(&self.path));
            if template.contains("{.}") {
                paths.extend(
                    modules(groups)
                        .iter()
                        .map(|path| template.replace("{.}", path)),
                );
            } else {
                paths.push(template.replace("{}", groups[0]));
            }
        }
        paths
    }

    /// Where files are not linked by what they define, each defines its own stem.
    pub(super) fn symbols(&self) -> &Symbols {
        self.symbols.get_or_init(|| {
            let syntax = self.language.syntax();
            let tokens = lexer::tokens(&self.text, syntax);
            let names = OwnNames::of(&tokens, syntax);
            if syntax.has(Trait::LinkedFiles) {
                return names.symbols();
            }
            Symbols {
                defined: HashSet::from([stem_of(&self.path)]),
                undefined: names.possible_stems(),
                ..Symbols::default()
            }
        })
    }

    /// Whether it defines a function that another file of its language calls.
    pub fn serves(&self, caller: &str) -> bool {
        let syntax = self.language.syntax();
        let defined = OwnNames::of(&lexer::tokens(&self.text, syntax), syntax)
            .symbols()
            .defined;
        let is_call = |pair: &[Token]| matches!(pair, [Token::Word(name), Token::Symbol('(')] if defined.contains(*name));
        lexer::tokens(caller, syntax).windows(2).any(is_call)
    }

    /// Whether it defines a function or a type that `other` does, besides `main`.
    pub fn defines_any_of(&self, other: &Self) -> bool {
        let mut shared = self
            .symbols()
            .defined
            .intersection(&other.symbols().defined);
        shared.any(|name| name != "main")
    }

    /// Whether it imports or embeds a file of this name, from whatever folder.
    pub fn names(&self, name: &str) -> bool {
        let mut paths = self.imports().iter().flat_map(|import| &import.paths);
        paths.any(|path| name_of(path.as_ref()) == name)
    }
}

fn certain_unless(is_doubtful: bool) -> Certainty {
    if is_doubtful {
        Certainty::Possible
    } else {
        Certainty::Certain
    }
}

/// `a.b, c as d` names `a`, `a/b` and `c`. A second list names modules within the first.
fn modules(groups: &[&str]) -> Vec<String> {
    fn list(group: &str) -> impl Iterator<Item = &str> {
        let items = group.split(',');
        items.filter_map(|item| item.split_whitespace().find(|word| *word != "\\"))
    }
    let inner = list(groups.get(1).unwrap_or(&"")).map(|name| format!("{}.{name}", groups[0]));
    let mut paths = Vec::new();
    for name in list(groups[0]).map(str::to_owned).chain(inner) {
        let parts: Vec<_> = name.split('.').filter(|part| !part.is_empty()).collect();
        paths.extend((1..=parts.len()).map(|length| parts[..length].join("/")));
    }
    paths
}
