//! All compiles and cases on one pool of workers, and their results back in case order.

use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::case::{Solver, Trial};
use super::execute::Input;
use super::ledger::Ledger;
use super::{Judge, Prepared, conclude};
use crate::explain;
use crate::language::{Built, Flavour, Listing, Program};
use crate::model::{
    Body, CaseResult, Confinement, Event, Example, Limits, Marking, Message, Run, Setup, Size,
    Source, Verdict,
};
use crate::words::{Result, Text, say, shown};

/// A solution to judge on a problem.
pub struct Entry<'a> {
    pub prepared: &'a Prepared,
    pub source: Source,
    pub example: Option<&'a Example>,
    pub marking: Option<Marking>,
    /// The words before and after `--case NAME` in the command that judges it again.
    pub rerun: Option<(String, String)>,
    /// Whether it is run only to be timed.
    pub timing: bool,
}

impl<'a> Entry<'a> {
    pub fn new(prepared: &'a Prepared, source: Source) -> Self {
        Self {
            prepared,
            source,
            example: None,
            marking: None,
            rerun: None,
            timing: false,
        }
    }

    pub(super) fn timing(prepared: &'a Prepared, source: Source) -> Self {
        Self {
            timing: true,
            ..Self::new(prepared, source)
        }
    }
}

pub struct Judged {
    /// A solution that could not be judged at all is a `JE` with no cases, and says why.
    pub run: Run,
    /// Whether that is for want of its language.
    pub unavailable: bool,
}

