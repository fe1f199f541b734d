//! The four kinds of `output =`. The way that one is written says which kind it is.

use super::numbers::{Number, is_only_numbers, numbers_in};
use super::{Evaluator, trim};
use crate::base::{Result, Text, clip, say};
use crate::package::course::excerpt;
use crate::package::course::pattern::{Flags, Pattern};

#[derive(Debug, Hash)]
pub struct Output {
    /// What is expected, without its quotes or its asterisk.
    text: Vec<u8>,
    kind: Kind,
    evaluator: Evaluator,
}

#[derive(Debug, Hash)]
enum Kind {
    ExactText(Extent),
    Pattern(Pattern),
    Numbers(Extent),
    Text,
}

/// How much of the output must match. An asterisk asks only for its end.
#[derive(Clone, Copy, Debug, Hash)]
enum Extent {
    Whole,
    End,
}

impl Output {
    pub fn parse(written: &[u8], evaluator: Evaluator) -> Result<Self> {
        let (text, kind) = match trim(written) {
            [b'"', text @ .., b'"'] => (text, Kind::ExactText(Extent::Whole)),
            [b'*', b'"', text @ .., b'"'] if !text.is_empty() => {
                (text, Kind::ExactText(Extent::End))
            }
            text @ [b'/', rest @ ..] if rest.len() > 1 && rest.contains(&b'/') => {
                let source = match evaluator {
                    Evaluator::Biotes => rest.to_vec(),
                    Evaluator::Giotes => unescaped(rest),
                };
                (text, Kind::Pattern(pattern(&source)?))
            }
            text if !is_only_numbers(text) => (text, Kind::Text),
            [b'*', text @ ..] => (trim(text), Kind::Numbers(Extent::End)),
            text => (text, Kind::Numbers(Extent::Whole)),
        };
        Ok(Self {
            text: text.to_vec(),
            kind,
            evaluator,
        })
    }

    pub fn matches(&self, printed: &[u8]) -> bool {
        match &self.kind {
            Kind::ExactText(extent) => matches_exactly(&self.text, *extent, printed),
            Kind::Numbers(extent) => {
                matches_numbers(&self.numbers(&self.text), *extent, &self.numbers(printed))
            }
            Kind::Text => words(printed).ends_with(&words(&self.text)),
            // The C library sees no further than a zero byte.
            Kind::Pattern(pattern) => {
                pattern.is_found_in(&printed[..memchr::memchr(0, printed).unwrap_or(printed.len())])
            }
        }
    }

    fn numbers(&self, text: &[u8]) -> Vec<Number> {
        numbers_in(text, self.evaluator)
    }

    /// What a report shows beside the output.
    pub fn as_answer(&self) -> Vec<u8> {
        self.text.clone()
    }

    pub fn cause(&self) -> &'static str {
        match self.kind {
            Kind::ExactText(_) => "exact-text",
            Kind::Pattern(_) => "pattern",
            Kind::Numbers(_) => "numbers",
            Kind::Text => "words",
        }
    }

    pub fn describe(&self) -> Text {
        let text = excerpt(&self.text);
        match self.kind {
            Kind::ExactText(Extent::Whole) => say::expected_exact_text(text),
            Kind::ExactText(Extent::End) => say::expected_ending(text),
            Kind::Pattern(_) => say::expected_pattern(text),
            Kind::Numbers(Extent::Whole) if text.is_empty() => say::expected_no_numbers(),
            Kind::Numbers(Extent::Whole) => {
                say::expected_numbers(listed(&self.numbers(&self.text)))
            }
            Kind::Numbers(Extent::End) => {
                say::expected_last_numbers(listed(&self.numbers(&self.text)))
            }
            Kind::Text => say::expected_last_words(text),
        }
    }

    /// Says what this rule sees in an output, where a reader could see something else.
    pub fn reading_of(&self, printed: &[u8]) -> Option<Text> {
        let Kind::Numbers(_) = self.kind else {
            return None;
        };
        Some(match &self.numbers(printed)[..] {
            [] => say::no_numbers_printed(),
            numbers => say::numbers_printed(listed(numbers)),
        })
    }
}

