//! Finding the line of a crash, by running the case again under the sanitizers.

use serde::{Deserialize, Serialize};

use crate::base::model::{CaseResult, Cause, Run, SourcePlace};
use crate::base::{Result, Text, say};
use crate::judge::Solution;
use crate::judge::failure::crash;

/// Where a run's case at `position` crashed.
#[derive(Serialize, Deserialize)]
pub struct CrashSite {
    pub position: usize,
    pub place: Option<Box<SourcePlace>>,
    pub sentence: Text,
}

/// Finds the line at fault in the first case that crashed.
pub fn locate(solution: &Solution, run: &Run) -> Result<Option<CrashSite>> {
    let problem = solution.problem();
    // A memory check has named the line already.
    if problem.package.is_interactive() || problem.package.terms.course.check_memory {
        return Ok(None);
    }
    let crashed = |case: &CaseResult| matches!(case.cause, Some(Cause::Signal(_)));
    let (Some(position), Some(program)) = (run.cases.iter().position(crashed), solution.program())
    else {
        return Ok(None);
    };
    let finding = solution.sanitizer_finding(problem.case(position))?;
    Ok(finding.and_then(|finding| {
        let place = finding.place?;
        Some(CrashSite {
            position,
            place: crash::in_main_file(&program.info, &place),
            sentence: say::sanitizer_found(place.0, place.1, finding.what),
        })
    }))
}
