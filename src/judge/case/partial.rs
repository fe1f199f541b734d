//! Outputs that a checker finds only partly right.

use crate::base::model::{CaseResult, Cause, Group, Ruling, Verdict};
use crate::base::{Text, number, say};

/// Whether a ruling fails a case outright.
pub fn earns_nothing(ruling: Ruling) -> bool {
    let given = ruling.multiplier.or(ruling.score).unwrap_or(0.0);
    ruling.verdict != Verdict::Ac && (ruling.verdict != Verdict::Wa || given <= 0.0)
}

/// Applies a ruling that is not `AC`. The case earns the share of its worth that the ruling gives
/// it, and is accepted after all if that is the whole.
pub fn reject(
    ruling: Ruling,
    message: Option<Text>,
    scoring: Option<&Group>,
    result: &mut CaseResult,
) {
    let words = message.clone().unwrap_or_else(say::checker_silent);
    let share = match (ruling.verdict, ruling.multiplier, ruling.score) {
        (Verdict::Wa, Some(share), _) => share,
        (Verdict::Wa, None, Some(points)) => share_of(
            points,
            scoring.and_then(|root| root.worth_of(&result.name, result.points)),
        ),
        _ => 0.0,
    };
    if share >= 1.0 {
        result.message.0 = message;
    } else if share > 0.0 {
        result.fail(
            Verdict::Wa,
            Cause::PartlyRight,
            say::partly_right(number(100.0 * share)).then(words),
        );
        result.credit = Some(share);
    } else {
        result.fail(ruling.verdict, Cause::Checker, words);
    }
}

/// Where a case has no points, a checker gives a share up to 1, or else a percentage.
fn share_of(points: f64, worth: Option<f64>) -> f64 {
    match worth {
        Some(worth) => points / worth,
        None if points <= 1.0 => points,
        None => points / 100.0,
    }
}
