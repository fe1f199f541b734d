use std::collections::HashSet;
use std::io::{self, BufReader, Read};

use proptest::prelude::*;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::families::{self, CYCLES, TRADES};
use super::grid::{Grid, Unit};
use super::{Answers, Sudoku, layout, stress, vector};
use crate::base::model::Problem;
use crate::problems::stored::solved;

/// Returns the values in a unit, found with no help from the reference.
fn values(grid: &Grid, unit: Unit) -> [i64; 9] {
    std::array::from_fn(|k| match unit {
        Unit::Row(row) => grid[9 * row + k],
        Unit::Column(column) => grid[9 * k + column],
        Unit::Box(number) => grid[9 * (number / 3 * 3 + k / 3) + number % 3 * 3 + k % 3],
    })
}

fn has_each_digit(values: [i64; 9]) -> bool {
    (1..10).all(|digit| values.contains(&digit))
}

pub fn broken_units(grid: &Grid) -> Vec<Unit> {
    Unit::all()
        .filter(|unit| !has_each_digit(values(grid, *unit)))
        .collect()
}

pub fn answers(grids: &[Grid]) -> String {
    let verdict = |grid| {
        if broken_units(grid).is_empty() {
            "SIM"
        } else {
            "NAO"
        }
    };
    (1..)
        .zip(grids)
        .map(|(k, grid)| format!("Instancia {k}\n{}\n\n", verdict(grid)))
        .collect()
}

fn grid(rows: &str) -> Grid {
    rows.chars()
        .filter_map(|c| c.to_digit(10))
        .map(i64::from)
        .collect::<Vec<_>>()
        .try_into()
        .unwrap()
}

pub fn same_sums_and_squares() -> Grid {
    grid(
        "131678568/588161376/766385118/653168781/611783856/887516631/115836687/366817815/878651163",
    )
}

fn good() -> Grid {
    grid(
        "132579468/498261375/756384219/643158792/521793846/987426531/214935687/365817924/879642153",
    )
}

fn text(grids: &[Grid]) -> String {
    String::from_utf8(layout::write(grids)).unwrap()
}

/// Returns what is printed, and any error. With a buffer under 176 bytes the vector path never
/// runs.
fn through(input: &[u8], buffer: usize) -> (String, Option<String>) {
    let mut output = Vec::new();
    let result = Sudoku.solve(&mut BufReader::with_capacity(buffer, input), &mut output);
    (
        String::from_utf8(output).unwrap(),
        result.err().map(|error| error.to_string()),
    )
}

#[test]
fn numbers_read_as_people_type_them() {
    let grids = [good(), same_sums_and_squares()];
    let plain = text(&grids);
    let mut forms: Vec<Vec<u8>> = [",", " ; ", "\t", "\n\n", "\u{a0}", "\u{3000}"]
        .map(|gap| plain.replace(' ', gap).into())
        .into();
    forms.extend(["\r\n", "\r", " ", " \n"].map(|end| plain.replace('\n', end).into()));
    forms.extend(
        ["08", "+8", &format!("{:0>200}", 8)].map(|eight| plain.replace('8', eight).into()),
    );
    forms.extend([plain.trim_end().into(), format!("\u{feff}{plain}").into()]);
    forms.push(
        format!("\u{feff}{plain}")
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect(),
    );
    forms.push(
        plain
            .bytes()
            .map(|byte| if byte == b' ' { 0xA0 } else { byte })
            .collect(),
    );
    for form in forms {
        for buffer in [1, 4096] {
            assert_eq!(
                through(&form, buffer),
                (answers(&grids), None),
                "{}",
                form.escape_ascii()
            );
        }
    }
}

#[test]
fn any_integer_outside_the_digits_is_nao() {
    for value in [
        "0",
        "-0",
        "-9",
        "10",
        "4294967305",
        "18446744073709551625",
        &"9".repeat(500),
    ] {
        let input = text(&[good()]).replace('9', value);
        assert_eq!(
            solved(&Sudoku, input.as_bytes()).as_deref(),
            Ok("Instancia 1\nNAO\n\n"),
            "{value}"
        );
    }
}

