//! The settings at the top of the scripts that `juiz export` writes.
//!
//! juiz builds and runs solutions its own way, so it cannot see what a compile or a run script does
//! to them. Its own scripts say so, in lines of `name=word` or `name=(words)` up to a blank line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::files::{children, name_of};
use crate::base::model::{Package, Size};
use crate::base::{At, Result, decode};
use crate::package::file_name;

/// How such a script starts.
pub const HEADER: &str = "#!/bin/bash\n# Written by juiz export, which reads these settings too.\n";

/// An exported compile script holds its checker, which may be a whole executable.
const LONGEST_SCRIPT: Size = Size::mib(256);

pub fn read(root: &Path, package: &mut Package) -> Result<()> {
    for (_, settings) in settings_in(&root.join("compile")) {
        let extras = &mut package.extras;
        extras.languages = settings.words("languages");
        let code_limit = settings.word("code_limit");
        extras.code_limit = code_limit.and_then(|bytes| bytes.parse().ok()).map(Size);
        let flags = settings.words("flags");
        if let Some(language) = settings.word("language")
            && !flags.is_empty()
        {
            extras.flags.insert(language, flags);
        }
    }
    for (path, settings) in settings_in(&root.join("run")) {
        let file = |key| settings.word(key).map(|name| file_name(&name)).transpose();
        let files = &mut package.terms.course.files;
        files.input = file("input_file").at(&path)?;
        files.output = file("output_file").at(&path)?;
    }
    if let Some((_, settings)) = settings_in(&root.join("compare")).next() {
        if settings.word("stops_at_pe").as_deref() == Some("yes") {
            package.terms.milder_failures.clear();
        }
        tell_checker_the_names(package);
    }
    Ok(())
}

/// In BOCA the script learns a case's name from the path of its input, which juiz calls `input`.
fn tell_checker_the_names(package: &mut Package) {
    for case in &mut package.cases {
        let name = case.input.path().map(name_of);
        let options = Arc::make_mut(case.options.get_or_insert_default());
        options.checker_arguments = name.into_iter().collect();
    }
}

struct Assignments(String);

/// The settings of each script in a folder that has any.
fn settings_in(folder: &Path) -> impl Iterator<Item = (PathBuf, Assignments)> + use<> {
    children(folder).into_iter().filter_map(|path| {
        let script = decode::text(&decode::read_file(&path, LONGEST_SCRIPT).ok()?);
        let (lines, _) = script.strip_prefix(HEADER)?.split_once("\n\n")?;
        Some((path, Assignments(lines.to_owned())))
    })
}

impl Assignments {
    fn words(&self, name: &str) -> Vec<String> {
        let mut lines = self.0.lines();
        let value = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix('='));
        let value = value.unwrap_or_default();
        let list = value.strip_prefix('(').and_then(|v| v.strip_suffix(')'));
        shlex::split(list.unwrap_or(value)).unwrap_or_default()
    }

    fn word(&self, name: &str) -> Option<String> {
        self.words(name).into_iter().next()
    }
}
