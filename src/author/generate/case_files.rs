//! The two files of a generated case, which are changed only while no person has changed them.

use std::fs;
use std::path::{Path, PathBuf};

use super::record::RecordedCase;
use crate::base::blob::Blob;
use crate::base::digest::LastingDigest;
use crate::base::files::{Draft, folder_of};
use crate::base::model::{Case, Content};
use crate::base::{At, Result};

/// The digest of a case's input or answer, which must be clean. A file that Git or an editor has
/// saved with other line ends then counts as unchanged.
pub fn digest_of(clean: &Blob) -> Result<String> {
    Ok(LastingDigest::new("case file")
        .stream(clean.len(), clean.reader(0))?
        .finish())
}

pub fn open_clean(content: &Content) -> Result<Blob> {
    Ok(Blob::open(content)?.clean()?)
}

/// What lies at the path of an input or an answer.
#[derive(Clone, PartialEq)]
pub enum Found {
    Nothing,
    File {
        digest: String,
    },
    /// A link or a folder, which only a person makes.
    Other,
}

impl Found {
    fn at(path: &Path) -> Result<Self> {
        match path.symlink_metadata() {
            Err(_) => Ok(Self::Nothing),
            Ok(metadata) if !metadata.is_file() => Ok(Self::Other),
            Ok(_) => {
                let digest = digest_of(&open_clean(&Content::File(path.to_owned()))?)?;
                Ok(Self::File { digest })
            }
        }
    }

    fn is(&self, wanted: Option<&String>) -> bool {
        matches!(self, Self::File { digest } if Some(digest) == wanted)
    }
}

pub struct CaseFiles {
    pub input_path: PathBuf,
    pub answer_path: PathBuf,
    pub input: Found,
    pub answer: Found,
}

impl CaseFiles {
    /// Looks at the files of the case `name`. `existing` is the case that the problem has by that
    /// name, whose files a person may have called something else.
    pub fn look(folder: &Path, name: &str, existing: Option<&Case>) -> Result<Self> {
        let input_path = folder.join(format!("{name}.in"));
        let answer_path = folder.join(format!("{name}.out"));
        let found = |path: &Path, in_use: Option<&Content>| match in_use {
            Some(content) if content.path() != Some(path) => Ok(Found::Other),
            _ => Found::at(path),
        };
        Ok(Self {
            input: found(&input_path, existing.map(|case| &case.input))?,
            answer: found(&answer_path, existing.and_then(|case| case.answer.as_ref()))?,
            input_path,
            answer_path,
        })
    }

    /// Whether they hold anything that none of `generated` accounts for.
    pub fn hold_persons_work(&self, generated: &[&RecordedCase]) -> bool {
        let is_input_known = generated.iter().any(|case| self.has_input_of(case));
        let is_answer_known = generated
            .iter()
            .any(|case| self.answer.is(case.answer.as_ref()));
        (self.input != Found::Nothing && !is_input_known)
            || (self.answer != Found::Nothing && !is_answer_known)
    }

    pub fn has_input_of(&self, case: &RecordedCase) -> bool {
        self.input.is(Some(&case.input))
    }

    pub fn has_answer_of(&self, case: &RecordedCase) -> bool {
        match case.answer {
            Some(_) => self.answer.is(case.answer.as_ref()),
            None => self.answer == Found::Nothing,
        }
    }

    /// Writes those of the files that differ from `case`. Both are whole on disk before either
    /// gets its name, and the input is last, since a case exists as soon as its input does.
    pub fn write(&self, case: &RecordedCase, input: &Blob, answer: Option<&Blob>) -> Result<()> {
        let draft = |path: &Path, blob: &Blob| Draft::write(path, |file| blob.copy_to(file));
        let mut drafts = Vec::new();
        if !self.has_answer_of(case) {
            match answer {
                Some(answer) => drafts.push((draft(&self.answer_path, answer)?, &self.answer)),
                None => fs::remove_file(&self.answer_path).at(&self.answer_path)?,
            }
        }
        if !self.has_input_of(case) {
            drafts.push((draft(&self.input_path, input)?, &self.input));
        }
        for (draft, found) in drafts {
            match found {
                Found::Nothing => draft.create()?,
                Found::File { .. } | Found::Other => draft.update()?,
            }
        }
        Ok(())
    }

    /// Removes them, and the folders below `top` that this leaves empty.
    pub fn remove(&self, top: &Path) -> Result<()> {
        for (path, found) in [
            (&self.input_path, &self.input),
            (&self.answer_path, &self.answer),
        ] {
            if *found != Found::Nothing {
                fs::remove_file(path).at(path)?;
            }
        }
        let folders = folder_of(&self.input_path).ancestors();
        for folder in folders.take_while(|folder| *folder != top) {
            // A folder that still holds something is not removed.
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }
}