/// GIOTES replaces four escapes before it reads an expression.
fn unescaped(mut written: &[u8]) -> Vec<u8> {
    let mut source = Vec::new();
    while let [first, rest @ ..] = written {
        let (byte, length) = match (first, rest.first()) {
            (b'\\', Some(b'n')) => (b'\n', 2),
            (b'\\', Some(b'r')) => (b'\r', 2),
            (b'\\', Some(b't')) => (b'\t', 2),
            (b'\\', Some(b'\\')) => (b'\\', 2),
            _ => (*first, 1),
        };
        source.push(byte);
        written = &written[length..];
    }
    source
}

/// Reads what follows the first slash of `/expression/flags`.
fn pattern(written: &[u8]) -> Result<Pattern> {
    let (source, letters) = written.split_at(memchr::memrchr(b'/', written).unwrap_or(0));
    let mut flags = Flags::default();
    for letter in String::from_utf8_lossy(letters).chars().skip(1) {
        match letter {
            'i' => flags.ignores_case = true,
            'm' => flags.by_lines = true,
            ' ' => {}
            _ => {
                let why = say::pattern_flag(letter.escape_debug());
                return Err(say::bad_pattern(excerpt(source), why));
            }
        }
    }
    Pattern::posix(source, flags)
}

/// The output may have one more newline than a text that does not end in one.
fn matches_exactly(text: &[u8], extent: Extent, printed: &[u8]) -> bool {
    let printed = match (text.last(), printed) {
        (Some(last), [start @ .., b'\n']) if *last != b'\n' => start,
        _ => printed,
    };
    match extent {
        Extent::Whole => printed == text,
        Extent::End => printed.ends_with(text),
    }
}

fn matches_numbers(expected: &[Number], extent: Extent, printed: &[Number]) -> bool {
    let has_enough = match extent {
        Extent::Whole => printed.len() == expected.len(),
        Extent::End => printed.len() >= expected.len(),
    };
    let mut pairs = expected.iter().rev().zip(printed.iter().rev());
    has_enough && pairs.all(|(expected, printed)| expected.accepts(*printed))
}

/// Any byte outside ASCII is part of a word, and only ASCII letters lose their case.
fn words(text: &[u8]) -> Vec<Vec<u8>> {
    text.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(<[u8]>::to_ascii_lowercase)
        .collect()
}

fn listed(numbers: &[Number]) -> String {
    let first: Vec<_> = numbers.iter().take(50).map(Number::to_string).collect();
    clip(&first.join(" "), 80)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_output_follows_its_rule() {
        for (written, passes, fails) in [
            ("3 4.5", "a=3, b=4.5001", "3 4.501"),
            ("3", "sum: +03", "3.0"),
            ("3", "(3)", "it is 3."),
            ("2.0 0.0", "2 0.00009", "2 0.0001"),
            ("1 0 2", "1 - 2", "1 2"),
            ("7", "1-2 ... 7", "1 7"),
            (" * 2 3", "1 2 3", "2 3 1"),
            ("", "no digits", "1"),
            ("Bom dia, 2", "Nome? BOM\ndia 2!", "bom dia 2 3"),
            ("média", "Média", "MÉDIA"),
            ("\"a b\"", "a b\n", "a b\n\n"),
            ("\"a\n\"", "a\n", "a"),
            ("\"\"", "", "\n"),
            ("*\"= 4\"", "2 + 2 = 4\n", "= 4 "),
            ("/^b$/ mi", "a\nB\n", "ab"),
            ("/^a/b$/", "a/b", "a/b\n"),
        ] {
            let output = Output::parse(written.as_bytes(), Evaluator::Biotes).unwrap();
            assert!(output.matches(passes.as_bytes()), "{written} {passes}");
            assert!(!output.matches(fails.as_bytes()), "{written} {fails}");
        }
    }
}
