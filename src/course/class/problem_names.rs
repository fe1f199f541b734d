//! Finding a problem's name in the name of a file or folder.

use std::ops::Range;

use super::exercise::{Exercise, Word, number_in};
use super::names::{is_generic, normalised, word_ranges};
use crate::base::{Result, say};
use crate::problems::BUILTINS;

/// A shorter name could turn up inside an unrelated word by chance.
const SHORTEST_DISTINCTIVE_NAME: usize = 5;

/// The names of the problems being marked, followed by those of the built-in problems, which are
/// no student's name either. A problem is known by its index here.
pub struct ProblemNames {
    /// How many problems are being marked.
    pub marked: usize,
    names: Vec<String>,
    /// Where two fit a name equally well, the earlier wins.
    keys: Vec<Key>,
    /// The exercise numbers in the marked problems' names and aliases, each with its problem.
    numbers: Vec<(usize, usize)>,
}

/// The normalised form of a name or an alias.
struct Key {
    text: String,
    problem: usize,
    /// An alias such as `1` or `a` is no problem's in `lista1_ex2`, so it must be the whole name.
    must_be_whole: bool,
}

impl ProblemNames {
    pub fn new(marked: &[String]) -> Self {
        let builtins = BUILTINS.iter().map(|problem| problem.name().to_owned());
        let names: Vec<_> = marked.iter().cloned().chain(builtins).collect();
        let keys = names.iter().enumerate().map(|(problem, name)| Key {
            text: normalised(name),
            problem,
            must_be_whole: false,
        });
        let numbers = (marked.iter().enumerate())
            .filter_map(|(problem, name)| Some((number_in(name)?, problem)));
        Self {
            marked: marked.len(),
            keys: keys.collect(),
            numbers: numbers.collect(),
            names,
        }
    }

    /// Gives a marked problem another name. Fails if that names another marked problem too.
    pub fn add_alias(&mut self, problem: usize, alias: &str) -> Result<()> {
        let text = normalised(alias);
        let marked_keys = self.keys.partition_point(|key| key.problem < self.marked);
        let clash = self.keys[..marked_keys]
            .iter()
            .find(|key| key.text == text && self.name(key.problem) != self.name(problem));
        if let Some(other) = clash {
            let other = self.name(other.problem);
            return Err(say::alias_clash(
                alias.escape_debug(),
                self.name(problem),
                other,
            ));
        }
        self.numbers
            .extend(number_in(alias).map(|number| (number, problem)));
        let key = Key {
            must_be_whole: text.len() <= 2 && word_ranges(alias).len() == 1,
            text,
            problem,
        };
        self.keys.insert(marked_keys, key);
        Ok(())
    }

    pub fn name(&self, problem: usize) -> &str {
        &self.names[problem]
    }

    /// Returns the one problem whose name or alias has this exercise number, as `ex3` has 3.
    pub fn with_number(&self, wanted: usize) -> Option<usize> {
        let mut having = self.numbers.iter().filter(|(number, _)| *number == wanted);
        let (_, problem) = having.next()?;
        having
            .all(|(_, other)| other == problem)
            .then_some(*problem)
    }

    /// Whether every number in the problems' names and aliases is that problem's place.
    pub fn are_numbered_in_order(&self) -> bool {
        (self.numbers.iter()).all(|(number, problem)| *number == problem + 1)
    }

    /// Returns the problem whose name is the whole of `name`.
    pub fn exact(&self, name: &str) -> Option<usize> {
        let name = normalised(name);
        let key = self.keys.iter().find(|key| key.text == name)?;
        (!name.is_empty()).then_some(key.problem)
    }

    /// Returns the problem that a file or folder is named after, even as in `jogodavelha`. One that is
    /// named after several, as `soma_media.zip` is, is for none of them in particular.
    pub fn named_in(&self, name: &str) -> Option<usize> {
        let Some((problem, range)) = self.find_as_words(name) else {
            return self.find_inside_word(name);
        };
        let is_another = |(other, range): (usize, Range<usize>)| {
            other != problem && other < self.marked && range.len() > 2
        };
        let mut rest = around(name, range)
            .into_iter()
            .filter_map(|part| self.find_as_words(part));
        (!rest.any(is_another)).then_some(problem)
    }

    /// Finds the longest problem name that whole words of `name` spell, with its byte range.
    fn find_as_words(&self, name: &str) -> Option<(usize, Range<usize>)> {
        let words = Word::all_in(name);
        let last_occurrence = |key: &str| {
            (0..words.len())
                .rev()
                .find_map(|first| spelt_by(&words[first..], key))
        };
        // `max_by_key` returns the last of equals, so reversing lets a marked problem win a tie.
        let keys = self.keys.iter().rev();
        keys.filter(|key| !key.must_be_whole || words.len() == 1)
            .filter_map(|key| Some((key, last_occurrence(&key.text)?)))
            .max_by_key(|(key, range)| (key.text.len(), range.start))
            .map(|(key, range)| (key.problem, range))
    }

    fn find_inside_word(&self, name: &str) -> Option<usize> {
        let name = normalised(name);
        let is_distinctive =
            |key: &str| key.len() >= SHORTEST_DISTINCTIVE_NAME && !key.ends_with(char::is_numeric);
        let keys = self.keys.iter().rev();
        keys.filter(|key| is_distinctive(&key.text) && name.contains(&key.text))
            .max_by_key(|key| key.text.len())
            .map(|key| key.problem)
    }

    /// Returns the `ana` of `ana_velha` or `ana_ex1`, or `None` if the name describes only the work.
    pub fn student_in(&self, name: &str) -> Option<String> {
        let parts = match self.find_as_words(name) {
            // The `B` of `Ana B Lima` and the `1` of `aluno1` are not the names of problems.
            Some((_, range)) if range.len() > 2 || is_delimited(name, &range) => {
                around(name, range)
            }
            _ => vec![name.trim()],
        };
        let mut parts =
            (parts.into_iter().flat_map(without_exercise)).filter(|part| !is_generic(part));
        let first = parts.next()?;
        Some(match parts.next() {
            Some(second) if !is_version(second) => format!("{first} {second}"),
            _ => first.to_owned(),
        })
    }
}

/// Returns what comes before and after `range` in a name.
fn around(name: &str, range: Range<usize>) -> Vec<&str> {
    [&name[..range.start], &name[range.end..]]
        .map(|part| part.trim_matches([' ', '_', '-', '.']))
        .to_vec()
}

/// Returns the parts of a name that are not an exercise's number.
fn without_exercise(name: &str) -> Vec<&str> {
    match Exercise::named_in(name) {
        // `p1` by itself may be all that a participant is called.
        Some(exercise) if exercise.is_by_initial && exercise.range.len() == name.len() => {
            vec![name]
        }
        Some(exercise) => around(name, exercise.range),
        None => vec![name],
    }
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
