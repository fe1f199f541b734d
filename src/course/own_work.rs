//! `submit` on an assignment: one person's work, on the problems that it is for.

use std::collections::HashSet;

use super::class::{Trial, Work, number_in};
use super::first_cases;
use super::grade::{problem_names, read_work};
use super::hand_in::marked;
use crate::base::files::{Scratch, stem_of};
use crate::base::model::{Body, Kind, Package, Report, Shard, Source};
use crate::base::{Result, archive, say};
use crate::build::Flavour;
use crate::explain::explain;
use crate::judge::{Judge, PreparedProblem, Submission};
use crate::package::judged_with;
use crate::source::notebook::is_notebook;

pub struct OwnWork<'a> {
    /// One program, or a folder or an archive with a program for each problem.
    pub source: Source,
    pub flavour: Flavour,
    pub shard: Option<&'a Shard>,
}

pub fn submit(
    judge: &Judge,
    scratch: &Scratch,
    packages: Vec<Package>,
    work: OwnWork,
) -> Result<Report> {
    let problems = packages.into_iter().map(|package| judge.prepare(package));
    let problems = problems.collect::<Result<Vec<_>>>()?;
    let submission = |problem: usize, source: &Source| Submission {
        flavour: work.flavour,
        ..Submission::new(&problems[problem], source.clone())
    };
    let several = (work.source.path()).filter(|path| {
        path.is_dir() || archive::is_zip(path) || archive::is_tar(path) || is_notebook(path)
    });
    let Some(path) = several else {
        let submissions = [submission(
            problem_of(judge, &problems, &work.source)?,
            &work.source,
        )];
        let mut report = judge.start_report(Kind::Submit, work.shard, &problems, &submissions)?;
        report
            .runs
            .push(judge.judge_many(&submissions, explain).remove(0).judged()?);
        return Ok(report);
    };
    let own_files = problems
        .iter()
        .flat_map(|problem| judged_with(&problem.package));
    let passed_over = HashSet::from_iter(own_files.flat_map(|path| path.canonicalize()));
    let hand_ins = read_work(judge, scratch, Work::OfOne(path, passed_over), &problems)?.hand_ins;
    let submissions = Vec::from_iter(
        hand_ins
            .iter()
            .map(|one| submission(one.problem, &one.source)),
    );
    let mut report = judge.start_report(Kind::Submit, work.shard, &problems, &submissions)?;
    for (run, mut hand_in) in judge
        .judge_many(&submissions, explain)
        .into_iter()
        .zip(hand_ins)
    {
        let mut run = run.judged()?;
        if matches!(hand_in.source.body, Body::Missing(_)) {
            hand_in.marking.for_teacher = None;
            run = marked(run, hand_in);
        } else {
            run.notes.extend(hand_in.marking.check);
        }
        report.runs.push(run);
    }
    Ok(report)
}

/// The problem that a program's name or number gives, or else the one whose first cases it fits best.
fn problem_of(judge: &Judge, problems: &[PreparedProblem], source: &Source) -> Result<usize> {
    let names = problem_names(problems)?;
    let stem = source.path().map(stem_of).unwrap_or_default();
    let by_place = |number: usize| {
        number
            .checked_sub(1)
            .filter(|_| names.are_numbered_in_order())
    };
    let numbered =
        number_in(&stem).and_then(|number| names.with_number(number).or(by_place(number)));
    let told = [
        names.named_in(&stem),
        numbered,
        (problems.len() == 1).then_some(0),
    ];
    if let Some(problem) = told.into_iter().flatten().find(|at| *at < problems.len()) {
        return Ok(problem);
    }
    let trial = Trial {
        source: source.clone(),
        problems: (0..problems.len()).collect(),
    };
    let tried = first_cases::try_all(judge, problems, &[trial]).remove(0)?;
    if tried.compile_error.is_some() {
        // The error is the same for any problem.
        return Ok(0);
    }
    let fits = &tried.fits;
    let is_best = |at: &usize| {
        let mut others = fits.iter().enumerate().filter(|(other, _)| other != at);
        others.all(|(_, other)| fits[*at].compare(*other).is_gt())
    };
    (0..fits.len()).find(is_best).ok_or_else(|| {
        let all = Vec::from_iter((0..problems.len()).map(|at| names.name(at)));
        say::which_problem(&source.label, all.join(", "))
    })
}
