//! Results that are kept in the cache, so that `grade` and `verify` do not do the same work twice.
//!
//! One entry holds a solution's results on all of a problem's cases. Its key is the digest of the
//! solution, and each result carries the digest of its own case. So a new or changed case costs one
//! run of each program, and reading the rest costs one file.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::options::Reuse;
use super::solution::Solution;
use crate::base::cache::Cache;
use crate::base::digest::Digest;
use crate::base::model::{CaseResult, Verdict};
use crate::run::{fault, os};

/// The stored results of one solution.
pub struct StoredResults<'a> {
    solution: Solution<'a>,
    /// With `None`, nothing is stored or found.
    key: Option<Digest>,
    /// The entry of results, which is read when it is first needed.
    entry: OnceLock<StoredCases>,
}

/// The results in one entry, by the names of their cases.
type StoredCases = BTreeMap<String, StoredCase>;

#[derive(Clone, Serialize, Deserialize)]
struct StoredCase {
    digest: String,
    result: CaseResult,
    /// A result's own JSON leaves this out.
    needed_leniency: bool,
}

/// There is no key where the digest could miss something that the program depends on.
fn key(solution: &Solution, author: &str) -> Option<Digest> {
    let options = &solution.context().options;
    if options.reuse == Reuse::Nothing
        || !options.policy.allow_read.is_empty()
        || !solution.program()?.is_built_here()
    {
        return None;
    }
    // Builds of one version of juiz may differ, so the binary itself is part of the key.
    let juiz = std::env::current_exe().ok()?.metadata().ok()?;
    let namespace = std::env::var_os("JUIZ_RESULTS_NAMESPACE");
    let machine = (
        juiz.len(),
        juiz.modified().ok()?,
        namespace,
        os::confinement(),
        os::ceilings(),
    );
    Some(Digest::of("results", (machine, author, solution)))
}

impl<'a> StoredResults<'a> {
    /// Each `author` has their own, so that two students who send the same program are both run.
    pub fn of(solution: &Solution<'a>, author: &str) -> Self {
        Self {
            solution: solution.clone(),
            key: key(solution, author),
            entry: OnceLock::new(),
        }
    }

    /// The result of the selected case at `position`, if it has one and is unchanged. This must be
    /// called before the case is run, for its result to be kept.
    pub(super) fn find(&self, position: usize) -> Option<CaseResult> {
        let entry = self.entry()?;
        let problem = self.solution.problem();
        let digest = problem
            .digests
            .of(&problem.package.cases, problem.selected[position])?;
        let found = entry.get(&problem.case(position).name)?;
        (self.may_reuse() && found.digest == digest.to_string()).then(|| CaseResult {
            reused: true,
            needed_leniency: found.needed_leniency,
            ..found.result.clone()
        })
    }

    /// Adds the new results among those of the selected cases, and forgets the ones they replace.
    pub(super) fn save_cases(&self, results: &[CaseResult]) {
        let (Some(key), Some(entry)) = (self.key, self.entry()) else {
            return;
        };
        if results.iter().all(|result| result.reused) {
            return;
        }
        let problem = self.solution.problem();
        let mut stored = entry.clone();
        let mut has_changed = false;
        for (index, result) in problem.selected.iter().zip(results) {
            if result.reused || result.verdict == Verdict::Skip {
                continue;
            }
            has_changed |= stored.remove(&result.name).is_some();
            if fault::is_repeatable(result, &self.solution.limits())
                && let Some(digest) = problem.digests.if_unchanged(&problem.package.cases, *index)
            {
                let case = StoredCase {
                    digest: digest.to_string(),
                    result: result.clone(),
                    needed_leniency: result.needed_leniency,
                };
                stored.insert(result.name.clone(), case);
                has_changed = true;
            }
        }
        if has_changed {
            self.cache().save(key, &stored);
        }
    }

    /// Does other `work` that runs the solution on the package's cases at `indices`, unless its
    /// value is stored under `name`. The work also returns whether its value may be stored.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        name: impl Hash,
        indices: &[usize],
        work: impl FnOnce() -> (T, bool),
    ) -> T {
        let problem = self.solution.problem();
        let (digests, cases) = (&problem.digests, &problem.package.cases);
        let key = self.key.and_then(|key| {
            let of_cases = indices.iter().map(|index| digests.of(cases, *index));
            Some(Digest::of(
                "finding",
                (key, name, of_cases.collect::<Option<Vec<_>>>()?),
            ))
        });
        let Some(key) = key else {
            return work().0;
        };
        if self.may_reuse()
            && let Some(value) = self.cache().load(key)
        {
            return value;
        }
        let (value, may_be_stored) = work();
        let is_unchanged = |index: &usize| digests.if_unchanged(cases, *index).is_some();
        if may_be_stored
            && !self.solution.context().is_cancelled()
            && indices.iter().all(is_unchanged)
        {
            self.cache().save(key, &value);
        }
        value
    }

    fn may_reuse(&self) -> bool {
        self.solution.context().options.reuse == Reuse::Stored
    }

    fn entry(&self) -> Option<&StoredCases> {
        let key = self.key?;
        Some(
            self.entry
                .get_or_init(|| self.cache().load(key).unwrap_or_default()),
        )
    }

    fn cache(&self) -> &Cache {
        &self.solution.context().builder.cache
    }
}
