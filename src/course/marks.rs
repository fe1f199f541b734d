//! The totals, the gradebook and the feedback of a class's report.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::assignment::Assignment;
use super::feedback::{Disclosure, Feedback, FileNames, participant_numbers};
use super::gradebook::{self, Roster};
pub use super::gradebook::{Enrolled, Weighting, normalized, parse_number};
use super::{edited, mistakes};
use crate::base::files::{Draft, extension_of, save};
use crate::base::model::{Adjustment, Event, MarkingRules, Report, Run};
use crate::base::{At, Locale, Result, overwriting, say, shown, some_names};
use crate::report::phrases::author;

/// What the teacher asks for besides the report.
#[derive(Clone, Default)]
pub struct Request {
    pub weighting: Weighting,
    /// Without them, those of the report hold.
    pub rules: Option<MarkingRules>,
    pub roster: Option<PathBuf>,
    pub gradebook: Option<PathBuf>,
    /// A folder or a zip.
    pub feedback: Option<PathBuf>,
    /// Whether feedback shows every case, and not only the samples.
    pub feedback_all: bool,
}

impl Request {
    /// Takes from an assignment what is not asked for otherwise.
    pub fn with(mut self, assignment: &Assignment) -> Result<Self> {
        let (own, rules) = (&assignment.weighting, assignment.rules()?);
        self.weighting.weights = self.weighting.weights.or(own.weights.clone());
        self.weighting.scale = self.weighting.scale.or(own.scale);
        self.roster = self.roster.or(rules.roster.clone());
        self.feedback_all |= assignment.sitting.reveal == Disclosure::All;
        self.rules = Some(rules);
        Ok(self)
    }

    pub fn of_server(mut self) -> Self {
        self.rules.get_or_insert_default().is_of_server = true;
        self
    }
}

/// A request that is known to be one that can be carried out.
#[derive(Clone)]
pub struct Marks {
    request: Request,
    roster: Option<Arc<Roster>>,
    locale: Locale,
}

fn is_zip(path: &Path) -> bool {
    extension_of(path) == "zip" && !path.is_dir()
}

impl Marks {
    /// Finds out now, rather than after an evening's marking, what is wrong with a request.
    pub fn new(request: Request, problems: usize, locale: Locale) -> Result<Self> {
        match &request.gradebook {
            Some(file) if file.is_dir() => return Err(say::is_a_folder()).at(file),
            Some(file) if ["xlsx", "xls", "ods"].contains(&extension_of(file).as_str()) => {
                return Err(say::gradebook_is_csv()).at(file);
            }
            _ => {}
        }
        let roster = request.roster.as_deref().map(Roster::read).transpose()?;
        request.weighting.check(problems, roster.as_ref())?;
        let roster = match roster {
            Some(roster) if request.rules.as_ref().is_some_and(|it| it.is_of_server) => {
                Some(roster.settled()?)
            }
            roster => roster,
        };
        Ok(Self {
            request,
            roster: roster.map(Arc::new),
            locale,
        })
    }

    pub fn rules(&self) -> MarkingRules {
        self.request.rules.clone().unwrap_or_default()
    }

    pub fn enrolled(&self) -> Option<Vec<Enrolled>> {
        self.roster.as_deref().map(Roster::enrolled)
    }

    /// The same with other adjustments.
    pub fn adjusted(&self, change: impl FnOnce(&mut Vec<Adjustment>)) -> Self {
        let mut marks = self.clone();
        change(&mut marks.request.rules.get_or_insert_default().adjustments);
        marks
    }

    pub fn write_gradebook(
        &self,
        report: &Report,
        locale: Locale,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        gradebook::write(report, self.roster.as_deref(), locale, out)
    }

    /// Does all that is asked for a report that was merged.
    pub fn finish_merged(
        mut request: Request,
        locale: Locale,
        report: &mut Report,
        reports: &[PathBuf],
        tell: &dyn Fn(Event),
    ) -> Result<()> {
        let earlier = report.gradebook.as_ref().map(|book| book.rules.clone());
        let stated = earlier.as_ref().and_then(|rules| rules.roster.clone());
        request.rules = request.rules.or(earlier);
        request.roster = request.roster.or(stated.filter(|roster| roster.exists()));
        let students = report.runs.chunk_by(|a, b| a.student() == b.student());
        let marks = Self::new(request, students.map(<[_]>::len).max().unwrap_or(0), locale)?;
        let students = report.runs.iter().filter_map(Run::student);
        marks.check_outputs(students, reports.to_vec())?;
        marks.finish(report, tell)
    }

