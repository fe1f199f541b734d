//! Why a letter is the wrong one for a board.

use super::board::{Board, LINES, Mark};
use super::layout::symbol;
use crate::base::model::Explanation;
use crate::base::{Text, say};

pub fn wrong_letter(board: &Board, input: &str, printed: &str) -> Option<Explanation> {
    let answer = board.answer();
    if printed == answer || !["X", "O", "E", "I"].contains(&printed) {
        return None;
    }
    let lines = |mark| {
        board
            .winning_lines(mark)
            .map(line_name)
            .reduce(say::this_and_that)
    };
    let (cause, why) = match (lines(Mark::X), lines(Mark::O)) {
        (Some(x), Some(o)) => ("velha-two-winners", say::velha_two_winners(x, o)),
        (Some(lines), None) | (None, Some(lines)) => {
            ("velha-winner", say::velha_one_winner(answer, lines))
        }
        (None, None) if board.is_full() => ("velha-full", say::velha_full()),
        (None, None) => ("velha-open", say::velha_open()),
    };
    Some(Explanation::new(
        cause,
        say::velha_wrong(printed, why, answer),
        beside_input(&picture(board), input),
    ))
}

/// Names a line by its index in [`LINES`].
fn line_name(line: usize) -> Text {
    match line {
        0..3 => say::board_row(line + 1),
        3..6 => say::board_column(line - 2),
        6 => say::velha_falling_diagonal(),
        _ => say::velha_rising_diagonal(),
    }
}

/// Puts each line of the input beside its row of the picture, in quotes so that its spaces show.
fn beside_input(picture: &str, input: &str) -> String {
    let mut input_lines = input.lines();
    let rows = picture.lines().enumerate().map(|(number, row)| {
        // Every other line of the picture is a rule.
        if number % 2 == 1 {
            return row.to_owned();
        }
        format!("{row:11}    \"{}\"", input_lines.next().unwrap_or_default())
    });
    rows.collect::<Vec<_>>().join("\n")
}

/// Draws the board, with the cells of its winning lines in brackets.
fn picture(board: &Board) -> String {
    let lines = board
        .winning_lines(Mark::X)
        .chain(board.winning_lines(Mark::O));
    let winning: Vec<_> = lines.flat_map(|line| LINES[line]).collect();
    let cell = |row: usize, column: usize| match symbol(board.0[row][column]) {
        symbol if winning.contains(&(row, column)) => format!("[{symbol}]"),
        symbol => format!(" {symbol} "),
    };
    let row = |row| {
        [0, 1, 2]
            .map(|column| cell(row, column))
            .join("|")
            .trim_end()
            .to_owned()
    };
    [0, 1, 2].map(row).join("\n---+---+---\n")
}
