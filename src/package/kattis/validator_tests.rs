//! The folders of `data/` that test a package's validators, such as `invalid_input`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::data::Inheritance;
use super::metadata::Metadata;
use crate::base::model::{Case, Content, Package, TestClaim, ValidatorTest};
use crate::base::{files, say};
use crate::package::cases::{data_folder_name, is_data_folder};
use crate::package::existing;

#[derive(Clone, Copy)]
enum Kind {
    InvalidInput,
    InvalidAnswer,
    InvalidOutput,
    ValidOutput,
    /// An invalid answer if the case has one, else an invalid input.
    Bad,
}

/// The format's own folders, and those that BAPCtools has or once had.
const FOLDERS: [(&str, Kind); 9] = [
    ("invalid_input", Kind::InvalidInput),
    ("invalid_inputs", Kind::InvalidInput),
    ("bad", Kind::Bad),
    ("invalid_answer", Kind::InvalidAnswer),
    ("invalid_answers", Kind::InvalidAnswer),
    ("invalid_output", Kind::InvalidOutput),
    ("invalid_outputs", Kind::InvalidOutput),
    ("valid_output", Kind::ValidOutput),
    ("valid_outputs", Kind::ValidOutput),
];

/// No solution is judged on these cases, so a broken file of settings is a fault of its cases and
/// not of the package.
pub fn read(root: &Path, metadata: &Metadata, package: &Package) -> Vec<ValidatorTest> {
    let data = root.join("data");
    let mut inheritance = Inheritance::new(root, metadata, package);
    let mut tests = Vec::new();
    for (folder, kind) in FOLDERS {
        for input in inputs_below(&data, folder) {
            let relative = input.strip_prefix(&data).unwrap_or(&input);
            let name = relative.with_extension("").display().to_string();
            let files = existing(data.join(data_folder_name(&name)));
            let answer = existing(input.with_extension("ans")).map(Content::File);
            let output = existing(input.with_extension("out"));
            let mut case = Case::new(name, Content::File(input), answer);
            Arc::make_mut(case.options.get_or_insert_default()).files = files;
            case.fault = inheritance.add_case(&mut case).err();
            let claim = claim(kind, &case, output, package);
            tests.push(ValidatorTest { case, claim });
        }
    }
    tests
}

fn inputs_below(data: &Path, folder: &str) -> Vec<PathBuf> {
    let is_input = |path: &PathBuf| {
        let mut folders = path.ancestors().take_while(|outer| *outer != data);
        files::extension_of(path) == "in" && !path.is_dir() && !folders.any(is_data_folder)
    };
    let paths = files::descendants(&data.join(folder)).map(walkdir::DirEntry::into_path);
    paths.filter(is_input).collect()
}

fn claim(kind: Kind, case: &Case, output: Option<PathBuf>, package: &Package) -> TestClaim {
    let about_output = match kind {
        Kind::InvalidInput => return TestClaim::InvalidInput,
        Kind::Bad if case.answer.is_none() => return TestClaim::InvalidInput,
        Kind::Bad | Kind::InvalidAnswer => {
            return TestClaim::Unchecked(say::answers_not_validated());
        }
        Kind::InvalidOutput => TestClaim::InvalidOutput,
        Kind::ValidOutput => TestClaim::ValidOutput,
    };
    if package.is_interactive() {
        return TestClaim::Unchecked(say::interactive_has_no_output());
    }
    match (&case.answer, output) {
        (Some(_), Some(output)) => about_output(Content::File(output)),
        (None, _) => TestClaim::Unchecked(say::test_lacks_file(".ans")),
        (_, None) => TestClaim::Unchecked(say::test_lacks_file(".out")),
    }
}
