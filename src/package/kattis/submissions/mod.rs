//! `submissions/`: example solutions, and what their folders, their tags and `submissions.yaml` ask
//! of them.

mod domjudge;
mod entry;
mod stated;

use std::path::Path;

use super::Version;
use crate::base::model::{Example, Package, Requirement, Rule, Source};
use crate::base::{At, Result, Text, files, say, shown};
use crate::package::leftovers;
use domjudge::Tags;
use entry::{Demand, Entry, Timing};
use stated::Stated;

/// The folders that every tool knows. A tag does not change their verdicts.
const STANDARD_FOLDERS: [&str; 4] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];

/// Gives the package its examples, once it has its cases. `margin` is how many times the limit a
/// solution must take if it has to time out, where `problem.yaml` says so.
pub fn read(
    root: &Path,
    version: Version,
    margin: Option<f64>,
    package: &mut Package,
) -> Result<()> {
    let path = root.join("submissions/submissions.yaml");
    let mut expectations = Expectations {
        root,
        version,
        margin: margin_rule(margin, version).at(&root.join(super::METADATA))?,
        is_scored: package.terms.scored,
        secret_groups: secret_groups(package),
        stated: stated::read(&path, package)?,
        warnings: Vec::new(),
    };
    let mut folders = files::children(&root.join("submissions"));
    folders.sort_by_key(|folder| !folder.ends_with("accepted"));
    for folder in folders {
        for program in leftovers::solutions(&folder) {
            let example = expectations.example(&files::name_of(&folder), &program);
            package.examples.push(example);
        }
    }
    package.warnings.extend(expectations.warnings);
    let unmatched = stated::unmatched(&path, &expectations.stated, &package.examples);
    package.warnings.extend(unmatched);
    Ok(())
}

/// The folders directly in `secret`, in the order of their cases.
fn secret_groups(package: &Package) -> Vec<String> {
    let names = package
        .cases
        .iter()
        .filter_map(|case| case.name.strip_prefix("secret/"));
    let groups = names.filter_map(|name| Some(format!("secret/{}", name.split_once('/')?.0)));
    let mut groups = Vec::from_iter(groups);
    groups.dedup();
    groups
}

/// The legacy format only names the margin, and problemtools warns of it. The later ones demand it.
fn margin_rule(stated: Option<f64>, version: Version) -> Result<Requirement> {
    let is_binding = version != Version::Legacy;
    let factor = stated.unwrap_or(if is_binding { 1.5 } else { 2.0 });
    if !(1.0..=1000.0).contains(&factor) {
        return Err(say::bad_multiplier(factor));
    }
    Ok(Requirement::Margin { factor, is_binding })
}

/// All that says what a submission must get, but for its own tags.
struct Expectations<'a> {
    root: &'a Path,
    version: Version,
    margin: Requirement,
    is_scored: bool,
    secret_groups: Vec<String>,
    stated: Vec<Stated>,
    warnings: Vec<Text>,
}

impl Expectations<'_> {
    fn example(&mut self, folder: &str, program: &Path) -> Example {
        let label = format!("{folder}/{}", files::name_of(program));
        let mut tags = Tags::read(program, &mut self.warnings);
        if STANDARD_FOLDERS.contains(&folder) {
            let results = tags.results.take();
            if results.is_some_and(|results| !results.admit_folder(folder)) {
                let warning = say::tag_ignored(shown(program), folder);
                self.warnings.push(warning);
            }
        }
        let entries = self.entries_for(folder, &label, &tags);
        let demands: Vec<_> = entries.iter().flat_map(Entry::demands).collect();
        let mut rules: Vec<_> = demands
            .iter()
            .flat_map(|demand| demand.rules(&self.margin))
            .collect();
        rules.extend(self.rules_of_tags(&tags));
        if rules.is_empty() {
            rules.extend(self.rule_of_other_folder(folder));
        }
        // The tag's own tool takes no notice of it in an accepted submission.
        match tags.rules_of_grades(&self.secret_groups).at(program) {
            _ if folder == "accepted" => {}
            Ok(of_groups) => rules.extend(of_groups),
            Err(why) => self.warnings.push(why),
        }

        let last_stated = |key: fn(&Entry) -> Option<String>| entries.iter().rev().find_map(key);
        let language = last_stated(|entry| entry.language.clone());
        let source = Source {
            label,
            language: language.as_deref().map(super::language),
            entry: last_stated(|entry| entry.entrypoint.clone()),
            ..Source::within(self.root, program)
        };
        Example {
            source,
            expected: tags
                .results
                .map_or_else(|| folder.to_owned(), |results| results.words),
            accepted: folder == "accepted" && rules.iter().any(Rule::demands_acceptance),
            timed_on: self.timed_on(&demands, program),
            rules,
        }
    }

    /// An entry that is just the folder's name replaces the folder's defaults, and so does a tag.
    /// Any other entry adds to them.
    fn entries_for(&self, folder: &str, label: &str, tags: &Tags) -> Vec<Entry> {
        let exact = self.stated.iter().find(|stated| stated.glob == folder);
        let mut base = exact.map(|stated| stated.entry.clone()).unwrap_or_default();
        if tags.results.is_none() {
            base.own.fill_from_folder(folder, self.version);
        }
        let others = self
            .stated
            .iter()
            .filter(|stated| stated.glob != folder && stated.scope.holds(label));
        let others = others.map(|stated| stated.entry.clone());
        [base].into_iter().chain(others).collect()
    }

    fn rules_of_tags(&self, tags: &Tags) -> Vec<Rule> {
        let mut rules = Vec::new();
        if let Some(results) = &tags.results {
            rules.extend(results.rule());
        }
        if let (Some(score), true) = (tags.score, self.is_scored) {
            rules.push(Requirement::Score(score, score).into());
        }
        rules
    }

    fn rule_of_other_folder(&self, folder: &str) -> Option<Rule> {
        if self.is_scored && folder == "partially_accepted" {
            return Some(Requirement::Partial.into());
        }
        domjudge::verdicts_named(folder).map(|verdicts| Requirement::OneOf(verdicts.into()).into())
    }

    /// Opting out holds only for the entry that says it, which is easy to get wrong.
    fn timed_on(&mut self, demands: &[Demand], program: &Path) -> Vec<String> {
        let timed = demands.iter().filter(|demand| demand.is_lower_bound());
        let mut globs: Vec<_> = timed.map(Demand::glob).collect();
        globs.sort();
        globs.dedup();
        let opts_out_in_vain = |demand: &Demand| {
            demand.timing == Some(Timing::Unused)
                && demand.permitted.is_none()
                && demand.required.is_none()
                && globs.contains(&demand.glob())
        };
        if demands.iter().any(opts_out_in_vain) {
            self.warnings.push(say::still_timed(shown(program)));
        }
        globs
    }
}
