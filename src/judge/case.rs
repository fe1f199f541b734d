//! One solution on one case.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::checker::{Helper, Papers, Ruling};
use super::execute::{Input, may_be_unfair, verdict_of};
use super::{Judge, Prepared};
use crate::compare::{Match, Matcher};
use crate::language::Program;
use crate::model::{Case, CaseResult, Comparison, Limits, Message, Mode, Verdict};
use crate::problem::Problem;
use crate::sandbox::{Job, Outcome};
use crate::support::blob::Blob;
use crate::words::{Result, Text, quoted, say, shown};
use crate::{explain, os};

#[derive(Clone, Copy)]
pub enum Solver<'a> {
    Program(&'a Program),
    /// A built-in problem's own `solve`, in this process.
    Builtin(&'static dyn Problem),
}

/// A solution that is ready for its cases.
pub struct Trial<'a> {
    pub judge: &'a Judge<'a>,
    pub prepared: &'a Prepared,
    pub solver: Solver<'a>,
    pub limits: Limits,
    pub checkers: &'a [Helper],
    /// Whether `lines` has passed an output that `exact` would not.
    pub lenient: AtomicBool,
}

/// One try at a case.
pub struct Attempt<'a> {
    pub case: &'a Case,
    pub input: Input<'a>,
    /// The answer file as it was saved.
    pub answer: Blob,
    /// Whether it runs alone, and waiting for a core is not held against it.
    pub patient: bool,
    pub result: CaseResult,
    /// Whether its `TLE` may be the machine's doing.
    pub doubtful: bool,
}

impl<'a> Trial<'a> {
    pub fn new(judge: &'a Judge, prepared: &'a Prepared, solver: Solver<'a>) -> Result<Self> {
        let language = match solver {
            Solver::Program(program) => program.listing.language.as_ref(),
            Solver::Builtin(_) => None,
        };
        let terms = judge.terms(prepared, language.map(|language| language.name.as_str()))?;
        let checkers = terms
            .and_then(|terms| terms.checker.as_ref())
            .map_or(&prepared.checkers[..], std::slice::from_ref);
        let limits = judge
            .settings
            .limits(terms.map_or(prepared.package.limits, |terms| terms.limits));
        Ok(Self {
            judge,
            prepared,
            solver,
            limits,
            checkers,
            lenient: AtomicBool::new(false),
        })
    }

    pub fn judge(&self, case: &Case) -> CaseResult {
        // The judge's own failure, such as a keeper that was killed, is worth one more try.
        let attempt = |patient| {
            self.attempt(case, patient)
                .or_else(|_| self.attempt(case, patient))
        };
        let last = match self.judge.shared(|| attempt(false)) {
            Ok((_, true)) => self.judge.alone(|| attempt(true)),
            first => first,
        };
        let mut failed = CaseResult::new(&case.name, Verdict::Skip);
        match last {
            Ok((result, _)) => return result,
            Err(_) if self.judge.sandbox.cancel.is_set() => {}
            Err(why) => failed.fail(Verdict::Je, "fault", why),
        }
        failed
    }

    fn attempt(&self, case: &Case, patient: bool) -> Result<(CaseResult, bool)> {
        self.judge.sandbox.cancel.check()?;
        let package = &self.prepared.package;
        let answer = match (&case.fault, &case.answer) {
            (Some(fault), _) => return Err(fault.clone()),
            (None, Some(answer)) => Blob::open(answer)?,
            (None, None) if package.is_interactive() => Blob::Static(b""),
            (None, None) => return Err(self.no_answer(case)),
        };
        let (input, result) = (
            Input::open(&case.input)?,
            CaseResult::new(&case.name, Verdict::Ac),
        );
        let mut attempt = Attempt {
            case,
            input,
            answer,
            patient,
            result,
            doubtful: false,
        };
        attempt.result.points = case.options().points;
        match (
            self.solver,
            &self.prepared.interactor,
            package.builtin.and_then(Problem::dialogue),
        ) {
            (Solver::Program(program), Some(interactor), _) => {
                self.interact(program, interactor, &mut attempt)?
            }
            (Solver::Program(program), None, Some(dialogue)) => {
                self.converse(program, dialogue, &mut attempt)?
            }
            (Solver::Program(program), None, None) => self.run(program, &mut attempt)?,
            (Solver::Builtin(problem), ..) => self.solve(problem, &mut attempt)?,
        }
        if attempt.result.verdict.is_rejection() {
            explain::evidence::show_input(&mut attempt.result, &attempt.input.blob)?;
        }
        Ok((attempt.result, attempt.doubtful))
    }