    /// Finds out early that a result has nowhere to go.
    pub(super) fn check_outputs<'s>(
        &self,
        students: impl Iterator<Item = &'s str>,
        others: Vec<PathBuf>,
    ) -> Result<()> {
        let own = self.outputs(students);
        overwriting::check_all(&[&own[..], &others].concat())?;
        own.iter()
            .try_for_each(|path| edited::refuse_if_edited(path))
    }

    /// The files that will be written for these students.
    fn outputs<'s>(&self, students: impl Iterator<Item = &'s str>) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(self.request.gradebook.clone());
        match &self.request.feedback {
            Some(zip) if is_zip(zip) => paths.push(zip.clone()),
            Some(folder) => {
                let mut students: Vec<_> = students.collect();
                students.dedup();
                let mut names = FileNames::default();
                paths.extend(
                    students
                        .iter()
                        .map(|student| folder.join(names.in_folder(student))),
                );
            }
            None => {}
        }
        paths
    }

    /// Gives the report its totals, and writes the files unless the work was interrupted. A file
    /// that cannot be written makes the report incomplete, and costs none of the others.
    pub(super) fn finish(&self, report: &mut Report, tell: &dyn Fn(Event)) -> Result<()> {
        let Request {
            weighting, rules, ..
        } = &self.request;
        for warning in
            gradebook::fill_in(report, weighting, rules.as_ref(), self.roster.as_deref())?
        {
            tell(Event::Warning(warning));
        }
        report.mistakes = mistakes::of(report);
        let Request {
            gradebook,
            feedback,
            ..
        } = &self.request;
        if report.interrupted {
            for path in gradebook
                .iter()
                .chain(feedback)
                .filter(|path| path.exists())
            {
                tell(Event::Warning(say::earlier_file_kept(shown(path))));
            }
            return Ok(());
        }
        let write_gradebook = |path: &PathBuf| {
            save(path, |out| self.write_gradebook(report, self.locale, out))?;
            edited::note_written(path);
            if let Some(advice) = self.roster.as_deref().and_then(Roster::advice_on_upload) {
                tell(Event::Warning(advice));
            }
            Ok(())
        };
        let write_feedback = |path: &PathBuf| self.write_feedback(report, path, tell);
        let written = [
            gradebook.as_ref().map(write_gradebook),
            feedback.as_ref().map(write_feedback),
        ];
        for why in written.into_iter().flatten().filter_map(Result::err) {
            tell(Event::Error(why));
            report.incomplete = true;
        }
        Ok(())
    }

    fn write_feedback(&self, report: &Report, path: &Path, tell: &dyn Fn(Event)) -> Result<()> {
        let disclosure = if self.request.feedback_all {
            Disclosure::All
        } else {
            Disclosure::Samples
        };
        let feedback = Feedback::new(report, disclosure, self.locale);
        let (given, withheld) = feedback.students();
        let names_of = |students: &[Vec<&Run>]| {
            Vec::from_iter(students.iter().map(|runs| author(runs[0]).to_owned()))
        };
        if !withheld.is_empty() {
            tell(Event::Warning(say::no_feedback_for(some_names(
                &names_of(&withheld),
                10,
            ))));
        }
        if is_zip(path) {
            let mut unnumbered = given.clone();
            unnumbered.retain(|runs| participant_numbers(runs).is_empty());
            let unnumbered = names_of(&unnumbered);
            if !unnumbered.is_empty() {
                tell(Event::Warning(say::not_for_moodle(
                    shown(path),
                    some_names(&unnumbered, 3),
                )));
            }
            save(path, |out| feedback.write_zip(&given, out))?;
            edited::note_written(path);
            return Ok(());
        }
        if path.is_file() {
            return Err(say::feedback_needs_folder()).at(path);
        }
        let mut names = FileNames::default();
        for runs in &given {
            let file = path.join(names.in_folder(author(runs[0])));
            edited::refuse_if_edited(&file)?;
            Draft::of(&file, feedback.text(runs).as_bytes())?.replace()?;
            edited::note_written(&file);
        }
        for runs in &withheld {
            let file = path.join(names.in_folder(author(runs[0])));
            if file.exists() {
                tell(Event::Warning(say::feedback_is_stale(shown(&file))));
            }
        }
        Ok(())
    }
}
