//! Splitting source code into tokens, without its comments and layout.
//!
//! Any text is accepted, in time that is linear in its length. This is no parser: a regular
//! expression is told from a division by the token before it.

mod blocks;
mod forms;
mod languages;
mod scan;
mod syntax;

use std::ops::Range;

pub(super) use scan::{Scanned, Tokens, scan};
pub use syntax::{Syntax, Trait};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A keyword or an identifier.
    Word(&'a str),
    Number(&'a str),
    /// The text of a string without its quotes, or a part of it between interpolations.
    Literal(&'a str),
    /// One character of an operator or of punctuation.
    Symbol(char),
    /// What follows `#include` on its line.
    Include(&'a str),
    /// The start of a statement that is this many blocks deep, where indentation makes blocks.
    Statement(usize),
}

/// A stretch of a source that is not code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    /// A comment with its marks, or the lines that `#if 0` turns off.
    Comment,
    /// The text of a string or a character, without its quotes or any interpolated code.
    Literal,
}

/// The tokens of `text`, whose lines end in LF.
pub fn tokens<'a>(text: &'a str, syntax: &Syntax) -> Vec<Token<'a>> {
    let tokens = scan(text, syntax, Tokens::Kept).tokens;
    if syntax.has(Trait::IndentedBlocks) {
        blocks::by_depth(&tokens)
    } else {
        tokens
    }
}

/// The byte ranges of all that is not code, in order. None is empty, and none overlaps another.
pub fn spans(text: &str, syntax: &Syntax) -> Vec<(Range<usize>, Span)> {
    scan(text, syntax, Tokens::Dropped).spans
}

/// The text with spaces for its comments. Every offset and every line stays where it was.
pub fn without_comments(text: &str, syntax: &Syntax) -> String {
    let spans = spans(text, syntax);
    blanked(text, spans.iter().filter(|span| span.1 == Span::Comment))
}

/// The same, with spaces for the insides of literals too.
pub fn code_only(text: &str, syntax: &Syntax) -> String {
    blanked(text, spans(text, syntax).iter())
}

/// The text with a space for each byte in `spans`, except the ends of lines.
pub fn blanked<'a>(text: &str, spans: impl Iterator<Item = &'a (Range<usize>, Span)>) -> String {
    let mut result = String::with_capacity(text.len());
    for (range, _) in spans {
        result.push_str(&text[result.len()..range.start]);
        let bytes = text[range.clone()].bytes();
        result.extend(bytes.map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    result.push_str(&text[result.len()..]);
    result
}

/// Every run of letters, digits and underscores in a text of any language, comments included.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// Each `X` is in a comment or a literal, and each `k` is code.
    #[test]
    fn code_is_told_from_comments_and_literals() {
        for (row, text) in [
            ("c", "k \"X\\\"X\" k /* X\nX */ k // X \\\nX\nk 'X' '\"' k"),
            ("c", "k \"X\nk 'X\nk \"X\\\nX\" k 1'0'0 k 1'000 k"),
            ("cpp", "k R\"a(X)\"\nX)a\" k u8R\"(X\\)\" k kR\"(X\" k"),
            (
                "c",
                "#if 0\nX\n#ifdef X\n#else\nX\n#endif\nX\n#else\nk\n#endif",
            ),
            (
                "c",
                "# if 0 // X\n/*\n#endif\n*/ X\n#endif\nk\n#if 0 || k\nk",
            ),
            (
                "rust",
                "k r##\"X\"#X\"## k br\"X\\\" k &'k k '\"' k /*/*X*/X*/",
            ),
            ("rust", "\"X { X() } {k:>3} {{X}} {\nX\" k"),
            ("java", "k \"\"\"\nX \" \\\"\"\" X\n\"\"\" k '\\'' k"),
            (
                "python",
                "k '''X\n'X''' k # X\nrf'X{k}X{{X}}' k F\"{k:#x}X\" k 'X\nk",
            ),
            (
                "javascript",
                "k = /X'[/]X/; k / k / k; (k) / k / k; k++ / k / k",
            ),
            (
                "javascript",
                "`X${k + `X${k /* X */}`}\nX` k; return /X\"/ k",
            ),
            ("go", "k `X\\\nX\\` k"),
            ("kotlin", "\"\"\"X\n$k X${k}\\\"\"\" k"),
            ("csharp", "@\"X\"\"X\nX\\\" k\n#if false\nX\n#endif\nk"),
            ("pascal", "k { X { X } X } k (* X *) 'X''X\\' k"),
            ("haskell", "k' '\"' k {- X {- X -} X -} k -- X\nk"),
            (
                "ruby",
                "k(<<~A, <<'B') k\n X'\n A\nX\nB\nk <<k\nk %w[X [X] X] k % k",
            ),
            (
                "ruby",
                "k =begin_k\n=begin\nX\n=end\nk ?' k $' k\n__END__\nX",
            ),
            ("php", "X'<?php k(<<<'A'\nX\"\n  A); k // X ?>X'<?= k"),
            (
                "shell",
                "k <<-A | k\nX'\n\tA\nk \\' $# k $((k << k)) <<< k # X\nk",
            ),
        ] {
            let code = code_only(text, Syntax::of_row(row).unwrap());
            let count = |text: &str| (text.len(), text.matches('k').count());
            assert!(
                !code.contains('X') && count(&code) == count(text),
                "{text}\n{code}"
            );
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn any_text_is_split_in_any_language(
            text in r#"([ \n\tafrRé1"'`\\/*#${}():;@=<?%\[-]|<<a|\na\n|#if 0\n|#endif){0,60}"#
        ) {
            for syntax in languages::ALL {
                tokens(&text, syntax);
                for blanked in [code_only(&text, syntax), without_comments(&text, syntax)] {
                    prop_assert_eq!(blanked.len(), text.len());
                    prop_assert!(blanked.match_indices('\n').eq(text.match_indices('\n')));
                }
            }
        }
    }
}
