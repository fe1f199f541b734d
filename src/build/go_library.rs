//! Go's standard library, which has come only as source since Go 1.20 and takes seconds to compile.
//!
//! Each package is compiled once, by a `go` command that is given the package's name and nothing
//! else of a submission, and is kept as an entry of the cache. The judge copies the entries that it
//! needs to a temporary folder, which a submission's compile may read. So no compile touches the
//! cache, and Go itself still checks that a package's build id fits its source and flags.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::NamedTempFile;

use super::stage::Staged;
use super::tools::LanguageTools;
use crate::base::cache::Cache;
use crate::base::digest::Digest;
use crate::base::files::{children, folder_of};
use crate::base::fileset::Files;
use crate::base::lock;
use crate::run::execution::{Executable, Stderr, WorkingFolder};
use crate::run::sandbox::{End, Sandbox};
use crate::source::lexer::{self, Syntax, Token};

/// The temporary copies of the library, by the digest of their toolchain.
#[derive(Default)]
pub struct GoLibraries(Mutex<HashMap<String, Library>>);

struct Library {
    folder: PathBuf,
    /// The imports that have been provided for, or have failed to be.
    imports: HashSet<String>,
}

/// Fills a library's folder.
struct Supplier<'a> {
    tools: &'a LanguageTools,
    sandbox: &'a Sandbox,
    cache: &'a Cache,
    toolchain: Digest,
    folder: &'a Path,
}

impl GoLibraries {
    /// A folder of compiled packages with those that `staged` imports. A package that is missing
    /// there only makes its compile slower, so a failure is not reported.
    pub fn folder_for(
        &self,
        staged: &Staged,
        tools: &LanguageTools,
        sandbox: &Sandbox,
        cache: &Cache,
    ) -> Option<PathBuf> {
        let root = &tools.toolchain.prefix;
        if !tools.language.commands.go_library || comes_compiled(root) {
            return None;
        }
        let environment = tools
            .toolchain
            .environment(&tools.language.tools.environment);
        let toolchain = Digest::of("go library", (&tools.toolchain.identity, environment));
        let imports = standard_imports(staged, root);

        // The other workers wait here, since they most likely need the same packages.
        let mut libraries = lock(&self.0);
        let key = toolchain.to_string();
        if !libraries.contains_key(&key) {
            let folder = sandbox.scratch.lasting_folder().ok()?;
            let imports = HashSet::new();
            libraries.insert(key.clone(), Library { folder, imports });
        }
        let library = libraries.get_mut(&key)?;
        let supplier = Supplier {
            tools,
            sandbox,
            cache,
            toolchain,
            folder: &library.folder,
        };
        for import in imports {
            if library.imports.insert(import.clone()) {
                supplier.provide(&import);
            }
        }
        Some(library.folder.clone())
    }
}

/// Makes a `go` command take the standard library's packages from `folder`, where they fit.
pub fn read_from(folder: &Path, go: &mut Executable) {
    // `GOFLAGS` is text with no escapes, and has had quotes only since Go 1.20.
    let flag = match folder.to_str() {
        Some(path) if !path.contains(char::is_whitespace) => format!("-pkgdir={path}"),
        Some(path) if !path.contains('\'') => format!("'-pkgdir={path}'"),
        _ => return,
    };
    go.allow_reading(folder);
    go.environment.push(format!("GOFLAGS={flag}").into());
    // The index of source folders would be written afresh for each compile, and never read.
    let settings = "GODEBUG=installgoroot=all,goindex=0";
    go.environment.push(settings.into());
}

