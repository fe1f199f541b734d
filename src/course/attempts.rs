//! The attempts that students sent to a server, and the marks that they come to.
//!
//! The page and `grade` choose the attempt that counts here, and then share one gradebook.

use std::collections::HashMap;
use std::path::Path;

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use super::class::copies::{Copies, File, Program};
use super::class::{HandIn, HandIns};
use super::dates;
pub use super::gradebook::deadline::due_with;
use super::gradebook::deadline::{days_late, share_lost};
use super::hand_in::{marked, submission};
use super::marks::Marks;
use super::sitting::Counts;
use crate::base::model::{
    Adjustment, Body, Event, Kind, Marking, MarkingRules, Penalty, Report, Run, Source, Verdict,
    case_order,
};
use crate::base::{Result, Text, say, unaccented};
use crate::judge::{Judge, PreparedProblem};
use crate::report::phrases::penalty;
use crate::source::language::Languages;

/// This many attempts are held in memory while all are judged again.
const BATCH: usize = 256;

#[derive(Clone)]
pub struct Student {
    pub id: i64,
    /// No other student has it.
    pub name: String,
    pub extra_minutes: u32,
}

#[derive(Clone)]
pub struct Attempt {
    /// A later attempt has a greater one.
    pub id: i64,
    pub student: i64,
    pub problem: String,
    pub sent: NaiveDateTime,
    /// There is none while it waits to be judged.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: Option<f64>,
    pub passed: usize,
    pub total: usize,
}

impl Outcome {
    /// The points of a run that could not be judged whole are no score.
    pub fn of(run: &Run) -> Self {
        let Run {
            verdict,
            score,
            max_score,
            passed,
            total,
            ..
        } = *run;
        Self {
            verdict,
            score: score.filter(|_| verdict != Verdict::Je),
            max_score,
            passed,
            total,
        }
    }
}

/// Where the bulk of each attempt is kept.
pub trait Archive {
    fn source(&self, attempt: i64) -> Result<Source>;
    fn run(&self, attempt: i64) -> Result<Run>;
}

pub struct Attempts<'a> {
    pub students: Vec<Student>,
    /// They are in the order in which they came.
    pub attempts: Vec<Attempt>,
    pub by_hand: Vec<Adjustment>,
    pub counts: Counts,
    pub archive: &'a dyn Archive,
}

/// The one that gives the mark, among a student's judged attempts at one problem.
///
/// The best is the earliest of those worth most after lateness. One that could not be judged may be
/// worth all the points, so it counts, and leaves the mark to the teacher, unless another has them.
pub fn counted<'a>(
    own: impl IntoIterator<Item = &'a Attempt>,
    counts: Counts,
    rules: &MarkingRules,
    extra_minutes: u32,
) -> Option<&'a Attempt> {
    let judged = own
        .into_iter()
        .filter_map(|attempt| Some((attempt, attempt.outcome?)));
    let worth = |(attempt, outcome): &(&Attempt, Outcome)| {
        let lost = share_lost(
            rules,
            days_late(rules, attempt.sent, extra_minutes).unwrap_or(0),
        );
        let score = outcome.score.or(outcome.max_score).unwrap_or(f64::MAX);
        let is_accepted = outcome.verdict == Verdict::Ac;
        (
            score * (1.0 - lost),
            is_accepted,
            outcome.score.is_some(),
            outcome.passed,
        )
    };
    let chosen = match counts {
        Counts::Last => judged.last(),
        Counts::Best => judged.reduce(|best, next| {
            if worth(&next) > worth(&best) {
                next
            } else {
                best
            }
        }),
    };
    chosen.map(|(attempt, _)| attempt)
}

/// That an attempt came late, and what that costs.
pub fn lateness(attempt: &Attempt, rules: &MarkingRules, extra_minutes: u32) -> Option<Text> {
    let days = days_late(rules, attempt.sent, extra_minutes).filter(|days| *days > 0)?;
    Some(match share_lost(rules, days) {
        0.0 => say::label_sent_late(),
        share => penalty(Penalty { days, share }),
    })
}

/// A class's report, and the attempt behind each student's run on each problem.
pub struct Marked {
    pub report: Report,
    pub counted: HashMap<(i64, String), i64>,
}

