//! A folder with `build` and `run` scripts that holds some of a problem's tools.
//!
//! DOMjudge and BAPCtools take only a flat folder. So each file gets a flat name, and `build` puts
//! it back in its place below `programs/` before it compiles anything.

use std::path::Path;

use super::names;
use crate::author::export::{Bundle, files_below};
use crate::base::files::name_of;
use crate::base::model::{Content, Package, Source};
use crate::base::{Result, quoted, say};
use crate::build::{Purpose, Staged};
use crate::judge::Judge;

const JAVA_FLAGS: &str = "-XX:+UseSerialGC -XX:-UsePerfData -Xss64m -Dfile.encoding=UTF-8";

const BUILD_HEAD: &str = "#!/bin/sh
# Puts each program's files in a folder of its own, and compiles it there.
set -e
cd \"$(dirname \"$0\")\"
";

/// The line by which a `run` script finds what `build` has made.
pub const PROGRAMS_BESIDE: &str = "programs=$(cd \"$(dirname \"$0\")\" && pwd)/programs\n";

pub struct ToolFolder<'a> {
    package: &'a Package,
    judge: &'a Judge<'a>,
    taken: names::Taken,
    files: Vec<(String, Vec<u8>)>,
    /// The part of `build` that is about these programs.
    build: String,
    /// A shell function for each program, which runs it from below `$programs`.
    pub functions: String,
}

/// How a program is compiled, if it is, and how it is then run. Both are lines for a shell.
struct Commands {
    compile: Option<String>,
    run: String,
}

impl<'a> ToolFolder<'a> {
    pub fn new(package: &'a Package, judge: &'a Judge<'a>) -> Self {
        Self {
            package,
            judge,
            taken: names::Taken::default(),
            files: Vec::new(),
            build: String::new(),
            functions: String::new(),
        }
    }

    /// Adds a tool as the shell function `name`. It returns false if juiz does not know the tool's
    /// language.
    pub fn add(&mut self, name: &str, source: &Source) -> Result<bool> {
        let toolbox = self.judge.toolbox(self.package);
        let Some(staged) = toolbox.stage(source, Purpose::Tool)? else {
            return Ok(false);
        };
        let commands = commands(&staged).ok_or_else(|| say::kattis_cannot_build(&source.label))?;
        let top = Path::new("programs").join(name);
        let home = top.join(&staged.folder);
        self.build += "\n";
        for (place, blob) in files_below(&top, &staged) {
            self.add_file(name, &place, blob.to_vec()?);
        }
        if let Some(compile) = commands.compile {
            self.build += &format!("(cd {} && {compile})\n", word(&home));
        }
        let below = word(&Path::new(name).join(&staged.folder));
        self.functions += &format!(
            "{name}() (cd \"$programs\"/{below} && exec {} \"$@\")\n",
            commands.run
        );
        Ok(true)
    }

    fn add_file(&mut self, program: &str, place: &Path, bytes: Vec<u8>) {
        let flat = self.taken.take(&format!("{program}-{}", name_of(place)));
        let folder = word(place.parent().unwrap_or(place));
        let place = word(place);
        self.build += &format!("mkdir -p {folder} && cp {flat} {place}\n");
        if bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF") {
            self.build += &format!("chmod +x {place}\n");
        }
        self.files.push((flat, bytes));
    }

    /// Whether any of these words is in a file of the programs, other than in testlib itself.
    pub fn mention(&self, words: &[&str]) -> bool {
        let mut own = self
            .files
            .iter()
            .filter(|(name, _)| !name.ends_with("testlib.h"));
        own.any(|(_, bytes)| {
            let holds = |word: &&str| memchr::memmem::find(bytes, word.as_bytes()).is_some();
            words.iter().any(holds)
        })
    }

    /// Writes the files and `build`, which ends with `last_steps`.
    pub fn add_to(&self, bundle: &mut Bundle, folder: &str, last_steps: &str) {
        for (name, bytes) in &self.files {
            let content = Content::Memory(bytes.as_slice().into());
            bundle.add(format!("{folder}/{name}"), content);
        }
        let build = format!("{BUILD_HEAD}{}{last_steps}", self.build);
        bundle.add_script(format!("{folder}/build"), &build);
    }
}

/// The name of one of several programs in the same role.
pub fn numbered(role: &str, position: usize) -> String {
    match position {
        0 => role.to_owned(),
        later => format!("{role}_{}", later + 1),
    }
}

fn word(path: &Path) -> String {
    quoted(path.to_string_lossy().trim_end_matches('/'))
}

/// The commands that a usual judging machine has. juiz's own table names this machine's paths.
fn commands(staged: &Staged) -> Option<Commands> {
    let words = |list: &[String]| {
        list.iter()
            .map(|word| quoted(word))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let main = quoted(&format!("./{}", staged.main));
    let sources = words(&staged.sources);
    let folders = staged.header_folders.iter();
    let headers: String = folders
        .map(|folder| format!(" -idirafter {}", quoted(folder)))
        .collect();
    let gcc_flags = format!("-O2 -DONLINE_JUDGE -idirafter .{headers} -o a.out");
    let class = || staged.info.class.as_deref().map(quoted);
    let native = |compile: String| (Some(compile), "./a.out".to_owned());
    let script = |interpreter: &str| (None, format!("{interpreter} {main}"));

    let (compile, run) = match staged.language.name.as_str() {
        _ if staged.uses_make => return None,
        _ if staged.info.language.is_none() => {
            let own_build = &staged.language.commands.compile;
            ((!own_build.is_empty()).then(|| words(own_build)), main)
        }
        // From GCC 14 on, what juiz forgives is an error without this flag. Older ones only warn of it.
        "c" => native(format!(
            "gcc -std=gnu17 -fpermissive {gcc_flags} -x c {sources} -lm -pthread"
        )),
        "cpp" => native(format!("g++ -std=gnu++20 {gcc_flags} {sources} -pthread")),
        "rust" => native(format!(
            "rustc -O --edition=2021 --crate-name=main -o a.out {main}"
        )),
        "go" => native(format!(
            "GOCACHE=\"$PWD/cache\" go build -o a.out {sources} && rm -r cache"
        )),
        "pascal" => native(format!("fpc -O2 -Sgic -oa.out {main}")),
        "haskell" => native(format!("ghc -O2 -o a.out {main}")),
        "java" => (
            Some(format!("javac -encoding UTF-8 -d . {sources}")),
            format!("java {JAVA_FLAGS} -cp . {}", class()?),
        ),
        "kotlin" => (
            Some(format!("kotlinc {sources} -include-runtime -d a.jar")),
            format!("java {JAVA_FLAGS} -cp a.jar {}", class()?),
        ),
        "csharp" => (
            Some(format!(
                "mcs -optimize+ -r:System.Numerics -out:a.exe {sources}"
            )),
            "mono a.exe".to_owned(),
        ),
        "python" => script("env PYTHONUTF8=1 python3 -B"),
        "pypy3" => script("env PYTHONUTF8=1 pypy3 -B"),
        "python2" => script("python2 -B"),
        "javascript" => script("node"),
        "ruby" => script("ruby"),
        "php" => script("php"),
        "shell" => script("bash"),
        _ => return None,
    };
    Some(Commands { compile, run })
}