impl Supplier<'_> {
    /// Puts a package and all that it depends on in the folder.
    fn provide(&self, import: &str) -> Option<()> {
        if self.file_of(import).exists() {
            return Some(());
        }
        let packages = self.with_dependencies(import)?;
        let mut missing = Vec::new();
        for package in packages.lines() {
            if self.file_of(package).exists() {
                continue;
            }
            match self.cache.get(self.key("package", package)) {
                Some(archive) => self.install(package, &archive)?,
                None => missing.push(package),
            }
        }
        if missing.is_empty() {
            return Some(());
        }
        self.compile(&missing)
    }

    /// The packages that an import needs, one to a line.
    fn with_dependencies(&self, import: &str) -> Option<String> {
        let key = self.key("dependencies", import);
        if let Some(kept) = self.cache.get(key) {
            return String::from_utf8(kept).ok();
        }
        // `unsafe` is built into the compiler.
        let format = r#"{{if ne .ImportPath "unsafe"}}{{.ImportPath}}{{end}}"#;
        let go_cache = self.sandbox.scratch.folder().ok()?;
        let listed = self.go_list(&["-deps", "-f", format, import], go_cache.path())?;
        self.cache.put(key, listed.as_bytes());
        Some(listed)
    }

    fn compile(&self, packages: &[&str]) -> Option<()> {
        let go_cache = self.sandbox.scratch.folder().ok()?;
        let arguments = [&["-export", "-f", "{{.ImportPath}} {{.Export}}"], packages].concat();
        let listed = self.go_list(&arguments, go_cache.path())?;
        for (package, file) in listed.lines().filter_map(|line| line.split_once(' ')) {
            if packages.contains(&package) {
                let archive = fs::read(file).ok()?;
                self.cache.put(self.key("package", package), &archive);
                self.install(package, &archive)?;
            }
        }
        Some(())
    }

    /// Runs `go list` in an empty folder, with limits of its own and none of the user's flags.
    fn go_list(&self, arguments: &[&str], go_cache: &Path) -> Option<String> {
        let command = ["{tool}", "list"].iter().chain(arguments);
        let words = command.map(|word| self.tools.toolchain.fill(word));
        let mut execution = self
            .tools
            .compilation(words.collect(), &Files::new(), Path::new(""));
        execution.working_folder = WorkingFolder::Own;
        execution.stderr = Stderr::Apart;
        let go = &mut execution.program;
        read_from(self.folder, go);
        go.allow_writing(go_cache);
        go.environment.push(
            ["GOCACHE=".as_ref(), go_cache.as_os_str()]
                .into_iter()
                .collect(),
        );
        let mut printed = Vec::new();
        let finished = execution.run(self.sandbox, &mut printed).ok()?;
        if finished.outcome.end != End::Exited(0) {
            return None;
        }
        String::from_utf8(printed).ok()
    }

    /// A package arrives by a rename, so that a full disk leaves no part of one.
    fn install(&self, package: &str, archive: &[u8]) -> Option<()> {
        let file = self.file_of(package);
        fs::create_dir_all(folder_of(&file)).ok()?;
        let mut draft = NamedTempFile::new_in(self.folder).ok()?;
        draft.write_all(archive).ok()?;
        draft.persist(file).ok().map(drop)
    }

    fn file_of(&self, package: &str) -> PathBuf {
        self.folder.join(format!("{package}.a"))
    }

    fn key(&self, kind: &str, package: &str) -> Digest {
        Digest::of(kind, (self.toolchain, package))
    }
}

/// Before Go 1.20, the library lay compiled in a folder such as `pkg/linux_amd64`.
fn comes_compiled(root: &Path) -> bool {
    let platforms = children(&root.join("pkg"));
    platforms
        .iter()
        .any(|folder| folder.join("runtime.a").is_file())
}

/// The packages of the library that a program imports. Every program needs `runtime`.
fn standard_imports(staged: &Staged, root: &Path) -> Vec<String> {
    let mut imports = Vec::new();
    for (path, blob) in &staged.files {
        if staged.language.is_source(path) {
            let bytes = blob.to_vec().unwrap_or_default();
            imports.extend(imports_of(
                &String::from_utf8_lossy(&bytes),
                staged.language.syntax(),
            ));
        }
    }
    imports.push("runtime".into());
    imports.retain(|import| root.join("src").join(import).is_dir());
    imports
}

/// A name that is returned can be neither a flag, a pattern, nor a path that leads elsewhere.
fn imports_of(source: &str, syntax: &Syntax) -> Vec<String> {
    let is_public = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_lowercase())
            && part.chars().all(|c| c.is_ascii_alphanumeric())
            && !["cmd", "internal", "testdata", "vendor"].contains(&part)
    };
    let mut imports = Vec::new();
    // Imports come before any other declaration, and nothing else there is a string.
    for token in lexer::tokens(source, syntax) {
        match token {
            Token::Word("const" | "func" | "type" | "var") => break,
            Token::Literal(name) if name.split('/').all(is_public) => imports.push(name.into()),
            _ => {}
        }
    }
    imports
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_names_of_public_packages_are_taken_from_a_source() {
        let source = r#"package main
            import "fmt"; import b `math/big`
            import (
                . "os" // for Exit()
                // "net/http"
                "-toolexec=x"; "../x"; "/x"; "net/..."; "cmd/go"; "crypto/internal/x"
                "math/rand/v2"
            )
            var word = "sort""#;
        assert_eq!(
            imports_of(source, Syntax::of_row("go").unwrap()),
            ["fmt", "math/big", "os", "math/rand/v2"]
        );
    }
}
