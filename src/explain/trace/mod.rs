//! Where a program went wrong on a case, and with what values.

mod instrument;
mod origin;
mod trail;

use std::collections::BTreeSet;
use std::time::Duration;

use super::quote::statement_at;
use crate::base::Result;
use crate::base::model::{Case, CaseResult, Moment, Origin, Trace, TracedVariable, Verdict};
use crate::judge::{Solution, prompt_start};
use crate::source::outline::{Outline, StatementKind};
use instrument::Values;
pub use instrument::after_includes;
use origin::{History, READS};
use trail::{StepKind, Trail};

/// On a longer input, a slow program may use up its steps in reading.
const LONGEST_INPUT_OF_A_LOOP: u64 = 4096;
const LONGEST_TRAIL: u64 = 32 << 20;
const TIME_LIMIT: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct Traced {
    pub trace: Option<Trace>,
    /// The lines that ran, if the whole run was seen.
    pub lines: Option<BTreeSet<usize>>,
}

/// Runs a traced copy of the program on a case that it failed with `result`.
pub fn run(
    solution: &Solution,
    outline: &Outline,
    case: &Case,
    result: &CaseResult,
) -> Result<Traced> {
    let can_be_traced = match result.verdict {
        Verdict::Wa | Verdict::Pe => !solution.has_checker(),
        Verdict::Re => true,
        _ => case.size <= LONGEST_INPUT_OF_A_LOOP,
    };
    if !can_be_traced {
        return Ok(Traced::default());
    }
    let attempt = |values| {
        let copy = solution.rewritten(instrument::traced(outline, values), true)?;
        let traced = copy.map(|copy| follow(solution, &copy, outline, case, result));
        traced.transpose()
    };
    let has_unset = (outline.statements.iter().flat_map(|it| &it.declares)).any(|it| it.is_unset);
    let last = match attempt(Values::WithUnset)? {
        first if !outline.dialect.is_c_or_cpp() => first,
        None => attempt(Values::Hidden)?,
        Some(Traced { trace: None, .. }) if has_unset => attempt(Values::AsTheyAre)?,
        first => first,
    };
    Ok(last.unwrap_or_default())
}

fn follow(
    solution: &Solution,
    copy: &Solution,
    outline: &Outline,
    case: &Case,
    result: &CaseResult,
) -> Result<Traced> {
    let (ending, printed) = copy.with_time_limit(TIME_LIMIT).run_unjudged(case)?;
    let printed = printed.map_or(Ok(Vec::new()), |blob| blob.slice(0, LONGEST_TRAIL))?;
    let trail = Trail::read(
        &printed,
        outline.text.lines().count(),
        instrument::most_steps(outline.dialect),
    );
    let search = Search {
        is_cut: trail.steps.len() >= instrument::most_steps(outline.dialect),
        outline,
        trail: &trail,
    };
    let has_crashed = ending.verdict == Verdict::Re;
    let found = match result.verdict {
        Verdict::Wa | Verdict::Pe => search.wrong_output(solution, case, has_crashed)?,
        Verdict::Re if has_crashed => search.crash(result),
        Verdict::Re => None,
        _ => search.endless_loop(),
    };
    let trace = found
        .zip(solution.program())
        .map(|((moment, position, variables), program)| {
            let quoted = |position: usize| {
                statement_at(&program.info, trail.steps[position].line).unwrap_or_default()
            };
            let history = History::new(outline, &trail.steps);
            let origin = match moment {
                Moment::Looping => None,
                Moment::PrintedLast => history.last_test(position),
                _ => history.origin(position),
            };
            Trace {
                moment,
                input_bytes: case.size,
                file: program.info.main_name().to_owned(),
                line: trail.steps[position].line,
                statement: quoted(position),
                variables,
                origin: origin.map(|found| Origin {
                    role: found.role,
                    line: trail.steps[found.position].line,
                    statement: quoted(found.position),
                    name: found.name.map(str::to_owned),
                    variables: trail.steps[found.position].variables(),
                }),
            }
        });
    let is_whole = trace.is_some();
    Ok(Traced {
        trace,
        lines: is_whole.then(|| trail.steps.iter().map(|step| step.line).collect()),
    })
}

/// The moment, the step at which it came, and the variables to show.
type Found = (Moment, usize, Vec<TracedVariable>);

struct Search<'a> {
    outline: &'a Outline<'a>,
    trail: &'a Trail<'a>,
    /// Whether the copy used up its steps.
    is_cut: bool,
}

