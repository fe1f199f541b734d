//! The everyday mistakes in an output. A cause is given only if it accounts for every difference.

use std::io;

use crate::compare::{Mismatch, Place, is_space};
use crate::model::Verdict;
use crate::support::blob::Blob;
use crate::support::decode::characters;
use crate::words::{Text, clip, say, unaccented};

type Diagnosis = (&'static str, Text);

/// What is left from the first difference on is read whole only up to this size.
const READ_WHOLE: u64 = 2 << 20;

const PROMPT_WORDS: [&str; 12] = [
    "digite", "informe", "insira", "entre", "escreva", "forneca", "qual", "enter", "type", "input",
    "please", "insert",
];

pub fn diagnose(mismatch: &Mismatch) -> io::Result<Option<Diagnosis>> {
    let Mismatch {
        output,
        answer,
        in_output,
        in_answer,
        ..
    } = mismatch;
    if output.len() == 0 {
        return Ok(Some(("empty", say::empty_output())));
    }
    // What comes before the line of the first difference agrees, so it need not be read again.
    let (got, expected) = (
        rest_from(output, *in_output)?,
        rest_from(answer, *in_answer)?,
    );
    let whole = got.as_deref().zip(expected.as_deref());
    if mismatch.verdict == Verdict::Pe {
        return Ok(Some(
            whole
                .and_then(|(got, expected)| spacing(got, expected))
                .unwrap_or_else(|| ("spacing", say::spacing_differs())),
        ));
    }
    let ended =
        |text: &Blob, place: &Place| io::Result::Ok(token_at(text, place.offset)?.is_empty());
    let start = characters(&output.slice(0, 200)?);
    Ok(
        match (ended(output, in_output)?, ended(answer, in_answer)?) {
            (true, false) if output.len() <= 200 && start.trim().is_empty() => {
                Some(("empty", say::empty_output()))
            }
            (true, false) => Some((
                "short",
                say::cut_short(clip(&token_at(answer, in_answer.offset)?, 40)),
            )),
            (false, true) => Some((
                "long",
                say::too_long(clip(&token_at(output, in_output.offset)?, 40)),
            )),
            _ => whole
                .and_then(|(got, expected)| {
                    prompts(got, expected).or_else(|| spelling(got, expected))
                })
                .or(opening_prompt(&start, &characters(&answer.slice(0, 200)?))),
        },
    )
}

pub fn tokens_differ(mismatch: &Mismatch) -> io::Result<Text> {
    let got = token_at(&mismatch.output, mismatch.in_output.offset)?;
    Ok(say::printed_instead(
        clip(&got, 40),
        clip(&token_at(&mismatch.answer, mismatch.in_answer.offset)?, 40),
    ))
}

/// The token that an offset lies in or just after; in whitespace, nothing.
fn token_at(text: &Blob, offset: u64) -> io::Result<String> {
    let (behind, ahead) = (
        text.slice(offset.saturating_sub(20), offset)?,
        text.slice(offset, offset + 200)?,
    );
    let behind = behind
        .rsplit(|byte| is_space(*byte))
        .next()
        .unwrap_or_default();
    Ok(characters(
        &[
            behind,
            ahead
                .split(|byte| is_space(*byte))
                .next()
                .unwrap_or_default(),
        ]
        .concat(),
    ))
}

/// The text from the start of a place's line, if that is not too much.
fn rest_from(text: &Blob, place: Place) -> io::Result<Option<String>> {
    let earliest = place.offset.saturating_sub(4 * (place.column - 1));
    if text.len() - earliest > READ_WHOLE {
        return Ok(None);
    }
    let bytes = text.slice(earliest, text.len())?;
    let line_start =
        memchr::memrchr(b'\n', &bytes[..(place.offset - earliest) as usize]).map_or(0, |at| at + 1);
    Ok(Some(characters(&bytes[line_start..])))
}

/// For texts with the same tokens.
fn spacing(got: &str, expected: &str) -> Option<Diagnosis> {
    let newlines = |text: &str| text.len() - text.trim_end_matches('\n').len();
    let trimmed = |text: &str| {
        text.split('\n')
            .map(str::trim_end)
            .collect::<Vec<_>>()
            .join("\n")
    };
    let unblank = |text: &str| {
        text.lines()
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    };
    Some(
        if got.trim_end_matches('\n') == expected.trim_end_matches('\n') {
            // An empty rest means that the line before it, which agrees, has its newline.
            let line_is_ended = !got.trim_end_matches('\n').is_empty() && newlines(got) == 0;
            match (newlines(got) < newlines(expected), line_is_ended) {
                (true, true) if newlines(expected) == 1 => ("newline", say::missing_newline()),
                (true, _) => ("last blank line", say::missing_last_blank_line()),
                (false, _) => ("extra blank line", say::extra_last_blank_line()),
            }
        } else if got.replace("\r\n", "\n") == expected {
            ("crlf", say::carriage_returns())
        } else if trimmed(got) == trimmed(expected) {
            let longer = got
                .split('\n')
                .zip(expected.split('\n'))
                .all(|(got, expected)| got.len() >= expected.len());
            (
                "trailing",
                if longer {
                    say::trailing_spaces()
                } else {
                    say::missing_trailing_spaces()
                },
            )
        } else if unblank(got) == unblank(expected) {
            ("blank lines", say::blank_lines_differ())
        } else {
            return None;
        },
    )
}

fn asks(text: &str) -> bool {
    let first_word = unaccented(
        text.split(|c: char| !c.is_alphabetic())
            .find(|word| !word.is_empty())
            .unwrap_or(""),
    );
    PROMPT_WORDS.contains(&first_word.to_lowercase().as_str())
}

fn is_prompt(text: &str) -> bool {
    asks(text)
        || (text.trim_end().ends_with([':', '?', '>', '='])
            && text.chars().any(char::is_alphabetic))
}

/// Whether the output is the answer with prompts or labels before its lines.
fn prompts(got: &str, expected: &str) -> Option<Diagnosis> {
    let mut wanted = expected
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .peekable();
    let mut first = None;
    for line in got.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let before = wanted.peek().and_then(|wanted| line.strip_suffix(wanted));
        let extra = match before.filter(|before| {
            before.is_empty() || (is_prompt(before) && !before.ends_with(char::is_alphanumeric))
        }) {
            Some(before) => wanted.next().and(Some(before))?,
            None => Some(line).filter(|line| is_prompt(line))?,
        };
        first = first.or((!extra.is_empty()).then_some(extra));
    }
    first
        .filter(|_| wanted.peek().is_none())
        .map(|extra| ("prompt", say::prompt_printed(first_prompt(extra))))
}

