//! A new problem that already passes `juiz verify`.

use std::path::{Path, PathBuf};

use super::templates::ProblemKind;
use super::workspace::Workspace;
use crate::base::files::{self, Draft};
use crate::base::{Locale, Result, clip, say, shown, template_in_portuguese};

/// Writes `problems/<name>` and `cases/<name>`, both or neither, and gives the files' paths.
/// The statement and the comments are only in the user's language.
pub fn scaffold(
    workspace: &Workspace,
    name: &str,
    kind: ProblemKind,
    locale: Locale,
) -> Result<Vec<PathBuf>> {
    let allowed = |c: char| c.is_alphanumeric() || "-_".contains(c);
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(allowed) || name.len() > 100 {
        return Err(say::bad_problem_name(clip(name, 100).escape_debug()));
    }
    if workspace.modules.named(name).is_some() {
        return Err(say::name_is_built_in(name));
    }
    let folders = [
        (workspace.case_folder(name), kind.cases()),
        (workspace.problem_folder(name), kind.problem()),
    ];
    if let Some((taken, _)) = folders
        .iter()
        .find(|(folder, _)| folder.symlink_metadata().is_ok())
    {
        return Err(say::already_exists(shown(taken)));
    }
    let mut written = Vec::new();
    for (folder, templates) in &folders {
        let statement = format!("statement.{}.md", locale.code());
        let is_wanted = |file: &str| !file.starts_with("statement.") || file == statement;
        for (file, template) in templates.iter().filter(|(file, _)| is_wanted(file)) {
            let path = folder.join(file);
            let text = match locale {
                Locale::En => template.replace("{name}", name),
                Locale::Pt => template_in_portuguese(template).replace("{name}", name),
            };
            if let Err(error) = Draft::of(&path, text.as_bytes()).and_then(Draft::create) {
                undo(&written, &path, &workspace.root);
                return Err(error);
            }
            written.push(path);
        }
    }
    Ok(written)
}

/// Removes the files that were written, and the folders below `root` that this leaves empty.
fn undo(written: &[PathBuf], failed: &Path, root: &Path) {
    for path in written {
        let _ = std::fs::remove_file(path);
    }
    for path in written.iter().map(PathBuf::as_path).chain([failed]) {
        for folder in files::folder_of(path)
            .ancestors()
            .take_while(|above| *above != root)
        {
            let _ = std::fs::remove_dir(folder);
        }
    }
}
