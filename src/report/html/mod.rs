//! One self-contained page. Each problem has a grid of runs against cases, whose cells open panels.

mod charts;
mod gradebook;
mod panels;
mod sources;

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use minijinja::value::Serde;
use minijinja::{Environment, Error, Value, context};

use super::grouping::{by_problem, distinct};
use super::phrases::{
    author, flags, fraction, lacks_verdict, outcome, revisions, terms, undecided,
    unmet_expectation, warnings,
};
use super::sheet::one_line;
use super::{grade, human, verify};
use crate::base::model::{Kind, Report, Run, Verdict};
use crate::base::{Locale, Text, number, say};
pub use panels::panel;
use panels::{Occurrence, Panels};
use sources::{Link, Sources};

/// The style that every page of juiz starts from.
pub const LOOK: &str = include_str!("look.css");

pub fn write(report: &Report, locale: Locale, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(render(report, locale).map_err(io::Error::other)?.as_bytes())
}

fn render(report: &Report, locale: Locale) -> Result<String, Error> {
    // Templates whose names end in .html escape every value.
    let mut templates = Environment::new();
    templates.add_template("page.html", include_str!("page.html"))?;
    let mut page = Page {
        locale,
        panels: Panels::new(locale),
        sources: Sources::of(report),
    };
    let mut problems = Vec::new();
    for runs in by_problem(report) {
        problems.push(page.problem(&runs)?);
    }
    let remarks = human::remarks(report, usize::MAX);
    let remarks: Vec<_> = remarks.iter().map(|(_, text)| page.words(text)).collect();
    let totals = (report.command == Kind::Verify).then(|| page.words(&verify::totals(report).1));
    let labels = page.labels(report);
    let left =
        grade::for_teacher(report).map(|(student, why)| [one_line(student), page.words(why)]);
    let for_teacher = Vec::from_iter(left);
    let mistakes = Vec::from_iter(report.mistakes.iter().map(|mistake| {
        let students = one_line(&mistake.students.join(", "));
        (
            one_line(&mistake.problem),
            mistake.count,
            page.words(&mistake.text),
            students,
        )
    }));
    templates.get_template("page.html")?.render(context! {
        language => locale.code(),
        nonce => format!("{:032x}", rand::random::<u128>()),
        style => Value::from_safe_string([LOOK, include_str!("page.css")].concat()),
        script => Value::from_safe_string(include_str!("page.js").into()),
        words => Serde(labels),
        panels => page.panels.into_html(),
        sources => Serde(page.sources.into_shown()),
        gradebook => report.gradebook.as_ref().map(|book| gradebook::table(book, locale)),
        title => report.gradebook.as_ref().and_then(|book| book.rules.title.as_deref()).map(one_line),
        for_teacher => Serde(for_teacher),
        mistakes => Serde(mistakes),
        remarks,
        totals,
        problems,
    })
}

struct Page<'a> {
    locale: Locale,
    panels: Panels,
    sources: Sources<'a>,
}

/// A verdict in the grid, and the number of its panel if it has one.
type GridCell = (String, Option<usize>);