/// A prompt at the very start is a fault whatever follows it.
fn opening_prompt(got: &str, expected: &str) -> Option<Diagnosis> {
    (asks(got) && !asks(expected)).then(|| {
        (
            "prompt",
            say::prompt_printed(first_prompt(got.trim_start())),
        )
    })
}

fn first_prompt(text: &str) -> String {
    clip(
        text.split_inclusive([':', '?', '\n'])
            .next()
            .unwrap_or("")
            .trim(),
        50,
    )
}

/// Whether every token that differs does so in the same small way.
fn spelling(got: &str, expected: &str) -> Option<Diagnosis> {
    if got.split_whitespace().count() != expected.split_whitespace().count() {
        return None;
    }
    let pairs = || {
        got.split_whitespace()
            .zip(expected.split_whitespace())
            .filter(|(got, expected)| got != expected)
    };
    let (printed, wanted) = pairs()
        .next()
        .map(|(got, expected)| (clip(got, 40), clip(expected, 40)))?;
    let all =
        |alike: &dyn Fn(&str, &str) -> bool| pairs().all(|(got, expected)| alike(got, expected));
    Some(if all(&|a, b| unaccented(a) == unaccented(b)) {
        ("accents", say::accents_differ(printed, wanted))
    } else if all(&|a, b| a.to_lowercase() == b.to_lowercase()) {
        ("letter case", say::case_differs(printed, wanted))
    } else if all(&|a, b| unaccented(a).to_lowercase() == unaccented(b).to_lowercase()) {
        ("accents", say::accents_and_case_differ(printed, wanted))
    } else if all(&|a, b| a.replace(',', ".") == b && decimal(b).is_some()) {
        ("comma", say::comma_for_point(printed, wanted))
    } else if all(&rounded_apart) {
        ("rounding", say::rounding_differs(printed, wanted))
    } else {
        return None;
    })
}

