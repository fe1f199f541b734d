//! What a folder or an entry of `submissions.yaml` demands, and the rules that follow from it.

use serde::Deserialize;

use crate::base::model::{Requirement, Rule, Verdict};
use crate::package::kattis::Version;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Code {
    Ac,
    Wa,
    Tle,
    Rte,
}

/// The format has four verdicts, so each stands for several of juiz's.
fn verdicts(codes: &[Code]) -> Vec<Verdict> {
    let each = codes.iter().flat_map(|code| match code {
        Code::Ac => &[Verdict::Ac][..],
        Code::Wa => &[Verdict::Wa, Verdict::Pe, Verdict::Ole],
        Code::Tle => &[Verdict::Tle],
        Code::Rte => &[Verdict::Re, Verdict::Mle, Verdict::Ole],
    });
    let mut verdicts: Vec<_> = each.copied().collect();
    verdicts.sort();
    verdicts.dedup();
    verdicts
}

/// How a demand bears on the time limit, where that does not follow from its verdicts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    Unused,
    Lower,
    Upper,
}

/// What is said of the submissions that one glob matches.
#[derive(Clone, Default)]
pub struct Entry {
    pub language: Option<String>,
    pub entrypoint: Option<String>,
    pub own: Demand,
    pub by_group: Vec<Demand>,
}

impl Entry {
    pub fn demands(&self) -> Vec<Demand> {
        [std::slice::from_ref(&self.own), &self.by_group].concat()
    }
}

/// What a submission must get on some cases.
#[derive(Clone, Default)]
pub struct Demand {
    /// A glob of cases and groups; by default all.
    pub scope: Option<String>,
    pub permitted: Option<Vec<Code>>,
    pub required: Option<Vec<Code>>,
    pub score: Option<(f64, f64)>,
    pub message: Option<String>,
    pub timing: Option<Timing>,
}

impl Demand {
    /// Takes what it does not state from what a folder's name asks for.
    pub fn fill_from_folder(&mut self, folder: &str, version: Version) {
        use Code::{Ac, Rte, Tle, Wa};
        let (permitted, required): (&[_], &[_]) = match (folder, version) {
            ("accepted", _) => (&[Ac], &[]),
            ("wrong_answer", _) => (&[Ac, Wa], &[Wa]),
            ("time_limit_exceeded", Version::Legacy) => (&[Ac, Wa, Tle], &[Tle]),
            ("time_limit_exceeded", _) => (&[Ac, Tle], &[Tle]),
            ("run_time_error", Version::Legacy) => (&[], &[Rte]),
            ("run_time_error", _) => (&[Ac, Rte], &[Rte]),
            ("rejected", _) => (&[], &[Wa, Tle, Rte]),
            ("brute_force", _) => (&[Ac, Tle, Rte], &[Tle, Rte]),
            _ => (&[], &[]),
        };
        for (own, usual) in [
            (&mut self.permitted, permitted),
            (&mut self.required, required),
        ] {
            if own.is_none() && !usual.is_empty() {
                *own = Some(usual.to_vec());
            }
        }
        // The legacy format derives its limit from the accepted submissions alone.
        if version == Version::Legacy && folder == "wrong_answer" {
            self.timing.get_or_insert(Timing::Unused);
        }
    }

    /// A glob of its cases.
    pub fn glob(&self) -> String {
        self.scope.as_deref().unwrap_or("*").to_owned()
    }

    /// Whether the limit must be long enough for its cases.
    pub fn is_lower_bound(&self) -> bool {
        match (self.timing, &self.permitted) {
            (Some(timing), _) => timing == Timing::Lower,
            (None, Some(permitted)) => !permitted.contains(&Code::Tle),
            (None, None) => false,
        }
    }

    /// Whether the limit must be too short for one of its cases.
    fn is_upper_bound(&self) -> bool {
        match self.timing {
            Some(timing) => timing == Timing::Upper,
            None => self.required.as_deref() == Some(&[Code::Tle]),
        }
    }

    pub fn rules(&self, margin: &Requirement) -> Vec<Rule> {
        let permitted = |codes: &[Code]| Requirement::Permitted(verdicts(codes));
        let required = |codes: &[Code]| Requirement::Required(verdicts(codes));
        let mut requirements = Vec::new();
        requirements.extend(self.permitted.as_deref().map(permitted));
        requirements.extend(self.required.as_deref().map(required));
        requirements.extend(self.score.map(|(low, high)| Requirement::Score(low, high)));
        requirements.extend(self.message.clone().map(Requirement::Message));
        let implied = match self.timing {
            Some(Timing::Lower) => Some(permitted(&[Code::Ac, Code::Wa, Code::Rte])),
            Some(Timing::Upper) => Some(required(&[Code::Tle])),
            Some(Timing::Unused) | None => None,
        };
        if let Some(implied) = implied
            && !requirements.contains(&implied)
        {
            requirements.push(implied);
        }
        if self.is_upper_bound() {
            requirements.push(margin.clone());
        }
        let rule = |requirement| Rule {
            scope: self.scope.clone(),
            requirement,
        };
        requirements.into_iter().map(rule).collect()
    }
}
