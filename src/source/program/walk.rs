//! From a main file to the files that go with it.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::scanned::{Certainty, Import, ScannedFile};
use super::{Folder, Member, ProgramFiles};
use crate::base::files::{folder_of, name_of};
use crate::base::words::{Result, say};
use crate::source::language::Language;
use crate::source::lexer::Trait;

const MOST_FILES: usize = 1000;

pub(super) struct Walk<'a> {
    folder: &'a Folder<'a>,
    pub program: ProgramFiles,
    positions: HashMap<PathBuf, usize>,
    /// The members that are new, or whose use has become surer.
    pending: VecDeque<usize>,
    /// The folders that have a program of their own, such as an earlier version.
    other_projects: Vec<&'a Path>,
}

impl<'a> Walk<'a> {
    pub fn from(main: &Arc<ScannedFile>, folder: &'a Folder<'a>) -> Result<Self> {
        let mut walk = Self {
            folder,
            program: ProgramFiles::alone(main.clone()),
            positions: HashMap::from([(main.path.clone(), 0)]),
            pending: VecDeque::from([0]),
            other_projects: Vec::new(),
        };
        let rivals = folder.sources.iter().filter(|file| walk.is_rival(file));
        let homes = rivals.map(|rival| folder_of(&rival.path));
        walk.other_projects = homes.filter(|home| !main.path.starts_with(home)).collect();
        walk.follow_pending()?;
        Ok(walk)
    }

    /// The nearest files come first, so that where two define the same thing, the compiler finds
    /// fault with the farther one.
    pub fn with_the_rest(mut self) -> Result<ProgramFiles> {
        for file in self.folder.files.values().flatten() {
            if self.is_own(file) {
                self.take(file, Certainty::No).is_linked = true;
            }
        }
        self.follow_pending()?;
        let main = self.main().to_owned();
        self.program.members[1..].sort_by_cached_key(|Member { file, usage, .. }| {
            (
                *usage != Certainty::Certain,
                distance(&main, &file.path),
                file.path.clone(),
            )
        });
        Ok(self.program)
    }

    fn main(&self) -> &Path {
        &self.program.members[0].file.path
    }

    /// Whether a file is another program, and so stays out unless it is used. Any script or Java
    /// class may have a `main` of its own.
    fn is_rival(&self, file: &ScannedFile) -> bool {
        let language = self.folder.language;
        if file.path == self.main() || language.sources.script || !language.is_source(&file.path) {
            false
        } else if language.sources.class_files {
            name_of(&file.path) == name_of(self.main())
        } else {
            file.entry() == Certainty::Certain
        }
    }

    fn is_own(&self, file: &ScannedFile) -> bool {
        let mut others = self.other_projects.iter();
        !self.is_rival(file) && !others.any(|other| file.path.starts_with(other))
    }

    /// Whether a file has a `main` that cannot be linked with another. It is somebody's solution.
    fn clashes(&self, file: &ScannedFile) -> bool {
        let language = self.folder.language;
        language.has_one_main()
            && !language.is_companion(&file.path)
            && file.entry() == Certainty::Certain
    }

    fn take(&mut self, file: &Arc<ScannedFile>, usage: Certainty) -> &mut Member {
        let members = &mut self.program.members;
        let position = *self
            .positions
            .entry(file.path.clone())
            .or_insert(members.len());
        if position == members.len() {
            members.push(Member {
                file: file.clone(),
                usage,
                named: Certainty::No,
                is_linked: false,
            });
            self.pending.push_back(position);
        } else if members[position].usage < usage {
            members[position].usage = usage;
            self.pending.push_back(position);
        }
        &mut members[position]
    }

    fn follow_pending(&mut self) -> Result<()> {
        while let Some(position) = self.pending.pop_front() {
            let member = &self.program.members[position];
            let (file, usage) = (member.file.clone(), member.usage);
            for import in file.imports() {
                self.follow(&file, import, usage.min(import.certainty))?;
            }
            if usage > Certainty::No && self.folder.sources.len() > 1 {
                self.link(&file);
            }
            if self.program.members.len() > MOST_FILES {
                return Err(say::too_many_sources(MOST_FILES));
            }
        }
        Ok(())
    }

    fn follow(&mut self, from: &ScannedFile, import: &Import, usage: Certainty) -> Result<()> {
        let Folder {
            language, store, ..
        } = *self.folder;
        if language.sources.class_files && from.symbols().defined.contains(&import.name) {
            return Ok(());
        }
        let homes =
            BTreeSet::from([&from.path, self.main()].map(|path| folder_of(path).to_owned()));
        let mut is_found = false;
        for name in &import.paths {
            for path in homes.iter().map(|home| home.join(name)) {
                let real = store.locate(&path);
                self.program.looked_for.insert(path);
                let Some(real) = real else { continue };
                is_found = true;
                // A copy would not be found by an absolute path.
                if name.starts_with('/') || !store.permits(&real, language) {
                    self.program.names_outside_file = true;
                } else if let Some(file) = self.read(&real, import.is_embedded)? {
                    self.take_named(&file, from, import, usage)?;
                }
            }
        }
        // Any of the program's folders may be on the path on which modules are looked for.
        for name in import.paths.iter().filter(|_| !is_found) {
            let usage = usage.min(Certainty::Possible);
            if let Some(file) = self.nearest(name.as_ref(), from) {
                self.take_named(file, from, import, usage)?;
            }
            for body in bodies_of(name_of(name.as_ref()).as_ref(), language) {
                if let Some(body) = self.nearest(&body, from) {
                    self.take(body, usage).is_linked = true;
                }
            }
        }
        Ok(())
    }

