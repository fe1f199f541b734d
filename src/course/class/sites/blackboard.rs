//! Blackboard: `Lista 1_asouza_attempt_2026-03-02-10-30-00_velha.c` has the assignment's title, the
//! login, the time and the file's name. Each attempt also has a receipt, which ends in the time and
//! `.txt`. Its labels are in the teacher's language, so it is read by its shape.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::named::Named;
use crate::base::model::{Account, Site, Size};
use crate::base::{Text, decode, say, some_names};
use crate::course::class::item::Item;
use crate::course::class::names::is_listed;
use crate::course::class::upload::{Content, Upload};

/// With a word in another language, only a receipt shows that a name is Blackboard's.
const ATTEMPT_WORDS: &str = "attempt tentativa";
const NO_TEXT_SENTENCES: [&str; 2] = [
    "There is no student submission text data",
    "Não há dados de texto de envio",
];
const LARGEST_RECEIPT: Size = Size::mib(1);
const MOST_LISTED: usize = 5;

struct AttemptName<'a> {
    /// All the files of one attempt start with this.
    attempt: &'a str,
    /// An underscore joins the title and the login, and either may hold more.
    title_and_login: &'a str,
    word: &'a str,
    /// A receipt has no file name.
    file: Option<&'a str>,
}

impl<'a> AttemptName<'a> {
    fn of(named: &Named<'a>) -> Self {
        let part = |name| named.part(name).unwrap_or_default();
        Self {
            attempt: part("attempt"),
            title_and_login: part("name"),
            word: part("word"),
            file: named.part("file"),
        }
    }
}

#[derive(Default)]
struct Receipt {
    student: Option<String>,
    login: Option<String>,
    /// Maps each file's name in the download to the name that the student gave it.
    files: HashMap<String, String>,
    has_text: bool,
}

impl Receipt {
    /// A receipt that cannot be read says nothing, and the files' names must do.
    fn read(path: &Path, name: &AttemptName) -> Self {
        if path.is_symlink() {
            return Self::default();
        }
        let bytes = decode::read_file(path, LARGEST_RECEIPT).unwrap_or_default();
        let text: String = decode::text(&bytes).nfc().collect();
        let values: Vec<_> = text
            .lines()
            .filter_map(|line| Some(line.split_once(':')?.1.trim()))
            .collect();
        let mut receipt = Self {
            has_text: !text.is_empty() && !NO_TEXT_SENTENCES.iter().any(|none| text.contains(none)),
            ..Self::default()
        };
        // The first line is `Name: Ana Souza (asouza)`.
        if let Some(sender) = values.first().filter(|sender| !sender.is_empty()) {
            let parts = sender.strip_suffix(')').and_then(|s| s.rsplit_once('('));
            let is_login = |login| name.title_and_login.ends_with(&format!("_{login}"));
            let (student, login) = match parts {
                Some((student, login)) if is_login(login) => (student.trim(), Some(login)),
                _ => (*sender, None),
            };
            receipt.student = (!student.is_empty()).then(|| student.to_owned());
            receipt.login = login.map(str::to_owned);
        }
        // A file has two lines: `Original filename: …`, and then `Filename: …`.
        for pair in values.windows(2) {
            let original = pair[0].rsplit(['/', '\\']).next().unwrap_or_default();
            if pair[1].starts_with(name.attempt) && !original.trim_matches('.').is_empty() {
                receipt
                    .files
                    .insert(pair[1].to_owned(), original.to_owned());
            }
        }
        receipt
    }

    /// Names the listed files that are not `present`. If none is lacking by count, a name that
    /// differs was only spelt another way in the zip.
    fn missing(&self, present: &HashSet<&str>) -> Option<Text> {
        if present.len() >= self.files.len() {
            return None;
        }
        let mut names: Vec<_> = self
            .files
            .iter()
            .filter(|(stored, _)| !present.contains(stored.as_str()))
            .map(|(_, original)| original)
            .collect();
        names.sort();
        Some(say::receipt_lists_more(some_names(&names, MOST_LISTED)))
    }
}

