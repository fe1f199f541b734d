//! Finding the programs that a package comes with.

use std::path::{Path, PathBuf};

use super::links;
use crate::base::model::{Body, Protocol, Source, Tool};
use crate::base::{Result, files, say, shown};

/// Whether a file in a folder of programs is there to be read or included, rather than run.
pub fn is_companion(path: &Path) -> bool {
    let extensions = ["md", "txt", "yaml", "desc", "pdf", "h", "hpp", "class", "o"];
    extensions.contains(&files::extension_of(path).as_str()) || files::name_of(path) == "README"
}

/// Whether a file is a source in a language that contests and courses use.
pub fn is_source(path: &Path) -> bool {
    const EXTENSIONS: [&str; 16] = [
        "c", "cc", "cpp", "cxx", "cs", "go", "hs", "java", "js", "kt", "pas", "php", "py", "rb",
        "rs", "sh",
    ];
    EXTENSIONS.contains(&files::extension_of(path).as_str())
}

/// Whether it is that, or a header.
pub fn is_code(path: &Path) -> bool {
    is_source(path) || ["h", "hh", "hpp"].contains(&files::extension_of(path).as_str())
}

/// The programs in a folder. Each is a file, or a folder of files.
pub fn programs(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let children = files::children(folder).into_iter();
    children.filter(|path| !is_companion(path))
}

/// A program of the package at `root` that judging cannot do without.
pub fn required(root: &Path, stated: &str) -> Result<Source> {
    let path = links::stated(root, stated)?;
    if !path.exists() {
        return Err(say::program_missing(shown(&path)));
    }
    Ok(Source::within(root, &path).with_its_scripts())
}

pub fn tool(root: &Path, path: &Path, protocol: Protocol) -> Tool {
    let source = Source::within(root, path).with_its_scripts();
    Tool { source, protocol }
}

/// The file or folder that a source lies in, with or without scripts of its own.
pub fn place_of(source: &Source) -> Option<&Path> {
    match &source.body {
        Body::Scripted(scripted) => Some(&scripted.folder),
        _ => source.path(),
    }
}
