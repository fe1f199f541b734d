//! Searching for an input that a solution fails, and shrinking it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::case::{Solver, Trial};
use super::checker::tool_limits;
use super::execute::Input;
use super::reference::{Reference, must_succeed};
use super::validate::Validators;
use super::{Judge, Prepared};
use crate::language::{Built, Flavour, Program};
use crate::model::{Case, CaseResult, Content, Counterexample, Search, Source, Verdict};
use crate::support::blob::Blob;
use crate::support::decode;
use crate::words::{Result, Text, say};

/// Without a validator to vouch for cuts, so many more inputs are drawn in hope of a smaller one.
const FURTHER_DRAWS: u64 = 300;
/// The most cuts of lines and tokens that are tried.
const MOST_CUTS: usize = 2000;

pub struct Hunt {
    pub solution: Source,
    pub generator: Option<Source>,
    pub reference: Option<Source>,
    pub seed: u64,
    pub time: Duration,
}

struct Failure {
    input: Vec<u8>,
    answer: Vec<u8>,
    result: CaseResult,
}

struct Hunter<'a> {
    trial: Trial<'a>,
    hunt: &'a Hunt,
    generator: Option<(Program, &'a str)>,
    reference: Option<Reference>,
    validators: Validators<'a>,
}

impl Judge<'_> {
    /// The inner error is the compiler's, where the solution does not compile.
    pub fn stress(&self, prepared: &Prepared, hunt: &Hunt) -> Result<Result<Search>> {
        let package = &prepared.package;
        let generator = hunt.generator.as_ref().or(package.generator.as_ref());
        if generator.is_none()
            && package
                .builtin
                .and_then(|problem| problem.generate(hunt.seed, 0))
                .is_none()
        {
            return Err(say::no_generator(&package.name));
        }
        let reference = match hunt.reference.clone().or_else(|| package.reference()) {
            _ if package.is_interactive() => None,
            Some(source) => Some(self.reference(package, &source)?),
            None => return Err(say::no_reference(&package.name).then(say::give_reference())),
        };
        let program = match self.build(package, &hunt.solution, false, Flavour::Faster)? {
            Built::Ready(program) => program,
            Built::Rejected(_, words) => return Ok(Err(words)),
            Built::Unavailable(why) => return Err(why),
        };
        self.confinement_of(&program, &prepared.secrets);
        let build =
            |source| Ok::<_, Text>((self.require(package, source, true)?, source.label.as_str()));
        let hunter = Hunter {
            trial: Trial::new(self, prepared, Solver::Program(&program))?,
            hunt,
            generator: generator.map(build).transpose()?,
            reference,
            validators: self.validators(package)?,
        };
        self.pool.install(|| hunter.search(&program)).map(Ok)
    }
}

