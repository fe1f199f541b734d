//! The number of an exercise in a name such as `lista2_ex1` or `Questão 3`.

use std::ops::Range;

use super::names::{is_listed, normalised, word_ranges};

/// The number that follows one of these words is an exercise's.
const EXERCISE_WORDS: &str = "ex exe exer exerc exercicio exercise q qst quest questao question \
    prob problema problem task";

/// These may stand for an exercise or for an exam, as in `p1_q2`, so they give way to the others.
const EXERCISE_INITIALS: &str = "p e";

/// The number that follows one of these words is the whole assignment's.
const ASSIGNMENT_WORDS: &str = "l lista list lab tp p prova trabalho atividade tarefa hw";

pub struct Exercise {
    pub number: usize,
    /// Where the name says it, together with any assignment that comes just before.
    pub range: Range<usize>,
    /// Whether only an initial, as in `p1`, says that the number is an exercise's.
    pub is_by_initial: bool,
}

/// A word of a name, normalised, and where it lies.
pub struct Word {
    pub key: String,
    pub range: Range<usize>,
}

impl Word {
    pub fn all_in(name: &str) -> Vec<Self> {
        let word = |range: Range<usize>| Self {
            key: normalised(&name[range.clone()]),
            range,
        };
        word_ranges(name).into_iter().map(word).collect()
    }
}

impl Exercise {
    /// Finds the one exercise that a name speaks of.
    pub fn named_in(name: &str) -> Option<Self> {
        let words = Word::all_in(name);
        let positions_of = |list: &str| -> Vec<_> {
            (0..words.len())
                .filter(|at| is_numbered(&words[*at..], list))
                .collect()
        };
        let spelt_out = positions_of(EXERCISE_WORDS);
        let at = match (&spelt_out[..], &positions_of(EXERCISE_INITIALS)[..]) {
            ([at], _) | ([], [at]) => *at,
            _ => return None,
        };
        if is_subdivided(&words[at + 2..]) {
            return None;
        }
        let first = match at.checked_sub(2) {
            Some(before) if is_numbered(&words[before..], ASSIGNMENT_WORDS) => before,
            _ => at,
        };
        Some(Self {
            number: small_number(&words[at + 1].key)?,
            range: words[first].range.start..words[at + 1].range.end,
            is_by_initial: spelt_out.is_empty(),
        })
    }
}

/// Returns the number of the exercise that a name speaks of, or that the whole name is.
pub fn number_in(name: &str) -> Option<usize> {
    small_number(name.trim()).or_else(|| Some(Exercise::named_in(name)?.number))
}

/// Returns the place in the alphabet, from 0, of the letter in `b` or `problem_b`.
pub fn letter_in(name: &str) -> Option<usize> {
    let name = normalised(name);
    let (word, letter) = name.split_at_checked(name.len().checked_sub(1)?)?;
    if !word.is_empty() && !is_listed(EXERCISE_WORDS, word) {
        return None;
    }
    ('a'..='z').position(|known| letter.starts_with(known))
}

/// A longer number is a year, an enrolment or a problem of an online judge.
fn small_number(word: &str) -> Option<usize> {
    if word.len() > 3 || !word.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    word.parse().ok().filter(|number| *number < 100)
}

/// Whether `words` start with one from `list` and a small number.
fn is_numbered(words: &[Word], list: &str) -> bool {
    matches!(words, [word, number, ..]
        if is_listed(list, &word.key) && small_number(&number.key).is_some())
}

/// Whether the words after a number make it only part of one, as in `ex2_1` and `ex1b`.
fn is_subdivided(rest: &[Word]) -> bool {
    match rest {
        [next, ..] if small_number(&next.key).is_some() => true,
        [last] => last.key.len() == 1,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exercise_s_number_counts() {
        for (name, number) in [
            ("ex01", 1),
            ("q2", 2),
            ("Questão 3", 3),
            ("lista2_ex1", 1),
            ("L2E1", 1),
            ("p1_q2", 2),
            ("02", 2),
            ("ex1_v2", 1),
            ("aluno1_ex2", 2),
            ("Exercicio2_2024001", 2),
        ] {
            assert_eq!(number_in(name), Some(number), "{name}");
        }
        let others = "1383 2024001 lista2 v2 aluno1 alex1 tp1 p1383 ex2_1 ex1b ex1_ex2 +1";
        for name in others.split(' ') {
            assert_eq!(number_in(name), None, "{name}");
        }
    }
}