#[test]
fn an_error_names_its_line_and_follows_the_answers_before_it() {
    let one = &text(&[good()])[2..];
    for (input, answered, start) in [
        (" \n".into(), 0, "line 1: the input is empty"),
        (
            "0\n".into(),
            0,
            "line 1: \"0\" cannot be the number of grids",
        ),
        ("\n-1".into(), 0, "line 2: \"-1\" cannot be"),
        (
            "1\n1 2.5".into(),
            0,
            "line 2: \"2.5\" is not an integer (grid 1, row 1)",
        ),
        ("1\r- 1".into(), 0, "line 2: \"-\" is not"),
        ("1 1-2".into(), 0, "line 1: \"1-2\" is not"),
        ("1 é\u{1b}".into(), 0, "line 1: \"é\\u{1b}\" is not"),
        (
            format!("2\n{one}{}x", &one[..54]),
            1,
            "line 14: \"x\" is not an integer (grid 2, row 4)",
        ),
        (
            format!("2\n{one}1 2\n\n"),
            1,
            "line 11: too few numbers: the input ends with 2 of the 81",
        ),
        (
            format!("{}\n{one}{:20}", "9".repeat(30), ""),
            1,
            "line 10: too few numbers",
        ),
        (
            format!("1\n{one}{one}{one}"),
            1,
            "line 11: \"1\" comes after the last grid",
        ),
    ] {
        let (printed, error) = through(input.as_bytes(), 4096);
        assert_eq!(printed, answers(&vec![good(); answered]));
        assert!(
            error.as_ref().is_some_and(|error| error.starts_with(start)),
            "{start}: {error:?}"
        );
    }
    assert!(
        Sudoku
            .solve(&mut BufReader::new(io::repeat(0)), &mut io::sink())
            .is_err()
    );
}

#[test]
fn an_answer_is_written_before_more_is_read() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::BrokenPipe.into())
        }
    }
    let input = text(&[good(); 2]);
    let mut output = Vec::new();
    assert!(
        Sudoku
            .solve(
                &mut BufReader::new(input.as_bytes()[..164].chain(Broken)),
                &mut output
            )
            .is_err()
    );
    assert_eq!(output, b"Instancia 1\nSIM\n\n");
}

