//! A file, a folder or a zip, once it is known whose it is.

use std::path::PathBuf;

use super::upload::{Content, Upload};
use crate::base::Text;
use crate::base::archive::Loss;
use crate::base::model::Account;

pub struct Submission {
    pub sender: Sender,
    pub path: PathBuf,
    /// What reports call the submission.
    pub label: String,
    /// The submission's name without what the platform added.
    pub name: String,
    /// The problem in whose folder or download the submission lies.
    pub problem: Option<usize>,
    /// The problem that the submission's own name gives.
    pub named_problem: Option<usize>,
    /// Submissions that were found side by side have the same number here.
    pub download: usize,
    pub upload: Option<Upload>,
    /// Which of the student's attempts it is, where its own name says.
    pub attempt: Option<i64>,
    /// The parts of it that the class's zip did not give up.
    pub losses: Vec<Loss>,
}

/// What a submission's name says about who sent it.
#[derive(Default)]
pub struct Sender {
    pub name: String,
    /// The bytes that are not UTF-8, and so were replaced in `name`.
    pub invalid_bytes: Vec<u8>,
    /// Why the name may not stand for exactly one student.
    pub doubt: Option<Text>,
    pub may_be: MayBe,
}

/// Which other students of the class a sender may really be.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum MayBe {
    #[default]
    Nobody,
    Anybody,
    /// Any who has this name.
    Namesake(String),
}

impl Submission {
    pub fn account(&self) -> Option<&Account> {
        Some(&self.upload.as_ref()?.account)
    }

    pub fn content(&self) -> Content {
        self.upload
            .as_ref()
            .map_or(Content::Work, |upload| upload.content)
    }
}
