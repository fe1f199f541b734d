//! Which files make a program, and where it starts. A build, a class's matching and the search for
//! copies all ask a [`Folder`].
//!
//! The text says what is certain. A file that only may belong is handed to the compiler as well,
//! and is left out if the compiler finds fault with it.

mod disk;
mod scanned;
mod walk;

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use disk::{Disk, case_files};
pub use scanned::{Certainty, ScannedFile};
use walk::Walk;

use super::language::Language;
use crate::base::Result;
use crate::base::files::{name_of, stem_of};

/// In a folder with more programs, only this many of the outermost can make a module of a file.
const MOST_USERS: usize = 64;

/// Tools fill these folders with files that are no part of a program.
pub const GENERATED_FOLDERS: [&str; 6] = [
    "node_modules",
    "venv",
    "site-packages",
    "CMakeFiles",
    "target",
    "nbproject",
];

/// Where files are kept: on disk, or among what a student sent.
pub trait Store {
    /// The one path by which the file at `path` is known, if there is such a file.
    fn locate(&self, path: &Path) -> Option<PathBuf>;

    /// Whether a source may take in the file that was located at `path`.
    fn permits(&self, _path: &Path, _language: &Language) -> bool {
        true
    }

    /// Reads a file. In data every byte counts, and nothing is looked for.
    fn read(
        &self,
        path: &Path,
        language: &Arc<Language>,
        is_data: bool,
    ) -> Result<Arc<ScannedFile>>;
}

/// The files of one program.
#[derive(Default)]
pub struct ProgramFiles {
    /// The main file is first.
    pub members: Vec<Member>,
    /// Each path at which a named file was looked for.
    pub looked_for: BTreeSet<PathBuf>,
    /// Whether a file is named that exists but may not be taken.
    pub names_outside_file: bool,
}

pub struct Member {
    pub file: Arc<ScannedFile>,
    /// Whether the main file leads to it.
    pub usage: Certainty,
    /// Whether another file names it. In a language with headers, that includes its text.
    pub named: Certainty,
    /// Whether it belongs for any other reason than being named.
    pub is_linked: bool,
}

impl ProgramFiles {
    /// A program that lies in no folder.
    pub fn alone(main: Arc<ScannedFile>) -> Self {
        let main = Member {
            file: main,
            usage: Certainty::Certain,
            named: Certainty::No,
            is_linked: true,
        };
        Self {
            members: vec![main],
            ..Self::default()
        }
    }

    /// The paths at which a change may change the program. A source from stdin has none.
    pub fn paths(&self) -> Vec<PathBuf> {
        let read = self.members.iter().map(|member| &member.file.path);
        let paths = read.chain(&self.looked_for);
        paths.filter(|path| path.is_absolute()).cloned().collect()
    }
}

/// The files that a solution has in one language. One that is a single file has none but that.
pub struct Folder<'a> {
    language: &'a Arc<Language>,
    store: &'a dyn Store,
    /// Its sources, its headers and its manifests, such as `go.mod`, by their names.
    files: HashMap<String, Vec<Arc<ScannedFile>>>,
    sources: Vec<Arc<ScannedFile>>,
    /// The sources that define each function and type.
    definitions: OnceCell<HashMap<String, Vec<Arc<ScannedFile>>>>,
}

impl<'a> Folder<'a> {
    /// Reads those of `paths` that are of the language.
    pub fn read(
        language: &'a Arc<Language>,
        paths: &[PathBuf],
        store: &'a dyn Store,
    ) -> Result<Self> {
        let mut files = HashMap::<_, Vec<_>>::new();
        let mut sources = Vec::new();
        for path in paths {
            let is_manifest = language.sources.manifests.contains(&name_of(path));
            if is_manifest || language.is_code(path) {
                let file = store.read(path, language, is_manifest)?;
                sources.extend(language.is_source(path).then(|| file.clone()));
                files.entry(name_of(path)).or_default().push(file);
            }
        }
        Ok(Self {
            language,
            store,
            files,
            sources,
            definitions: OnceCell::new(),
        })
    }

    pub fn sources(&self) -> &[Arc<ScannedFile>] {
        &self.sources
    }

    fn find(&self, path: &Path) -> Option<&Arc<ScannedFile>> {
        let namesakes = self.files.get(&name_of(path))?;
        namesakes.iter().find(|file| file.path == path)
    }

    /// `main` and the files that it leads to, in the order in which they are first used.
    pub fn used_by(&self, main: &Arc<ScannedFile>) -> Result<ProgramFiles> {
        Ok(Walk::from(main, self)?.program)
    }

    /// Those, and all the others that are no part of another program.
    pub fn built_with(&self, main: &Arc<ScannedFile>) -> Result<ProgramFiles> {
        Walk::from(main, self)?.with_the_rest()
    }

    /// The files that are modules, each with the programs that use it. Of two that use each other,
    /// the one whose use is surer is the program.
    pub fn modules(&self) -> HashMap<PathBuf, Vec<PathBuf>> {
        let mut users = Vec::from_iter(&self.sources);
        users.retain(|file| self.sources.len() > 1 && file.may_run());
        users.sort_by_cached_key(|file| (is_test(&file.path), file.path.iter().count()));
        let mut uses = HashMap::new();
        for user in users.into_iter().take(MOST_USERS) {
            // What cannot be read is reported where it is built.
            for member in self.used_by(user).unwrap_or_default().members {
                if !self.stays_a_program(&member, user) {
                    uses.insert((user.path.clone(), member.file.path.clone()), member.usage);
                }
            }
        }
        let mut modules = HashMap::<_, Vec<_>>::new();
        for ((user, used), usage) in &uses {
            if Some(usage) > uses.get(&(used.clone(), user.clone())) {
                modules.entry(used.clone()).or_default().push(user.clone());
            }
        }
        modules
    }

    /// Whether a file is a program for all that `user` uses it. So is one that only a test uses, a
    /// `main` that looks like a program, and a script that looks more like one than a doubtful user.
    fn stays_a_program(&self, Member { file, usage, .. }: &Member, user: &ScannedFile) -> bool {
        let is_doubtful = self.language.sources.script
            && *usage < Certainty::Certain
            && !is_called_main(&user.path);
        file.may_run()
            && (is_test(&user.path)
                || (is_called_main(&file.path) && file.entry() > Certainty::No)
                || (is_doubtful && file.entry() > user.entry()))
    }

    /// The sources that are likeliest to be the one to start from.
    pub fn starts(&self) -> Vec<&Arc<ScannedFile>> {
        let mut starts = Vec::from_iter(&self.sources);
        let modules = self.modules();
        // A script may leave all its reading to a module.
        let mut readers = starts.clone();
        readers.retain(|file| self.language.sources.script && file.entry() > Certainty::No);
        let users = readers.iter().flat_map(|file| modules.get(&file.path));
        let users: HashSet<_> = users.flatten().collect();
        let rank = |file: &ScannedFile| {
            (
                !modules.contains_key(&file.path),
                is_called_main(&file.path) && file.may_run(),
                file.entry() == Certainty::Certain || users.contains(&file.path),
                file.may_run(),
            )
        };
        let best = starts.iter().map(|file| rank(file)).max();
        starts.retain(|file| Some(rank(file)) == best);
        starts
    }
}

pub fn is_called_main(path: &Path) -> bool {
    ["main", "__main__"].contains(&stem_of(path).to_lowercase().as_str())
}

/// Whether a word of a file's name starts with "test".
fn is_test(path: &Path) -> bool {
    let stem = stem_of(path);
    let lower = stem.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphabetic());
    stem.contains("Test") || words.any(|word| word.starts_with("test"))
}
