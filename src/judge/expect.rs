//! Whether an example solution got what its package expects of it.

use std::collections::HashMap;

use super::score::Grade;
use crate::model::{CaseResult, Requirement, Rule, Run, Verdict};
use crate::words::{Locale, Text, number, say};

/// A sentence for each rule that the run breaks. With cases left out, only what the judged ones
/// disprove counts.
pub fn unmet(run: &Run, grades: &HashMap<String, Grade>) -> Vec<Text> {
    let as_ruled = |rule: &Rule| rule.requirement == Requirement::Verdict(run.verdict);
    if matches!(run.verdict, Verdict::Ce | Verdict::Je) && !run.rules.iter().any(as_ruled) {
        return vec![say::got_instead(
            run.verdict,
            run.expected.as_deref().unwrap_or_default(),
        )];
    }
    run.rules
        .iter()
        .filter_map(|rule| broken(run, rule, grades))
        .collect()
}

fn broken(run: &Run, rule: &Rule, grades: &HashMap<String, Grade>) -> Option<Text> {
    let glob = rule.scope.as_deref().and_then(|scope| {
        globset::GlobBuilder::new(scope)
            .literal_separator(true)
            .build()
            .ok()
    });
    let glob = glob.map(|glob| glob.compile_matcher());
    let in_scope = |case: &&CaseResult| {
        let mut folders = std::path::Path::new(&case.name).ancestors();
        case.verdict != Verdict::Skip
            && glob
                .as_ref()
                .is_none_or(|glob| folders.any(|path| glob.is_match(path)))
    };
    let mut cases = run.cases.iter().filter(in_scope);
    let list = |verdicts: &[Verdict]| {
        verdicts
            .iter()
            .map(Verdict::to_string)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let whole = run.complete && !run.setup.fail_fast;
    match &rule.requirement {
        Requirement::Permitted(verdicts) => {
            let case = cases.find(|case| !verdicts.contains(&case.verdict))?;
            Some(say::not_permitted(&case.name, case.verdict, list(verdicts)))
        }
        Requirement::Verdict(verdict) => {
            let decided = run.complete || (*verdict == Verdict::Ac && run.verdict.is_failure());
            (decided && run.verdict != *verdict).then(|| say::got_instead(run.verdict, verdict))
        }
        _ if !whole => None,
        Requirement::Required(verdicts) => (!cases.any(|case| verdicts.contains(&case.verdict)))
            .then(|| say::none_got(list(verdicts))),
        Requirement::Message(words) => {
            let holds = |case: &CaseResult| {
                case.message
                    .0
                    .as_ref()
                    .is_some_and(|text| text.get(Locale::En).contains(words))
            };
            (!cases.any(holds)).then(|| say::no_such_message(words))
        }
        Requirement::Score(low, high) => {
            let in_scope = |name: &str| {
                glob.as_ref()
                    .map_or(name.is_empty(), |glob| glob.is_match(name))
            };
            let scores = grades
                .iter()
                .filter(|(name, _)| in_scope(name))
                .map(|(_, grade)| grade.score);
            let outside = scores
                .filter(|score| !(low - 1e-6..=high + 1e-6).contains(score))
                .reduce(f64::min)?;
            Some(say::score_outside(
                number(outside),
                number(*low),
                number(*high),
            ))
        }
        Requirement::Partial => {
            let accepted = grades.get("").is_some_and(|grade| grade.accepted);
            let best = run
                .score
                .zip(run.max_score)
                .is_some_and(|(score, max)| score >= max - 1e-6);
            (!accepted || best).then(say::not_partial)
        }
    }
}
