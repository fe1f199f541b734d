//! `juiz grade`

use std::path::{Path, PathBuf};

use super::judging::{Work, begin, report_on};
use super::{Session, Status, flags};
use crate::class::{self, Recognise};
use crate::judge::{Entry, Judge};
use crate::language::Languages;
use crate::model::Kind;
use crate::words::Result;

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
    let Arguments {
        problems,
        submissions,
        suite,
        ..
    } = arguments;
    let mut prepared = Vec::new();
    for problem in problems
        .split(',')
        .map(str::trim)
        .filter(|problem| !problem.is_empty())
    {
        prepared.push(judge.prepare(session.open(problem.as_ref())?)?);
    }
    if prepared.is_empty() {
        return Err(crate::words::say::no_problem_named());
    }
    session.follow_file(submissions);
    let names: Vec<_> = prepared
        .iter()
        .map(|ready| ready.package.name.clone())
        .collect();
    let roster = class::roster(submissions, &names, &session.scratch, judge.languages())?;
    roster
        .warnings
        .iter()
        .for_each(|warning| session.console.warn(warning));
    for ready in &mut prepared {
        ready.secrets.extend(
            submissions
                .canonicalize()
                .into_iter()
                .chain(session.scratch.root().map(Path::to_owned)),
        );
    }

    let entry = |hand_in: class::HandIn| Entry {
        marking: Some(hand_in.marking),
        ..Entry::new(&prepared[hand_in.problem], hand_in.source)
    };
    let mut entries: Vec<_> = roster.hand_ins.into_iter().map(entry).collect();
    let mut report = begin(Kind::Grade, suite, &prepared, &entries)?;
    let mut student = (0..).map(|position| position / prepared.len());
    entries.retain(|entry| {
        let dealt = student.next().is_some_and(|student| {
            suite
                .shard
                .as_ref()
                .is_none_or(|shard| shard.holds(student))
        });
        dealt && entry.prepared.total > 0
    });
    report.runs = judge
        .judge(&entries)
        .into_iter()
        .map(|judged| judged.run)
        .collect();

    // The marks are reported even if the feedback cannot be written.
    let folder = arguments
        .feedback
        .as_ref()
        .filter(|_| !session.cancel.is_set());
    let written = folder.map_or(Ok(()), |folder| {
        crate::report::feedback(&report, folder, arguments.feedback_all, session.locale)
    });
    Ok(Work {
        report,
        incomplete: written
            .inspect_err(|why| session.console.error(why))
            .is_err(),
    })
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
            .map(|language| language.extensions[0].clone())
    }

    fn is_program(&self, file_name: &str, text: &str) -> bool {
        self.of_file(file_name.as_ref(), text)
            .is_some_and(|language| language.is_program(text))
    }
}
