//! A rough reading of a shell script, enough to tell which files it names.

use std::path::Path;

use crate::base::decode;

/// The lines of a script without its comments. A binary, or a file that cannot be read, has none.
pub fn code_of(path: &Path) -> Vec<String> {
    let text = decode::read_text(path).unwrap_or_default();
    if text.contains('\0') {
        return Vec::new();
    }
    let without_comment = |line: &str| {
        let line = line.trim();
        let mut hashes = line.match_indices('#').map(|(at, _)| at);
        let comment = hashes.find(|at| *at == 0 || line[..*at].ends_with([' ', '\t', ';']));
        line[..comment.unwrap_or(line.len())].to_owned()
    };
    text.lines().map(without_comment).collect()
}

/// The stretches of a line that could be a command's name or a path.
pub fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| !c.is_alphanumeric() && !"._-+/".contains(c);
    line.split(is_separator).filter(|word| !word.is_empty())
}

/// The last part of a path.
pub fn file_name(word: &str) -> &str {
    word.rsplit('/').next().unwrap_or(word)
}

/// Whether a word has a folder or an extension, unlike a word of a message or a variable's name.
pub fn looks_like_a_path(word: &str) -> bool {
    let has_extension = word.rsplit_once('.').is_some_and(|(stem, extension)| {
        !stem.is_empty() && extension.starts_with(char::is_alphabetic)
    });
    word.contains('/') || has_extension
}
