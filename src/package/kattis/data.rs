//! `data/`: the cases, and the settings that each folder hands down to those below it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::metadata::{Grading, Metadata};
use super::settings::{CaseKeys, GroupKeys};
use super::{METADATA, flags, has_output_validator};
use crate::base::model::{Case, CaseOptions, Package, group_of};
use crate::base::{At, Result, Text, say};
use crate::package::cases::{self, Scheme, Suite};
use crate::package::{existing, yaml};

const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];

const FOLDERS_WITHOUT_CASES: [&str; 5] = [
    "attachments",
    "input_validators",
    "output_validator",
    "output_validators",
    "submissions",
];

/// The keys of the format and of BAPCtools that do not bear on judging.
const HARMLESS_KEYS: &[&str] = &[
    "answer_validator_args",
    "answer_validator_flags",
    "description",
    "full_feedback",
    "hint",
    "input_visualizer_args",
    "output_visualizer_args",
    "static_validator_args",
];

/// One mistake may be repeated in the file of every case, so only this many keys are warned of.
const MOST_WARNINGS: usize = 10;

/// A folder with cases in or below it.
pub struct Folder {
    /// Its own file of settings, if it has one.
    pub file: Option<PathBuf>,
    pub settings: GroupKeys,
    /// How many cases lie directly in it.
    pub cases: usize,
    options: Arc<CaseOptions>,
}

/// By path under `data/`, which is itself the empty name.
pub type Tree = BTreeMap<String, Folder>;

/// Returns the names of the folders directly inside `parent`, in case order.
pub fn subfolders<'a>(tree: &'a Tree, parent: &str) -> Vec<&'a str> {
    let prefix = if parent.is_empty() {
        String::new()
    } else {
        format!("{parent}/")
    };
    let below = tree.range(prefix.clone()..).map(|(name, _)| name.as_str());
    below
        .take_while(|name| name.starts_with(&prefix))
        .filter(|name| !name.is_empty() && group_of(name) == parent)
        .collect()
}

/// Returns an error that names the folder's settings file.
pub fn settings_error<T>(folder: &Folder, message: Text) -> Result<T> {
    Err(message).at(folder.file.as_deref().unwrap_or(Path::new("data")))
}

/// Gives the package its cases and its comparison.
pub fn read(root: &Path, metadata: &Metadata, package: &mut Package) -> Result<Tree> {
    package.terms.comparison = flags::comparison(&[])?;
    if !root.join(METADATA).exists() && !super::has_data(root) {
        let suite = loose_cases(root)?;
        package.cases = suite.cases;
        package.warnings.extend(suite.warnings);
        return Ok(Tree::new());
    }
    let mut inheritance = Inheritance::new(root, metadata, package);
    let common_options = inheritance
        .options(&GroupKeys::default())
        .at(&root.join(METADATA))?;
    let mut suite = judged_cases(&inheritance.data)?;
    for case in &mut suite.cases {
        inheritance.add_case(case)?;
    }
    let Inheritance { tree, warnings, .. } = inheritance;

    // A report's heading gives the package's comparison, so let that be the secret cases'.
    let last = suite
        .cases
        .last()
        .and_then(|case| case.options().comparison);
    if let Some(usual) = last.or(common_options.comparison) {
        package.terms.comparison = usual;
    }
    package.cases = suite.cases;
    package.warnings.extend(suite.warnings);
    package
        .warnings
        .extend(warnings.into_iter().take(MOST_WARNINGS));
    Ok(tree)
}

/// The sample and secret cases. Their order is lexicographical, folder by folder, because the first
/// failure in that order gives the verdict and may end the judging.
fn judged_cases(data: &Path) -> Result<Suite> {
    let is_judged = |inner: &Path| inner.starts_with("sample") || inner.starts_with("secret");
    let mut suite = cases::find(data, Scheme::Kattis, is_judged)?;
    suite
        .cases
        .retain(|case| case.name.contains('/') || case.fault.is_some());
    suite
        .cases
        .sort_by(|a, b| a.name.split('/').cmp(b.name.split('/')));
    Ok(suite)
}

/// Before DOMjudge took up this format, it kept `.in` and `.out` files beside its settings.
fn loose_cases(root: &Path) -> Result<Suite> {
    let holds_no_cases = |inner: &Path| {
        FOLDERS_WITHOUT_CASES
            .iter()
            .any(|name| inner.starts_with(name))
    };
    cases::find(root, Scheme::Any, |inner| !holds_no_cases(inner))
}

/// Hands the settings of each folder down to its cases.
pub struct Inheritance<'a> {
    data: PathBuf,
    /// The `validator_flags` of `problem.yaml`.
    common: Vec<String>,
    grading: Grading,
    package: &'a Package,
    tree: Tree,
    warnings: Vec<Text>,
}

impl<'a> Inheritance<'a> {
    pub fn new(root: &Path, metadata: &Metadata, package: &'a Package) -> Self {
        Self {
            data: root.join("data"),
            common: metadata.validator_flags.list(),
            grading: metadata.grading.clone().unwrap_or_default(),
            package,
            tree: Tree::new(),
            warnings: Vec::new(),
        }
    }

    /// Gives a case its options, and adds the folders above it to the tree.
    pub fn add_case(&mut self, case: &mut Case) -> Result<()> {
        let group = group_of(&case.name);
        self.add_folder(group)?;
        let mut options = self.tree[group].options.clone();
        let file = case.input.path().map(|input| input.with_extension("yaml"));
        if let Some(file) = file.filter(|file| file.exists()) {
            let own = self.read_file::<CaseKeys>(&file)?;
            let settings = GroupKeys::from(own).within(&self.tree[group].settings);
            options = Arc::new(self.options(&settings).at(&file)?);
        }
        if let Some(files) = &case.options().files {
            Arc::make_mut(&mut options).files = Some(files.clone());
        }
        if let Some(folder) = self.tree.get_mut(group) {
            folder.cases += 1;
        }
        case.options = Some(options);
        Ok(())
    }

    fn add_folder(&mut self, name: &str) -> Result<()> {
        if self.tree.contains_key(name) {
            return Ok(());
        }
        if !name.is_empty() {
            self.add_folder(group_of(name))?;
        }
        let folder = self.data.join(name);
        let file = GROUP_FILES
            .iter()
            .find_map(|file| existing(folder.join(file)));
        let mut settings = match &file {
            Some(file) => self.read_file(file)?,
            None => GroupKeys::default(),
        };
        let blamed = file.as_deref().unwrap_or(&self.data);
        settings.refuse_unsupported().at(blamed)?;
        if let Some(outer) = self.tree.get(group_of(name)) {
            settings = settings.within(&outer.settings);
        }
        let settings = settings.overruled_by(&self.grading);
        let folder = Folder {
            options: Arc::new(self.options(&settings).at(blamed)?),
            file,
            settings,
            cases: 0,
        };
        self.tree.insert(name.to_owned(), folder);
        Ok(())
    }

    fn read_file<T: DeserializeOwned + Default>(&mut self, file: &Path) -> Result<T> {
        let (settings, unread) = yaml::read(file, &self.package.extras.constants)?;
        self.warnings.extend(unread.warnings(file, HARMLESS_KEYS));
        Ok(settings)
    }

    fn options(&self, settings: &GroupKeys) -> Result<CaseOptions> {
        let checkers = self.package.tools.checkers.len();
        if checkers > 1 && settings.names_an_output_validator() {
            return Err(say::unsupported_key("output_validator_flags.name"));
        }
        settings.options(&self.common, has_output_validator(self.package))
    }
}
