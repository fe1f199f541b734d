//! The design of `cases/velha`: few boards that together expose every listed kind of mistake.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::Velha;
use super::tests::{Cells, TRIPLES, every_board, rule, written};
use crate::problems::stored::{Designed, assert_stored};

const SAMPLES: [&Cells; 5] = [
    b"XXXOO    ",
    b"XXOXO O  ",
    b"XOXOX OXO",
    b"XOXOXOOXO",
    b"XXXOOO   ",
];

/// A situation that some wrong program gets wrong. Lines index [`TRIPLES`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Trap {
    SoleWin {
        line: usize,
        player: u8,
        spaced: bool,
    },
    NearMiss {
        line: usize,
        player: u8,
        cell: usize,
        holds: u8,
    },
    /// Three cells that a slipped index would take for a line.
    FalseLine([usize; 3]),
    LoneBlank {
        cell: usize,
    },
    BlankLine {
        line: usize,
        beside: Option<usize>,
    },
    FullBoardWin {
        player: u8,
        direction: usize,
        spaced: bool,
    },
    WinInFewestMoves {
        player: u8,
    },
    DoubleWin {
        player: u8,
        spaced: bool,
    },
    TwoWinners {
        x: usize,
        o: usize,
    },
    TwoWinnersShape {
        full: bool,
        spaced: bool,
    },
    OnePlayerOnly {
        player: u8,
        answer: char,
    },
    Tie {
        spaced: bool,
    },
    Empty {
        spaced: bool,
    },
    Misread {
        way: usize,
        answer: char,
        spaced: bool,
    },
}

fn count(cells: &Cells, symbol: u8) -> usize {
    cells.iter().filter(|cell| **cell == symbol).count()
}

fn lines_of(cells: &Cells, symbol: u8) -> Vec<usize> {
    (0..8)
        .filter(|line| TRIPLES[*line].iter().all(|cell| cells[*cell] == symbol))
        .collect()
}

/// The boards of all games that `first` opens.
fn reachable(first: u8) -> HashSet<Cells> {
    let (mut seen, mut pending) = (HashSet::new(), vec![([b' '; 9], first)]);
    while let Some((cells, player)) = pending.pop() {
        if seen.insert(cells) && rule(&cells) == 'I' {
            for cell in (0..9).filter(|cell| cells[*cell] == b' ') {
                let mut next = cells;
                next[cell] = player;
                pending.push((next, if player == b'X' { b'O' } else { b'X' }));
            }
        }
    }
    seen
}

/// The boards that common wrong ways of reading make of `text`.
fn misreadings(text: &str) -> [Cells; 9] {
    let pick = |row: &str, spaced: bool| {
        row.bytes()
            .step_by(1 + usize::from(spaced))
            .collect::<Vec<_>>()
    };
    let by_length = |row: &str| pick(row, row.len() > 3);
    let rows = |read: &dyn Fn(&str) -> Option<Vec<u8>>| {
        let rows: Vec<_> = text.lines().filter_map(read).collect();
        std::array::from_fn(|cell| {
            rows.get(cell / 3)
                .and_then(|row| row.get(cell % 3))
                .map_or(b' ', |c| *c)
        })
    };
    let marks: Vec<_> = text.bytes().filter(u8::is_ascii_uppercase).collect();
    let (spaced, first_row) = (text.len() > 12, text.lines().next().unwrap().trim_end());
    [
        rows(&|row| Some(pick(row.trim(), spaced))),
        rows(&|row| Some(by_length(row.trim()))),
        rows(&|row| Some(by_length(row.trim_end()))),
        rows(&|row| Some(row.replace(' ', "").into_bytes())),
        rows(&|row| Some(pick(row, first_row.len() > 3))),
        rows(&|row| Some(pick(row, row.split_whitespace().count() == 3))),
        rows(&|row| Some(pick(row, row.as_bytes()[1] == b' '))),
        rows(&|row| Some(pick(row, text.as_bytes()[1] == b' '))),
        std::array::from_fn(|cell| marks.get(cell).map_or(b' ', |mark| *mark)),
    ]
}

fn traps_of_play(cells: &Cells, spaced: bool) -> Vec<Trap> {
    let (answer, blanks) = (rule(cells), count(cells, b' '));
    let wins = lines_of(cells, answer as u8);
    let misread = misreadings(&written(cells, spaced)).into_iter().enumerate();
    let mut traps: Vec<_> = misread
        .filter(|(_, seen)| rule(seen) != answer)
        .map(|(way, _)| Trap::Misread {
            way,
            answer,
            spaced,
        })
        .collect();
    traps.extend(
        lines_of(cells, b' ')
            .into_iter()
            .map(|line| Trap::BlankLine {
                line,
                beside: wins.first().copied(),
            }),
    );
    let player = answer as u8;
    match (&wins[..], blanks) {
        ([], 0) => traps.push(Trap::Tie { spaced }),
        ([], 1) => traps.extend(
            (0..9)
                .filter(|cell| cells[*cell] == b' ')
                .map(|cell| Trap::LoneBlank { cell }),
        ),
        ([], 9) => traps.push(Trap::Empty { spaced }),
        ([], _) => {}
        (&[line], _) => {
            traps.push(Trap::SoleWin {
                line,
                player,
                spaced,
            });
            traps.extend((blanks == 0).then_some(Trap::FullBoardWin {
                player,
                direction: line / 3,
                spaced,
            }));
            traps.extend((count(cells, player) == 3).then_some(Trap::WinInFewestMoves { player }));
        }
        _ => traps.push(Trap::DoubleWin { player, spaced }),
    }
    for player in [b'X', b'O']
        .into_iter()
        .filter(|player| *player != answer as u8)
    {
        for (line, triple) in TRIPLES.iter().enumerate().filter(|_| wins.is_empty()) {
            if let [&cell] = triple
                .iter()
                .filter(|cell| cells[**cell] != player)
                .collect::<Vec<_>>()[..]
            {
                traps.push(Trap::NearMiss {
                    line,
                    player,
                    cell,
                    holds: cells[cell],
                });
            }
        }
        let own: Vec<_> = (0..9).filter(|cell| cells[*cell] == player).collect();
        for (i, &a) in own.iter().enumerate() {
            for (j, &b) in own.iter().enumerate().skip(i + 1) {
                traps.extend(own[j + 1..].iter().map(|&c| Trap::FalseLine([a, b, c])));
            }
        }
    }
    traps
}