    /// The nearest of the program's own files whose path ends in `ending`.
    fn nearest(&self, ending: &Path, from: &ScannedFile) -> Option<&'a Arc<ScannedFile>> {
        let namesakes = self.folder.files.get(&name_of(ending))?.iter();
        let fitting = namesakes.filter(|file| file.path.ends_with(ending) && self.is_own(file));
        fitting.min_by_key(|file| distance(&from.path, &file.path))
    }

    fn take_named(
        &mut self,
        file: &Arc<ScannedFile>,
        from: &ScannedFile,
        import: &Import,
        usage: Certainty,
    ) -> Result<()> {
        let Folder {
            language, store, ..
        } = *self.folder;
        // A variable `B` does not name the program `B.java`.
        let is_variable = language.sources.class_files
            && file.entry() == Certainty::Certain
            && from.symbols().variables.contains(&import.name);
        if is_variable || self.clashes(file) || (file.path == from.path && !language.has_headers())
        {
            return Ok(());
        }
        let member = self.take(file, usage);
        member.named = member.named.max(import.certainty);
        for path in bodies_of(&file.path, language) {
            if store.locate(&path).as_ref() == Some(&path)
                && let Some(body) = self.read(&path, false)?
                && !self.clashes(&body)
            {
                self.take(&body, usage).is_linked = true;
            }
        }
        Ok(())
    }

    fn read(&self, path: &Path, is_embedded: bool) -> Result<Option<Arc<ScannedFile>>> {
        let Folder {
            language, store, ..
        } = *self.folder;
        let taken = self
            .positions
            .get(path)
            .map(|at| &self.program.members[*at].file);
        let mut namesakes = self.folder.files.get(&name_of(path)).into_iter().flatten();
        if let Some(known) = taken.or_else(|| namesakes.find(|file| file.path == path)) {
            return Ok(Some(known.clone()));
        }
        let is_code = language.is_code(path);
        let file = store.read(path, language, is_embedded && !is_code);
        if is_code || is_embedded {
            return file.map(Some);
        }
        // A compiled program called `queue` is not what `#include <queue>` means.
        Ok(file.ok().filter(|file| !file.text.contains('\0')))
    }

    /// Takes the files that define the functions and types that `from` uses and lacks.
    fn link(&mut self, from: &ScannedFile) {
        let folder = self.folder;
        if !folder.language.syntax().has(Trait::LinkedFiles) {
            return;
        }
        let definitions = folder.definitions.get_or_init(|| {
            let mut definitions = HashMap::<_, Vec<_>>::new();
            for file in folder.sources.iter().filter(|file| !self.clashes(file)) {
                // Of another program, only what stands outside its classes can be used unnamed.
                let names = match file.entry() {
                    Certainty::Certain if folder.language.sources.class_files => continue,
                    Certainty::Certain => &file.symbols().outermost,
                    _ => &file.symbols().defined,
                };
                for name in names {
                    definitions
                        .entry(name.clone())
                        .or_default()
                        .push(file.clone());
                }
            }
            definitions
        });
        if definitions.is_empty() {
            return;
        }
        for files in from
            .symbols()
            .undefined
            .iter()
            .flat_map(|name| definitions.get(name))
        {
            let mut chosen = Vec::from_iter(files.iter().filter(|file| self.is_own(file)));
            if chosen.is_empty() && !folder.language.has_one_main() {
                let rivals = files.iter().filter(|file| self.is_rival(file));
                chosen.extend(rivals.min_by_key(|file| distance(&from.path, &file.path)));
            }
            for file in chosen {
                self.take(file, Certainty::Possible).is_linked = true;
            }
        }
    }
}

/// `util.h` brings `util.c`, to be compiled beside the program.
fn bodies_of(header: &Path, language: &Language) -> Vec<PathBuf> {
    let extensions = language.sources.extensions.iter();
    let extensions = extensions.filter(|_| language.is_companion(header));
    extensions.map(|one| header.with_extension(one)).collect()
}

/// How many folders lie on the way from one file to another.
fn distance(from: &Path, to: &Path) -> usize {
    let (from, to) = (folder_of(from), folder_of(to));
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    from.iter().count() + to.iter().count() - 2 * shared
}
