use std::io::Write;

use proptest::prelude::*;

use super::*;
use crate::base::blob::Blob;
use crate::base::model::{Comparison, ComparisonChanges, Folding, Mode, Verdict};

pub fn compare(output: &[u8], answer: &[u8], comparison: Comparison) -> Match {
    let answer = Blob::from(answer.to_vec());
    let mut matcher = Matcher::under(&answer, comparison.mode);
    output
        .chunks(3)
        .for_each(|chunk| matcher.write_all(chunk).unwrap());
    matcher.finish(comparison, None).unwrap()
}

pub fn verdict(output: &str, answer: &str, comparison: Comparison) -> Verdict {
    match compare(output.as_bytes(), answer.as_bytes(), comparison) {
        Match::Different(mismatch) => mismatch.verdict,
        _ => Verdict::Ac,
    }
}

/// The comparisons as the manual words them, on whole strings.
fn by_the_book(output: &str, saved: &str, comparison: Comparison) -> Verdict {
    let mut answer = saved.replace("\r\n", "\n");
    if !answer.contains('\n') {
        answer = answer.replace('\r', "\n");
    }
    if !answer.is_empty() && !answer.ends_with('\n') {
        answer.push('\n');
    }
    let [got, answer] = [output, &answer].map(|text| folded_by_the_book(text, comparison));
    let lines = |text: &str| {
        text.trim_end()
            .split('\n')
            .map(|line| line.trim_end().to_owned())
            .collect::<Vec<_>>()
    };
    let same_tokens = got.split_whitespace().eq(answer.split_whitespace());
    let passes = match comparison.mode {
        Mode::Exact => got == answer,
        Mode::Lines => lines(&got) == lines(&answer),
        Mode::Tokens => same_tokens,
        Mode::LineTokens => tokens_by_line(&got) == tokens_by_line(&answer),
        Mode::Numbers => unreachable!("`numbers` has a definition of its own"),
    };
    match (passes || output == saved, same_tokens) {
        (true, _) => Verdict::Ac,
        (false, true) => Verdict::Pe,
        (false, false) => Verdict::Wa,
    }
}

fn tokens_by_line(text: &str) -> Vec<Vec<&str>> {
    let lines = text.trim_end().split('\n');
    lines
        .map(|line| line.split_whitespace().collect())
        .collect()
}

/// Folds a text in the alphabet of these tests.
fn folded_by_the_book(text: &str, comparison: Comparison) -> String {
    let mut text = text.to_owned();
    if comparison.ignores_accents {
        let accented = regex_lite::Regex::new("([a-zA-Z])\u{303}+").unwrap();
        let plain = text.replace('ã', "a").replace('Ã', "A");
        text = accented.replace_all(&plain, "$1").into_owned();
    }
    match comparison.folding {
        Folding::None => text,
        Folding::Ascii => text.to_ascii_lowercase(),
        Folding::Unicode => text.to_lowercase(),
    }
}

/// The comparisons of text, with every kind of folding.
pub fn text_comparisons() -> impl Strategy<Value = Comparison> {
    let modes = prop::sample::select(&[Mode::Exact, Mode::Lines, Mode::Tokens, Mode::LineTokens]);
    let foldings = prop::sample::select(&[Folding::None, Folding::Ascii, Folding::Unicode]);
    (modes, foldings, any::<bool>()).prop_map(|(mode, folding, ignores_accents)| Comparison {
        folding,
        ignores_accents,
        ..Comparison::new(mode)
    })
}

const FOLD_ALL: Comparison = Comparison {
    folding: Folding::Unicode,
    ignores_accents: true,
    ..Comparison::new(Mode::Tokens)
};

/// Two texts that are mostly the same.
fn near_texts() -> impl Strategy<Value = (String, String)> {
    let same = "[abã1 \n]{0,9}".prop_map(|text| (text.clone(), text));
    let letter = "[aAãÃ]\u{303}{0,2}";
    let piece = prop_oneof![
        4 => same,
        3 => ("[ \n\r\t]{0,2}", "[ \n\r\t]{0,2}"),
        2 => (letter, letter),
        1 => ("[aAãÃ\u{303}]?", "[aAãÃ\u{303}]?"),
    ];
    prop::collection::vec(piece, 0..6).prop_map(|pieces| pieces.into_iter().unzip())
}

