//! A language's compiler or interpreter on this machine, and what it needs in order to run.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::locate::Location;
use super::row::Language;
use super::{ask, memory, reads, shim, standard};
use crate::support::cache::Cache;
use crate::support::files::folder_of;
use crate::words::{Result, Text, say, shown};

#[derive(Clone, Debug, Default)]
pub struct Toolchain {
    pub tool: PathBuf,
    /// The folder of the tool's real file.
    pub bin: PathBuf,
    pub prefix: PathBuf,
    /// The `bin` of the language that it runs on.
    pub runtime: PathBuf,
    pub reads: Vec<PathBuf>,
    /// Changes when the tool does.
    pub identity: String,
    /// The flag for the newest of the row's `standards` that the tool has.
    pub(super) standard: String,
    /// The `NAME=value` pairs that this installation needs.
    pub(super) variables: Vec<String>,
}

impl Toolchain {
    /// For a program that needs no tool.
    pub fn system() -> Self {
        Self {
            reads: reads::system(),
            ..Self::default()
        }
    }

    pub fn find(language: &Language, runtime: Option<&Self>, cache: &Cache) -> Result<Self> {
        let names = language.tools.programs.iter();
        let location = names
            .filter_map(|name| on_path(name.as_ref()))
            .find_map(|found| Location::of(&found, language, cache))
            .ok_or_else(|| not_installed(language))?;
        let mut toolchain = Self::at(location, language)?;
        if let Some(runtime) = runtime {
            toolchain.runtime.clone_from(&runtime.bin);
            toolchain.reads.extend_from_slice(&runtime.reads);
        }
        toolchain.reads.sort();
        toolchain.reads.dedup();
        toolchain.standard = standard::newest(language, &toolchain, cache);
        Ok(language.toolchain.get_or_init(|| toolchain).clone())
    }

    fn at(location: Location, language: &Language) -> Result<Self> {
        let real_files = location.programs().map(real_file);
        let real_files = real_files.collect::<Result<Vec<_>>>()?;
        let bin = folder_of(&real_file(location.innermost_namesake())?).to_owned();
        let prefixes = prefixes(&location, &bin, &real_files);
        Ok(Self {
            identity: identity(&location.tool, &real_files, language),
            reads: readable(&location, &prefixes, &real_files, language),
            prefix: prefixes[0].clone(),
            tool: location.tool,
            variables: location.variables,
            bin,
            ..Self::default()
        })
    }

    /// Fills in the placeholders that stand for the toolchain's paths and its standard.
    pub fn fill(&self, word: &str) -> String {
        word.replace("{tool}", &self.tool.to_string_lossy())
            .replace("{bin}", &self.bin.to_string_lossy())
            .replace("{prefix}", &self.prefix.to_string_lossy())
            .replace("{runtime}", &self.runtime.to_string_lossy())
            .replace("{standard}", &self.standard)
    }

    /// The little that a program or its compiler is told of its surroundings. The pairs that
    /// depend on the memory limit are left out: a program gets them when it is run.
    pub fn environment(&self, language: &Language) -> Vec<OsString> {
        let mut path = OsString::from("PATH=");
        path.push(self.path_variable());
        let mut environment = vec![path, "LANG=C.UTF-8".into(), "TERM=xterm".into()];
        let own = language.tools.environment.iter();
        let own = own.filter(|pair| !memory::has_placeholder(pair));
        environment.extend(own.map(|pair| self.fill(pair).into()));
        // A value that the row sets wins over the installation's.
        for pair in &self.variables {
            let name = pair.split_inclusive('=').next().unwrap_or(pair);
            let mut rows = language.tools.environment.iter();
            if !rows.any(|own| own.starts_with(name)) {
                environment.push(pair.into());
            }
        }
        environment
    }

    /// A `PATH` that leads to the tool and to the system's programs.
    fn path_variable(&self) -> OsString {
        let own = [&self.bin, &self.runtime]
            .into_iter()
            .filter(|folder| folder.is_absolute())
            .map(PathBuf::as_path);
        let system = ["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new);
        std::env::join_paths(own.chain(system)).unwrap_or_else(|_| "/usr/bin:/bin".into())
    }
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

/// The executable that a shell would run for `name`.
pub fn on_path(name: &OsStr) -> Option<PathBuf> {
    all_on_path(name).next()
}

/// ccache, which needs its own folders, is passed over.
pub(super) fn all_on_path(name: &OsStr) -> impl Iterator<Item = PathBuf> {
    let folders = if name.as_encoded_bytes().contains(&b'/') {
        vec![PathBuf::new()]
    } else {
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect()
    };
    folders
        .into_iter()
        .filter(|folder| !folder.iter().any(|part| part == "ccache"))
        .map(move |folder| folder.join(name))
        .filter(|path| is_executable(path))
        .filter_map(|path| std::path::absolute(path).ok())
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}
