use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use educe::Educe;

use super::case_result::CaseResult;
use super::expectation::Expectation;
use super::limits::Comparison;
use super::verdict::Verdict;
use crate::base::digest::hash_float;
use crate::base::words::Text;

/// Where the bytes of an input, an answer or a statement are.
#[derive(Clone, Debug)]
pub enum Content {
    Embedded(&'static [u8]),
    Memory(Arc<[u8]>),
    File(PathBuf),
}

impl Content {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }
}

/// The cases that are added to a problem or a folder as a whole go in this group. Those that are
/// added to one source go in a group such as `A-custom`.
pub const ADDED_CASES: &str = "custom";

pub fn is_added_group(name: &str) -> bool {
    let source = name.strip_suffix(ADDED_CASES);
    source.is_some_and(|source| source.is_empty() || source.ends_with('-'))
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: Content,
    pub answer: Option<Content>,
    /// The input's length, the best guess at how long the case will take.
    pub size: u64,
    /// Why the case cannot be judged, if that is known before it runs.
    pub fault: Option<Text>,
    pub options: Option<Arc<CaseOptions>>,
}

impl Case {
    pub fn new(name: String, input: Content, answer: Option<Content>) -> Self {
        let size = match &input {
            Content::Embedded(bytes) => bytes.len() as u64,
            Content::Memory(bytes) => bytes.len() as u64,
            Content::File(path) => path.metadata().map_or(0, |metadata| metadata.len()),
        };
        Self {
            name,
            input,
            answer,
            size,
            fault: None,
            options: None,
        }
    }

    /// Its input, its answer and its folder of data, where they are on disk.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let answer = self.answer.as_ref().and_then(Content::path);
        [self.input.path(), answer, self.options().files.as_deref()]
            .into_iter()
            .flatten()
    }

    /// The result that it has if nothing is found wrong.
    pub fn passing_result(&self) -> CaseResult {
        CaseResult {
            points: self.options().points,
            ..CaseResult::new(&self.name, Verdict::Ac)
        }
    }

    /// The arguments for the validator called `label`, or else those for all validators.
    pub fn validator_arguments(&self, label: &str) -> &[String] {
        let path = Path::new(label);
        let names = [path.file_stem(), path.file_name(), Some("".as_ref())];
        let by_name = &self.options().validator_arguments;
        let mut names = names.into_iter().flatten();
        let own = names.find_map(|name| by_name.get(name.to_str()?));
        own.map_or(&[], Vec::as_slice)
    }

    pub fn options(&self) -> &CaseOptions {
        static NONE: std::sync::LazyLock<CaseOptions> = std::sync::LazyLock::new(Default::default);
        self.options.as_deref().unwrap_or(&NONE)
    }
}

/// What a package may set for one case or group.
#[derive(Clone, Debug, Default, Educe)]
#[educe(Hash)]
pub struct CaseOptions {
    pub comparison: Option<Comparison>,
    pub expectation: Option<Arc<dyn Expectation>>,
    /// The arguments for the solution.
    pub arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    /// By validator name; the empty name stands for all of them.
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    /// A folder whose files the solution finds in its working folder. A digest takes in the
    /// files, and not this path.
    #[educe(Hash(ignore))]
    pub files: Option<PathBuf>,
    /// What the case earns, in place of its group's rate.
    #[educe(Hash(method(hash_float)))]
    pub points: Option<f64>,
    pub unbuffered: Unbuffered,
    /// Whether any solution that compiles passes it, without being run.
    pub only_compiles: bool,
}

/// The sides of an interaction that need not flush the lines that they print.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Unbuffered {
    pub solution: bool,
    pub interactor: bool,
}

pub fn group_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(group, _)| group)
}

/// Whether a case or group is `group` or lies below it.
pub fn is_within(name: &str, group: &str) -> bool {
    let rest = name.strip_prefix(group);
    group.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `sample` first, then natural order, folder by folder.
pub fn case_order(a: &str, b: &str) -> Ordering {
    let later = |name| !is_within(name, "sample");
    later(a)
        .cmp(&later(b))
        .then_with(|| pieces(a).cmp(pieces(b)))
        .then_with(|| a.cmp(b))
}

/// Runs of digits and single other bytes, keyed so that `2` sorts before `10`.
fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    name.as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit())
        .map(|piece| match piece[0] {
            b'/' => (0, 0, &piece[..0]),
            b'0'..=b'9' => {
                let digits = &piece[piece.iter().take_while(|digit| **digit == b'0').count()..];
                (b'0', digits.len(), digits)
            }
            other => (other.to_ascii_lowercase(), 0, &piece[..0]),
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sample_comes_first_and_numbers_sort_by_value() {
        let sorted = [
            "sample/2",
            "sample/10",
            "2",
            "010",
            "99999999999999999999999",
            "a/9",
            "a-b/1",
            "B/1",
        ];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|a, b| case_order(a, b));
        assert_eq!(names, sorted);
    }
}
