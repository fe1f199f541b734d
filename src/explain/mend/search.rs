//! Trying a bounded number of edits on a problem's cases.

use std::cell::OnceCell;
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
const GENERATED_INPUTS: u64 = 12;

/// How much may be spent on one program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effort {
    Full,
    /// As much, for a student who may see no case but the samples.
    ForStudent,
    /// For each of a class's programs.
    Brief,
}

impl Effort {
    /// How many edits are tried. That of a runtime which starts slowly costs more.
    fn edits(self, dialect: Dialect) -> usize {
        let (full, brief) = match dialect {
            Dialect::C => (500, 12),
            Dialect::Cpp => (250, 12),
            Dialect::Python => (200, 10),
            Dialect::JavaScript => (30, 3),
            Dialect::Java => (16, 3),
        };
        if self == Self::Brief { brief } else { full }
    }

    /// No further edit is tried once the copies have run for this much CPU time.
    fn time(self, dialect: Dialect) -> Duration {
        let starts_slowly = matches!(dialect, Dialect::Java | Dialect::JavaScript);
        Duration::from_secs(if starts_slowly { 5 } else { 1 })
            / if self == Self::Brief { 3 } else { 1 }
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
    solution: &'a Solution<'a>,
    outline: &'a Outline<'a>,
    run: &'a Run,
    /// The position of the failing case that each edit is tried on first.
    first: usize,
    /// Those of the cases that an edit must pass next, in the batch.
    screening: Vec<usize>,
    effort: Effort,
    generated: OnceCell<Vec<Case>>,
    spent: Duration,
    /// The edits that were tried, and what each did to the first case.
    pub tried: Vec<(Edit, Effect)>,
}

impl<'a> Search<'a> {
    pub fn new(
        solution: &'a Solution<'a>,
        outline: &'a Outline<'a>,
        run: &'a Run,
        first: usize,
        effort: Effort,
    ) -> Self {
        let size = |at: usize| solution.problem().case(at).size;
        let is_small = |at: &usize| *at != first && size(*at) <= 1024 + 2 * size(first);
        let mut screening = Vec::from_iter((0..run.cases.len()).filter(is_small));
        // Failing and passing cases take turns, since an edit may be too narrow or too wide.
        let mut counts = [0, 0];
        screening.sort_by_cached_key(|at| {
            let count = &mut counts[usize::from(run.cases[*at].verdict == Verdict::Ac)];
            *count += 1;
            *count
        });
        screening.truncate(SCREENING_CASES);
        Self {
            solution,
            outline,
            run,
            first,
            screening,
            effort,
            generated: OnceCell::new(),
            spent: Duration::ZERO,
            tried: Vec::new(),
        }
    }

    /// The first of `edits` that passes every case.
    pub fn find(&mut self, mut edits: Vec<Edit>) -> Result<Option<Mend>> {
        let Some(time) = self.usual_time() else {
            return Ok(None);
        };
        let outline = self.outline;
        edits.retain(|edit| !self.may_pass_by_accident(edit));
        edits.truncate(self.effort.edits(outline.dialect));
        let has_driver = self
            .solution
            .program()
            .is_some_and(|it| it.info.driver.is_some());
        let fit = batch::fitting(outline, &edits, has_driver);
        let patience = Duration::from_millis(15) + 3 * time;
        let batch = batch::build(self.solution, outline, &edits, fit.clone(), patience)?;
        let batch = batch.map(|batch| Batch {
            solution: batch
                .solution
                .with_time_limit(patience + Duration::from_millis(100)),
            ..batch
        });
        let mut builds_left = MOST_LONE_BUILDS;
        // A compiler that takes half a second is spent on one edit that the batch could not try.
        let compiles_slowly = matches!(outline.dialect, Dialect::Cpp | Dialect::Java);
        let mut guesses = 0..if compiles_slowly { 1 } else { MOST_LONE_BUILDS };
        for (number, edit) in edits.into_iter().enumerate() {
            if self.spent > self.effort.time(outline.dialect) || builds_left == 0 {
                break;
            }
            let is_promising = match &batch {
                Some(batch) if batch.held.contains(&number) => {
                    self.screen(&batch.solution, number, &edit)
                }
                // Its copy did not compile.
                Some(_) if fit.contains(&number) => false,
                _ => edit.kind <= Kind::Bound && guesses.next().is_some(),
            };
            if is_promising {
                builds_left -= 1;
                let lines = edit.lines(outline.text);
                if self.passes_all(with_lines(outline.text, &lines))? {
                    return Ok(Some(Mend { edit, lines }));
                }
            }
        }
        Ok(None)
    }

    /// The less the cases tell, the likelier it is that an edit of the later kinds passes them and
    /// is wrong. On one case, so does printing its answer.
    fn may_pass_by_accident(&self, edit: &Edit) -> bool {
        let package = &self.solution.problem().package;
        let is_a_slip = || {
            edit.changes
                .iter()
                .all(|(old, new)| old.len().max(new.len()) <= 4)
        };
        let failing = self
            .run
            .cases
            .iter()
            .filter(|case| case.verdict.is_rejection());
        if package.cases.len() == 1 {
            edit.kind >= Kind::Operator || (edit.kind == Kind::Text && !is_a_slip())
        } else {
            edit.kind >= Kind::Variable && failing.count() == 1 && package.tools.generator.is_none()
        }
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
        let mut result_on = |position: usize| {
            let mut case = problem.case(position).clone();
            Arc::make_mut(case.options.get_or_insert_default())
                .arguments
                .push(number.to_string());
            let result = batch.judge_case(&case).result;
            self.spent += result.cpu;
            result
        };
        let result = result_on(self.first);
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
        let passes = |at: &usize| result_on(*at).verdict == Verdict::Ac;
        result.verdict == Verdict::Ac && self.screening.iter().all(passes)
    }

    /// Whether a source passes every case of the problem, and then some that its generator makes.
    fn passes_all(&self, text: String) -> Result<bool> {
        let Some(mended) = self.solution.rewritten(text, false)? else {
            return Ok(false);
        };
        // A value that no longer fits its `%d` may come out right by luck.
        let misfits = |solution: &Solution| {
            let program = solution.program();
            program.map_or(0, |it| it.info.warnings.matches("[-Wformat").count())
        };
        if misfits(&mended) > misfits(self.solution) {
            return Ok(false);
        }
        let passes = |case: &Case| mended.judge_case(case).result.verdict == Verdict::Ac;
        let problem = self.solution.problem();
        let mut cases = [problem.case(self.first)]
            .into_iter()
            .chain(&problem.package.cases);
        let generated = || {
            self.generated
                .get_or_init(|| self.generate().unwrap_or_default())
        };
        Ok(cases.all(passes) && generated().iter().all(passes))
    }

    fn generate(&self) -> Result<Vec<Case>> {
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
