//! A `compare/` script, with whatever `compile/` builds for it.
//!
//! BOCA runs both in one folder, and copies nothing else of the package there. So a package with a
//! checker has its compile script build that beside each solution.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::shell::{self, file_name, looks_like_a_path, words};
use crate::base::files::name_of;
use crate::base::model::{Body, Scripted, Source, Tool};
use crate::package::protocols::BOCA;

const RUN_COMPILE_SCRIPT: &str = include_str!("compile.sh");

pub fn checker(root: &Path, path: &Path) -> Tool {
    let extension = name_of(path);
    let compare = format!("compare/{extension}");
    let compile = format!("compile/{extension}");
    let mut files = vec![PathBuf::from(&compare)];
    let mut build = Vec::new();
    let shared = named_by_both(path, &root.join(&compile));
    if !shared.is_empty() {
        let (source, text) = stand_in_solution(&extension);
        let command = ["/bin/sh", "-c", RUN_COMPILE_SCRIPT, "sh", &compile];
        build.extend(command.into_iter().chain([source, text]).map(String::from));
        build.extend(shared.into_iter().filter(|path| path.starts_with("./")));
        files.push(compile.into());
    }
    let body = Body::Scripted(Scripted {
        folder: root.to_owned(),
        files: Some(files),
        build,
        run: compare,
    });
    let source = Source {
        body,
        ..Source::within(root, path)
    };
    Tool {
        source,
        protocol: BOCA,
    }
}

/// The files that a compare script names, of those that a compile script names too.
fn named_by_both(compare: &Path, compile: &Path) -> BTreeSet<String> {
    let compile = shell::code_of(compile);
    let compiled = compile.iter().flat_map(|line| words(line));
    let names: HashSet<_> = compiled
        .filter(|word| !is_of_the_system(word))
        .map(file_name)
        .filter(|name| name.contains(char::is_alphabetic))
        .collect();
    let is_shared = |word: &&str| {
        let is_file = looks_like_a_path(word) && names.contains(file_name(word));
        let is_class = names.contains(format!("{word}.java").as_str());
        (is_file || is_class) && !is_of_the_system(word)
    };
    let compare = shell::code_of(compare);
    let used = compare.iter().flat_map(|line| words(line));
    used.filter(is_shared).map(String::from).collect()
}

fn is_of_the_system(path: &str) -> bool {
    let folders = ["/bin/", "/dev/", "/etc/", "/proc/", "/usr/"];
    folders.iter().any(|folder| path.starts_with(folder))
}

/// The name and the text of a program that does nothing, for the compile script to work on.
fn stand_in_solution(extension: &str) -> (&'static str, &'static str) {
    const JAVA: &str = "public class StandIn { public static void main(String[] words) {} }";
    match super::language_of(extension) {
        "c" => ("StandIn.c", "int main(void) { return 0; }"),
        "cpp" => ("StandIn.cpp", "int main() {}"),
        "java" => ("StandIn.java", JAVA),
        "kt" => ("StandIn.kt", "fun main() {}"),
        "pas" => ("StandIn.pas", "begin end."),
        "rs" => ("StandIn.rs", "fn main() {}"),
        "go" => ("StandIn.go", "package main; func main() {}"),
        "js" => ("StandIn.js", ""),
        _ => ("StandIn.py", ""),
    }
}
