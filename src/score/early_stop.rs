//! Which cases `verify` can leave out, once an example solution has timed out as it should.

use crate::base::model::{
    Accept, CaseResult, Group, Requirement, Rule, Run, Scope, Setup, Verdict, is_within,
};

/// The rules of one example solution, ready to say what a timeout settles.
pub struct EarlyStop<'a> {
    rules: Vec<(Scope, &'a Requirement)>,
    scoring: Option<&'a Group>,
}

impl<'a> EarlyStop<'a> {
    /// It is `None` if the run judges every case.
    pub fn of(rules: &'a [Rule], setup: &'a Setup) -> Option<Self> {
        let with_scope = |rule: &'a Rule| (rule.cases(), &rule.requirement);
        setup.stops_when_settled.then(|| Self {
            rules: rules.iter().map(with_scope).collect(),
            scoring: setup.points(),
        })
    }

    /// Whether a result is one that may make later cases needless. A timeout that ended when it
    /// was given more time is not: a later case may be the one that is slow enough.
    pub fn is_timeout(result: &CaseResult) -> bool {
        result.verdict == Verdict::Tle && result.beyond_margin != Some(false)
    }

    /// Whether, after a timeout on `slow`, no rule needs to know if the case `later` is too slow.
    pub fn settles(&self, slow: &str, later: &str) -> bool {
        let names_timeout = |verdicts: &[Verdict]| verdicts.contains(&Verdict::Tle);
        self.rules
            .iter()
            .all(|(scope, requirement)| match requirement {
                Requirement::Score(..) | Requirement::Partial => self.settles_score(slow, later),
                _ if !scope.holds(later) => true,
                Requirement::Verdict(_) | Requirement::OneOf(_) => {
                    names_timeout(requirement.final_verdicts())
                }
                Requirement::Permitted(verdicts) => names_timeout(verdicts),
                Requirement::Required(verdicts) => names_timeout(verdicts) && scope.holds(slow),
                Requirement::Margin { .. } => scope.holds(slow),
                Requirement::NotPartlyRight => true,
                Requirement::PartlyRight | Requirement::Message(_) => false,
            })
    }

    /// Whether a failure on `slow` leaves the case `later` with no bearing on any group's score.
    fn settles_score(&self, slow: &str, later: &str) -> bool {
        let Some(root) = self.scoring else {
            return false;
        };
        let group = root.innermost(slow);
        let mut required = root.all_groups().flat_map(|other| &other.requires);
        group.accept == Accept::All
            && group.name == root.innermost(later).name
            && !required.any(|name| is_within(later, name) && !is_within(slow, name))
    }

    /// Whether some rule could be broken by a result of this case alone.
    pub fn restricts(&self, case: &str) -> bool {
        let mut rules = self.rules.iter();
        rules.any(|(scope, requirement)| {
            matches!(
                requirement,
                Requirement::Permitted(_) | Requirement::NotPartlyRight
            ) && scope.holds(case)
        })
    }

    /// Whether a result is one that the author must hear of, even after the stop.
    pub fn is_unwanted(&self, result: &CaseResult) -> bool {
        let mut rules = self.rules.iter();
        let breaks_a_rule = rules
            .any(|(scope, requirement)| requirement.forbids(result) && scope.holds(&result.name));
        result.verdict != Verdict::Skip && (breaks_a_rule || result.verdict == Verdict::Je)
    }
}

/// Whether an example with these rules is meant to time out on some case, or may do so.
pub fn may_time_out(rules: &[Rule]) -> bool {
    let may = |rule: &Rule| match &rule.requirement {
        Requirement::Required(verdicts) | Requirement::Permitted(verdicts) => {
            verdicts.contains(&Verdict::Tle)
        }
        Requirement::Score(..) | Requirement::Partial => true,
        other => other.final_verdicts().contains(&Verdict::Tle),
    };
    rules.iter().any(may) && !rules.iter().any(Rule::demands_acceptance)
}

/// Turns the cases that a timeout made needless into `SKIP`, even those that had already started.
pub fn skip_settled_cases(run: &mut Run) {
    let Some(early_stop) = EarlyStop::of(&run.rules, &run.setup) else {
        return;
    };
    let mut timeouts: Vec<String> = Vec::new();
    for case in &mut run.cases {
        let is_needless = timeouts
            .iter()
            .any(|slow| early_stop.settles(slow, &case.name));
        if is_needless && !early_stop.is_unwanted(case) {
            *case = CaseResult::new(&case.name, Verdict::Skip);
        } else if EarlyStop::is_timeout(case) {
            timeouts.push(case.name.clone());
        }
    }
}

/// Whether the cases that were left out as needless could have changed a score.
pub fn leaves_score_open(run: &Run) -> bool {
    let Some(early_stop) = EarlyStop::of(&run.rules, &run.setup) else {
        return false;
    };
    let with_verdict = |verdict| run.cases.iter().filter(move |case| case.verdict == verdict);
    let timeouts: Vec<_> = with_verdict(Verdict::Tle).collect();
    with_verdict(Verdict::Skip).any(|skipped| {
        let is_lost = |slow: &&CaseResult| early_stop.settles_score(&slow.name, &skipped.name);
        !timeouts.iter().any(is_lost)
    })
}
