//! The folders of `data/` that test a package's validators, such as `invalid_input`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::settings::Settings;
use crate::base::files;
use crate::base::model::{Case, CaseOptions, Claim, Content, Package, ValidatorTest};
use crate::base::paths::At;
use crate::base::words::{Result, say};
use crate::package::cases::{data_folder_name, is_data_folder};
use crate::package::yaml;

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

/// `common` are the validator flags of `problem.yaml`. No solution is judged on these cases, so a
/// broken file of settings is a fault of its cases and not of the package.
pub fn read(root: &Path, common: &[String], package: &Package) -> Vec<ValidatorTest> {
    let mut reader = Reader {
        data: root.join("data"),
        common,
        package,
        folders: HashMap::new(),
    };
    let mut tests = Vec::new();
    for (folder, kind) in FOLDERS {
        for input in inputs_below(&reader.data, folder) {
            let case = reader.case(&input);
            let claim = reader.claim(kind, &case, input.with_extension("out"));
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

struct Reader<'a> {
    data: PathBuf,
    common: &'a [String],
    package: &'a Package,
    /// The settings that each folder hands down.
    folders: HashMap<PathBuf, Result<Settings>>,
}

impl Reader<'_> {
    fn case(&mut self, input: &Path) -> Case {
        let relative = input.strip_prefix(&self.data).unwrap_or(input);
        let name = relative.with_extension("").display().to_string();
        let answer = existing(input.with_extension("ans")).map(Content::File);
        let mut case = Case::new(name, Content::File(input.to_owned()), answer);
        match self.options(input, &case.name) {
            Ok(options) => case.options = Some(Arc::new(options)),
            Err(why) => case.fault = Some(why),
        }
        case
    }

    fn claim(&self, kind: Kind, case: &Case, output: PathBuf) -> Claim {
        let about_output = match kind {
            Kind::InvalidInput => return Claim::InvalidInput,
            Kind::Bad if case.answer.is_none() => return Claim::InvalidInput,
            Kind::Bad | Kind::InvalidAnswer => {
                return Claim::Unchecked(say::answers_not_validated());
            }
            Kind::InvalidOutput => Claim::InvalidOutput,
            Kind::ValidOutput => Claim::ValidOutput,
        };
        if self.package.is_interactive() {
            return Claim::Unchecked(say::interactive_has_no_output());
        }
        match (&case.answer, existing(output)) {
            (Some(_), Some(output)) => about_output(Content::File(output)),
            (None, _) => Claim::Unchecked(say::test_lacks_file(".ans")),
            (_, None) => Claim::Unchecked(say::test_lacks_file(".out")),
        }
    }

    fn options(&mut self, input: &Path, name: &str) -> Result<CaseOptions> {
        let outer = self.folder_settings(files::folder_of(input))?;
        let file = input.with_extension("yaml");
        let settings = self.settings_in(&file)?.within(&outer);
        let has_own_validator =
            self.package.is_interactive() || !self.package.tools.checkers.is_empty();
        let mut options = settings.options(self.common, has_own_validator).at(input)?;
        options.files = existing(self.data.join(data_folder_name(name)));
        Ok(options)
    }

    fn folder_settings(&mut self, folder: &Path) -> Result<Settings> {
        if let Some(known) = self.folders.get(folder) {
            return known.clone();
        }
        let outer = if folder == self.data {
            Settings::default()
        } else {
            self.folder_settings(files::folder_of(folder))?
        };
        let file = existing(folder.join("test_group.yaml"));
        let own = self.settings_in(&file.unwrap_or_else(|| folder.join("testdata.yaml")));
        let settings = own.map(|own| own.within(&outer));
        self.folders.insert(folder.to_owned(), settings.clone());
        settings
    }

    fn settings_in(&self, file: &Path) -> Result<Settings> {
        yaml::read(file, &self.package.extras.constants).map(|(settings, _)| settings)
    }
}

fn existing(path: PathBuf) -> Option<PathBuf> {
    path.symlink_metadata().is_ok().then_some(path)
}
