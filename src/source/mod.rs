//! Source text: the table of languages, the lexer, and which files make a program.

pub mod file;
pub mod language;
pub mod lexer;
pub mod notebook;
pub mod outline;
pub mod own_names;
mod pattern;
pub mod program;