/// What all the names and receipts in one folder say.
#[derive(Default)]
struct Download<'a> {
    /// These two are keyed by attempt.
    receipts: HashMap<&'a str, Receipt>,
    files: HashMap<&'a str, HashSet<&'a str>>,
    /// These two are keyed by title and login.
    students: HashMap<&'a str, String>,
    logins: HashMap<&'a str, String>,
    /// The titles and the words for "attempt" that a receipt has confirmed.
    titles: HashSet<&'a str>,
    words: HashSet<&'a str>,
    /// For each text that may be a title, the titles and logins that start with it.
    senders_after: HashMap<&'a str, HashSet<&'a str>>,
}

impl<'a> Download<'a> {
    fn add(&mut self, item: &'a Item, name: &AttemptName<'a>) {
        let sender = name.title_and_login;
        for title in possible_titles(sender) {
            self.senders_after.entry(title).or_default().insert(sender);
        }
        if name.file.is_some() {
            let files = self.files.entry(name.attempt).or_default();
            files.insert(&item.name);
            return;
        }
        let receipt = Receipt::read(&item.path, name);
        if let Some(student) = &receipt.student {
            self.students.insert(sender, student.clone());
        }
        if let Some(login) = &receipt.login {
            self.logins.insert(sender, login.clone());
            self.titles
                .insert(&sender[..sender.len() - login.len() - 1]);
            self.words.insert(name.word);
        }
        self.receipts.insert(name.attempt, receipt);
    }

    /// Splits a title from a login. Without a receipt, the title is what others' names share.
    fn split(&self, sender: &'a str) -> Option<(&'a str, &'a str)> {
        let titles = || possible_titles(sender);
        let title = match self.logins.get(sender) {
            Some(login) => &sender[..sender.len() - login.len() - 1],
            None => titles()
                .find(|title| self.titles.contains(title))
                .or_else(|| titles().find(|title| self.senders_after[title].len() > 1))
                .or_else(|| titles().next())?,
        };
        Some((title, &sender[title.len() + 1..]))
    }

    fn upload(&self, named: &Named<'a>) -> Option<Upload> {
        let (item, name) = (named.item, AttemptName::of(named));
        if !is_listed(ATTEMPT_WORDS, &name.word.to_lowercase()) && !self.words.contains(name.word) {
            return None;
        }
        let (title, login) = self.split(name.title_and_login)?;
        let student = self.students.get(name.title_and_login);
        let account = Account {
            site: Site::Blackboard,
            name: student.map_or(login, String::as_str).to_owned(),
            id: None,
            login: Some(login.to_owned()),
        };
        let receipt = self.receipts.get(name.attempt);
        let original = receipt.and_then(|receipt| receipt.files.get(&item.name));
        let file = original.map(String::as_str).or(name.file);
        let mut upload = Upload {
            assignment: Some(title.to_owned()),
            submitted_at: named.upload.as_ref()?.submitted_at.clone(),
            ..Upload::new(account, file.unwrap_or(&item.name))
        };
        if let (None, Some(receipt)) = (name.file, receipt) {
            let no_files = HashSet::new();
            let files = self.files.get(name.attempt).unwrap_or(&no_files);
            upload.missing = receipt.missing(files);
            upload.content = if receipt.has_text && files.is_empty() && upload.missing.is_none() {
                Content::OnlineText
            } else {
                Content::Receipt
            };
        }
        Some(upload)
    }
}

/// Returns what comes before each underscore, longest first.
fn possible_titles(title_and_login: &str) -> impl Iterator<Item = &str> {
    title_and_login
        .rmatch_indices('_')
        .filter(|(at, _)| at + 1 < title_and_login.len())
        .map(|(at, _)| &title_and_login[..at])
}

pub fn complete(named: &mut [Named], _: &[&Item]) {
    let mut download = Download::default();
    for one in &*named {
        download.add(one.item, &AttemptName::of(one));
    }
    for one in named {
        one.upload = download.upload(one);
    }
}
