//! The results of a run as they come in, in any order.

use std::collections::{BTreeSet, HashMap};

use crate::base::model::{Accept, CaseResult, Cause, Group, Setup, Verdict, is_within};
use crate::score::EarlyStop;

/// Evidence is kept for this many failures of one cause: the first ones in case order.
const MOST_WITH_EVIDENCE: usize = 100;

pub struct CaseResults<'a> {
    results: Vec<CaseResult>,
    fail_fast: bool,
    /// The scoring groups, if a failure may stop one.
    groups: Option<&'a Group>,
    /// The position of the first failure that stops each scope.
    stops: HashMap<Scope<'a>, usize>,
    /// The positions of the failures that keep their evidence, by cause.
    with_evidence: HashMap<Option<Cause>, BTreeSet<usize>>,
    /// The rules of an example solution that stops once they are settled.
    pub early_stop: Option<EarlyStop<'a>>,
    /// The positions of the timeouts that may settle them.
    timeouts: Vec<usize>,
}

/// The cases of a group, but for those of one inner group, which has its own rule for stopping.
#[derive(PartialEq, Eq, Hash)]
struct Scope<'a> {
    group: &'a str,
    except: Option<&'a str>,
}

impl Scope<'_> {
    fn holds(&self, case: &str) -> bool {
        is_within(case, self.group) && !self.except.is_some_and(|inner| is_within(case, inner))
    }
}

impl<'a> CaseResults<'a> {
    /// Every case is a `SKIP` until its result is entered.
    pub fn new<'n>(names: impl Iterator<Item = &'n str>, setup: &'a Setup) -> Self {
        Self {
            results: names
                .map(|name| CaseResult::new(name, Verdict::Skip))
                .collect(),
            fail_fast: setup.fail_fast,
            groups: if setup.exhaustive {
                None
            } else {
                setup.scoring.as_ref()
            },
            stops: HashMap::new(),
            with_evidence: HashMap::new(),
            early_stop: None,
            timeouts: Vec::new(),
        }
    }

    /// Whether a failure so far makes a case needless. This only saves work: `conclude` decides
    /// which cases count.
    pub fn can_skip(&self, position: usize) -> bool {
        let name = &self.results[position].name;
        let is_stopped = self
            .stops
            .iter()
            .any(|(scope, failure)| *failure < position && scope.holds(name));
        let is_settled = self.early_stop.as_ref().is_some_and(|early_stop| {
            let mut earlier = self.timeouts.iter().filter(|slow| **slow < position);
            earlier.any(|slow| early_stop.settles(&self.results[*slow].name, name))
        });
        is_stopped || is_settled
    }

    pub fn enter(&mut self, position: usize, result: CaseResult) {
        self.results[position] = result;
        if !self.results[position].verdict.is_failure() {
            return;
        }
        for scope in self.scopes_stopped_by(position) {
            let first = self.stops.entry(scope).or_insert(position);
            *first = position.min(*first);
        }
        if EarlyStop::is_timeout(&self.results[position]) {
            self.timeouts.push(position);
        }
        self.bound_evidence(position);
    }

    pub fn take_results(&mut self) -> Vec<CaseResult> {
        std::mem::take(&mut self.results)
    }

    /// A failure fails its own group, and each enclosing one for as long as all parts must pass.
    fn scopes_stopped_by(&self, position: usize) -> Vec<Scope<'a>> {
        let mut scopes = Vec::new();
        if self.fail_fast {
            scopes.push(Scope {
                group: "",
                except: None,
            });
        }
        // A case that is partly right does not fail its group.
        if self.results[position].credit.is_some() {
            return scopes;
        }
        let name = &self.results[position].name;
        let path: Vec<_> = self
            .groups
            .iter()
            .flat_map(|root| root.path_to(name))
            .collect();
        let mut inner = None;
        for group in path.into_iter().rev() {
            if group.stops {
                scopes.push(Scope {
                    group: &group.name,
                    except: inner,
                });
            }
            if group.accept != Accept::All || group.ignored {
                break;
            }
            inner = Some(group.name.as_str());
        }
        scopes
    }

    fn bound_evidence(&mut self, position: usize) {
        let cause = self.results[position].cause.clone();
        let kept = self.with_evidence.entry(cause).or_default();
        kept.insert(position);
        if kept.len() > MOST_WITH_EVIDENCE
            && let Some(last) = kept.pop_last()
        {
            self.results[last].detail = None;
        }
    }
}
