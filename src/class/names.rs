//! What the name of a file or folder says: whose it is, for which problem, and which copy.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::support::decode;
use crate::words::unaccented;

/// Words by which people name their work rather than themselves.
const GENERIC: &str = "main src program programa solution solucao sol code codigo trabalho tarefa lista \
    exercicio atividade assignment homework ex jogo da final";

/// The last part of a path, however its accents were stored.
pub fn readable(path: &Path) -> String {
    decode::characters(path.file_name().unwrap_or_default().as_encoded_bytes())
        .nfc()
        .collect()
}

/// Letters and digits only, in lower case and without accents.
pub fn folded(name: &str) -> String {
    unaccented(name)
        .to_lowercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}

/// Where the words of `JogoDaVelha_2` are.
fn words(name: &str) -> Vec<Range<usize>> {
    let letters: Vec<_> = name.char_indices().collect();
    let joined = |&(_, a): &(usize, char), &(_, b): &(usize, char)| {
        (a.is_numeric() && b.is_numeric())
            || (a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()))
    };
    let words = letters
        .chunk_by(joined)
        .filter(|word| word[0].1.is_alphanumeric());
    words
        .map(|word| word[0].0..word[0].0 + word.iter().map(|(_, c)| c.len_utf8()).sum::<usize>())
        .collect()
}

pub fn folded_words(name: &str) -> impl Iterator<Item = String> {
    words(name).into_iter().map(|word| folded(&name[word]))
}

/// Whether a name could be anybody's. A bare number is somebody's: their enrolment.
pub fn is_generic(name: &str) -> bool {
    let mut lettered = folded_words(name)
        .filter(|word| !word.starts_with(char::is_numeric))
        .peekable();
    match lettered.peek() {
        Some(_) => lettered.all(|word| GENERIC.split(' ').any(|generic| generic == word)),
        None => folded(name).is_empty(),
    }
}

/// `velha (1).c.txt` taken apart.
#[derive(Debug, PartialEq)]
pub struct FileName {
    pub stem: String,
    pub copy: u32,
    /// With its dot, as it was written.
    pub extension: String,
}

impl FileName {
    /// `is_source` tells which extensions Notepad may have hidden behind `.txt`.
    pub fn of(name: &str, is_source: impl Fn(&str) -> bool) -> Self {
        let split = |name| {
            let (name, copy) = without_copy(name);
            let is_extension = |end: &str| end.len() <= 6 && !end.contains([' ', '_', '-']);
            let dot = name
                .rfind('.')
                .filter(|dot| *dot > 0 && is_extension(&name[*dot..]));
            (name.split_at(dot.unwrap_or(name.len())), copy)
        };
        let ((mut stem, mut extension), mut copy) = split(name);
        if extension.eq_ignore_ascii_case(".txt") && is_source(without_copy(stem).0) {
            let inner_copy;
            ((stem, extension), inner_copy) = split(stem);
            copy = copy.max(inner_copy);
        }
        let (stem, inner_copy) = without_copy(stem);
        Self {
            stem: stem.to_owned(),
            copy: copy.max(inner_copy),
            extension: extension.to_owned(),
        }
    }
}

/// A name without the `(2)` that browsers add to a second download, and that number.
pub fn without_copy(name: &str) -> (&str, u32) {
    let numbered = || {
        let (stem, number) = name.strip_suffix(')')?.rsplit_once('(')?;
        let stem = Some(stem.trim_end()).filter(|stem| !stem.is_empty() && number.len() <= 2)?;
        Some((stem, number.parse().ok()?))
    };
    numbered().unwrap_or((name, 0))
}

/// `Ana Souza_12345_assignsubmission_file_velha.c` taken apart.
pub struct Moodle<'a> {
    pub student: &'a str,
    pub id: &'a str,
    pub is_online_text: bool,
    /// Empty for a folder.
    pub file: &'a str,
}

