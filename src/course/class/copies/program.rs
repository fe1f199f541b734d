//! A student's program: its main file, and those of the student's other files that it uses.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ptr;

use blake3::{Hash, Hasher};

use super::outline::Outline;
use super::own_names::OwnNames;
use crate::base::decode;
use crate::base::files::{extension_of, folder_of, name_of, stem_of};
use crate::course::class::bundle::{Bundle, SourceFile};
use crate::source::lexer::{self, Syntax, Token, Trait};

/// A file or a program of more bytes is not split into tokens.
const MAX_BYTES: usize = 1 << 20;

/// A file with one of these names is imported by the name of its folder.
const FOLDER_MODULES: [&str; 3] = ["mod", "__init__", "index"];

pub struct Program<'a> {
    /// The main file is first, and the others are in the order in which they are first used.
    pub files: Vec<&'a SourceFile>,
    syntax: &'static Syntax,
}

impl<'a> Program<'a> {
    pub fn starting_at(main: &'a SourceFile, bundle: &'a Bundle) -> Self {
        let syntax = syntax_of(main);
        let mut unused = modules_by_name(main, bundle);
        let mut files = vec![main];
        let mut taken = HashSet::from([&main.path]);
        let mut next = 0;
        while next < files.len() && !unused.is_empty() {
            let text = text_of(files[next]);
            for name in lexer::tokens(&text, syntax).into_iter().flat_map(names_in) {
                let modules = unused.remove(&name.to_lowercase()).unwrap_or_default();
                files.extend(modules.into_iter().filter(|file| taken.insert(&file.path)));
            }
            next += 1;
        }
        Self { files, syntax }
    }

    /// A digest of the files' bytes, whatever their names.
    pub fn content(&self) -> Hash {
        let mut hasher = Hasher::new();
        for file in &self.files {
            hasher.update(blake3::hash(&file.bytes).as_bytes());
        }
        hasher.finalize()
    }

    /// A digest of the outline. There is none if the program is too short to tell, or too long.
    pub fn fingerprint(&self) -> Option<Hash> {
        let size: usize = self.files.iter().map(|file| file.bytes.len()).sum();
        if size > MAX_BYTES {
            return None;
        }
        let texts: Vec<_> = self.files.iter().map(|file| text_of(file)).collect();
        let modules = self.files[1..].iter().map(|file| module_name(file));
        let outline = Outline::of(&texts, &modules.collect(), self.syntax);
        let is_trivial = outline.length < self.syntax.trivial_length;
        (!is_trivial).then(|| blake3::hash(outline.text.as_bytes()))
    }
}

/// A file that is too long reads as empty.
fn text_of(file: &SourceFile) -> String {
    if file.bytes.len() > MAX_BYTES {
        return String::new();
    }
    decode::text(&file.bytes)
}

fn syntax_of(file: &SourceFile) -> &'static Syntax {
    Syntax::of_extension(&extension_of(&file.path)).unwrap_or(Syntax::plain())
}

/// The files that `main` could use, by each lower-case name that would show that it does.
fn modules_by_name<'a>(
    main: &SourceFile,
    bundle: &'a Bundle,
) -> HashMap<String, Vec<&'a SourceFile>> {
    let syntax = syntax_of(main);
    let is_usable = |file: &&SourceFile| ptr::eq(syntax_of(file), syntax) && file.path != main.path;
    let mut modules: Vec<_> = bundle.files.iter().filter(is_usable).collect();
    // Of the files that have one path, the first is the one that is built. Headers lead.
    modules.sort_by_key(|file| {
        let is_header = file.language.is_none();
        (!is_header, file.problem != main.problem, Reverse(file.copy))
    });
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    for file in modules {
        let mut names = vec![name_of(&file.path)];
        // Another program is used only if its whole name is given, as PHP's `include` does.
        if !file.is_program {
            names.push(module_name(file));
        }
        if !file.is_program && syntax.has(Trait::LinkedFiles) && file.language.is_some() {
            let text = text_of(file);
            let tokens = lexer::tokens(&text, syntax);
            let defined = OwnNames::of(&tokens, syntax).defined();
            names.extend(defined.into_iter().map(str::to_owned));
        }
        for name in names {
            by_name.entry(name.to_lowercase()).or_default().push(file);
        }
    }
    by_name
}

fn module_name(file: &SourceFile) -> String {
    let stem = stem_of(&file.path);
    if FOLDER_MODULES.contains(&stem.as_str()) && file.path.components().count() > 1 {
        name_of(folder_of(&file.path))
    } else {
        stem
    }
}

/// The names by which a token may refer to another file: the parts of a path, and its file name.
fn names_in(token: Token<'_>) -> impl Iterator<Item = &str> {
    let text = match token {
        Token::Word(text) | Token::Literal(text) | Token::Include(text) => text,
        _ => "",
    };
    let parts = text.split(['/', '.']).chain(text.rsplit('/').next());
    parts.filter(|name| !name.is_empty())
}