/// A plain decimal number and how many places it has.
fn decimal(token: &str) -> Option<(f64, i32)> {
    let plain = token
        .bytes()
        .all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte));
    Some((
        token.parse().ok().filter(|_| plain)?,
        token
            .split_once('.')
            .map_or(0, |(_, places)| places.len() as i32),
    ))
}

/// Whether two numbers are one value shown to different places, or one step apart in the last.
fn rounded_apart(got: &str, expected: &str) -> bool {
    let Some(((a, a_places), (b, b_places))) = decimal(got).zip(decimal(expected)) else {
        return false;
    };
    let step = 10f64.powi(-a_places.min(b_places));
    match (a_places == b_places, a_places.min(b_places)) {
        (true, 0) => false,
        (true, _) => (a - b).abs() < step * 1.001,
        (false, _) => (a - b).abs() < step * 0.999,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::compare::{Match, tests::compare};
    use crate::model::{CaseResult, Comparison, Mode, Verdict};
    use crate::support::blob::Blob;

    fn cause(output: &[u8], answer: &[u8]) -> Option<String> {
        let Match::Different(mismatch) = compare(output, answer, Comparison::new(Mode::Exact))
        else {
            return None;
        };
        let mut result = CaseResult::new("1", Verdict::Ac);
        crate::explain::mismatch::reject(&mut result, &mismatch, None, &Blob::Static(b"")).unwrap();
        Some(result.cause)
    }

    #[test]
    fn a_cause_is_given_only_when_it_is_the_whole_story() {
        for (output, answer, expected) in [
            ("NÃO\nSIM\n", "NAO\nSIM\n", "accents"),
            ("NÃO\nSIM\n", "NAO\nNAO\n", "different"),
            ("sim\n1\n", "SIM\n2\n", "different"),
            ("3,14\n", "3.14\n", "comma"),
            ("3,15\n", "3.14\n", "different"),
            ("3.141593\n", "3.14\n", "rounding"),
            ("3.0\n", "4\n", "different"),
            ("3\n", "4\n", "different"),
            ("3.25\n", "3.14\n", "different"),
            ("1\n2\n", "1\n2\n3\n", "short"),
            ("1\n2", "1\n23\n", "different"),
            ("1\n5\n", "1\n2\n3\n", "different"),
            ("1\n2\n3\n", "1\n2\n", "long"),
            ("Soma: 5\n", "5\n", "prompt"),
            ("Soma: 15\n", "5\n", "different"),
            ("Case 1: 4\n", "Case 1: 5\n", "different"),
            ("a\n", "a\n\n", "last blank line"),
            ("a", "a\n", "newline"),
            ("a\n\n", "a\n", "extra blank line"),
            ("a \nb\n", "a\nb\n", "trailing"),
            ("a\nb\n", "a\n\nb\n", "blank lines"),
            ("a  b", "a b\n", "spacing"),
            ("\n", "a\n", "empty"),
        ] {
            assert_eq!(
                cause(output.as_bytes(), answer.as_bytes()).unwrap(),
                expected,
                "{output:?} for {answer:?}"
            );
        }
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]

        #[test]
        fn any_two_texts_get_a_cause(
            [same, output, answer] in prop::array::uniform3(prop::collection::vec(prop::sample::select(&b"a1.,: \n\r\xC3\xA3\xFF\xFE"[..]), 0..12))
        ) {
            let (output, answer) = ([&same[..], &output].concat(), [same, answer].concat());
            prop_assert!(cause(&output, &answer).is_none_or(|cause| !cause.is_empty() && output != answer));
        }
    }
}
