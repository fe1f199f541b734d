//! A file for each student, which gives away neither the hidden cases nor anyone else.

use std::collections::HashSet;
use std::path::Path;

use super::failures::Room;
use super::gathered;
use super::human::whole_run;
use super::phrases::author;
use super::sheet::{Sheet, Span, Tone};
use crate::model::{CaseResult, Report, Run, is_within};
use crate::support::files::Draft;
use crate::words::{Locale, Result, say, unaccented};

/// With `all`, every failing case may be shown, not only the samples.
pub fn feedback(report: &Report, folder: &Path, all: bool, locale: Locale) -> Result<()> {
    let mut taken = HashSet::new();
    for runs in gathered(&report.runs, |run| author(run)) {
        let mut sheet = Sheet::new(locale);
        sheet.line(0, [Span::new(Tone::Strong, author(runs[0]))]);
        runs.iter()
            .for_each(|run| whole_run(&mut sheet, &disclosed(run, all), Room::FILE));
        if !all
            && runs
                .iter()
                .flat_map(|run| &run.cases)
                .any(|case| case.verdict.is_failure() && !is_sample(case))
        {
            sheet.blank();
            sheet.text(0, Tone::Plain, say::only_samples_shown());
        }
        let path = folder.join(file_name(author(runs[0]), &mut taken));
        Draft::of(&path, sheet.plain().as_bytes())?.replace()?;
    }
    Ok(())
}

fn is_sample(case: &CaseResult) -> bool {
    is_within(&case.name, "sample")
}

/// Cases that may be shown each stand alone. The others keep their name and verdict only, since
/// a message quotes the case too.
fn disclosed(run: &Run, all: bool) -> Run {
    let mut run = run.clone();
    for case in &mut run.cases {
        if all || is_sample(case) {
            case.cause = case.name.clone();
        } else {
            (case.message, case.cause, case.detail) = Default::default();
        }
    }
    run
}

/// A name that is safe on any system, and new even where letter case and accents do not count.
fn file_name(student: &str, taken: &mut HashSet<String>) -> String {
    let safe = |c: char| {
        if c.is_alphanumeric() || " -_.'()".contains(c) {
            c
        } else {
            '_'
        }
    };
    let stem: String = student.chars().map(safe).collect();
    let stem = stem[..stem.floor_char_boundary(200)].trim_matches([' ', '.', '-']);
    let stem = if stem.is_empty() { "_" } else { stem };
    let mut name = format!("{stem}.txt");
    let mut copy = 1;
    while !taken.insert(unaccented(&name).to_lowercase()) {
        copy += 1;
        name = format!("{stem} ({copy}).txt");
    }
    name
}
