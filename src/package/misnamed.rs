//! Files and folders whose names are nearly those that a format reads, such as `problem.yml`.
//! Passing over one in silence would change a verdict.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::files::{children, name_of};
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
pub fn is_settings(path: &Path) -> bool {
    let own = outline(&name_of(path));
    SETTINGS.iter().any(|name| outline(name) == own)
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
    let outlines: Vec<_> = names.iter().map(|name| outline(name)).collect();
    let mut warnings = Vec::new();
    for path in children(folder) {
        let name = name_of(&path);
        let own = outline(&name);
        if let Some(position) = outlines.iter().position(|known| *known == own)
            && !names.contains(&name.as_str())
            && !folder.join(names[position]).exists()
        {
            warnings.push(say::misnamed(shown(&path), names[position]));
        }
    }
    warnings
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
