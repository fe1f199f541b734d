//! From a class's work to a report with a run for each student and problem.

use std::path::{Path, PathBuf};

use super::attempts::Attempts;
use super::class::{self, HandIn, HandIns, ProblemNames, Work};
use super::first_cases;
use super::hand_in::{marked, submission, with_remarks};
use super::marks::Marks;
use crate::base::blob::Blob;
use crate::base::files::{Draft, Scratch};
use crate::base::model::{Content, Event, Inputs, Kind, Package, Report, Run, Shard};
use crate::base::{At, Result, overwriting, say, shown};
use crate::explain::{Effort, explain_causes};
use crate::judge::{Judge, PreparedProblem};

/// What a teacher asks to have marked, and to have written.
pub struct Grading<'a> {
    pub packages: Vec<Package>,
    /// The folder or zip with the students' work.
    pub class: &'a Path,
    /// What it holds, if it is a server's folder of data.
    pub attempts: Option<Attempts<'a>>,
    /// Students are dealt out rather than cases, so that nobody is compiled twice.
    pub shard: Option<&'a Shard>,
    pub marks: Marks,
    /// The folder that gets the programs which are judged.
    pub export_sources: Option<&'a Path>,
    /// The files that the report will be written to.
    pub reports: &'a [PathBuf],
}

pub fn grade(judge: &Judge, scratch: &Scratch, mut grading: Grading) -> Result<Report> {
    let mut problems = Vec::new();
    for package in std::mem::take(&mut grading.packages) {
        if package.terms.samples_only {
            return Err(say::kit_gives_no_marks(&package.name));
        }
        let mut problem = judge.prepare(package)?;
        // No student's program should be able to read another's work.
        problem.keep_secret(grading.class);
        problem.keep_secret(scratch.root()?);
        problems.push(problem);
    }
    let HandIns {
        hand_ins,
        mut sources,
        paths,
        warnings,
    } = match &mut grading.attempts {
        Some(attempts) => {
            attempts.judge_again(judge, &problems)?;
            grading.marks = attempts.marks(&grading.marks);
            attempts
                .hand_ins(&problems, &grading.marks, judge.languages())?
                .0
        }
        None => read_work(judge, scratch, Work::OfClass(grading.class), &problems)?,
    };
    for warning in warnings {
        judge.tell(Event::Warning(warning));
    }
    let unpacked = scratch.root()?;
    let inputs = Inputs {
        problems: (problems.iter())
            .map(|problem| problem.package.location.argument.clone())
            .collect(),
        work: if grading.class.is_dir() {
            let own = paths.iter().filter(|path| !path.starts_with(unpacked));
            own.map(|path| shown(path)).collect()
        } else {
            vec![shown(grading.class)]
        },
    };
    overwriting::protect(inputs.work.iter().map(PathBuf::from));
    let exported = exported_sources(&grading, &hand_ins, &problems)?;
    let mut outputs = grading.reports.to_vec();
    outputs.extend(exported.iter().map(|(path, _)| path.clone()));
    let students = hand_ins.iter().map(|one| one.marking.student.as_str());
    grading.marks.check_outputs(students, outputs)?;
    for (path, content) in exported {
        judge.cancel().check()?;
        let content = Blob::open(&content)?;
        Draft::write(&path, |out| content.copy_to(out))?.replace()?;
    }
    let mut report = judge_class(judge, hand_ins, &problems, grading.shard)?;
    // A shard shows only its own students' programs.
    let keys = report
        .runs
        .iter()
        .filter_map(|run| run.marking.as_ref()?.source.as_ref());
    report.sources = keys.filter_map(|key| sources.remove_entry(key)).collect();
    report.inputs = inputs;
    report.interrupted = judge.cancel().is_set();
    grading
        .marks
        .finish(&mut report, &|event| judge.tell(event))?;
    Ok(report)
}

fn names_of(problems: &[PreparedProblem]) -> Vec<String> {
    let names = problems.iter().map(|problem| problem.package.name.clone());
    names.collect()
}

pub(super) fn problem_names(problems: &[PreparedProblem]) -> Result<ProblemNames> {
    let mut names = ProblemNames::new(&names_of(problems));
    for (index, problem) in problems.iter().enumerate() {
        for alias in &problem.package.description.aliases {
            names.add_alias(index, alias)?;
        }
    }
    Ok(names)
}

/// Finds each student's solution to each problem.
pub(super) fn read_work(
    judge: &Judge,
    scratch: &Scratch,
    work: Work,
    problems: &[PreparedProblem],
) -> Result<HandIns> {
    class::hand_ins(
        work,
        &problem_names(problems)?,
        scratch,
        judge.languages(),
        &|trials| first_cases::try_all(judge, problems, trials),
    )
}

/// The files that `--export-sources` asks for, by the paths to write them to.
fn exported_sources(
    grading: &Grading,
    hand_ins: &[HandIn],
    problems: &[PreparedProblem],
) -> Result<Vec<(PathBuf, Content)>> {
    let Some(folder) = grading.export_sources else {
        return Ok(Vec::new());
    };
    let existing = folder.ancestors().find_map(|path| path.canonicalize().ok());
    let class = grading.class.canonicalize().at(grading.class)?;
    if existing.is_some_and(|path| path.starts_with(&class)) {
        return Err(say::export_among_submissions()).at(folder);
    }
    let files = class::exported_sources(hand_ins, &names_of(problems))?.into_iter();
    Ok(files
        .map(|(path, content)| (folder.join(path), content))
        .collect())
}

fn judge_class(
    judge: &Judge,
    hand_ins: Vec<HandIn>,
    problems: &[PreparedProblem],
    shard: Option<&Shard>,
) -> Result<Report> {
    let submission = |it: &HandIn| {
        submission(
            &it.marking.student,
            &problems[it.problem],
            it.source.clone(),
        )
    };
    let submissions = Vec::from_iter(hand_ins.iter().map(submission));
    let mut report = judge.start_report(Kind::Grade, shard, problems, &submissions)?;
    // Each student has one submission for each problem, and they are in the order of the students.
    let is_held =
        |position: usize| shard.is_none_or(|shard| shard.holds(position / problems.len()));
    let numbered = hand_ins.into_iter().zip(submissions).enumerate();
    let held = numbered.filter(|(position, (_, one))| is_held(*position) && one.problem.total > 0);
    let (hand_ins, submissions): (Vec<_>, Vec<_>) = held.map(|(_, pair)| pair).unzip();
    let judged = judge.judge_many(&submissions, |mut judged| {
        explain_causes(&mut judged, Effort::Brief);
        with_remarks(judged)
    });
    let by_number = Vec::from_iter(hand_ins.iter().map(|hand_in| hand_in.is_by_number));
    report.runs.extend(
        judged
            .into_iter()
            .zip(hand_ins)
            .map(|(run, hand_in)| marked(run, hand_in)),
    );
    doubt_swapped_numbers(&mut report.runs, by_number);
    Ok(report)
}

/// One student's programs that went by their numbers and pass nothing may just be in another order.
fn doubt_swapped_numbers(runs: &mut [Run], by_number: Vec<bool>) {
    let mut failing: Vec<_> = (runs.iter_mut().zip(by_number))
        .filter(|(run, is_by_number)| {
            *is_by_number && run.score.is_some() && run.passed == 0 && !run.cases.is_empty()
        })
        .map(|(run, _)| run)
        .collect();
    let students = failing.chunk_by_mut(|a, b| a.student() == b.student());
    for run in students.filter(|own| own.len() > 1).flatten() {
        run.leave_to_teacher(say::numbers_may_be_swapped());
    }
}
