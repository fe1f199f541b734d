//! Writing a posted problem into the workspace, without touching what is there.

use std::path::{Path, PathBuf};

use super::posted::PostedProblem;
use crate::base::files::Draft;
use crate::base::model::Size;
use crate::base::{At, Result, Text, decode, say, shown};
use crate::package::SOURCE_COMMENT;
use crate::problems::builtin;

/// Writes the problem's missing files, and returns a summary that says what to do next.
pub fn store(root: &Path, posted: &PostedProblem) -> Result<Text> {
    let paths = ProblemPaths::choose(root, posted);
    paths.check_links()?;

    // The settings claim the name, so they go first: a post that is cut short can then be repeated.
    let mut edited = write_missing(&[(paths.settings(), &posted.settings())])?;
    for (number, sample) in (1..).zip(&posted.tests) {
        edited.extend(write_missing(&[
            (paths.sample(number, "in"), &sample.input),
            (paths.sample(number, "out"), &sample.output),
        ])?);
    }

    let title = format!("\"{}\"", posted.title());
    let mut summary = vec![say::listen_stored(title, &paths.name, posted.tests.len())];
    if !edited.is_empty() {
        summary.push(say::listen_kept(edited.join(", ")));
    }
    summary.extend(posted.warnings());
    summary.push(say::listen_next(&paths.name));
    Ok(Text::join(summary, "\n  "))
}

/// Where the files of one problem lie in a workspace.
struct ProblemPaths<'a> {
    root: &'a Path,
    name: String,
}

impl<'a> ProblemPaths<'a> {
    /// Takes the first available name of `slug`, `slug-2`, `slug-3` and so on.
    fn choose(root: &'a Path, posted: &PostedProblem) -> Self {
        let slug = posted.slug();
        let mut paths = Self {
            root,
            name: slug.clone(),
        };
        let mut number = 1;
        while !paths.is_available_for(posted) {
            number += 1;
            paths.name = format!("{slug}-{number}");
        }
        paths
    }

    fn problem_folder(&self) -> PathBuf {
        self.root.join("problems").join(&self.name)
    }

    fn cases_folder(&self) -> PathBuf {
        self.root.join("cases").join(&self.name)
    }

    fn settings(&self) -> PathBuf {
        self.problem_folder().join("problem.toml")
    }

    fn sample(&self, number: usize, extension: &str) -> PathBuf {
        self.cases_folder()
            .join(format!("sample/{number}.{extension}"))
    }

    /// Whether the name is free, or already belongs to this very problem.
    fn is_available_for(&self, posted: &PostedProblem) -> bool {
        if builtin(&self.name).is_some() {
            return false;
        }
        if !exists(&self.problem_folder()) && !exists(&self.cases_folder()) {
            return true;
        }
        let settings = decode::read_text(&self.settings()).unwrap_or_default();
        if let Some(comment) = settings
            .lines()
            .find(|line| line.starts_with(SOURCE_COMMENT))
        {
            return comment.trim_end() == posted.source_comment();
        }
        // The user may have removed the comment, so the first sample decides.
        let first = posted.tests.first();
        first.is_some_and(|first| has_content(&self.sample(1, "in"), &first.input))
    }

    /// Refuses to write through a link that leads out of the workspace.
    fn check_links(&self) -> Result<()> {
        let root = self.root.canonicalize().at(self.root)?;
        for folder in [self.problem_folder(), self.cases_folder().join("sample")] {
            let deepest = folder
                .ancestors()
                .find(|path| exists(path))
                .unwrap_or(self.root);
            let is_inside = deepest
                .canonicalize()
                .is_ok_and(|real| real.starts_with(&root));
            if !is_inside {
                let link = deepest.ancestors().find(|path| path.is_symlink());
                return Err(say::listen_leaves_workspace(shown(link.unwrap_or(deepest))));
            }
        }
        Ok(())
    }
}

/// Writes those of `files` that are missing, and returns the names of those that the user edited.
/// If any was edited, nothing is written: a posted answer must not be paired with an edited input.
fn write_missing(files: &[(PathBuf, &String)]) -> Result<Vec<String>> {
    let (present, missing): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| exists(path));
    let edited: Vec<_> = present
        .iter()
        .filter(|(path, text)| !has_content(path, text))
        .map(|(path, _)| shown(path))
        .collect();
    if edited.is_empty() {
        let mut drafts = Vec::new();
        for (path, text) in missing {
            drafts.push(Draft::of(path, text.as_bytes())?);
        }
        for draft in drafts {
            draft.create()?;
        }
    }
    Ok(edited)
}

/// Unlike [`Path::exists`], this is true of a broken link.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether a file holds `text`, apart from a byte-order mark and line ends.
fn has_content(path: &Path, text: &str) -> bool {
    decode::read_file(path, Size::mib(16))
        .is_ok_and(|saved| decode::clean(&saved) == decode::clean(text.as_bytes()))
}
