//! The design of `cases/velha`: few boards that together expose every listed kind of mistake.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::Velha;
use super::layout::Layout;
use super::tests::{Cells, TRIPLES, every_board, rule, written};
use crate::problems::stored::{GeneratedCase, assert_stored};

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
        layout: Layout,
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
        layout: Layout,
    },
    WinInFewestMoves {
        player: u8,
    },
    DoubleWin {
        player: u8,
        layout: Layout,
    },
    TwoWinners {
        x: usize,
        o: usize,
    },
    TwoWinnersShape {
        full: bool,
        layout: Layout,
    },
    OnePlayerOnly {
        player: u8,
        answer: char,
    },
    Tie {
        layout: Layout,
    },
    Empty {
        layout: Layout,
    },
    Misread {
        way: usize,
        answer: char,
        layout: Layout,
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

/// Returns the boards of all games that `first` opens.
fn reachable(first: u8) -> HashSet<Cells> {
    let mut seen = HashSet::new();
    let mut pending = vec![([b' '; 9], first)];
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

/// Returns the boards that common wrong ways of reading make of `text`.
fn misreadings(text: &str) -> [Cells; 9] {
    let layout_if = |looks_spaced| {
        if looks_spaced {
            Layout::Spaced
        } else {
            Layout::Compact
        }
    };
    let pick =
        |row: &str, layout: Layout| -> Vec<u8> { row.bytes().step_by(layout.step()).collect() };
    let by_length = |row: &str| pick(row, layout_if(row.len() > 3));
    let rows = |read: &dyn Fn(&str) -> Vec<u8>| {
        let rows: Vec<_> = text.lines().map(read).collect();
        std::array::from_fn(|cell| {
            rows.get(cell / 3)
                .and_then(|row| row.get(cell % 3))
                .map_or(b' ', |c| *c)
        })
    };
    let marks: Vec<_> = text.bytes().filter(u8::is_ascii_uppercase).collect();
    let first_row = text.lines().next().unwrap().trim_end();
    [
        rows(&|row| pick(row.trim(), layout_if(text.len() > 12))),
        rows(&|row| by_length(row.trim())),
        rows(&|row| by_length(row.trim_end())),
        rows(&|row| row.replace(' ', "").into_bytes()),
        rows(&|row| pick(row, layout_if(first_row.len() > 3))),
        rows(&|row| pick(row, layout_if(row.split_whitespace().count() == 3))),
        rows(&|row| pick(row, layout_if(row.as_bytes()[1] == b' '))),
        rows(&|row| pick(row, layout_if(text.as_bytes()[1] == b' '))),
        std::array::from_fn(|cell| marks.get(cell).map_or(b' ', |mark| *mark)),
    ]
}

/// Returns the traps in a board that a real game can reach.
fn traps_of_play(cells: &Cells, layout: Layout) -> Vec<Trap> {
    let answer = rule(cells);
    let wins = lines_of(cells, answer as u8);
    let mut traps = outcome_traps(cells, &wins, layout);
    for (way, misread) in misreadings(&written(cells, layout)).iter().enumerate() {
        if rule(misread) != answer {
            traps.push(Trap::Misread {
                way,
                answer,
                layout,
            });
        }
    }
    for line in lines_of(cells, b' ') {
        traps.push(Trap::BlankLine {
            line,
            beside: wins.first().copied(),
        });
    }
    for player in [b'X', b'O'] {
        if wins.is_empty() {
            traps.extend(near_misses(cells, player));
        }
        if player != answer as u8 {
            traps.extend(false_lines(cells, player));
        }
    }
    traps
}

/// Returns the traps in how the game stands. `wins` holds the winner's lines.
fn outcome_traps(cells: &Cells, wins: &[usize], layout: Layout) -> Vec<Trap> {
    let player = rule(cells) as u8;
    let blanks: Vec<_> = (0..9).filter(|cell| cells[*cell] == b' ').collect();
    match (wins, &blanks[..]) {
        ([], []) => vec![Trap::Tie { layout }],
        ([], &[cell]) => vec![Trap::LoneBlank { cell }],
        ([], _) if blanks.len() == 9 => vec![Trap::Empty { layout }],
        ([], _) => Vec::new(),
        (&[line], _) => {
            let mut traps = vec![Trap::SoleWin {
                line,
                player,
                layout,
            }];
            if blanks.is_empty() {
                traps.push(Trap::FullBoardWin {
                    player,
                    direction: line / 3,
                    layout,
                });
            }
            if count(cells, player) == 3 {
                traps.push(Trap::WinInFewestMoves { player });
            }
            traps
        }
        _ => vec![Trap::DoubleWin { player, layout }],
    }
}

/// Returns a trap for each line in which `player` lacks exactly one cell.
fn near_misses(cells: &Cells, player: u8) -> Vec<Trap> {
    let mut traps = Vec::new();
    for (line, triple) in TRIPLES.iter().enumerate() {
        let missing: Vec<_> = triple
            .iter()
            .filter(|cell| cells[**cell] != player)
            .collect();
        if let [&cell] = missing[..] {
            traps.push(Trap::NearMiss {
                line,
                player,
                cell,
                holds: cells[cell],
            });
        }
    }
    traps
}

/// Returns a trap for every three cells of a player who has not won.
fn false_lines(cells: &Cells, player: u8) -> Vec<Trap> {
    let own: Vec<_> = (0..9).filter(|cell| cells[*cell] == player).collect();
    let mut traps = Vec::new();
    for (i, &a) in own.iter().enumerate() {
        for (j, &b) in own.iter().enumerate().skip(i + 1) {
            traps.extend(own[j + 1..].iter().map(|&c| Trap::FalseLine([a, b, c])));
        }
    }
    traps
}

/// Returns only the traps that no real game can show. The other groups cover all the rest.
fn traps_beyond_play(cells: &Cells, layout: Layout) -> Vec<Trap> {
    let answer = rule(cells);
    let full = count(cells, b' ') == 0;
    let player = answer as u8;
    let mut traps = Vec::new();
    match (&lines_of(cells, b'X')[..], &lines_of(cells, b'O')[..]) {
        (&[x], &[o]) => traps.extend([
            Trap::TwoWinners { x, o },
            Trap::TwoWinnersShape { full, layout },
        ]),
        ([], [line]) if full => traps.push(Trap::FullBoardWin {
            player,
            direction: line / 3,
            layout,
        }),
        ([], [_, _]) => traps.push(Trap::DoubleWin {
            player,
            layout: Layout::Compact,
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

/// A board holds at most one of the heavy traps, so those decide how many boards are needed.
fn weight(trap: &Trap) -> usize {
    match trap {
        Trap::SoleWin { .. }
        | Trap::LoneBlank { .. }
        | Trap::Tie { .. }
        | Trap::TwoWinners { .. } => 100,
        Trap::BlankLine {
            beside: Some(_), ..
        }
        | Trap::FullBoardWin { .. } => 20,
        _ => 1,
    }
}

/// Picks boards that together hold every trap, by greedy set cover. A board's worth can only
/// fall, so it is counted again only when the board reaches the front of the queue.
fn cover(
    boards: impl Iterator<Item = Cells>,
    traps: fn(&Cells, Layout) -> Vec<Trap>,
) -> Vec<(Cells, Layout)> {
    let mut queue: BinaryHeap<_> = boards
        .flat_map(|cells| {
            Layout::BOTH.map(|layout| (usize::MAX, count(&cells, b' '), Reverse((cells, layout))))
        })
        .collect();
    let mut covered = HashSet::new();
    let mut chosen = Vec::new();
    while let Some((last_worth, blanks, Reverse((cells, layout)))) = queue.pop() {
        let traps = traps(&cells, layout);
        let uncovered = traps.iter().filter(|trap| !covered.contains(*trap));
        match uncovered.map(weight).sum() {
            0 => {}
            worth if worth < last_worth => queue.push((worth, blanks, Reverse((cells, layout)))),
            _ => {
                covered.extend(traps);
                chosen.push((cells, layout));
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
    let x_opens = reachable(b'X');
    let o_opens = reachable(b'O');
    assert_eq!(x_opens.len(), 5478);
    let played = cover(x_opens.iter().copied(), traps_of_play);
    let never = every_board().filter(|cells| !x_opens.contains(cells) && !o_opens.contains(cells));
    let (spaced, compact) = played
        .into_iter()
        .partition(|(_, layout)| *layout == Layout::Spaced);

    let case = |name, cells: &Cells, layout| GeneratedCase {
        name,
        input: written(cells, layout).into_bytes(),
        answer: format!("{}\n", rule(cells)),
    };
    let mut cases: Vec<_> = (1..)
        .zip(SAMPLES)
        .map(|(n, cells)| case(format!("sample/{n}"), cells, Layout::Compact))
        .collect();
    for (group, boards) in [
        ("compact", compact),
        ("spaced", spaced),
        ("impossible", cover(never, traps_beyond_play)),
    ] {
        for (number, (cells, layout)) in (1..).zip(boards) {
            cases.push(case(
                format!("{group}/{number:02}-{}", title(&cells)),
                &cells,
                layout,
            ));
        }
    }
    assert_stored(&Velha, &cases);
}
