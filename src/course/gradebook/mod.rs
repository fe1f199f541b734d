//! From a class's runs to a total for each student, and to the sheet that a course site takes back.

pub mod adjustments;
mod attendance;
mod canvas;
mod claims;
mod comment;
pub mod deadline;
mod filling;
mod list;
mod matching;
mod moodle;
mod moodle_columns;
mod name;
mod plain;
mod reading;
mod revision;
mod roster;
mod students;
mod table;
#[cfg(test)]
mod tests;
mod totals;
mod worksheet;

use std::io::{self, Write};

pub use name::normalized;
pub use roster::{Enrolled, Roster};
pub use totals::{Weighting, check_scale, check_weights};
pub use worksheet::parse_number;

use crate::base::model::{MarkingRules, Report};
use crate::base::{Locale, Result, Text, some_names};
use matching::Matching;
use students::Class;

/// A warning names this many students at most.
const MAX_NAMES: usize = 10;

/// The names for a warning, if there are any.
fn name_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<Text> {
    let names = Vec::from_iter(names);
    (!names.is_empty()).then(|| some_names(&names, MAX_NAMES))
}

/// Gives a report of `grade` its gradebook, and runs for the roster's absent students. Returns the
/// warnings. What an earlier roster added to the report gives way to this one's.
pub fn fill_in(
    report: &mut Report,
    weighting: &Weighting,
    rules: Option<&MarkingRules>,
    roster: Option<&Roster>,
) -> Result<Vec<Text>> {
    // A shard can be left with no student.
    if report.runs.is_empty() {
        return Ok(Vec::new());
    }
    let earlier_rules = report.gradebook.as_ref().map(|book| &book.rules);
    let rules = rules.or(earlier_rules).cloned().unwrap_or_default();
    let mut warnings = Vec::new();
    // A report that is only weighted again keeps what its roster did.
    if roster.is_some() || report.gradebook.is_none() {
        revision::undo_all(report);
        if let Some(roster) = roster {
            warnings.extend(roster.warnings.iter().cloned());
            warnings.extend(attendance::take(report, roster));
        }
        warnings.extend(deadline::apply(&mut report.runs, &rules));
        adjustments::apply(report, &rules.adjustments, roster)?;
    }
    let class = Class::of(report);
    let worksheet = roster.and_then(|roster| roster.worksheet.as_ref());
    let maximum = worksheet.and_then(|sheet| sheet.best_total(&class.problems));
    let weighting = weighting.completed(&class, report.gradebook.as_ref(), maximum);
    weighting.check(class.problems.len(), roster)?;
    let mut gradebook = weighting.gradebook(&class, rules);
    warnings.extend(totals::warnings(&class, &gradebook));
    if let (Some(roster), Some(sheet)) = (roster, worksheet)
        && let Ok(matching) = Matching::of(&class, roster)
    {
        let filled = sheet.filled(roster, &class, &matching, &gradebook);
        warnings.extend(filled.warnings);
        for marks in &mut gradebook.students {
            marks.unused_in_sheet = filled.unused.contains(&marks.student);
        }
        for marking in report.runs.iter_mut().flat_map(|run| &mut run.marking) {
            marking.unused_in_sheet = filled.unused.contains(&marking.student);
        }
    }
    report.gradebook = Some(gradebook);
    Ok(warnings)
}

/// Writes the gradebook of a report that has been filled in.
pub fn write(
    report: &Report,
    roster: Option<&Roster>,
    locale: Locale,
    out: &mut dyn Write,
) -> io::Result<()> {
    let class = Class::of(report);
    let unweighted = Weighting::default().gradebook(&class, MarkingRules::default());
    let gradebook = report.gradebook.as_ref().unwrap_or(&unweighted);
    let Some(roster) = roster else {
        return plain::write(&class, gradebook, None, locale, out);
    };
    let matching = Matching::of(&class, roster).map_err(io::Error::other)?;
    match &roster.worksheet {
        Some(sheet) => {
            let filled = sheet.filled(roster, &class, &matching, gradebook);
            sheet.write(&filled.rows, out)
        }
        None => plain::write(&class, gradebook, Some((roster, &matching)), locale, out),
    }
}
