//! Trying edits on a problem's cases, within a budget that does not depend on the clock.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::batch::{self, Batch};
use super::edit::{Edit, Kind, with_lines};
use crate::base::Result;
use crate::base::model::{Case, CaseResult, Content, LineEdit, Run, Verdict};
use crate::judge::{Generator, Reference, Solution};
use crate::source::outline::{Dialect, Outline};

/// A case that took more CPU time is too slow to try edits on, and so are all the cases together.
const SLOWEST_CASE: Duration = Duration::from_millis(400);
const SLOWEST_RUN: Duration = Duration::from_secs(8);
/// An edit is built by itself only once it has passed this many cases in the batch.
const SCREENING_CASES: usize = 8;
const MOST_LONE_BUILDS: usize = 4;
/// The search ends once this many copies have had to be stopped, which costs far more than a run.
const MOST_STOPPED: usize = 2;
const GENERATED_INPUTS: u64 = 12;
/// A compiled batch has at most this many bytes of copies.
const LARGEST_BATCH: usize = 160_000;

/// How much may be spent on one program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effort {
    Full,
    /// For each of a class's programs.
    Brief,
}

impl Effort {
    /// How many edits are tried. That of a runtime which starts slowly costs more.
    fn edits(self, dialect: Dialect) -> usize {
        let (full, brief) = match dialect {
            Dialect::C => (240, 12),
            Dialect::Cpp => (100, 12),
            Dialect::Python => (200, 10),
            Dialect::JavaScript => (30, 3),
            Dialect::Java => (14, 3),
        };
        if self == Self::Full { full } else { brief }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Nothing,
    Changed,
    /// The case passes, or goes wrong later.
    Further,
}

pub struct Mend {
    pub edit: Edit,
    pub lines: Vec<LineEdit>,
}

pub struct Search<'a> {
    pub solution: &'a Solution<'a>,
    pub outline: &'a Outline<'a>,
    pub run: &'a Run,
    /// The position of the failing case that each edit is tried on first.
    pub first: usize,
    pub effort: Effort,
    /// The edits that were tried, and what each did to that case.
    pub tried: Vec<(Edit, Effect)>,
    pub stopped: usize,
}

