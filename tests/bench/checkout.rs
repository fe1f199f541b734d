//! Copies of this repository at some revision, and how long they take to build.

use crate::measure::{Bench, Contender, Measurement, REPOSITORY};

/// The folder of one revision's files. It lies under `target/`, so that its build is kept.
pub struct Checkout(String);

impl Checkout {
    /// Also downloads the revision's dependencies, so that no build waits for them.
    pub fn of(bench: &Bench, revision: &str) -> Self {
        let git = format!("git -C '{REPOSITORY}'");
        let commit = bench.printed_by(&format!("{git} rev-parse '{revision}'"));
        let folder = format!("{}/{commit}", env!("CARGO_TARGET_TMPDIR"));
        bench.shell(&format!(
            "mkdir -p '{folder}' && cd '{folder}' && {git} archive {commit} | tar x && cargo fetch -q"
        ));
        Self(folder)
    }

    pub fn release_binary(&self, bench: &Bench) -> String {
        bench.shell(&self.within("cargo build -q --release"));
        format!("{}/target/release/juiz", self.0)
    }

    fn within(&self, command: &str) -> String {
        format!("cd '{}' && CARGO_TARGET_DIR=target {command}", self.0)
    }

    fn first_command_of_readme(&self) -> String {
        let readme = std::fs::read_to_string(format!("{}/README.md", self.0)).unwrap();
        let line = readme.lines().find(|line| line.starts_with("cargo "));
        line.unwrap().split('#').next().unwrap().trim().to_owned()
    }

    fn measure_clean(&self, bench: &Bench, command: &str) -> Measurement {
        let clean = self.within("rm -rf target");
        bench.measure(&Contender::new("cargo", self.within(command)).before(&clean))
    }
}

/// Measures the README's first command and a release build, once each, from a clean checkout.
pub fn run(other_revision: Option<&str>) {
    let bench = Bench::new();
    let head = Checkout::of(&bench, "HEAD");
    let other = other_revision.map(|revision| Checkout::of(&bench, revision));
    println!("\n| command | juiz | other revision | × other revision |\n|---|---|---|---|");
    for command in [&head.first_command_of_readme(), "cargo build --release"] {
        let own = head.measure_clean(&bench, command);
        match other.as_ref().map(|it| it.measure_clean(&bench, command)) {
            Some(rival) => {
                let ratio = own.seconds / rival.seconds;
                println!("| `{command}` | {own} | {rival} | {ratio:.2} |");
            }
            None => println!("| `{command}` | {own} | | |"),
        }
    }
}
