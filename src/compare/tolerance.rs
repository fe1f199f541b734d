//! Numbers that are near enough.

use crate::base::model::Comparison;

pub fn has_tolerance(comparison: Comparison) -> bool {
    comparison.absolute.is_some() || comparison.relative.is_some()
}

pub fn without_tolerance(comparison: Comparison) -> Comparison {
    Comparison {
        absolute: None,
        relative: None,
        ..comparison
    }
}

pub fn is_within_tolerance(got: f64, expected: f64, comparison: Comparison) -> bool {
    // A difference of exactly the tolerance, written in decimal, may round to just above it.
    let slack = f64::EPSILON * got.abs().max(expected.abs());
    let within = |allowed: f64| (got - expected).abs() <= allowed + slack.min(allowed);
    let relative = comparison.relative.map(|share| share * expected.abs());
    comparison.absolute.is_some_and(within) || relative.is_some_and(within)
}