impl<'a> Moodle<'a> {
    pub fn of(name: &'a str) -> Option<Self> {
        static FORM: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?s)^(.*?)_(\d+)_assignsubmission_([a-z]+)_?(.*)$")
                .expect("the pattern is valid")
        });
        let (_, [student, id, plugin, file]) = FORM.captures(name)?.extract();
        let student = if student.trim().is_empty() {
            id
        } else {
            student.trim()
        };
        Some(Self {
            student,
            id,
            is_online_text: plugin == "onlinetext",
            file,
        })
    }
}

/// The problems being marked, and after them the built-in ones, whose names are nobody's either.
pub struct Problems {
    pub marked: usize,
    names: Vec<String>,
    keys: Vec<String>,
}

impl Problems {
    pub fn new(marked: &[String]) -> Self {
        let builtins = crate::problems::BUILTINS
            .iter()
            .map(|problem| problem.name().to_owned());
        let names: Vec<_> = marked.iter().cloned().chain(builtins).collect();
        Self {
            marked: marked.len(),
            keys: names.iter().map(|name| folded(name)).collect(),
            names,
        }
    }

    pub fn name(&self, problem: usize) -> &str {
        &self.names[problem]
    }

    /// The problem that `name` is the name of.
    pub fn called(&self, name: &str) -> Option<usize> {
        let name = folded(name);
        self.keys
            .iter()
            .position(|key| *key == name && !key.is_empty())
    }

    /// The problem with the longest name among the words of `name`, and where that stands.
    fn among_words(&self, name: &str) -> Option<(usize, Range<usize>)> {
        let words: Vec<_> = words(name)
            .into_iter()
            .map(|word| (folded(&name[word.clone()]), word))
            .collect();
        let spelt_from = |key: &str, first: usize| {
            let mut rest = key;
            for (word, place) in &words[first..] {
                rest = rest.strip_prefix(word)?;
                if rest.is_empty() {
                    return Some(words[first].1.start..place.end);
                }
            }
            None
        };
        let find = |key| {
            (0..words.len())
                .rev()
                .find_map(|first| spelt_from(key, first))
        };
        let found = self
            .keys
            .iter()
            .enumerate()
            .filter_map(|(problem, key)| Some((problem, find(key)?)));
        found
            .rev()
            .max_by_key(|(problem, place)| (self.keys[*problem].len(), place.start))
    }

    /// The problem that a file or folder is named after, even as in `jogodavelha`.
    pub fn named_in(&self, name: &str) -> Option<usize> {
        let run_together = || {
            let name = folded(name);
            let telling = |key: &str| key.len() >= 5 && !key.ends_with(char::is_numeric);
            let found = self
                .keys
                .iter()
                .enumerate()
                .filter(|(_, key)| telling(key) && name.contains(*key));
            found
                .rev()
                .max_by_key(|(_, key)| key.len())
                .map(|(problem, _)| problem)
        };
        self.among_words(name)
            .map(|(problem, _)| problem)
            .or_else(run_together)
    }

    /// `ana` of `ana_velha`. Nobody, if the name tells only of the work.
    pub fn owner(&self, name: &str) -> Option<String> {
        let trimmed = |part: &str| part.trim_matches([' ', '_', '-', '.']).to_owned();
        // The `B` of `Ana B Lima` and the `1` of `aluno1` are no problem's name.
        let is_set_off = |place: &Range<usize>| {
            let (before, after) = (&name[..place.start], &name[place.end..]);
            (before.is_empty() || before.ends_with(['_', '-']))
                && (after.is_empty() || after.starts_with(['_', '-']))
        };
        let parts = match self
            .among_words(name)
            .filter(|(_, place)| place.len() > 2 || is_set_off(place))
        {
            Some((_, place)) => vec![trimmed(&name[..place.start]), trimmed(&name[place.end..])],
            None => vec![name.trim().to_owned()],
        };
        // In `ana_velha_v2` and `ana_velha_2`, what follows the problem is a version.
        let is_version = |part: &str| part.trim_start_matches('v').parse::<u8>().is_ok();
        let mut parts = parts.into_iter().filter(|part| !is_generic(part));
        let first = parts.next()?;
        Some(
            parts
                .filter(|part| !is_version(part))
                .fold(first, |name, part| format!("{name} {part}")),
        )
    }
}
