//! Splitting source code into tokens, without its comments and layout.
//!
//! Any text is accepted, in time that is linear in its length. This is no parser: a here-document
//! or a regular expression is split as if it were code.

mod blocks;
mod languages;
mod scan;
mod syntax;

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

/// The tokens of `text`, whose lines end in LF.
pub fn tokens<'a>(text: &'a str, syntax: &Syntax) -> Vec<Token<'a>> {
    let tokens = scan::scan(text, syntax);
    if syntax.has(Trait::IndentedBlocks) {
        blocks::by_depth(&tokens)
    } else {
        tokens
    }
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

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn any_text_is_split_in_any_language(text in r#"[ \n\tafrRé1"'`\\/*#${}():;@=-]{0,60}"#) {
            for syntax in languages::ALL {
                tokens(&text, syntax);
            }
        }
    }
}
