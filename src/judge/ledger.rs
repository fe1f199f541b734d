//! The results of a run as they come in.

use std::collections::{BTreeSet, HashMap};

use crate::model::{Accept, CaseResult, Group, Verdict, is_within};

pub struct Ledger<'a> {
    pub results: Vec<CaseResult>,
    fail_fast: bool,
    stops: Option<&'a Group>,
    /// The first failure that stops a group, by that group and the inner one that goes on.
    cuts: HashMap<(&'a str, Option<&'a str>), usize>,
    /// The failures that keep their evidence, by cause.
    detailed: HashMap<String, BTreeSet<usize>>,
}

impl<'a> Ledger<'a> {
    /// Evidence is kept for this many failures of a kind, the first in case order.
    const DETAILED: usize = 100;

    pub fn new<'n>(
        names: impl Iterator<Item = &'n str>,
        fail_fast: bool,
        stops: Option<&'a Group>,
    ) -> Self {
        let results = names
            .map(|name| CaseResult::new(name, Verdict::Skip))
            .collect();
        Self {
            results,
            fail_fast,
            stops,
            cuts: HashMap::new(),
            detailed: HashMap::new(),
        }
    }

    /// Whether a failure so far makes a case needless. `conclude` has the last word.
    pub fn is_cut(&self, position: usize) -> bool {
        let name = &self.results[position].name;
        let within = |(group, spared): &(&str, Option<&str>)| {
            is_within(name, group) && !spared.is_some_and(|inner| is_within(name, inner))
        };
        self.cuts
            .iter()
            .any(|(scope, failure)| *failure < position && within(scope))
    }

    pub fn enter(&mut self, position: usize, result: CaseResult) {
        self.results[position] = result;
        let result = &self.results[position];
        if !result.verdict.is_failure() {
            return;
        }
        let mut scopes = if self.fail_fast {
            vec![("", None)]
        } else {
            Vec::new()
        };
        let path: Vec<_> = self
            .stops
            .iter()
            .flat_map(|root| root.path_to(&result.name))
            .collect();
        let mut inner = None;
        for group in path.into_iter().rev() {
            scopes.extend(group.stops.then_some((group.name.as_str(), inner)));
            if group.accept != Accept::All || group.ignored {
                break;
            }
            inner = Some(group.name.as_str());
        }
        for scope in scopes {
            let first = self.cuts.entry(scope).or_insert(position);
            *first = position.min(*first);
        }

        let kept = self.detailed.entry(result.cause.clone()).or_default();
        kept.insert(position);
        if kept.len() > Self::DETAILED
            && let Some(last) = kept.pop_last()
        {
            self.results[last].detail = None;
        }
    }
}