impl Search<'_> {
    fn text_of(&self, line: usize) -> &str {
        self.outline.text.lines().nth(line - 1).unwrap_or_default()
    }

    fn is_condition(&self, line: usize) -> bool {
        let mut statements = self.outline.statements.iter();
        statements.any(|it| {
            self.outline.line(it) == line
                && matches!(it.kind, StatementKind::Branch | StatementKind::Loop)
        })
    }

    /// A statement with no variable has those of the condition that led to it.
    fn at(&self, moment: Moment, position: usize) -> Found {
        let mut variables = self.trail.steps[position].variables();
        let mut earlier = self.trail.steps[..position].iter().rev().take(8);
        if variables.is_empty()
            && let Some(condition) = earlier.find(|step| self.is_condition(step.line))
        {
            variables = condition.variables();
        }
        (moment, position, variables)
    }

    /// The output that was judged, and for each byte of it the step that printed it.
    fn judged_output(&self, drops_prompts: bool) -> (Vec<u8>, Vec<(usize, usize)>) {
        let lines = Vec::from_iter(
            self.outline
                .text
                .lines()
                .map(|line| drops_prompts && READS.is_match(line)),
        );
        let (mut output, mut starts) = (Vec::new(), Vec::new());
        for (position, step) in self.trail.steps.iter().enumerate() {
            let printed = &self.trail.output[step.printed.clone()];
            if printed.is_empty() {
                continue;
            }
            let asks = prompt_start(printed).is_some();
            let next = self.trail.steps[position + 1..]
                .iter()
                .take_while(|next| next.printed.is_empty() || lines[next.line - 1]);
            if !(drops_prompts
                && asks
                && next.take(8).chain([step]).any(|next| lines[next.line - 1]))
            {
                starts.push((output.len(), self.trail.printer(position)));
                output.extend(printed);
            }
        }
        (output, starts)
    }

    fn wrong_output(
        &self,
        solution: &Solution,
        case: &Case,
        has_crashed: bool,
    ) -> Result<Option<Found>> {
        let terms = &solution.problem().package.terms;
        let (output, starts) = self.judged_output(terms.course.ignore_prompts);
        let Some(offset) = solution.first_wrong_byte(case, &output)? else {
            return Ok(None);
        };
        let steps = &self.trail.steps;
        let last_printer = starts
            .iter()
            .rfind(|(start, _)| *start <= offset)
            .map(|(_, step)| *step);
        if offset < output.len() {
            // With a driver, the solution's last statement only leads to the printing.
            let has_driver = solution
                .program()
                .is_some_and(|it| it.info.driver.is_some());
            return Ok(last_printer.map(|position| {
                let prints = ["print", "put", "cout", "log", "write"]
                    .iter()
                    .any(|word| self.text_of(steps[position].line).contains(word));
                self.at(
                    if has_driver && !prints {
                        Moment::RanLast
                    } else {
                        Moment::Printed
                    },
                    position,
                )
            }));
        }
        if self.is_cut || has_crashed {
            return Ok(None);
        }
        if let Some(position) = last_printer.filter(|_| !output.ends_with(b"\n")) {
            return Ok(Some(self.at(Moment::PrintedLast, position)));
        }
        let is_the_end = |line| self.text_of(line).trim().starts_with("return 0");
        let last = steps
            .iter()
            .rposition(|step| step.kind != StepKind::Resumed && !is_the_end(step.line));
        Ok(last.map(|position| self.at(Moment::Ended, position)))
    }

    fn crash(&self, result: &CaseResult) -> Option<Found> {
        let known = result.place.as_ref().map(|place| place.line);
        let position = self.trail.steps.iter().rposition(|step| {
            step.kind != StepKind::Resumed && known.is_none_or(|line| line == step.line)
        })?;
        Some(self.at(Moment::Stopped, position))
    }

    /// The outermost loop that still turns in the second half of the trail.
    fn endless_loop(&self) -> Option<Found> {
        let steps = &self.trail.steps;
        let late = steps.len() / 2..steps.len();
        let turns = late.filter(|at| self.is_cut && steps[*at].kind == StepKind::Turn);
        let turns = Vec::from_iter(turns);
        let count = |line| turns.iter().filter(|at| steps[**at].line == line).count();
        let lines = BTreeSet::from_iter(turns.iter().map(|at| steps[*at].line));
        let line = lines.into_iter().min_by_key(|line| count(*line))?;
        let mut own = turns.iter().filter(|at| steps[**at].line == line);
        let position = *own.next_back()?;
        let mut unchanged = steps[position].variables();
        for other in own {
            let variables = steps[*other].variables();
            unchanged.retain(|variable| variables.contains(variable));
        }
        Some((Moment::Looping, position, unchanged))
    }
}
