use proptest::prelude::*;

use super::*;
use crate::base::model::{Cut, DiffLine, DiffRow};
use crate::compare::Match;
use crate::compare::tests::compare;

const EXACT: Comparison = Comparison::new(Mode::Exact);
const LINES: Comparison = Comparison::new(Mode::Lines);
const NUMBERS: Comparison = Comparison::new(Mode::Numbers);
const TOKENS: Comparison = Comparison::new(Mode::Tokens);

fn diff_of(output: impl AsRef<[u8]>, answer: impl AsRef<[u8]>, by: Comparison) -> LineDiff {
    match compare(output.as_ref(), answer.as_ref(), by) {
        Match::Different(mismatch) => line_diff(&mismatch).unwrap(),
        _ => LineDiff::default(),
    }
}

/// Each change as `-N` for a missing line, `+N` for an extra one, or `N:M` for a changed one.
fn outline(diff: &LineDiff) -> String {
    let change = |row: &DiffRow| match row {
        DiffRow::Missing(line) => format!("-{}", line.number),
        DiffRow::Extra(line) => format!("+{}", line.number),
        DiffRow::Changed { expected, got } | DiffRow::Same { expected, got } => {
            format!("{}:{}", expected.number, got.number)
        }
    };
    Vec::from_iter(diff.changes().map(change)).join(" ")
}

/// The marked text of one side, in order.
fn marked(diff: &LineDiff, side: fn(&DiffRow) -> Option<&DiffLine>) -> Vec<&str> {
    let lines = diff.changes().filter_map(side);
    let marks = lines.flat_map(|line| line.marks.iter().map(|mark| &line.text[mark.clone()]));
    marks.filter(|text| !text.is_empty()).collect()
}

/// Applies unified text strictly: each line that it keeps or removes must be where it says.
fn patched(answer: &str, unified: &str) -> String {
    let old: Vec<_> = answer.split_inclusive('\n').collect();
    let mut new = String::new();
    let mut next = 0;
    for line in unified.split_inclusive('\n').skip(2) {
        match line.split_at(1) {
            ("@", header) => {
                let numbers = header.split(|c: char| !c.is_ascii_digit());
                let numbers: Vec<usize> = numbers.filter_map(|text| text.parse().ok()).collect();
                let start = numbers[0] - numbers[1].min(1);
                new.extend(old[next..start].iter().copied());
                assert_eq!(new.lines().count(), numbers[2] - numbers[3].min(1));
                next = start;
            }
            ("+", text) => new += text,
            ("\\", _) => assert_eq!(new.pop(), Some('\n')),
            (sign, text) => {
                assert_eq!(text, old[next]);
                new += if sign == " " { text } else { "" };
                next += 1;
            }
        }
    }
    new + &old[next..].concat()
}

/// The tokens of a text that the diff shows as neither marked, missing nor extra.
fn unchanged_tokens(
    text: &str,
    diff: &LineDiff,
    side: fn(&DiffRow) -> Option<&DiffLine>,
) -> Vec<String> {
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    for row in diff.changes() {
        let Some(line) = side(row) else { continue };
        let text = &mut lines[line.number as usize - 1];
        assert_eq!(text, line.text.trim_end_matches('\n'));
        if line.marks.is_empty() && !matches!(row, DiffRow::Changed { .. }) {
            text.clear();
        }
        for mark in line.marks.iter().rev() {
            text.replace_range(mark.clone(), "");
        }
    }
    Vec::from_iter(lines.join(" ").split_whitespace().map(String::from))
}

fn numbered(count: usize) -> Vec<String> {
    (1..=count).map(|n| format!("{n}\n")).collect()
}

/// Two texts that are mostly the same, with many equal lines.
fn near_texts() -> impl Strategy<Value = (String, String)> {
    let same = "([abã]{0,2}[ \n]\n?){0,8}".prop_map(|text| (text.clone(), text));
    let piece = prop_oneof![same, ("[abc \n]{0,4}", "[abc \n]{0,4}")];
    prop::collection::vec(piece, 0..8).prop_map(|pieces| {
        let (output, answer): (String, String) = pieces.into_iter().unzip();
        (output, answer + "\n")
    })
}

