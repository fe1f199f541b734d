//! From a class's runs to a total for each student, and to the sheet that a course site takes back.

mod attendance;
mod canvas;
mod claims;
mod filling;
mod list;
mod matching;
mod moodle;
mod name;
mod plain;
mod reading;
mod roster;
mod students;
mod table;
#[cfg(test)]
mod tests;
mod totals;
mod worksheet;

use std::io::{self, Write};

pub use roster::Roster;
pub use totals::Weighting;

use crate::base::model::Report;
use crate::base::{Locale, Result, Text, say, some_names};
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
    roster: Option<&Roster>,
) -> Result<Vec<Text>> {
    // A shard can be left with no student.
    if report.runs.is_empty() {
        return Ok(Vec::new());
    }
    let mut warnings = Vec::new();
    if let Some(roster) = roster {
        warnings.extend(roster.warnings.iter().cloned());
        warnings.extend(attendance::take(report, roster));
    }
    let class = Class::of(report);
    let worksheet = roster.and_then(|roster| roster.worksheet.as_ref());
    let maximum = worksheet.and_then(|sheet| sheet.best_total(&class.problems));
    let weighting = weighting.completed(&class, report.gradebook.as_ref(), maximum);
    weighting.check(class.problems.len(), roster)?;
    let gradebook = weighting.gradebook(&class);
    warnings.extend(totals::warnings(&class, &gradebook));
    // A course site's sheet has no column in which to flag a row.
    if worksheet.is_some() {
        let mut unjudged = Vec::from_iter(&class.students);
        unjudged.retain(|student| student.runs.iter().flatten().any(|run| run.is_unjudged()));
        let names = name_list(unjudged.iter().map(|student| student.name));
        warnings.extend(names.map(say::zero_for_unjudged));
    }
    if let (Some(roster), Some(sheet)) = (roster, worksheet)
        && let Ok(matching) = Matching::of(&class, roster)
    {
        warnings.extend(sheet.filled(roster, &class, &matching, &gradebook).warnings);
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
    let unweighted = Weighting::default().gradebook(&class);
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
