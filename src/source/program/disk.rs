//! The files on disk that a source may take in.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{ScannedFile, Store};
use crate::base::Result;
use crate::base::files::{folder_of, is_hidden};
use crate::base::model::{Case, Content};
use crate::source::file::SourceFile;
use crate::source::language::Language;

/// An answer that lies beside a source can be named too, so a file is taken only if it is source
/// code or the user has vouched for it.
pub struct Disk<'a> {
    /// Source code may be taken from these folders.
    pub code: Vec<PathBuf>,
    /// Any file may be taken from these, which are the program's own, except a case's.
    pub own: Vec<PathBuf>,
    /// Any file at all may be taken from these, which the user allowed.
    pub allowed: Vec<PathBuf>,
    pub cases: &'a [Case],
    /// The package that the source is part of. Its reader has checked where its links lead, except
    /// those in hidden folders.
    pub package: Option<PathBuf>,
}

impl Store for Disk<'_> {
    /// A link in the package keeps its own name and place, which is where the compiler looks for it.
    fn locate(&self, named: &Path) -> Option<PathBuf> {
        if !named.is_file() {
            return None;
        }
        if let Some(package) = &self.package
            && named.is_symlink()
            && let Ok(folder) = folder_of(named).canonicalize()
            && let Ok(inner) = folder.strip_prefix(package)
            && !inner.iter().any(is_hidden)
        {
            return Some(folder.join(named.file_name()?));
        }
        named.canonicalize().ok()
    }

    fn permits(&self, path: &Path, language: &Language) -> bool {
        let within = |folders: &[PathBuf]| folders.iter().any(|folder| path.starts_with(folder));
        if within(&self.allowed) {
            return true;
        }
        if language.is_code(path) {
            return within(&self.code);
        }
        // Headers need no extension, as in the standard library of C++.
        let may_be_header = language.has_headers()
            && path.extension().is_none()
            && !path.iter().next_back().is_some_and(is_hidden);
        (within(&self.own) || (may_be_header && within(&self.code)))
            && !case_files(self.cases).contains(path)
    }

    fn read(
        &self,
        path: &Path,
        language: &Arc<Language>,
        is_data: bool,
    ) -> Result<Arc<ScannedFile>> {
        let read = if is_data {
            SourceFile::read_data
        } else {
            SourceFile::read
        };
        Ok(ScannedFile::new(read(path)?, language))
    }
}

/// The real paths of the cases' inputs and answers.
pub fn case_files(cases: &[Case]) -> HashSet<PathBuf> {
    let sides = cases.iter().map(|it| [Some(&it.input), it.answer.as_ref()]);
    let paths = sides.flatten().flatten().filter_map(Content::path);
    paths.flat_map(Path::canonicalize).collect()
}
