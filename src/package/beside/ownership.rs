//! Which of the cases in a contestant's folder are one solution's, going by their names.
//!
//! All names are compared in lower case.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;

use super::TEST_FOLDERS;
use crate::base::model::Case;
use crate::base::{LazyRegex, files, say, some_names};
use crate::package::cases::Suite;
use crate::package::programs::is_source;

const SEPARATORS: [char; 4] = ['-', '_', '.', ' '];

/// A problem's place in a contest: `a`, `b2` or `1234c`.
static INDEX: LazyRegex = LazyRegex::new(r"^(\d{3,})?[a-z]\d{0,2}$");
/// A case that is named after such a place. Later letters, as in `t1` and `x`, mean something else.
static INDEXED_CASE: LazyRegex = LazyRegex::new(r"^(\d{3,})?[a-p]\d*([-_. ].*)?$");
/// The name of a case that says nothing of its problem.
static PLAIN_CASE: LazyRegex = LazyRegex::new(concat!(
    r"^(\d+|i\.\d+|(in|input|entrada|test|teste|case|caso|sample|example|exemplo|custom|secret)",
    r"s?([-_. \d].*)?)$"
));
/// What may come before the problem's name in a case's, as in `teste_soma_3` and `entrada3_soma`.
static PLAIN_START: LazyRegex =
    LazyRegex::new(r"^((in|input|entrada|test|teste|case|caso)s?[-_. ]?)?\d*[-_. ]");
/// The name of a source that says nothing of its problem.
static PLAIN_SOURCE: LazyRegex = LazyRegex::new(concat!(
    r"^(\d{1,2}|(main|sol|solution|solucao|solve|code|prog|program|brute|naive|slow|fast|ok|ac|",
    r"wa|tle|wrong|gen|test|teste)([-_ \d].*)?)$"
));

pub fn is_index(name: &str) -> bool {
    INDEX.is_match(name)
}

/// The cases to judge a solution on.
pub struct OwnCases {
    pub suite: Suite,
    /// Whether some of them are named after the solution.
    pub is_by_name: bool,
    /// Whether some others are named after another source.
    pub has_rival: bool,
    /// The names of the cases that are other problems'.
    pub others: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Own,
    Other,
    /// The case is named after another source, but could be this one's: `a1` by `a.c` and `a1.c`.
    Disputed,
    Nobody,
}

/// Whose each of some cases is.
pub struct Owners {
    labels: Vec<String>,
    owners: Vec<Owner>,
    /// Whether the solution's name follows a plain start in the names of its cases.
    is_named_later: bool,
    has_rival: bool,
}

impl Owners {
    pub fn of(solution: &Path, cases: &[Case]) -> Self {
        let mut labels: Vec<_> = cases.iter().map(label).collect();
        let names = Names::around(solution, &labels);
        let is_own = |label: &String| names.owner(label) == Owner::Own;
        let mut mentions = labels.iter().filter(|label| label.contains(&names.own));
        let is_named_later = !mentions.clone().any(is_own)
            && mentions.any(|label| is_own(&without_plain_start(label)));
        if is_named_later {
            labels = Vec::from_iter(labels.iter().map(|label| without_plain_start(label)));
        }
        Self {
            owners: labels.iter().map(|label| names.owner(label)).collect(),
            has_rival: labels.iter().any(|label| names.sibling(label).is_some()),
            is_named_later,
            labels,
        }
    }

    /// Whether some of the cases are named after the solution.
    pub fn are_by_name(&self) -> bool {
        self.owners.contains(&Owner::Own)
    }

    /// Keeps the solution's own share of the cases that these owners were found for.
    pub fn select(self, solution: &Path, mut suite: Suite) -> OwnCases {
        let is_by_name = self.are_by_name();
        let Self {
            labels,
            owners,
            is_named_later,
            has_rival,
        } = self;
        let is_shared = owners.contains(&Owner::Other);

        let mut others = Vec::new();
        let mut doubtful = Vec::new();
        let all = std::mem::take(&mut suite.cases);
        for ((case, label), owner) in all.into_iter().zip(&labels).zip(owners) {
            // Beside `apples1`, `pears1` is another problem's case, but `big` and `sample1` need not be.
            let may_be_others = || {
                is_shared
                    || ((is_named_later || label.ends_with(|c: char| c.is_ascii_digit()))
                        && !PLAIN_CASE.is_match(label))
            };
            match owner {
                Owner::Other => others.push(case.name),
                Owner::Disputed => doubtful.push(case.name),
                Owner::Nobody if is_by_name && may_be_others() => doubtful.push(case.name),
                Owner::Own | Owner::Nobody => suite.cases.push(case),
            }
        }
        if !doubtful.is_empty() {
            let warning = say::cases_left_out(some_names(&doubtful, 6), files::name_of(solution));
            suite.warnings.push(warning);
        }
        others.extend(doubtful);
        OwnCases {
            suite,
            is_by_name,
            has_rival,
            others,
        }
    }
}

