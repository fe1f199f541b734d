//! Walking a folder of cases. Nothing met on the way is opened unless it is a regular file.

use std::collections::HashMap;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use walkdir::WalkDir;

use super::naming::{self, Role, Scheme};
use super::pair::{File, Suite, pair};
use crate::model::{Case, Content};
use crate::support::{cancel, files};
use crate::words::{At, Result, say, shown};

/// How many files and folders one problem may hold.
pub const MOST_FILES: usize = 1_000_000;

/// A few links to folders of links can make a tree without end.
const MOST_LINKED_FOLDERS: usize = 1000;

/// The cases below `root`, looking only into the folders that `enter` accepts by their path under
/// it. A `root` that does not exist has none.
pub fn find(root: &Path, scheme: Scheme, enter: impl Fn(&Path) -> bool) -> Result<Suite> {
    let mut suite = Suite::default();
    match std::fs::read_dir(root) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(suite),
        listing => drop(listing.at(root)?),
    }
    let mut met = Vec::new();
    let mut walk = WalkDir::new(root)
        .min_depth(1)
        .follow_links(true)
        .into_iter();
    let (mut seen, mut linked) = (0, 0);
    while let Some(entry) = walk.next() {
        seen += 1;
        if seen > MOST_FILES {
            return Err(say::too_many_files(MOST_FILES)).at(root);
        } else if linked > MOST_LINKED_FOLDERS {
            return Err(say::too_many_links(MOST_LINKED_FOLDERS)).at(root);
        } else if cancel::interrupted() {
            return Err(say::interrupted());
        }
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {
                linked += usize::from(entry.path_is_symlink());
                if files::is_hidden(entry.file_name()) || !enter(entry.relative_path()) {
                    walk.skip_current_dir();
                } else if entry.path_is_symlink() && leads_above(root, entry.path()) {
                    suite.warn(say::link_loop(shown(entry.path())));
                    walk.skip_current_dir();
                }
            }
            Ok(entry) if files::is_hidden(entry.file_name()) => {}
            Ok(entry) => met.push(File::new(entry.path().into(), entry.file_type().is_file())),
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                let under = path.strip_prefix(root).unwrap_or(&path);
                if path.file_name().is_some_and(files::is_hidden) || path.is_dir() && !enter(under)
                {
                    continue;
                } else if error.loop_ancestor().is_some() {
                    suite.warn(say::link_loop(shown(&path)));
                } else if path.is_dir() {
                    // There may be cases in it, so the run must not pass without them.
                    let case = Case::new(under.display().to_string(), Content::Embedded(b""), None);
                    let fault = Some(say::unreadable_folder(shown(&path)));
                    suite.cases.push(Case { fault, ..case });
                } else {
                    met.push(File::new(path.into(), false));
                }
            }
        }
    }
    Ok(pair(
        root,
        met,
        scheme,
        |path| Content::File(path.to_owned()),
        suite,
    ))
}

/// The walk sees a loop only on its way back in, after a tour of all that lies beside `root`.
fn leads_above(root: &Path, link: &Path) -> bool {
    matches!((root.canonicalize(), link.canonicalize()), (Ok(root), Ok(target)) if root.starts_with(&target))
}

/// The cases that the binary carries for a built-in problem.
pub fn embedded(problem: &str) -> Suite {
    let bytes: HashMap<_, _> = crate::problems::embedded::below(&format!("cases/{problem}"))
        .map(|(path, bytes)| (Path::new(path), bytes))
        .collect();
    let files = bytes
        .keys()
        .map(|path| File::new((*path).into(), true))
        .collect();
    pair(
        Path::new(""),
        files,
        Scheme::Any,
        |path| Content::Embedded(bytes[path]),
        Suite::default(),
    )
}

/// Whether an input lies at most `depth` levels below `folder`. It gives up on a large tree, as
/// it is asked about folders that may have nothing to do with juiz.
pub fn any_below(folder: &Path, depth: usize) -> bool {
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .max_depth(depth)
        .follow_links(true)
        .into_iter();
    walk.filter_entry(|entry| !files::is_hidden(entry.file_name()))
        .take(5000)
        .flatten()
        .any(|entry| {
            let reading = naming::read(
                entry.relative_path().as_os_str().as_bytes(),
                Scheme::Any,
                |_| false,
            );
            !entry.file_type().is_dir()
                && reading.is_some_and(|reading| match reading.role {
                    Role::Input => true,
                    Role::PossibleInput => naming::answer_path(entry.path()).exists(),
                    Role::Answer(_) => false,
                })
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
            ("output/1.in output/1.out", "output/1=output/1.out"),
            ("x.in out/x .y.in __MACOSX/z.in", "x="),
            ("x.in x.out in/x out/x", "in/x=out/x x.in=x.out"),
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
        for name in [b"\xe1.in", b"\xe9.in"] {
            fs::write(folder.path().join(std::ffi::OsStr::from_bytes(name)), "").unwrap();
        }
        assert_eq!(pairs(folder.path()), "á= é=");
    }
}
