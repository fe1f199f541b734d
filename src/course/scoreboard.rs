//! The standings of an exam or a contest.

use chrono::NaiveDateTime;
use serde::Serialize;

use super::attempts::{Attempt, Attempts};
use crate::base::model::{Gradebook, Verdict};

/// What each rejected attempt adds to the time of a problem that is then solved.
const PENALTY_MINUTES: i64 = 20;

#[derive(Serialize)]
pub struct Standing {
    /// Those who tie share it.
    pub rank: usize,
    pub student: String,
    /// The total of the marks, or the number of problems solved.
    pub total: f64,
    pub minutes: i64,
    pub cells: Vec<Cell>,
}

#[derive(Default, Serialize)]
pub struct Cell {
    pub mark: Option<f64>,
    /// The minute in which it was solved.
    pub minute: Option<i64>,
    /// The attempts that count, up to the first that was accepted.
    pub tries: usize,
    /// The attempts after those whose verdict is not known, or not shown.
    pub pending: usize,
}

/// Ranks by the marks of a gradebook, which is of the same attempts.
pub fn by_points(attempts: &Attempts, gradebook: &Gradebook) -> Vec<Standing> {
    let problems = Vec::from_iter(gradebook.problems.iter().map(|it| it.name.as_str()));
    let mut standings = rows(attempts, &problems, |own| Cell {
        tries: own.iter().filter(|it| it.outcome.is_some()).count(),
        pending: own.iter().filter(|it| it.outcome.is_none()).count(),
        ..Cell::default()
    });
    let weights: f64 = gradebook.problems.iter().map(|it| it.weight).sum();
    for marks in &gradebook.students {
        let Some(standing) = standings.iter_mut().find(|it| it.student == marks.student) else {
            continue;
        };
        // A mark that is left to the teacher adds nothing for now.
        let known = marks
            .marks
            .iter()
            .zip(&gradebook.problems)
            .filter_map(|(mark, it)| Some((*mark)? * it.weight));
        standing.total = marks.total.unwrap_or_else(|| known.sum::<f64>() / weights);
        for (cell, mark) in standing.cells.iter_mut().zip(&marks.marks) {
            cell.mark = mark.filter(|_| cell.tries > 0);
        }
    }
    ranked(standings)
}

/// Ranks by the problems solved, and then by the minutes that they took. A program that does not
/// compile, or could not be judged, costs nothing.
pub fn by_icpc_rules(
    attempts: &Attempts,
    problems: &[&str],
    opens: NaiveDateTime,
) -> Vec<Standing> {
    let mut standings = rows(attempts, problems, |own| {
        let mut cell = Cell::default();
        for attempt in own {
            match attempt.outcome.map(|it| it.verdict) {
                None | Some(Verdict::Je) => cell.pending += 1,
                Some(Verdict::Ce) => {}
                Some(Verdict::Ac) => {
                    cell.tries += 1;
                    cell.minute = Some((attempt.sent - opens).num_minutes().max(0));
                    break;
                }
                Some(_) => cell.tries += 1,
            }
        }
        cell
    });
    for standing in &mut standings {
        for (minute, tries) in standing
            .cells
            .iter()
            .filter_map(|it| Some((it.minute?, it.tries as i64)))
        {
            standing.total += 1.0;
            standing.minutes += minute + PENALTY_MINUTES * (tries - 1);
        }
    }
    ranked(standings)
}

fn rows(
    attempts: &Attempts,
    problems: &[&str],
    cell: impl Fn(&[&Attempt]) -> Cell,
) -> Vec<Standing> {
    let groups = attempts.grouped();
    let rows = attempts.students.iter().map(|student| {
        let own = |problem| {
            groups
                .get(&(student.id, problem))
                .map_or(&[][..], |own| own)
        };
        Standing {
            rank: 0,
            student: student.name.clone(),
            total: 0.0,
            minutes: 0,
            cells: problems.iter().map(|problem| cell(own(*problem))).collect(),
        }
    });
    rows.collect()
}

/// A tie goes to whoever solved their last problem first.
fn ranked(mut standings: Vec<Standing>) -> Vec<Standing> {
    let order = |a: &Standing, b: &Standing| {
        let time = |it: &Standing| {
            (
                it.minutes,
                it.cells.iter().filter_map(|cell| cell.minute).max(),
            )
        };
        b.total.total_cmp(&a.total).then(time(a).cmp(&time(b)))
    };
    standings.sort_by(|a, b| order(a, b).then(a.student.cmp(&b.student)));
    let mut rank = 1;
    for tied in standings.chunk_by_mut(|a, b| order(a, b).is_eq()) {
        tied.iter_mut().for_each(|it| it.rank = rank);
        rank += tied.len();
    }
    standings
}
