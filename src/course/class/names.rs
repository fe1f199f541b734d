//! Taking the name of a file or folder apart: its words, its copy number and its extension.

use std::ops::Range;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::base::archive::tar_ending;
use crate::base::unaccented;

/// People use these words to name their work rather than themselves.
const GENERIC_WORDS: &str = "main src program programa solution solucao sol code codigo trabalho \
    tarefa lista exercicio atividade assignment homework ex jogo da final";

/// Returns the last part of a path as text. Accents are composed, since macOS stores them apart.
pub fn display_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().nfc().collect()
}

/// Keeps only the letters and digits of a name, in lower case and without accents.
pub fn normalised(name: &str) -> String {
    unaccented(name)
        .to_lowercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}

/// Returns the byte range of each word. `JogoDaVelha_2` has four words.
pub fn word_ranges(name: &str) -> Vec<Range<usize>> {
    let characters: Vec<_> = name.char_indices().collect();
    characters
        .chunk_by(|(_, a), (_, b)| in_same_word(*a, *b))
        .filter(|word| word[0].1.is_alphanumeric())
        .map(|word| {
            let start = word[0].0;
            let length: usize = word.iter().map(|(_, c)| c.len_utf8()).sum();
            start..start + length
        })
        .collect()
}

fn in_same_word(a: char, b: char) -> bool {
    let both_digits = a.is_numeric() && b.is_numeric();
    let both_letters = a.is_alphabetic() && b.is_alphabetic();
    let is_camel_case_break = a.is_lowercase() && b.is_uppercase();
    both_digits || (both_letters && !is_camel_case_break)
}

pub fn normalised_words(name: &str) -> impl Iterator<Item = String> {
    word_ranges(name)
        .into_iter()
        .map(|word| normalised(&name[word]))
}

/// Whether `word` is in a `list` of words separated by spaces.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Whether a name could be anybody's, as `main` could. A bare number is a student's enrolment.
pub fn is_generic(name: &str) -> bool {
    let words: Vec<_> = normalised_words(name)
        .filter(|word| !word.starts_with(char::is_numeric))
        .collect();
    if words.is_empty() {
        return normalised(name).is_empty();
    }
    words.iter().all(|word| is_listed(GENERIC_WORDS, word))
}

/// The parts of a file's name. `velha (1).c.txt` has the stem `velha`, copy 1 and extension `.c`.
#[derive(Debug, PartialEq)]
pub struct FileName {
    pub stem: String,
    pub copy: u32,
    /// The extension keeps its dot and its letter case.
    pub extension: String,
}

impl FileName {
    /// Notepad adds `.txt` to names. It is dropped if `is_source` accepts what comes before it.
    pub fn parse(name: &str, is_source: impl Fn(&str) -> bool) -> Self {
        let outer = Self::split(name);
        if !outer.extension.eq_ignore_ascii_case(".txt") || !is_source(&outer.stem) {
            return outer;
        }
        let inner = Self::split(&outer.stem);
        Self {
            copy: inner.copy.max(outer.copy),
            ..inner
        }
    }

    /// Splits off one extension. A copy number may come before or after it.
    fn split(name: &str) -> Self {
        let (name, copy_after) = split_copy_number(name);
        let is_extension = |end: &str| end.len() <= 6 && !end.contains([' ', '_', '-']);
        let dot = name
            .rfind('.')
            .filter(|dot| *dot > 0 && is_extension(&name[*dot..]));
        let of_tar = tar_ending(name).map(|ending| name.len() - ending.len());
        let (stem, extension) = name.split_at(of_tar.or(dot).unwrap_or(name.len()));
        let (stem, copy_before) = split_copy_number(stem);
        Self {
            stem: stem.to_owned(),
            copy: copy_before.max(copy_after),
            extension: extension.to_owned(),
        }
    }

    /// Returns the name without its copy number or Notepad's `.txt`.
    pub fn clean(&self) -> String {
        format!("{}{}", self.stem, self.extension)
    }
}

/// Splits off the `(2)` that a browser adds to a second download. A name without one is copy 0.
pub fn split_copy_number(name: &str) -> (&str, u32) {
    if let Some(unclosed) = name.strip_suffix(')')
        && let Some((stem, digits)) = unclosed.rsplit_once('(')
        && !stem.trim_end().is_empty()
        && digits.len() <= 2
        && let Ok(number) = digits.parse()
    {
        return (stem.trim_end(), number);
    }
    (name, 0)
}
