use super::LINES;
use super::pupil::Pupil;
use super::pupil::Quirk::{self, *};
use crate::base::model::{Dialogue, Explanation, Problem};
use crate::problems::embedded;
use crate::problems::velha_game::VelhaGame;
use crate::problems::velha_game::script::{Script, Target};

/// Judges on the shipped cases whose names start with `prefix`.
fn judge(pupil: &mut Pupil, prefix: &str) -> Result<(), Explanation> {
    let mut cases =
        embedded::below("cases/velha-game").filter(|(name, _)| name.starts_with(prefix));
    cases.try_for_each(|(_, script)| VelhaGame.converse(script, pupil))
}

/// Each line that each player can complete, with the case that is about it.
fn lines() -> impl Iterator<Item = (u8, &'static str, String)> {
    let all = [b'X', b'O']
        .into_iter()
        .flat_map(|mark| LINES.map(|line| (mark, line)));
    all.filter(|(mark, line)| *mark == b'X' || !line.contains('5'))
        .map(|(mark, line)| {
            let player = char::from(mark.to_ascii_lowercase());
            (
                mark,
                line,
                format!(
                    "endings/{player}-{}-{}-{}",
                    &line[..1],
                    &line[1..2],
                    &line[2..]
                ),
            )
        })
}

fn times_caught(quirk: Quirk, case: &str, runs: u64) -> usize {
    (0..runs)
        .filter(|seed| judge(&mut Pupil::new(quirk, *seed), case).is_err())
        .count()
}

#[test]
fn the_cases_are_valid_and_ask_for_every_ending() {
    let scripts: Vec<_> = embedded::below("cases/velha-game")
        .map(|(_, script)| script)
        .collect();
    assert!(
        scripts
            .iter()
            .all(|script| VelhaGame.validate(script).is_ok())
    );
    for (name, target) in Target::all() {
        assert!(
            scripts
                .iter()
                .any(|script| Script::read(script).unwrap().target == target),
            "{name}"
        );
    }
}

#[test]
fn right_programs_pass_in_any_style() {
    let styles = [
        Plain,
        BoardPerRound,
        ClearsTheScreen,
        Latin1AndCrlf,
        Silent,
        ByteByByte,
        FixedSeed,
        FirstFreeSquare,
    ];
    for (seed, style) in (0..).zip(styles) {
        let mut pupil = Pupil::new(style, seed);
        judge(&mut pupil, "").unwrap_or_else(|fault| panic!("{style:?}: {fault:?}"));
        assert!(pupil.games < 200, "{style:?} took {} games", pupil.games);
    }
}

#[test]
fn any_missed_line_is_caught_in_99_runs_of_100() {
    for (mark, line, case) in lines() {
        assert!(times_caught(Misses(mark, line), &case, 100) >= 99, "{case}");
    }
}

#[test]
fn a_fixed_seed_does_not_hide_the_missed_diagonal() {
    assert!(times_caught(FixedSeedMisses(b'X', "357"), "endings/x-3-5-7", 20) >= 19);
}

#[test]
fn each_broken_rule_is_named() {
    for (quirk, cases, words) in [
        (OpensInCorner, "sample", "must open in the centre"),
        (
            AsksName,
            "sample",
            "waits for input before it has printed a board",
        ),
        (
            Prints("+-------+-", "+------+-"),
            "sample",
            "line 1 should look like \"+-------+-------+-------+\"",
        ),
        (
            Prints("X", "x"),
            "sample",
            "line 7 should look like \"|   4   |   X   |   6   |\", but is \"|   4   |   x",
        ),
        (Prints("O", "0"), "sample", "not in the course's format"),
        (
            IgnoresMoves,
            "sample",
            "waits for input again without showing a board",
        ),
        (CountsFromZero, "sample", "does not show an O there"),
        (NeverReplies, "sample", "without showing a move of X"),
        (RepliesTwice, "sample", "exactly one X"),
        (RepliesOnO, "endings", "its mark changed"),
        (StopsAfterOneRound, "sample", "the game is not over"),
        (
            HidesLastBoard,
            "endings/o",
            "the board with that move was not printed",
        ),
        (AsksToPlayAgain, "sample", "must exit after one game"),
        (
            Misses(b'O', "147"),
            "endings/o-1-4-7",
            "O has completed the line 1-4-7, so the game is over",
        ),
        (
            Prints("Tie!", "I won!"),
            "endings/tie",
            "nobody has a line, but the program announced the computer's win",
        ),
        (
            Prints("I won!", "I won! Tie!"),
            "endings/x",
            "announced a tie",
        ),
        (
            Prints("Tie!", "Game over"),
            "endings/tie",
            "without announcing the result",
        ),
        (
            Overwrites(b'X'),
            "bad-moves/taken-by-x",
            "`5` is a square taken by X, but the board changed",
        ),
        (
            Overwrites(b'O'),
            "bad-moves/taken-by-o",
            "is a square taken by O, but the board changed",
        ),
        (
            QuitsOnBadMove,
            "bad-moves/ten",
            "`10` is outside 1 to 9, and the program ended",
        ),
        (
            CrashesOnLetters,
            "bad-moves",
            "It happened after `abc` was typed.",
        ),
    ] {
        let fault = judge(&mut Pupil::new(quirk, 1), cases).expect_err(words);
        assert!(
            fault.sentence.to_string().contains(words),
            "{quirk:?}: {}",
            fault.sentence
        );
    }
}

#[test]
fn a_failure_shows_the_moves_and_the_last_board() {
    let fault = judge(&mut Pupil::new(Misses(b'X', "357"), 1), "endings/x-3-5-7").unwrap_err();
    insta::assert_snapshot!(
        "missed_diagonal",
        format!("{0}\n{0:#}\n{1}", fault.sentence, fault.picture)
    );
}