    fn no_answer(&self, case: &Case) -> Text {
        let package = &self.prepared.package;
        let Some(input) = case.input.path() else {
            return say::no_answer(&case.name);
        };
        let by_hand = shown(&crate::cases::answer_path(input));
        say::no_answer(shown(input)).then(match package.reference() {
            Some(_) => say::write_answer_by_command(by_hand, quoted(&package.argument)),
            None => say::write_answer(by_hand, quoted(&package.argument)),
        })
    }

    pub fn job(&self, program: &Program, attempt: &Attempt) -> Job {
        let mut job = program.job(&self.limits);
        job.command
            .extend(attempt.case.options().arguments.iter().map(Into::into));
        job.bounds.patient = attempt.patient;
        job
    }

    /// The wall limit where the judge keeps the clock, and cannot leave out waits for a core.
    pub fn dialogue_wall(&self, attempt: &Attempt) -> Duration {
        self.limits.wall() * if attempt.patient { 5 } else { 1 }
    }

    fn run(&self, program: &Program, attempt: &mut Attempt) -> Result<()> {
        let answer = attempt.answer.clone();
        let mode = if self.checkers.is_empty() {
            self.comparison(attempt.case).mode
        } else {
            Mode::Exact
        };
        let mut matcher = Matcher::under(&answer, mode);
        let (job, files) = (
            self.job(program, attempt),
            attempt.case.options().files.as_deref(),
        );
        let outcome = self.judge.execute(
            program,
            job,
            &attempt.input,
            files,
            self.limits.output_for(answer.len()),
            &mut matcher,
        )?;
        match verdict_of(&outcome, &self.limits, program) {
            None => self.judge_output(matcher, attempt)?,
            Some(verdict) => {
                let compared = verdict == Verdict::Re && self.checkers.is_empty();
                let right = compared
                    && !matches!(
                        matcher.finish(self.comparison(attempt.case))?,
                        Match::Different(_)
                    );
                self.reject(
                    program,
                    verdict,
                    &outcome,
                    right && answer.len() > 0,
                    attempt,
                );
            }
        }
        self.record(program, &outcome, attempt);
        Ok(())
    }

    /// Fails a case for how its program ended. `right` says that its output would have passed.
    pub fn reject(
        &self,
        program: &Program,
        verdict: Verdict,
        outcome: &Outcome,
        right: bool,
        attempt: &mut Attempt,
    ) {
        let limits = Limits {
            output: Some(self.limits.output_for(attempt.answer.len())),
            ..self.limits
        };
        let (cause, message) =
            explain::crash::failure(verdict, outcome, &limits, &program.listing, right);
        attempt.result.fail(verdict, &cause, message);
        attempt.doubtful = verdict == Verdict::Tle && may_be_unfair(outcome, &self.limits);
    }

    /// Notes a program's figures and, if it failed, what it said.
    pub fn record(&self, program: &Program, outcome: &Outcome, attempt: &mut Attempt) {
        let result = &mut attempt.result;
        (result.cpu, result.wall, result.memory) = (outcome.cpu, outcome.wall, outcome.memory);
        if result.verdict.is_rejection() {
            explain::evidence::show_stderr(
                result,
                &program.listing,
                &outcome.stderr,
                program.is_confined(),
            );
        }
    }

    fn solve(&self, problem: &dyn Problem, attempt: &mut Attempt) -> Result<()> {
        let answer = attempt.answer.clone();
        let mut matcher = Matcher::new(&answer);
        let (started, before) = (Instant::now(), os::own_usage());
        let solved = catch_unwind(AssertUnwindSafe(|| {
            problem.solve(&mut attempt.input.blob.reader(0), &mut matcher)
        }));
        let (after, result) = (os::own_usage(), &mut attempt.result);
        (result.cpu, result.wall, result.memory) =
            (after.cpu - before.cpu, started.elapsed(), after.peak);
        match solved {
            Ok(Ok(())) => self.judge_output(matcher, attempt)?,
            Ok(Err(crate::SolveError::Io(error))) => return Err(error.into()),
            Ok(Err(error)) => result.fail(
                Verdict::Re,
                "input",
                say::unreadable_input(Text::from(error)),
            ),
            Err(panic) => {
                let words = panic
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or(panic.downcast_ref::<&str>().copied());
                result.fail(Verdict::Re, "panic", say::panicked(words.unwrap_or("?")));
            }
        }
        Ok(())
    }

