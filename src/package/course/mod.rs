//! The formats in which courses keep all of a problem's cases in one file.

mod classroom;
mod names;
mod pattern;
mod saved_text;
mod tko;
mod vpl;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{add_statement, cases};
use crate::base::model::{Case, CaseOptions, Content, Package};
use crate::base::{At, Result, Text, clip, decode, files, paths, quoted, say, shown};

const MOST_CASES: usize = 10_000;

/// The keys of `problem.toml` that replace a case's own rule.
const COMPARISON_KEYS: [&str; 3] = ["compare", "float_tolerance", "checker"];

/// The keys of `problem.toml` that only adjust one of juiz's comparisons.
const FOLDING_KEYS: [&str; 2] = ["ignore_case", "ignore_accents"];

#[derive(Clone, Copy)]
enum Kind {
    Vpl,
    Tko,
    Classroom,
}

impl Kind {
    const ALL: [Self; 3] = [Self::Vpl, Self::Tko, Self::Classroom];

    /// Where the file lies in its problem's folder.
    fn path(self) -> &'static Path {
        Path::new(match self {
            Self::Vpl => "vpl_evaluate.cases",
            Self::Tko => "tests.toml",
            Self::Classroom => ".github/classroom/autograding.json",
        })
    }
}

/// A file that holds a problem's cases.
pub struct CasesFile {
    kind: Kind,
    pub path: PathBuf,
    /// The problem's folder.
    pub root: PathBuf,
}

/// Whether a folder has a file of cases, even one that turns out to be unreadable.
pub fn is_in(folder: &Path) -> bool {
    CasesFile::all_in(folder).next().is_some()
}

impl CasesFile {
    fn all_in(folder: &Path) -> impl Iterator<Item = Self> {
        let candidates = Kind::ALL.into_iter().map(|kind| Self {
            kind,
            path: folder.join(kind.path()),
            root: folder.to_owned(),
        });
        candidates.filter(|file| file.path.symlink_metadata().is_ok())
    }

    pub fn in_folder(folder: &Path) -> Result<Option<Self>> {
        let mut found: Vec<_> = Self::all_in(folder).collect();
        if found.len() > 1 {
            let paths: Vec<_> = found
                .iter()
                .map(|file| quoted(&shown(&file.path)))
                .collect();
            return Err(say::several_cases_files(paths.join(", "))).at(folder);
        }
        Ok(found.pop())
    }

    /// The file that the user named, if it is named like a file of cases.
    pub fn at(path: &Path) -> Option<Self> {
        let kind = Kind::ALL.into_iter().find(|kind| match kind {
            Kind::Vpl => files::extension_of(path) == "cases",
            _ => path.file_name() == kind.path().file_name(),
        })?;
        let depth = if path.ends_with(kind.path()) {
            kind.path().iter().count()
        } else {
            1
        };
        let root = (0..depth).fold(path, |inner, _| files::folder_of(inner));
        Some(Self {
            kind,
            path: path.to_owned(),
            root: root.to_owned(),
        })
    }

    /// A file such as `sum.cases` names its problem. One with the usual name does not.
    pub fn own_name(&self) -> Option<String> {
        let is_usual = self.path.file_name() == self.kind.path().file_name();
        (!is_usual).then(|| files::stem_of(&self.path))
    }

    /// The package has no store, so `juiz add` leaves it alone.
    pub fn read(&self, name: &str) -> Result<Package> {
        self.check_within(&self.path)?;
        let mut package = Package::new(name, &self.root);
        package.location.origin = Text::verbatim(shown(&self.path));
        match self.kind {
            Kind::Vpl => vpl::read(self, &mut package)?,
            Kind::Tko => tko::read(self, &mut package)?,
            Kind::Classroom => classroom::read(self, &mut package)?,
        }
        for case in &mut package.cases {
            self.attach_data_folder(case)?;
        }
        if self.hides_other_cases(&package.cases) {
            let warning = say::other_cases_not_judged(shown(&self.path));
            package.warnings.push(warning);
        }
        Ok(package)
    }

    /// Makes `README.md` the statement, unless the package has one.
    pub fn add_statement(&self, package: &mut Package) {
        if package.description.statements.is_empty() {
            add_statement(package, None, self.root.join("README.md"));
        }
    }

    /// The path of a file or folder in the problem's folder, if it is there.
    fn beside(&self, name: &str) -> Result<Option<PathBuf>> {
        let path = self.root.join(name);
        self.check_within(&path)?;
        Ok(path.exists().then_some(path))
    }

    fn check_within(&self, path: &Path) -> Result<()> {
        if paths::leaves(&self.root.canonicalize().at(&self.root)?, path) {
            return Err(say::leads_outside(shown(path))).at(&self.root);
        }
        Ok(())
    }

    fn data_folder(&self, case: &str) -> PathBuf {
        self.root.join(cases::data_folder_name(case))
    }

    fn attach_data_folder(&self, case: &mut Case) -> Result<()> {
        let folder = self.data_folder(&case.name);
        if folder.is_dir() {
            self.check_within(&folder)?;
            Arc::make_mut(case.options.get_or_insert_default()).files = Some(folder);
        }
        Ok(())
    }

    /// Whether the folder also holds case files, which the cases of this file do not use.
    fn hides_other_cases(&self, cases: &[Case]) -> bool {
        let uses_files = cases.iter().any(|case| case.input.path().is_some());
        !cases.is_empty() && !uses_files && cases::any_below(&self.root, 2)
    }
}

/// Drops the cases' own rules if the `problem.toml` at `path` says how to compare.
pub fn yield_to_settings(path: &Path, package: &mut Package) -> Result<()> {
    let settings: toml::Table = decode::read_text(path)?.parse().unwrap_or_default();
    let has_rule = |case: &Case| case.options().expectation.is_some();
    if COMPARISON_KEYS
        .iter()
        .any(|key| settings.contains_key(*key))
    {
        let all = package.cases.iter_mut();
        for options in all.filter_map(|case| case.options.as_mut()) {
            Arc::make_mut(options).expectation = None;
        }
    } else if package.cases.iter().any(has_rule) {
        let idle = FOLDING_KEYS
            .iter()
            .filter(|key| settings.contains_key(**key));
        let warnings = idle.map(|key| say::key_yields_to_own_rules(shown(path), key));
        package.warnings.extend(warnings);
    }
    Ok(())
}

fn check_count(count: usize) -> Result<()> {
    if count > MOST_CASES {
        return Err(say::too_many_in_cases_file(MOST_CASES));
    }
    Ok(())
}

fn new_case(name: String, input: Content, answer: &[u8], options: CaseOptions) -> Case {
    Case {
        options: Some(Arc::new(options)),
        ..Case::new(name, input, Some(Content::Memory(answer.into())))
    }
}

/// The start of a text on one line, for a message.
fn excerpt(text: &[u8]) -> String {
    clip(&String::from_utf8_lossy(text), 80).replace('\n', "\\n")
}

/// A number of 0 or more, as a person typed it.
fn quantity(text: &str) -> Result<f64> {
    let pointed = text.replacen(',', ".", 1);
    match pointed.trim().parse() {
        Ok(_) if pointed != text => Err(say::decimal_comma(pointed)),
        Ok(value) if (0.0..=1e9).contains(&value) => Ok(value),
        _ => Err(say::not_a_quantity(clip(text, 40))),
    }
}
