//! Running contenders in turn, and taking their medians.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

pub const JUIZ: &str = env!("CARGO_BIN_EXE_juiz");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
pub const SUM: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
const PATIENCE: Duration = Duration::from_secs(100);

/// A temporary folder with its own cache.
pub struct Bench(tempfile::TempDir);

pub struct Contender {
    pub name: &'static str,
    command: String,
    /// A shell command to run, untimed, before each round.
    before: Option<String>,
    /// A shell command that must succeed after each round. It finds the output in `log`.
    check: Option<String>,
    status: i32,
    rounds: usize,
}

impl Contender {
    pub fn new(name: &'static str, command: impl Into<String>) -> Self {
        Self {
            name,
            command: command.into(),
            before: None,
            check: None,
            status: 0,
            rounds: usize::MAX,
        }
    }

    pub fn before(self, command: &str) -> Self {
        Self {
            before: Some(command.into()),
            ..self
        }
    }

    pub fn check(self, command: &str) -> Self {
        Self {
            check: Some(command.into()),
            ..self
        }
    }

    pub fn exits(self, status: i32) -> Self {
        Self { status, ..self }
    }

    pub fn at_most(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Figure {
    /// Infinite for one that was given up on.
    pub seconds: f64,
    pub mib: f64,
}

impl std::fmt::Display for Figure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.seconds {
            f64::INFINITY => write!(f, "over {} s", PATIENCE.as_secs()),
            1.0.. => write!(f, "{:.2} s, {:.0} MiB", self.seconds, self.mib),
            _ => write!(f, "{:.1} ms, {:.0} MiB", self.seconds * 1000.0, self.mib),
        }
    }
}

impl Bench {
    pub fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        bench.shell(&format!(
            "mkdir .git tmp && cc -O2 -o loop '{REPOSITORY}/tests/bench/programs/loop.c'"
        ));
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        self.repeat(name, "", text, 1, "");
    }

    /// Writes a large file without holding it: a child's peak memory starts from its parent's.
    pub fn repeat(&self, name: &str, start: &str, text: &str, times: usize, end: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        let mut file = BufWriter::new(File::create(self.path(name)).unwrap());
        let parts = [start]
            .into_iter()
            .chain(std::iter::repeat_n(text, times))
            .chain([end]);
        parts.for_each(|part| file.write_all(part.as_bytes()).unwrap());
    }

    /// So many cases of adding two numbers.
    pub fn sums(&self, folder: &str, count: usize) {
        for number in 1..=count {
            self.write(&format!("{folder}/{number}.in"), &format!("{number} 7\n"));
            self.write(
                &format!("{folder}/{number}.out"),
                &format!("{}\n", number + 7),
            );
        }
    }

    /// `juiz` stands for the binary under test. Only a line with shell syntax gets a shell.
    pub fn command(&self, line: &str) -> Command {
        let line = line.replace("juiz ", &format!("'{JUIZ}' "));
        let words = if line.contains(['|', '<', '>', '&', ';', '$']) {
            vec!["sh".into(), "-c".into(), line]
        } else {
            shlex::split(&line).unwrap()
        };
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .env_remove("LD_LIBRARY_PATH");
        command
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("TMPDIR", self.path("tmp"));
        command
    }

    pub fn shell(&self, line: &str) {
        let log = || {
            fs::read_to_string(self.path("log"))
                .unwrap_or_default()
                .chars()
                .take(3000)
                .collect::<String>()
        };
        assert!(
            self.command(line).status().unwrap().success(),
            "{line} failed\n{}",
            log()
        );
    }

    /// Each contender's median, after a round to warm up. They take turns, so that they meet the
    /// same machine.
    pub fn race(&self, rounds: usize, contenders: &[Contender]) -> Vec<Figure> {
        let mut figures: Vec<Vec<Figure>> = vec![Vec::new(); contenders.len()];
        for round in 0..=rounds {
            for (contender, figures) in contenders.iter().zip(&mut figures) {
                if round <= contender.rounds
                    && figures.iter().all(|figure| figure.seconds.is_finite())
                {
                    let figure = self.once(contender);
                    figures.extend((round > 0 || figure.seconds.is_infinite()).then_some(figure));
                }
            }
        }
        let median = |mut figures: Vec<Figure>| {
            figures.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
            Figure {
                mib: figures.iter().map(|figure| figure.mib).fold(0.0, f64::max),
                ..figures[figures.len() / 2]
            }
        };
        figures.into_iter().map(median).collect()
    }

    #[allow(
        unsafe_code,
        clippy::zombie_processes,
        reason = "only wait4 gives one child's peak memory"
    )]
    pub fn once(&self, contender: &Contender) -> Figure {
        contender
            .before
            .iter()
            .for_each(|command| self.shell(command));
        let log = File::create(self.path("log")).unwrap();
        let mut command = self.command(&contender.command);
        command
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .process_group(0);
        let started = Instant::now();
        let child = rustix::process::Pid::from_child(&command.spawn().unwrap());
        let (done, waiting) = mpsc::channel();
        let patience = if contender.rounds == usize::MAX {
            PATIENCE * 10
        } else {
            PATIENCE
        };
        let watchdog = std::thread::spawn(move || {
            waiting.recv_timeout(patience).is_err()
                && rustix::process::kill_process_group(child, rustix::process::Signal::KILL).is_ok()
        });
        let mut status = 0;
        // SAFETY: all zeroes is a valid `rusage`, and both pointers are to live locals.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::wait4(child.as_raw_nonzero().get(), &mut status, 0, &mut usage);
            usage
        };
        let figure = Figure {
            seconds: started.elapsed().as_secs_f64(),
            mib: usage.ru_maxrss as f64 / 1024.0,
        };
        let _ = done.send(());
        if watchdog.join().unwrap() {
            return Figure {
                seconds: f64::INFINITY,
                ..figure
            };
        }
        if status != contender.status << 8 {
            self.shell("head -c 3000 log");
            panic!("{} ended with wait status {status}", contender.command);
        }
        contender
            .check
            .iter()
            .for_each(|command| self.shell(command));
        figure
    }
}
