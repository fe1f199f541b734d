//! Files and folders whose names are nearly those that a format reads, such as `problem.yml`.
//! Passing over one in silence would change a verdict.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::base::files::{children_named, name_of};
use crate::base::model::Package;
use crate::base::{Text, say, shown};

const MOST_WARNINGS: usize = 5;

/// The files that tell a problem's format.
pub const SETTINGS: [&str; 7] = [
    "problem.toml",
    "problem.yaml",
    "problem.xml",
    "task.yaml",
    "init.yml",
    "info.toml",
    "domjudge-problem.ini",
];

/// What the folder of a Kattis package may hold besides.
const KATTIS_FOLDERS: [&str; 6] = [
    "input_validators",
    "input_format_validators",
    "output_validator",
    "output_validators",
    "submissions",
    "include",
];

const KATTIS_GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// A warning for each misnamed file of settings in a folder that has none.
pub fn settings(root: &Path) -> Vec<Text> {
    in_folder(root, &SETTINGS)
}

/// Whether a file is named nearly, or just, as the settings of some format are.
pub fn is_settings(name: &str) -> bool {
    nearest(name, &SETTINGS).is_some()
}

pub fn in_kattis_package(root: &Path, package: &Package) -> Vec<Text> {
    let inputs = package.cases.iter().filter_map(|case| case.input.path());
    let groups = inputs.flat_map(|input| {
        input
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != root)
    });
    let mut warnings = in_folder(root, &[&SETTINGS[..], &KATTIS_FOLDERS].concat());
    warnings.extend(in_folder(&root.join("submissions"), &["submissions.yaml"]));
    for group in groups.collect::<BTreeSet<_>>() {
        warnings.extend(in_folder(group, &KATTIS_GROUP_FILES));
    }
    warnings.truncate(MOST_WARNINGS);
    warnings
}

fn in_folder(folder: &Path, names: &[&str]) -> Vec<Text> {
    let is_near = |name: &str| nearest(name, names).is_some() && !names.contains(&name);
    let warning = |path: PathBuf| {
        let meant = nearest(&name_of(&path), names)?;
        (!folder.join(meant).exists()).then(|| say::misnamed(shown(&path), meant))
    };
    Vec::from_iter(
        children_named(folder, is_near)
            .into_iter()
            .filter_map(warning),
    )
}

/// The one of `names` that `name` is, or nearly is. None of them has a digit, as most cases do.
fn nearest<'a>(name: &str, names: &[&'a str]) -> Option<&'a str> {
    let own = (!name.contains(|c: char| c.is_ascii_digit())).then(|| outline(name))?;
    names.iter().copied().find(|known| outline(known) == own)
}

/// A name without what people get wrong: letter case, separators, a plural, the spelling of `.yaml`
/// and the `.txt` that Notepad adds.
fn outline(name: &str) -> String {
    let name = name.to_lowercase().replace(['_', '-', ' '], "");
    let name = name.trim_end_matches(".txt");
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    format!(
        "{}.{}",
        stem.trim_end_matches('s'),
        extension.replace("yml", "yaml")
    )
}
