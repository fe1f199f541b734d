//! A problem that is a BOCA package already. Its own scripts are its terms, so they are kept.

use std::path::Path;

use crate::author::export::{Bundle, markdown};
use crate::base::files::{descendants, name_of};
use crate::base::model::{Case, Content, Package};
use crate::base::{At, Result, say};
use crate::report::statement::without_notes;

/// The autojudge cannot do without these.
const REQUIRED: [&str; 5] = [
    "description/problem.info",
    "compile",
    "run",
    "compare",
    "limits",
];

pub fn of(package: &Package) -> Result<Bundle> {
    let root = &package.location.folders[0];
    if let Some(part) = REQUIRED.iter().find(|part| !root.join(part).exists()) {
        return Err(say::boca_part_missing(part)).at(root);
    }
    if let Some(case) = package.cases.iter().find(|case| !is_paired(root, case)) {
        return Err(say::boca_case_unpaired(&case.name)).at(root);
    }
    let mut bundle = Bundle::default();
    for folder in [
        "description",
        "compile",
        "run",
        "compare",
        "limits",
        "tests",
    ] {
        let entries = descendants(&root.join(folder));
        for entry in entries.filter(|entry| markdown::is_own_file(entry.path(), package)) {
            let path = entry.path().strip_prefix(root).unwrap_or(entry.path());
            let mut content = Content::File(entry.path().to_owned());
            if folder == "description" {
                content = without_notes(&content)?;
            }
            bundle.add(path.to_string_lossy(), content);
        }
    }
    for case in &package.cases {
        for (folder, content) in [
            ("input", Some(&case.input)),
            ("output", case.answer.as_ref()),
        ] {
            if let Some(content @ Content::File(path)) = content {
                bundle.add(format!("{folder}/{}", name_of(path)), content.clone());
            }
        }
    }
    bundle.cases = package.cases.len();
    Ok(bundle)
}

/// juiz also pairs `1.in` with `1.out`. BOCA would run that input and compare nothing.
fn is_paired(root: &Path, case: &Case) -> bool {
    let Some(input) = case.input.path() else {
        return false;
    };
    let answer = root.join("output").join(name_of(input));
    case.answer.as_ref().and_then(Content::path) == Some(&answer)
}