impl Search<'_> {
    /// The first of `edits` that passes every case.
    pub fn find(&mut self, mut edits: Vec<Edit>) -> Result<Option<Mend>> {
        let Some(time) = self.usual_time() else {
            return Ok(None);
        };
        let outline = self.outline;
        // On one case, some edit of the later kinds nearly always passes, as does printing its answer.
        let is_one_case = self.solution.problem().package.cases.len() == 1;
        let is_a_slip = |edit: &Edit| {
            edit.changes
                .iter()
                .all(|(old, new)| old.len().max(new.len()) <= 4)
        };
        edits.retain(|edit| {
            !is_one_case
                || (edit.kind < Kind::Operator && (edit.kind != Kind::Text || is_a_slip(edit)))
        });
        let fitting = if outline.dialect.is_script() {
            usize::MAX
        } else {
            LARGEST_BATCH / outline.text.len().max(1)
        };
        edits.truncate(self.effort.edits(outline.dialect).min(fitting));
        let has_driver = self
            .solution
            .program()
            .is_some_and(|it| it.info.driver.is_some());
        let fit = (0..edits.len()).filter(|at| batch::can_hold(outline, &edits[*at], has_driver));
        let fit = BTreeSet::from_iter(fit);
        let patience = Duration::from_millis(15) + 3 * time;
        let batch = batch::build(self.solution, outline, &edits, fit.clone(), patience)?;
        let batch = batch.map(|batch| Batch {
            solution: batch
                .solution
                .with_time_limit(patience + Duration::from_millis(100)),
            ..batch
        });
        let mut builds_left = MOST_LONE_BUILDS;
        for (number, edit) in edits.into_iter().enumerate() {
            if self.stopped == MOST_STOPPED {
                break;
            }
            let is_promising = match &batch {
                Some(batch) if batch.held.contains(&number) => {
                    self.screen(&batch.solution, number, &edit)
                }
                // Its copy did not compile.
                Some(_) if fit.contains(&number) => false,
                _ => edit.kind <= Kind::Bound,
            };
            if is_promising && builds_left > 0 {
                builds_left -= 1;
                let lines = edit.lines(outline.text);
                if self.passes_all(with_lines(outline.text, &lines))? {
                    return Ok(Some(Mend { edit, lines }));
                }
            }
        }
        Ok(None)
    }

    /// About how long a right program would take on the first case, unless that is too long.
    fn usual_time(&self) -> Option<Duration> {
        let is_timed = |case: &&CaseResult| {
            matches!(
                case.verdict,
                Verdict::Ac | Verdict::Wa | Verdict::Pe | Verdict::Re
            )
        };
        let total: Duration = self
            .run
            .cases
            .iter()
            .filter(is_timed)
            .map(|case| case.cpu)
            .sum();
        let runtime = match self.outline.dialect {
            Dialect::Java | Dialect::JavaScript => Duration::from_millis(60),
            _ => Duration::ZERO,
        };
        let own = Some(&self.run.cases[self.first])
            .filter(is_timed)
            .map_or(runtime, |case| case.cpu);
        (own <= SLOWEST_CASE && total <= SLOWEST_RUN).then_some(own)
    }

    fn screen(&mut self, batch: &Solution, number: usize, edit: &Edit) -> bool {
        let problem = self.solution.problem();
        let result_on = |position: usize| {
            let mut case = problem.case(position).clone();
            Arc::make_mut(case.options.get_or_insert_default())
                .arguments
                .push(number.to_string());
            batch.judge_case(&case).result
        };
        let result = result_on(self.first);
        let is_stopped = matches!(result.verdict, Verdict::Tle | Verdict::Ole | Verdict::Mle);
        // A copy in another language ends itself, and soon.
        let is_costly = matches!(self.outline.dialect, Dialect::Java | Dialect::JavaScript);
        self.stopped += usize::from(is_stopped && is_costly);
        let before = &self.run.cases[self.first];
        let effect = if progress(&result) > progress(before) {
            Effect::Further
        } else if result.verdict == before.verdict
            && (result.verdict != Verdict::Wa || result.message.0 == before.message.0)
        {
            Effect::Nothing
        } else {
            Effect::Changed
        };
        self.tried.push((edit.clone(), effect));
        let is_small = |at: &usize| {
            *at != self.first && problem.case(*at).size <= 1024 + 2 * problem.case(self.first).size
        };
        let mut others = Vec::from_iter((0..self.run.cases.len()).filter(is_small));
        // Failing and passing cases take turns, since an edit may be too narrow or too wide.
        let mut counts = [0, 0];
        others.sort_by_cached_key(|at| {
            let count = &mut counts[usize::from(self.run.cases[*at].verdict == Verdict::Ac)];
            *count += 1;
            *count
        });
        let passes = |at: &usize| result_on(*at).verdict == Verdict::Ac;
        result.verdict == Verdict::Ac && others.iter().take(SCREENING_CASES).all(passes)
    }

    /// Whether a source passes every case of the problem, and then some that its generator makes.
    fn passes_all(&self, text: String) -> Result<bool> {
        let Some(mended) = self.solution.rewritten(text, false)? else {
            return Ok(false);
        };
        let passes = |case: &Case| mended.judge_case(case).result.verdict == Verdict::Ac;
        let problem = self.solution.problem();
        let mut cases = [problem.case(self.first)]
            .into_iter()
            .chain(&problem.package.cases);
        Ok(cases.all(passes) && self.generated().unwrap_or_default().iter().all(passes))
    }

    fn generated(&self) -> Result<Vec<Case>> {
        let package = &self.solution.problem().package;
        let (Some(generator), Some(reference)) = (&package.tools.generator, package.reference())
        else {
            return Ok(Vec::new());
        };
        let toolbox = self.solution.toolbox();
        let (generator, reference) = (
            Generator::build(toolbox, generator)?,
            Reference::build(toolbox, reference)?,
        );
        let mut cases = Vec::new();
        for index in 0..GENERATED_INPUTS {
            // A module's inputs go from the smallest, so they are taken far apart.
            let Some(input) = generator.draw(1, index * index * 97)? else {
                break;
            };
            let answer = Content::Memory(reference.answer(&input)?.into());
            cases.push(Case::new(
                "generated".into(),
                Content::Memory(input.into()),
                Some(answer),
            ));
        }
        Ok(cases)
    }
}

/// How far a run got on a case.
fn progress(result: &CaseResult) -> (u8, u64, u64) {
    let difference = result.detail.as_ref().and_then(|it| it.difference.as_ref());
    let (line, column) = difference.map_or((0, 0), |it| (it.got.line, it.got.column));
    match result.verdict {
        Verdict::Ac => (3, 0, 0),
        Verdict::Pe => (2, line, column),
        Verdict::Wa => (1, line, column),
        _ => (0, 0, 0),
    }
}
