//! The class's programs, laid out for a search for plagiarism.
//!
//! JPlag takes a problem's folder, in which each student has a folder. Dolos takes a list of the
//! files there, and reads one language at a time, so a mixed class gets a list for each language.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::HandIn;
use crate::base::files::extension_of;
use crate::base::model::{Body, Content, Marking};
use crate::base::{At, Result, Text, decode, unaccented};

/// A name is cut to this many bytes, which leaves room for a number within any system's limit.
const MAX_NAME_BYTES: usize = 200;

/// A row of `info.csv`. The fields have the names that Dolos reads.
#[derive(Clone, Serialize)]
struct InfoRow {
    filename: String,
    full_name: String,
    id: String,
    created_at: String,
    labels: &'static str,
}

/// The files to write, by their paths within the folder. `problems` are the problems' names.
pub fn exported_sources(
    hand_ins: &[HandIn],
    problems: &[String],
) -> Result<Vec<(PathBuf, Content)>> {
    let mut exported = Vec::new();
    let mut folders = SafeNames::default();
    for (index, problem) in problems.iter().enumerate() {
        let folder = PathBuf::from(folders.folder(problem));
        let hand_ins = hand_ins.iter().filter(|hand_in| hand_in.problem == index);
        for (path, content) in files_of_problem(hand_ins)? {
            exported.push((folder.join(path), content));
        }
    }
    Ok(exported)
}

fn files_of_problem<'a>(
    hand_ins: impl Iterator<Item = &'a HandIn>,
) -> Result<Vec<(String, Content)>> {
    let mut files = Vec::new();
    let mut names = SafeNames::default();
    let mut all_rows = Vec::new();
    let mut rows_by_language: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for hand_in in hand_ins {
        let Some(main) = hand_in.files.first() else {
            continue;
        };
        let folder = names.folder(&hand_in.marking.student);
        let rows = rows_by_language.entry(usual_extension(main)).or_default();
        for path in &hand_in.files {
            let content = match &hand_in.source.body {
                Body::Text(bytes) => Content::Memory(decode::clean(bytes).into()),
                // A module whose name the system refused was never written, nor built.
                Body::Project(project) if project.folder.join(path).is_file() => {
                    readable(project.folder.join(path))?
                }
                _ => continue,
            };
            let name = names.file(&folder, path);
            let row = info_row(&name, &hand_in.marking);
            rows.push(row.clone());
            all_rows.push(row);
            files.push((name, content));
        }
    }
    if !all_rows.is_empty() {
        files.push(("info.csv".to_owned(), info(&all_rows)?));
    }
    if rows_by_language.len() > 1 {
        for (extension, rows) in rows_by_language {
            files.push((format!("info-{extension}.csv"), info(&rows)?));
        }
    }
    Ok(files)
}

/// Both tools tell a file's language by its extension, and know only the usual ones.
fn usual_extension(path: &Path) -> String {
    let extension = extension_of(path);
    match extension.as_str() {
        "cc" | "cxx" | "c++" => "cpp".to_owned(),
        "py2" | "py3" | "pypy" => "py".to_owned(),
        "mjs" | "cjs" => "js".to_owned(),
        "bash" => "sh".to_owned(),
        _ => extension.replace(|c: char| !c.is_alphanumeric(), "_"),
    }
}

/// A file as it is, unless it has a byte-order mark: Dolos reads every file as plain UTF-8.
fn readable(path: PathBuf) -> Result<Content> {
    let (mut file, _) = decode::open(&path)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).at(&path)?;
    Ok(if decode::has_mark(&bytes) {
        Content::Memory(decode::clean(&bytes).into())
    } else {
        Content::File(path)
    })
}

fn info_row(filename: &str, marking: &Marking) -> InfoRow {
    let account = marking.account.as_ref();
    let id = account.and_then(|account| account.id.as_ref().or(account.login.as_ref()));
    InfoRow {
        filename: filename.to_owned(),
        full_name: as_text(&marking.student),
        id: as_text(id.unwrap_or(&marking.student)),
        created_at: marking.submitted_at.clone().unwrap_or_default(),
        labels: if marking.late { "late" } else { "" },
    }
}

/// Keeps a stranger's words from acting as a formula in a spreadsheet, or on a terminal.
fn as_text(words: &str) -> String {
    let words = words.replace(char::is_control, " ");
    if words.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{words}")
    } else {
        words
    }
}

/// There is no byte-order mark, which Dolos would take as part of the first column's name.
fn info(rows: &[InfoRow]) -> Result<Content> {
    let mut table = csv::Writer::from_writer(Vec::new());
    for row in rows {
        table.serialize(row).map_err(Text::complaint)?;
    }
    let bytes = table.into_inner().map_err(Text::complaint)?;
    Ok(Content::Memory(bytes.into()))
}

/// Gives out names that are safe on any system, and distinct even where letter case and accents do
/// not count. Only a file's name has a dot, so no folder is named as a file is.
#[derive(Default)]
struct SafeNames {
    /// How many times each name was asked for.
    uses: HashMap<String, usize>,
}

impl SafeNames {
    fn folder(&mut self, name: &str) -> String {
        self.distinct(&safe_part(name), "")
    }

    fn file(&mut self, folder: &str, path: &Path) -> String {
        let mut stem = folder.to_owned();
        for part in &path.with_extension("") {
            stem = format!("{stem}/{}", safe_part(&part.to_string_lossy()));
        }
        self.distinct(&stem, &format!(".{}", usual_extension(path)))
    }

    fn distinct(&mut self, stem: &str, ending: &str) -> String {
        let name = format!("{stem}{ending}");
        let uses = self.uses.entry(unaccented(&name).to_lowercase());
        match *uses.and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            // No safe part has a tilde, so this name is new.
            count => format!("{stem}~{count}{ending}"),
        }
    }
}

fn safe_part(name: &str) -> String {
    let is_unsafe = |c: char| !c.is_alphanumeric() && !" -_'()".contains(c);
    let name = name.replace(is_unsafe, "_");
    match name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim_matches([' ', '-', '\'']) {
        "" => "_".to_owned(),
        name => name.to_owned(),
    }
}
