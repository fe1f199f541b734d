//! `juiz grade`

use std::path::{Path, PathBuf};

use super::flags;
use super::judging::{Work, begin, report_on};
use super::session::{Session, Status};
use crate::class::{self, Recognise};
use crate::judge::{Judge, PreparedProblem, Submission};
use crate::language::Languages;
use crate::model::{Kind, Report};
use crate::report::{self, Disclosure};
use crate::words::{Result, say};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// The problems of the assignment, separated by commas
    #[arg(value_name = "PROBLEM[,PROBLEM...]")]
    problems: String,
    /// A folder or a zip with a file or a folder for each student
    submissions: PathBuf,
    /// Write a feedback file for each student in this folder
    #[arg(long, value_name = "FOLDER")]
    feedback: Option<PathBuf>,
    /// Show every case's content in the feedback, not only the samples'
    #[arg(long, requires = "feedback")]
    feedback_all: bool,
    #[command(flatten)]
    suite: flags::Suite,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<Status> {
    report_on(&arguments.suite, session, |session, judge| {
        // Students are dealt out rather than cases, so that nobody is compiled twice.
        judge.settings.shard = None;
        work(arguments, session, judge)
    })
}

fn work(arguments: &Arguments, session: &Session, judge: &Judge) -> Result<Work> {
    let mut problems = prepare_problems(&arguments.problems, session, judge)?;
    session.watch_path(&arguments.submissions);
    let names: Vec<_> = problems
        .iter()
        .map(|problem| problem.package.name.clone())
        .collect();
    let roster = class::roster(
        &arguments.submissions,
        &names,
        &session.scratch,
        judge.languages(),
    )?;
    for warning in &roster.warnings {
        session.console.warn(warning);
    }
    // No student's program should be able to read another's work.
    for problem in &mut problems {
        problem.secrets.extend(arguments.submissions.canonicalize());
        problem
            .secrets
            .extend(session.scratch.root().map(Path::to_owned));
    }

    let mut submissions = Vec::new();
    for hand_in in roster.hand_ins {
        let mut submission = Submission::new(&problems[hand_in.problem], hand_in.source);
        submission.marking = Some(hand_in.marking);
        submissions.push(submission);
    }
    let suite = &arguments.suite;
    let mut report = begin(Kind::Grade, suite, judge, &problems, &mut submissions)?;
    // Each student has one submission for each problem, and they are in the order of the students.
    let is_held = |position: usize| {
        suite
            .shard
            .as_ref()
            .is_none_or(|shard| shard.holds(position / problems.len()))
    };
    let numbered = submissions.into_iter().enumerate();
    let held = numbered.filter(|(position, one)| is_held(*position) && one.problem.total > 0);
    let submissions: Vec<_> = held.map(|(_, one)| one).collect();
    report.runs = judge
        .judge(&submissions)
        .into_iter()
        .map(|judged| judged.run)
        .collect();

    // The marks are reported even if the feedback cannot be written.
    let written =
        write_feedback(arguments, &report, session).inspect_err(|why| session.console.error(why));
    Ok(Work {
        report,
        incomplete: written.is_err(),
    })
}

fn prepare_problems(list: &str, session: &Session, judge: &Judge) -> Result<Vec<PreparedProblem>> {
    let mut problems = Vec::new();
    for name in list
        .split(',')
        .map(str::trim)
        .filter(|name| !name.is_empty())
    {
        problems.push(judge.prepare(session.open(name.as_ref())?)?);
    }
    if problems.is_empty() {
        return Err(say::no_problem_named());
    }
    Ok(problems)
}

fn write_feedback(arguments: &Arguments, report: &Report, session: &Session) -> Result<()> {
    match &arguments.feedback {
        Some(folder) if !session.cancel.is_set() => {
            let disclosure = if arguments.feedback_all {
                Disclosure::AllCases
            } else {
                Disclosure::Samples
            };
            report::feedback(report, folder, disclosure, session.locale)
        }
        _ => Ok(()),
    }
}

impl Recognise for Languages {
    fn language_of(&self, file_name: &str) -> Option<String> {
        self.by_extension(file_name.as_ref())
            .map(|language| language.name.clone())
    }

    fn is_companion(&self, file_name: &str) -> bool {
        Self::is_companion(self, file_name.as_ref())
    }

    fn extension_for(&self, text: &str) -> Option<String> {
        self.of_text(text)
            .map(|language| language.sources.extensions[0].clone())
    }

    fn is_program(&self, file_name: &str, text: &str) -> bool {
        self.of_file(file_name.as_ref(), text)
            .is_some_and(|language| language.is_program(text))
    }
}
