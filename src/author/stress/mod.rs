//! Searching for an input that a solution fails, and shrinking it.

mod shrink;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::validators::Validators;
use crate::base::blob::Blob;
use crate::base::digest::Digest;
use crate::base::model::{
    Body, Case, CaseOptions, CaseResult, Content, Counterexample, Event, Package, Search, Source,
    Verdict,
};
use crate::base::{Result, Text, clip, say};
use crate::build::Flavour;
use crate::explain::isolate::cut;
use crate::explain::{self};
use crate::judge::Reference;
use crate::judge::{Generator, Judge, PreparedProblem, Readied, Solution};
use crate::package::cases;

/// Without a validator to vouch for cuts, this many more inputs are drawn in hope of a smaller one.
const FURTHER_DRAWS: u64 = 300;
/// The most cuts of lines and tokens that are tried.
const MOST_CUTS: usize = 2000;
/// A generator of only two inputs gives the same one this often in two searches of a million.
const SEEDS_COMPARED: u64 = 20;

/// What to search with. A generator or a reference that is not given is the problem's own.
pub struct StressSearch {
    pub solution: Source,
    pub flavour: Flavour,
    pub generator: Option<Source>,
    pub reference: Option<Source>,
    pub seed: u64,
    pub time: Duration,
    /// Whether to store the failing input as a case of the problem.
    pub saves: bool,
}

pub enum StressOutcome {
    CompileError(Text),
    /// The input is reported even if it could not be stored, which the result tells.
    Searched(Box<Search>, Result<()>),
}

/// An input that the solution fails, and its answer, byte for byte.
struct FailingCase {
    input: Vec<u8>,
    /// An interactive problem has none.
    answer: Option<Vec<u8>>,
}

struct Failure {
    case: FailingCase,
    result: CaseResult,
    output: Blob,
}

struct Searcher<'a> {
    judge: &'a Judge<'a>,
    solution: Solution<'a>,
    seed: u64,
    generator: Generator<'a>,
    reference: Option<Reference<'a>>,
    validators: Validators<'a>,
    /// How each drawn input is judged.
    options: Option<Arc<CaseOptions>>,
}

pub fn stress(
    judge: &Judge,
    problem: &PreparedProblem,
    search: &StressSearch,
) -> Result<StressOutcome> {
    let package = &problem.package;
    search.saves.then(|| package.store()).transpose()?;
    let generator = generator(judge, package, search)?;
    let reference = match &search.reference {
        _ if package.is_interactive() => None,
        Some(source) => Some(Reference::build(judge.toolbox(package), source)?),
        None if judge.options().checker.is_some() && package.reference().is_none() => None,
        None => Some(Reference::of(judge, package, Some(say::give_reference()))?),
    };
    let solution = match judge.ready(problem, &search.solution, search.flavour)? {
        Readied::Ready(solution) if !package.is_interactive() => solution.recording(),
        Readied::Ready(solution) => solution,
        Readied::CompileError(info, reason) => {
            return Ok(StressOutcome::CompileError(explain::with_notes(
                &info, reason,
            )));
        }
    };
    let searcher = Searcher {
        judge,
        solution,
        seed: search.seed,
        generator,
        reference,
        validators: Validators::build(judge, package)?,
        options: package.cases.first().map(options_like),
    };
    searcher.check_generator()?;
    searcher.search(search.time, search.saves)
}

fn generator<'a>(
    judge: &'a Judge,
    package: &'a Package,
    search: &StressSearch,
) -> Result<Generator<'a>> {
    let missing = || say::no_generator(&package.name);
    let source = search
        .generator
        .as_ref()
        .or(package.tools.generator.as_ref())
        .ok_or_else(missing)?;
    match source.body {
        Body::Module(module) if module.generate(search.seed, 0).is_none() => Err(missing()),
        _ => Generator::build(judge.toolbox(package), source),
    }
}

