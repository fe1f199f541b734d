//! Doing the queue's jobs with the one judge.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use super::course::Course;
use super::queue::{Job, Trial, Tried, Work};
use super::state::State;
use super::store::Stage;
use crate::base::model::{Case, Content, Event, HintLevel, Message, Run, Verdict};
use crate::base::{Locale, Result, say};
use crate::build::Flavour;
use crate::course::attempts::Archive;
use crate::course::feedback::Disclosure;
use crate::course::hand_in::{submission, with_remarks};
use crate::explain::{Effort, explain_causes, hints_on_errors};
use crate::judge::{Judge, Readied};

/// This much of what a trial prints is shown.
pub const LONGEST_OUTPUT: u64 = 64 << 10;
/// A result that could not be stored is made again after this long.
const PAUSE: Duration = Duration::from_secs(2);

pub struct Worker<'a> {
    pub judge: &'a Judge<'a>,
    pub state: &'a State,
}

impl Worker<'_> {
    pub fn work(&self, Job { person, work }: Job) {
        let done = match &work {
            Work::Judge(id) | Work::Rejudge(id) => self
                .state
                .queue
                .while_judging(*id, || self.advance(*id, Stage::Queued)),
            Work::Explain(id) => self.advance(*id, Stage::Judged),
            Work::Try(trial) => {
                // Whoever asked may have gone.
                let _ = trial.reply.send(without_panic(|| self.try_out(trial)));
                Ok(true)
            }
        };
        if let Err(why) = &done {
            self.judge.tell(Event::Error(say::result_not_stored(why)));
            std::thread::sleep(PAUSE);
        }
        if !done.unwrap_or(false) {
            self.state.queue.add(person, work);
        }
    }

    /// Takes an attempt from one stage to the next. Returns false if that must be done again,
    /// because the assignment was read anew in the meantime.
    fn advance(&self, id: i64, from: Stage) -> Result<bool> {
        let (course, store) = (self.state.course(), &self.state.store);
        let attempt = store
            .attempt(id)?
            .filter(|_| store.is_at(id, from).unwrap_or(true));
        let Some((attempt, position)) =
            attempt.and_then(|it| course.position(&it.problem).map(|at| (it, at)))
        else {
            return Ok(true);
        };
        let problem = &course.problems[position];
        // The judge tells of each case under the author's name, by which its progress is counted.
        let submissions = [submission(&id.to_string(), problem, store.source(id)?)];
        let (run, stage) = if from == Stage::Queued {
            let run =
                without_panic(|| Ok(self.judge.judge_many(&submissions, with_remarks).remove(0)));
            let run = run.unwrap_or_else(|why| Run {
                verdict: Verdict::Je,
                score: None,
                message: Message(Some(why)),
                ..course.unsent[position].clone()
            });
            let has_more =
                run.verdict.is_rejection() && problem.package.terms.hints != HintLevel::None;
            (
                run,
                if has_more {
                    Stage::Judged
                } else {
                    Stage::Explained
                },
            )
        } else {
            let run = store.run(id)?;
            let explained = without_panic(|| {
                let mut judged = self.judge.reopen(&submissions[0], run.clone())?;
                explain_causes(&mut judged, effort(&course));
                Ok(judged.run)
            });
            (explained.unwrap_or(run), Stage::Explained)
        };
        let current = self.state.hold_course();
        if self.judge.cancel().is_set() || !Arc::ptr_eq(&current, &course) {
            return Ok(false);
        }
        store.save_run(id, &run, stage)?;
        if stage == Stage::Judged {
            self.state.queue.add(attempt.student, Work::Explain(id));
        }
        Ok(true)
    }

    fn try_out(&self, trial: &Trial) -> Result<Tried> {
        let course = self.state.course();
        let problem = &course.problems[course
            .position(&trial.problem)
            .ok_or_else(say::no_such_page)?];
        let solution = match self.judge.ready(problem, &trial.source, Flavour::Plain)? {
            Readied::Ready(solution) => solution,
            Readied::CompileError(info, said) => {
                let gives_hints = problem.package.terms.hints != HintLevel::None;
                let hints = gives_hints.then(|| hints_on_errors(&info, said.get(Locale::En)));
                return Ok(Tried::Refused(said, hints.unwrap_or_default()));
            }
        };
        let case = Case::new(
            "input".into(),
            Content::Memory(trial.input.clone().into()),
            None,
        );
        let (result, output) = solution.run_unjudged(&case)?;
        let output = output.and_then(|blob| Ok(blob.slice(0, LONGEST_OUTPUT + 1)?));
        Ok(Tried::Ran(result.into(), output.unwrap_or_default()))
    }
}

fn effort(course: &Course) -> Effort {
    match course.sitting.reveal {
        Disclosure::Samples => Effort::ForStudent,
        Disclosure::All => Effort::Full,
    }
}

/// A fault of juiz's own on one program must not stop the judging of the others.
fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Verdict::Je.meaning()))
}