impl Hunter<'_> {
    fn search(&self, program: &Program) -> Result<Search> {
        let deadline = Instant::now() + self.hunt.time;
        let (tried, last) = (AtomicU64::new(0), AtomicU64::new(u64::MAX));
        let goes_on = |index: &u64| {
            let in_time = *index == 0 || Instant::now() < deadline;
            in_time
                && *index < last.load(Ordering::Relaxed)
                && !self.trial.judge.sandbox.cancel.is_set()
        };
        let found = earliest((0..).take_while(goes_on), |index| {
            let Some(input) = self.draw(index)? else {
                last.fetch_min(index, Ordering::Relaxed);
                return Ok(None);
            };
            let failure = self.try_input(input)?;
            tried.fetch_add(1, Ordering::Relaxed);
            Ok(failure.map(|failure| (index, failure)))
        });
        let found = found.or_else(|why| {
            if self.trial.judge.sandbox.cancel.is_set() {
                Ok(None)
            } else {
                Err(why)
            }
        })?;

        let mut search = Search {
            problem: self.trial.prepared.package.name.clone(),
            seed: self.hunt.seed,
            tried: tried.into_inner(),
            exhausted: false,
            shrunk: self.validators.any(),
            counterexample: None,
            saved: None,
        };
        let Some((index, failure)) = found else {
            search.exhausted = search.tried == last.into_inner();
            return Ok(search);
        };
        search.tried = index + 1;
        let Failure {
            input,
            answer,
            result,
        } = if search.shrunk {
            self.shrink(failure)
        } else {
            self.draw_smaller(index, failure)
        };
        let got = match self.reference {
            Some(_) => self.trial.judge.capture(
                program,
                &self.trial.limits,
                &[],
                &Input::of(Blob::Memory(input[..].into())),
                None,
            ),
            None => Err(Text::default()),
        };
        let got = got
            .ok()
            .and_then(|(_, got)| got.slice(0, 2 * answer.len() as u64 + (1 << 16)).ok())
            .unwrap_or_default();
        let [input, expected, got] = [input, answer, got].map(|bytes| decode::characters(&bytes));
        search.counterexample = Some(Counterexample {
            input,
            expected,
            got,
            result,
        });
        Ok(search)
    }

    /// Input number `index`, or `None` after the last that there is.
    fn draw(&self, index: u64) -> Result<Option<Vec<u8>>> {
        let (judge, package) = (self.trial.judge, &self.trial.prepared.package);
        let Some((generator, label)) = &self.generator else {
            return Ok(package
                .builtin
                .and_then(|problem| problem.generate(self.hunt.seed, index)));
        };
        let (seed, nothing) = (
            [self.hunt.seed.wrapping_add(index).to_string()],
            Input::of(Blob::Static(b"")),
        );
        let (outcome, input) = judge.shared(|| {
            judge.capture(
                generator,
                &tool_limits(&self.trial.limits),
                &seed,
                &nothing,
                None,
            )
        })?;
        must_succeed(label, generator, &outcome)?;
        let input = decode::clean(&input.slice(0, u64::MAX)?);
        match judge.objection(&self.validators, &case(&input, None))? {
            Some(objection) => Err(say::generated_invalid(label, &seed[0], objection)),
            None => Ok(Some(input)),
        }
    }

    fn try_input(&self, input: Vec<u8>) -> Result<Option<Failure>> {
        let answer = self
            .reference
            .as_ref()
            .map(|reference| self.trial.judge.answer(reference, &input))
            .transpose()?;
        let result = self.trial.judge(&case(&input, answer.as_deref()));
        match result.verdict {
            Verdict::Ac => Ok(None),
            Verdict::Je | Verdict::Skip => Err(result.message.0.unwrap_or_else(say::interrupted)),
            _ => Ok(Some(Failure {
                input,
                answer: answer.unwrap_or_default(),
                result,
            })),
        }
    }

    /// Takes the first smaller input that still fails, until none does. An input on which the
    /// reference fails, or an interruption, only ends the shrinking sooner.
    fn shrink(&self, mut failure: Failure) -> Failure {
        let (judge, builtin) = (self.trial.judge, self.trial.prepared.package.builtin);
        let fails = |input: Vec<u8>| {
            let valid = matches!(
                judge.objection(&self.validators, &case(&input, None)),
                Ok(None)
            );
            Ok(valid
                .then(|| self.try_input(input).ok().flatten())
                .flatten())
        };
        let mut cuts_left = MOST_CUTS;
        loop {
            let smaller = match builtin {
                Some(problem) => earliest(problem.smaller(&failure.input).into_iter(), fails),
                None => {
                    let numbered = super::cuts::of(&failure.input).take(cuts_left).enumerate();
                    let found = earliest(numbered, |(count, input)| {
                        Ok(fails(input)?.map(|failure| (count, failure)))
                    });
                    found.map(|found| {
                        found
                            .inspect(|(count, _)| cuts_left -= count + 1)
                            .map(|(_, failure)| failure)
                    })
                }
            };
            match smaller {
                Ok(Some(smaller)) => failure = smaller,
                _ => return failure,
            }
        }
    }

    fn draw_smaller(&self, index: u64, mut failure: Failure) -> Failure {
        let draw = |index| {
            self.draw(index)
                .ok()
                .flatten()
                .filter(|input| input.len() < failure.input.len())
        };
        let mut inputs: Vec<_> = (index + 1..index + FURTHER_DRAWS)
            .into_par_iter()
            .filter_map(draw)
            .collect();
        inputs.sort_by_key(Vec::len);
        if let Ok(Some(smaller)) = earliest(inputs.into_iter(), |input| self.try_input(input)) {
            failure = smaller;
        }
        failure
    }
}

fn case(input: &[u8], answer: Option<&[u8]>) -> Case {
    Case::new(
        "stress".into(),
        Content::Memory(input.into()),
        answer.map(|answer| Content::Memory(answer.into())),
    )
}

/// What `test` finds in the earliest item that it finds anything in, whichever worker is quicker.
fn earliest<I: Send, T: Send>(
    items: impl Iterator<Item = I> + Send,
    test: impl Fn(I) -> Result<Option<T>> + Sync,
) -> Result<Option<T>> {
    let best = AtomicU64::new(u64::MAX);
    let pending = (0..)
        .zip(items)
        .take_while(|(position, _)| *position < best.load(Ordering::Relaxed));
    let found = pending.par_bridge().filter_map(|(position, item)| {
        let found = test(item).transpose()?;
        best.fetch_min(position, Ordering::Relaxed);
        Some((position, found))
    });
    found
        .min_by_key(|(position, _)| *position)
        .map(|(_, found)| found)
        .transpose()
}
