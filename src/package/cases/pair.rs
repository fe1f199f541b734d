//! Joining inputs to their answers.

use std::collections::HashSet;
use std::path::Path;

use super::file::FoundFile;
use super::naming::{self, ParsedName, Role, Scheme, Style};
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
    role: Role,
    style: Style,
}

impl CaseFile {
    fn is_input(&self) -> bool {
        matches!(self.role, Role::Input | Role::PossibleInput)
    }

    fn sort_key(&self) -> (&[u8], Role, &Path) {
        (&self.key, self.role, &self.file.path)
    }
}

struct Pairing<'a> {
    root: &'a Path,
    scheme: Scheme,
    /// The folders that hold an `in/` folder. Only in these does `out/` hold answers.
    input_folder_parents: HashSet<Vec<u8>>,
    content: &'a dyn Fn(&Path) -> Content,
    suite: Suite,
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
            role: parsed.role,
            style: parsed.style,
        })
    }

    fn add_all(&mut self, mut files: Vec<CaseFile>) {
        let input_count = files.iter().filter(|file| file.is_input()).count();
        self.suite.cases.reserve_exact(input_count);
        // The files are sorted in reverse and popped, so that the cases can reuse their memory.
        files.sort_unstable_by(|a, b| b.sort_key().cmp(&a.sort_key()));
        while let Some(first) = files.pop() {
            let mut same_key = vec![first];
            while let Some(file) = files.pop_if(|file| file.key == same_key[0].key) {
                same_key.push(file);
            }
            let (inputs, answers) = same_key.split_at(same_key.partition_point(CaseFile::is_input));
            self.add_same_key(inputs, answers);
        }
    }

    /// Pairs files that share a key. With several inputs, an answer must match in style too.
    fn add_same_key(&mut self, inputs: &[CaseFile], answers: &[CaseFile]) {
        let fits =
            |input: &CaseFile, answer: &CaseFile| inputs.len() == 1 || input.style == answer.style;
        for input in inputs {
            let mut own: Vec<_> = answers
                .iter()
                .filter(|answer| fits(input, answer))
                .collect();
            own.sort_by_key(|answer| answer.style != input.style);
            if input.role == Role::Input || !own.is_empty() {
                self.add_case(&input.file, &own);
            }
        }
        for answer in answers {
            if !inputs.iter().any(|input| fits(input, answer)) {
                self.warn_of_orphan(&answer.file);
            }
        }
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
