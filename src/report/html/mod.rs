//! One self-contained page: for each problem a grid of runs against cases, whose cells open panels.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use minijinja::value::Serde;
use minijinja::{Environment, Error, Template, Value, context};
use serde::Serialize;

use super::failures::{self, Room};
use super::phrases::{author, case_reason, flags, fraction, terms, unmet_expectation};
use super::sheet::{Sheet, Span, Tone, localised, one_line};
use super::{by_problem, distinct, grade, human};
use crate::model::{CaseResult, Kind, Report, Run, Verdict};
use crate::words::{Locale, Text, number, say};

/// Past this many bytes of panels, only a run's first failure of each kind keeps its evidence.
const PANEL_BYTES: usize = 8 << 20;
const HARDEST: usize = 10;
const BANDS: usize = 10;

pub fn write(report: &Report, locale: Locale, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(render(report, locale).map_err(io::Error::other)?.as_bytes())
}

fn render(report: &Report, locale: Locale) -> Result<String, Error> {
    // Templates whose names end in .html escape every value.
    let mut templates = Environment::new();
    templates.add_template("page.html", include_str!("page.html"))?;
    templates.add_template("panel.html", include_str!("panel.html"))?;
    let template = templates.get_template("panel.html")?;
    let mut page = Page {
        locale,
        template,
        panels: HashMap::new(),
        bytes: 0,
    };
    let problems = by_problem(report)
        .iter()
        .map(|runs| page.problem(runs))
        .collect::<Result<Vec<_>, _>>()?;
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
    ];
    let words: HashMap<_, _> = words
        .into_iter()
        .map(|(key, text)| (key, page.words(&text)))
        .collect();
    let remarks: Vec<_> = human::remarks(report, usize::MAX)
        .iter()
        .map(|(_, text)| page.words(text))
        .collect();
    let mut panels: Vec<_> = page.panels.into_iter().collect();
    panels.sort_by_key(|(_, id)| *id);
    let panels: Vec<_> = panels
        .into_iter()
        .map(|(html, _)| Value::from_safe_string(html))
        .collect();
    templates.get_template("page.html")?.render(context! {
        language => locale.code(),
        nonce => format!("{:032x}", rand::random::<u128>()),
        style => Value::from_safe_string(include_str!("page.css").into()),
        script => Value::from_safe_string(include_str!("page.js").into()),
        words => Serde(words),
        remarks,
        problems,
        panels,
    })
}

struct Page<'a> {
    locale: Locale,
    template: Template<'a, 'a>,
    /// Students who fail a case alike share its panel.
    panels: HashMap<String, usize>,
    bytes: usize,
}

#[derive(Serialize)]
struct Bar {
    label: String,
    count: usize,
}

