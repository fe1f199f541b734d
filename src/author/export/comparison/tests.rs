//! The checker against the comparison that it stands for.

use std::fs;
use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use super::{PROTOCOL, Wording, checker_source};
use crate::author::export::protocol::status_of;
use crate::base::blob::Blob;
use crate::base::model::{Comparison, Folding, Mode, Verdict};
use crate::base::testing::seeded;
use crate::compare::Match;
use crate::compare::Matcher;
use std::io::Write;

/// The pieces of a row are equal to some comparison, or nearly so.
const ALIKE: &[&[&str]] = &[
    &["", " ", "\n", " \n", "\r\n", "\n\n", "\n ", "\t", "\r"],
    &[" "],
    &["\n"],
    &["a", "A", "ã", "Ã", "a\u{303}", "A\u{303}\u{301}"],
    &["ς", "σ", "Σ", "İ", "i\u{307}", "i", "\u{212A}", "k"],
    &["각", "\u{1100}\u{1161}\u{11A8}", "≠", "=\u{338}", "="],
    &[
        "1", "1.0", "01", "+1", "1.", "10e-1", ".1E1", "1.01", "1.02",
    ],
    &["100", "101", "1e2", "99", "98.9", "0x64"],
    &["0", "-0", "0.00", "0.01", "-.01", "1e-400", "\u{2212}0"],
    &[
        "nan",
        "NaN",
        "inf",
        "1e999",
        "2e999",
        "1e1000000000000000000",
    ],
    &[
        "-", "\u{2212}", "+", ".", "..", "e", "e-", "\u{301}", "\0", "",
    ],
];

const NOT_UTF8: &[&[u8]] = &[b"\xC3", b"\x83", b"\xED\xA0\x80", b"\xC1\x81"];

/// An output and its answer, which are mostly the same.
fn near_texts() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let piece = |row: &'static [&'static str]| select(row).prop_map(|text| text.as_bytes());
    let pair = prop_oneof![
        8 => select(ALIKE).prop_flat_map(move |row| (piece(row), piece(row))),
        8 => select(ALIKE).prop_flat_map(piece).prop_map(|same| (same, same)),
        1 => select(NOT_UTF8).prop_map(|same| (same, same)),
    ];
    let mark = select(&["", "", "", "\u{FEFF}"]);
    (mark, prop::collection::vec(pair, 0..7)).prop_map(|(mark, pairs)| {
        let (output, answer): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let answer = [mark.as_bytes(), &answer.concat()].concat();
        (output.concat(), answer)
    })
}

fn assert_agrees(compiler: &str, comparison: Comparison) {
    if Command::new(compiler).arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "CI lacks {compiler}");
        return eprintln!("SKIPPED: {compiler} is not installed");
    }
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let answers = ["a 1 é", "b 1 ß", "a", "<"].map(|text| Blob::Static(text.as_bytes()));
    let wording = Wording::of(answers.into_iter()).unwrap();
    fs::write(path("checker.c"), checker_source(comparison, &wording)).unwrap();
    let mut compile = Command::new(compiler);
    compile.args([
        "-Wall",
        "-Werror",
        "-pedantic",
        "-o",
        "checker",
        "checker.c",
    ]);
    assert!(compile.current_dir(&folder).status().unwrap().success());

    let outcome = TestRunner::new(seeded()).run(&near_texts(), |(output, answer)| {
        fs::write(path("output"), &output).unwrap();
        fs::write(path("answer"), &answer).unwrap();
        let mut checker = Command::new(path("checker"));
        checker.args(PROTOCOL.arguments);
        let status = checker.current_dir(&folder).output().unwrap().status;
        let saved = Blob::from(answer.clone());
        let mut matcher = Matcher::new(&saved);
        matcher.write_all(&output).unwrap();
        let expected = match matcher.finish(comparison, Some(&wording)).unwrap() {
            Match::Different(mismatch) => status_of(mismatch.verdict, &PROTOCOL),
            Match::Identical | Match::Equivalent => status_of(Verdict::Ac, &PROTOCOL),
        };
        let [output, answer] = [&output, &answer].map(|text| text.escape_ascii());
        prop_assert_eq!(status.code(), Some(expected), "{} for {}", output, answer);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{comparison:?}: {failure}"));
}

#[test]
fn the_checker_agrees_in_each_mode() {
    use Mode::*;
    for mode in [Exact, Lines, LineTokens, Tokens, Numbers] {
        assert_agrees("gcc", Comparison::new(mode));
    }
}

#[test]
fn the_checker_agrees_on_case_and_accents() {
    for (mode, folding, ignores_accents) in [
        (Mode::Tokens, Folding::Ascii, false),
        (Mode::Exact, Folding::Unicode, false),
        (Mode::Lines, Folding::None, true),
        (Mode::Tokens, Folding::Unicode, true),
    ] {
        let comparison = Comparison {
            folding,
            ignores_accents,
            ..Comparison::new(mode)
        };
        assert_agrees("gcc", comparison);
    }
}

#[test]
fn the_checker_agrees_on_tolerances_when_compiled_as_cpp() {
    for (mode, absolute, relative) in [
        (Mode::Tokens, Some(0.01), None),
        (Mode::LineTokens, None, Some(0.01)),
        (Mode::Numbers, Some(0.01), Some(0.01)),
    ] {
        let comparison = Comparison {
            absolute,
            relative,
            ..Comparison::new(mode)
        };
        assert_agrees("g++", comparison);
    }
}