impl Page<'_> {
    fn words(&self, text: &Text) -> String {
        one_line(text.get(self.locale))
    }

    /// The fixed words of the page, by their names in the template.
    fn labels(&self, report: &Report) -> HashMap<&'static str, String> {
        let names = distinct(report.runs.iter().map(|run| &run.problem)).join(", ");
        let who = if report.command == Kind::Grade {
            say::label_student()
        } else {
            say::label_solution()
        };
        let words = [
            ("title", say::page_title(names)),
            ("who", who),
            ("verdict", say::label_verdict()),
            ("score", say::label_score()),
            ("passed", say::label_passed()),
            ("check", say::label_check()),
            ("close", say::label_close()),
            ("spread", say::page_spread()),
            ("hardest", say::page_hardest()),
            ("hint", say::page_hint()),
            ("totals", say::page_totals()),
            ("sent", say::page_sent()),
            ("late", say::label_sent_late()),
            ("for_teacher", say::page_for_teacher()),
            ("mistakes", say::page_mistakes()),
            ("source", say::page_source()),
            ("view", say::page_view()),
            ("identical", say::page_identical()),
            ("similar", say::page_similar()),
            ("beside", say::page_beside()),
            ("differing", say::page_differing()),
            ("cut", say::page_source_cut()),
        ];
        HashMap::from(words.map(|(key, text)| (key, self.words(&text))))
    }

    fn problem(&mut self, runs: &[&Run]) -> Result<Value, Error> {
        let results = runs.iter().flat_map(|run| &run.cases);
        let cases = distinct(results.map(|case| &case.name));
        let terms = terms(runs)
            .into_iter()
            .map(|(label, value)| [self.words(&label), self.words(&value)]);
        let terms: Vec<_> = terms.collect();
        let totals = runs[0]
            .marking
            .as_ref()
            .map(|_| self.words(&grade::totals(runs)));
        let links = self.sources.links(runs);
        let has_sources = links.iter().any(Option::is_some);
        let mut markings = runs.iter().flat_map(|run| &run.marking);
        let has_times = markings.any(|marking| marking.late || marking.submitted_at.is_some());
        let mut rows = Vec::with_capacity(runs.len());
        for (run, link) in runs.iter().zip(links) {
            rows.push(self.row(run, &cases, link)?);
        }
        Ok(context! {
            name => one_line(&runs[0].problem),
            terms => Serde(terms),
            spread => Serde(charts::score_spread(runs, self.locale)),
            hardest => Serde(charts::hardest_cases(runs, &cases)),
            cases => cases.into_iter().map(one_line).collect::<Vec<_>>(),
            totals,
            has_sources,
            has_times,
            rows,
        })
    }

    fn cells(&mut self, run: &Run, cases: &[&str]) -> Result<Vec<GridCell>, Error> {
        let results = run.cases.iter().map(|case| (case.name.as_str(), case));
        let results: HashMap<_, _> = results.collect();
        let mut kinds = HashSet::new();
        let mut cells = Vec::with_capacity(cases.len());
        for name in cases {
            cells.push(match results.get(name) {
                Some(case) if case.verdict.is_failure() => {
                    let occurrence = if kinds.insert((case.verdict, &case.cause)) {
                        Occurrence::First
                    } else {
                        Occurrence::Repeat
                    };
                    let panel = self.panels.add_case(case, occurrence)?;
                    (case.verdict.to_string(), Some(panel))
                }
                Some(case) => (case.verdict.to_string(), None),
                None => (Verdict::Skip.to_string(), None),
            });
        }
        Ok(cells)
    }

    fn row(&mut self, run: &Run, cases: &[&str], source: Option<Link>) -> Result<Value, Error> {
        let marking = run.marking.as_ref();
        let cells = self.cells(run, cases)?;
        let flags: Vec<_> = run
            .marking
            .iter()
            .flat_map(|marking| [flags(marking), revisions(marking)].concat())
            .chain(run.for_teacher().cloned())
            .chain(unmet_expectation(run))
            .chain(undecided(run))
            .chain(warnings(run).iter().cloned())
            .collect();
        Ok(context! {
            who => one_line(author(run)),
            outcome => lacks_verdict(run).then(|| self.words(&outcome(run))),
            late => marking.is_some_and(|marking| marking.late),
            sent_at => marking.and_then(|marking| marking.submitted_at.as_deref()).map(one_line),
            source => Serde(source),
            verdict => run.verdict.to_string(),
            score => run.score.map(|score| self.words(&number(score))).unwrap_or_default(),
            score_key => run.score.unwrap_or(-1.0),
            passed => fraction(run.passed, run.total),
            passed_key => run.passed,
            flags => self.words(&Text::join(flags.iter().cloned(), "; ")),
            panel => self.panels.add_run(run, &flags)?,
            cells => Serde(cells),
        })
    }
}
