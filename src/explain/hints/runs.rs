//! What the failing runs of a program say of a mistake.
//!
//! A row of `runs.toml` makes a suspect of a mistake. If the row names a trial, such as running the
//! program with the mistake mended, the judge must carry that out before the hint is given.

mod code;
mod facts;
mod layout;
mod numbers;

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;

use self::code::Code;
pub use self::layout::Layout;
use super::table::{Facts, MatchedRow, Pattern, Row, Table};
use crate::base::model::{Hint, SourcePlace, Trace, Verdict};
use crate::base::{clip, regex};
use crate::build::SourceInfo;
use crate::explain::quote::{LONGEST_LINE, statement_at};

static TABLE: LazyLock<Table<Trial>> = LazyLock::new(|| Table::parse(include_str!("runs.toml")));

/// What must succeed before a hint is given.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trial {
    /// The search finds a mend whose summary, a line break and the line that it is on match this.
    Mend(Pattern),
    /// The program passes on the input laid out in one of these ways.
    Input(Vec<Layout>),
    /// An `int` overflows on the failing case, and on none that passes.
    TrapOverflow,
}

/// A failing case, and what the program did on it.
pub struct FailedRun {
    pub case: String,
    pub verdict: Verdict,
    pub input: String,
    pub answer: String,
    pub output: String,
    pub stderr: String,
    /// The line of the main file at which it stopped, where that is known.
    pub line: Option<usize>,
}

/// All that is known of a program's failures. The first of them is the one to explain.
pub struct Evidence<'a> {
    info: &'a SourceInfo,
    first: &'a FailedRun,
    code: Code,
    facts: Facts,
}

/// A mistake whose row the facts bear out.
pub type Suspect = MatchedRow<'static, Trial>;

impl Suspect {
    pub fn trial(&self) -> Option<&'static Trial> {
        self.row.trial.as_ref()
    }
}

impl<'a> Evidence<'a> {
    pub fn gather(
        info: &'a SourceInfo,
        failures: &'a [FailedRun],
        trace: Option<&Trace>,
    ) -> Option<Self> {
        let code = Code::new(&info.text, info.language.as_ref()?);
        let first = failures.first()?;
        let mut facts = facts::gather(info, &code, first, failures);
        let variables = trace.iter().flat_map(|trace| &trace.variables);
        facts.insert(
            "values".into(),
            variables
                .map(|it| format!("{} = {}\n", it.name, it.value))
                .collect(),
        );
        Some(Self {
            info,
            first,
            code,
            facts,
        })
    }

    /// The likeliest comes first.
    pub fn suspects(&self) -> Vec<Suspect> {
        let languages = self.info.language.iter();
        let suspects = languages.flat_map(|language| TABLE.matching_rows(language, &self.facts));
        suspects.collect()
    }

    /// The hint of the first row that has words for a mend at `line`.
    pub fn hint_on_mend(&self, summary: &str, line: usize) -> Option<Hint> {
        let told = format!("{summary}\n{}", self.code.text.lines().nth(line - 1)?);
        let suspect = self
            .suspects()
            .into_iter()
            .find(|suspect| match suspect.trial() {
                Some(Trial::Mend(pattern)) => pattern.regex().is_match(&told),
                Some(_) => false,
                // A mend of the line that such a row is about bears it out.
                None => self.line_of(suspect.row) == Some(line),
            })?;
        Some(self.hint(suspect, Some(line)))
    }

    fn line_of(&self, row: &Row<Trial>) -> Option<usize> {
        let matched = row
            .at
            .as_ref()
            .and_then(|at| self.code.only_line_with(at.regex()));
        matched.or(self.first.line)
    }

    /// `tried_line` is the line that the suspect's trial found at fault.
    pub fn hint(&self, suspect: Suspect, tried_line: Option<usize>) -> Hint {
        let row = suspect.row;
        let line = tried_line.or_else(|| self.line_of(row));
        let statement = line.and_then(|line| statement_at(self.info, line));
        let input_line =
            (row.input_line.as_ref()).and_then(|pattern| self.input_line(pattern.regex(), line));
        Hint {
            name: row.name.clone(),
            text: suspect.sentence,
            place: statement.as_ref().and(line).map(|line| SourcePlace {
                file: self.info.main_name().to_owned(),
                line,
            }),
            statement,
            case: Some(self.first.case.clone()),
            input_line: input_line.map(|text| clip(text, LONGEST_LINE)),
            quotes_case: row.has_blank(),
            edits: Vec::new(),
        }
    }

    /// The line of the input that a statement read: the one with the text that it refused, or the
    /// one whose turn it was, or else the first that the row's pattern finds.
    fn input_line(&self, pattern: &Regex, statement: Option<usize>) -> Option<&str> {
        let input = &self.first.input;
        let with_refused_text = || {
            let refused = self
                .facts
                .get("refused")
                .filter(|text| !text.trim().is_empty())?;
            input.lines().find(|line| {
                line.trim() == refused.trim() || line.split(' ').any(|word| word == refused)
            })
        };
        let in_turn = || input.lines().nth(self.code.lines_read_before(statement?)?);
        let by_pattern = || Some(pattern.captures(input)?.get(1)?.as_str());
        with_refused_text().or_else(in_turn).or_else(by_pattern)
    }
}

/// The line at which a build that traps overflow found that an `int` was too small.
pub fn overflow_line(info: &SourceInfo, stderr: &[u8]) -> Option<usize> {
    let stderr = info.with_original_names(stderr);
    let report = regex(r"([^\n/]+):(\d+):\d+: runtime error: signed integer overflow.* 'int'");
    let captures = report.captures(&stderr)?;
    if !info.main_name().ends_with(&captures[1]) {
        return None;
    }
    captures[2].parse().ok()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_table_is_sound() {
        TABLE.assert_sound();
        let names = BTreeSet::from_iter(TABLE.rows.iter().map(|row| &row.name));
        assert_eq!(names.len(), TABLE.rows.len(), "names are unique");
        for row in &TABLE.rows {
            if let Some(Trial::Mend(pattern)) = &row.trial {
                assert!(!pattern.regex().is_match(""));
            }
        }
    }
}
