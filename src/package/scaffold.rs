//! A new problem that already passes `juiz verify`.

use std::path::{Path, PathBuf};

use super::workspace::Workspace;

use crate::support::files::{self, Draft};
use crate::words::{Result, clip, say, shown};

/// `problem.toml` is last: until it is there, the folder is no problem.
const PROBLEM: [(&str, &str); 7] = [
    ("statement.en.md", include_str!("template/statement.en.md")),
    ("statement.pt.md", include_str!("template/statement.pt.md")),
    ("solutions/accepted/sum.c", include_str!("template/sum.c")),
    (
        "solutions/wrong_answer/overflow.c",
        include_str!("template/overflow.c"),
    ),
    ("validator.c", include_str!("template/validator.c")),
    ("generator.c", include_str!("template/generator.c")),
    ("problem.toml", include_str!("template/problem.toml")),
];

const CASES: [(&str, &str); 6] = [
    ("sample/1.in", "2 3\n"),
    ("sample/1.out", "5\n"),
    ("secret/large.in", "2000000000 2000000000\n"),
    ("secret/large.out", "4000000000\n"),
    ("secret/zero.in", "0 0\n"),
    ("secret/zero.out", "0\n"),
];

/// Writes `problems/<name>` and `cases/<name>`, both or neither, and gives the files' paths.
pub fn scaffold(workspace: &Workspace, name: &str) -> Result<Vec<PathBuf>> {
    let allowed = |c: char| c.is_alphanumeric() || "-_".contains(c);
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(allowed) || name.len() > 100 {
        return Err(say::bad_problem_name(clip(name, 100).escape_debug()));
    }
    if workspace.modules.named(name).is_some() {
        return Err(say::name_is_built_in(name));
    }
    let folders = [
        (workspace.case_folder(name), &CASES[..]),
        (workspace.problem_folder(name), &PROBLEM),
    ];
    if let Some((taken, _)) = folders
        .iter()
        .find(|(folder, _)| folder.symlink_metadata().is_ok())
    {
        return Err(say::already_exists(shown(taken)));
    }
    let mut written = Vec::new();
    for (folder, templates) in &folders {
        for (file, template) in *templates {
            let path = folder.join(file);
            let text = template.replace("{name}", name);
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
