//! Whether an example solution got what its package expects of it.

use std::collections::HashMap;

use super::groups::Grade;
use crate::base::model::{CaseResult, Requirement, Rule, Run, Scope, Verdict, seconds};
use crate::base::{Locale, Text, number, say};

/// Scores that differ by no more than this are equal.
const SCORE_TOLERANCE: f64 = 1e-6;

/// How a run stands with one rule.
enum Compliance {
    Met,
    /// The rule is only advice, and the run goes against it.
    Warned(Text),
    Broken(Text),
    /// It depends on cases that were not judged.
    Open,
}

/// Sets `as_expected`, with a note for each rule that the run goes against. With cases left out, a
/// run may be neither as expected nor unexpected.
pub fn hold_to_rules(run: &mut Run, grades: &HashMap<String, Grade>) {
    let compliances = compliances(run, grades);
    let has = |wanted: fn(&Compliance) -> bool| compliances.iter().any(wanted);
    run.as_expected = if has(|compliance| matches!(compliance, Compliance::Broken(_))) {
        Some(false)
    } else if has(|compliance| matches!(compliance, Compliance::Open)) {
        None
    } else {
        Some(true)
    };
    run.notes.clear();
    for compliance in compliances {
        if let Compliance::Warned(note) | Compliance::Broken(note) = compliance {
            run.notes.push(note);
        }
    }
}

fn compliances(run: &Run, grades: &HashMap<String, Grade>) -> Vec<Compliance> {
    if matches!(run.verdict, Verdict::Ce | Verdict::Je) {
        let allows_it = |rule: &Rule| rule.requirement.final_verdicts().contains(&run.verdict);
        if run.rules.iter().any(allows_it) {
            return Vec::new();
        }
        let expected = run.expected.as_deref().unwrap_or_default();
        return vec![Compliance::Broken(say::got_instead(run.verdict, expected))];
    }
    let is_judged = |case: &&CaseResult| case.verdict != Verdict::Skip;
    let is_whole = run.complete
        && (run.setup.stops_when_settled || run.cases.iter().all(|case| is_judged(&case)));
    let compliance = |rule: &Rule| {
        let scope = rule.cases();
        let judged = run.cases.iter().filter(is_judged);
        let check = RuleCheck {
            run,
            grades,
            cases: judged.filter(|case| scope.holds(&case.name)).collect(),
            is_whole,
            scope,
        };
        check.compliance(&rule.requirement)
    };
    run.rules.iter().map(compliance).collect()
}

/// What one rule is checked against.
struct RuleCheck<'a> {
    run: &'a Run,
    grades: &'a HashMap<String, Grade>,
    scope: Scope,
    /// The judged cases in the rule's scope.
    cases: Vec<&'a CaseResult>,
    /// Whether every case of the problem was judged, but for those that a timeout made needless.
    is_whole: bool,
}