proptest! {
    #![proptest_config(crate::base::testing::seeded())]

    #[test]
    fn applying_an_exact_diff_to_the_answer_gives_the_output((output, answer) in near_texts()) {
        let diff = diff_of(&output, &answer, EXACT);
        prop_assert_eq!(diff.cut, None);
        prop_assert_eq!(patched(&answer, &unified(&diff)), output);
    }

    #[test]
    fn what_is_not_marked_is_the_same_in_both_texts((output, answer) in near_texts()) {
        let diff = diff_of(&output, &answer, TOKENS);
        prop_assert_eq!(diff.cut, None);
        prop_assert_eq!(
            unchanged_tokens(&output, &diff, DiffRow::got),
            unchanged_tokens(&answer, &diff, DiffRow::expected)
        );
    }

    #[test]
    fn what_lines_forgives_changes_nothing_in_the_diff(
        (output, answer) in near_texts(),
        spaces in prop::collection::vec("[ \t\r]{0,2}", 1..5),
        end in "[ \n]{0,4}",
    ) {
        // A blank line at the end of the output could match one in the middle of the answer.
        let output = output + "c";
        let lines = output.lines().zip(spaces.iter().cycle());
        let noisy: String = lines.map(|(line, spaces)| format!("{}{spaces}\n", line.to_uppercase())).collect();
        let plain = diff_of(&output, &answer, LINES);
        let forgiven = diff_of(noisy + &end, &answer, LINES.with(crate::base::model::ComparisonChanges { ignore_case: true, tolerance: None, ..Default::default() }));
        prop_assert_eq!(outline(&forgiven), outline(&plain));
        prop_assert_eq!(marked(&forgiven, DiffRow::expected), marked(&plain, DiffRow::expected));
    }

    #[test]
    fn only_the_wrong_numbers_are_marked_however_lines_are_broken(
        numbers in prop::collection::vec((prop::bool::weighted(0.15), "[ \n]{1,2}", "[ \n]{1,2}"), 1..30),
    ) {
        let mut output = String::new();
        let mut answer = String::new();
        let mut wrong = Vec::new();
        for (n, (is_wrong, in_output, in_answer)) in numbers.iter().enumerate() {
            let printed = if *is_wrong { format!("{n}.5") } else { format!("{n}.00001") };
            output += &format!("{printed}{in_output}");
            answer += &format!("{n}{in_answer}");
            wrong.extend(is_wrong.then_some(n));
        }
        let diff = diff_of(&output, &answer, TOKENS.with(crate::base::model::ComparisonChanges { ignore_case: false, tolerance: Some(1e-4), ..Default::default() }));
        let right = (0..numbers.len()).filter(|n| !wrong.contains(n)).map(|n| n.to_string());
        prop_assert_eq!(unchanged_tokens(&answer, &diff, DiffRow::expected), Vec::from_iter(right));
    }

    #[test]
    fn the_numbers_that_are_not_marked_are_the_same_in_both_texts(
        pieces in prop::collection::vec(prop_oneof![
            3 => ("[1-3]", "[x=\n]{1,3}", "[y:\n]{1,3}").prop_map(|(n, a, b)| (format!("{n}{a}"), format!("{n}{b}"))),
            1 => ("([1-4]x)?\n?", "([1-4]y)?\n?"),
        ], 0..16),
    ) {
        let (output, answer): (String, String) = pieces.into_iter().unzip();
        let diff = diff_of(&output, &answer, NUMBERS);
        let digits = |words: Vec<String>| words.concat().replace(|c: char| !c.is_ascii_digit(), "");
        prop_assert_eq!(diff.cut, None);
        prop_assert_eq!(
            digits(unchanged_tokens(&output, &diff, DiffRow::got)),
            digits(unchanged_tokens(&answer, &diff, DiffRow::expected))
        );
        let marks = [marked(&diff, DiffRow::got), marked(&diff, DiffRow::expected)].concat();
        prop_assert!(marks.iter().all(|mark| mark.parse::<u8>().is_ok()), "{:?}", marks);
    }

    #[test]
    fn wrong_verdicts_among_many_alike_are_changed_lines(pairs in prop::collection::vec(any::<(bool, bool)>(), 4..60)) {
        let line = |yes: bool| if yes { "SIM\n" } else { "NAO\n" };
        let (output, answer): (String, String) = pairs.iter().map(|(a, b)| (line(*a), line(*b))).unzip();
        let wrong = (1..).zip(&pairs).filter(|(_, (a, b))| a != b);
        let expected = Vec::from_iter(wrong.map(|(n, _)| format!("{n}:{n}"))).join(" ");
        for comparison in [EXACT, LINES, TOKENS] {
            prop_assert_eq!(&outline(&diff_of(&output, &answer, comparison)), &expected);
        }
    }
}