proptest! {
    #![proptest_config(crate::base::testing::seeded())]

    #[test]
    fn streaming_agrees_with_the_definitions((output, answer) in near_texts(), comparison in text_comparisons()) {
        for mode in [Mode::Exact, Mode::Lines, Mode::Tokens, Mode::LineTokens] {
            let comparison = Comparison { mode, ..comparison };
            let expected = by_the_book(&output, &answer, comparison);
            prop_assert_eq!(verdict(&output, &answer, comparison), expected, "{:?}", mode);
        }
    }

    #[test]
    fn folding_holds_in_long_tokens(
        (output, answer) in near_texts(),
        starts in ("[aã]?", "[aÃ]?"),
        length in 4085..4105usize,
        comparison in text_comparisons(),
    ) {
        let filler = "x".repeat(length);
        let output = format!("1 {}{filler}{output}", starts.0);
        let answer = format!("1 {}{filler}{answer}", starts.1);
        let expected = by_the_book(&output, &answer, comparison);
        prop_assert_eq!(verdict(&output, &answer, comparison), expected);
    }

    #[test]
    fn numbers_pass_within_the_tolerance(pairs in prop::collection::vec((-999..999i32, -12..=12i32), 1..6)) {
        let answer: String = pairs.iter().map(|(a, _)| format!("{}\n", f64::from(*a) / 1000.0)).collect();
        let output: String = pairs.iter().map(|(a, d)| format!("{:.5} ", f64::from(a + d) / 1000.0)).collect();
        let passes = verdict(&output, &answer, Comparison::new(Mode::Exact).with(crate::base::model::ComparisonChanges { ignore_case: false, tolerance: Some(0.01), ..Default::default() })) == Verdict::Ac;
        prop_assert_eq!(passes, pairs.iter().all(|(_, difference)| difference.abs() <= 10));
    }

    #[test]
    fn the_output_can_be_read_back_whole(output: Vec<u8>, cut in 0..50usize, other: Vec<u8>) {
        let answer = Blob::Memory([&output[..cut.min(output.len())], &other].concat().into());
        let mut matcher = Matcher::new(&answer);
        matcher.write_all(&output).unwrap();
        prop_assert_eq!(matcher.output().unwrap().slice(0, u64::MAX).unwrap(), output);
    }
}

#[test]
fn nan_and_inf_are_words() {
    let loose = Comparison::new(Mode::Tokens).with(crate::base::model::ComparisonChanges {
        ignore_case: false,
        tolerance: Some(1e9),
        ..Default::default()
    });
    for (output, answer) in [
        ("nan", "1"),
        ("inf", "1e308"),
        ("0", "inf"),
        ("1e999", "2e999"),
        ("0x10", "16"),
    ] {
        assert_eq!(
            verdict(output, answer, loose),
            Verdict::Wa,
            "{output} for {answer}"
        );
    }
    assert_eq!(verdict("nan 1e2", "nan 100", loose), Verdict::Ac);
}

#[test]
fn ascii_folding_leaves_accents_alone() {
    let kattis = Comparison {
        folding: Folding::Ascii,
        ..Comparison::new(Mode::Tokens)
    };
    assert_eq!(verdict("SIM", "sim", kattis), Verdict::Ac);
    assert_eq!(verdict("NÃO", "não", kattis), Verdict::Wa);
}

#[test]
fn only_accents_on_letters_are_ignored() {
    for (output, answer, expected) in [
        ("ΟΔΟΣ Việt İ", "οδός viet i", Verdict::Ac),
        ("a = b", "a ≠ b", Verdict::Wa),
        ("1\u{301}", "1", Verdict::Wa),
        ("o", "ø", Verdict::Wa),
        ("か", "が", Verdict::Wa),
    ] {
        assert_eq!(verdict(output, answer, FOLD_ALL), expected, "{answer}");
    }
}

#[test]
fn folding_and_a_tolerance_work_together() {
    let tolerant = FOLD_ALL.with(ComparisonChanges {
        tolerance: Some(0.1),
        ..Default::default()
    });
    assert_eq!(verdict("media 7.51", "MÉDIA 7.5", tolerant), Verdict::Ac);
    assert_eq!(verdict("media 9.5", "MÉDIA 7.5", tolerant), Verdict::Wa);
}

#[test]
fn bytes_that_are_not_utf8_are_compared_as_bytes() {
    let passes = |output, answer| !matches!(compare(output, answer, FOLD_ALL), Match::Different(_));
    assert!(passes(b"\xFF\xC3\x83\x80\xC3", b"\xFFa\x80\xC3"));
    assert!(!passes(b"\xFF\xC3\x83", b"\xFEa"));
    assert!(!passes(b"N\xC3O", b"N\xE3O"));
    assert!(!passes(b"\xC3\xA9\x80", b"ex"));
}

#[test]
fn the_place_in_a_token_is_past_what_folding_forgives() {
    let Match::Different(mismatch) = compare(b"acaox", "AÇÃOy".as_bytes(), FOLD_ALL) else {
        panic!("the texts differ")
    };
    assert_eq!(
        [mismatch.in_output.column, mismatch.in_answer.column],
        [5, 5]
    );
}

#[test]
fn a_place_counts_lines_and_characters() {
    let Match::Different(mismatch) = compare(
        "um\nação é\n".as_bytes(),
        "um\nação ã\n".as_bytes(),
        Comparison::new(Mode::Exact),
    ) else {
        panic!("the texts differ")
    };
    assert_eq!(
        mismatch.in_output,
        Place {
            offset: 10,
            line: 2,
            column: 6
        }
    );
}
