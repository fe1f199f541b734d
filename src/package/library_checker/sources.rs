//! A problem's sources. They include headers from the repository's `common/` folder, so they are
//! built from a copy that has those headers beside them, and no compiler reads the repository.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::model::{Body, Source};
use crate::base::{At, Result, clip, decode, files, say};
use crate::package::staging::Staging;
use crate::package::{links, missing};

const TESTLIB: &str = "testlib.h";
const HEADER_EXTENSIONS: [&str; 5] = ["h", "hpp", "hh", "hxx", "inc"];

/// A problem is `category/name` within the repository.
const DEPTH_IN_REPOSITORY: usize = 2;

pub struct SourceCopy<'a, 's> {
    /// The copy of the problem's code.
    pub folder: PathBuf,
    root: PathBuf,
    common_headers: Vec<PathBuf>,
    /// The folders of the copy that have the common headers already.
    supplied: HashSet<PathBuf>,
    staging: &'a mut Staging<'s>,
}

impl<'a, 's> SourceCopy<'a, 's> {
    pub fn lay_out(
        root: &Path,
        params: &toml::Table,
        staging: &'a mut Staging<'s>,
    ) -> Result<Self> {
        let root = root.canonicalize().at(root)?;
        let folder = staging.folder()?;
        for path in code_below(&root) {
            staging.copy(&root.join(&path), &folder.join(&path))?;
        }
        staging.write(
            &folder.join("params.h"),
            &params_header(params)?.into_bytes().into(),
        )?;
        Ok(Self {
            folder,
            common_headers: common_headers(&root),
            root,
            supplied: HashSet::new(),
            staging,
        })
    }

    /// The checker, which judging cannot do without.
    pub fn checker(&mut self, name: &str) -> Result<Source> {
        let source = self.source(name)?;
        let Body::Path(path) = &source.body else {
            return Err(say::program_missing(clip(name, 200)));
        };
        let includes_testlib = |line: &str| {
            line.trim_start().starts_with('#') && line.contains(&format!("\"{TESTLIB}\""))
        };
        if !path.with_file_name(TESTLIB).is_file()
            && decode::read_text(path)?.lines().any(includes_testlib)
        {
            return Err(say::testlib_not_found(name));
        }
        Ok(source)
    }

    /// The source at a path within the problem.
    pub fn source(&mut self, name: &str) -> Result<Source> {
        let Some(inner) = self.find(name)? else {
            return Ok(missing(name));
        };
        let path = self.folder.join(&inner);
        if !path.exists() {
            self.staging.copy(&self.root.join(&inner), &path)?;
        }
        self.supply(files::folder_of(&path))?;
        Ok(Source::within(&self.folder, &path))
    }

    /// A solution that is a function, together with the grader that calls it.
    pub fn with_grader(&mut self, name: &str) -> Result<Source> {
        const GRADER: &str = "grader/grader.cpp";
        let (Some(solution), Some(_)) = (self.find(name)?, self.find(GRADER)?) else {
            return Ok(missing(&format!("{name} + {GRADER}")));
        };
        // Like `sol/`, this lies one folder down, so that `../params.h` is found.
        let folder = self
            .folder
            .join(format!("function-{}", self.supplied.len()));
        let solution = self.root.join(solution);
        let solutions = files::folder_of(&solution);
        for header in code_below(solutions).filter(|path| is_header(path)) {
            self.staging
                .copy(&solutions.join(&header), &folder.join(&header))?;
        }
        let graders = self.root.join("grader");
        for path in code_below(&graders) {
            self.staging
                .copy(&graders.join(&path), &folder.join(&path))?;
        }
        self.staging
            .copy(&solution, &folder.join(files::name_of(&solution)))?;
        self.supply(&folder)?;
        Ok(Source {
            label: name.to_owned(),
            entry: Some("grader.cpp".to_owned()),
            ..Source::within(&self.folder, &folder)
        })
    }

    /// The plain path within the problem of a file that the settings name, if it exists.
    fn find(&self, name: &str) -> Result<Option<PathBuf>> {
        let real = links::stated(&self.root, name)?.canonicalize().ok();
        let real = real.filter(|path| path.is_file());
        Ok(real.and_then(|path| Some(path.strip_prefix(&self.root).ok()?.to_owned())))
    }

    /// Puts the common headers into a folder, but for those that it has a version of.
    fn supply(&mut self, folder: &Path) -> Result<()> {
        if self.supplied.insert(folder.to_owned()) {
            for header in &self.common_headers {
                let copy = folder.join(files::name_of(header));
                if !copy.exists() {
                    self.staging.copy(header, &copy)?;
                }
            }
        }
        Ok(())
    }
}

fn is_header(path: &Path) -> bool {
    HEADER_EXTENSIONS.contains(&files::extension_of(path).as_str())
}

/// The paths, within a folder, of the files that a program may include.
fn code_below(folder: &Path) -> impl Iterator<Item = PathBuf> {
    files::descendants(folder)
        .map(walkdir::DirEntry::into_path)
        .filter(|path| (is_header(path) || files::extension_of(path) == "cpp") && path.is_file())
        .filter_map(move |path| Some(path.strip_prefix(folder).ok()?.to_owned()))
}

/// The headers in the `common/` folder of the repository that holds a problem. They lie outside the
/// package, so no link to one is followed.
fn common_headers(root: &Path) -> Vec<PathBuf> {
    let is_plain_file = |path: &Path| path.is_file() && !path.is_symlink();
    let above = root.ancestors().skip(1).take(DEPTH_IN_REPOSITORY);
    let common = above
        .map(|folder| folder.join("common"))
        .find(|common| !common.is_symlink() && is_plain_file(&common.join(TESTLIB)));
    let mut headers = common.map_or_else(Vec::new, |common| files::children(&common));
    headers.retain(|path| is_header(path) && is_plain_file(path));
    headers
}

/// The header that `generate.py` writes from `[params]`.
fn params_header(params: &toml::Table) -> Result<String> {
    let mut header = String::new();
    for (name, value) in params {
        let value = match value {
            toml::Value::Integer(number) => format!("(long long){number}"),
            toml::Value::Float(number) => format!("{number:?}"),
            toml::Value::String(text) => format!("\"{text}\""),
            other => {
                let key = format!("params.{}", clip(name, 80));
                return Err(say::unknown_value(key, clip(&other.to_string(), 40)));
            }
        };
        header += &format!("#define {name} {value}\n");
    }
    Ok(header)
}
