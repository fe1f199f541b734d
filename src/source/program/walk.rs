//! From a main file to the files that go with it.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::scanned::{Certainty, Import, ScannedFile};
use super::{Folder, Member, ProgramFiles};
use crate::base::files::{folder_of, name_of};
use crate::base::{Result, say};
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
        // A file's position may become its name, which goes into digests that users store.
        self.program.members[1..].sort_by_cached_key(|member| {
            let path = &member.file.path;
            let is_named = member.usage.min(member.named) > Certainty::No;
            (
                member.usage != Certainty::Certain && !is_named,
                distance(&main, path),
                !self.folder.language.is_source(path),
                path.clone(),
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

    /// Whether a compiled file with a `main` is somebody's solution: it lies outside the program's
    /// own folder, or its `main` cannot be linked with another.
    fn clashes(&self, file: &ScannedFile) -> bool {
        let language = self.folder.language;
        let is_outside = || file.path != self.main() && self.folder.find(&file.path).is_none();
        !language.sources.script
            && !language.is_companion(&file.path)
            && (language.has_one_main() || is_outside())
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
            if let Some(file) = self.nearest(name.as_ref(), from) {
                self.take_named(file, from, import, usage.min(Certainty::Possible))?;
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
        // `util.h` brings `util.c`, to be compiled beside the program.
        let extensions = language.sources.extensions.iter();
        for extension in extensions.filter(|_| language.is_companion(&file.path)) {
            let path = file.path.with_extension(extension);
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
        if let Some(known) = taken.or_else(|| self.folder.find(path)) {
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

    /// Takes the files that define what `from` uses and lacks, where its imports need not tell.
    fn link(&mut self, from: &ScannedFile) {
        let folder = self.folder;
        let is_linked = folder.language.syntax().has(Trait::LinkedFiles);
        if !is_linked && folder.language.sources.imports.get().is_some() {
            return;
        }
        let definitions = folder.definitions.get_or_init(|| {
            let mut definitions = HashMap::<_, Vec<_>>::new();
            for file in folder.sources.iter().filter(|file| !self.clashes(file)) {
                // Of another program, only what stands outside its classes can be used unnamed.
                let names = match file.entry() {
                    Certainty::Certain if folder.language.sources.class_files => continue,
                    Certainty::Certain if is_linked => &file.symbols().outermost,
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
        let symbols = from.symbols();
        for name in &symbols.undefined {
            // A variable `soma` does not make a module of a program that has a function `soma`.
            let may_be_variable = symbols.uncalled.contains(name);
            let files = definitions.get(name).into_iter().flatten();
            let files = files.filter(|file| !may_be_variable || file.entry() == Certainty::No);
            let mut chosen = Vec::from_iter(files.clone().filter(|file| self.is_own(file)));
            if chosen.is_empty() && is_linked && !folder.language.has_one_main() {
                let rivals = files.filter(|file| self.is_rival(file));
                chosen.extend(rivals.min_by_key(|file| distance(&from.path, &file.path)));
            }
            for file in chosen {
                self.take(file, Certainty::Possible).is_linked = true;
            }
        }
    }
}

/// How many folders lie on the way from one file to another.
fn distance(from: &Path, to: &Path) -> usize {
    let (from, to) = (folder_of(from), folder_of(to));
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    from.iter().count() + to.iter().count() - 2 * shared
}
