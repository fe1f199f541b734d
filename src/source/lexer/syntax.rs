//! What the lexer must know about a language.

/// Lists of words are separated by white space.
pub struct Syntax {
    /// The rows of the table of languages that it is for.
    pub(super) rows: &'static str,
    pub(super) extensions: &'static str,
    pub(super) line_comments: &'static [&'static str],
    /// Each is an opening and a closing.
    pub(super) block_comments: &'static [(&'static str, &'static str)],
    /// An opening comes before any other that it starts with.
    pub(super) quotes: &'static [Quote],
    /// The literals whose end is not a fixed text.
    pub(super) forms: &'static [Form],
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
    DollarInWords,
    /// A word may hold an apostrophe, as in `x'`.
    Primes,
    /// An apostrophe opens a literal only if that has one character, unlike in `&'a str`.
    CharacterLiterals,
    /// A comment starts only after white space, unlike the `#` of `$#`.
    SpaceBeforeComments,
    /// Outside strings too, a backslash takes the next character with it.
    BareEscapes,
    /// There is `#include`, and `#if 0` turns code off.
    Preprocessor,
    /// A backslash at the end of a line continues even a comment.
    Splices,
    /// `1'000` is a number.
    DigitSeparators,
    /// The braces in a string hold a name and a format at most.
    FormatStrings,
    /// Only what lies between `<?` and `?>` is code.
    Tags,
}

/// A kind of literal whose author chooses how it ends, or that only its place tells from code.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// `R"x( )x"`, in C++.
    Parenthesised,
    /// `r##" "##`, in Rust.
    Hashed,
    /// `%w[ ]`, in Ruby.
    Percent,
    /// `/ /`.
    Regex,
    /// A here-document, with the operator that opens it.
    Here(&'static str),
}

/// One way of writing a string.
pub(super) struct Quote {
    /// An `f` at its start may be a capital, and may have an `r` beside it.
    pub open: &'static str,
    pub close: &'static str,
    /// What stands for the closing quote within the string, or a backslash that takes any next
    /// character with it.
    pub escape: Option<&'static str>,
    /// Any other string ends with its line, closed or not.
    pub is_multiline: bool,
    /// What opens code within the string, up to the matching bracket. A lone `$` opens one name.
    pub interpolations: &'static [&'static str],
}

impl Quote {
    pub const fn escaped(open: &'static str, close: &'static str) -> Self {
        Self::raw(open, close).with_escape("\\")
    }

    pub const fn raw(open: &'static str, close: &'static str) -> Self {
        Self {
            open,
            close,
            escape: None,
            is_multiline: false,
            interpolations: &[],
        }
    }

    pub const fn with_escape(mut self, escape: &'static str) -> Self {
        self.escape = Some(escape);
        self
    }

    pub const fn multiline(mut self) -> Self {
        self.is_multiline = true;
        self
    }

    pub const fn with(mut self, interpolations: &'static [&'static str]) -> Self {
        self.interpolations = interpolations;
        self
    }
}

impl Syntax {
    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }
}
