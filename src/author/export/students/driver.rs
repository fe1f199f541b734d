//! The files of a driver that a solution needs in order to build and run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::files::{extension_of, name_of, stem_of};
use crate::base::model::{Body, Include, Package, Source};
use crate::base::{Result, say, shown, some_names};
use crate::build::{Purpose, driver};
use crate::judge::Judge;
use crate::source::file::SourceFile;
use crate::source::language::Language;
use crate::source::lexer::{self, Token};
use crate::source::program::{Certainty, Folder, ScannedFile, Store, is_called_main};

/// The program for each language, the code that it leads to, and the data that this code names.
pub fn needed_files(package: &Package, module: &str, judge: &Judge) -> Result<BTreeSet<PathBuf>> {
    let (extras, languages) = (&package.extras, judge.languages());
    let mut needed = BTreeSet::new();
    for language in languages.all() {
        let is_allowed = extras.languages.iter().any(|name| {
            languages
                .named(name)
                .is_ok_and(|allowed| language.is_a(&allowed.name))
        });
        let include = driver::include_for(extras, language, languages);
        if let Some(include) = include.filter(|_| is_allowed || extras.languages.is_empty()) {
            let driver = Driver {
                package,
                judge,
                language,
                include,
                module,
            };
            needed.extend(driver.needed_files()?);
        }
    }
    Ok(needed)
}

struct Driver<'a> {
    package: &'a Package,
    judge: &'a Judge<'a>,
    language: &'a Arc<Language>,
    include: &'a Include,
    module: &'a str,
}

impl Driver<'_> {
    fn needed_files(&self) -> Result<Vec<PathBuf>> {
        let (folder, language) = (&self.include.folder, self.language);
        let given = driver::files_of(
            self.include,
            &self.package.extras,
            language,
            self.judge.languages(),
        )?;
        let (mut code, mut data): (Vec<_>, Vec<_>) = given
            .keys()
            .map(|name| folder.join(name))
            .partition(|path| language.is_code(path));
        // A module that is kept there for the driver to compile against may be a whole solution.
        let is_module = |path: &mut PathBuf| {
            language.is_source(path) && stem_of(path).eq_ignore_ascii_case(self.module)
        };
        let stubs = Vec::from_iter(code.extract_if(.., is_module));
        let store = Listed(&code);
        let files = Folder::read(language, &code, &store)?;
        let Some(program) = driver::program_among(files.sources()) else {
            return Ok(Vec::new());
        };
        if !is_called_main(&program.path) && program.entry() == Certainty::No {
            return Ok(Vec::new());
        }
        let mut members = files.used_by(program)?.members;
        // A file that nothing names is only linked, and is a solution if it defines what one does.
        let solutions = self.solutions(&stubs);
        members.retain(|member| {
            let is_like = |solution: &Arc<ScannedFile>| member.file.defines_any_of(solution);
            member.usage == Certainty::Certain || !solutions.iter().any(is_like)
        });
        let linked = members
            .iter()
            .filter(|member| member.usage < Certainty::Certain);
        let linked = linked.filter(|member| language.is_source(&member.file.path));
        let linked = Vec::from_iter(linked.map(|member| member.file.path.clone()));
        let mut needed = Vec::from_iter(members.iter().map(|member| member.file.path.clone()));
        if solutions.is_empty() && !linked.is_empty() && self.builds_with_no_solution() {
            if linked.len() > 1 {
                let names = Vec::from_iter(linked.iter().map(|path| shown(path)));
                return Err(say::kit_driver_holds_solution(some_names(&names, 5)));
            }
            needed.retain(|path| !linked.contains(path));
        }
        // A helper may be there for solutions to use, and not for the program.
        for solution in &solutions {
            for member in files.used_by(solution)?.members.into_iter().skip(1) {
                if !solutions
                    .iter()
                    .any(|known| member.file.defines_any_of(known))
                {
                    needed.push(member.file.path.clone());
                    members.push(member);
                }
            }
        }
        let mut strings = Vec::new();
        for member in members
            .iter()
            .filter(|member| needed.contains(&member.file.path))
        {
            let tokens = lexer::tokens(&member.file.text, language.syntax()).into_iter();
            strings.extend(tokens.filter_map(|token| match token {
                Token::Literal(text) | Token::Include(text) => Some(text),
                _ => None,
            }));
        }
        // A name may be put together as the program runs, so a folder's name stands for its files.
        data.retain(|path| {
            let inner = path.strip_prefix(folder).unwrap_or(path);
            let mut parts = strings.iter().flat_map(|text| text.split('/'));
            language.sources.manifests.contains(&name_of(path))
                || parts.any(|part| inner.iter().any(|own| own == part))
        });
        // A solution may include the module's header, even if the program does not.
        code.retain(|path| stem_of(path).eq_ignore_ascii_case(self.module));
        Ok([needed, data, code].concat())
    }

    /// The sources in this language that are known to be solutions, as if in the module's place.
    fn solutions(&self, stubs: &[PathBuf]) -> Vec<Arc<ScannedFile>> {
        let examples = self.package.examples.iter().map(|example| &example.source);
        let examples = examples
            .chain(&self.package.tools.reference)
            .filter_map(Source::path);
        let paths = examples.chain(stubs.iter().map(PathBuf::as_path));
        let files = paths
            .filter(|path| self.language.is_source(path))
            .flat_map(SourceFile::read);
        files
            .map(|mut file| {
                let name = Path::new(self.module).with_extension(extension_of(&file.path));
                file.path = self.include.folder.join(name);
                ScannedFile::new(file, self.language)
            })
            .collect()
    }

    fn builds_with_no_solution(&self) -> bool {
        let Some(text) = &self.language.sources.trivial else {
            return false;
        };
        let mut source = Source::new("trivial", Body::Text(text.clone().into_bytes()));
        source.language = Some(self.language.name.clone());
        let toolbox = self.judge.toolbox(self.package);
        !self.language.sources.script && toolbox.build(&source, Purpose::Reference).is_ok()
    }
}

/// Some files on disk, and no others.
struct Listed<'a>(&'a [PathBuf]);

impl Store for Listed<'_> {
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        let real = path.canonicalize().ok()?;
        let mut paths = self.0.iter();
        paths
            .find(|own| own.canonicalize().is_ok_and(|own| own == real))
            .cloned()
    }

    fn read(&self, path: &Path, language: &Arc<Language>, _: bool) -> Result<Arc<ScannedFile>> {
        Ok(ScannedFile::new(SourceFile::read(path)?, language))
    }
}
