//! Choosing the files of a program, so that they can be copied away from the answers beside them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use educe::Educe;

use super::flags::CompilerFlags;
use super::recipe::{Flavour, Purpose, Recipe};
use super::stage::Staged;
use super::{data, driver, make, scripts};
use crate::base::files::{extension_of, folder_of, name_of, stem_of};
use crate::base::fileset::{self, Links};
use crate::base::model::{Body, Project, Scripted, Size, Source};
use crate::base::{At, ErrorKind, Result, Text, decode, say};
use crate::source::file::{SOURCE_LIMIT, SourceFile, is_binary_executable};
use crate::source::language::{Language, Languages, search_path};
use crate::source::notebook::{Notebook, is_notebook};
use crate::source::program::{
    Disk, Folder, GENERATED_FOLDERS, ProgramFiles, ScannedFile, case_files,
};

const EXECUTABLE_LIMIT: Size = Size::mib(256);

/// A folder with more programs than this is refused without trying to compile them.
const MOST_CANDIDATES: usize = 4;

/// The programs that a source may stand for.
#[derive(Educe)]
#[educe(Hash)]
pub struct Selection {
    /// There is at least one. The first that compiles is the program.
    pub candidates: Vec<Staged>,
    /// If set, the candidates are in no order, and this is the error unless just one compiles.
    #[educe(Hash(ignore))]
    pub ambiguity: Option<Text>,
}

impl From<Staged> for Selection {
    fn from(staged: Staged) -> Self {
        Self {
            candidates: vec![staged],
            ambiguity: None,
        }
    }
}

pub struct Selector<'a> {
    pub languages: &'a Languages,
    pub source: &'a Source,
    pub recipe: Recipe<'a>,
    /// Where else the source's headers and modules may lie.
    pub allowed: &'a [PathBuf],
}

