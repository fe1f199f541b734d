use std::collections::HashSet;
use std::io::{self, BufReader};

use proptest::prelude::*;

use super::Velha;
use super::layout::Layout;
use crate::base::Locale;
use crate::base::model::Problem;
use crate::problems::stored::solved;

/// Row by row, each `X`, `O` or a space.
pub type Cells = [u8; 9];

pub const TRIPLES: [[usize; 3]; 8] = [
    [0, 1, 2],
    [3, 4, 5],
    [6, 7, 8],
    [0, 3, 6],
    [1, 4, 7],
    [2, 5, 8],
    [0, 4, 8],
    [2, 4, 6],
];

pub fn every_board() -> impl Iterator<Item = Cells> {
    (0..19_683)
        .map(|number| std::array::from_fn(|cell| b" XO"[number / 3usize.pow(cell as u32) % 3]))
}

/// The statement's rule, sharing no code with the reference.
pub fn rule(cells: &Cells) -> char {
    let won = |p| {
        TRIPLES
            .iter()
            .any(|&[a, b, c]| cells[a] == p && cells[b] == p && cells[c] == p)
    };
    match (won(b'X'), won(b'O')) {
        (true, true) => 'E',
        (true, false) => 'X',
        (false, true) => 'O',
        _ if cells.contains(&b' ') => 'I',
        _ => 'E',
    }
}

pub fn written(cells: &Cells, layout: Layout) -> String {
    let gap = if layout == Layout::Spaced { " " } else { "" };
    let row = |row: &[u8]| {
        format!(
            "{}{gap}{}{gap}{}\n",
            row[0] as char, row[1] as char, row[2] as char
        )
    };
    cells.chunks(3).map(row).collect()
}

/// `/` stands for a line end.
fn solve(rows: &str) -> Result<String, String> {
    solved(&Velha, rows.replace('/', "\n").as_bytes()).map(|answer| answer.trim_end().to_owned())
}

fn marks(input: &[u8]) -> usize {
    input
        .iter()
        .filter(|byte| byte.is_ascii_uppercase())
        .count()
}

const PLAYED: &str = "\
+-------+-------+-------+
|       |       |       |
|   O   |   2   |   X   |
|       |       |       |
+-------+-------+-------+
|       |       |       |
|   4   |   X   |   O   |
|       |       |       |
+-------+-------+-------+
|       |       |       |
|   X   |   8   |   9   |
|       |       |       |
+-------+-------+-------+
";

#[test]
fn every_board_is_answered_in_both_layouts_even_when_trimmed() {
    for cells in every_board() {
        for text in Layout::BOTH.map(|layout| written(&cells, layout)) {
            let answer = Ok(format!("{}\n", rule(&cells)));
            assert_eq!(solved(&Velha, text.as_bytes()), answer, "{text:?}");
            assert_eq!(Velha.validate(text.as_bytes()), Ok(()), "{text:?}");
            let trimmed: String = text
                .lines()
                .map(|row| row.trim_end().to_owned() + "\n")
                .collect();
            assert_eq!(solved(&Velha, trimmed.as_bytes()), answer, "{trimmed:?}");
        }
    }
    let count = |letter| every_board().filter(|cells| rule(cells) == letter).count();
    assert_eq!(['I', 'X', 'O', 'E'].map(count), [11_093, 4_123, 4_123, 344]);
}

#[test]
fn boards_read_as_people_type_them() {
    for (rows, answer) in [
        ("", "I"),
        ("XXX", "X"),
        ("X/X/X", "X"),
        ("\u{feff}XO\r/XO\r/ O\r/", "O"),
        ("XO\rXO\rX", "X"),
        ("x.o/_xo/-8x", "X"),
        ("x . ./. x ./. . x", "X"),
        ("X O ./. O X/X O", "O"),
        ("X|O|X/-+-+-/O|X|O/=====/O|X|O", "E"),
        (" X | O | / | X | O/ | | X ", "X"),
        ("|X|O||/||X||/| | |X|", "X"),
        ("X,,O/,O,/O;X;X;", "O"),
        ("\tX\tO/O\tX/\tX\t", "X"),
        ("X\t|\tX\t|\tX\t", "X"),
        ("//OOO//.../XX//", "O"),
        ("XXX.", "X"),
        (PLAYED, "X"),
        ("X X O/X O/O", "O"),
        ("OOX/X X/OOX", "X"),
        ("OOX  /X X  /OOX  ", "X"),
        ("X O/  O/X O", "O"),
        ("XXX/O O/O X O", "X"),
    ] {
        assert_eq!(solve(rows).as_deref(), Ok(answer), "{rows:?}");
    }
    let wide: Vec<_> = "\u{feff}O\r\nO\r\nO"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(solved(&Velha, &wide).as_deref(), Ok("O\n"));
}

#[test]
fn what_cannot_be_read_is_refused_with_its_line() {
    for (rows, start) in [
        ("X/O//X/O", "line 5: a fourth row"),
        ("XOXO", "line 1: a mark in a fourth cell"),
        ("X\r/X O X O", "line 2: a mark in a fourth cell"),
        ("X,O,X,O", "line 1: a mark in a fourth cell"),
        ("/X0X", "line 2: '0' (column 2) is the digit zero"),
        ("000", "line 1: '0'"),
        ("Xé", "line 1: 'é' (column 2)"),
        ("X\u{1b}", "line 1: '\\u{1b}'"),
        ("X+O", "line 1: '+'"),
        ("XO|X", "line 1: \"XO\" is more than one cell"),
        ("|X|O|X", "line 1: with three bars"),
        (
            "OOX/X X/O O X",
            "line 2: this row could be compact (answer X) or spaced (answer I)",
        ),
        ("O|O|X/X X/O|O|X", "line 2: this row could be"),
    ] {
        let error = solve(rows).unwrap_err();
        assert!(error.starts_with(start), "{rows:?}: {error}");
    }
    let endless = Velha.solve(&mut BufReader::new(io::repeat(b' ')), &mut io::sink());
    assert!(
        endless
            .unwrap_err()
            .to_string()
            .contains("longer than 4096")
    );
}

