//! A new problem that already passes `juiz verify`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::workspace::Workspace;
use crate::base::files::{self, Draft};
use crate::base::{Locale, Result, clip, decode, say, shown};

/// The kinds of problem that `juiz new` starts.
#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum ProblemKind {
    /// Exact input and output, with a validator and a generator
    #[default]
    Contest,
    /// Prompts, free wording and part marks
    Course,
    /// The student hands in a function, which the teacher's driver calls
    Function,
}

/// The path and the text of each file.
type Templates = &'static [(&'static str, &'static str)];

/// `problem.toml` is last: until it is there, the folder is no problem.
macro_rules! templates {
    ($kind:literal: $($file:literal),*) => {
        templates!(@ $kind: "statement.en.md", "statement.pt.md", $($file,)* "problem.toml")
    };
    (@ $kind:literal: $($file:literal),*) => {
        &[$(($file, include_str!(concat!("template/", $kind, "/", $file)))),*]
    };
}

impl ProblemKind {
    fn problem(self) -> Templates {
        match self {
            Self::Contest => templates!("contest":
                "solutions/accepted/sum.c", "solutions/wrong_answer/overflow.c",
                "validator.c", "generator.c"),
            Self::Course => templates!("course":
                "solutions/accepted/average.c", "solutions/accepted/with_prompts.c",
                "solutions/wrong_answer/no_parentheses.c"),
            Self::Function => templates!("function":
                "driver/funcoes.h", "driver/main.c", "driver/main.cpp", "driver/main.py",
                "driver/Main.java", "driver/main.js",
                "solutions/accepted/maior.c", "solutions/wrong_answer/menor.c"),
        }
    }

    fn cases(self) -> Templates {
        match self {
            Self::Contest => &[
                ("sample/1.in", "2 3\n"),
                ("sample/1.out", "5\n"),
                ("secret/large.in", "2000000000 2000000000\n"),
                ("secret/large.out", "4000000000\n"),
                ("secret/zero.in", "0 0\n"),
                ("secret/zero.out", "0\n"),
            ],
            Self::Course => &[
                ("sample/1.in", "7\n8\n"),
                ("sample/1.out", "7.50\n"),
                ("secret/fraction.in", "6.5\n10\n"),
                ("secret/fraction.out", "8.25\n"),
                ("secret/zero.in", "0\n9\n"),
                ("secret/zero.out", "4.50\n"),
            ],
            Self::Function => &[
                ("sample/1.in", "2 3\n"),
                ("sample/1.out", "3\n"),
                ("secret/equal.in", "7 7\n"),
                ("secret/equal.out", "7\n"),
                ("secret/negative.in", "-4 -9\n"),
                ("secret/negative.out", "-4\n"),
            ],
        }
    }
}

/// Writes `problems/<name>` and `cases/<name>`, both or neither, and gives the files' paths.
/// The statement is only in the user's language.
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

/// Whether a statement is still the one that [`scaffold`] wrote, whatever its title.
pub fn is_template(statement: &Path) -> bool {
    let body = |text: &str| {
        text.split_once('\n')
            .map(|(_, body)| body.trim().to_owned())
    };
    let own = decode::read_text(statement)
        .ok()
        .and_then(|text| body(&text));
    let mut templates = ProblemKind::value_variants()
        .iter()
        .flat_map(|kind| kind.problem());
    templates.any(|(file, text)| file.starts_with("statement.") && body(text) == own)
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