#[test]
fn headings_count_past_every_power_of_ten() {
    let mut answers = Answers::default();
    let mut output = Vec::new();
    (0..10_011).for_each(|_| answers.push(true));
    answers.flush(&mut output).unwrap();
    assert!(
        output
            == (1..=10_011)
                .map(|k| format!("Instancia {k}\nSIM\n\n"))
                .collect::<String>()
                .as_bytes()
    );
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_vector_path_takes_the_usual_layout_and_no_other() {
    if !is_x86_feature_detected!("avx2") {
        return;
    }
    for end in ["\n", "\r\n"] {
        let usual = text(&[good(); 3])[2..].replace('\n', end).into_bytes();
        let taken =
            |mut bytes: &[u8], wanted| vector::judge(&mut bytes, wanted, &mut Answers::default());
        assert_eq!([taken(&usual, 1), taken(&usual, 9)], [1, 2]);
        for at in 0..usual.len() / 3 {
            for byte in *b"\0\n\r !/09:\xB1" {
                let mut other = usual.clone();
                other[at] = byte;
                let is_usual =
                    byte == usual[at] || (byte.is_ascii_digit() && usual[at].is_ascii_digit());
                assert_eq!(taken(&other, 1), u64::from(is_usual), "{byte} at {at}");
            }
        }
    }
}

#[test]
fn a_case_holds_only_what_the_statement_allows() {
    let plain = text(&[good()]);
    for (input, line) in [
        (String::new(), 1),
        ("0\n".into(), 1),
        (plain.replacen('1', "2", 1), 10),
        (plain.replacen(' ', "  ", 1), 2),
        (plain.replacen("8\n", "8 \n", 1), 2),
        (plain.replacen("8\n", "8 1\n", 1), 2),
        (plain.trim_end().into(), 10),
        (plain.clone() + "\n", 11),
    ] {
        assert_eq!(
            Sudoku.validate(input.as_bytes()).unwrap_err().line,
            line,
            "{input}"
        );
    }
    for (word, allowed) in [
        ("08", false),
        ("+8", false),
        ("-0", false),
        ("2147483648", false),
        ("-2147483648", true),
    ] {
        assert_eq!(
            Sudoku.validate(plain.replace('8', word).as_bytes()).is_ok(),
            allowed,
            "{word}"
        );
    }
    for untidy in [
        plain.replace('\n', " \t\r\n") + "\n\n",
        plain.trim_end().into(),
    ] {
        assert_eq!(Sudoku.tidy(untidy.into()), plain.as_bytes());
    }
}

#[test]
fn typing_is_over_after_the_last_number_or_a_fault() {
    let input = text(&[good(); 2]);
    assert!(
        (0..=input.len())
            .all(|end| Sudoku.is_complete(&input.as_bytes()[..end]) == (end == input.len()))
    );
    assert!(Sudoku.is_complete(b"two\n"));
}

#[test]
fn a_wrong_line_is_explained_by_its_grid() {
    let mut swapped = good();
    let mut outside = good();
    swapped.swap(3, 4);
    outside[11] = -8;
    let boxes = std::array::from_fn(|cell| (cell as i64 / 9 + cell as i64) % 9 + 1);
    let input = text(&[good(), swapped, outside, boxes, [5; 81]]);
    let explain = |line, printed| Sudoku.explain(&mut input.as_bytes(), line, printed);
    for (line, printed, sentence) in [
        (2, "NAO", "Instancia 1: you printed NAO, but every row"),
        (
            5,
            "SIM",
            "Instancia 2: you printed SIM, but column 4 has two 7s.",
        ),
        (8, "SIM", "row 2, column 3 holds -8"),
        (11, "SIM", "the box of rows 1-3 and columns 1-3 has two 2s"),
        (14, "SIM", "row 1 has 5 in 9 cells"),
        (1, "Instancia 0", "You printed Instancia 0 for grid 1"),
    ] {
        assert!(
            explain(line, printed)
                .unwrap()
                .sentence
                .to_string()
                .contains(sentence),
            "{sentence}"
        );
    }
    let picture = explain(5, "SIM").unwrap().picture;
    assert!(
        picture.starts_with(" 1  3  2 |[7] 5  9 | 4  6  8\n"),
        "{picture}"
    );
    assert_eq!(
        (picture.lines().count(), picture.matches("[7]").count()),
        (11, 2)
    );
    for (line, printed) in [
        (0, ""),
        (1, "Instancia 01"),
        (2, "SIM "),
        (3, "SIM"),
        (5, "NÃO"),
        (17, "SIM"),
    ] {
        assert!(explain(line, printed).is_none(), "{line} {printed}");
    }
}

#[test]
fn there_are_1248_cycles_and_none_holds_another() {
    let sets: HashSet<u32> = CYCLES
        .iter()
        .map(|c| c.iter().map(|(unit, _)| 1 << unit.index()).sum())
        .collect();
    assert_eq!((CYCLES.len(), sets.len()), (1248, 1248));
    assert!(
        sets.iter()
            .all(|a| sets.iter().all(|b| a == b || a & b != *a))
    );
}

/// The search would never end on an impossible trade.
/// Any short cycle is a reflection of one of these.
#[test]
fn every_trade_can_be_made_on_every_shape_of_short_cycle() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for length in 2..=4 {
        let cycle = families::short_cycles()
            .find(|cycle| cycle.len() == length)
            .unwrap();
        for trade in TRADES
            .iter()
            .flat_map(|trade| [*trade, trade.map(|more| -more)])
        {
            assert_eq!(
                broken_units(&families::with_trade(rng, cycle, trade, &[])).len(),
                length
            );
        }
    }
}

