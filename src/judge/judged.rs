//! One submission's cases: which are run, in what order, and which already have a result.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;

use super::context::Context;
use super::results::CaseResults;
use super::saved_output;
use super::solution::{self, JudgedCase, Readied, Solution};
use super::stored::StoredResults;
use super::submission::Submission;
use crate::base::model::{CaseResult, Event, Message, Run, Verdict};
use crate::base::{Result, Text, lock, say, shown};
use crate::score::{EarlyStop, conclude};

/// A submission with its run, and with its solution still at hand for more work.
pub struct Judged<'a> {
    pub submission: &'a Submission<'a>,
    /// A solution that could not be judged at all is a `JE` with no cases, and says why.
    pub run: Run,
    /// This is `None` if it could not be judged at all.
    pub readied: Option<Readied<'a>>,
    /// The results and findings that are kept for a solution that ran.
    pub stored: Option<StoredResults<'a>>,
    context: &'a Context<'a>,
}

impl<'a> Judged<'a> {
    pub(super) fn new(context: &'a Context<'a>, submission: &'a Submission<'a>) -> Self {
        let mut judged = Self {
            submission,
            run: submission.empty_run(context),
            readied: None,
            stored: None,
            context,
        };
        let done = judged.ready_and_run();
        let Submission {
            problem, author, ..
        } = submission;
        if judged.run.cases.is_empty() {
            let cases = problem.selected.len();
            context.tell(Event::RunAbandoned { run: author, cases });
        }
        match done {
            Ok(readied) => judged.readied = Some(readied),
            Err(_) if context.is_cancelled() => {
                judged.run.cases = judged.no_results().take_results()
            }
            Err(why) => {
                judged.run.cases.clear();
                judged.run.verdict = Verdict::Je;
                judged.run.message = Message(Some(why));
            }
        }
        judged.conclude();
        let forgiven = judged.forgiven();
        judged.run.notes.extend(forgiven);
        judged
    }

    pub(super) fn reopen(
        context: &'a Context<'a>,
        submission: &'a Submission<'a>,
        run: Run,
    ) -> Result<Self> {
        let Submission {
            problem,
            source,
            flavour,
            author,
            ..
        } = submission;
        let readied = Some(solution::ready(context, problem, source, *flavour, &[])?);
        let mut judged = Self {
            submission,
            run,
            readied,
            stored: None,
            context,
        };
        judged.stored = judged
            .solution()
            .map(|solution| StoredResults::of(solution, author));
        Ok(judged)
    }