pub fn select(solution: &Path, suite: Suite) -> OwnCases {
    Owners::of(solution, &suite.cases).select(solution, suite)
}

/// Whether every case is named after an exercise and numbered, as `soma1` and `soma/1` are.
pub fn are_by_exercise(cases: &[Case]) -> bool {
    let is_numbered = |name: &str| name.contains(|c: char| c.is_ascii_digit());
    let is_named = |case| !PLAIN_CASE.is_match(&without_plain_start(&label(case)));
    (cases.iter()).all(|case| is_numbered(&case.name) && is_named(case))
}

pub fn names_no_problem(source: &Path) -> bool {
    PLAIN_SOURCE.is_match(&files::stem_of(source).to_lowercase())
}

fn without_plain_start(label: &str) -> String {
    PLAIN_START.replace(label, "").into_owned()
}

/// The part of a case's name that may name its problem: the `a1` of `A1`, or the `a` of `tests/A/1`.
fn label(case: &Case) -> String {
    let mut parts = case.name.split('/');
    let part = parts.find(|part| !TEST_FOLDERS.contains(part));
    part.unwrap_or(&case.name).to_lowercase()
}

/// The names of the problems that a folder's sources stand for.
struct Names {
    own: String,
    /// Whether that is a place in a contest.
    is_index: bool,
    siblings: HashSet<String>,
}

impl Names {
    fn around(solution: &Path, labels: &[String]) -> Self {
        let stem = files::stem_of(solution).to_lowercase();
        let is_own_extension = |extension: &OsStr| Some(extension) == solution.extension();
        let mut siblings: HashSet<_> = files::children(files::folder_of(solution))
            .iter()
            .filter(|path| is_source(path) || path.extension().is_some_and(is_own_extension))
            .map(|path| files::stem_of(path).to_lowercase())
            .filter(|name| *name != stem)
            .collect();
        // `1.c` and `2.c` are two problems, but `main.c` and `test.c` are not.
        siblings.retain(|name| !PLAIN_SOURCE.is_match(name) || name.parse::<u8>().is_ok());
        let mut names = Self {
            is_index: is_index(&stem),
            own: stem,
            siblings,
        };
        if !labels.iter().any(|label| names.owner(label) == Owner::Own)
            && let Some(name) = names.borrowed_name(labels)
        {
            names.siblings.remove(&name);
            (names.is_index, names.own) = (is_index(&name), name);
        }
        names
    }

    /// The problem of a source that no case is named after. `a_slow.c` solves `a`, and `brute.c`
    /// solves the only problem that has cases.
    fn borrowed_name(&self, labels: &[String]) -> Option<String> {
        if PLAIN_SOURCE.is_match(&self.own) && self.own.parse::<u8>().is_err() {
            let problems: HashSet<_> = labels
                .iter()
                .filter_map(|label| self.sibling(label))
                .collect();
            let [only] = <[&str; 1]>::try_from(Vec::from_iter(problems)).ok()?;
            return Some(only.to_owned());
        }
        let (start, _) = self.own.split_once(SEPARATORS)?;
        (is_index(start) || self.siblings.contains(start)).then(|| start.to_owned())
    }

    fn owner(&self, label: &str) -> Owner {
        let is_own = problem_in(label, |name| name == self.own).is_some();
        match self.sibling(label) {
            Some(other) if is_own && other == label => Owner::Disputed,
            Some(other) if !is_own || other.len() > self.own.len() => Owner::Other,
            _ if is_own => Owner::Own,
            _ if self.is_index && INDEXED_CASE.is_match(label) && !PLAIN_CASE.is_match(label) => {
                Owner::Other
            }
            _ => Owner::Nobody,
        }
    }

    /// The longest name of another source that a case is named after.
    fn sibling<'a>(&self, label: &'a str) -> Option<&'a str> {
        problem_in(label, |name| self.siblings.contains(name))
    }
}

/// The longest name that a case could be named after, of those that fit. `a1-2` could be named after
/// itself and `a1`, and `a10` after itself and `a`.
fn problem_in(label: &str, fits: impl Fn(&str) -> bool) -> Option<&str> {
    let unnumbered = label.trim_end_matches(|c: char| c.is_ascii_digit());
    let before_separators = label
        .rmatch_indices(SEPARATORS)
        .map(|(end, _)| &label[..end]);
    let mut names = [label, unnumbered].into_iter().chain(before_separators);
    let name = names.find(|name| !name.is_empty() && fits(name))?;
    // A short number, or a word such as `sample1`, only counts a case.
    let is_long_number = label.len() > 2 && !label.starts_with('0') && label.parse::<u64>().is_ok();
    (is_long_number || !PLAIN_CASE.is_match(label)).then_some(name)
}
