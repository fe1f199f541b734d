//! Finding a problem's name in the name of a file or folder.

use std::ops::Range;

use super::names::{is_generic, normalised, word_ranges};
use crate::problems::BUILTINS;

/// A shorter name could turn up inside an unrelated word by chance.
const SHORTEST_DISTINCTIVE_NAME: usize = 5;

/// The names of the problems being marked, followed by those of the built-in problems, which are
/// no student's name either. A problem is known by its index here.
pub struct ProblemNames {
    /// How many problems are being marked.
    pub marked: usize,
    names: Vec<String>,
    /// The normalised form of each name.
    keys: Vec<String>,
}

impl ProblemNames {
    pub fn new(marked: &[String]) -> Self {
        let builtins = BUILTINS.iter().map(|problem| problem.name().to_owned());
        let names: Vec<_> = marked.iter().cloned().chain(builtins).collect();
        Self {
            marked: marked.len(),
            keys: names.iter().map(|name| normalised(name)).collect(),
            names,
        }
    }

    pub fn name(&self, problem: usize) -> &str {
        &self.names[problem]
    }

    /// Returns the problem whose name is the whole of `name`.
    pub fn exact(&self, name: &str) -> Option<usize> {
        let name = normalised(name);
        self.keys
            .iter()
            .position(|key| *key == name && !key.is_empty())
    }

    /// Returns the problem that a file or folder is named after, even as in `jogodavelha`.
    pub fn named_in(&self, name: &str) -> Option<usize> {
        match self.find_as_words(name) {
            Some((problem, _)) => Some(problem),
            None => self.find_inside_word(name),
        }
    }

    /// Finds the longest problem name that whole words of `name` spell, with its byte range.
    fn find_as_words(&self, name: &str) -> Option<(usize, Range<usize>)> {
        let words: Vec<_> = word_ranges(name)
            .into_iter()
            .map(|range| Word {
                key: normalised(&name[range.clone()]),
                range,
            })
            .collect();
        let last_occurrence = |key: &str| {
            (0..words.len())
                .rev()
                .find_map(|first| spelt_by(&words[first..], key))
        };
        // `max_by_key` returns the last of equals, so reversing lets a marked problem win a tie.
        let keys = self.keys.iter().enumerate().rev();
        keys.filter_map(|(problem, key)| Some((problem, last_occurrence(key)?)))
            .max_by_key(|(problem, range)| (self.keys[*problem].len(), range.start))
    }

    fn find_inside_word(&self, name: &str) -> Option<usize> {
        let name = normalised(name);
        let is_distinctive =
            |key: &str| key.len() >= SHORTEST_DISTINCTIVE_NAME && !key.ends_with(char::is_numeric);
        let keys = self.keys.iter().enumerate().rev();
        keys.filter(|(_, key)| is_distinctive(key) && name.contains(*key))
            .max_by_key(|(_, key)| key.len())
            .map(|(problem, _)| problem)
    }

    /// Returns the `ana` of `ana_velha`, or `None` if the name describes only the work.
    pub fn student_in(&self, name: &str) -> Option<String> {
        let parts = match self.find_as_words(name) {
            // The `B` of `Ana B Lima` and the `1` of `aluno1` are not the names of problems.
            Some((_, range)) if range.len() > 2 || is_delimited(name, &range) => {
                [&name[..range.start], &name[range.end..]]
                    .map(|part| part.trim_matches([' ', '_', '-', '.']))
                    .to_vec()
            }
            _ => vec![name.trim()],
        };
        let mut parts = parts.into_iter().filter(|part| !is_generic(part));
        let first = parts.next()?;
        Some(match parts.next() {
            Some(second) if !is_version(second) => format!("{first} {second}"),
            _ => first.to_owned(),
        })
    }
}

struct Word {
    key: String,
    range: Range<usize>,
}

/// Returns the byte range of the first few `words`, if together they spell `key`.
fn spelt_by(words: &[Word], key: &str) -> Option<Range<usize>> {
    let mut rest = key;
    for word in words {
        rest = rest.strip_prefix(&word.key)?;
        if rest.is_empty() {
            return Some(words[0].range.start..word.range.end);
        }
    }
    None
}

/// Whether `range` has `_`, `-` or an end of the name on both sides.
fn is_delimited(name: &str, range: &Range<usize>) -> bool {
    let before = &name[..range.start];
    let after = &name[range.end..];
    (before.is_empty() || before.ends_with(['_', '-']))
        && (after.is_empty() || after.starts_with(['_', '-']))
}

/// Recognises the end of `ana_velha_v2` or `ana_velha_2`.
fn is_version(part: &str) -> bool {
    part.trim_start_matches('v').parse::<u8>().is_ok()
}
