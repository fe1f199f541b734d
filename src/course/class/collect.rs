//! Reading one student's files, folders and zips into a [`Bundle`].

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::bundle::{Bundle, SentFile};
use super::contents::Contents;
use super::exercise::number_in;
use super::latest::keep_latest;
use super::names::{FileName, display_name, split_copy_number};
use super::problem_names::ProblemNames;
use super::students::Student;
use super::submission::Submission;
use super::upload::Content;
use crate::base::archive::{self, Budget};
use crate::base::files::{Scratch, children, descendants, extension_of, name_of};
use crate::base::model::Size;
use crate::base::{ErrorKind, Result, Text, clip, say};
use crate::source::file::SourceFile;
use crate::source::language::Languages;
use crate::source::notebook::{Notebook, is_notebook};
use crate::source::program::{GENERATED_FOLDERS, ScannedFile};

const LARGEST_FILE: Size = Size::mib(8);
const MOST_SOURCE: Size = Size::mib(32);
const LARGEST_ATTACHMENT: Size = Size::mib(1);
const MOST_ATTACHMENTS: usize = 200;
const MOST_FILES: usize = 2000;
const MOST_UNPACKED: Size = Size::mib(256);
const MOST_ZIP_ENTRIES: usize = 20_000;
const DEEPEST_ZIP: usize = 3;
const UNSUPPORTED_ARCHIVES: [&str; 5] = ["rar", "7z", "gz", "bz2", "xz"];
/// A file with one of these stems is never taken for source code because of its text.
const DOCUMENT_STEMS: [&str; 5] = ["readme", "leiame", "makefile", "cmakelists", "license"];

/// Reads all that a student sent. An `Err` is the judge's own failure: whatever is wrong with the
/// student's work goes into [`Bundle::read_errors`]. `passed_over` has real paths that are no work.
pub fn bundle_of(
    student: &Student,
    problems: &ProblemNames,
    scratch: &Scratch,
    languages: &Languages,
    passed_over: &HashSet<PathBuf>,
) -> Result<Bundle> {
    let mut collector = Collector {
        problems,
        scratch,
        languages,
        budget: Budget::new(MOST_UNPACKED, MOST_ZIP_ENTRIES),
        placeholders: HashSet::new(),
        passed_over,
        files_seen: 0,
        bytes_kept: 0,
        bundle: Bundle::default(),
    };
    for submission in &student.submissions {
        collector.read_submission(submission)?;
    }
    if collector.is_full() {
        collector.add_error(say::sent_too_much(MOST_FILES, MOST_SOURCE));
    }
    collector.bundle.drop_included_guesses();
    collector.bundle.mark_modules();
    keep_latest(&mut collector.bundle, problems);
    for submission in &student.earlier {
        let files = descendants(&submission.path).filter(|entry| entry.depth() > 0);
        let names = files
            .take(MOST_FILES)
            .map(|entry| display_name(entry.path()));
        let own = Some(submission.label.clone()).filter(|_| submission.content() == Content::Work);
        collector.bundle.earlier.extend(names.chain(own));
    }
    Ok(collector.bundle)
}

/// Where a file or folder lies in a student's work, and what it inherits from the folders above.
#[derive(Clone, Default)]
struct Location {
    /// The path that reports show.
    label: String,
    /// The clean path of the folder that files found here are written to.
    folder: PathBuf,
    /// The highest copy number among the folders and zips above.
    copy: u32,
    zip_depth: usize,
    /// The problem under which the work was handed in. This overrides any name.
    assigned_problem: Option<usize>,
    /// The problem that the nearest folder is named after.
    folder_problem: Option<usize>,
}

impl Location {
    /// An error about what lies here, by the name that the student knows.
    fn error(&self, why: Text) -> Text {
        let label = if self.label.is_empty() {
            "."
        } else {
            &self.label
        };
        Text::join([Text::verbatim(label), why], ": ")
    }
}

struct Collector<'a> {
    problems: &'a ProblemNames,
    scratch: &'a Scratch,
    languages: &'a Languages,
    budget: Budget,
    /// These empty files stand for entries of the class's zip that were lost.
    placeholders: HashSet<PathBuf>,
    passed_over: &'a HashSet<PathBuf>,
    files_seen: usize,
    bytes_kept: u64,
    bundle: Bundle,
}

