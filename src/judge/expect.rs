//! Whether an example solution got what its package expects of it.

use std::collections::HashMap;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use super::score::Grade;
use crate::model::{CaseResult, Requirement, Rule, Run, Verdict};
use crate::words::{Locale, Text, number, say};

/// Scores that differ by no more than this are equal.
const SCORE_TOLERANCE: f64 = 1e-6;

/// A sentence for each rule that the run breaks. With cases left out, only what the judged ones
/// disprove counts.
pub fn unmet(run: &Run, grades: &HashMap<String, Grade>) -> Vec<Text> {
    let asks_for_it = |rule: &Rule| rule.requirement == Requirement::Verdict(run.verdict);
    if matches!(run.verdict, Verdict::Ce | Verdict::Je) && !run.rules.iter().any(asks_for_it) {
        let expected = run.expected.as_deref().unwrap_or_default();
        return vec![say::got_instead(run.verdict, expected)];
    }
    run.rules
        .iter()
        .filter_map(|rule| breach(run, rule, grades))
        .collect()
}

fn breach(run: &Run, rule: &Rule, grades: &HashMap<String, Grade>) -> Option<Text> {
    let scope = Scope::of(rule);
    let judged = run
        .cases
        .iter()
        .filter(|case| case.verdict != Verdict::Skip);
    let mut cases = judged.filter(|case| scope.holds_case(&case.name));
    match &rule.requirement {
        Requirement::Permitted(verdicts) => {
            let case = cases.find(|case| !verdicts.contains(&case.verdict))?;
            Some(say::not_permitted(
                &case.name,
                case.verdict,
                listed(verdicts),
            ))
        }
        Requirement::Verdict(verdict) => {
            let is_settled = run.complete || (*verdict == Verdict::Ac && run.verdict.is_failure());
            (is_settled && run.verdict != *verdict).then(|| say::got_instead(run.verdict, verdict))
        }
        // The remaining requirements can be disproved only by all the cases together.
        _ if !run.complete || run.setup.fail_fast => None,
        Requirement::Required(verdicts) => {
            let is_met = cases.any(|case| verdicts.contains(&case.verdict));
            (!is_met).then(|| say::none_got(listed(verdicts)))
        }
        Requirement::Message(words) => {
            let is_met = cases.any(|case| message_holds(case, words));
            (!is_met).then(|| say::no_such_message(words))
        }
        Requirement::Score(low, high) => {
            let allowed = low - SCORE_TOLERANCE..=high + SCORE_TOLERANCE;
            let in_scope = grades.iter().filter(|(name, _)| scope.is_group(name));
            let scores = in_scope.map(|(_, grade)| grade.score);
            let outside = scores
                .filter(|score| !allowed.contains(score))
                .reduce(f64::min)?;
            Some(say::score_outside(
                number(outside),
                number(*low),
                number(*high),
            ))
        }
        Requirement::Partial => {
            let is_accepted = grades.get("").is_some_and(|grade| grade.accepted);
            let is_best = run
                .score
                .zip(run.max_score)
                .is_some_and(|(score, max)| score >= max - SCORE_TOLERANCE);
            (!is_accepted || is_best).then(say::not_partial)
        }
    }
}

/// The cases or groups that a rule is about. With no glob it is about the whole problem.
struct Scope(Option<GlobMatcher>);

impl Scope {
    fn of(rule: &Rule) -> Self {
        let build = |pattern| {
            GlobBuilder::new(pattern)
                .literal_separator(true)
                .build()
                .ok()
        };
        let glob = rule.scope.as_deref().and_then(build);
        Self(glob.map(|glob| glob.compile_matcher()))
    }

    fn holds_case(&self, name: &str) -> bool {
        let mut paths = Path::new(name).ancestors();
        self.0
            .as_ref()
            .is_none_or(|glob| paths.any(|path| glob.is_match(path)))
    }

    fn is_group(&self, name: &str) -> bool {
        self.0
            .as_ref()
            .map_or(name.is_empty(), |glob| glob.is_match(name))
    }
}

fn message_holds(case: &CaseResult, words: &str) -> bool {
    let message = case.message.0.as_ref();
    message.is_some_and(|text| text.get(Locale::En).contains(words))
}

fn listed(verdicts: &[Verdict]) -> String {
    let codes: Vec<_> = verdicts.iter().map(Verdict::to_string).collect();
    codes.join(", ")
}