impl RuleCheck<'_> {
    fn compliance(&self, requirement: &Requirement) -> Compliance {
        match requirement {
            Requirement::Verdict(_) | Requirement::OneOf(_) => {
                self.final_verdict(requirement.final_verdicts())
            }
            Requirement::Permitted(verdicts) => self.no_case(requirement, |case| {
                say::not_permitted(&case.name, case.verdict, listed(verdicts, ", "))
            }),
            Requirement::Required(verdicts) => self.some_case(
                |case| verdicts.contains(&case.counted_as()),
                say::none_got(listed(verdicts, ", ")),
            ),
            Requirement::PartlyRight => {
                self.some_case(|case| case.credit.is_some(), say::none_partly_right())
            }
            Requirement::NotPartlyRight => {
                self.no_case(requirement, |case| say::only_partly_right(&case.name))
            }
            Requirement::Message(words) => self.some_case(
                |case| message_holds(case, words),
                say::no_such_message(words),
            ),
            Requirement::Margin { factor, is_binding } => match self.margin(*factor) {
                Compliance::Broken(note) if !is_binding => Compliance::Warned(note),
                compliance => compliance,
            },
            Requirement::Score(..) | Requirement::Partial if !self.is_whole => Compliance::Open,
            Requirement::Score(low, high) => self.score(*low, *high),
            Requirement::Partial => self.partial(),
        }
    }

    /// The first failure gives a run its verdict, and may lie among the cases that were left out.
    fn final_verdict(&self, allowed: &[Verdict]) -> Compliance {
        let verdict = self.run.verdict;
        let allows_a_failing_case = allowed
            .iter()
            .any(|verdict| verdict.is_failure() && *verdict != Verdict::Ce);
        let is_settled = self.run.complete || (verdict.is_failure() && !allows_a_failing_case);
        if !is_settled {
            Compliance::Open
        } else if allowed.contains(&verdict) {
            Compliance::Met
        } else {
            Compliance::Broken(say::got_instead(verdict, listed(allowed, "/")))
        }
    }

    fn no_case(&self, requirement: &Requirement, note: impl Fn(&CaseResult) -> Text) -> Compliance {
        match self.cases.iter().find(|case| requirement.forbids(case)) {
            Some(case) => Compliance::Broken(note(case)),
            None if self.is_whole => Compliance::Met,
            None => Compliance::Open,
        }
    }

    fn some_case(&self, is_wanted: impl Fn(&CaseResult) -> bool, otherwise: Text) -> Compliance {
        if self.cases.iter().any(|case| is_wanted(case)) {
            Compliance::Met
        } else if self.is_whole {
            Compliance::Broken(otherwise)
        } else {
            Compliance::Open
        }
    }

    fn margin(&self, factor: f64) -> Compliance {
        let too_slow = || {
            let cases = self.cases.iter();
            cases.filter(|case| case.verdict == Verdict::Tle)
        };
        if too_slow().any(|case| case.beyond_margin == Some(true)) {
            return Compliance::Met;
        }
        if !self.is_whole || too_slow().any(|case| case.beyond_margin.is_none()) {
            return Compliance::Open;
        }
        // With no case too slow at all, the rule that requires one says so.
        let Some(slowest) = too_slow().max_by_key(|case| case.cpu) else {
            return Compliance::Met;
        };
        Compliance::Broken(say::within_margin(
            number(self.run.setup.time.as_secs_f64() * factor),
            number(factor),
            &slowest.name,
            seconds(slowest.cpu),
        ))
    }

    fn score(&self, low: f64, high: f64) -> Compliance {
        let allowed = low - SCORE_TOLERANCE..=high + SCORE_TOLERANCE;
        let grades = self.grades.iter();
        let in_scope = grades.filter(|(name, _)| self.scope.is_group(name));
        let mut scores: Vec<_> = in_scope.map(|(_, grade)| grade.score).collect();
        // With no scoring groups, the run's own score is the only one.
        if self.grades.is_empty() && self.scope.is_group("") {
            scores.extend(self.run.score);
        }
        let outside = scores.into_iter().filter(|score| !allowed.contains(score));
        match outside.reduce(f64::min) {
            Some(score) if low == high => {
                Compliance::Broken(say::score_differs(number(score), number(low)))
            }
            Some(score) => {
                Compliance::Broken(say::score_outside(number(score), number(low), number(high)))
            }
            None => Compliance::Met,
        }
    }

    fn partial(&self) -> Compliance {
        let is_accepted = self.grades.get("").is_none_or(|grade| grade.accepted);
        let scores = self.run.score.zip(self.run.max_score);
        let is_best = scores.is_some_and(|(score, max)| score >= max - SCORE_TOLERANCE);
        if is_accepted && !is_best {
            Compliance::Met
        } else {
            Compliance::Broken(say::not_partial())
        }
    }
}

fn message_holds(case: &CaseResult, words: &str) -> bool {
    let message = case.message.0.as_ref();
    message.is_some_and(|text| text.get(Locale::En).contains(words))
}

fn listed(verdicts: &[Verdict], separator: &str) -> String {
    let codes: Vec<_> = verdicts.iter().map(Verdict::to_string).collect();
    codes.join(separator)
}