#[test]
fn lines_are_paired_as_a_person_would_pair_them() {
    for (output, answer, expected) in [
        ("1 3\n", "1 2\n1 3\n", "-1"),
        ("0\n1\n2\n3\n4\n", "1\n2\n3\n4\n5\n", "+1 -5"),
        ("a\nfive 36\nz\n", "a\nfour 28\nfive 35\nz\n", "-2 3:2"),
        ("S\nS\nS\nS\nS\n", "H\nS\nS\nN\nS\nS\n", "-1 4:3"),
        ("S\nN\nS\nN\nS\n", "S\nN\nN\nS\nN\nS\n", "-3"),
    ] {
        for comparison in [EXACT, LINES, TOKENS] {
            let diff = diff_of(output, answer, comparison);
            assert_eq!(outline(&diff), expected, "{output:?} {comparison:?}");
        }
    }
}

#[test]
fn differences_further_apart_than_a_window_are_all_found() {
    let answer = numbered(9000);
    let mut output = answer.clone();
    output[8999] = "wrong\n".into();
    output.insert(6000, "debug\n".into());
    output.remove(1999);
    output.remove(2);
    let [output, answer] = [output.concat(), answer.concat()];
    for comparison in [EXACT, LINES, TOKENS] {
        let diff = diff_of(&output, &answer, comparison);
        assert_eq!(outline(&diff), "-3 -2000 +5999 9000:8999");
        assert_eq!(patched(&answer, &unified(&diff)), output);
    }
}

#[test]
fn a_diff_of_many_changes_is_cut_and_says_so() {
    let diff = diff_of("x\n".repeat(5000), numbered(5000).concat(), EXACT);
    assert_eq!(diff.changes().count(), MAX_CHANGES);
    assert_eq!(diff.cut, Some(Cut::Stopped));
    assert!(unified(&diff).ends_with("later differences are not listed\n"));
}

#[test]
fn a_long_line_is_shortened_around_its_difference() {
    for (words, cut) in [(2000, Cut::LongLines), (200_000, Cut::Stopped)] {
        let filler = "é ".repeat(words);
        let [output, answer] = ["8", "9"].map(|word| format!("1\n{filler}{word} {filler}\n"));
        for comparison in [EXACT, TOKENS] {
            let diff = diff_of(&output, &answer, comparison);
            assert_eq!((outline(&diff).as_str(), diff.cut), ("2:2", Some(cut)));
            assert_eq!(marked(&diff, DiffRow::got), ["8"]);
            let text = unified(&diff);
            assert!(text.len() < 3000 && !text.contains(r"\x"), "{text}");
        }
    }
}

#[test]
fn only_the_differing_part_of_a_long_word_is_marked() {
    let [output, answer] = ['#', 'ã'].map(|cell| format!("{0}{cell}{0}\n", ".".repeat(30)));
    assert_eq!(
        marked(&diff_of(output, answer, EXACT), DiffRow::expected),
        ["ã"]
    );
}

#[test]
fn ignored_accents_are_not_marked() {
    let comparison = Comparison {
        ignores_accents: true,
        ..LINES
    };
    let [output, answer] = [("a", 'x'), ("ã", 'y')]
        .map(|(a, cell)| format!("n{a}o\nn{a}o {0}{cell}{0}\n", a.repeat(30)));
    let diff = diff_of(output, answer, comparison);
    assert_eq!(outline(&diff), "2:2");
    assert_eq!(marked(&diff, DiffRow::expected), ["y"]);
}

#[test]
fn wording_is_no_difference_however_far_apart_the_wrong_numbers_are() {
    let answer = numbered(9000).concat();
    let output = answer.replace('\n', ".0kg\n");
    let output = output
        .replace("\n3.0kg", "\n3.5kg")
        .replace("\n8000.0kg", "");
    let diff = diff_of(format!("Weights\n{output}Bye\n"), answer, NUMBERS);
    assert_eq!(outline(&diff), "3:4 -8000");
    assert_eq!(marked(&diff, DiffRow::got), ["3.5"]);
}

#[test]
fn an_invalid_byte_is_told_from_its_spelling() {
    let diff = diff_of(b"N\xC3O\n", "N\\xC3O\n", EXACT);
    assert_eq!(marked(&diff, DiffRow::got), [r"N\xC3O"]);
    assert_eq!(marked(&diff, DiffRow::expected), [r"N\x5CxC3O"]);
}