    pub fn solution(&self) -> Option<&Solution<'a>> {
        match &self.readied {
            Some(Readied::Ready(solution)) => Some(solution),
            _ => None,
        }
    }

    pub fn tell(&self, event: Event) {
        self.context.tell(event);
    }

    /// A note on each habit that its build or some case forgave.
    pub fn forgiven(&self) -> Vec<Text> {
        let program = self.solution().and_then(Solution::program);
        let built = program.into_iter().flat_map(|program| &program.info.habits);
        let run = self.run.cases.iter().flat_map(|case| &case.forgiven);
        let habits = BTreeSet::from_iter(built.chain(run));
        habits.into_iter().map(|habit| habit.note()).collect()
    }

    /// Judges the cases that were left out, where what stopped the run has since been changed.
    pub fn resume(&mut self) {
        let known = |position: usize| {
            let result = &self.run.cases[position];
            (result.verdict != Verdict::Skip).then(|| result.clone())
        };
        if let Some(solution) = self.solution() {
            self.run.cases = self.judge_unknown(solution, known, |_| {});
        }
    }

    /// Takes in a result for the case at `position`.
    pub fn record(&mut self, position: usize, judged: JudgedCase) {
        self.run.cases[position] = self.save_output(judged);
    }

    /// Fills in all that follows from the results of the cases.
    pub fn conclude(&mut self) {
        // An input that the judge made for this run has no file that the user could open afterwards.
        let is_temporary = |file: &String| {
            let root = self.context.sandbox.scratch.root();
            root.is_ok_and(|root| Path::new(file).starts_with(shown(root)))
        };
        for (position, result) in self.run.cases.iter_mut().enumerate() {
            if result.verdict.is_failure() {
                let path = self.submission.problem.case(position).input.path();
                let file = path.map(|path| shown(path.strip_prefix(".").unwrap_or(path)));
                result.file = file.filter(|file| !is_temporary(file));
            }
        }
        let was_cut_short = self.context.is_cancelled() && self.run.skipped() > 0;
        conclude(&mut self.run, was_cut_short);
    }

    fn ready_and_run(&mut self) -> Result<Readied<'a>> {
        let Submission {
            problem,
            source,
            flavour,
            ..
        } = self.submission;
        let readied = solution::ready(self.context, problem, source, *flavour, &[])?;
        let run = &mut self.run;
        let info = match &readied {
            Readied::Ready(solution) => solution.program().map(|program| &program.info),
            Readied::CompileError(info, _) => Some(info),
        };
        if let Some(info) = info {
            let language = info.language.as_ref();
            run.language = language.map(|it| it.name.clone()).or(run.language.take());
            run.notes.clone_from(&info.remarks);
        }
        match &readied {
            Readied::Ready(solution) => self.run_cases(solution)?,
            Readied::CompileError(_, reason) => {
                run.verdict = Verdict::Ce;
                run.message = Message(Some(reason.clone()));
            }
        }
        Ok(readied)
    }

    /// Gives the run a result for each selected case.
    fn run_cases(&mut self, solution: &Solution<'a>) -> Result<()> {
        let Submission {
            problem,
            author,
            example,
            ..
        } = self.submission;
        if let Some(program) = solution.program() {
            self.run.solution.clone_from(&program.label);
        }
        self.run.confinement = solution.confinement();
        self.run.setup = self.submission.setup(self.context, solution.harness());
        let stored = StoredResults::of(solution, author);
        let timed = example.and_then(|example| problem.timed.get(&example.source.label));
        let known = |position| {
            let reusable = stored.find(position);
            let just_timed = timed.and_then(|timed| timed.get(&problem.case(position).name));
            let result = just_timed.cloned().or(reusable)?;
            // A result does not hold the whole output that `--save-output` asks for.
            (self.context.options.save_output.is_none() || !result.verdict.is_failure())
                .then_some(result)
        };
        let tell_done = |case: &str| self.context.tell(Event::CaseDone { run: author, case });
        self.run.cases = self.judge_unknown(solution, known, tell_done);
        if !self.context.is_cancelled() {
            solution.check_machine()?;
        }
        stored.save_cases(&self.run.cases);
        self.stored = Some(stored);
        if self.run.cases.iter().any(|case| case.needed_leniency) {
            self.run.notes.push(say::others_would_say_pe());
        }
        Ok(())
    }

    /// Runs each case that is needed and has no `known` result.
    fn judge_unknown(
        &self,
        solution: &Solution,
        known: impl Fn(usize) -> Option<CaseResult> + Sync,
        tell_done: impl Fn(&str) + Sync,
    ) -> Vec<CaseResult> {
        let results = Mutex::new(self.no_results());
        self.context
            .sandbox
            .scheduler
            .map(&self.starting_order(), |&position| {
                let case = self.submission.problem.case(position);
                if let Some(result) = known(position) {
                    lock(&results).enter(position, result);
                } else if !lock(&results).can_skip(position) {
                    let result = self.save_output(solution.judge_case(case));
                    lock(&results).enter(position, result);
                }
                tell_done(&case.name);
            });
        lock(&results).take_results()
    }

    fn no_results(&self) -> CaseResults<'_> {
        let problem = self.submission.problem;
        let names = (0..problem.selected.len()).map(|position| &*problem.case(position).name);
        let mut results = CaseResults::new(names, &self.run.setup);
        results.early_stop = EarlyStop::of(&self.run.rules, &self.run.setup);
        results
    }

    /// Large cases start first, or the last of them would run while the other cores idle. They
    /// keep their order where the first failure in that order may end the run.
    fn starting_order(&self) -> Vec<usize> {
        let problem = self.submission.problem;
        let keeps_order = self.run.setup.fail_fast || self.run.setup.stops_when_settled;
        let mut order: Vec<_> = (0..problem.selected.len()).collect();
        order.sort_by_cached_key(|position| {
            let case = problem.case(*position);
            let weight = if keeps_order { 0 } else { case.size >> 16 };
            Reverse((self.context.options.first.contains(&case.name), weight))
        });
        order
    }

    fn save_output(&self, JudgedCase { result, recording }: JudgedCase) -> CaseResult {
        if let (Some(folder), Some(recording)) = (&self.context.options.save_output, &recording)
            && result.verdict.is_failure()
            && let Err(why) = saved_output::save(
                &folder.join(&self.submission.output_folder),
                &result.name,
                recording,
            )
        {
            self.context.warn(say::output_not_saved(why));
        }
        result
    }
}
