//! A program before it is built.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Problem;
use crate::base::paths::shown;
use crate::base::words::Text;

#[derive(Clone, Debug)]
pub struct Source {
    /// What reports call it. For [`Body::Text`] this is its file name too.
    pub label: String,
    pub body: Body,
    pub language: Option<String>,
    /// The file to start from, in a folder.
    pub entry: Option<String>,
    /// The folder whose files it may name. The default is its own.
    pub root: Option<PathBuf>,
    /// The text of its main file, and another to build in its place.
    pub rewrite: Option<Box<Rewrite>>,
}

impl Source {
    pub fn new(label: impl Into<String>, body: Body) -> Self {
        Self {
            label: label.into(),
            body,
            language: None,
            entry: None,
            root: None,
            rewrite: None,
        }
    }

    pub fn at(path: &Path) -> Self {
        Self::new(shown(path), Body::Path(path.to_owned()))
    }

    /// Its file or folder, where it is given by a path.
    pub fn path(&self) -> Option<&Path> {
        match &self.body {
            Body::Path(path) => Some(path),
            _ => None,
        }
    }

    /// A program of the package at `root`.
    pub fn within(root: &Path, path: &Path) -> Self {
        let label = path.strip_prefix(root).unwrap_or(path).display();
        Self {
            root: Some(root.to_owned()),
            ..Self::new(label.to_string(), Body::Path(path.to_owned()))
        }
    }

    /// A folder with `build` or `run` scripts is built and run by them, as on Kattis.
    pub fn with_its_scripts(self) -> Self {
        let Body::Path(folder) = &self.body else {
            return self;
        };
        let build = if folder.join("build").is_file() {
            ["/bin/sh", "-c", r#"exec "./$0""#, "build"]
                .map(String::from)
                .into()
        } else if folder.join("run").is_file() {
            Vec::new()
        } else {
            return self;
        };
        let body = Body::Scripted(Scripted {
            folder: folder.clone(),
            files: None,
            build,
            run: "run".to_owned(),
        });
        Self { body, ..self }
    }
}

#[derive(Clone, Debug)]
pub enum Body {
    /// A source file, a folder of them or an executable.
    Path(PathBuf),
    Text(Vec<u8>),
    /// A folder of sources, and the files in it that may be the program.
    Project(Project),
    /// A folder that brings its own way to be built and run.
    Scripted(Scripted),
    /// The user's own command.
    Command(Vec<OsString>),
    /// A problem's Rust module, which runs inside the judge.
    Module(&'static dyn Problem),
    /// Nothing that can be judged, and why.
    Missing(Text),
}

#[derive(Clone, Debug)]
pub struct Scripted {
    pub folder: PathBuf,
    /// The files within the folder that belong to it, if not all.
    pub files: Option<Vec<PathBuf>>,
    /// The command that builds it, in a copy of the folder. It is empty if there is none. A word
    /// that is the path of one of the files marks that file as a script.
    pub build: Vec<String>,
    /// The name of the file to run afterwards.
    pub run: String,
}

#[derive(Clone, Debug)]
pub struct Project {
    pub folder: PathBuf,
    /// The label and the path of each file to start from. The first that compiles is the program.
    pub mains: Vec<(String, PathBuf)>,
}

/// Another text for the main file of a program that has been built.
#[derive(Clone, Debug)]
pub struct Rewrite {
    pub old: String,
    pub new: String,
    /// Whether the program compiled only without its language's preferred flags.
    pub was_plain: bool,
}
