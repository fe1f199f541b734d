//! The walkthroughs, done as a reader would do them.
//!
//! A `sh` block is run. Each line of a `text` block must be in what the last one printed. Any other
//! block is a file, and the paragraph before it ends with the file's name.

use std::path::Path;

use crate::common::{Lab, Ran, needs, repository, search_path};

fn follow(page: &str, locale: &str) {
    if !needs(&["python3", "cc"]) {
        return;
    }
    let lab = Lab::new();
    let text = std::fs::read_to_string(repository(&format!("docs/walkthroughs/{page}"))).unwrap();
    let parts: Vec<_> = text.split("```").collect();
    let juiz = Path::new(env!("CARGO_BIN_EXE_juiz")).parent().unwrap();
    let path = format!("{}:{}", juiz.display(), search_path());
    let mut printed = String::new();
    let mut lines_checked = 0;
    for [prose, block] in parts.as_chunks().0 {
        match block.split_once('\n').unwrap() {
            ("sh", commands) => {
                let mut shell = lab.program("sh");
                shell
                    .args(["-c", commands])
                    .env("PATH", &path)
                    .env("LC_ALL", locale);
                let ran = Ran::from(shell.output().unwrap());
                assert!(ran.status <= 1, "{commands}{ran:?}");
                printed = ran.stdout;
            }
            ("text", lines) => {
                for line in lines.lines() {
                    assert!(printed.contains(line), "no {line} in\n{printed}");
                    lines_checked += 1;
                }
            }
            (_, content) => {
                lab.write(prose.rsplit('`').nth(1).unwrap(), content);
            }
        }
    }
    assert!(lines_checked > 0);
}

#[test]
fn the_students_in_english() {
    follow("student.en.md", "C.UTF-8");
}

#[test]
fn the_students_in_portuguese() {
    follow("student.pt.md", "pt_BR.UTF-8");
}

#[test]
fn the_teachers_in_english() {
    follow("teacher.en.md", "C.UTF-8");
}

#[test]
fn the_teachers_in_portuguese() {
    follow("teacher.pt.md", "pt_BR.UTF-8");
}
