//! Canvas: `souzaana_LATE_3104_200711_velha-1.c` has the student's name, whether the work is late,
//! the user's number, the file's number and the file's name. Only the latest attempt is there.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::is_number;
use crate::base::model::{Account, Site};
use crate::base::regex;
use crate::course::class::item::Item;
use crate::course::class::names::{is_generic, is_listed, normalised};
use crate::course::class::problem_names::ProblemNames;
use crate::course::class::upload::{Content, Upload};

/// After one of these words, `-1` is the number of an exercise.
const NUMBERED_WORDS: &str = "e ex exe exer exerc exercicio exercise q quest questao question p \
    prob problem problema atividade task";

struct CanvasName<'a> {
    /// Anonymous grading leaves the name out.
    student: Option<&'a str>,
    late: bool,
    /// The user's number, or a code such as `anon_x7Kp2`.
    user: &'a str,
    /// A text or a link has no number.
    attachment: Option<&'a str>,
    file: &'a str,
}

impl<'a> CanvasName<'a> {
    fn parse(name: &'a str) -> Option<Self> {
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
            let sender = r"(?:([^A-Z .]*?)_)??(LATE_|late_)?(anon_[[:alnum:]]{5}|\d+)";
            regex(&format!(
                r"(?s)^{sender}_(?:(\d+)_(.+)|((?:text|link)\.html))$"
            ))
        });
        if name.matches('_').count() < 2 {
            return None;
        }
        let captures = PATTERN.captures(name)?;
        let part = |index| captures.get(index).map(|found| found.as_str());
        let parsed = Self {
            student: part(1),
            late: part(2).is_some(),
            user: part(3)?,
            attachment: part(4),
            file: part(5).or(part(6))?,
        };
        let names_a_sender = match parsed.student {
            Some(student) => !is_generic(student),
            None => !is_number(parsed.user),
        };
        names_a_sender.then_some(parsed)
    }

    fn upload(&self) -> Upload {
        let account = Account {
            site: Site::Canvas,
            name: self.student.unwrap_or(self.user).to_owned(),
            id: is_number(self.user).then(|| self.user.to_owned()),
            login: None,
        };
        Upload {
            late: self.late,
            content: match self.attachment {
                Some(_) => Content::Work,
                None => Content::OnlineText,
            },
            ..Upload::new(account, self.file)
        }
    }
}

pub fn may_have_named(name: &str) -> bool {
    CanvasName::parse(name).is_some()
}

pub fn recognise(items: &mut [Item]) {
    let unclaimed = || items.iter().filter(|item| item.upload.is_none());
    let names: Vec<_> = unclaimed()
        .map(|item| (item, CanvasName::parse(&item.name)))
        .collect();
    if !is_download(&names) {
        return;
    }
    let uploads: Vec<_> = names
        .iter()
        .map(|(_, name)| name.as_ref().map(CanvasName::upload))
        .collect();
    let unclaimed = items.iter_mut().filter(|item| item.upload.is_none());
    for (item, upload) in unclaimed.zip(uploads) {
        item.upload = upload;
    }
}

/// People also put two numbers in a name, as in `ana_2026_03_velha.c`. In a download most of the
/// work is so named, and the numbers tell the users and the files apart.
fn is_download(items: &[(&Item, Option<CanvasName>)]) -> bool {
    let mut named_work = 0;
    let mut other_work = 0;
    let mut files = Vec::new();
    for (item, name) in items {
        let Some(name) = name else {
            other_work += usize::from(!item.is_document() && !item.is_teachers());
            continue;
        };
        named_work += usize::from(!item.is_document() || name.attachment.is_none());
        // A folder is a student's zip that the teacher unpacked, and repeats that zip's number.
        if !item.is_folder {
            files.push((name.user, name.attachment));
        }
    }
    let distinct_files: HashSet<_> = files.iter().collect();
    named_work >= other_work && (files.is_empty() || 2 * distinct_files.len() > files.len())
}

/// Canvas renames a file whose name the student has used before: `util.py` becomes `util-1.py`,
/// and from the eighth time on gets a UUID.
struct Renamed<'a> {
    stem: &'a str,
    suffix: &'a str,
    extension: &'a str,
}

impl<'a> Renamed<'a> {
    fn parse(file: &'a str) -> Option<Self> {
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
            let uuid = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
            regex(&format!(r"^(.+?)-([1-9]\d?|{uuid})((?:\.[[:alnum:]]+)*)$"))
        });
        let (_, [stem, suffix, extension]) = PATTERN.captures(file)?.extract();
        Some(Self {
            stem,
            suffix,
            extension,
        })
    }

    fn original(&self) -> String {
        format!("{}{}", self.stem, self.extension)
    }

    /// Whether the suffix says which problem the file is for, as in `ex-2.c`.
    fn numbers_a_problem(&self, problems: &ProblemNames) -> bool {
        let without = problems.named_in(self.stem);
        let with = problems.named_in(&format!("{}-{}", self.stem, self.suffix));
        let follows_numbered_word = is_listed(NUMBERED_WORDS, &normalised(self.stem));
        is_number(self.suffix) && (with != without || (with.is_none() && follows_numbered_word))
    }
}

/// Gives files back the names that the student's other files know them by.
pub struct OriginalNames<'a> {
    problems: &'a ProblemNames,
    /// How many of an account's files would have each name.
    claims: HashMap<(Option<String>, String, String), usize>,
}

impl<'a> OriginalNames<'a> {
    pub fn among(items: &[Item], problems: &'a ProblemNames) -> Self {
        let mut claims = HashMap::new();
        let uploads = items.iter().filter_map(|item| item.upload.as_ref());
        for upload in uploads.filter(|upload| upload.account.site == Site::Canvas) {
            *claims.entry(Self::claim(upload)).or_default() += 1;
        }
        Self { problems, claims }
    }

    fn claim(upload: &Upload) -> (Option<String>, String, String) {
        let Upload { account, file, .. } = upload;
        let original = Renamed::parse(file).map_or_else(|| file.clone(), |name| name.original());
        (account.id.clone(), account.name.clone(), original)
    }

    /// Returns `None` if the file keeps the name that it has.
    pub fn of(&self, upload: &Upload) -> Option<String> {
        if upload.account.site != Site::Canvas {
            return None;
        }
        let name = Renamed::parse(&upload.file)?;
        if name.numbers_a_problem(self.problems) {
            None
        } else if self.claims.get(&Self::claim(upload)) == Some(&1) {
            Some(name.original())
        } else if self.problems.named_in(name.stem).is_some() {
            // These are versions of one program, which a copy number puts in order.
            Some(format!("{} ({}){}", name.stem, name.suffix, name.extension))
        } else {
            // The student numbered `parte-1.c` and `parte-2.c`.
            None
        }
    }
}