impl Attempts<'_> {
    /// Each student's attempts at each problem.
    pub fn grouped(&self) -> HashMap<(i64, &str), Vec<&Attempt>> {
        let mut groups = HashMap::<_, Vec<_>>::new();
        for attempt in &self.attempts {
            groups
                .entry((attempt.student, &*attempt.problem))
                .or_default()
                .push(attempt);
        }
        groups
    }

    pub(super) fn marks(&self, marks: &Marks) -> Marks {
        marks.adjusted(|adjustments| adjustments.extend(self.by_hand.iter().cloned()))
    }

    /// Gives each attempt the outcome that it has under the problems as they are now.
    pub(super) fn judge_again(
        &mut self,
        judge: &Judge,
        problems: &[PreparedProblem],
    ) -> Result<()> {
        let names = HashMap::<_, _>::from_iter(self.students.iter().map(|it| (it.id, &it.name)));
        let problem_of = |attempt: &Attempt| {
            problems
                .iter()
                .find(|it| it.package.name == attempt.problem)
        };
        self.attempts
            .retain(|it| names.contains_key(&it.student) && problem_of(it).is_some());
        for batch in self.attempts.chunks_mut(BATCH) {
            let mut submissions = Vec::new();
            for (attempt, problem) in batch.iter().filter_map(|it| Some((it, problem_of(it)?))) {
                submissions.push(submission(
                    names[&attempt.student],
                    problem,
                    self.archive.source(attempt.id)?,
                ));
            }
            let outcomes = judge.judge_many(&submissions, |judged| Outcome::of(&judged.run));
            for (attempt, outcome) in batch.iter_mut().zip(outcomes) {
                attempt.outcome = Some(outcome);
            }
        }
        Ok(())
    }

    /// The hand-ins, and the attempt that each is.
    pub(super) fn hand_ins(
        &self,
        problems: &[PreparedProblem],
        marks: &Marks,
        languages: &Languages,
    ) -> Result<(HandIns, Vec<Option<&Attempt>>)> {
        let (groups, rules) = (self.grouped(), marks.rules());
        let enrolled = marks.enrolled().into_iter().flatten();
        let accounts = HashMap::<_, _>::from_iter(enrolled.map(|it| (it.name, it.account)));
        let mut students =
            Vec::from_iter(self.students.iter().map(|it| (unaccented(&it.name), it)));
        students.sort_by(|a, b| case_order(&a.0, &b.0));
        let (mut hand_ins, mut chosen, mut copies) = (Vec::new(), Vec::new(), Copies::default());
        for (_, student) in students {
            for (problem, name) in problems.iter().map(|it| &*it.package.name).enumerate() {
                let own = groups
                    .get(&(student.id, name))
                    .into_iter()
                    .flatten()
                    .copied();
                let attempt = counted(own, self.counts, &rules, student.extra_minutes);
                let source =
                    attempt.map_or_else(|| Ok(nothing(name)), |it| self.archive.source(it.id))?;
                let language = source
                    .language
                    .as_ref()
                    .and_then(|name| languages.named(name).ok());
                if let (Body::Text(bytes), Some(language)) = (&source.body, language) {
                    let file = File {
                        label: &source.label,
                        path: Path::new(&source.label),
                        bytes,
                    };
                    copies.add(
                        hand_ins.len(),
                        problem,
                        Program {
                            files: vec![file],
                            language,
                        },
                    );
                }
                let marking = Marking {
                    submitted: attempt.is_some(),
                    submitted_at: attempt.map(|it| dates::written(it.sent)),
                    extra_minutes: Some(student.extra_minutes).filter(|minutes| *minutes > 0),
                    account: accounts.get(&student.name).cloned().flatten(),
                    ..Marking::of(&student.name)
                };
                chosen.push(attempt);
                hand_ins.push(HandIn {
                    marking,
                    problem,
                    source,
                    files: Vec::new(),
                    is_by_number: false,
                    doubt: None,
                });
            }
        }
        let sources = copies.finish(&mut hand_ins);
        Ok((
            HandIns {
                hand_ins,
                sources,
                paths: Vec::new(),
                warnings: Vec::new(),
            },
            chosen,
        ))
    }

    /// The report that `grade` would give, from the runs that the attempts already have. `unsent` has
    /// the run of each problem for whoever sent nothing.
    pub fn marked(
        &self,
        problems: &[PreparedProblem],
        unsent: &[Run],
        marks: &Marks,
        languages: &Languages,
        tell: &dyn Fn(Event),
    ) -> Result<Marked> {
        let (
            HandIns {
                hand_ins, sources, ..
            },
            chosen,
        ) = self.hand_ins(problems, marks, languages)?;
        let mut report = Report {
            sources,
            ..Report::new(Kind::Grade)
        };
        let mut counted = HashMap::new();
        for (hand_in, attempt) in hand_ins.into_iter().zip(chosen) {
            let run = attempt.map_or_else(
                || Ok(unsent[hand_in.problem].clone()),
                |it| self.archive.run(it.id),
            )?;
            counted.extend(attempt.map(|it| ((it.student, it.problem.clone()), it.id)));
            report.runs.push(marked(run, hand_in));
        }
        self.marks(marks).finish(&mut report, tell)?;
        Ok(Marked { report, counted })
    }
}

/// The source of a student who has no attempt at a problem.
pub fn nothing(problem: &str) -> Source {
    Source::new("", Body::Missing(say::sent_nothing_for(problem)))
}