    fn comparison(&self, case: &Case) -> Comparison {
        self.prepared.comparison(Some(case), &self.judge.settings)
    }

    fn judge_output(&self, matcher: Matcher, attempt: &mut Attempt) -> Result<()> {
        if !self.checkers.is_empty() {
            return self.check(&matcher.output()?, attempt);
        }
        let comparison = self.comparison(attempt.case);
        match matcher.finish(comparison)? {
            Match::Equivalent if comparison == Comparison::new(Mode::Lines) => {
                self.lenient.store(true, Ordering::Relaxed)
            }
            Match::Identical | Match::Equivalent => {}
            Match::Different(mismatch) => {
                explain::mismatch::reject(
                    &mut attempt.result,
                    &mismatch,
                    self.prepared.package.builtin,
                    &attempt.input.blob,
                )?;
            }
        }
        Ok(())
    }

    /// Puts an output to each checker, until one does not accept it.
    pub fn check(&self, output: &Blob, attempt: &mut Attempt) -> Result<()> {
        let answer = attempt.answer.clone().clean()?.with_last_newline()?;
        for checker in self.checkers {
            let papers = Papers {
                input: &attempt.input.blob,
                answer: &answer,
                arguments: &attempt.case.options().checker_arguments,
            };
            let ruling = self.judge.check(checker, &self.limits, &papers, output)?;
            self.apply(ruling, attempt);
            if attempt.result.verdict.is_rejection() && self.prepared.interactor.is_none() {
                explain::mismatch::show_difference(&mut attempt.result, output, &answer)?;
            }
            if attempt.result.verdict != Verdict::Ac {
                break;
            }
        }
        Ok(())
    }

    pub fn apply(&self, ruling: Ruling, attempt: &mut Attempt) {
        let result = &mut attempt.result;
        if ruling.verdict != Verdict::Ac {
            return result.fail(
                ruling.verdict,
                "checker",
                ruling.message.unwrap_or_else(say::checker_silent),
            );
        }
        let group = self
            .prepared
            .package
            .scoring
            .as_ref()
            .and_then(|root| root.path_to(&result.name).last());
        let rate = result
            .points
            .or(group.map(|group| group.case_points))
            .unwrap_or(0.0);
        result.points = ruling
            .score
            .or(ruling.multiplier.map(|share| share * rate))
            .or(result.points);
        result.message = Message(ruling.message);
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, Write};

    use super::super::{Entry, Settings};
    use super::*;
    use crate::model::{Content, Package};
    use crate::{InputError, SolveError};

    #[derive(Debug)]
    struct Fragile;

    impl Problem for Fragile {
        fn name(&self) -> &'static str {
            "fragile"
        }

        fn solve(&self, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), SolveError> {
            assert!(input.fill_buf()? != b"boom", "it broke");
            Ok(output.write_all(b"ok\n")?)
        }

        fn validate(&self, _: &[u8]) -> Result<(), InputError> {
            Ok(())
        }
    }

    #[test]
    fn a_panic_in_a_problem_fails_that_case_alone() {
        let case = |input: &'static str| {
            Case::new(
                input.into(),
                Content::Embedded(input.as_bytes()),
                Some(Content::Embedded(b"ok\n")),
            )
        };
        let package = Package {
            builtin: Some(&Fragile),
            cases: vec![case("boom"), case("fine")],
            ..Package::new("fragile", "nowhere".as_ref())
        };
        let judge = Judge::new(
            Settings::default(),
            Default::default(),
            Default::default(),
            Box::new(|_| {}),
        )
        .unwrap();
        let prepared = judge.prepare(package).unwrap();
        let run = judge
            .judge(&[Entry::new(&prepared, prepared.package.reference().unwrap())])
            .remove(0)
            .run;
        assert_eq!(
            run.cases
                .iter()
                .map(|case| case.verdict)
                .collect::<Vec<_>>(),
            [Verdict::Re, Verdict::Ac]
        );
        assert!(
            run.cases[0]
                .message
                .0
                .as_ref()
                .unwrap()
                .to_string()
                .contains("it broke")
        );
    }
}
