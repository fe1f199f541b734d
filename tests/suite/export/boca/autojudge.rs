//! Calling a package's scripts with the arguments, in the folders and in the order that BOCA does.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Output;

use super::verdict_by_juiz;
use crate::common::{Lab, repository, search_path};

pub struct Autojudge<'a> {
    lab: &'a Lab,
    /// The unpacked package.
    pub package: PathBuf,
    /// The folder in which each run gets one of its own.
    runs: PathBuf,
}

impl<'a> Autojudge<'a> {
    /// Unpacks a package, and runs its test scripts.
    pub fn load(lab: &'a Lab, zip: &str) -> Self {
        let safeexec = lab.root().join("bin/safeexec");
        if !safeexec.exists() {
            fs::create_dir(lab.root().join("bin")).unwrap();
            let source = repository("tests/suite/export/boca/safeexec.c");
            let mut gcc = lab.program("gcc");
            gcc.arg(source).arg("-o").arg(safeexec);
            assert!(gcc.status().unwrap().success());
        }
        let autojudge = Self {
            lab,
            package: unpack(lab, zip),
            runs: lab.root().to_owned(),
        };
        let tests = autojudge.package.join("tests");
        for test in names_in(&tests) {
            let ended = autojudge.call(&tests.join(test), &tests, &[]);
            assert!(ended.status.success(), "{ended:?}");
        }
        autojudge
    }

    /// Where there is a jail, BOCA works in its `tmp`.
    pub fn in_jail(self) -> Self {
        let runs = self.lab.root().join("bocajail/tmp");
        fs::create_dir_all(&runs).unwrap();
        Self { runs, ..self }
    }

    fn call(&self, script: &Path, folder: &Path, arguments: &[&str]) -> Output {
        let bin = self.lab.root().join("bin");
        let path = format!("{}:{}", bin.display(), search_path());
        // A file that was just written may still be open in another thread's child, and so be busy.
        let mut command = self.lab.program("bash");
        command.arg(script).args(arguments);
        command.current_dir(folder).env("PATH", path);
        command.output().unwrap()
    }

    /// BOCA's verdict for a source, and all that the scripts said.
    pub fn judge(&self, source: &Path) -> (&'static str, String) {
        let extension = match source.extension().unwrap().to_str().unwrap() {
            "py" => "py3",
            other => other,
        };
        let folder = tempfile::tempdir_in(&self.runs).unwrap();
        let mut run = Run {
            autojudge: self,
            folder: folder.path(),
            extension,
            log: String::new(),
        };
        (run.judge(source), run.log)
    }

    /// BOCA calls too much memory or output a run-time error.
    #[track_caller]
    pub fn assert_verdict(&self, source: &Path, by_juiz: &str) {
        let expected = match by_juiz {
            "MLE" | "OLE" => "RE",
            other => other,
        };
        let (verdict, log) = self.judge(source);
        assert_eq!(verdict, expected, "{}\n{log}", source.display());
    }

    /// Asserts a solution's verdict on the problem `p`, and on its export by juiz and by the autojudge.
    #[track_caller]
    pub fn assert_everywhere(&self, file: &str, source: &str, verdict: &str) {
        let lab = self.lab.write(file, source);
        assert_eq!(verdict_by_juiz(lab, "p", file), verdict, "{source}");
        assert_eq!(verdict_by_juiz(lab, "p.zip", file), verdict, "{source}");
        self.assert_verdict(&lab.path(file), verdict);
    }
}

struct Run<'a> {
    autojudge: &'a Autojudge<'a>,
    folder: &'a Path,
    extension: &'a str,
    log: String,
}

impl Run<'_> {
    fn judge(&mut self, source: &Path) -> &'static str {
        let package = &self.autojudge.package;
        let script = package.join("limits").join(self.extension);
        let printed = self.autojudge.call(&script, &package.join("limits"), &[]);
        let printed = String::from_utf8(printed.stdout).unwrap();
        let limits: Vec<_> = printed.lines().collect();
        assert!(limits.len() == 4 && limits.iter().all(|line| line.parse::<f64>().is_ok()));

        let name = source.file_name().unwrap().to_str().unwrap();
        fs::copy(source, self.folder.join(name)).unwrap();
        let arguments = [name, "basename", limits[0], limits[2]];
        match self.script("compile", "", &arguments).status.code() {
            Some(0) => {}
            Some(1) => return "CE",
            _ => return "JE",
        }
        self.extract(&format!("compare/{}", self.extension));
        fs::create_dir(self.folder.join("team")).unwrap();
        let mut verdict = "AC";
        for case in names_in(&package.join("input")) {
            match self.judge_case(&case, &limits) {
                "AC" => {}
                "PE" => verdict = "PE",
                failure => return failure,
            }
        }
        verdict
    }

    fn judge_case(&mut self, case: &str, limits: &[&str]) -> &'static str {
        let input = self.extract(&format!("input/{case}"));
        let answer = self.extract(&format!("output/{case}"));
        let tmp = self.folder.join("tmp");
        let _ = fs::remove_dir_all(&tmp);
        fs::create_dir(&tmp).unwrap();
        for program in ["basename", "run.jar", "run.exe"] {
            let _ = fs::copy(self.folder.join(program), tmp.join(program));
        }
        let ended = self.script("run", "tmp", &[&["basename", &input], limits].concat());
        match ended.status.code() {
            Some(0) => {}
            Some(2 | 7 | 8 | 9) => return "RE",
            Some(3) => return "TLE",
            _ => return "JE",
        }
        let output = format!("{}/team/{case}", self.folder.display());
        fs::write(&output, ended.stdout).unwrap();
        let ended = self.script("compare", "", &[&output, &answer, &input]);
        self.log += &String::from_utf8_lossy(&ended.stdout);
        match ended.status.code() {
            Some(4) => "AC",
            Some(5) => "PE",
            Some(6) => "WA",
            _ => "JE",
        }
    }

    /// BOCA takes only the files that it needs out of the zip.
    fn extract(&self, name: &str) -> String {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::copy(self.autojudge.package.join(name), &path).unwrap();
        path.display().to_string()
    }

    fn script(&mut self, kind: &str, subfolder: &str, arguments: &[&str]) -> Output {
        let script = self.extract(&format!("{kind}/{}", self.extension));
        let folder = self.folder.join(subfolder);
        let ended = self.autojudge.call(script.as_ref(), &folder, arguments);
        if kind == "compile" {
            self.log += &String::from_utf8_lossy(&ended.stdout);
        }
        self.log += &String::from_utf8_lossy(&ended.stderr);
        ended
    }
}

pub fn unpack(lab: &Lab, zip: &str) -> PathBuf {
    let folder = tempfile::tempdir_in(lab.root()).unwrap().keep();
    let mut archive = zip::ZipArchive::new(File::open(lab.path(zip)).unwrap()).unwrap();
    archive.extract(&folder).unwrap();
    folder
}

/// The names in a folder, in the order of their bytes.
pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}
