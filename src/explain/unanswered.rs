//! A case that has no answer is never judged, but its author wants to see what the solution prints.

use crate::base::blob::Blob;
use crate::base::model::{Run, Verdict};
use crate::base::{Result, Text, clip, say};
use crate::judge::Solution;

const SHOWN_BYTES: u64 = 4096;
const SHOWN_LINES: usize = 8;
const SHOWN_WIDTH: usize = 90;

/// Runs the solution on each case that lacks only its answer, and adds what it printed to the
/// case's `JE`.
pub fn show_outputs(solution: &Solution, run: &mut Run) {
    let problem = solution.problem();
    let lacks_only_answer = |position: &usize| {
        let case = problem.case(*position);
        case.answer.is_none() && case.fault.is_none() && run.cases[*position].verdict == Verdict::Je
    };
    if problem.package.is_interactive() {
        return;
    }
    let positions = Vec::from_iter((0..run.cases.len()).filter(lacks_only_answer));
    let runs = solution
        .scheduler()
        .map(&positions, |at| solution.run_unjudged(problem.case(*at)));
    for (position, ran) in positions.into_iter().zip(runs) {
        let Ok((ending, output)) = ran else { continue };
        let result = &mut run.cases[position];
        result.message.add(ending.message.0);
        result.message.add(
            output
                .and_then(|output| quotation(&output))
                .unwrap_or_else(|why| why),
        );
        result.detail = ending.detail;
    }
}

/// The bar keeps a program's own words from passing for the judge's.
fn quotation(output: &Blob) -> Result<Text> {
    if output.len() == 0 {
        return Ok(say::unanswered_printed_nothing());
    }
    let start = output.slice(0, SHOWN_BYTES)?;
    let start = String::from_utf8_lossy(&start);
    let mut lines = start.lines();
    let mut quoted: String = lines
        .by_ref()
        .take(SHOWN_LINES)
        .map(|line| format!("\n  │ {}", clip(line, SHOWN_WIDTH)))
        .collect();
    if lines.next().is_some() || output.len() > SHOWN_BYTES {
        quoted += "\n  …";
    }
    Ok(say::unanswered_printed(quoted))
}