impl Selector<'_> {
    pub fn select(&self) -> Result<Selection> {
        let mut selection = match &self.source.body {
            Body::Path(path) if path.is_dir() => self.folder(&path.canonicalize().at(path)?)?,
            Body::Path(path) => self.file(path)?.into(),
            Body::Project(project) => self.project(project)?,
            Body::Text(bytes) => self.text(bytes)?.into(),
            Body::Scripted(scripted) => self.scripted(scripted)?.into(),
            _ => return Err(say::not_a_file()),
        };
        if let Some(rewrite) = self.source.rewrite.as_deref() {
            let candidates = selection.candidates.into_iter();
            let mut own = candidates.filter(|staged| staged.info.text == rewrite.old);
            let mut staged = own.next().ok_or_else(say::not_a_file)?;
            staged.rewrite_main(&rewrite.new);
            staged.suits_preferences = !rewrite.was_plain;
            selection = staged.into();
        }
        for staged in &mut selection.candidates {
            if staged.label.is_empty() {
                staged.label.clone_from(&self.source.label);
            }
            // A package's own programs are built as they are, but for what juiz only guessed.
            if self.recipe.purpose.is_of_package() {
                staged.optional.retain(|source| source.is_guessed);
            }
            staged.add_extras(self.recipe, self.languages)?;
            if self.recipe.flavour == Flavour::Debug && staged.info.language.is_some() {
                staged.language = Arc::new(staged.language.for_debugging());
                staged.info.language = Some(staged.language.clone());
            }
        }
        Ok(selection)
    }

    fn stated_language(&self) -> Result<Option<&Arc<Language>>> {
        let name = self.source.language.as_deref();
        let language = name.map(|name| self.languages.named(name)).transpose();
        language.map_err(|why| why.of_kind(ErrorKind::LanguageMissing))
    }

    fn unknown_language(&self) -> Text {
        let label = &self.source.label;
        // `--lang` speaks only for the user's solution.
        let why = match self.recipe.purpose {
            Purpose::Solution => say::which_language(label, self.languages.names()),
            Purpose::Example | Purpose::Reference | Purpose::Tool => say::foreign_language(label),
        };
        why.of_kind(ErrorKind::LanguageMissing)
    }

    fn text(&self, bytes: &[u8]) -> Result<Staged> {
        let name = Path::new(&self.source.label);
        let file = SourceFile::new(name_of(name).as_ref(), bytes);
        if file.text.trim().is_empty() {
            return Err(say::empty_source());
        }
        let language = (self.stated_language()?)
            .or_else(|| self.languages.of_file(name, &file.text))
            .or_else(|| self.languages.of_text(&file.text))
            .ok_or_else(|| self.unknown_language())?;
        let program = ProgramFiles::alone(ScannedFile::new(file, language));
        Ok(self.stage(language, &program))
    }

    fn stage(&self, language: &Arc<Language>, program: &ProgramFiles) -> Staged {
        Staged::new(language, program, !self.recipe.extras.includes.is_empty())
    }

    fn file(&self, path: &Path) -> Result<Staged> {
        let stated = self.stated_language()?;
        let limit = match stated.or(self.languages.by_extension(path)) {
            Some(_) => SOURCE_LIMIT,
            None => EXECUTABLE_LIMIT,
        };
        let bytes = decode::read_file(path, limit)?;
        if is_notebook(path) {
            let code = Notebook::parse(&bytes).at(path)?.whole();
            let python = self.languages.named("python")?;
            let file = SourceFile::new(name_of(path).as_ref(), code.as_bytes());
            return Ok(self.stage(python, &ProgramFiles::alone(ScannedFile::new(file, python))));
        }
        if is_binary_executable(&bytes) {
            return Ok(Staged::executable(&name_of(path), bytes));
        }
        let real = folder_of(path).canonicalize().at(path)?.join(name_of(path));
        let file = SourceFile::new(&real, &bytes);
        let Some(language) = stated.or_else(|| self.language_of(&file)) else {
            let may_run = self.recipe.purpose == Purpose::Tool || search_path::is_executable(path);
            if may_run && file.text.starts_with("#!") {
                return Ok(Staged::executable(&name_of(path), decode::clean(&bytes)));
            }
            return Err(self.unknown_language());
        };
        let disk = self.disk(language, folder_of(&real), &[]);
        let main = ScannedFile::new(file, language);
        Ok(self.stage(
            language,
            &Folder::read(language, &[], &disk)?.used_by(&main)?,
        ))
    }

    fn language_of(&self, file: &SourceFile) -> Option<&Arc<Language>> {
        let by_name = self.languages.of_file(&file.path, &file.text);
        if by_name.is_none() && ["", "txt"].contains(&extension_of(&file.path).as_str()) {
            return self.languages.of_text(&file.text);
        }
        by_name
    }

    /// What a source in `folder` may take in. It may take any file from its `own` folders.
    fn disk(&self, language: &Language, folder: &Path, own: &[&Path]) -> Disk<'_> {
        let root = self
            .source
            .root
            .as_ref()
            .and_then(|root| root.canonicalize().ok());
        let mut code = vec![folder.to_owned()];
        code.extend(root.clone());
        code.extend(CompilerFlags::new(language, self.recipe.flags).reads);
        Disk {
            code,
            own: own.iter().map(Into::into).collect(),
            allowed: self.allowed.to_vec(),
            cases: self.recipe.cases,
            package: root.filter(|_| self.recipe.purpose.is_of_package()),
        }
    }

    fn links(&self) -> Links {
        match self.recipe.purpose {
            Purpose::Solution => Links::Skipped,
            Purpose::Example | Purpose::Reference | Purpose::Tool => Links::Followed,
        }
    }

    fn paths_in(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = fileset::paths_below(folder, self.links());
        // Further down, a package's own program may have put such a folder there on purpose.
        let is_of_package = self.recipe.purpose.is_of_package();
        let depth = if is_of_package { 1 } else { usize::MAX };
        paths.retain(|path| {
            let mut names = path.iter().skip(folder.iter().count()).take(depth);
            !names.any(|name| GENERATED_FOLDERS.iter().any(|generated| name == *generated))
        });
        paths
    }

    fn scripted(&self, scripted: &Scripted) -> Result<Staged> {
        let folder = &scripted.folder;
        let mut paths = match &scripted.files {
            Some(names) => names.iter().map(|name| folder.join(name)).collect(),
            None => fileset::paths_below(folder, self.links()),
        };
        data::leave_out_secrets(folder, &mut paths, self.recipe);
        scripts::stage(fileset::open(folder, paths)?, scripted)
    }

    fn folder(&self, folder: &Path) -> Result<Selection> {
        let paths = self.paths_in(folder);
        let language = self.language_among(&paths);
        // A student's `run` is mostly a shortcut that compiles too, so a language comes first there.
        let prefers_scripts = match self.recipe.purpose {
            Purpose::Example | Purpose::Reference => true,
            Purpose::Solution => language.is_err(),
            Purpose::Tool => false,
        };
        if prefers_scripts
            && self.source.language.is_none()
            && let Body::Scripted(scripted) = self.source.clone().with_its_scripts().body
        {
            return Ok(self.scripted(&scripted)?.into());
        }
        let language = language?;
        let disk = self.disk(language, folder, &[folder]);
        let files = Folder::read(language, &paths, &disk)?;
        let mut mains = Vec::from_iter(files.sources());
        mains.retain(|file| self.is_stated_entry(&file.path));
        if mains.is_empty() {
            mains.extend(self.module_among(language, &files)?);
        }
        if mains.is_empty() {
            mains = files.starts();
        }
        let Some(first) = mains.first() else {
            return Err(say::no_sources(&self.source.label, &language.title));
        };
        let data_for =
            |main: &SourceFile| data::of_folder(folder, &paths, &main.path, language, self.recipe);
        if let Some(mut staged) = self.stage_for_make(language, first, &paths)? {
            staged.data = data_for(first)?;
            return Ok(staged.into());
        }
        let names: Vec<_> = mains.iter().map(|main| name_of(&main.path)).collect();
        let ambiguity =
            (mains.len() > 1).then(|| say::several_programs(&self.source.label, names.join(", ")));
        if let Some(why) = ambiguity.clone()
            && mains.len() > MOST_CANDIDATES
        {
            return Err(why);
        }
        let mut candidates = Vec::new();
        for main in mains {
            let mut staged = self.stage_among(language, &files, main)?;
            staged.data = data_for(main)?;
            if self.recipe.purpose == Purpose::Tool {
                let data = paths.iter().filter(|path| !language.is_code(path));
                staged.add_beside_main(fileset::open(folder, data.cloned())?);
            }
            candidates.push(staged);
        }
        Ok(Selection {
            candidates,
            ambiguity,
        })
    }

    /// A folder whose main file is known, and so gives the language.
    fn project(&self, Project { folder, mains }: &Project) -> Result<Selection> {
        let paths = self.paths_in(folder);
        let mut candidates = Vec::new();
        for (label, path) in mains.iter().take(MOST_CANDIDATES) {
            let main = SourceFile::read(path)?;
            let language = self
                .language_of(&main)
                .ok_or_else(|| self.unknown_language())?;
            let main = ScannedFile::new(main, language);
            let disk = self.disk(language, folder, &[folder]);
            let files = Folder::read(language, &paths, &disk)?;
            let module = self.module_among(language, &files)?;
            let staged = match self.stage_for_make(language, &main, &paths)? {
                Some(staged) => staged,
                None => self.stage_among(language, &files, module.unwrap_or(&main))?,
            };
            candidates.push(Staged {
                label: label.clone(),
                data: data::of_folder(folder, &paths, path, language, self.recipe)?,
                ..staged
            });
        }
        Ok(Selection {
            candidates,
            ambiguity: None,
        })
    }

    /// Stages a solution in C or C++ that has a Makefile, unless the package drives it.
    fn stage_for_make(
        &self,
        language: &Arc<Language>,
        main: &SourceFile,
        paths: &[PathBuf],
    ) -> Result<Option<Staged>> {
        let is_its_own_program =
            self.recipe.purpose != Purpose::Tool && self.recipe.extras.includes.is_empty();
        match make::makefile_above(&main.path, paths) {
            Some(makefile) if language.has_headers() && is_its_own_program => {
                let (mut own, cases) = (paths.to_vec(), case_files(self.recipe.cases));
                own.retain(|path| !cases.contains(path));
                make::stage(language, makefile, &own, main).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// With a driver, the solution is the file that is named after the module. Scripts are not
    /// linked, so among those it is else the only one that defines what the driver calls.
    fn module_among<'f>(
        &self,
        language: &Language,
        files: &'f Folder,
    ) -> Result<Option<&'f Arc<ScannedFile>>> {
        let extras = self.recipe.extras;
        let include = driver::include_for(extras, language, self.languages);
        let (Some(module), Some(include)) = (
            &extras.module,
            include.filter(|_| self.recipe.purpose != Purpose::Tool),
        ) else {
            return Ok(None);
        };
        let named = files
            .sources()
            .iter()
            .find(|file| stem_of(&file.path).eq_ignore_ascii_case(module));
        if named.is_some() || !language.sources.script {
            return Ok(named);
        }
        let mut calls = String::new();
        for (path, blob) in driver::files_of(include, extras, language, self.languages)? {
            if language.is_source(&path) {
                calls += &(decode::text(&blob.to_vec()?) + "\n");
            }
        }
        let mut serving = files.sources().iter().filter(|file| file.serves(&calls));
        Ok(serving.next().filter(|_| serving.next().is_none()))
    }

    fn stage_among(
        &self,
        language: &Arc<Language>,
        files: &Folder,
        main: &Arc<ScannedFile>,
    ) -> Result<Staged> {
        // The `#!` line of the main file may ask for another interpreter than its extension does.
        let own = self.languages.of_file(&main.path, &main.text);
        let language = own
            .filter(|_| self.source.language.is_none())
            .unwrap_or(language);
        Ok(self.stage(language, &files.built_with(main)?))
    }

    fn language_among(&self, paths: &[PathBuf]) -> Result<&Arc<Language>> {
        if let Some(stated) = self.stated_language()? {
            return Ok(stated);
        }
        let mut present: Vec<_> = paths
            .iter()
            .filter_map(|path| self.languages.by_extension(path))
            .collect();
        present.sort_by_key(|language| &language.name);
        present.dedup_by_key(|language| &language.name);
        // A script that builds or tests the program is not the program.
        if present.len() > 1 {
            present.retain(|language| language.name != "shell");
        }
        match present[..] {
            [language] => Ok(language),
            [] => Err(self.unknown_language()),
            _ => {
                let names: Vec<_> = present.iter().map(|language| &*language.name).collect();
                Err(say::several_languages(&self.source.label, names.join(", ")))
            }
        }
    }

    /// A package states an entry as a file's path, or as a class with its package.
    fn is_stated_entry(&self, path: &Path) -> bool {
        self.source.entry.as_deref().is_some_and(|entry| {
            path.ends_with(entry) || entry.rsplit('.').next() == Some(&stem_of(path))
        })
    }
}
