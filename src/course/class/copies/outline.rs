//! What is left of a program without its layout, its comments and its choice of names.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use crate::source::lexer::{self, Syntax, Token, Trait};
use crate::source::own_names::OwnNames;

/// Two programs are similar if their outlines have the same text.
pub struct Outline {
    /// A line for each token. A name that the author chose is numbered in order of appearance.
    pub text: String,
    /// How many tokens there are.
    pub length: usize,
}

impl Outline {
    /// `texts` are the program's files, and `modules` the names by which they import one another.
    pub fn of(texts: &[String], modules: &HashSet<String>, syntax: &Syntax) -> Self {
        let lower_texts: Vec<_>;
        let mut texts = texts;
        if syntax.has(Trait::Caseless) {
            lower_texts = texts.iter().map(|text| text.to_ascii_lowercase()).collect();
            texts = &lower_texts;
        }
        let tokens = texts.iter().flat_map(|text| lexer::tokens(text, syntax));
        let tokens: Vec<_> = tokens
            .filter(|token| !matches!(token, Token::Include(_)))
            .collect();
        let own_names = OwnNames::of(&tokens, syntax);
        let mut numbers = HashMap::new();
        let mut text = String::new();
        for (at, token) in tokens.iter().enumerate() {
            let written = match *token {
                Token::Word(word) if own_names.includes(word, at) => {
                    let next = numbers.len();
                    writeln!(text, "Name({})", numbers.entry(word).or_insert(next))
                }
                Token::Literal(path) if names_module(path, modules) => writeln!(text, "Module"),
                Token::Literal(words) => writeln!(text, "{:?}", without_encoding(words)),
                _ => writeln!(text, "{token:?}"),
            };
            written.expect("a string can be written to");
        }
        Self {
            text,
            length: tokens.len(),
        }
    }
}

/// Whether a string is such as `./util.js`, for the module `util`.
fn names_module(path: &str, modules: &HashSet<String>) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let stem = name.split('.').next().unwrap_or(name);
    modules.contains(stem)
}

/// Makes each run of characters outside ASCII one `?`, since those depend on a file's encoding.
fn without_encoding(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_ascii() {
            plain.push(c);
        } else if !plain.ends_with('?') {
            plain.push('?');
        }
    }
    plain
}
