//! The files of a program's folder that it finds in its working folder.

use std::path::{Path, PathBuf};

use super::recipe::{Purpose, Recipe};
use super::scripts;
use crate::base::Result;
use crate::base::blob::Blob;
use crate::base::files::{extension_of, folder_of};
use crate::base::fileset::Files;
use crate::base::model::{Content, Size};
use crate::source::language::Language;
use crate::source::program::case_files;

/// These files are copied for every case, and people's folders hold all sorts of things. A solution
/// from outside the package gets its smallest files, up to these bounds.
const MOST_FILES: usize = 1000;
const MOST_BYTES: Size = Size::mib(32);

/// A problem may have been read from such a file.
const ARCHIVES: [&str; 2] = ["zip", "kpp"];

/// The data files among `paths`, for the program in `folder` that starts from `main`. Those beside
/// a main file in a subfolder are there by their names from that subfolder too.
pub fn of_folder(
    folder: &Path,
    paths: &[PathBuf],
    main: &Path,
    language: &Language,
    recipe: Recipe,
) -> Result<Files> {
    let is_compiled = |path: &Path| !language.sources.script && language.is_code(path);
    let mut paths = paths.to_vec();
    paths.retain(|path| path != main && !is_compiled(path));
    leave_out_secrets(folder, &mut paths, recipe);
    if !recipe.purpose.is_of_package() {
        keep_the_smallest(&mut paths);
    }
    let mut files = Files::new();
    for path in paths {
        // A file that cannot be read is a fault only if the program then misses it.
        let Ok(mut blob) = Blob::open(&Content::File(path.clone())) else {
            continue;
        };
        scripts::clean_if_script(&mut blob)?;
        for top in [folder, folder_of(main)] {
            if let Ok(name) = path.strip_prefix(top) {
                files.entry(name.to_owned()).or_insert_with(|| blob.clone());
            }
        }
    }
    Ok(files)
}

/// Takes out of `paths` all that could tell the solution in `folder` of the problem's cases.
pub fn leave_out_secrets(folder: &Path, paths: &mut Vec<PathBuf>, recipe: Recipe) {
    if recipe.purpose == Purpose::Tool || paths.is_empty() {
        return;
    }
    let real_folder = folder.canonicalize().unwrap_or_default();
    let problem_folders = recipe.problem_folders.iter();
    let problem_folders: Vec<_> = problem_folders
        .flat_map(|path| path.canonicalize())
        .collect();
    let case_files = case_files(recipe.cases);
    // Settings may hold cases too, so a problem that lies in the solution's folder is left out whole.
    let is_in_inner_problem = |real: &Path| {
        let mut problems = problem_folders.iter();
        problems.any(|problem| problem.starts_with(&real_folder) && real.starts_with(problem))
    };
    paths.retain(|path| {
        path.canonicalize().is_ok_and(|real| {
            !case_files.contains(&real)
                && !is_in_inner_problem(&real)
                && !ARCHIVES.contains(&extension_of(&real).as_str())
        })
    });
}

fn keep_the_smallest(paths: &mut Vec<PathBuf>) {
    let size = |path: &PathBuf| path.metadata().map_or(u64::MAX, |metadata| metadata.len());
    paths.sort_by_cached_key(size);
    paths.truncate(MOST_FILES);
    let mut total = 0u64;
    paths.retain(|path| {
        total = total.saturating_add(size(path));
        total <= MOST_BYTES.0
    });
}
