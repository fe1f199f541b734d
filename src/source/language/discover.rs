//! Finding a language's toolchain on this machine.

use std::path::{Path, PathBuf};

use super::locate::Location;
use super::row::Language;
use super::search_path::on_path;
use super::toolchain::Toolchain;
use super::{ask, reads, shim, standard};
use crate::base::cache::Cache;
use crate::base::files::folder_of;
use crate::base::{Result, Text, say, shown};

pub fn find_toolchain(
    language: &Language,
    runtime: Option<&Toolchain>,
    cache: &Cache,
) -> Result<Toolchain> {
    let names = language.tools.programs.iter();
    let location = names
        .filter_map(|name| on_path(name.as_ref()))
        .find_map(|found| Location::of(&found, language, cache))
        .ok_or_else(|| not_installed(language))?;
    let mut toolchain = toolchain_at(location, language)?;
    if let Some(runtime) = runtime {
        toolchain.runtime.clone_from(&runtime.bin);
        toolchain.reads.extend_from_slice(&runtime.reads);
    }
    toolchain.reads.sort();
    toolchain.reads.dedup();
    toolchain.standard = standard::newest(language, &toolchain, cache);
    toolchain.unknown_flags = standard::unknown_flags(language, &toolchain, cache);
    Ok(language.toolchain.get_or_init(|| toolchain).clone())
}

fn toolchain_at(location: Location, language: &Language) -> Result<Toolchain> {
    let real_files = location.programs().map(real_file);
    let real_files = real_files.collect::<Result<Vec<_>>>()?;
    let bin = folder_of(&real_file(location.innermost_namesake())?).to_owned();
    let prefixes = prefixes(&location, &bin, &real_files);
    Ok(Toolchain {
        identity: identity(&location.tool, &real_files, language),
        reads: readable(&location, &prefixes, &real_files, language),
        prefix: prefixes[0].clone(),
        tool: location.tool,
        variables: location.variables,
        bin,
        ..Toolchain::default()
    })
}

fn not_installed(language: &Language) -> Text {
    let program = &language.tools.programs[0];
    let package = language.tools.install.as_ref().unwrap_or(program);
    say::no_compiler(&language.title, program, package)
}

fn real_file(program: &Path) -> Result<PathBuf> {
    let real = program.canonicalize();
    real.map_err(|_| say::tool_vanished(shown(program)))
}

/// The folders that the toolchain is installed in. The first is its `{prefix}`.
fn prefixes(location: &Location, bin: &Path, real_files: &[PathBuf]) -> Vec<PathBuf> {
    let mut prefixes = location.prefixes.clone();
    prefixes.push(folder_of(bin).to_owned());
    let real_files = real_files.iter().map(PathBuf::as_path);
    for program in location.programs().chain(real_files) {
        let prefix = folder_of(folder_of(program)).to_owned();
        if !prefixes.contains(&prefix) {
            prefixes.push(prefix);
        }
    }
    prefixes
}

fn readable(
    location: &Location,
    prefixes: &[PathBuf],
    real_files: &[PathBuf],
    language: &Language,
) -> Vec<PathBuf> {
    let patterns = &language.tools.reads;
    let mut paths = reads::system();
    paths.extend_from_slice(real_files);
    paths.extend(location.reads.iter().filter(|path| path.exists()).cloned());
    paths.extend(reads::fixed(patterns));
    for prefix in prefixes {
        paths.extend(reads::of_prefix(prefix, patterns));
    }
    paths
}

fn identity(tool: &Path, real_files: &[PathBuf], language: &Language) -> String {
    let mut identity: String = real_files.iter().map(|file| ask::stamp(file)).collect();
    // A wrapper script stays the same when the compiler behind it changes.
    let version = &language.tools.version;
    if !version.is_empty() && shim::is_script(tool) {
        identity += &ask::output(ask::command(tool).args(version)).unwrap_or_default();
    }
    identity
}
