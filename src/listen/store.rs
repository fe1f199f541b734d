//! Writing a posted problem into the workspace, without touching what is there.

use std::path::{Path, PathBuf};

use super::posted::{Posted, SOURCE_COMMENT};
use crate::problems::builtin;
use crate::support::decode;
use crate::support::files::Draft;
use crate::words::{At, Result, Text, say, shown};

/// Stores whatever of the problem is missing, and says what to do next.
pub fn store(root: &Path, posted: &Posted) -> Result<Text> {
    let slug = posted.slug();
    let mut home = Home {
        root,
        name: slug.clone(),
    };
    for number in 2.. {
        if home.suits(posted) {
            break;
        }
        home.name = format!("{slug}-{number}");
    }
    home.check_links()?;

    // The settings go first: they claim the name, so a post that is cut short can be repeated.
    let mut kept = add(&[(home.settings(), &posted.settings())])?;
    for (number, sample) in (1..).zip(&posted.tests) {
        kept.extend(add(&[
            (home.sample(number, "in"), &sample.input),
            (home.sample(number, "out"), &sample.output),
        ])?);
    }
    let stored = say::listen_stored(
        format!("\"{}\"", posted.title()),
        &home.name,
        posted.tests.len(),
    );
    let kept = (!kept.is_empty()).then(|| say::listen_kept(kept.join(", ")));
    let sentences = [stored].into_iter().chain(kept).chain(posted.caveats());
    Ok(Text::join(
        sentences.chain([say::listen_next(&home.name)]),
        "\n  ",
    ))
}

/// Where a problem of some name lives.
struct Home<'a> {
    root: &'a Path,
    name: String,
}

impl Home<'_> {
    fn folder(&self, top: &str) -> PathBuf {
        self.root.join(top).join(&self.name)
    }

    fn settings(&self) -> PathBuf {
        self.folder("problems").join("problem.toml")
    }

    fn sample(&self, number: usize, extension: &str) -> PathBuf {
        self.folder("cases")
            .join(format!("sample/{number}.{extension}"))
    }

    /// Whether the name is free, or is this very problem's.
    fn suits(&self, posted: &Posted) -> bool {
        if builtin(&self.name).is_some() {
            return false;
        }
        if !exists(&self.folder("problems")) && !exists(&self.folder("cases")) {
            return true;
        }
        let settings = decode::read_text(&self.settings()).unwrap_or_default();
        match settings
            .lines()
            .find(|line| line.starts_with(SOURCE_COMMENT))
        {
            Some(comment) => comment.trim_end() == posted.source_comment(),
            // The user may have edited the comment away.
            None => posted
                .tests
                .first()
                .is_some_and(|first| holds(&self.sample(1, "in"), &first.input)),
        }
    }

    fn check_links(&self) -> Result<()> {
        let root = self.root.canonicalize().at(self.root)?;
        for folder in [self.folder("problems"), self.folder("cases").join("sample")] {
            let deepest = folder
                .ancestors()
                .find(|path| exists(path))
                .unwrap_or(self.root);
            if !deepest
                .canonicalize()
                .is_ok_and(|real| real.starts_with(&root))
            {
                let link = deepest
                    .ancestors()
                    .find(|path| path.is_symlink())
                    .unwrap_or(deepest);
                return Err(say::listen_leaves_workspace(shown(link)));
            }
        }
        Ok(())
    }
}

/// Writes the missing ones of some files that belong together. If any of the others differs, it
/// writes none and names those: a posted answer must not be paired with an edited input.
fn add(files: &[(PathBuf, &String)]) -> Result<Vec<String>> {
    let (present, missing): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| exists(path));
    let edited: Vec<_> = present
        .iter()
        .filter(|(path, text)| !holds(path, text))
        .map(|(path, _)| shown(path))
        .collect();
    if edited.is_empty() {
        let drafts = missing
            .iter()
            .map(|(path, text)| Draft::of(path, text.as_bytes()));
        drafts
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .try_for_each(Draft::create)?;
    }
    Ok(edited)
}

/// A link counts, even a broken one.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn holds(path: &Path, text: &str) -> bool {
    decode::read_text(path).is_ok_and(|found| found == decode::text(text.as_bytes()))
}