/// Only what no game shows, so that the other groups lack nothing that they could hold.
fn traps_beyond_play(cells: &Cells, spaced: bool) -> Vec<Trap> {
    let (answer, full) = (rule(cells), count(cells, b' ') == 0);
    let (player, mut traps) = (answer as u8, Vec::new());
    match (&lines_of(cells, b'X')[..], &lines_of(cells, b'O')[..]) {
        (&[x], &[o]) => traps.extend([
            Trap::TwoWinners { x, o },
            Trap::TwoWinnersShape { full, spaced },
        ]),
        ([], [line]) if full => traps.push(Trap::FullBoardWin {
            player,
            direction: line / 3,
            spaced,
        }),
        ([], [_, _]) => traps.push(Trap::DoubleWin {
            player,
            spaced: false,
        }),
        _ => {}
    }
    for (player, other) in [(b'X', b'O'), (b'O', b'X')] {
        if count(cells, other) == 0 && [3, 9].contains(&count(cells, player)) {
            traps.push(Trap::OnePlayerOnly { player, answer });
        }
    }
    traps
}

/// Greedy set cover. A board's worth only falls, so it is counted again only when it leads.
fn cover(
    boards: impl Iterator<Item = Cells>,
    traps: fn(&Cells, bool) -> Vec<Trap>,
) -> Vec<(Cells, bool)> {
    let mut queue: BinaryHeap<_> = boards
        .flat_map(|cells| {
            [false, true].map(|spaced| (usize::MAX, count(&cells, b' '), Reverse((cells, spaced))))
        })
        .collect();
    let (mut covered, mut chosen) = (HashSet::new(), Vec::new());
    // A board holds at most one of the heavy traps, so those decide how many boards it takes.
    let weight = |trap: &Trap| match trap {
        Trap::SoleWin { .. }
        | Trap::LoneBlank { .. }
        | Trap::Tie { .. }
        | Trap::TwoWinners { .. } => 100,
        Trap::BlankLine {
            beside: Some(_), ..
        }
        | Trap::FullBoardWin { .. } => 20,
        _ => 1,
    };
    while let Some((claimed, blanks, Reverse((cells, spaced)))) = queue.pop() {
        let traps = traps(&cells, spaced);
        match traps
            .iter()
            .filter(|trap| !covered.contains(*trap))
            .map(weight)
            .sum()
        {
            0 => {}
            worth if worth < claimed => queue.push((worth, blanks, Reverse((cells, spaced)))),
            _ => {
                covered.extend(traps);
                chosen.push((cells, spaced));
            }
        }
    }
    chosen.sort_by_key(|(cells, _)| Reverse(count(cells, b' ')));
    chosen
}

fn title(cells: &Cells) -> String {
    let names = [
        "row-1",
        "row-2",
        "row-3",
        "column-1",
        "column-2",
        "column-3",
        "diagonal",
        "antidiagonal",
    ];
    match (
        rule(cells),
        &[lines_of(cells, b'X'), lines_of(cells, b'O')].concat()[..],
    ) {
        ('I', _) if count(cells, b' ') == 9 => "empty".into(),
        ('I', _) => "unfinished".into(),
        ('E', []) => "tie".into(),
        ('E', _) => "two-winners".into(),
        (player, [line]) => format!("{}-{}", player.to_ascii_lowercase(), names[*line]),
        (player, _) => format!("{}-many-lines", player.to_ascii_lowercase()),
    }
}

#[test]
fn the_stored_cases_are_the_designed_ones() {
    let (x_opens, o_opens) = (reachable(b'X'), reachable(b'O'));
    assert_eq!(x_opens.len(), 5478);
    let played = cover(x_opens.iter().copied(), traps_of_play);
    let never = every_board().filter(|cells| !x_opens.contains(cells) && !o_opens.contains(cells));
    let (spaced, compact) = played.into_iter().partition(|(_, spaced)| *spaced);

    let case = |name, cells: &Cells, spaced| Designed {
        name,
        input: written(cells, spaced).into_bytes(),
        answer: format!("{}\n", rule(cells)),
    };
    let mut cases: Vec<_> = (1..)
        .zip(SAMPLES)
        .map(|(n, cells)| case(format!("sample/{n}"), cells, false))
        .collect();
    for (group, boards) in [
        ("compact", compact),
        ("spaced", spaced),
        ("impossible", cover(never, traps_beyond_play)),
    ] {
        for (number, (cells, spaced)) in (1..).zip(boards) {
            cases.push(case(
                format!("{group}/{number:02}-{}", title(&cells)),
                &cells,
                spaced,
            ));
        }
    }
    assert_stored(&Velha, &cases);
}
