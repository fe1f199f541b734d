//! What the failing runs of a program say of a mistake.
//!
//! A row of `runs.toml` makes a suspect of a mistake. If the row names a trial, such as running the
//! program with the mistake mended, the judge must carry that out before the hint is given.

mod code;
mod facts;
mod layout;
mod numbers;
mod rows;

use regex_lite::Regex;

use self::code::Code;
pub use self::code::Edited;
pub use self::layout::Layout;
pub use self::rows::Trial;
use self::rows::{Extras, ROWS};
use super::table::Facts;
use crate::base::model::{Hint, SourcePlace, Verdict};
use crate::base::words::{Text, clip};
use crate::build::SourceInfo;

const LONGEST_LINE: usize = 200;

/// A failing case, and what the program did on it.
pub struct Failure {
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
    first: &'a Failure,
    code: Code<'a>,
    facts: Facts,
}

/// A mistake whose row the facts bear out.
pub struct Suspect {
    name: &'static str,
    sentence: Text,
    extras: &'static Extras,
}

impl Suspect {
    pub fn trial(&self) -> Option<&'static Trial> {
        self.extras.trial.as_ref()
    }
}

impl<'a> Evidence<'a> {
    pub fn gather(info: &'a SourceInfo, failures: &'a [Failure]) -> Option<Self> {
        let code = Code::new(&info.text, info.language.as_ref()?);
        let first = failures.first()?;
        let facts = facts::gather(info, &code, first, failures);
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
        let findings = languages.flat_map(|language| ROWS.table.findings(language, &self.facts));
        findings
            .map(|finding| Suspect {
                name: &finding.row.name,
                extras: &ROWS.extras[&finding.row.name],
                sentence: finding.sentence,
            })
            .collect()
    }

    /// The sources to try for a trial that edits the program.
    pub fn edited_sources(&self, trial: &Trial) -> Vec<Edited> {
        match trial {
            Trial::Edit(find, replacement) => self.code.edited_singly(&regex(find), replacement),
            Trial::EditAll(edits) => Vec::from_iter(self.code.edited_throughout(edits)),
            Trial::Input(_) | Trial::TrapOverflow => Vec::new(),
        }
    }

    /// `tried_line` is the line that the suspect's trial found at fault.
    pub fn hint(&self, suspect: Suspect, tried_line: Option<usize>) -> Hint {
        let extras = suspect.extras;
        let matched_line = || self.code.only_line_with(&regex(extras.at.as_ref()?));
        let line = tried_line.or_else(matched_line).or(self.first.line);
        let statement = line.and_then(|line| self.info.text.lines().nth(line.checked_sub(1)?));
        let input_line =
            (extras.input_line.as_ref()).and_then(|pattern| self.input_line(&regex(pattern), line));
        Hint {
            name: suspect.name.to_owned(),
            text: suspect.sentence,
            place: statement.and(line).map(|line| SourcePlace {
                file: self.info.main_name().to_owned(),
                line,
            }),
            statement: statement.map(|text| clip(text.trim(), LONGEST_LINE)),
            case: Some(self.first.case.clone()),
            input_line: input_line.map(|text| clip(text, LONGEST_LINE)),
            quotes_case: extras.quotes_case,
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

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a test compiles every pattern")
}
