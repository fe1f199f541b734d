//! The cases in `input/` and `output/`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::files::{children, extension_of, name_of};
use crate::base::model::{Case, Content, Package};
use crate::base::{At, Result, say};
use crate::package::cases::{self, Scheme};

/// BOCA pairs an input with the output of the same name, whatever that is. The usual ways to name
/// cases serve for the inputs that have no such output.
pub fn read(root: &Path, package: &mut Package) -> Result<()> {
    let folder = root.join("input");
    let inputs = children(&folder);
    if let Some(link) = inputs.iter().find(|path| extension_of(path) == "link") {
        return Err(say::boca_linked_input()).at(link);
    }
    let suite = cases::find(root, Scheme::Any, |inner| {
        inner.starts_with("input") || inner.starts_with("output")
    })?;
    // BOCA too sorts by bytes, so `10` comes before `2`. The order decides a run's verdict.
    let mut by_input: BTreeMap<PathBuf, Case> = BTreeMap::new();
    for case in suite.cases {
        if let Some(path) = case.input.path().filter(|path| path.starts_with(&folder)) {
            by_input.insert(path.to_owned(), case);
        }
    }
    let answers = children(&root.join("output")).len();
    let mut all_are_paired = !inputs.is_empty() && answers == inputs.len();
    for input in inputs {
        let name = name_of(&input);
        let answer = root.join("output").join(&name);
        if !input.is_file() || !answer.is_file() {
            all_are_paired = false;
            continue;
        }
        let name = by_input.remove(&input).map_or(name, |found| found.name);
        let content = Content::File(input.clone());
        by_input.insert(input, Case::new(name, content, Some(Content::File(answer))));
    }
    if !all_are_paired {
        package.warnings.extend(suite.warnings);
    }
    package.cases = by_input.into_values().collect();
    Ok(())
}
