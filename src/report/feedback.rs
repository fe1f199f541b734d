//! A file for each student, which gives away neither the hidden cases nor anyone else.

use std::collections::HashSet;
use std::path::Path;

use super::failures::ReportBudget;
use super::grouping::group_by;
use super::phrases::author;
use super::run;
use super::sheet::{Sheet, Span, Tone};
use crate::model::{CaseResult, Message, Report, Run, is_within};
use crate::support::files::Draft;
use crate::words::{Locale, Result, say, unaccented};

/// Which failing cases a student may see in detail.
#[derive(Clone, Copy)]
pub enum Disclosure {
    Samples,
    AllCases,
}

impl Disclosure {
    fn shows(self, case: &CaseResult) -> bool {
        match self {
            Self::Samples => is_within(&case.name, "sample"),
            Self::AllCases => true,
        }
    }
}

pub fn feedback(
    report: &Report,
    folder: &Path,
    disclosure: Disclosure,
    locale: Locale,
) -> Result<()> {
    let mut taken = HashSet::new();
    for runs in group_by(&report.runs, |run| author(run)) {
        let text = student_sheet(&runs, disclosure, locale).plain();
        let path = folder.join(file_name(author(runs[0]), &mut taken));
        Draft::of(&path, text.as_bytes())?.replace()?;
    }
    Ok(())
}

fn student_sheet(runs: &[&Run], disclosure: Disclosure, locale: Locale) -> Sheet {
    let mut sheet = Sheet::new(locale);
    sheet.line(0, [Span::new(Tone::Strong, author(runs[0]))]);
    for run in runs {
        run::show(&mut sheet, &disclosed(run, disclosure), ReportBudget::FILE);
    }
    let mut cases = runs.iter().flat_map(|run| &run.cases);
    if cases.any(|case| case.verdict.is_failure() && !disclosure.shows(case)) {
        sheet.blank();
        sheet.text(0, Tone::Plain, say::only_samples_shown());
    }
    sheet
}

/// Gives each case that may be shown a cause of its own, so that none is folded into another.
/// The other cases keep only their name and verdict, since a message quotes the case too.
fn disclosed(run: &Run, disclosure: Disclosure) -> Run {
    let mut run = run.clone();
    for case in &mut run.cases {
        if disclosure.shows(case) {
            case.cause = case.name.clone();
        } else {
            case.message = Message(None);
            case.cause.clear();
            case.detail = None;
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