impl Page<'_> {
    fn words(&self, text: &Text) -> String {
        one_line(text.get(self.locale))
    }

    fn problem(&mut self, runs: &[&Run]) -> Result<Value, Error> {
        let cases = distinct(
            runs.iter()
                .flat_map(|run| &run.cases)
                .map(|case| &case.name),
        );
        let terms = terms(runs)
            .into_iter()
            .map(|(label, value)| [self.words(&label), self.words(&value)]);
        let terms: Vec<_> = terms.collect();
        let totals = runs[0]
            .marking
            .as_ref()
            .map(|_| self.words(&grade::totals(runs)));
        let rows = runs
            .iter()
            .map(|run| self.row(run, &cases))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(context! {
            name => one_line(&runs[0].problem),
            terms => Serde(terms),
            spread => Serde(spread(runs, self.locale)),
            hardest => Serde(hardest(runs, &cases)),
            cases => cases.into_iter().map(one_line).collect::<Vec<_>>(),
            totals,
            rows,
        })
    }

    fn row(&mut self, run: &Run, cases: &[&str]) -> Result<Value, Error> {
        let results: HashMap<_, _> = run
            .cases
            .iter()
            .map(|case| (case.name.as_str(), case))
            .collect();
        let mut kinds = HashSet::new();
        let mut cells = Vec::with_capacity(cases.len());
        for name in cases {
            let case = results.get(name);
            let panel = match case.filter(|case| case.verdict.is_failure()) {
                Some(case) => {
                    Some(self.case_panel(case, kinds.insert((case.verdict, &case.cause)))?)
                }
                None => None,
            };
            cells.push((
                case.map_or(Verdict::Skip, |case| case.verdict).to_string(),
                panel,
            ));
        }
        let flags: Vec<_> = run
            .marking
            .iter()
            .flat_map(flags)
            .chain(unmet_expectation(run))
            .collect();
        Ok(context! {
            who => one_line(author(run)),
            verdict => run.verdict.to_string(),
            score => run.score.map(|score| self.words(&number(score))).unwrap_or_default(),
            score_key => run.score.unwrap_or(-1.0),
            passed => fraction(run.passed, run.total),
            passed_key => run.passed,
            flags => self.words(&Text::join(flags.iter().cloned(), "; ")),
            panel => self.run_panel(run, &flags)?,
            cells => Serde(cells),
        })
    }

    fn case_panel(&mut self, case: &CaseResult, first_of_its_kind: bool) -> Result<usize, Error> {
        let mut sheet = Sheet::new(self.locale);
        failures::heading(&mut sheet, case);
        if first_of_its_kind || self.bytes < PANEL_BYTES {
            failures::evidence(&mut sheet, case);
        } else {
            sheet.text(2, Tone::Plain, case_reason(case, self.locale));
        }
        self.keep(&sheet)
    }

    fn run_panel(&mut self, run: &Run, flags: &[Text]) -> Result<usize, Error> {
        let mut sheet = Sheet::new(self.locale);
        sheet.line(0, [Span::new(Tone::Strong, &run.solution)]);
        human::summary(&mut sheet, run);
        flags
            .iter()
            .for_each(|flag| sheet.text(0, Tone::Warn, say::check_line(flag)));
        human::notes(&mut sheet, 0, run);
        sheet.blank();
        human::groups(&mut sheet, run);
        failures::show(
            &mut sheet,
            run,
            Room {
                rerun: false,
                ..Room::GLANCE
            },
        );
        self.keep(&sheet)
    }

    fn keep(&mut self, sheet: &Sheet) -> Result<usize, Error> {
        let html = self
            .template
            .render(context!(lines => Serde(sheet.lines())))?;
        let next = self.panels.len();
        Ok(*self.panels.entry(html).or_insert_with_key(|html| {
            self.bytes += html.len();
            next
        }))
    }
}

/// How many runs score in each tenth of the best score, with full marks apart.
fn spread(runs: &[&Run], locale: Locale) -> Vec<Bar> {
    let scores: Vec<_> = runs.iter().filter_map(|run| run.score).collect();
    let best = runs
        .iter()
        .filter_map(|run| run.max_score)
        .chain(scores.iter().copied())
        .fold(0.0, f64::max);
    if scores.len() < 2 || best <= 0.0 {
        return Vec::new();
    }
    let band_of = |score: f64| (score * BANDS as f64 / best + 1e-9) as usize;
    let bar = |band| Bar {
        label: localised(number(best * band as f64 / BANDS as f64), locale)
            + if band < BANDS { "+" } else { "" },
        count: scores
            .iter()
            .filter(|score| band_of(**score) == band)
            .count(),
    };
    (0..=BANDS).rev().map(bar).collect()
}

fn hardest(runs: &[&Run], cases: &[&str]) -> Vec<Bar> {
    let mut failures = HashMap::<&str, usize>::new();
    for case in runs
        .iter()
        .flat_map(|run| &run.cases)
        .filter(|case| case.verdict.is_rejection())
    {
        *failures.entry(&case.name).or_default() += 1;
    }
    let bar = |name: &&str| {
        Some(Bar {
            label: one_line(name),
            count: *failures.get(name)?,
        })
    };
    let mut bars: Vec<_> = cases
        .iter()
        .filter(|_| runs.len() > 1)
        .filter_map(bar)
        .collect();
    bars.sort_by_key(|bar| std::cmp::Reverse(bar.count));
    bars.truncate(HARDEST);
    bars
}
