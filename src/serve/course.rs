//! The assignment as it was last read, ready to be judged and shown.

use std::path::Path;
use std::sync::Arc;

use crate::base::files::Scratch;
use crate::base::model::{Event, MarkingRules, Run, TimeLimit};
use crate::base::{Locale, Result, say};
use crate::course::assignment::Assignment;
use crate::course::attempts::nothing;
use crate::course::hand_in::submission;
use crate::course::marks::{Marks, Request};
use crate::course::sitting::Sitting;
use crate::judge::{Judge, PreparedProblem};
use crate::report::statement::{self, Statement};
use crate::source::language::Language;

pub struct Course {
    pub problems: Vec<PreparedProblem>,
    /// Each tells whether its problem has changed.
    pub digests: Vec<String>,
    /// The run of each problem for whoever sent nothing.
    pub unsent: Vec<Run>,
    /// Each problem's statement in English and in Portuguese.
    statements: Vec<[Statement; 2]>,
    pub languages: Vec<Arc<Language>>,
    pub sitting: Sitting,
    pub rules: MarkingRules,
    pub marks: Marks,
    pub has_roster: bool,
}

impl Course {
    pub fn prepare(
        judge: &Judge,
        assignment: Assignment,
        data: &Path,
        scratch: &Scratch,
        locale: Locale,
    ) -> Result<Self> {
        let marks = Marks::new(
            Request::default().with(&assignment)?.of_server(),
            assignment.packages.len(),
            locale,
        )?;
        let (rules, sitting) = (marks.rules(), assignment.sitting);
        let (mut problems, mut statements) = (Vec::new(), Vec::new());
        for package in assignment.packages {
            if package.terms.samples_only {
                return Err(say::kit_gives_no_marks(&package.name));
            }
            if !package
                .cases
                .iter()
                .any(|case| sitting.reveal.shows(&case.name))
            {
                judge.tell(Event::Warning(say::no_case_is_shown(&package.name)));
            }
            let mut problem = judge.prepare(package)?;
            for secret in [data, scratch.root()?]
                .into_iter()
                .chain(rules.files.iter().chain(&rules.roster).map(AsRef::as_ref))
            {
                problem.keep_secret(secret);
            }
            // A limit that was derived is now known, so the statement can give it.
            problem.package.terms.time_limit = TimeLimit::Stated;
            statements.push([
                statement::of(&problem.package, Locale::En)?,
                statement::of(&problem.package, Locale::Pt)?,
            ]);
            problems.push(problem);
        }
        let languages = judge.confined_languages(&problems)?;
        let nobodys = Vec::from_iter(
            problems
                .iter()
                .map(|it| submission("", it, nothing(&it.package.name))),
        );
        let unsent = judge.judge_many(&nobodys, |judged| judged.run);
        drop(nobodys);
        let has_roster = marks.enrolled().is_some();
        Ok(Self {
            digests: problems.iter().map(|it| judge.digest_of(it)).collect(),
            problems,
            unsent,
            statements,
            languages,
            sitting,
            rules,
            marks,
            has_roster,
        })
    }

    pub fn names(&self) -> Vec<&str> {
        self.problems
            .iter()
            .map(|it| it.package.name.as_str())
            .collect()
    }

    pub fn position(&self, problem: &str) -> Option<usize> {
        self.problems
            .iter()
            .position(|it| it.package.name == problem)
    }

    pub fn statement(&self, position: usize, locale: Locale) -> &Statement {
        &self.statements[position][usize::from(locale == Locale::Pt)]
    }
}
