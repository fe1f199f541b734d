//! Finding a language's real compiler or interpreter, and the files that it needs.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::row::Language;
use crate::support::cache::Cache;
use crate::support::digest::Digest;
use crate::support::files::{children, folder_of, name_of};
use crate::words::{Result, say, shown};

/// What every confined program may read: the system's programs and libraries.
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/lib", "/lib32", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec",
    "/usr/share", "/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/nix/store", "/etc/ld.so.cache",
    "/etc/localtime", "/dev/zero", "/dev/random", "/dev/urandom", "/sys/devices/system/cpu",
];

/// Under a toolchain's prefix. Not the whole prefix, which may be the user's home.
const UNDER_PREFIX: &[&str] = &[
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "*-linux-gnu",
    "ssl/openssl.cnf",
];

/// What version managers go by, besides `PATH`.
const SELECTING_VARIABLES: &[&str] = &[
    "HOME",
    "PYENV_VERSION",
    "PYENV_ROOT",
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "RBENV_VERSION",
    "GOROOT",
];
const SELECTING_FILES: &[&str] = &[
    ".pyenv/version",
    ".rustup/settings.toml",
    ".rbenv/version",
    ".tool-versions",
    ".config/mise/config.toml",
];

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
}

impl Toolchain {
    /// For a program that needs no tool.
    pub fn system() -> Self {
        Self {
            reads: SYSTEM.iter().map(PathBuf::from).collect(),
            ..Self::default()
        }
    }

    pub fn find(language: &Language, runtime: Option<&Self>, cache: &Cache) -> Result<Self> {
        let missing = || {
            let package = language
                .tools
                .install
                .as_deref()
                .unwrap_or(&language.tools.programs[0]);
            say::no_compiler(&language.title, &language.tools.programs[0], package)
        };
        let mut found = language
            .tools
            .programs
            .iter()
            .filter_map(|name| on_path(name.as_ref()));
        let (tool, mut prefixes) = found
            .find_map(|found| behind_shim(&found, language, cache))
            .ok_or_else(missing)?;
        let real = tool
            .canonicalize()
            .map_err(|_| say::tool_vanished(shown(&tool)))?;
        let bin = folder_of(&real).to_owned();
        prefixes.extend([folder_of(&bin), folder_of(folder_of(&tool))].map(Path::to_owned));

        let mut reads = runtime.map_or_else(Self::system, Clone::clone).reads;
        reads.push(real.clone());
        for prefix in prefixes
            .iter()
            .filter(|prefix| !["/", "/usr"].map(Path::new).contains(&prefix.as_path()))
        {
            reads.extend(
                UNDER_PREFIX
                    .iter()
                    .flat_map(|name| matching(&prefix.join(name))),
            );
        }
        for (read, prefix) in language
            .tools
            .reads
            .iter()
            .flat_map(|read| prefixes.iter().map(move |prefix| (read, prefix)))
        {
            if prefix.parent().is_some() || !read.contains("{prefix}") {
                reads.extend(matching(Path::new(
                    &read.replace("{prefix}", &prefix.to_string_lossy()),
                )));
            }
        }
        reads.sort();
        reads.dedup();

        let mut identity = stamp(&real);
        // A wrapper script stays the same when the compiler behind it changes.
        if !language.tools.version.is_empty() && is_script(&real) {
            identity += &ask(&tool, &language.tools.version).unwrap_or_default();
        }
        let runtime = runtime
            .map(|runtime| runtime.bin.clone())
            .unwrap_or_default();
        Ok(Self {
            tool,
            bin,
            prefix: prefixes.swap_remove(0),
            runtime,
            reads,
            identity,
        })
    }

    /// Fills in the placeholders that stand for the toolchain's paths.
    pub fn fill(&self, word: &str) -> String {
        word.replace("{tool}", &self.tool.to_string_lossy())
            .replace("{bin}", &self.bin.to_string_lossy())
            .replace("{prefix}", &self.prefix.to_string_lossy())
            .replace("{runtime}", &self.runtime.to_string_lossy())
    }

    /// The little that a program or its compiler is told of its surroundings.
    pub fn environment(&self, language: &Language) -> Vec<OsString> {
        let mut path = OsString::from("PATH=");
        path.push(self.path_variable());
        let mut environment = vec![path, "LANG=C.UTF-8".into(), "TERM=xterm".into()];
        let own = &language.tools.environment;
        environment.extend(own.iter().map(|pair| self.fill(pair).into()));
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

/// The executable that a shell would run for `name`. ccache, which needs its own folders, is passed over.
pub fn on_path(name: &OsStr) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = match name.as_encoded_bytes().contains(&b'/') {
        true => vec![PathBuf::new()],
        false => std::env::split_paths(&path)
            .filter(|folder| !folder.iter().any(|part| part == "ccache"))
            .collect(),
    };
    folders
        .iter()
        .map(|folder| folder.join(name))
        .find(|path| is_executable(path))
        .and_then(|p| std::path::absolute(p).ok())
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

/// The real program and its prefixes. Asking a shim can take longer than judging, so the answer is kept.
fn behind_shim(
    found: &Path,
    language: &Language,
    cache: &Cache,
) -> Option<(PathBuf, Vec<PathBuf>)> {
    if language.tools.locate.is_empty() {
        return Some((found.to_owned(), Vec::new()));
    }
    let read = |answer: &str| {
        let mut prefixes: Vec<_> = answer.lines().map(PathBuf::from).collect();
        let tool = match prefixes.first()?.is_dir() {
            true => prefixes[0].join("bin").join(found.file_name()?),
            false => prefixes.remove(0),
        };
        is_executable(&tool).then_some((tool, prefixes))
    };
    let home = std::env::home_dir().unwrap_or_default();
    let variables = SELECTING_VARIABLES
        .iter()
        .chain(&["PATH"])
        .map(|name| std::env::var(name).unwrap_or_default());
    let files = SELECTING_FILES.iter().map(|file| stamp(&home.join(file)));
    let key = Digest::of("tool")
        .value((stamp(found), &language.tools.locate))
        .value(variables.chain(files).collect::<Vec<_>>())
        .finish();
    if let Some(kept) = cache
        .get(key)
        .and_then(|answer| read(&String::from_utf8_lossy(&answer)))
    {
        return Some(kept);
    }
    let answer = ask(found, &language.tools.locate)?;
    read(&answer).inspect(|_| cache.put(key, answer.as_bytes()))
}

/// What a tool prints. It runs unconfined, so never in a folder where a stranger's files could steer it.
fn ask(tool: &Path, arguments: &[String]) -> Option<String> {
    let output = Command::new(tool)
        .args(arguments)
        .current_dir("/")
        .stdin(Stdio::null())
        .output()
        .ok()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

fn stamp(path: &Path) -> String {
    format!(
        "{path:?} {:?}",
        path.metadata()
            .ok()
            .map(|m| (m.len(), m.mtime(), m.mtime_nsec()))
    )
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    std::fs::File::open(path)
        .and_then(|mut file| std::io::Read::read_exact(&mut file, &mut start))
        .is_ok()
        && &start == b"#!"
}

/// The existing paths that fit a path whose last part may hold one `*`.
fn matching(pattern: &Path) -> Vec<PathBuf> {
    let name = name_of(pattern);
    let Some((start, end)) = name.split_once('*') else {
        return pattern
            .exists()
            .then(|| pattern.to_owned())
            .into_iter()
            .collect();
    };
    let fits = |path: &PathBuf| name_of(path).starts_with(start) && name_of(path).ends_with(end);
    children(folder_of(pattern))
        .into_iter()
        .filter(fits)
        .collect()
}
