//! Finding the programs that a package comes with.

use std::path::{Path, PathBuf};

use super::links;
use crate::base::files;
use crate::base::model::{Body, Protocol, Scripted, Source, Tool};
use crate::base::paths::shown;
use crate::base::words::{Result, say};

/// Whether a file in a folder of programs is there to be read or included, rather than run.
pub fn is_companion(path: &Path) -> bool {
    let extensions = ["md", "txt", "yaml", "desc", "pdf", "h", "hpp", "class", "o"];
    extensions.contains(&files::extension_of(path).as_str()) || files::name_of(path) == "README"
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
    Ok(with_its_scripts(Source::within(root, &path)))
}

pub fn tool(root: &Path, path: &Path, protocol: &'static dyn Protocol) -> Tool {
    let source = with_its_scripts(Source::within(root, path));
    Tool { source, protocol }
}

/// A tool that is a folder with `build` or `run` scripts is built and run by them, as on Kattis.
pub fn with_its_scripts(source: Source) -> Source {
    let Body::Path(folder) = &source.body else {
        return source;
    };
    let build = if folder.join("build").is_file() {
        ["/bin/sh", "-c", r#"exec "./$0""#, "build"]
            .map(String::from)
            .into()
    } else if folder.join("run").is_file() {
        Vec::new()
    } else {
        return source;
    };
    let body = Body::Scripted(Scripted {
        folder: folder.clone(),
        files: None,
        build,
        run: "run".to_owned(),
    });
    Source { body, ..source }
}
