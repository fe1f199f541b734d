//! `submissions/`: the example solutions, each in the folder that the format's grader agrees with.
//!
//! In a scoring problem the grader accepts a solution that passes any subtask, so the folder of a
//! wrong one depends on what it passes. That is found by judging it.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::data::DataFolder;
use super::solution_files::flat_files;
use super::{names, yaml_string};
use crate::author::export::Bundle;
use crate::base::files::{extension_of, name_of};
use crate::base::model::{
    Case, Example, Fold, Group, Package, Requirement, Run, Size, Source, Verdict,
};
use crate::base::{Result, Text, number, say};
use crate::build::Purpose;
use crate::judge::{Judge, Submission};

const ACCEPTED: &str = "accepted";

/// The format's tools limit a program's address space, and Node 20 reserves about this much.
const NODE_NEEDS: Size = Size::mib(768);

/// Scores that differ by less than this differ only by rounding.
const ROUNDING: f64 = 0.005;

/// What an example comes to in the export.
struct Grade {
    /// The verdict of its first failure, or `AC`.
    verdict: Verdict,
    /// Its points, if the problem has any and the grader accepts it.
    score: Option<f64>,
}

pub fn add(bundle: &mut Bundle, package: &Package, data: &DataFolder, judge: &Judge) -> Result<()> {
    let mut writer = ExampleWriter {
        bundle,
        package,
        judge,
        taken: BTreeMap::new(),
        expectations: String::new(),
    };
    let grades = grades(package, data, judge)?;
    for (example, grade) in package.examples.iter().zip(grades) {
        let left_out = match grade {
            Ok(grade) => writer.add_example(example, &grade, data)?,
            Err(why) => Some(why),
        };
        let warning = left_out.map(|why| say::kattis_example_left_out(&example.source.label, why));
        writer.bundle.warnings.extend(warning);
    }
    if !writer.taken.contains_key(ACCEPTED) {
        writer.add_reference()?;
    }
    if !writer.expectations.is_empty() {
        let expectations = writer.expectations;
        bundle.add_text("submissions/submissions.yaml", &expectations);
    }
    Ok(())
}

/// The grade of each example, or the reason why it has none.
fn grades(package: &Package, data: &DataFolder, judge: &Judge) -> Result<Vec<Result<Grade>>> {
    let stated = |example: &Example| {
        let mut requirements = example.rules.iter().map(|rule| &rule.requirement);
        let verdict = match requirements.find_map(|own| own.final_verdicts().first()) {
            _ if example.accepted => Verdict::Ac,
            Some(Verdict::Ce) => Verdict::Ce,
            _ => return None,
        };
        let score = data.secret.score(&|_| verdict == Verdict::Ac);
        Some(Ok(Grade {
            verdict,
            score: score.filter(|_| data.is_scored()),
        }))
    };
    let mut grades: Vec<_> = package.examples.iter().map(stated).collect();
    // This also builds the problem's tools, so that none is exported that does not compile.
    let problem = judge.prepare(stopping_early(package, data))?;
    let unknown = package
        .examples
        .iter()
        .zip(&grades)
        .filter(|(_, known)| known.is_none());
    let submissions: Vec<_> = unknown
        .map(|(example, _)| Submission::new(&problem, example.source.clone()))
        .collect();
    let open = grades.iter_mut().filter(|grade| grade.is_none());
    for (grade, run) in open.zip(judge.judge_many(&submissions, |judged| judged.run)) {
        *grade = Some(run.judged().map(|run| grade_of(&run, data)));
    }
    Ok(grades.into_iter().flatten().collect())
}

/// The package, changed to judge no case that cannot change a grade.
fn stopping_early(package: &Package, data: &DataFolder) -> Package {
    fn stop_at_a_failure(group: &mut Group) {
        group.stops |= group.fold == Fold::AllOrNothing;
        group.groups.iter_mut().for_each(stop_at_a_failure);
    }
    let mut package = package.clone();
    match &mut package.terms.scoring {
        Some(root) if data.is_scored() => stop_at_a_failure(root),
        scoring => {
            *scoring = Some(Group {
                stops: true,
                ..Group::default()
            });
            package.terms.scored = false;
        }
    }
    package
}

fn grade_of(run: &Run, data: &DataFolder) -> Grade {
    let results = run.cases.iter();
    let verdicts: HashMap<_, _> = results
        .map(|case| (case.name.as_str(), case.verdict))
        .collect();
    let verdict_of = |case: &Case| verdicts.get(case.name.as_str()).copied();
    let passes = |case: &Case| verdict_of(case) == Some(Verdict::Ac);
    // The grader of a scoring problem takes no notice of the samples.
    let mut of_secret = data.secret.all_cases().into_iter().filter_map(verdict_of);
    Grade {
        verdict: match of_secret.find(|verdict| verdict.is_failure()) {
            Some(first) if data.is_scored() && run.verdict != Verdict::Je => first,
            _ => run.verdict,
        },
        score: data.secret.score(&passes).filter(|_| data.is_scored()),
    }
}

