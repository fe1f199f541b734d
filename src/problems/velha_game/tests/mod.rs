//! The game and its referee, each against a model of the rules that shares no code with them.

mod playing;
mod pupil;
mod refereeing;

const LINES: [&str; 8] = ["123", "456", "789", "147", "258", "369", "159", "357"];

/// Nine cells, as they are drawn: `1234X6789`.
type Cells = [u8; 9];

fn fills(cells: &Cells, line: &str, mark: u8) -> bool {
    line.bytes()
        .all(|square| cells[usize::from(square - b'1')] == mark)
}

fn free(cells: &Cells) -> Vec<usize> {
    (0..9).filter(|at| cells[*at].is_ascii_digit()).collect()
}
