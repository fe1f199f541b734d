//! What a course site's download says about one of its files or folders.

use std::path::PathBuf;

use crate::base::Text;
use crate::base::model::Account;

#[derive(Clone)]
pub struct Upload {
    pub account: Account,
    /// The file's name as the student knows it. It is empty for a folder.
    pub file: String,
    pub content: Content,
    /// The assignment's title, where each file's name repeats it.
    pub assignment: Option<String>,
    /// The one folder that counts, where the item holds a folder for each attempt.
    pub latest_attempt: Option<PathBuf>,
    pub late: bool,
    /// The form is `2026-03-02 10:30:00`, which sorts as time does.
    pub submitted_at: Option<String>,
    /// Says what the site lists as sent, and the download lacks.
    pub missing: Option<Text>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Work,
    /// The student typed text or a link into the site.
    OnlineText,
    /// The site wrote this about an attempt.
    Receipt,
}

impl Upload {
    pub fn new(account: Account, file: &str) -> Self {
        Self {
            account,
            file: file.to_owned(),
            content: Content::Work,
            assignment: None,
            latest_attempt: None,
            late: false,
            submitted_at: None,
            missing: None,
        }
    }
}
