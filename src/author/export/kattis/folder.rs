//! A folder of cases, and how the format's default grader scores it.

use std::collections::HashMap;

use super::subtasks::{Points, Subtask};
use crate::base::model::{Case, group_of};

/// What the input validator is told of each case.
pub type ArgumentsByCase<'a> = HashMap<&'a str, Vec<String>>;

/// A folder holds cases that have the same arguments, or else other folders.
pub struct Folder<'a> {
    pub name: &'a str,
    pub points: Points,
    pub cases: Vec<&'a Case>,
    pub folders: Vec<Folder<'a>>,
}

impl<'a> Folder<'a> {
    fn of_folders(name: &'a str, folders: Vec<Self>, points: Points) -> Self {
        Self {
            name,
            points,
            cases: Vec::new(),
            folders,
        }
    }

    pub fn of_cases(
        name: &'a str,
        cases: &[&'a Case],
        points: Points,
        arguments: &ArgumentsByCase,
    ) -> Self {
        // DOMjudge gives a folder its `accept_score` once, and Kattis once for each case.
        if let Points::PerCase(points) = points {
            let own = |case: &&'a Case| {
                let name = case.name.rsplit('/').next().unwrap_or_default();
                Self::of_cases(name, &[case], Points::AllOrNothing(points), arguments)
            };
            return Self::of_folders(name, cases.iter().map(own).collect(), Points::SumOfSubtasks);
        }
        let belong_together = |a: &&Case, b: &&Case| {
            group_of(&a.name) == group_of(&b.name)
                && arguments[a.name.as_str()] == arguments[b.name.as_str()]
        };
        let leaf = |name, cases: &[&'a Case]| Self {
            name,
            points,
            cases: cases.to_vec(),
            folders: Vec::new(),
        };
        let runs: Vec<_> = cases.chunk_by(belong_together).collect();
        if runs.len() == 1 {
            return leaf(name, cases);
        }
        let folders = runs.iter().map(|run| leaf(group_of(&run[0].name), run));
        Self::of_folders(name, folders.collect(), points)
    }

    /// The format has no word for a requirement, so a subtask gets a copy of the required cases.
    pub fn of_subtasks(subtasks: Vec<Subtask<'a>>, arguments: &ArgumentsByCase) -> Self {
        let folder_of = |subtask: Subtask<'a>| {
            let own = Self::of_cases(subtask.name, &subtask.cases, subtask.points, arguments);
            if subtask.required.is_empty() {
                return own;
            }
            let gate = Points::AllOrNothing(own.best_score());
            let required = Self::of_cases("required", &subtask.required, gate, arguments);
            Self::of_folders(subtask.name, vec![own, required], gate)
        };
        let folders = subtasks.into_iter().map(folder_of).collect();
        Self::of_folders("secret", folders, Points::SumOfSubtasks)
    }

    /// Its cases and those of its folders, in the order in which they are judged.
    pub fn all_cases(&self) -> Vec<&'a Case> {
        let inner = self.folders.iter().flat_map(Self::all_cases);
        self.cases.iter().copied().chain(inner).collect()
    }

    /// What the default grader gives a solution that passes these cases, or `None` if it rejects it.
    pub fn score(&self, passes: &dyn Fn(&Case) -> bool) -> Option<f64> {
        let per_case = match self.points {
            Points::AllOrNothing(points) | Points::PerCase(points) => points,
            Points::None | Points::SumOfSubtasks => 0.0,
        };
        let of_cases = self
            .cases
            .iter()
            .map(|case| passes(case).then_some(per_case));
        let parts = of_cases.chain(self.folders.iter().map(|inner| inner.score(passes)));
        let score = match self.points {
            Points::None | Points::AllOrNothing(_) => {
                parts.reduce(|a, b| Some(a?.min(b?))).flatten()
            }
            Points::SumOfSubtasks | Points::PerCase(_) => parts.flatten().reduce(|a, b| a + b),
        };
        // problemtools' grader prints six places, and holds what it prints to the stated range.
        score.map(|score| (score * 1e6).round() / 1e6)
    }

    pub fn best_score(&self) -> f64 {
        self.score(&|_| true).unwrap_or(0.0)
    }

    /// Every key is stated in every folder, since DOMjudge does not inherit as the format does.
    pub fn grader_settings(&self) -> String {
        const ANY: &str = "sum first_error accept_if_any_accepted";
        let (on_reject, flags, per_case) = match self.points {
            Points::None => return String::new(),
            Points::AllOrNothing(points) => ("break", "min first_error", points),
            Points::SumOfSubtasks | Points::PerCase(_) => ("continue", ANY, 0.0),
        };
        let best = self.best_score();
        format!(
            "on_reject: {on_reject}\ngrader_flags: {flags}\naccept_score: {per_case}\nrange: 0 {best}\n"
        )
    }
}
