//! Building a solution together with the program and the files that its package gives it.

mod headings;
mod module;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::headings::other_heading;
pub use self::module::is_node_loader;
use super::source_info::{DriverInfo, FileName};
use super::stage::Staged;
use crate::base::files::name_of;
use crate::base::fileset::{self, Files, Links};
use crate::base::model::{Extras, Grader, Include};
use crate::base::{Result, say};
use crate::source::file::SourceFile;
use crate::source::language::{Language, Languages};
use crate::source::program::{ScannedFile, is_called_main};

/// What a package has for solutions in a language, if anything.
pub fn include_for<'a>(
    extras: &'a Extras,
    language: &Language,
    languages: &Languages,
) -> Option<&'a Include> {
    let is_kin = |name: &str| {
        languages
            .named(name)
            .is_ok_and(|named| language.is_a(&named.name))
    };
    let find = |fits: &dyn Fn(&str) -> bool| {
        extras
            .includes
            .iter()
            .find(|include| fits(&include.language))
    };
    find(&|name| name == language.name)
        .or_else(|| find(&is_kin))
        .or_else(|| find(&str::is_empty))
}

/// The files of an include that are for solutions in a language.
pub fn files_of(
    include: &Include,
    extras: &Extras,
    language: &Language,
    languages: &Languages,
) -> Result<Files> {
    let folder = &include.folder;
    let mut paths = match &include.files {
        Some(names) => names.iter().map(|name| folder.join(name)).collect(),
        None => fileset::paths_below(folder, Links::Followed),
    };
    // One folder may hold the drivers of all languages side by side.
    if include.language.is_empty() && extras.module.is_some() {
        let is_for_another = |path: &PathBuf| {
            let in_its_folder = extras.includes.iter().any(|other| {
                languages.named(&other.language).is_ok() && path.starts_with(&other.folder)
            });
            in_its_folder || (languages.by_extension(path).is_some() && !language.is_source(path))
        };
        paths.retain(|path| !is_for_another(path));
    }
    fileset::open(folder, paths)
}

/// Adds a package's files to a solution. With a `module`, the solution's main file becomes that
/// module, and one of the package's files must be the program.
pub fn add(
    staged: &mut Staged,
    given: Files,
    module: Option<&str>,
    grader: Option<&Grader>,
) -> Result<()> {
    let language = staged.language.clone();
    let mut sources = Vec::new();
    for (path, blob) in given.iter().filter(|(path, _)| language.is_source(path)) {
        sources.push(ScannedFile::new(
            SourceFile::new(path, &blob.to_vec()?),
            &language,
        ));
    }
    let program = match (module, grader) {
        (Some(_), _) => program_among(&sources),
        (None, Some(grader)) => sources.iter().find(|file| file.path == grader.program),
        (None, None) => sources.iter().find(|file| is_called_main(&file.path)),
    };
    if let (Some(grader), Some(program)) = (grader, program) {
        module::name_for_grader(staged, &grader.solution_name, &program.text);
    }
    if let Some(name) = module {
        let Some(program) = program else {
            staged.refusal = Some(say::no_driver(&language.title));
            return Ok(());
        };
        module::make(staged, name, &program.text)?;
    }
    for file in &sources {
        add_source(staged, file, module);
    }
    if let Some(driver) = &mut staged.info.driver {
        for (_, header) in given.iter().filter(|(path, _)| language.is_companion(path)) {
            driver.text += &String::from_utf8_lossy(&header.to_vec()?);
            driver.text.push('\n');
        }
    }
    let mut others = given.clone();
    others.retain(|path, _| !language.is_source(path));
    staged.add_beside_main(others);
    if let Some(program) = program {
        start_from(staged, program);
        module::start_from_loader(staged);
    }
    // The driver's code stays out of the working folder, but Kattis puts all included files there.
    staged.data = given;
    if module.is_some() || grader.is_some() {
        staged.data.retain(|path, _| !language.is_code(path));
    }
    Ok(())
}

pub fn program_among(sources: &[Arc<ScannedFile>]) -> Option<&Arc<ScannedFile>> {
    let last_first = sources.iter().rev();
    last_first.max_by_key(|file| (is_called_main(&file.path), file.entry()))
}

/// A package's file takes the place of the solution's own of that name.
fn add_source(staged: &mut Staged, file: &SourceFile, module: Option<&str>) {
    let name = file.path.display().to_string();
    // A stub of the module, kept there for the driver to compile against, gives way to the solution.
    if module.is_some()
        && staged
            .info
            .driver
            .as_ref()
            .is_some_and(|driver| driver.module_file == name)
    {
        return;
    }
    staged.optional.retain(|source| source.name != name);
    if !staged.sources.contains(&name) {
        staged.sources.push(name);
    }
    if module.is_some() {
        let compiled = name_of(&file.path);
        let original = Path::new("driver").join(&file.path).display().to_string();
        // This comes first, since the solution's own file may be given the same name back.
        staged.info.names.insert(0, FileName { compiled, original });
    }
    let bytes = file.bytes_for(&staged.language).to_vec();
    staged.add_beside_main(Files::from([(file.path.clone(), bytes.into())]));
}

fn start_from(staged: &mut Staged, program: &SourceFile) {
    let name = program.path.display().to_string();
    // A script's syntax check is still of the solution.
    if !staged.language.sources.script {
        staged.main.clone_from(&name);
    }
    staged.entry = Some((name, program.text.clone()));
    if let Some(DriverInfo { text, .. }) = &mut staged.info.driver {
        text.push_str(&program.text);
    }
}