#[test]
fn the_generator_catches_arithmetic_and_skipped_units() {
    let inputs: Vec<_> = (0..78).map(|index| stress::generate(7, index)).collect();
    assert_eq!(Sudoku.generate(7, 3), Some(layout::write(&inputs[3])));
    assert_eq!(Sudoku.validate(&layout::write(&inputs[3])), Ok(()));
    let grids: Vec<_> = inputs
        .concat()
        .into_iter()
        .map(|grid| (grid, broken_units(&grid)))
        .collect();

    let seen: HashSet<u32> = grids
        .iter()
        .map(|(_, units)| units.iter().map(|u| 1 << u.index()).sum())
        .collect();
    assert!(
        CYCLES
            .iter()
            .all(|cycle| seen.contains(&cycle.iter().map(|(unit, _)| 1 << unit.index()).sum()))
    );

    let stand_ins: [fn([i64; 9]) -> bool; 4] = [
        |unit| unit.iter().sum::<i64>() == 45,
        |unit| unit.iter().sum::<i64>() == 45 && unit.iter().map(|v| v * v).sum::<i64>() == 285,
        |unit| unit.iter().product::<i64>() == 362_880,
        |unit| unit.iter().fold(0, |xor, v| xor ^ v) == 1,
    ];
    let wrong = || {
        grids
            .iter()
            .filter(|(grid, units)| !units.is_empty() && grid.iter().all(|v| (1..10).contains(v)))
    };
    for passes in stand_ins {
        for kind in [0..9, 9..18, 18..27] {
            let fooled =
                |grid, unit: &Unit| kind.contains(&unit.index()) && passes(values(grid, *unit));
            assert!(
                wrong().any(|(grid, units)| units.iter().all(|unit| fooled(grid, unit))),
                "{kind:?}"
            );
        }
    }
}

#[test]
fn smaller_inputs_start_with_single_grids() {
    let grids: Vec<Grid> = (1..=5).map(|digit| [digit; 81]).collect();
    let input = layout::write(&grids);
    let smaller = Sudoku.smaller(&input);
    assert_eq!(
        [&smaller[0], &smaller[5]],
        [&layout::write(&grids[..1]), &layout::write(&grids[..2])]
    );
    assert!(smaller.contains(&layout::write(&[grids[0], grids[1], grids[3], grids[4]])));
    assert!(
        smaller
            .iter()
            .all(|other| other.len() < input.len() && Sudoku.validate(other).is_ok())
    );
    assert!(Sudoku.smaller(&smaller[0]).is_empty());
}

proptest! {
    #![proptest_config(crate::base::testing::seeded())]

    #[test]
    fn the_vector_path_and_the_general_reader_agree(
        seed: u64,
        crlf: bool,
        edits in prop::collection::vec((0..640usize, 0..3usize, "[0-9 \r\n,x-]{0,2}"), 0..4),
        buffer in 150..800usize,
    ) {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let grids = [good(), families::with_broken_cycle(rng, &CYCLES[seed as usize % 1248], None), good(), good()];
        let mut input = text(&grids).replace('\n', if crlf { "\r\n" } else { "\n" });
        for (at, length, new) in edits {
            input.replace_range(at..at + length, &new);
        }
        prop_assert_eq!(through(input.as_bytes(), buffer), through(input.as_bytes(), 1));
    }

    #[test]
    fn no_bytes_cause_a_panic(bytes in prop_oneof![any::<Vec<u8>>(), "[0-9 \n+é-]{0,200}".prop_map(Vec::from)]) {
        prop_assert_eq!(through(&bytes, 3), through(&bytes, 4096));
        let _ = (Sudoku.is_complete(&bytes), Sudoku.smaller(&bytes), Sudoku.explain(&mut &bytes[..], 2, "SIM"));
        let _ = Sudoku.validate(&Sudoku.tidy(bytes));
    }
}
