//! A language's compiler or interpreter on this machine, and what it needs in order to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{memory, reads};

#[derive(Clone, Debug, Default, Hash)]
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
    /// Those of the row's `if_known` that the tool does not know.
    pub unknown_flags: Vec<String>,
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
    pub fn environment(&self, row_pairs: &[String]) -> Vec<OsString> {
        let mut path = OsString::from("PATH=");
        path.push(self.path_variable());
        let mut environment = vec![path, "LANG=C.UTF-8".into(), "TERM=xterm".into()];
        let own = row_pairs.iter();
        let own = own.filter(|pair| !memory::has_placeholder(pair));
        environment.extend(own.map(|pair| self.fill(pair).into()));
        // A value that the row sets wins over the installation's.
        for pair in &self.variables {
            let name = pair.split_inclusive('=').next().unwrap_or(pair);
            let mut rows = row_pairs.iter();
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
