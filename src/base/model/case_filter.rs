//! The cases that `--case` chooses.

use std::path::Path;

use globset::{Glob, GlobSet};

use crate::base::words::{Result, Text, say};

/// A pattern that starts with this is the name of one case, letter for letter.
const EXACTLY: &str = "./";

#[derive(Clone, Debug)]
pub struct CaseFilter {
    /// The patterns as they were given.
    pub patterns: Vec<String>,
    globs: GlobSet,
    /// Each glob also stands for itself, since the name of a case or a group may hold brackets.
    literals: Vec<String>,
    exact_names: Vec<String>,
}

impl CaseFilter {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let mut literals = Vec::new();
        let mut exact_names = Vec::new();
        for pattern in patterns {
            match pattern.strip_prefix(EXACTLY) {
                Some(name) => exact_names.push(name.to_owned()),
                None => literals.push(pattern.trim_end_matches('/').to_owned()),
            }
        }
        let globs = literals.iter().filter_map(|glob| Glob::new(glob).ok());
        Ok(Self {
            patterns: patterns.to_vec(),
            globs: GlobSet::new(globs).map_err(Text::complaint)?,
            literals,
            exact_names,
        })
    }

    /// Fails if one of the patterns chooses none of these cases.
    pub fn check<'a>(&self, names: impl Iterator<Item = &'a str> + Clone) -> Result<()> {
        for pattern in &self.patterns {
            let alone = Self::new(std::slice::from_ref(pattern))?;
            if let Some(example) = names.clone().next()
                && !names.clone().any(|name| alone.chooses(name))
            {
                return Err(say::no_case_matches(pattern, example));
            }
        }
        Ok(())
    }

    /// The pattern that chooses the case of this name and no other.
    pub fn only(name: &str) -> String {
        format!("{EXACTLY}{name}")
    }

    /// Whether a case is named exactly, or its name or that of a folder above it matches.
    pub fn chooses(&self, name: &str) -> bool {
        let matches = |path: &Path| {
            self.globs.is_match(path) || self.literals.iter().any(|text| path == Path::new(text))
        };
        let mut paths = Path::new(name).ancestors();
        self.exact_names.iter().any(|exact| exact == name)
            || paths.any(|path| !path.as_os_str().is_empty() && matches(path))
    }
}
