//! Judging from another crate, without the command line.

use std::path::Path;
use std::sync::Arc;

use crate::base::cancel::Cancel;
use crate::base::model::{self, Kind, Problem, Source, Verdict};
use crate::base::{At, Locale, Text};
use crate::explain::explain;
use crate::judge::{Judge, Options, Submission};
use crate::report::{self, Format};

/// Judges a solution as `juiz submit` does, confined and within the default limits.
///
/// `cases` is a folder of inputs and answers, and `solution` is a source file, a folder of sources
/// or an executable. A solution that fails or does not compile gives a [`Report`]. An `Err` means
/// that it could not be judged. The [crate's example](crate) shows a call.
pub fn judge(
    problem: &'static dyn Problem,
    cases: impl AsRef<Path>,
    solution: impl AsRef<Path>,
) -> Result<Report, Text> {
    let solution = solution.as_ref();
    solution.metadata().at(solution)?;
    let package = crate::package::of_module(problem, cases.as_ref())?;
    let judge = Judge::new(
        Options::default(),
        Arc::default(),
        Cancel::default(),
        Box::new(|_| {}),
    )?;
    let problem = judge.prepare(package)?;
    let submissions = [Submission::new(&problem, Source::at(solution))];
    let mut report = model::Report::new(Kind::Submit);
    report
        .runs
        .push(judge.judge_many(&submissions, explain).remove(0).judged()?);
    Ok(Report(report))
}

/// What [`judge`] found.
#[derive(Clone, Debug)]
pub struct Report(model::Report);

impl Report {
    /// The verdict of the whole run.
    pub fn verdict(&self) -> Verdict {
        self.0.runs[0].verdict
    }

    /// The name and the verdict of each case, in case order.
    pub fn cases(&self) -> impl Iterator<Item = (&str, Verdict)> {
        self.0.runs[0]
            .cases
            .iter()
            .map(|case| (case.name.as_str(), case.verdict))
    }

    /// The report as `juiz submit` prints it, without colour.
    pub fn to_text(&self, locale: Locale) -> String {
        anstream::adapter::strip_str(&self.render(Format::Human, locale)).to_string()
    }

    /// The report as `juiz submit --format json` prints it, with every detail.
    pub fn to_json(&self) -> String {
        self.render(Format::Json, Locale::En)
    }

    fn render(&self, format: Format, locale: Locale) -> String {
        let mut bytes = Vec::new();
        report::write(&self.0, format, locale, &mut bytes).expect("memory can be written");
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
