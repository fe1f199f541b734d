//! Prompts and labels that a program prints for a person, and the answer does not have.

use super::sentence::Diagnosis;
use crate::base::model::{Cause, Comparison};
use crate::base::{clip, say, unaccented};
use crate::compare::folded;

/// A text that starts with one of these can only be a prompt.
const ORDERS: [&str; 7] = [
    "digite", "informe", "insira", "escreva", "forneca", "enter", "please",
];
/// These may also start a result, as in `Entre 0 e 10: 3` and `Type: even`.
const OTHER_PROMPT_WORDS: [&str; 5] = ["entre", "qual", "type", "input", "insert"];

/// Names an output that is the answer with prompts or labels before or between its lines.
pub fn throughout(got: &str, expected: &str, comparison: Comparison) -> Option<Diagnosis> {
    let mut wanted = filled_lines(expected).peekable();
    let mut first_prompt = None;
    for line in filled_lines(got) {
        let prompt = match wanted
            .peek()
            .and_then(|wanted| before_answer(line, wanted, comparison))
        {
            Some(before) if before.is_empty() || is_label(before) => {
                wanted.next();
                before
            }
            _ if is_prompt(line) => line,
            _ => return None,
        };
        if !prompt.is_empty() {
            first_prompt.get_or_insert(prompt);
        }
    }
    if wanted.next().is_some() {
        return None;
    }
    first_prompt.map(diagnosis)
}

/// Names an output that starts by asking for input, where the answer does not.
pub fn at_start(got: &str, expected: &str) -> Option<Diagnosis> {
    (asks_for_input(got) && !asks_for_input(expected)).then(|| diagnosis(got.trim_start()))
}

/// What a line has before `wanted`, if it ends in that by the comparison's folding.
fn before_answer<'a>(line: &'a str, wanted: &str, comparison: Comparison) -> Option<&'a str> {
    let fold = |text: &str| folded(text.as_bytes(), comparison);
    let length = fold(line).strip_suffix(&fold(wanted)[..])?.len();
    // Folding may change the length of the prompt, so its end is found by folding it word by word.
    let mut words = line.split_inclusive(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
    let mut end = 0;
    let mut covered = 0;
    while covered < length {
        let word = words.next()?;
        covered += fold(word).len();
        end += word.len();
    }
    if covered == length {
        Some(&line[..end])
    } else {
        line.strip_suffix(wanted)
    }
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

pub fn asks_for_input(text: &str) -> bool {
    orders_input(text) || OTHER_PROMPT_WORDS.contains(&first_word(text).as_str())
}

pub fn orders_input(text: &str) -> bool {
    ORDERS.contains(&first_word(text).as_str())
}

fn first_word(text: &str) -> String {
    let mut words = text.split(|c: char| !c.is_alphabetic());
    unaccented(words.find(|word| !word.is_empty()).unwrap_or("")).to_lowercase()
}

pub fn is_prompt(text: &str) -> bool {
    let ends_like_one = text.trim_end().ends_with([':', '?', '>', '=']);
    asks_for_input(text) || (ends_like_one && text.chars().any(char::is_alphabetic))
}

/// Whether the text before a right answer is a prompt, and no part of the answer's first word.
fn is_label(before: &str) -> bool {
    is_prompt(before) && !before.ends_with(char::is_alphanumeric)
}

fn diagnosis(text: &str) -> Diagnosis {
    let prompt = text.split_inclusive([':', '?', '\n']).next().unwrap_or("");
    let sentence = say::prompt_printed(clip(prompt.trim(), 50));
    Diagnosis::new(Cause::Prompt, sentence)
}