#[test]
fn a_case_holds_only_what_the_statement_allows() {
    for (rows, line) in [
        ("", 1),
        ("XXX/OO/   /", 2),
        ("XXX/O O  /   /", 2),
        ("XO  X/     /     /", 1),
        ("xxx/OO /   /", 1),
        ("XXX/OO /", 2),
        ("XXX/OO /   ", 3),
        ("XXX/OO /   //", 4),
    ] {
        assert_eq!(
            Velha
                .validate(rows.replace('/', "\n").as_bytes())
                .unwrap_err()
                .line,
            line,
            "{rows:?}"
        );
    }
}

#[test]
fn tidying_pads_and_changes_nothing_else() {
    for (rows, tidy) in [
        ("XXX/OO", "XXX/OO /   /"),
        ("X X O\r/X O\r/O\r/\r/", "X X O/X O  /O    /"),
        ("X    /     /     /", "X    /     /     /"),
        ("XOX  //O", "XOX/   /O  /"),
        ("///", "   /   /   /"),
        ("", ""),
        ("XOX/X O X", "XOX/X O X"),
        ("X/O/X/O", "X/O/X/O"),
    ] {
        assert_eq!(
            Velha.tidy(rows.replace('/', "\n").into()),
            tidy.replace('/', "\n").as_bytes(),
            "{rows:?}"
        );
    }
}

#[test]
fn typing_is_over_after_the_third_row() {
    for text in ["XXX\n\nOO\n", "X|O|X\n-+-+-\n-|-|-\n-----\n---\n", PLAYED] {
        for end in 0..=text.len() {
            assert_eq!(
                Velha.is_complete(&text.as_bytes()[..end]),
                end == text.len(),
                "{:?}",
                &text[..end]
            );
        }
    }
}

#[test]
fn a_wrong_letter_is_explained_by_the_board() {
    let explain = |rows: &str, line, printed| {
        Velha.explain(&mut rows.replace('/', "\n").as_bytes(), line, printed)
    };
    let diagonal = explain("XXO/XO /O  /", 1, "I").unwrap();
    assert_eq!(
        diagonal.picture,
        " X | X |[O]    \"XXO\"\n---+---+---\n X |[O]|       \"XO \"\n---+---+---\n[O]|   |       \"O  \""
    );
    assert_eq!(
        diagonal.sentence.get(Locale::Pt),
        "Você imprimiu I, mas só O fez três em linha (a diagonal secundária), então a resposta é O."
    );
    for (rows, why) in [
        ("XXX/XOO/XOO", "(row 1 and column 1)"),
        ("XXX/   /OOO", "X has row 1; O has row 3"),
        ("XOX/OXO/OXO", "is full"),
        ("XOX/OX /OXO", "is not full"),
    ] {
        assert!(
            explain(rows, 1, "O")
                .unwrap()
                .sentence
                .to_string()
                .contains(why),
            "{rows}"
        );
    }
    for (line, printed) in [(1, "X "), (1, "x"), (1, "Winner: O"), (2, "O")] {
        assert!(explain("XXX", line, printed).is_none(), "{printed}");
    }
}

#[test]
fn the_generator_gives_every_input_once() {
    let inputs: Vec<_> = (0..).map_while(|index| Velha.generate(7, index)).collect();
    assert_eq!(inputs.len(), 39_366);
    assert_eq!(inputs.iter().collect::<HashSet<_>>().len(), 39_366);
    assert!((0..3).any(|index| Velha.generate(8, index).unwrap() != inputs[index as usize]));
    assert_eq!(Velha.generate(7, u64::MAX), None);
}

#[test]
fn smaller_boards_keep_the_layout_and_come_fewest_marks_first() {
    let smaller = Velha.smaller(b"X O X\nO X  \nO    \n");
    assert!(
        smaller
            .iter()
            .all(|input| input.len() == 18 && Velha.validate(input).is_ok())
    );
    assert!(smaller.is_sorted_by_key(|input| marks(input)));
    // Up to three marks anywhere, then four or five of these six.
    assert_eq!(smaller.len(), 1 + 9 * 2 + 36 * 4 + 84 * 8 + 15 + 6);
    assert!(Velha.smaller(b"   \n   \n   \n").is_empty());
}

proptest! {
    #![proptest_config(crate::base::testing::seeded())]

    #[test]
    fn no_bytes_cause_a_panic(bytes in prop_oneof![any::<Vec<u8>>(), "[XO .|,\t\r\n+é]{0,20}".prop_map(Vec::from)]) {
        let _ = (solved(&Velha, &bytes), Velha.validate(&bytes), Velha.is_complete(&bytes));
        let _ = (Velha.explain(&mut &bytes[..], 1, "X"), Velha.tidy(bytes));
    }

    #[test]
    fn tidying_keeps_the_answer(text in "([XO ]{0,5}\n){1,3}") {
        prop_assert_eq!(solved(&Velha, &Velha.tidy(text.clone().into())), solved(&Velha, text.as_bytes()));
    }
}