impl Collector<'_> {
    fn is_full(&self) -> bool {
        self.files_seen > MOST_FILES || self.bytes_kept > MOST_SOURCE.0
    }

    fn is_source(&self, name: &str) -> bool {
        let name = Path::new(name);
        self.languages.by_extension(name).is_some() || self.languages.is_companion(name)
    }

    fn read_submission(&mut self, submission: &Submission) -> Result<()> {
        let mut location = Location {
            assigned_problem: submission.problem,
            ..Location::default()
        };
        self.report_losses(submission);
        if submission.content() != Content::Work {
            self.bundle.has_online_text |= submission.content() == Content::OnlineText;
            Ok(())
        } else if submission.path.is_dir() && !submission.path.is_symlink() {
            location.folder_problem = self.problems.named_in(&submission.name);
            self.read_folder(&submission.path, &location)
        } else {
            location.label.clone_from(&submission.label);
            self.read_path(&submission.path, &submission.name, location)
        }
    }

    /// Reports what the student sent and the download does not hold.
    fn report_losses(&mut self, submission: &Submission) {
        if let Some(upload) = &submission.upload
            && let Some(missing) = &upload.missing
        {
            self.add_error(missing.clone());
        }
        for loss in &submission.losses {
            let label = match loss.path.strip_prefix(&submission.path) {
                Ok(inner)
                    if inner
                        .iter()
                        .any(|name| is_generated(&name.to_string_lossy())) =>
                {
                    continue;
                }
                Ok(inner) if !inner.as_os_str().is_empty() => inner.display().to_string(),
                Ok(_) if !submission.label.is_empty() => submission.label.clone(),
                _ => display_name(&loss.path),
            };
            self.add_error(say::entry_lost(clip(&label, 200), &loss.reason));
            let metadata = loss.path.metadata();
            if metadata.is_ok_and(|file| file.is_file() && file.len() == 0) {
                self.placeholders.insert(loss.path.clone());
            }
        }
    }

    fn read_folder(&mut self, folder: &Path, location: &Location) -> Result<()> {
        if let Err(error) = folder.read_dir() {
            self.add_error(location.error(error.into()));
        }
        // Files come first, so that a crowded subfolder cannot use up the limit before them.
        let mut paths = children(folder);
        paths.sort_by_cached_key(|path| path.is_dir());
        for path in paths {
            let name = display_name(&path);
            let mut child = location.clone();
            if !child.label.is_empty() {
                child.label.push('/');
            }
            child.label.push_str(&name);
            self.read_path(&path, &name, child)?;
        }
        Ok(())
    }

    fn read_path(&mut self, path: &Path, name: &str, location: Location) -> Result<()> {
        let is_passed_over = |real: PathBuf| self.passed_over.contains(&real);
        if !self.passed_over.is_empty() && path.canonicalize().is_ok_and(is_passed_over) {
            return Ok(());
        }
        self.files_seen += 1;
        if self.is_full() || is_generated(name) || self.placeholders.contains(path) {
            return Ok(());
        }
        let file_name = FileName::parse(name, |name| self.is_source(name));
        if path.is_symlink() {
            self.add_error(say::sent_a_link(location.label));
        } else if path.is_dir() {
            let (_, copy) = split_copy_number(name);
            self.read_folder(path, &self.enter(location, name, copy))?;
        } else if file_name.extension.eq_ignore_ascii_case(".zip") {
            let inside = self.enter(location, &file_name.stem, file_name.copy);
            self.read_archive(archive::unpack_unnamed, path, inside)?;
        } else if archive::tar_ending(&file_name.extension).is_some() {
            let inside = self.enter(location, &file_name.stem, file_name.copy);
            self.read_archive(archive::unpack_tar, path, inside)?;
        } else if is_notebook(file_name.clean().as_ref()) {
            self.read_notebook(path, file_name, location);
        } else if UNSUPPORTED_ARCHIVES.contains(&extension_of(path).as_str()) {
            self.add_error(say::sent_other_archive(location.label));
        } else if self.is_source(&file_name.clean()) {
            self.read_source(path, &file_name, location);
        } else {
            self.read_attachment(path, location.folder.join(name));
            match self.guess_source(path, file_name, &location) {
                Some(file) => self.add_file(file),
                None => self.bundle.documents.push(location.label),
            }
        }
        Ok(())
    }

    /// Keeps a small file, which a program may include or open.
    fn read_attachment(&mut self, path: &Path, clean_path: PathBuf) {
        if self.bundle.attachments.len() < MOST_ATTACHMENTS
            && let Ok(bytes) = Contents::open(path, LARGEST_ATTACHMENT)
        {
            self.bundle.attachments.push((clean_path, bytes));
        }
    }

    /// Returns the location inside the folder or zip called `name`.
    fn enter(&self, mut location: Location, name: &str, copy: u32) -> Location {
        let (stem, _) = split_copy_number(name);
        if let Some(problem) = self.problems.named_in(stem) {
            location.folder_problem = Some(problem);
        }
        // The stem of `...zip` is `..`, which must not lead out of the student's folder.
        let is_only_dots = name.trim_matches('.').is_empty();
        location.folder.push(if is_only_dots { "_" } else { name });
        location.copy = location.copy.max(copy);
        location
    }

    fn read_archive(
        &mut self,
        unpack: fn(&Path, &Path, &mut Budget) -> Result<()>,
        path: &Path,
        mut location: Location,
    ) -> Result<()> {
        if location.zip_depth == DEEPEST_ZIP {
            self.add_error(say::sent_deep_zip(location.label, DEEPEST_ZIP));
            return Ok(());
        }
        location.zip_depth += 1;
        let folder = self.scratch.folder()?;
        match unpack(path, folder.path(), &mut self.budget) {
            Ok(()) => self.read_folder(folder.path(), &location)?,
            // A full disk is not the student's doing.
            Err(error) if error.kind() == ErrorKind::NoSpace => {
                return Err(error);
            }
            Err(error) => self.add_error(location.error(error)),
        }
        Ok(())
    }

    /// A notebook is a program. One that names no problem may hold an exercise in each few cells.
    fn read_notebook(&mut self, path: &Path, name: FileName, location: Location) {
        let opened = Contents::open(path, LARGEST_FILE).and_then(|bytes| Notebook::parse(&bytes));
        let notebook = match opened {
            Ok(notebook) if notebook.prints() || !notebook.files.is_empty() => notebook,
            Ok(_) => return self.add_error(location.error(say::notebook_prints_nothing())),
            Err(error) => return self.add_error(location.error(error)),
        };
        let python = |stem: String| FileName {
            stem,
            copy: name.copy,
            extension: ".py".into(),
        };
        let mut parts = Vec::new();
        let is_for_one = (location.assigned_problem.or(location.folder_problem))
            .or(self.problems.named_in(&name.stem))
            .or(number_in(&name.stem))
            .is_some();
        let exercises = notebook.exercises();
        let doubt = (exercises.len() > 1).then(|| say::notebook_has_tries(&location.label));
        let is_split = !is_for_one && exercises.len() > 1;
        if notebook.prints() && (!is_split || self.problems.marked == 1) {
            parts.push((String::new(), python(name.stem.clone()), notebook.whole()));
        }
        for (number, code) in (1..).zip(exercises).filter(|_| is_split) {
            let part = python(format!("{}_part{number}", name.stem));
            parts.push((format!("#{number}"), part, code));
        }
        for (written, code) in notebook.files {
            let own = FileName::parse(&name_of(written.as_ref()), |_| false);
            if self.is_source(&own.clean()) {
                parts.push((format!("/{}", own.clean()), own, code));
            }
        }
        for (suffix, name, code) in parts {
            let mut location = location.clone();
            location.label += &suffix;
            self.add_file(SentFile {
                doubt: doubt.clone().filter(|_| suffix.is_empty()),
                ..self.source_file(&name, Contents::of(code.into()), &location)
            });
        }
    }

    fn read_source(&mut self, path: &Path, name: &FileName, location: Location) {
        match Contents::open(path, LARGEST_FILE) {
            Ok(bytes) => self.add_file(self.source_file(name, bytes, &location)),
            Err(error) => self.add_error(location.error(error)),
        }
    }

    /// Reads a file with `.txt` or no extension, if its text looks like source code.
    fn guess_source(
        &self,
        path: &Path,
        mut name: FileName,
        location: &Location,
    ) -> Option<SentFile> {
        let is_plain_text =
            name.extension.is_empty() || name.extension.eq_ignore_ascii_case(".txt");
        if !is_plain_text || DOCUMENT_STEMS.contains(&name.stem.to_lowercase().as_str()) {
            return None;
        }
        let bytes = Contents::open(path, LARGEST_FILE).ok()?;
        let text = bytes.excerpt();
        if text.contains('\0') {
            return None;
        }
        name.extension = format!(".{}", self.languages.of_text(text)?.sources.extensions[0]);
        Some(SentFile {
            is_guessed: true,
            ..self.source_file(&name, bytes, location)
        })
    }

    fn source_file(&self, name: &FileName, bytes: Contents, location: &Location) -> SentFile {
        let mut clean_name = name.clean();
        let of_header = self.languages.by_companion(clean_name.as_ref());
        let language = (of_header.or(self.languages.by_extension(clean_name.as_ref())))
            .expect("only a source or a header is read");
        // A compiler takes `VELHA.C` for C++. A header keeps the name that it is included by.
        if of_header.is_none() {
            clean_name = format!("{}{}", name.stem, name.extension.to_lowercase());
        }
        let path = location.folder.join(clean_name);
        let scan = |text: &str| ScannedFile::new(SourceFile::new(&path, text.as_bytes()), language);
        let mut excerpt = scan(bytes.excerpt());
        // The start of a large file may break off within a comment, which would hide its end.
        if bytes.is_large() && !excerpt.may_run() {
            let text = bytes.excerpt();
            excerpt = scan(&text[text.floor_char_boundary(text.len() / 2)..]);
        }
        let mut named = self
            .problems
            .named_in(&name.stem)
            .or(location.folder_problem);
        // An empty file must not take a problem from one that has the work in it.
        if self.problems.marked > 1 && bytes.excerpt().trim().is_empty() {
            named = None;
        }
        let problem = location.assigned_problem.or(named);
        SentFile {
            label: location.label.clone(),
            path,
            stem: name.stem.clone(),
            copy: name.copy.max(location.copy),
            problem,
            bytes,
            language: language.clone(),
            is_header: of_header.is_some(),
            is_guessed: false,
            users: Vec::new(),
            replaces: Vec::new(),
            doubt: None,
            excerpt,
        }
    }

    fn add_file(&mut self, file: SentFile) {
        self.bytes_kept += file.bytes.len() as u64;
        self.bundle.files.push(file);
    }

    fn add_error(&mut self, error: Text) {
        self.bundle.read_errors.push(error);
    }
}

fn is_generated(name: &str) -> bool {
    GENERATED_FOLDERS.contains(&name)
}