struct ExampleWriter<'a, 'j> {
    bundle: &'a mut Bundle,
    package: &'a Package,
    judge: &'a Judge<'j>,
    /// The names in each folder.
    taken: BTreeMap<&'static str, names::Taken>,
    /// The text of `submissions.yaml`.
    expectations: String,
}

impl ExampleWriter<'_, '_> {
    /// Returns the reason if the example is left out.
    fn add_example(
        &mut self,
        example: &Example,
        grade: &Grade,
        data: &DataFolder,
    ) -> Result<Option<Text>> {
        let (folder, code) = match grade.verdict {
            Verdict::Ac => (ACCEPTED, "AC"),
            Verdict::Wa | Verdict::Pe => ("wrong_answer", "WA"),
            Verdict::Tle => ("time_limit_exceeded", "TLE"),
            Verdict::Re | Verdict::Mle => ("run_time_error", "RTE"),
            other => return Ok(Some(say::kattis_no_folder(other))),
        };
        let is_partial = folder != ACCEPTED && grade.score.is_some();
        let folder = if is_partial {
            "partially_accepted"
        } else {
            folder
        };
        let is_new_folder = !self.taken.contains_key(folder);
        let path = match self.add_source(folder, &example.source)? {
            Ok(path) => path,
            Err(why) => return Ok(Some(why)),
        };
        // The format's folders forbid a second kind of failure, and juiz's ask only for the first.
        if is_new_folder && folder != ACCEPTED {
            self.expectations += &format!("{folder}:\n  permitted: [AC, WA, TLE, RTE]\n");
        }
        if folder != ACCEPTED {
            self.expectations += &format!("{}:\n  required: [{code}]\n", yaml_string(&path));
            if data.is_scored() {
                self.expect_score(example, grade.score.unwrap_or(0.0));
            }
        }
        Ok(None)
    }

    fn expect_score(&mut self, example: &Example, score: f64) {
        let mut of_whole = example.rules.iter().filter(|rule| rule.scope.is_none());
        let Some((low, high)) = of_whole.find_map(|rule| match rule.requirement {
            Requirement::Score(low, high) => Some((low, high)),
            _ => None,
        }) else {
            return;
        };
        if !(low - ROUNDING..=high + ROUNDING).contains(&score) {
            let warning = say::kattis_other_score(&example.source.label, number(score));
            self.bundle.warnings.push(warning);
        } else if low == high {
            self.expectations += &format!("  score: {low}\n");
        } else {
            self.expectations += &format!("  score: [{low}, {high}]\n");
        }
    }

    fn add_reference(&mut self) -> Result<()> {
        let is_added = match &self.package.tools.reference {
            Some(source) => self.add_source(ACCEPTED, source)?.is_ok(),
            None => false,
        };
        if !is_added {
            self.bundle.warnings.push(say::kattis_no_accepted());
        }
        Ok(())
    }

    /// Returns the solution's path below `submissions/`, or the reason why it cannot be there.
    fn add_source(&mut self, folder: &'static str, source: &Source) -> Result<Result<String>> {
        let staged = match self
            .judge
            .toolbox(self.package)
            .stage(source, Purpose::Reference)
        {
            Ok(Some(staged)) if staged.info.language.is_some() && !staged.uses_make => staged,
            Ok(_) => return Ok(Err(say::kattis_not_plain_sources())),
            Err(why) => return Ok(Err(why)),
        };
        if staged.language.name == "javascript" && self.package.terms.limits.memory < NODE_NEEDS {
            return Ok(Err(say::kattis_node_needs_memory(NODE_NEEDS)));
        }
        let Some(mut files) = flat_files(&staged)? else {
            return Ok(Err(say::kattis_not_plain_sources()));
        };
        let label = name_of(Path::new(&source.label));
        let stem = label.rsplit_once('.').map_or(&*label, |(stem, _)| stem);
        let taken = self.taken.entry(folder).or_default();
        // A class is found by its file's name, which a folder of its own lets it keep.
        if files.len() == 1 && staged.info.class.is_none() {
            let (name, content) = files.remove(0);
            let name = taken.take(&format!("{stem}.{}", extension_of(name.as_ref())));
            self.bundle
                .add(format!("submissions/{folder}/{name}"), content);
            return Ok(Ok(format!("{folder}/{name}")));
        }
        let own_folder = format!("{folder}/{}", taken.take(&names::plain(stem)));
        // DOMjudge finds a solution of several files only by its folder's own entry.
        self.bundle.add_folder(format!("submissions/{own_folder}/"));
        for (name, content) in files {
            self.bundle
                .add(format!("submissions/{own_folder}/{name}"), content);
        }
        Ok(Ok(own_folder))
    }
}
