//! Compiler flags from the user, and the folders that they and the environment name.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::source::language::Language;

/// Each of these is followed by a folder of headers, with or without a space.
const INCLUDE_FLAGS: [&str; 4] = ["-I", "-isystem", "-iquote", "-idirafter"];
/// Each of these is followed by another file or folder that the compiler reads.
const OTHER_PATH_FLAGS: [&str; 3] = ["-include", "-L", "-Fu"];
const INCLUDE_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// What the user adds to a language's compile command.
#[derive(Clone, Debug, Default, Hash)]
pub struct CompilerFlags {
    /// Their paths are absolute, because a compiler runs in a folder of its own.
    pub words: Vec<String>,
    /// Each is `NAME=value`.
    pub environment: Vec<OsString>,
    /// The real paths that the compiler must be able to read.
    pub reads: Vec<PathBuf>,
    /// Whether the compiler is pointed at libraries, which it does not list among what it read.
    pub names_libraries: bool,
}

impl CompilerFlags {
    /// The flags of the language's row, then `given`, and the include paths of the environment.
    pub fn new(language: &Language, given: &[String]) -> Self {
        let mut flags = Self::default();
        flags.add(&language.commands.flags);
        // An interpreter's syntax check takes no compiler flags, and folders of headers mean nothing
        // to a language without them.
        let has_include_path = language.commands.include_flag.is_some();
        if !language.sources.script
            && (has_include_path || include_flags(given).len() < with_paths(given).len())
        {
            flags.add(given);
        }
        if has_include_path {
            for name in INCLUDE_VARIABLES {
                flags.add_variable(name);
            }
        }
        flags
    }

    /// Puts a package's flags before the user's. They are taken as they are, and the compiler may read
    /// nothing more for them.
    pub fn after_those_of_package(mut self, words: &[String]) -> Self {
        self.words.splice(..0, words.iter().cloned());
        self
    }

    fn add(&mut self, words: &[String]) {
        for (flag, path) in with_paths(words) {
            let Some(path) = path else {
                self.names_libraries |= flag.contains('/');
                self.words.push(flag.to_owned());
                continue;
            };
            self.names_libraries |= !INCLUDE_FLAGS.contains(&flag) && flag != "-include";
            // A name that is no file here is left for the compiler to look up or to complain of.
            let real = real_path(path.as_ref());
            let shown = real.as_deref().unwrap_or(path.as_ref()).display();
            self.words.push(format!("{flag}{shown}"));
            self.reads.extend(real);
        }
    }

    fn add_variable(&mut self, name: &str) {
        let value = std::env::var_os(name).unwrap_or_default();
        let folders: Vec<_> = std::env::split_paths(&value)
            .filter_map(|folder| real_path(&folder))
            .collect();
        if let Ok(joined) = std::env::join_paths(&folders)
            && !folders.is_empty()
        {
            self.environment
                .push([name.into(), "=".into(), joined].into_iter().collect());
            self.reads.extend(folders);
        }
    }

    /// Puts the flags into a command, at the word `{flags}` or else at its end. An edition replaces
    /// the command's own, since rustc refuses two.
    pub fn insert_into(&self, command: &mut Vec<String>) {
        let is_edition = |word: &String| word.starts_with("--edition");
        if self.words.iter().any(is_edition) {
            command.retain(|word| !word.starts_with("--edition="));
        }
        match command.iter().position(|word| word == "{flags}") {
            Some(at) => {
                command.splice(at..=at, self.words.iter().cloned());
            }
            None => command.extend_from_slice(&self.words),
        }
    }

    /// Whether the flags do nothing but add folders of headers, or ask for warnings.
    pub fn keep_the_meaning_of_headers(&self) -> bool {
        let is_harmless = |word: &String| {
            word == "-w"
                || word.starts_with("-W")
                || INCLUDE_FLAGS.iter().any(|flag| word.starts_with(flag))
        };
        self.words.iter().all(is_harmless)
    }
}

/// Those of `words` that add a folder of headers.
pub fn include_flags(words: &[String]) -> Vec<String> {
    let includes = with_paths(words)
        .into_iter()
        .filter(|(flag, _)| INCLUDE_FLAGS.contains(flag));
    includes
        .map(|(flag, path)| format!("{flag}{}", path.unwrap_or_default()))
        .collect()
}

/// Each flag, with the path that it takes if it takes one.
fn with_paths(words: &[String]) -> Vec<(&str, Option<&str>)> {
    let mut flags = Vec::new();
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        let mut known = INCLUDE_FLAGS.into_iter().chain(OTHER_PATH_FLAGS);
        flags.push(match known.find(|flag| word.starts_with(flag)) {
            Some(flag) if flag == word => (flag, words.next()),
            Some(flag) => (flag, Some(&word[flag.len()..])),
            None => (word, None),
        });
    }
    flags
}

/// No shell has expanded a `~` within quotes or in a file of settings.
fn real_path(path: &Path) -> Option<PathBuf> {
    match path.strip_prefix("~") {
        Ok(rest) => std::env::home_dir()?.join(rest).canonicalize().ok(),
        Err(_) => path.canonicalize().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        text.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn an_edition_replaces_the_commands_own() {
        for given in ["--edition=2024", "--edition 2024"] {
            let mut command = words("rustc -O --edition=2021 --crate-name=main a.rs");
            CompilerFlags::new(&Language::default(), &words(given)).insert_into(&mut command);
            assert_eq!(
                command.join(" "),
                format!("rustc -O --crate-name=main a.rs {given}")
            );
        }
    }

    #[test]
    fn include_folders_are_found_with_or_without_a_space() {
        let given = words("-O3 -I a -Ib -L c -isystem d -DX");
        assert_eq!(include_flags(&given), ["-Ia", "-Ib", "-isystemd"]);
    }
}
