use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufReader, Read};

use super::{Cells, LINES, fills, free};
use crate::base::Locale;
use crate::problems::velha_game::play;

const EVERY_SQUARE: &str = "1\n2\n3\n4\n6\n7\n8\n9\n";

/// Returns what is printed, and whether the game was finished.
fn game(input: impl Read, locale: Locale, seed: u64) -> (String, bool) {
    let mut output = Vec::new();
    let finished = play(&mut BufReader::new(input), &mut output, locale, Some(seed)).is_ok();
    (String::from_utf8(output).unwrap(), finished)
}

fn boards(output: &str) -> Vec<Cells> {
    let rows = output
        .lines()
        .filter(|line| line.starts_with('|'))
        .flat_map(str::bytes);
    rows.filter(u8::is_ascii_alphanumeric)
        .collect::<Vec<_>>()
        .as_chunks()
        .0
        .to_vec()
}

#[test]
fn whole_games_read_as_the_statement_says() {
    let input = format!("abc\n10\n5\n{EVERY_SQUARE}");
    insta::assert_snapshot!("english", game(input.as_bytes(), Locale::En, 1).0);
    insta::assert_snapshot!("portuguese", game(input.as_bytes(), Locale::Pt, 2).0);
}

#[test]
fn each_bad_move_gets_its_message_a_prompt_and_no_board() {
    let huge = "9".repeat(100_000);
    let padded = format!("1{}x", " ".repeat(100_000));
    let not_numbers: &[&[u8]] = &[
        b"abc",
        b"2.5",
        b"",
        b"1 2",
        b"\xff\xfe",
        b"\xe9",
        b"\0",
        padded.as_bytes(),
    ];
    let no_squares: &[&[u8]] = &[b"0", b"10", b"-1", b"257", b"4294967297", huge.as_bytes()];
    for (moves, words) in [
        (not_numbers, "not a whole"),
        (no_squares, "no such square"),
        (&[b"5"], "5 is taken"),
    ] {
        for bad in moves {
            let (output, finished) = game(bad.chain(&b"\n"[..]), Locale::En, 0);
            assert!(!finished && boards(&output).len() == 1, "{output}");
            assert!(
                output.contains(words) && output.matches("Enter your move: ").count() == 2,
                "{output}"
            );
        }
    }
}

#[test]
fn moves_read_however_they_were_saved() {
    let clean = game(EVERY_SQUARE.as_bytes(), Locale::En, 3);
    let marked = format!("\u{feff}{}", EVERY_SQUARE.replace('\n', " \r\n\t"));
    let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(clean.1);
    assert_eq!(game(marked.as_bytes(), Locale::En, 3), clean);
    assert_eq!(game(&utf16[..], Locale::En, 3), clean);
}

#[test]
fn input_that_ends_early_is_an_error() {
    let error = play(&mut &b"1\n"[..], &mut io::sink(), Locale::En, None).unwrap_err();
    assert!(
        error.to_string().starts_with("line 2: the input ended"),
        "{error}"
    );
}

fn announcement(cells: &Cells) -> Option<&'static str> {
    let won = |mark| LINES.iter().any(|line| fills(cells, line, mark));
    let endings = [
        (won(b'O'), "You won!"),
        (won(b'X'), "I won!"),
        (free(cells).is_empty(), "Tie!"),
    ];
    endings
        .into_iter()
        .find_map(|(holds, words)| holds.then_some(words))
}

/// Returns every position that the rules allow after the opening.
fn reachable(cells: Cells, mark: u8, found: &mut BTreeSet<Cells>) {
    for at in free(&cells) {
        let mut next = cells;
        next[at] = mark;
        if found.insert(next) && announcement(&next).is_none() {
            reachable(next, b'X' + b'O' - mark, found);
        }
    }
}

#[test]
fn every_reachable_position_ends_the_game_or_not_as_it_should() {
    let mut unseen = BTreeSet::new();
    reachable(*b"1234X6789", b'O', &mut unseen);
    for seed in 0..1000 {
        let mut pending = vec![(String::new(), *b"1234X6789")];
        while let Some((typed, cells)) = pending.pop() {
            for at in free(&cells) {
                // Move only towards positions that are still to be seen.
                let extends = |later: &Cells| {
                    (0..9).all(|i| cells[i].is_ascii_digit() || cells[i] == later[i])
                };
                if !unseen
                    .iter()
                    .any(|later| later[at] == b'O' && extends(later))
                {
                    continue;
                }
                let typed = format!("{typed}{}\n", at + 1);
                let (output, finished) = game(typed.as_bytes(), Locale::En, seed);
                let boards = boards(&output);
                let (last, earlier) = boards.split_last().unwrap();
                assert!(
                    earlier.iter().all(|board| announcement(board).is_none()),
                    "{output}"
                );
                let announced = if finished {
                    output.lines().last()
                } else {
                    None
                };
                assert_eq!(announced, announcement(last), "{output}");
                for board in &boards {
                    unseen.remove(board);
                }
                pending.extend((!finished).then_some((typed, *last)));
            }
        }
    }
    assert_eq!(unseen.len(), 0);
}

#[test]
fn the_computer_draws_uniformly() {
    // The first two replies, where the first leaves square 2 free: 6 × 5 pairs.
    let mut counts = BTreeMap::<_, f64>::new();
    for seed in 0..3500 {
        if let [_, _, first, _, second] = boards(&game(&b"1\n2\n"[..], Locale::En, seed).0)[..] {
            *counts.entry((first, second)).or_default() += 1.0;
        }
    }
    let chi_square: f64 = counts
        .values()
        .map(|count| (count - 100.0).powi(2) / 100.0)
        .sum();
    assert_eq!(counts.len(), 30);
    // The bound is the 0.1% point of chi-squared with 30 degrees of freedom.
    assert!(chi_square < 59.7, "{chi_square}");
}