impl Judge<'_> {
    pub fn judge(&self, entries: &[Entry]) -> Vec<Judged> {
        (self.observer)(Event::Planned(
            entries
                .iter()
                .map(|entry| entry.prepared.selected.len())
                .sum(),
        ));
        // A bridge hands out items one by one and in order, so no worker sits on a backlog.
        let each = |(position, entry)| (position, self.judge_entry(entry));
        let mut judged: Vec<_> = self
            .pool
            .install(|| entries.iter().enumerate().par_bridge().map(each).collect());
        judged.sort_by_key(|(position, _)| *position);
        judged.into_iter().map(|(_, judged)| judged).collect()
    }

    fn judge_entry(&self, entry: &Entry) -> Judged {
        let Entry {
            prepared, source, ..
        } = entry;
        let mut judged = Judged {
            run: self.blank_run(entry),
            unavailable: false,
        };
        let run = &mut judged.run;
        let flavour = if entry.marking.is_some() {
            Flavour::Plain
        } else {
            Flavour::Faster
        };
        let done = match source.body {
            Body::Builtin(problem) if problem.dialogue().is_none() => {
                self.try_cases(entry, Solver::Builtin(problem), run)
            }
            _ => self
                .build(&prepared.package, source, false, flavour)
                .and_then(|built| match built {
                    Built::Ready(program) => self.try_program(entry, &program, run),
                    Built::Rejected(listing, words) => {
                        describe(run, &listing, Some(&words));
                        (run.verdict, run.message) = (Verdict::Ce, Message(Some(words)));
                        run.confinement = if self.settings.policy.unconfined {
                            Confinement::None
                        } else {
                            crate::os::confinement()
                        };
                        Ok(())
                    }
                    Built::Unavailable(why) => {
                        judged.unavailable = true;
                        Err(why)
                    }
                }),
        };
        if run.cases.is_empty() {
            (self.observer)(Event::Advanced(prepared.selected.len()));
        }
        let cancelled = self.sandbox.cancel.is_set();
        match done {
            Ok(()) => {}
            Err(_) if cancelled => {
                let skipped =
                    |at: &usize| CaseResult::new(&prepared.package.cases[*at].name, Verdict::Skip);
                run.cases = prepared.selected.iter().map(skipped).collect();
            }
            Err(why) => (run.verdict, run.message) = (Verdict::Je, Message(Some(why))),
        }
        let cut_short = cancelled && run.cases.iter().any(|case| case.verdict == Verdict::Skip);
        conclude(
            run,
            cut_short || run.setup.filtered || self.settings.shard.is_some(),
        );
        judged
    }

    fn blank_run(&self, entry: &Entry) -> Run {
        let Entry {
            prepared,
            source,
            example,
            ..
        } = entry;
        let package = &prepared.package;
        let limits = self.settings.limits(package.limits);
        let comparison = match (&prepared.interactor, &prepared.checkers[..]) {
            (Some(interactor), _) => say::by_interactor(&interactor.label),
            (None, [checker, ..]) => say::by_checker(&checker.label),
            (None, []) if package.is_interactive() => say::by_dialogue(),
            (None, []) => prepared.comparison(None, &self.settings).describe(),
        };
        Run {
            marking: entry.marking.clone(),
            problem: package.name.clone(),
            solution: source.label.clone(),
            language: matches!(source.body, Body::Builtin(_)).then(|| "rust".into()),
            confinement: Confinement::None,
            verdict: Verdict::Skip,
            passed: 0,
            total: prepared.total,
            score: None,
            max_score: None,
            complete: false,
            message: Message(None),
            expected: example.map(|example| example.expected.clone()),
            as_expected: None,
            rules: example
                .map(|example| example.rules.clone())
                .unwrap_or_default(),
            notes: Vec::new(),
            setup: Setup {
                origin: package.origin.clone(),
                comparison,
                time: limits.time,
                memory: limits.memory,
                output: limits.output_for(0),
                filtered: prepared.total < package.cases.len(),
                fail_fast: self.settings.fail_fast && !entry.timing,
                exhaustive: self.settings.verifying || entry.timing,
                scoring: package.scoring.clone(),
                scored: package.scored,
                rerun: entry.rerun.clone(),
            },
            groups: Vec::new(),
            cases: Vec::new(),
        }
    }

    fn try_program(&self, entry: &Entry, program: &Program, run: &mut Run) -> Result<()> {
        describe(run, &program.listing, None);
        run.confinement = self.confinement_of(program, &entry.prepared.secrets);
        self.try_cases(entry, Solver::Program(program), run)?;
        if !run.setup.exhaustive {
            // Only an explanation is lost if this fails.
            let _ = self.locate_crash(entry, &program.listing, run);
        }
        Ok(())
    }

    /// Warns where it is less than was asked for.
    pub(super) fn confinement_of(
        &self,
        program: &Program,
        secrets: &[std::path::PathBuf],
    ) -> Confinement {
        let (level, exposing) = program.confinement(secrets);
        match (crate::os::confinement(), exposing) {
            _ if !program.is_confined() => {}
            (Confinement::None, _) => self.warn(say::no_confinement()),
            (Confinement::Partial, _) => self.warn(say::partial_confinement()),
            (Confinement::Full, Some(folder)) => self.warn(say::answers_readable(shown(&folder))),
            (Confinement::Full, None) => {}
        }
        level
    }

    fn try_cases(&self, entry: &Entry, solver: Solver, run: &mut Run) -> Result<()> {
        let prepared = entry.prepared;
        let trial = Trial::new(self, prepared, solver)?;
        let setup = &mut run.setup;
        (setup.time, setup.memory, setup.output) = (
            trial.limits.time,
            trial.limits.memory,
            trial.limits.output_for(0),
        );
        if let (None, [checker, ..]) = (&prepared.interactor, trial.checkers) {
            setup.comparison = say::by_checker(&checker.label);
        }

        let case = |position: usize| &prepared.package.cases[prepared.selected[position]];
        let stops = setup.scoring.as_ref().filter(|_| !setup.exhaustive);
        let mut order: Vec<_> = (0..prepared.selected.len()).collect();
        // Large cases start first, or the last of them would run while the other cores idle.
        let weight = |position| {
            if setup.fail_fast {
                0
            } else {
                case(position).size >> 16
            }
        };
        order.sort_by_cached_key(|at| {
            std::cmp::Reverse((self.settings.first.contains(&case(*at).name), weight(*at)))
        });

        let names = (0..order.len()).map(|position| case(position).name.as_str());
        let ledger = Mutex::new(Ledger::new(names, setup.fail_fast, stops));
        let lock = || ledger.lock().unwrap_or_else(PoisonError::into_inner);
        order.into_iter().par_bridge().for_each(|position| {
            if !lock().is_cut(position) {
                let result = trial.judge(case(position));
                lock().enter(position, result);
            }
            (self.observer)(Event::Advanced(1));
        });
        run.cases = ledger
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .results;
        if trial.lenient.load(Ordering::Relaxed) {
            run.notes.push(say::others_would_say_pe());
        }
        Ok(())
    }

    /// Runs the first case that crashed once more under the sanitizers, for the line at fault.
    fn locate_crash(&self, entry: &Entry, listing: &Listing, run: &mut Run) -> Result<()> {
        let package = &entry.prepared.package;
        let sanitizes = listing
            .language
            .as_ref()
            .is_some_and(|language| !language.sanitize.is_empty());
        let crashed = run
            .cases
            .iter()
            .position(|case| case.verdict == Verdict::Re && explain::crash::is_crash(&case.cause));
        let Some(position) = crashed.filter(|_| sanitizes && !package.is_interactive()) else {
            return Ok(());
        };
        let Built::Ready(program) =
            self.build(package, &entry.source, false, Flavour::Sanitized)?
        else {
            return Ok(());
        };
        let memory = Size(run.setup.memory.0 * 2 + Size::mib(512).0);
        let mut job = program.job(&Limits {
            time: run.setup.time * 5,
            memory,
            output: None,
        });
        job.environment.push(
            "ASAN_OPTIONS=detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0".into(),
        );
        job.allow_reading("/proc");
        let case = &package.cases[entry.prepared.selected[position]];
        job.command
            .extend(case.options().arguments.iter().map(Into::into));
        let (input, files) = (Input::open(&case.input)?, case.options().files.as_deref());
        let outcome = self.shared(|| {
            self.execute(
                &program,
                job,
                &input,
                files,
                run.setup.output,
                &mut std::io::sink(),
            )
        })?;
        let message = &mut run.cases[position].message.0;
        *message = message
            .take()
            .map(|text| text.then(explain::crash::sanitizer(&program.listing, &outcome.stderr)));
        Ok(())
    }
}

fn describe(run: &mut Run, listing: &Listing, compiler: Option<&Text>) {
    run.language = run.language.take().or(listing
        .language
        .as_ref()
        .map(|language| language.name.clone()));
    run.notes = explain::source::notes(listing, compiler);
}
