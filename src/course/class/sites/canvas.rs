//! Canvas: `souzaana_LATE_3104_200711_velha-1.c` has the student's name, whether the work is late,
//! the user's number, the file's number and the file's name. Only the latest attempt is there.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::named::Named;
use crate::base::model::Site;
use crate::base::regex;
use crate::course::class::item::Item;
use crate::course::class::names::{is_generic, is_listed, normalised};
use crate::course::class::problem_names::ProblemNames;
use crate::course::class::upload::Upload;

/// After one of these words, `-1` is the number of an exercise.
const NUMBERED_WORDS: &str = "e ex exe exer exerc exercicio exercise q quest questao question p \
    prob problem problema atividade task";

pub fn complete(named: &mut [Named], others: &[&Item]) {
    for one in named.iter_mut() {
        // Anonymous grading gives a code in place of the name and the number.
        let name = match one.part("name") {
            Some(name) => Some(name).filter(|name| !is_generic(name)),
            None => one.part("code"),
        };
        let text = one.part("text");
        one.upload = one.upload.take().zip(name).map(|(mut upload, name)| {
            upload.account.name = name.to_owned();
            upload.file.extend(text);
            upload
        });
    }
    if !is_download(named, others) {
        named.iter_mut().for_each(|one| one.upload = None);
    }
}

/// People also put two numbers in a name, as in `ana_2026_03_velha.c`. In a download most of the
/// work is so named, and the numbers tell the users and the files apart.
fn is_download(named: &[Named], others: &[&Item]) -> bool {
    let (uploads, unnamed): (Vec<_>, Vec<_>) = named.iter().partition(|one| one.upload.is_some());
    let others = others
        .iter()
        .copied()
        .chain(unnamed.iter().map(|one| one.item));
    let other_work = others.filter(|item| !item.is_document() && !item.is_teachers());
    let is_work = |one: &&&Named| !one.item.is_document() || one.part("text").is_some();
    // A folder is a student's zip that the teacher unpacked, and repeats that zip's number.
    let files = uploads.iter().filter(|one| !one.item.is_folder);
    let files =
        Vec::from_iter(files.map(|one| ["id", "code", "attachment"].map(|it| one.part(it))));
    let distinct_files: HashSet<_> = files.iter().collect();
    uploads.iter().filter(is_work).count() >= other_work.count()
        && (files.is_empty() || 2 * distinct_files.len() > files.len())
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
        self.suffix.parse::<u8>().is_ok()
            && (with != without || (with.is_none() && follows_numbered_word))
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
