//! Writing users' text into a script, so that it stays text.

use std::fmt::Write;

use crate::base::{Result, say};

/// The words as a shell must be given them, on one line.
pub fn words(words: impl IntoIterator<Item = impl AsRef<str>>) -> Result<String> {
    let quoted: Result<Vec<_>> = words.into_iter().map(|one| word(one.as_ref())).collect();
    Ok(quoted?.join(" "))
}

pub fn word(word: &str) -> Result<String> {
    match shlex::try_quote(word) {
        Ok(quoted) if !word.contains(char::is_control) => Ok(quoted.into_owned()),
        _ => Err(say::boca_control_character(word.escape_debug())),
    }
}

/// A word that `printf %b` turns into these bytes. Text keeps its lines, and so can still be read.
pub fn for_printf(bytes: &[u8]) -> String {
    let mut word = String::from("'");
    for &byte in bytes {
        let is_plain = matches!(byte, b' '..=b'~' | b'\n' | b'\t') && byte != b'\'';
        match byte {
            b'\\' => word += r"\\",
            _ if is_plain => word.push(char::from(byte)),
            _ => write!(word, r"\0{byte:03o}").expect("a string can be written to"),
        }
    }
    word + "'"
}
