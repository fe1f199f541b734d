//! Problems in every format, written small by each test and judged through the command line.

mod archives;
mod boca;
mod cms;
mod dmoj;
mod library_checker;
mod polygon;
mod scripts;
mod verify;

mod case_files;
mod classroom;
mod foreign;
mod kattis;
mod own;
mod plain_folders;
mod protocols;
mod tko;
mod vpl;

use std::io::Write;

use crate::common::{Lab, Value};

/// Solutions to the problem that most tests pose: double a number.
const DOUBLE: &str = "print(2 * int(input()))\n";
const SQUARE: &str = "print(int(input()) ** 2)\n";
const SPACED: &str = "print('', 2 * int(input()))\n";
const CRASH: &str = "raise SystemExit(3)\n";

impl Lab {
    fn with(files: &[(&str, &str)]) -> Self {
        let lab = Self::new();
        lab.put(files);
        lab
    }

    fn put(&self, files: &[(&str, &str)]) {
        for (name, text) in files {
            self.write(name, text);
        }
    }

    /// Writes cases of the doubling problem, each from its name and its input.
    fn doubles(&self, folder: &str, extension: &str, cases: &[(&str, i32)]) {
        for (name, n) in cases {
            self.write(&format!("{folder}/{name}.in"), format!("{n}\n"));
            self.write(
                &format!("{folder}/{name}.{extension}"),
                format!("{}\n", 2 * n),
            );
        }
    }

    fn link(&self, target: &str, link: &str) {
        std::os::unix::fs::symlink(target, self.path(link)).unwrap();
    }

    /// Zips what a folder holds.
    fn pack(&self, zip: &str, folder: &str) {
        let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        let walk = walkdir::WalkDir::new(self.path(folder))
            .into_iter()
            .flatten();
        for file in walk.filter(|entry| entry.file_type().is_file()) {
            let name = file.relative_path().to_str().unwrap();
            writer
                .start_file(name, zip::write::SimpleFileOptions::default())
                .unwrap();
            writer
                .write_all(&std::fs::read(file.path()).unwrap())
                .unwrap();
        }
        self.write(zip, writer.finish().unwrap().into_inner());
    }

    /// The report of a command that must exit with `status`.
    #[track_caller]
    fn exits(&self, arguments: &str, status: i32) -> String {
        let ran = self.juiz(arguments).exits(status);
        assert!(self.litter().is_empty());
        ran.stdout
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, cause: &str) {
        self.juiz(arguments).exits(2).says(cause);
    }

    #[track_caller]
    fn runs(&self, arguments: &str, status: i32) -> Value {
        self.juiz(&format!("{arguments} --format json"))
            .exits(status)
            .json()["runs"]
            .take()
    }

    /// The first run's cases, as `name:verdict`.
    #[track_caller]
    fn cases(&self, arguments: &str, status: i32) -> String {
        let runs = self.runs(arguments, status);
        let cases = runs[0]["cases"].as_array().unwrap().iter();
        let words: Vec<_> = cases
            .map(|case| format!("{}:{}", case["name"], case["verdict"]))
            .collect();
        words.join(" ").replace('"', "")
    }
}
