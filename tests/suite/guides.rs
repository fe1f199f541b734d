//! The guides, followed as a reader would follow them.
//!
//! | block | what is done with it |
//! |---|---|
//! | `sh` | Each line is run. Only a block that is followed by its output may exit with 1. |
//! | `sh until-stopped` | Its one command runs until it has printed the `text` that follows. |
//! | `text` | Each line must be in what the last block printed, in order. `…` is any text. |
//! | `console` | Nothing: it installs juiz. |
//! | any other | It is a file, whose name is the last code in the paragraph before it. |

use std::fs::{self, File};
use std::path::Path;
use std::process::Child;

use crate::common::{JUIZ, Lab, Ran, eventually, needs, repository, search_path};

fn follow(guide: &str, locale: &str) {
    let lab = Lab::new();
    let text = fs::read_to_string(repository(&format!("docs/guides/{guide}.md"))).unwrap();
    let parts = Vec::from_iter(text.split("```"));
    let pairs = parts.as_chunks().0.iter();
    let mut blocks = pairs
        .map(|[prose, block]| (*prose, block.split_once('\n').unwrap()))
        .peekable();
    let mut outputs_checked = 0;
    while let Some((prose, (kind, content))) = blocks.next() {
        let quoted = blocks
            .next_if(|(_, (next, _))| kind.starts_with("sh") && *next == "text")
            .map(|(_, (_, lines))| lines);
        outputs_checked += usize::from(quoted.is_some());
        match kind {
            "sh" => run(&lab, locale, content, quoted),
            "sh until-stopped" => run_until_stopped(&lab, locale, content, quoted.unwrap()),
            "text" => panic!("no command prints\n{content}"),
            "console" => {}
            _ => {
                lab.write(prose.rsplit('`').nth(1).unwrap(), content);
            }
        }
    }
    assert!(outputs_checked > 0);
}

fn run(lab: &Lab, locale: &str, commands: &str, quoted: Option<&str>) {
    let folder = Path::new(JUIZ).parent().unwrap();
    let path = format!("{}:{}", folder.display(), search_path());
    let mut printed = String::new();
    for command in commands.lines() {
        let mut shell = lab.program("sh");
        shell.args(["-ec", command]);
        shell.env("PATH", &path).env("LC_ALL", locale);
        let ran = Ran::from(shell.output().unwrap());
        let shows_a_failure = ran.status == 1 && quoted.is_some();
        assert!(ran.status == 0 || shows_a_failure, "{command}\n{ran:?}");
        printed.extend([ran.stdout, ran.stderr]);
    }
    let missing = first_missing(quoted.unwrap_or_default(), &printed);
    assert_eq!(missing, None, "{commands}{printed}");
}

/// Kills its process, also when the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn run_until_stopped(lab: &Lab, locale: &str, command: &str, quoted: &str) {
    let arguments = command.trim().strip_prefix("juiz ").unwrap();
    // Whatever address the guide gives, a test listens on loopback, on any free port.
    let arguments = match arguments.split(' ').next().unwrap() {
        "serve" => {
            let assignment = arguments.split(" --bind").next().unwrap();
            format!("{assignment} --bind 127.0.0.1:0")
        }
        "listen" => format!("{arguments} --port 0"),
        _ => arguments.to_owned(),
    };
    let log = lab.root().join("log");
    let file = File::create(&log).unwrap();
    let mut juiz = lab.command(&arguments);
    juiz.env("LC_ALL", locale);
    juiz.stdout(file.try_clone().unwrap()).stderr(file);
    let mut running = Running(juiz.spawn().unwrap());
    eventually(&format!("{command}prints\n{quoted}"), || {
        let ended = running.0.try_wait().unwrap();
        let printed = String::from_utf8_lossy(&fs::read(&log).unwrap()).into_owned();
        assert_eq!(ended, None, "{command}{printed}");
        first_missing(quoted, &printed).is_none()
    });
}

/// The first piece of `quoted` that `printed` does not have in its place.
fn first_missing<'a>(quoted: &'a str, mut printed: &str) -> Option<&'a str> {
    for piece in quoted.split(['\n', '…']) {
        match printed.split_once(piece.trim()) {
            Some((_, rest)) => printed = rest,
            None => return Some(piece),
        }
    }
    None
}

macro_rules! guides {
    ($($reader:ident needs $programs:expr;)*) => {$(
        mod $reader {
            use super::{follow, needs};

            #[test]
            fn in_english() {
                if needs(&$programs) {
                    follow(concat!(stringify!($reader), ".en"), "C.UTF-8");
                }
            }

            #[test]
            fn in_portuguese() {
                if needs(&$programs) {
                    follow(concat!(stringify!($reader), ".pt"), "pt_BR.UTF-8");
                }
            }
        }
    )*};
}

guides! {
    student needs ["python3"];
    contestant needs ["python3", "g++"];
    teacher needs ["python3"];
    setter needs ["python3", "gcc", "g++"];
}
