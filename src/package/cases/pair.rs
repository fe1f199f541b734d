//! Joining inputs to their answers.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::file::FoundFile;
use super::markers::Side;
use super::naming::{self, Marking, ParsedName, Scheme};
use super::sides;
use super::suite::Suite;
use crate::base::model::{Case, Content};
use crate::base::{files, say, shown};

/// Makes cases of the files that were `found` below `root`, and adds them to `suite`.
pub fn pair(
    root: &Path,
    found: Vec<FoundFile>,
    scheme: Scheme,
    content: impl Fn(&Path) -> Content,
    suite: Suite,
) -> Suite {
    let input_folder_parents = found
        .iter()
        .filter_map(|file| sides::input_folder_parent(file.path_below(root)))
        .map(<[u8]>::to_vec)
        .collect();
    let mut pairing = Pairing {
        root,
        scheme,
        input_folder_parents,
        content: &content,
        suite,
        series: HashMap::new(),
    };
    let case_files = found
        .into_iter()
        .filter_map(|file| pairing.classify(file))
        .collect();
    pairing.add_all(case_files);

    let mut suite = pairing.suite;
    suite.sort();
    suite.make_names_unique(root);
    warn_of_invalid_names(&mut suite, root);
    suite
}

/// A file that is named like an input or an answer.
struct CaseFile {
    file: FoundFile,
    key: Box<[u8]>,
    marking: Marking,
}

impl CaseFile {
    /// What it has in common with the files that differ from it only in their numbers.
    fn series(&self) -> (Vec<u8>, Marking) {
        let key = self.key.iter().filter(|byte| !byte.is_ascii_digit());
        (key.copied().collect(), self.marking.clone())
    }

    /// `fade_in.png` and a compiled `a.o` have markers too.
    fn is_believable(&self) -> bool {
        self.marking.stated.is_some() || !self.file.is_binary()
    }
}

struct Pairing<'a> {
    root: &'a Path,
    scheme: Scheme,
    /// The folders that hold an `in/` folder. Only in these does `out/` hold answers.
    input_folder_parents: HashSet<Vec<u8>>,
    content: &'a dyn Fn(&Path) -> Content,
    suite: Suite,
    /// The side of each series whose names do not state one, as its paired files show it.
    series: HashMap<(Vec<u8>, Marking), Side>,
}

impl Pairing<'_> {
    fn parse_name(&self, file: &FoundFile) -> Option<ParsedName> {
        let has_inputs = |parent: &[u8]| self.input_folder_parents.contains(parent);
        naming::parse(file.path_below(self.root), self.scheme, has_inputs)
    }

    /// Returns `None` for a file that belongs to no case, and warns if that is a broken link.
    fn classify(&mut self, file: FoundFile) -> Option<CaseFile> {
        let Some(parsed) = self.parse_name(&file) else {
            if !file.is_regular && !file.path.exists() {
                self.suite.warn(file.fault()?);
            }
            return None;
        };
        if file.path.ends_with("a.out") && file.is_executable() {
            return None;
        }
        Some(CaseFile {
            file,
            key: parsed.key.into(),
            marking: parsed.marking,
        })
    }

    fn add_all(&mut self, mut files: Vec<CaseFile>) {
        // The files are sorted in reverse and popped, so that the cases can reuse their memory.
        files.sort_unstable_by(|a, b| (&b.key, &b.file.path).cmp(&(&a.key, &a.file.path)));
        let mut unpaired = Vec::new();
        while let Some(first) = files.pop() {
            let mut same_key = vec![first];
            while let Some(file) = files.pop_if(|file| file.key == same_key[0].key) {
                same_key.push(file);
            }
            unpaired.extend(self.add_pairs(same_key));
        }
        for file in unpaired {
            let of_series = || self.series.get(&file.series()).copied();
            match file.marking.stated.or_else(of_series) {
                Some(Side::Input) if file.is_believable() => self.add_case(&file.file, &[]),
                Some(Side::Answer) => self.warn_of_orphan(&file.file),
                _ => {}
            }
        }
    }

    /// Pairs files that share a key, the nearest names first, and returns the others.
    fn add_pairs(&mut self, mut files: Vec<CaseFile>) -> Vec<CaseFile> {
        let mut fitting = Vec::new();
        for (from, input) in files.iter().enumerate() {
            for (to, answer) in files.iter().enumerate() {
                let distance = input.marking.distance_to(&answer.marking);
                let distance = distance.filter(|_| input.is_believable() && answer.is_believable());
                fitting.extend(distance.map(|distance| (distance, from, to)));
            }
        }
        fitting.sort_unstable();
        let mut is_taken = vec![false; files.len()];
        let mut answers = vec![Vec::new(); files.len()];
        for &(_, input, answer) in &fitting {
            if !is_taken[input] && !is_taken[answer] {
                (is_taken[input], is_taken[answer]) = (true, true);
                answers[input].push(&files[answer]);
            }
        }
        // An answer that is left over is a second one of the nearest input.
        for &(_, input, answer) in &fitting {
            let is_spare = !is_taken[answer] && files[answer].marking.stated != Some(Side::Input);
            if is_spare && !answers[input].is_empty() {
                is_taken[answer] = true;
                answers[input].push(&files[answer]);
            }
        }
        for (input, own) in files.iter().zip(answers).filter(|(_, own)| !own.is_empty()) {
            self.add_case(&input.file, &own);
            for (file, side) in [(input, Side::Input), (own[0], Side::Answer)] {
                if file.marking.stated.is_none() && file.key.iter().any(u8::is_ascii_digit) {
                    self.series.insert(file.series(), side);
                }
            }
        }
        let mut is_taken = is_taken.into_iter();
        files.retain(|_| is_taken.next() == Some(false));
        files
    }

    /// Adds the case of `input`, with the first of `answers` as its answer.
    fn add_case(&mut self, input: &FoundFile, answers: &[&CaseFile]) {
        // The name is parsed again because keeping it for every file would take more memory.
        let Some(parsed) = self.parse_name(input) else {
            return;
        };
        let mut answers = answers.iter().map(|answer| &answer.file);
        let answer = answers.next();
        if let Some(used) = answer
            && let Some(other) = answers.find(|other| used.differs_from(other))
        {
            self.suite
                .warn(say::answers_differ(shown(&used.path), shown(&other.path)));
        }
        let mut case = Case::new(
            String::from_utf8_lossy(&parsed.name).into_owned(),
            (self.content)(&input.path),
            answer.map(|answer| (self.content)(&answer.path)),
        );
        case.fault = input.fault().or_else(|| answer?.fault());
        self.suite.cases.push(case);
    }

    fn warn_of_orphan(&mut self, answer: &FoundFile) {
        // A lone `output.txt` is what somebody's program printed, and deserves no warning.
        let is_program_output = sides::is_side_folder(&files::stem_of(&answer.path));
        if !is_program_output && !answer.is_executable() {
            self.suite.warn(say::orphan_answer(shown(&answer.path)));
        }
    }
}

/// Warns of each input whose name is not UTF-8, and says what its case is called.
fn warn_of_invalid_names(suite: &mut Suite, root: &Path) {
    let mut warnings = Vec::new();
    for case in &suite.cases {
        if let Some(path) = case.input.path()
            && path.to_str().is_none()
            && path.strip_prefix(root).unwrap_or(path).to_str().is_none()
        {
            warnings.push(say::name_not_utf8(shown(path), &case.name));
        }
    }
    for warning in warnings {
        suite.warn(warning);
    }
}
