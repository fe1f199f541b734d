use proptest::prelude::*;
use regex_lite::Regex;

use super::*;
use crate::base::model::{ComparisonChanges, Mode, Verdict};
use crate::compare::tests::{compare, verdict};
use crate::compare::{Match, Place};

const NUMBERS: Comparison = Comparison::new(Mode::Numbers);

fn within(tolerance: f64) -> Comparison {
    NUMBERS.with(ComparisonChanges {
        tolerance: Some(tolerance),
        ..Default::default()
    })
}

fn spellings(text: &str) -> Vec<&str> {
    Vec::from_iter(numbers(text.as_bytes()).map(|number| &text[number.range()]))
}

/// The numbers of a whole string, as the manual words it.
fn by_the_book(text: &str) -> Vec<&str> {
    let pattern = Regex::new(r"^[-+−]?([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?").unwrap();
    let mut found = Vec::new();
    let mut end = 0;
    for (at, first) in text.char_indices() {
        let follows_word = text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '\u{301}');
        let can_start = match first {
            '.' => !follows_word && !text[..at].ends_with('.'),
            '-' | '+' | '−' => !follows_word,
            _ => true,
        };
        if at >= end
            && can_start
            && let Some(number) = pattern.find(&text[at..])
        {
            found.push(number.as_str());
            end = at + number.end();
        }
    }
    found
}

/// A short number as an integer that does not end in 0, and a power of ten.
fn value(number: &str) -> (i128, i128) {
    let number = number.replace('−', "-").to_lowercase();
    let (mantissa, power) = number.split_once('e').unwrap_or((&number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut integer: i128 = format!("{whole}{fraction}").parse().unwrap();
    let mut power = power.parse::<i128>().unwrap() - fraction.len() as i128;
    if integer == 0 {
        return (0, 0);
    }
    while integer % 10 == 0 {
        integer /= 10;
        power += 1;
    }
    (integer, power)
}

/// Two texts that are mostly the same, and dense in what may or may not be part of a number.
fn near_texts() -> impl Strategy<Value = (String, String)> {
    let same = "[0015.eE+−é€\u{301}, \n-]{0,6}".prop_map(|text| (text.clone(), text));
    let other = ("[0.ex \n-]{0,2}", "[0.ex \n-]{0,2}");
    let pieces = prop::collection::vec(prop_oneof![same, other], 0..6);
    pieces.prop_map(|pieces| pieces.into_iter().unzip())
}

proptest! {
    #![proptest_config(crate::base::testing::seeded())]

    #[test]
    fn the_lexer_agrees_with_the_definition(text in "[0015..eE+−é€\u{301}x, -]{0,18}") {
        prop_assert_eq!(spellings(&text), by_the_book(&text));
    }

    #[test]
    fn streaming_agrees_with_the_definition((output, answer) in near_texts()) {
        let [got, expected] = [&output, &answer].map(|text| by_the_book(text));
        let right = got.iter().zip(&expected).take_while(|(a, b)| value(a) == value(b)).count();
        let passes = right == got.len() && right == expected.len();
        let Match::Different(mismatch) = compare(output.as_bytes(), answer.as_bytes(), NUMBERS) else {
            prop_assert!(passes);
            return Ok(());
        };
        prop_assert!(!passes);
        prop_assert_eq!(mismatch.verdict, Verdict::Wa);
        if let Some(wrong) = expected.get(right) {
            let before = &answer[..wrong.as_ptr() as usize - answer.as_ptr() as usize];
            let place = Place {
                offset: before.len() as u64,
                line: before.split('\n').count() as u64,
                column: before.rsplit('\n').next().unwrap().chars().count() as u64 + 1,
            };
            prop_assert_eq!(mismatch.in_answer, place);
        }
    }

    #[test]
    fn a_value_is_the_one_that_parsing_gives(text in r"-?[0-9]{1,12}(\.[0-9]{1,12})?(e-?[0-9]{1,3})?") {
        let parsed = text.parse().ok().filter(|value: &f64| value.is_finite());
        prop_assert_eq!(numbers(text.as_bytes()).next().unwrap().value.to_finite(), parsed);
    }

    #[test]
    fn numbers_among_words_pass_within_the_tolerance(pairs in prop::collection::vec((-999..999i32, -12..=12i32), 1..6)) {
        let answer: String = pairs.iter().map(|(a, _)| format!("X={}\n", f64::from(*a) / 1000.0)).collect();
        let output: String = pairs.iter().map(|(a, d)| format!("é {:.5}. ", f64::from(a + d) / 1000.0)).collect();
        let passes = verdict(&output, &answer, within(0.01)) == Verdict::Ac;
        prop_assert_eq!(passes, pairs.iter().all(|(_, difference)| difference.abs() <= 10));
    }
}

#[test]
fn the_edges_are_read_as_the_manual_says() {
    for (text, expected) in [
        ("x=-5 (-5) +5 −5 - 5", "-5 -5 +5 −5 5"),
        ("3-2 Nota-5 é-5 e\u{301}-5 €-5", "3 2 5 5 5 -5"),
        ("foi 7.50. Fim", "7.50"),
        (".5 -.5 No.5 ...5 5.", ".5 -.5 5 5 5"),
        ("2e3 2E-3 2e 3 2em 2e+ 3", "2e3 2E-3 2 3 2 2 3"),
        ("R$10 10kg x1 1.2.3", "10 10 1 1.2 3"),
        ("1,2,3 7,5", "1 2 3 7 5"),
        ("nan -inf Infinity", ""),
    ] {
        assert_eq!(spellings(text).join(" "), expected);
    }
}

#[test]
fn equality_is_by_decimal_value() {
    let digits = "1234567890".repeat(1000);
    for (output, answer, expected) in [
        ("7.50 +7.5 75e-1 .075E2", "7.5 7.5 7.5 7.5", Verdict::Ac),
        ("-0 007 0e9 1000", "0 7 0.0 1e3", Verdict::Ac),
        ("-7", "7", Verdict::Wa),
        ("10", "1", Verdict::Wa),
        ("0.10000000000000000001", "0.1", Verdict::Wa),
        ("1e999", "2e999", Verdict::Wa),
        (
            "1e99999999999999999999998",
            "1e99999999999999999999999",
            Verdict::Wa,
        ),
        (&format!("0{digits}.00"), &digits, Verdict::Ac),
        (&format!("0.{digits}e10000"), &digits, Verdict::Ac),
        (&format!("{digits}1"), &format!("{digits}2"), Verdict::Wa),
        (
            &format!("{digits}1{digits}"),
            &format!("{digits}2{digits}"),
            Verdict::Wa,
        ),
    ] {
        assert_eq!(verdict(output, answer, NUMBERS), expected, "{output:.40}");
    }
}

#[test]
fn no_tolerance_lets_nan_or_inf_pass() {
    for output in ["nan", "-nan", "inf", "Infinity", "1e999"] {
        assert_eq!(verdict(output, "1e308", within(1e9)), Verdict::Wa);
    }
}

#[test]
fn an_answer_with_no_number_accepts_any_output_with_none() {
    assert_eq!(verdict("NAO", "SIM", NUMBERS), Verdict::Ac);
    assert_eq!(verdict("SIM 1", "SIM", NUMBERS), Verdict::Wa);
    assert!(!has_number(&Blob::Static(b"SIM, nan.\n")).unwrap());
    assert!(has_number(&Blob::Static(b"the last is 0")).unwrap());
}