impl Searcher<'_> {
    fn search(&self, time: Duration, saves: bool) -> Result<StressOutcome> {
        let mut search = Search {
            problem: self.solution.problem().package.name.clone(),
            seed: self.seed,
            tried: 0,
            exhausted: false,
            shrunk: !self.validators.is_empty(),
            cut: None,
            counterexample: None,
            saved: None,
        };
        let Some((index, failure)) = self.first_failure(time, &mut search)? else {
            return Ok(StressOutcome::Searched(search.into(), Ok(())));
        };
        let Failure {
            case,
            result,
            output,
        } = if search.shrunk {
            self.shrink(self.cut_to_failing_tests(failure, &mut search))
        } else {
            self.cut_to_failing_tests(self.draw_smaller(index, failure), &mut search)
        };
        let answer = case.answer.as_deref().unwrap_or_default();
        let shown_output = output.slice(0, 2 * answer.len() as u64 + (1 << 16))?;
        search.counterexample = Some(Counterexample {
            input: String::from_utf8_lossy(&case.input).into_owned(),
            expected: String::from_utf8_lossy(answer).into_owned(),
            got: String::from_utf8_lossy(&shown_output).into_owned(),
            result: CaseResult {
                name: "stress".into(),
                ..result
            },
        });
        let package = &self.solution.problem().package;
        let save = || match self.reference.is_none() && !package.is_interactive() {
            true => cases::add_for_checker(package, &case.input),
            false => cases::add(package, None, &case.input, case.answer.as_deref()),
        };
        let saved = saves.then(save).transpose().map(|path| search.saved = path);
        Ok(StressOutcome::Searched(search.into(), saved))
    }

    /// A search of one input over and over would say nothing of the solution.
    fn check_generator(&self) -> Result<()> {
        let Generator::Program(program, _) = &self.generator else {
            return Ok(());
        };
        let first = self.generator.draw(self.seed, 0)?;
        for index in 1..SEEDS_COMPARED {
            if self.generator.draw(self.seed, index)? != first {
                return Ok(());
            }
        }
        let complaint = say::generator_ignores_seed(&program.label, SEEDS_COMPARED);
        let input = first.unwrap_or_default();
        match self
            .try_input(input.clone())
            .map_err(|why| self.about_input(why, 0, &input))?
        {
            // That the solution fails the one input is still true, and worth knowing.
            Some(_) => self.judge.tell(Event::Warning(complaint)),
            None => return Err(complaint),
        }
        Ok(())
    }

    /// Adds to the failure of a checker or a reference the input that it failed on.
    fn about_input(&self, why: Text, index: u64, input: &[u8]) -> Text {
        let text = String::from_utf8_lossy(&input[..input.len().min(4096)]);
        let mut lines = text.lines();
        let mut quoted: String = lines
            .by_ref()
            .take(20)
            .map(|line| format!("\n  │ {}", clip(line, 200)))
            .collect();
        if lines.next().is_some() || input.len() > 4096 {
            quoted += "\n  …";
        }
        let seed = match self.generator {
            Generator::Module(_) => self.seed,
            Generator::Program(..) => self.seed.wrapping_add(index),
        };
        Text::join([why, say::on_input_of_seed(seed, quoted)], "\n")
    }

    /// Draws inputs until one fails, and notes in `search` how many that took.
    fn first_failure(&self, time: Duration, search: &mut Search) -> Result<Option<(u64, Failure)>> {
        let deadline = Instant::now() + time;
        let tried = AtomicU64::new(0);
        let input_count = AtomicU64::new(u64::MAX);
        let goes_on = |index: &u64| {
            let in_time = *index == 0 || Instant::now() < deadline;
            in_time && *index < input_count.load(Ordering::Relaxed) && !self.judge.cancel().is_set()
        };
        let try_index = |index| -> Result<_> {
            let Some(input) = self.draw(index)? else {
                input_count.fetch_min(index, Ordering::Relaxed);
                return Ok(None);
            };
            let failure = self
                .try_input(input.clone())
                .map_err(|why| self.about_input(why, index, &input))?;
            tried.fetch_add(1, Ordering::Relaxed);
            Ok(failure.map(|failure| (index, failure)))
        };
        let indices = (0..).take_while(goes_on);
        let found = self
            .judge
            .scheduler()
            .find_first(indices, |index| try_index(index).transpose())
            .transpose();
        let found = match found {
            Err(_) if self.judge.cancel().is_set() => None,
            found => found?,
        };
        search.tried = found
            .as_ref()
            .map_or(tried.into_inner(), |(index, _)| index + 1);
        search.exhausted = found.is_none() && search.tried == input_count.into_inner();
        Ok(found)
    }

    /// Input number `index`, or `None` after the last that there is.
    fn draw(&self, index: u64) -> Result<Option<Vec<u8>>> {
        let drawn = self.generator.draw(self.seed, index)?;
        let (Some(input), Generator::Program(program, _)) = (&drawn, &self.generator) else {
            return Ok(drawn);
        };
        let seed = self.seed.wrapping_add(index);
        match self.validators.objection(&case(input, None))? {
            Some(objection) => Err(say::generated_invalid(&program.label, seed, objection)),
            None => Ok(drawn),
        }
    }

    fn try_input(&self, input: Vec<u8>) -> Result<Option<Failure>> {
        let answer = match &self.reference {
            Some(reference) => Some(reference.answer(&input)?),
            None if self.solution.problem().package.is_interactive() => None,
            // The checker is given an empty answer.
            None => Some(Vec::new()),
        };
        let judged = self.solution.judge_case(&Case {
            options: self.options.clone(),
            ..case(&input, answer.as_deref())
        });
        match judged.result.verdict {
            Verdict::Ac => Ok(None),
            Verdict::Je | Verdict::Skip => {
                Err(judged.result.message.0.unwrap_or_else(say::interrupted))
            }
            _ => Ok(Some(Failure {
                case: FailingCase { input, answer },
                result: judged.result,
                output: judged
                    .recording
                    .map_or(Blob::EMPTY, |recording| recording.stdout),
            })),
        }
    }

    /// Cuts an input of many tests to those that it takes to fail, and notes in `search` which.
    fn cut_to_failing_tests(&self, failure: Failure, search: &mut Search) -> Failure {
        let expert = self.solution.problem().package.tools.input_expert;
        let (None, Some(reference), Some(answer)) = (expert, &self.reference, &failure.case.answer)
        else {
            return failure;
        };
        let cut = cut::to_failing_tests(
            &failure.case.input,
            answer,
            |input| reference.answer(input).ok(),
            |input| Some(self.try_input(input).ok()?.is_none()),
        );
        if let Some(cut) = cut
            && let Some((_, smaller)) = self.first_failing([cut.input].into_iter())
        {
            search.cut = Some(cut.tests);
            return smaller;
        }
        failure
    }

    /// Takes the first smaller input that still fails, until none does.
    fn shrink(&self, mut failure: Failure) -> Failure {
        let mut cuts_left = MOST_CUTS;
        loop {
            let input = &failure.case.input;
            let smaller = match self.solution.problem().package.tools.input_expert {
                Some(expert) => self.first_failing(expert.smaller(input).into_iter()),
                None => self.first_failing(shrink::smaller_inputs(input).take(cuts_left)),
            };
            let Some((position, smaller)) = smaller else {
                return failure;
            };
            cuts_left = cuts_left.saturating_sub(position + 1);
            failure = smaller;
        }
    }

    /// The first valid input that fails, with its position. An input on which the reference fails,
    /// or an interruption, only ends the shrinking sooner.
    fn first_failing(
        &self,
        inputs: impl Iterator<Item = Vec<u8>> + Send,
    ) -> Option<(usize, Failure)> {
        self.judge
            .scheduler()
            .find_first(inputs.enumerate(), |(position, input)| {
                let is_valid = matches!(self.validators.objection(&case(&input, None)), Ok(None));
                let failure = is_valid.then(|| self.try_input(input))?.ok()??;
                Some((position, failure))
            })
    }

    fn draw_smaller(&self, index: u64, failure: Failure) -> Failure {
        let indices = Vec::from_iter(index + 1..index + FURTHER_DRAWS);
        let drawn = self
            .judge
            .scheduler()
            .map(&indices, |index| self.draw(*index).ok().flatten());
        let mut inputs: Vec<_> = drawn
            .into_iter()
            .flatten()
            .filter(|input| input.len() < failure.case.input.len())
            .collect();
        inputs.sort_by_key(Vec::len);
        self.first_failing(inputs.into_iter())
            .map_or(failure, |(_, smaller)| smaller)
    }
}

/// A drawn input is judged as the problem's `first` case is, as far as that holds for any input.
fn options_like(first: &Case) -> Arc<CaseOptions> {
    let options = first.options();
    let expectation = options.expectation.clone();
    Arc::new(CaseOptions {
        expectation: expectation.filter(|rule| rule.fits_any_answer()),
        checker_arguments: options.checker_arguments.clone(),
        unbuffered: options.unbuffered,
        ..CaseOptions::default()
    })
}

fn case(input: &[u8], answer: Option<&[u8]>) -> Case {
    let content = |bytes: &[u8]| Content::Memory(bytes.into());
    // The name gives Python its hash seed, which should vary as the inputs do.
    let name = Digest::of("stress", input).to_string();
    Case::new(name, content(input), answer.map(content))
}
