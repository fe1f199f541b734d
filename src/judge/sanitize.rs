//! Finding the line of a crash, by running its case again under the sanitizers.

use super::Judge;
use super::solution::execution_on;
use super::submission::Submission;
use crate::build::{Built, Flavour, Program};
use crate::execution::Input;
use crate::explain::crash;
use crate::model::{CaseResult, Limits, Run, Size, Verdict};
use crate::sandbox::Queueing;
use crate::words::Result;

const SANITIZER_OPTIONS: &str =
    "ASAN_OPTIONS=detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0";

impl Judge<'_> {
    /// Adds the line at fault to the message of the first case that crashed.
    pub(super) fn locate_crash(
        &self,
        submission: &Submission,
        program: &Program,
        run: &mut Run,
    ) -> Result<()> {
        let Submission {
            problem, source, ..
        } = submission;
        let language = program.info.language.as_ref();
        if problem.package.is_interactive()
            || language.is_none_or(|language| language.commands.sanitize.is_empty())
        {
            return Ok(());
        }
        let crashed =
            |case: &CaseResult| case.verdict == Verdict::Re && crash::is_crash(&case.cause);
        let Some(position) = run.cases.iter().position(crashed) else {
            return Ok(());
        };
        let recipe = self.solution_recipe(&problem.package, source, Flavour::Sanitized);
        let Built::Ready(sanitized) = self.build(source, recipe)? else {
            return Ok(());
        };

        let limits = Limits {
            time: run.setup.time * 5,
            memory: Size(run.setup.memory.0 * 2 + Size::mib(512).0),
            output: Some(run.setup.output),
        };
        let case = problem.case(position);
        let mut execution = execution_on(
            &sanitized,
            case,
            &Input::open(&case.input)?,
            &limits,
            Queueing::Counted,
        )?;
        execution.program.environment.push(SANITIZER_OPTIONS.into());
        execution.program.allow_reading("/proc");
        let finished = self.beside_others(|| execution.run(&self.sandbox, &mut std::io::sink()))?;

        let found = crash::sanitizer(&sanitized.info, &finished.outcome.stderr);
        let message = &mut run.cases[position].message.0;
        *message = message.take().map(|text| text.then(found));
        Ok(())
    }
}
