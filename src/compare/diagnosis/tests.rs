use proptest::prelude::*;

use super::mismatch::reject;
use crate::base::blob::Blob;
use crate::base::model::{CaseResult, Comparison, Mode, Verdict};
use crate::compare::Match;
use crate::compare::tests::{compare, text_comparisons};

const EXACT: Comparison = Comparison::new(Mode::Exact);
const NUMBERS: Comparison = Comparison::new(Mode::Numbers);
const MODES: [Mode; 3] = [Mode::Exact, Mode::Lines, Mode::Tokens];

fn rejected(output: &[u8], answer: &[u8], comparison: Comparison) -> Option<CaseResult> {
    let Match::Different(mismatch) = compare(output, answer, comparison) else {
        return None;
    };
    let mut result = CaseResult::new("1", Verdict::Ac);
    reject(&mut result, &mismatch, None, &Blob::Static(b"")).unwrap();
    Some(result)
}

fn cause(output: &[u8], answer: &[u8]) -> Option<String> {
    Some(rejected(output, answer, EXACT)?.cause?.to_string())
}

fn sentence(output: &str, answer: &str, comparison: Comparison) -> String {
    let result = rejected(output.as_bytes(), answer.as_bytes(), comparison).unwrap();
    result.message.0.unwrap().to_string()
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
        ("1", "1\n2\n", "short"),
        ("1\n3\n", "1\n2\n3\n", "missing line"),
        ("1\n2\n3\n", "1\n3\n", "extra line"),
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

#[test]
fn the_text_that_is_not_utf8_is_named_only_if_nothing_else_differs() {
    let table: [(&[u8], &str, &str); 10] = [
        (b"N\xC3O\n", "NÃO\n", "output encoding"),
        (b"\xC3\n", "Ã\n", "output encoding"),
        (b"5 \x80\n", "5 €\n", "output encoding"),
        // A UTF-8 name from the input may stand beside a Latin-1 word from the source.
        (b"Jos\xC3\xA9 \xE9\n", "José é\n", "output encoding"),
        (
            "a\u{fffd}\u{fffd}o\n".as_bytes(),
            "ação\n",
            "output encoding",
        ),
        (b"N\xC3O 1\n", "NÃO 2\n", "different"),
        (b"N\xC1O\n", "NÃO\n", "different"),
        ("N\u{fffd}O\n".as_bytes(), "NAO\n", "different"),
        ("N\u{fffd}\u{fffd}O\n".as_bytes(), "NÃO\n", "different"),
        ("N\u{fffd}O 1\n".as_bytes(), "NÃO 2\n", "different"),
    ];
    for (output, answer, expected) in table {
        assert_eq!(
            cause(output, answer.as_bytes()).unwrap(),
            expected,
            "{output:?}"
        );
    }
    assert_eq!(cause(b"N\xC1O\n", b"N\xC3O\n").unwrap(), "different");
}

#[test]
fn a_cause_never_quotes_what_the_comparison_forgives() {
    let tolerant = EXACT.with(crate::base::model::ComparisonChanges {
        ignore_case: false,
        tolerance: Some(1e-3),
        ..Default::default()
    });
    let said = sentence("1.0001 2,5\n", "1.0 2.5\n", tolerant);
    assert!(said.contains("decimal comma, \"2,5\""), "{said}");
}

#[test]
fn a_word_that_one_line_lacks_is_named() {
    for mode in MODES {
        let said = |output, answer| sentence(output, answer, Comparison::new(mode));
        assert!(said("1\n3\n", "1 2\n3\n").starts_with("Line 1 is changed. It lacks \"2\"."));
        assert!(said("1 9 2\n", "1 2\n").starts_with("Line 1 is changed. It has an extra \"9\"."));
        assert!(said("has 18\n", "Ana Maria has 18\n").contains("It lacks \"Ana Maria\"."));
        assert!(
            said("Hi, Ana!\n", "Hi, Ana Maria!\n").contains("\"Ana!\" where \"Ana Maria!\" is")
        );
    }
}

#[test]
fn a_cause_under_numbers_is_true_of_the_output() {
    for (output, answer, expected) in [
        ("", "7\n", "empty"),
        ("Média 7,50.\n", "7.5\n", "comma"),
        ("7,00\n0,00\n1,2,3\n", "7 0 1 2 3\n", "comma"),
        ("7,6\n", "7.5\n", "different"),
        ("3.141593 e 2\n", "PI=3.14 2\n", "rounding"),
        ("Digite a nota 1: Digite a nota 2: 1\n", "1\n", "prompt"),
        ("Nota 1: 7\nNota 2: 8\n", "7 8\n", "prompt"),
        ("Digite 2 notas: 9\n", "7\n", "prompt"),
        ("Entre 5 e 7\n", "5 8\n", "different"),
        ("Caso 1: 4\n", "Caso 1: 5\n", "different"),
        ("Média: -nan\n", "7.5\n", "not a number"),
        ("1 inf 3\n", "1 2 3\n", "not a number"),
        ("1 inf\n", "1 inf 3\n", "missing number"),
    ] {
        let result = rejected(output.as_bytes(), answer.as_bytes(), NUMBERS).unwrap();
        assert_eq!(
            result.cause.unwrap().to_string(),
            expected,
            "{output:?} for {answer:?}"
        );
    }
}

#[test]
fn the_sentence_says_which_number_is_wrong_extra_or_missing() {
    for (output, expected) in [
        (
            "a 1 b 9 c 3",
            r#"output's number #2, on line 1, is wrong: you printed "9" where "2.0" is"#,
        ),
        (
            "1\n\n9 2 3",
            r#"output's number #2, on line 3, is extra: you printed "9" where "2.0" is"#,
        ),
        (
            "1 2 3 4",
            r#"output's number #4, on line 1, is extra: you printed "4" where no more"#,
        ),
        (
            "1 3",
            r#"answer's number #2, on its line 2, is missing: you printed "3" where "2.0" is"#,
        ),
        (
            "1\n2.0\n",
            r#"#3, on its line 3, is missing: you printed no more numbers where "3" is"#,
        ),
        ("1 2,0 3", r#"decimal comma, "2,0" for "2.0""#),
        (
            "1\nDigite o 2º: 2 3",
            r#"#2, on line 2, is extra: you printed "2" in a prompt"#,
        ),
    ] {
        let said = sentence(output, "1\n2.0\n3\n", NUMBERS);
        assert!(said.contains(expected), "{said}");
    }
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    Drop,
    Add,
    Change,
}

proptest! {
    #![proptest_config(crate::base::testing::seeded())]

    #[test]
    fn the_sentence_names_the_fault_that_was_planted(
        fault in prop::sample::select(&[Fault::Drop, Fault::Add, Fault::Change]),
        line in 1..12usize,
        has_second_fault: bool,
        mode in prop::sample::select(&MODES),
    ) {
        let answer: Vec<_> = (1..=20).map(|n| format!("{n} x 7 = {}\n", n * 7)).collect();
        let mut output = answer.clone();
        if has_second_fault {
            output[17] = "18 x 7 = 0\n".into();
        }
        let expected = match fault {
            Fault::Drop => {
                output.remove(line - 1);
                format!("Line {line} of the answer is missing: \"{line} x 7 = {}\".", line * 7)
            }
            Fault::Add => {
                output.insert(line - 1, "debug 1\n".into());
                format!("Line {line} of the output is extra: \"debug 1\".")
            }
            Fault::Change => {
                output[line - 1] = format!("{line} x 7 = 999\n");
                format!("Line {line} is changed. You printed \"999\" where \"{}\" is expected.", line * 7)
            }
        };
        let said = sentence(&output.concat(), &answer.concat(), Comparison::new(mode));
        prop_assert!(said.starts_with(&expected), "{}", said);
        prop_assert_eq!(said.contains("Other lines differ too."), has_second_fault);
    }

    #[test]
    fn any_failing_bytes_get_a_cause_and_a_diff_whose_changed_lines_look_different(
        [same, output, answer] in prop::array::uniform3(prop::collection::vec(prop::sample::select(&b"aA1.,: \n\r\xC3\xA3\xFF\x80\xCC-"[..]), 0..14)),
        comparison in prop_oneof![3 => text_comparisons(), 1 => Just(NUMBERS)],
    ) {
        let output = [&same[..], &output].concat();
        let answer = [same, answer].concat();
        let ignores_lines = matches!(comparison.mode, Mode::Tokens | Mode::Numbers);
        if let Some(mut result) = rejected(&output, &answer, comparison) {
            prop_assert!(result.cause.is_some());
            let diff = result.detail().line_diff.take().unwrap();
            prop_assert!(diff.changes().next().is_some());
            for row in diff.changes() {
                let [expected, got] = [row.expected(), row.got()].map(|line| Some(&line?.text));
                prop_assert!(expected != got || ignores_lines, "{:?}", row);
            }
        }
    }
}
