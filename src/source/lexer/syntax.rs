//! What the lexer must know about a language.

use super::languages;

/// Lists of words are separated by white space.
pub struct Syntax {
    pub(super) extensions: &'static str,
    pub(super) line_comments: &'static [&'static str],
    /// Each is an opening and a closing.
    pub(super) block_comments: &'static [(&'static str, &'static str)],
    /// An opening comes before any other that it starts with.
    pub(super) quotes: &'static [Quote],
    pub(super) traits: &'static [Trait],
    /// A program of fewer tokens is so short that two people may well write it alike.
    pub trivial_length: usize,
    /// The words that cannot be a name.
    pub keywords: &'static str,
    /// The library's names that are used without a call's parentheses. A program may reuse them.
    pub library: &'static str,
    /// The library's fields whose names programs often give to their own variables too.
    pub library_fields: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trait {
    IndentedBlocks,
    NestedComments,
    /// Letter case does not count outside strings.
    Caseless,
    /// A line's end does as well as a semicolon.
    OptionalSemicolons,
    /// A function's definition starts with its type, and has no keyword.
    TypedDefinitions,
    /// `a.b` calls `b`.
    CallsWithoutParentheses,
    /// `a->b` is a member.
    Arrows,
    /// `repeat(n) { }` is a call.
    TrailingLambdas,
    /// A file may use what another defines without naming that file.
    LinkedFiles,
    Includes,
    DollarInWords,
    /// A word may hold an apostrophe, as in `x'`.
    Primes,
    /// An apostrophe opens a literal only if that has one character, unlike in `&'a str`.
    CharacterLiterals,
    /// A comment starts only after white space, unlike the `#` of `$#`.
    SpaceBeforeComments,
}

/// One way of writing a string.
pub(super) struct Quote {
    pub open: &'static str,
    pub close: &'static str,
    /// Whether a backslash takes the next character with it.
    pub has_escapes: bool,
    /// What opens code within the string, up to the matching bracket. A lone `$` opens one name.
    pub interpolations: &'static [&'static str],
}

impl Quote {
    pub const fn escaped(open: &'static str, close: &'static str) -> Self {
        Self {
            open,
            close,
            has_escapes: true,
            interpolations: &[],
        }
    }

    pub const fn raw(open: &'static str, close: &'static str) -> Self {
        Self {
            has_escapes: false,
            ..Self::escaped(open, close)
        }
    }

    pub const fn with(self, interpolations: &'static [&'static str]) -> Self {
        Self {
            interpolations,
            ..self
        }
    }
}

impl Syntax {
    /// The syntax of the files that have this lower-case extension, if it is known.
    pub fn of_extension(extension: &str) -> Option<&'static Self> {
        let fits = |syntax: &&Self| syntax.extensions.split(' ').any(|one| one == extension);
        languages::ALL.into_iter().find(fits)
    }

    /// A syntax for any other language, which has strings and no comments.
    pub fn plain() -> &'static Self {
        &languages::PLAIN
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }
}
