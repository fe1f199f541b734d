//! Walking a folder of cases.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::data_folders::{self, is_data_folder};
use super::file::FoundFile;
use super::markers::Side;
use super::naming::{self, Scheme};
use super::pair::pair;
use super::suite::Suite;
use crate::base::model::{Case, Content};
use crate::base::{At, Result, cancel, files, say, shown};

/// How many files and folders one problem may hold.
pub const MOST_FILES: usize = 1_000_000;

/// Links to folders are limited, because a few of them can multiply a tree almost without end.
const MOST_LINKED_FOLDERS: usize = 1000;

/// How many files and folders [`any_below`] looks at before it gives up.
const MOST_FILES_PROBED: usize = 5000;

/// Finds the cases below `root`. A folder is searched only if `enter` accepts its path relative
/// to `root`. A `root` that does not exist has no cases.
pub fn find(root: &Path, scheme: Scheme, enter: impl Fn(&Path) -> bool) -> Result<Suite> {
    match std::fs::read_dir(root) {
        Ok(_) => {}
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Suite::default()),
        Err(error) => return Err(error).at(root),
    }
    let mut search = Search {
        root,
        enter: &enter,
        entries_seen: 0,
        linked_folders: 0,
        found: Vec::new(),
        data_folders: Vec::new(),
        suite: Suite::default(),
    };
    search.walk()?;
    let content = |path: &Path| Content::File(path.to_owned());
    let mut suite = pair(root, search.found, scheme, content, search.suite);
    data_folders::attach(root, search.data_folders, &mut suite);
    Ok(suite)
}

struct Search<'a> {
    root: &'a Path,
    enter: &'a dyn Fn(&Path) -> bool,
    entries_seen: usize,
    linked_folders: usize,
    found: Vec<FoundFile>,
    data_folders: Vec<PathBuf>,
    suite: Suite,
}

impl Search<'_> {
    fn walk(&mut self) -> Result<()> {
        let mut walk = WalkDir::new(self.root)
            .min_depth(1)
            .follow_links(true)
            .into_iter();
        while let Some(entry) = walk.next() {
            self.entries_seen += 1;
            self.check_limits()?;
            match entry {
                Ok(folder) if folder.file_type().is_dir() => {
                    self.linked_folders += usize::from(folder.path_is_symlink());
                    if !self.should_enter(&folder) {
                        walk.skip_current_dir();
                    }
                }
                Ok(file) if files::is_hidden(file.file_name()) => {}
                Ok(file) => {
                    let is_regular = file.file_type().is_file();
                    self.found.push(FoundFile::new(file.path(), is_regular));
                }
                Err(error) => self.add_unreadable(&error),
            }
        }
        Ok(())
    }

    fn check_limits(&self) -> Result<()> {
        if self.entries_seen > MOST_FILES {
            return Err(say::too_many_files(MOST_FILES)).at(self.root);
        }
        if self.linked_folders > MOST_LINKED_FOLDERS {
            return Err(say::too_many_links(MOST_LINKED_FOLDERS)).at(self.root);
        }
        if cancel::interrupted() {
            return Err(say::interrupted());
        }
        Ok(())
    }

    fn should_enter(&mut self, folder: &DirEntry) -> bool {
        let holds_data = is_data_folder(folder.path());
        let is_wanted = holds_data || (self.enter)(folder.relative_path());
        if files::is_hidden(folder.file_name()) || !is_wanted {
            return false;
        }
        // `walkdir` would notice this loop only after searching all that lies beside the root.
        if folder.path_is_symlink() && leads_above(self.root, folder.path()) {
            self.suite.warn(say::link_loop(shown(folder.path())));
            return false;
        }
        if holds_data {
            self.data_folders.push(folder.path().to_owned());
        }
        !holds_data
    }

    fn add_unreadable(&mut self, error: &walkdir::Error) {
        let path = error.path().unwrap_or(self.root);
        let relative = path.strip_prefix(self.root).unwrap_or(path);
        let is_hidden = path.file_name().is_some_and(files::is_hidden);
        if is_hidden || (path.is_dir() && !(self.enter)(relative)) {
            return;
        }
        if error.loop_ancestor().is_some() {
            self.suite.warn(say::link_loop(shown(path)));
        } else if path.is_dir() {
            // The folder may hold cases, so a faulty case keeps the run from passing without them.
            let mut case = Case::new(relative.display().to_string(), Content::Embedded(b""), None);
            case.fault = Some(say::unreadable_folder(shown(path)));
            self.suite.cases.push(case);
        } else {
            self.found.push(FoundFile::new(path, false));
        }
    }
}

/// Whether `link` points to `root` or to a folder that holds it.
fn leads_above(root: &Path, link: &Path) -> bool {
    match (root.canonicalize(), link.canonicalize()) {
        (Ok(root), Ok(target)) => root.starts_with(target),
        _ => false,
    }
}

