//! Source text: the table of languages, and the lexer.

pub mod language;
pub mod lexer;
