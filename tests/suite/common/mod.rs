//! A folder of its own for each test, and the `juiz` binary run in it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

pub use serde_json::{Value, json};

pub const JUIZ: &str = env!("CARGO_BIN_EXE_juiz");

/// A path in this repository.
pub fn repository(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The user's `PATH`, with a version manager's shims last: each start through one of pyenv's costs
/// a tenth of a second. The tests of shims make their own.
pub fn search_path() -> String {
    let path = std::env::var("PATH").unwrap_or_default();
    let mut folders: Vec<_> = path.split(':').collect();
    folders.sort_by_key(|folder| folder.ends_with("/shims"));
    folders.join(":")
}

/// Says aloud that a test is skipped, which in CI is a failure.
pub fn skip(why: &str) -> bool {
    assert!(
        std::env::var_os("CI").is_none(),
        "{why}, and in CI no test may skip"
    );
    // Straight to stderr, which the test harness does not capture.
    let _ = writeln!(
        std::io::stderr(),
        "SKIPPED {}: {why}",
        std::thread::current().name().unwrap_or("a test")
    );
    false
}

/// Whether all these programs are installed. If not, the test should return.
pub fn needs(programs: &[&str]) -> bool {
    let path = search_path();
    let missing = programs
        .iter()
        .find(|program| !std::env::split_paths(&path).any(|folder| folder.join(program).is_file()));
    missing.is_none_or(|program| skip(&format!("{program} is not installed")))
}

/// Waits for something that must happen, for longer than the busiest machine needs.
pub fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !happened() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The user works in `work`; juiz's temporary files go in `tmp` and its settings in `config`.
pub struct Lab(tempfile::TempDir);

impl Lab {
    pub fn new() -> Self {
        let lab = Self(tempfile::Builder::new().prefix("lab").tempdir().unwrap());
        // `.git` ends the search for a workspace.
        ["work/.git", "tmp"]
            .iter()
            .for_each(|folder| std::fs::create_dir_all(lab.0.path().join(folder)).unwrap());
        lab
    }

    /// A lab whose problem `p` has these cases, named from 1.
    pub fn with_cases(cases: &[(&str, &str)]) -> Self {
        let lab = Self::new();
        for (number, (input, answer)) in (1..).zip(cases) {
            lab.write(&format!("cases/p/{number}.in"), input)
                .write(&format!("cases/p/{number}.out"), answer);
        }
        lab
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// What juiz has left among its temporary files.
    pub fn litter(&self) -> Vec<PathBuf> {
        std::fs::read_dir(self.root().join("tmp"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect()
    }

    /// Any program, in the lab's folder and environment. All tests share the compile cache, but not
    /// stored results.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).stdin(Stdio::null());
        command
            .env("TMPDIR", self.root().join("tmp"))
            .env("XDG_CONFIG_HOME", self.root().join("config"));
        command
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .env("LC_ALL", "C.UTF-8");
        command.env("PATH", search_path());
        command.env("JUIZ_RESULTS_NAMESPACE", self.root());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    /// `juiz` with these arguments, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(JUIZ);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn juiz(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn juiz_with(&self, arguments: &str, stdin: impl AsRef<[u8]>) -> Ran {
        let file = self.root().join("stdin");
        std::fs::write(&file, stdin).unwrap();
        self.command(arguments)
            .stdin(std::fs::File::open(file).unwrap())
            .output()
            .unwrap()
            .into()
    }

    /// Writes a solution, submits it to `p`, and returns its run.
    pub fn submit(&self, name: &str, source: impl AsRef<[u8]>, flags: &str) -> Value {
        self.write(name, source)
            .juiz(&format!("submit p '{name}' --format json {flags}"))
            .run()
    }
}

#[derive(Debug)]
pub struct Ran {
    /// -1 for a signal.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self {
            status: output.status.code().unwrap_or(-1),
            stdout,
            stderr,
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(
            self.status, status,
            "\nstdout:\n{}\nstderr:\n{}",
            self.stdout, self.stderr
        );
        self
    }

    /// Asserts that stdout or stderr holds `words`.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        // A long sentence is wrapped at any of its spaces.
        let unwrapped = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
        let has = |text: &String| {
            text.contains(words) || !words.contains('\n') && unwrapped(text).contains(words)
        };
        assert!(
            has(&self.stdout) || has(&self.stderr),
            "no {words:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// The first run of a JSON report.
    #[track_caller]
    pub fn run(&self) -> Value {
        self.json()["runs"][0].take()
    }
}

/// The verdicts of a run's cases, separated by spaces.
pub fn verdicts(run: &Value) -> String {
    run["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["verdict"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The message of a run's first case, or else its own.
pub fn message(run: &Value) -> &str {
    run["cases"][0]["message"]
        .as_str()
        .or(run["message"].as_str())
        .unwrap_or_default()
}

/// Asserts a run's verdict, and shows the run if it is another.
#[track_caller]
pub fn assert_verdict(run: &Value, verdict: &str) {
    assert_eq!(run["verdict"], verdict, "{run:#}");
}

/// Snapshot settings that hide what is measured, and the system's confinement.
pub fn steady() -> insta::Settings {
    let mut settings = insta::Settings::clone_current();
    settings.add_filter(r"(?m)(slowest|mais lento)[^\n]*$", "[figures]");
    settings.add_filter(
        r"(?m)^(\s*(?:confinement|confinamento):?\s+).*$",
        "$1[level]",
    );
    settings
}

/// For a Chromium that shows no window, and reaches nothing but this machine.
pub fn chromium_flags(lab: &Lab) -> Vec<String> {
    let flags = "--headless --hide-scrollbars --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update --no-proxy-server";
    let own = [
        Some("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1".to_owned()),
        Some(format!(
            "--user-data-dir={}",
            lab.root().join("chromium").display()
        )),
        rustix::process::geteuid()
            .is_root()
            .then(|| "--no-sandbox".into()),
    ];
    flags
        .split(' ')
        .map(String::from)
        .chain(own.into_iter().flatten())
        .collect()
}