/// Returns the cases that the binary carries for a built-in problem.
pub fn embedded(problem: &str) -> Suite {
    let bytes: HashMap<_, _> = crate::problems::embedded::below(&format!("cases/{problem}"))
        .map(|(path, bytes)| (Path::new(path), bytes))
        .collect();
    let found = bytes
        .keys()
        .map(|path| FoundFile::new(path, true))
        .collect();
    let content = |path: &Path| Content::Embedded(bytes[path]);
    pair(Path::new(""), found, Scheme::Any, content, Suite::default())
}

/// Whether an input lies at most `depth` levels below `folder`. The search gives up on a large
/// tree, because the folder may have nothing to do with juiz.
pub fn any_below(folder: &Path, depth: usize) -> bool {
    WalkDir::new(folder)
        .min_depth(1)
        .max_depth(depth)
        .follow_links(true)
        .into_iter()
        .filter_entry(|entry| !files::is_hidden(entry.file_name()) && !is_data_folder(entry.path()))
        .take(MOST_FILES_PROBED)
        .flatten()
        .any(|entry| is_input(&entry))
}

fn is_input(entry: &DirEntry) -> bool {
    if entry.file_type().is_dir() {
        return false;
    }
    let path = entry.relative_path().as_os_str().as_bytes();
    naming::parse(path, Scheme::Any, |_| false).is_some_and(|parsed| match parsed.marking.stated {
        Some(side) => side == Side::Input,
        None => parsed.marking.may_be_input() && naming::answer_path(entry.path()).is_file(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;
    use std::os::unix::fs::symlink;

    /// Each file holds its own name.
    fn folder_of(paths: &str) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for path in paths.split(' ') {
            fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
            fs::write(folder.path().join(path), path).unwrap();
        }
        folder
    }

    fn pairs(folder: &Path) -> String {
        let answer = |case: &Case| Some(fs::read_to_string(case.answer.as_ref()?.path()?).unwrap());
        let cases = find(folder, Scheme::Any, |_| true).unwrap().cases;
        let pairs = cases
            .iter()
            .map(|case| format!("{}={}", case.name, answer(case).unwrap_or_default()));
        pairs.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_naming_is_paired() {
        for (paths, expected) in [
            (
                "x.in x.out x.sol y.IN y.Ans y.sol z.in",
                "x=x.sol y=y.Ans z=",
            ),
            ("10.in 2.in sample/9.in A.in a.out", "sample/9= 2= 10= A="),
            (
                "in1 out1 in2.txt out2.txt input3.txt output3.txt",
                "in1=out1 in2=out2.txt input3=output3.txt",
            ),
            (
                "in_1 out_1 x.in.txt x.out.txt entrada2 saida2",
                "entrada2=saida2 in_1=out_1 x=x.out.txt",
            ),
            (
                "in/x.txt out/x.txt g/in/y.in g/out/y.out",
                "g/y=g/out/y.out x=out/x.txt",
            ),
            (
                "input/input1.txt output/output1.txt input/b.in output/b.in",
                "b=output/b.in input1=output/output1.txt",
            ),
            (
                "tests/01 tests/01.a tests/02 1383 lib.a",
                "tests/01=tests/01.a tests/02=",
            ),
            ("input.txt 1/in 1/out index.txt in1.cpp", "1/in=1/out"),
            ("in1.txt ans1.txt ans.txt", "in1=ans1.txt"),
            (
                "A_input0.txt A_output0.txt B_input0.txt my_input.txt",
                "A_input0=A_output0.txt B_input0=",
            ),
            (
                "a.in1 a.ans1 b.in.1 b.out.1 log_in2.c",
                "a.in1=a.ans1 b.in.1=b.out.1",
            ),
            ("1.in 1.res 2.INP 2.out", "1=1.res 2=2.out"),
            ("I.1 O.1 i.2 o.2 I.3 i.c o.h", "I.1=O.1 i.2=o.2 I.3="),
            ("x.in x.out x.files/y.in x.files/y.out", "x=x.out"),
            ("output/1.in output/1.out", "output/1=output/1.out"),
            ("x.in out/x .y.in __MACOSX/z.in", "x="),
            ("x.in x.out in/x out/x", "in/x=out/x x.in=x.out"),
            (
                "in/2_in.txt out/2_out.txt in/a_in_3.in out/a_out_3.out in/inEco1.txt out/outEco1.txt",
                "2_in=out/2_out.txt a_in_3=out/a_out_3.out inEco1=out/outEco1.txt",
            ),
            ("eco.i4 eco.o4 eco.i5 old.i1", "eco.i4=eco.o4 eco.i5="),
            ("e1.txt s1.txt tin1 tout1", "e1=s1.txt tin1=tout1"),
            (
                "1-Entrada.dat 1-Saída.dat inputs/a.txt outputs/a.txt",
                "1-Entrada.dat=1-Saída.dat inputs/a=outputs/a.txt",
            ),
            (
                "time_in.in time_out.in time_out.out",
                "time_in= time_out=time_out.out",
            ),
            ("in/e in/s out/e out/s", "e=out/e s=out/s"),
            (
                "login/in login/out logout/in logout/out",
                "login/in=login/out logout/in=logout/out",
            ),
            (
                "E.cpp S.cpp input.h output.h Entrada.java Saida.java I/1.txt O/1.txt",
                "",
            ),
            (
                "in1 out1 in1.txt out1.txt input1.txt",
                "in1=out1 in1.txt=out1.txt input1=",
            ),
        ] {
            assert_eq!(pairs(folder_of(paths).path()), expected, "{paths}");
        }
    }

    #[test]
    fn an_answer_written_where_it_belongs_is_found() {
        for (input, answer) in [
            ("g/x.in", "g/x.out"),
            ("x.in.txt", "x.out.txt"),
            ("x.inp", "x.out"),
            ("I.1", "O.1"),
            ("A_input0.txt", "A_output0.txt"),
            ("a.in1", "a.out1"),
            ("eco.i4", "eco.o4"),
            ("in/2_in.txt", "out/2_out.txt"),
            ("inputs/a.txt", "outputs/a.txt"),
            ("input1.txt", "output1.txt"),
            ("in/x", "out/x"),
            ("in/x.in", "in/x.out"),
            ("in/g/x", "out/g/x"),
            ("input/input1.txt", "output/output1.txt"),
            ("tests/01", "tests/01.a"),
        ] {
            let folder = folder_of(&format!("{input} {answer}"));
            assert_eq!(
                naming::answer_path(&folder.path().join(input)),
                folder.path().join(answer)
            );
            assert!(
                pairs(folder.path()).ends_with(&format!("={answer}")),
                "{input}"
            );
        }
    }

    #[test]
    fn odd_files_are_named_and_the_rest_are_kept() {
        let outer = folder_of("beside.in c/a.in c/ok.in c/ok.ans c/ok.out c/lost.out c/fifo.out");
        let root = outer.path().join("c");
        fs::write(root.join("a.out"), b"\x7fELF...").unwrap();
        assert!(
            std::process::Command::new("mkfifo")
                .arg(root.join("fifo.in"))
                .status()
                .unwrap()
                .success()
        );
        for (target, link) in [
            ("nothing", "gone.in"),
            ("self.in", "self.in"),
            (".", "here"),
            ("..", "up"),
        ] {
            symlink(target, root.join(link)).unwrap();
        }
        let suite = find(&root, Scheme::Any, |_| true).unwrap();
        let faults: Vec<_> = suite
            .cases
            .iter()
            .map(|case| (&*case.name, case.fault.is_some()))
            .collect();
        assert_eq!(
            faults,
            [
                ("a", false),
                ("fifo", true),
                ("gone", true),
                ("ok", false),
                ("self", true)
            ]
        );
        assert!(suite.cases[0].answer.is_none());
        for named in ["c/here", "c/up", "lost.out", "ok.out"] {
            assert!(
                suite
                    .warnings
                    .iter()
                    .any(|warning| warning.to_string().contains(named)),
                "{named}"
            );
        }
        assert_eq!(suite.warnings.len(), 4);
    }

    #[test]
    fn links_that_multiply_a_folder_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        for level in 0..11 {
            let here = folder.path().join(level.to_string());
            fs::create_dir(&here).unwrap();
            for link in ["a", "b"] {
                symlink(format!("../{}", level + 1), here.join(link)).unwrap();
            }
        }
        let error = find(folder.path(), Scheme::Any, |_| true).err().unwrap();
        assert!(error.to_string().contains("links to folders"));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn names_that_are_not_utf8_stay_apart() {
        let folder = tempfile::tempdir().unwrap();
        for name in [b"\xe1.in", b"\xe9.in", b"z\xe9.in".as_slice()] {
            fs::write(folder.path().join(std::ffi::OsStr::from_bytes(name)), "").unwrap();
        }
        let suite = find(folder.path(), Scheme::Any, |_| true).unwrap();
        let names: Vec<_> = suite.cases.iter().map(|case| &case.name).collect();
        assert_eq!(names, [r"\xe1.in", r"\xe9.in", "z\u{fffd}"]);
        assert_eq!(suite.warnings.len(), 3);
        for (warning, name) in suite.warnings.iter().zip(names) {
            assert!(warning.to_string().ends_with(name), "{warning}");
        }
    }
}
