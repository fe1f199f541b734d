//! The files of one example solution, as the format's tools expect to find them.

use super::names;
use crate::base::Result;
use crate::base::files::extension_of;
use crate::base::model::Content;
use crate::build::Staged;

/// A solution's files, if they can lie side by side under names that the format allows.
pub fn flat_files(staged: &Staged) -> Result<Option<Vec<(String, Content)>>> {
    let mut files = Vec::new();
    // A script's modules are among its data too.
    let data = staged
        .data
        .iter()
        .filter(|(path, _)| !staged.files.contains_key(*path));
    for (path, blob) in staged.files.iter().chain(data) {
        let mut name = path.to_string_lossy().into_owned();
        if name == staged.main {
            name = main_name(staged);
        }
        if !names::is_allowed(&name) || files.iter().any(|(other, _)| *other == name) {
            return Ok(None);
        }
        files.push((name, Content::Memory(blob.to_vec()?.into())));
    }
    Ok(Some(files))
}

/// The tools start from the file that is called `main`, or from the class that a file is named for.
fn main_name(staged: &Staged) -> String {
    let extension = extension_of(staged.main.as_ref());
    match &staged.info.class {
        Some(class) if extension == "java" && !class.contains('.') => format!("{class}.java"),
        None if staged.language.sources.script => format!("main.{extension}"),
        _ => staged.main.clone(),
    }
}
