//! Go's standard library is compiled once, by no submission, and then only read.

#![cfg(all(target_os = "linux", not(portable)))]

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::common::*;

/// A lab with a cache of its own, and a Go that lacks a compiled library, as Go 1.20 and later do.
struct GoLab {
    lab: Lab,
    real_root: PathBuf,
}

impl GoLab {
    fn new() -> Self {
        let lab = Lab::with_cases(&[("", "")]);
        let asked = lab.program("go").args(["env", "GOROOT"]).output().unwrap();
        let real_root = PathBuf::from(Ran::from(asked).stdout.trim());
        for folder in ["go/bin", "go/pkg"] {
            fs::create_dir_all(lab.root().join(folder)).unwrap();
        }
        let root = lab.root().join("go");
        fs::copy(real_root.join("bin/go"), root.join("bin/go")).unwrap();
        for part in ["src", "lib", "pkg/tool", "pkg/include", "VERSION", "go.env"] {
            symlink(real_root.join(part), root.join(part)).unwrap();
        }
        Self { lab, real_root }
    }

    fn juiz(&self, arguments: &str) -> Ran {
        let mut command = self.lab.command(arguments);
        let path = format!("{}/go/bin:/usr/bin:/bin", self.lab.root().display());
        command.arg("--allow-read").arg(&self.real_root);
        command.env("PATH", path).env_remove("GOROOT");
        command.env("XDG_CACHE_HOME", self.lab.root().join("cache"));
        command.output().unwrap().into()
    }

    /// The packages that a submission's own compile has to build. `-v` names them, and the error
    /// at its end brings that into the report.
    fn compiled_for(&self, import: &str) -> Vec<String> {
        let source = format!("package main\nimport _ {import:?}\nfunc main() {{ missing() }}");
        self.lab.write("wrong.go", source);
        let run = self
            .juiz("submit p wrong.go --flags=-v --format json")
            .run();
        assert_verdict(&run, "CE");
        assert!(message(&run).contains("undefined: missing"), "{run:#}");
        let names = message(&run).lines().filter(|line| !line.contains(' '));
        names.map(str::to_owned).collect()
    }

    /// The inode and the content of each entry of the cache that is a compiled package.
    fn packages(&self) -> BTreeMap<PathBuf, (u64, blake3::Hash)> {
        let entries = fs::read_dir(self.lab.root().join("cache/juiz/entries")).unwrap();
        let package = |path: PathBuf| {
            let bytes = fs::read(&path).unwrap();
            let state = (path.metadata().unwrap().ino(), blake3::hash(&bytes));
            bytes[32..].starts_with(b"!<arch>").then_some((path, state))
        };
        let paths = entries.map(|entry| entry.unwrap().path());
        paths.filter_map(package).collect()
    }
}

const ONLY_ITS_OWN: [&str; 1] = ["command-line-arguments"];

/// One test covers it all, since the first compile of Go's runtime takes seconds.
#[test]
fn the_library_is_compiled_once_and_no_submission_can_change_it() {
    if !needs(&["go"]) {
        return;
    }
    let go = GoLab::new();
    assert_eq!(go.compiled_for("unicode/utf8"), ONLY_ITS_OWN);
    let first = go.packages();
    assert!(!first.is_empty());

    // Another import adds its own package, and leaves the others as they are.
    assert_eq!(go.compiled_for("container/ring"), ONLY_ITS_OWN);
    let kept = go.packages();
    assert_eq!(kept.len(), first.len() + 1);
    assert!(first.iter().all(|(path, state)| kept[path] == *state));

    a_module_named_as_a_package_is_not_taken_for_it(&go);
    a_compile_cannot_write_the_library(&go);
    assert_eq!(go.packages(), kept);

    let added = kept.keys().find(|path| !first.contains_key(*path)).unwrap();
    a_damaged_package_is_compiled_again(&go, added);
    assert!(go.lab.litter().is_empty());
}

fn a_module_named_as_a_package_is_not_taken_for_it(go: &GoLab) {
    let main = "package main\nimport \"container/ring\"\nfunc main() { if ring.New(3).Len() != 3 { panic(0) } }";
    go.lab
        .write("forged/go.mod", "module container\ngo 1.16\n")
        .write("forged/ring/ring.go", "package ring\nfunc New(int) {}")
        .write("forged/main.go", main)
        .write("honest.go", main);
    go.juiz("submit p forged");
    go.juiz("submit p honest.go").exits(0);
    go.juiz("submit p honest.go --no-confine").exits(0);
}

/// `-toolexec` runs a script as a part of the compile, with all of the compile's rights.
fn a_compile_cannot_write_the_library(go: &GoLab) {
    let script = format!(
        r#"library=${{GOFLAGS#*=}}
        head -c 7 "$library/runtime.a" >&2
        for file in "$library/runtime.a" "$library/new.a" {:?}; do
            (echo >> "$file") 2> /dev/null && printf ' written' >&2 || printf ' refused' >&2
        done
        exit 1"#,
        go.lab.root().join("cache/juiz/entries/new")
    );
    go.lab.write("tool.sh", script);
    let flags = format!("\"-toolexec=/bin/sh {}\"", go.lab.path("tool.sh").display());
    go.juiz(&format!(
        "submit p honest.go --allow-read tool.sh --flags='{flags}'"
    ))
    .says("!<arch> refused refused refused");
}

fn a_damaged_package_is_compiled_again(go: &GoLab, entry: &Path) {
    let whole = fs::read(entry).unwrap();
    let mut damaged = whole.clone();
    damaged[whole.len() / 2] ^= 1;
    fs::write(entry, damaged).unwrap();
    assert_eq!(go.compiled_for("container/ring"), ONLY_ITS_OWN);
    assert!(fs::read(entry).unwrap() == whole);
}

#[test]
fn another_toolchain_gets_its_own_library_and_none_needs_a_cache() {
    if !needs(&["go"]) {
        return;
    }
    let go = GoLab::new();
    assert_eq!(go.compiled_for("unsafe"), ONLY_ITS_OWN);
    let count = go.packages().len();
    let tool = fs::File::open(go.lab.root().join("go/bin/go")).unwrap();
    tool.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert_eq!(go.compiled_for("unsafe"), ONLY_ITS_OWN);
    assert_eq!(go.packages().len(), 2 * count);

    let cache = go.lab.root().join("cache");
    fs::remove_dir_all(&cache).unwrap();
    fs::write(cache, "a file in the folder's place").unwrap();
    assert_eq!(go.compiled_for("unsafe"), ONLY_ITS_OWN);
}
