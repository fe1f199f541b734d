use std::io::Write;

use proptest::prelude::*;

use super::*;
use crate::model::{Comparison, Folding, Mode, Verdict};
use crate::support::blob::Blob;

pub fn compare(output: &[u8], answer: &[u8], comparison: Comparison) -> Match {
    let answer = Blob::Memory(answer.into());
    let mut matcher = Matcher::under(&answer, comparison.mode);
    output
        .chunks(3)
        .for_each(|chunk| matcher.write_all(chunk).unwrap());
    matcher.finish(comparison).unwrap()
}

fn verdict(output: &str, answer: &str, comparison: Comparison) -> Verdict {
    match compare(output.as_bytes(), answer.as_bytes(), comparison) {
        Match::Different(mismatch) => mismatch.verdict,
        _ => Verdict::Ac,
    }
}

/// The comparisons as the manual words them, on whole strings.
fn by_the_book(output: &str, saved: &str, mode: Mode, ignore_case: bool) -> Verdict {
    let mut answer = saved.replace("\r\n", "\n");
    if !answer.is_empty() && !answer.ends_with('\n') {
        answer.push('\n');
    }
    let [got, answer] = [output, &answer].map(|text| {
        if ignore_case {
            text.to_lowercase()
        } else {
            text.into()
        }
    });
    let lines = |text: &str| {
        text.trim_end()
            .split('\n')
            .map(|line| line.trim_end().to_owned())
            .collect::<Vec<_>>()
    };
    let same_tokens = got.split_whitespace().eq(answer.split_whitespace());
    let passes = match mode {
        Mode::Exact => got == answer,
        Mode::Lines => lines(&got) == lines(&answer),
        Mode::Tokens | Mode::Numbers => same_tokens,
    };
    match (passes || output == saved, same_tokens) {
        (true, _) => Verdict::Ac,
        (false, true) => Verdict::Pe,
        (false, false) => Verdict::Wa,
    }
}

/// Two texts that are mostly the same.
fn near_texts() -> impl Strategy<Value = (String, String)> {
    let same = "[abã1 \n]{0,9}".prop_map(|text| (text.clone(), text));
    let piece = prop_oneof![4 => same, 3 => ("[ \n\r\t]{0,2}", "[ \n\r\t]{0,2}"), 1 => ("[aAãÃ]?", "[aAãÃ]?")];
    prop::collection::vec(piece, 0..6).prop_map(|pieces| pieces.into_iter().unzip())
}

proptest! {
    #![proptest_config(crate::support::testing::seeded())]

    #[test]
    fn streaming_agrees_with_the_definitions((output, answer) in near_texts(), ignore_case: bool) {
        for mode in [Mode::Exact, Mode::Lines, Mode::Tokens] {
            let comparison = Comparison::new(mode).with(crate::model::ComparisonChanges { ignore_case, tolerance: None, ..Default::default() });
            let expected = by_the_book(&output, &answer, mode, ignore_case);
            prop_assert_eq!(verdict(&output, &answer, comparison), expected, "{:?}", mode);
        }
    }

    #[test]
    fn numbers_pass_within_the_tolerance(pairs in prop::collection::vec((-999..999i32, -12..=12i32), 1..6)) {
        let answer: String = pairs.iter().map(|(a, _)| format!("{}\n", f64::from(*a) / 1000.0)).collect();
        let output: String = pairs.iter().map(|(a, d)| format!("{:.5} ", f64::from(a + d) / 1000.0)).collect();
        let passes = verdict(&output, &answer, Comparison::new(Mode::Exact).with(crate::model::ComparisonChanges { ignore_case: false, tolerance: Some(0.01), ..Default::default() })) == Verdict::Ac;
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
    let loose = Comparison::new(Mode::Tokens).with(crate::model::ComparisonChanges {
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
