//! Python cases that are forked from a warm interpreter, beside the same cases started afresh.

#![cfg(all(target_os = "linux", not(portable)))]

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::common::*;
use regex_lite::Regex;
use rustix::process::{Pid, Signal};

const PROBES: &str = include_str!("../fixtures/python-probes.txt");
/// Only a forked process has the interpreter's own classes.
const PRINT_START: &str =
    "print('forked' if 'QuickExit' in str(object.__subclasses__()) else 'fresh')\n";
const NEVER_PRINTED: &str = "no program prints this\n";

/// A lab whose problem `p` has these inputs and no right answer, if cases can be forked here.
fn forking(inputs: &[&str]) -> Option<Lab> {
    if !needs(&["python3"]) {
        return None;
    }
    let cases: Vec<_> = inputs.iter().map(|input| (*input, NEVER_PRINTED)).collect();
    let lab = Lab::with_cases(&cases);
    lab.write("problems/p/problem.toml", "hints = 'none'\n");
    let source = "import sys\nassert sys.version_info >= (3, 10)\n";
    let run = lab.submit("level.py", source, "--case ./1 --time-limit 60");
    let can_fork = run["confinement"] == "full" && run["verdict"] == "WA";
    (can_fork || skip("forking needs full confinement and Python 3.10")).then_some(lab)
}

/// Judges with `start` in `JUIZ_PYTHON_START`, and keeps the output in a folder of that name.
fn judge(mut command: Command, start: &str) -> Value {
    command.args(["--format", "json", "--save-output", start]);
    Ran::from(command.env("JUIZ_PYTHON_START", start).output().unwrap()).json()
}

/// What `source` prints on each case, with one worker.
fn outputs(lab: &Lab, source: &str, flags: &str, start: &str) -> Vec<String> {
    let command = lab.command(&format!("submit p a.py -j 1 --time-limit 60 {flags}"));
    lab.write("a.py", source);
    saved_outputs(lab, &judge(command, start)["runs"][0], start)
}

fn saved_outputs(lab: &Lab, run: &Value, folder: &str) -> Vec<String> {
    let read = |case: &Value| {
        assert_eq!(case["verdict"], "WA", "{run:#}");
        lab.read(&format!(
            "{folder}/{}.stdout",
            case["name"].as_str().unwrap()
        ))
    };
    run["cases"].as_array().unwrap().iter().map(read).collect()
}

fn distinct(outputs: &[String]) -> usize {
    outputs.iter().collect::<BTreeSet<_>>().len()
}

/// Everything that grading `class` shows but the figures, by student and case.
fn observe(lab: &Lab, arguments: &str, start: &str) -> BTreeMap<String, String> {
    let _ = std::fs::remove_dir_all(lab.path(start));
    let report = judge(lab.command(&format!("grade {arguments}")), start);
    let mut seen = BTreeMap::new();
    for run in report["runs"].as_array().unwrap() {
        let student = run["student"].as_str().unwrap();
        seen.insert(student.to_owned(), run["verdict"].to_string());
        for case in run["cases"].as_array().unwrap() {
            let verdict = &case["verdict"];
            assert_ne!(verdict, "JE", "{run:#}");
            let name = format!("{student}/{}", case["name"].as_str().unwrap());
            seen.insert(name.clone(), verdict.to_string());
            // How far a program got before it was stopped is a matter of chance.
            if ["AC", "TLE", "MLE"].iter().any(|name| verdict == name) {
                continue;
            }
            seen.insert(format!("{name}.message"), case["message"].to_string());
            for stream in ["stdout", "stderr"] {
                let problem = run["problem"].as_str().unwrap();
                let bytes = std::fs::read(lab.path(&format!("{start}/{problem}/{name}.{stream}")));
                let text = String::from_utf8_lossy(&bytes.unwrap()).into_owned();
                seen.insert(format!("{name}.{stream}"), text);
            }
        }
    }
    let varying = Regex::new(r"juiz-\w+/\d+|0x[0-9a-f]+").unwrap();
    for text in seen.values_mut() {
        *text = varying.replace_all(text, "…").into_owned();
    }
    seen
}

/// Returns what was seen, which is the same both ways.
#[track_caller]
fn assert_same_both_ways(lab: &Lab, arguments: &str) -> BTreeMap<String, String> {
    let fresh = observe(lab, arguments, "fresh");
    let warm = observe(lab, arguments, "warm");
    let names: BTreeSet<_> = fresh.keys().chain(warm.keys()).collect();
    let differences: Vec<_> = names
        .into_iter()
        .map(|name| (name, fresh.get(name), warm.get(name)))
        .filter(|(_, fresh, warm)| fresh != warm)
        .collect();
    assert!(differences.is_empty(), "{differences:#?}");
    warm
}

/// Adds each Python file below a folder of this repository as a student, and counts them.
fn enrol(lab: &Lab, class: &str, folder: &str) -> usize {
    let mut count = 0;
    for file in walkdir::WalkDir::new(repository(folder)).sort_by_file_name() {
        let path = file.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "py") {
            let mut source = std::fs::read(&path).unwrap();
            if String::from_utf8_lossy(&source).contains("rand") {
                source.splice(0..0, *b"__import__('random').seed(1)\n");
            }
            let name = path
                .strip_prefix(repository(""))
                .unwrap()
                .with_extension("");
            let student = name.to_str().unwrap().replace(['/', '.', '_'], "-");
            lab.write(&format!("{class}/{student}/main.py"), source);
            count += 1;
        }
    }
    count
}

#[test]
fn every_probe_sees_the_same_both_ways() {
    let Some(lab) = forking(&["1 2\n3\n", "a longer first line\n"]) else {
        return;
    };
    for section in PROBES.split("\n### ").skip(1) {
        let (name, source) = section.split_once('\n').unwrap();
        lab.write(&format!("class/{name}"), source);
    }
    let seen = assert_same_both_ways(&lab, "p class --time-limit 60");
    for (probe, printed) in [
        ("atexit", "first\nsecond\n"),
        ("late-thread", "late\n"),
        ("unflushed-writer", "unflushed"),
        ("del", "deleted\n"),
        ("shadows", "random types _socket True\n"),
        ("fresh-state", "False False False\n"),
    ] {
        assert_eq!(seen[&format!("{probe}/2.stdout")], printed);
    }
}

#[test]
fn every_python_file_in_the_repository_does_the_same_both_ways() {
    let Some(lab) = forking(&["3\n4\n5\n", "1 2 3\n4 5 6\n"]) else {
        return;
    };
    let folders = ["problems", "src", "tests"];
    let count: usize = folders.iter().map(|top| enrol(&lab, "class", top)).sum();
    assert!(count > 100);
    let seen = assert_same_both_ways(&lab, "p class --time-limit 10 --memory-limit 128");
    let have_run = seen.keys().filter(|name| name.ends_with("/1.stdout"));
    assert!(have_run.count() > count / 2);
}

#[test]
fn the_example_solutions_get_the_same_verdicts_both_ways() {
    let Some(lab) = forking(&[""]) else { return };
    for problem in ["velha", "sudoku"] {
        assert!(enrol(&lab, problem, &format!("problems/{problem}")) > 0);
        assert_same_both_ways(
            &lab,
            &format!("{problem} ./{problem} --time-limit 60 --memory-limit 64"),
        );
    }
}

#[test]
fn a_long_run_is_forked_unless_that_would_be_unsafe_or_unlike_a_fresh_start() {
    let Some(lab) = forking(&[""; 30]) else {
        return;
    };
    let starts = |flags, start| {
        let mut printed = outputs(&lab, PRINT_START, flags, start);
        printed.dedup();
        printed.concat()
    };
    assert_eq!(starts("", "usual"), "forked\n");
    assert_eq!(starts("--case '1?'", "usual"), "fresh\n");
    assert_eq!(starts("--case ./1", "warm"), "forked\n");
    assert_eq!(starts("", "fresh"), "fresh\n");
    assert_eq!(starts("--case ./1 --no-confine", "warm"), "fresh\n");
    assert_eq!(starts("--case ./1 --debug", "warm"), "fresh\n");

    let own_row = "[python]\nrun = ['{tool}', '-S', '{dir}/{main}']\n";
    lab.write("../config/juiz/languages.toml", own_row);
    assert_eq!(starts("--case ./1", "warm"), "fresh\n");
}

#[test]
fn a_start_up_hook_that_prints_or_keeps_something_runs_for_each_case() {
    let Some(lab) = forking(&[""; 2]) else { return };
    let base = lab.root().join("base");
    let mut ask = lab.program("python3");
    ask.args(["-m", "site", "--user-site"])
        .env("PYTHONUSERBASE", &base);
    let packages = Ran::from(ask.output().unwrap()).stdout;
    lab.write("a.py", PRINT_START);
    for (hook, start) in [
        ("pass", "forked"),
        ("print('hello', flush=True)", "fresh"),
        ("import mmap; shared = mmap.mmap(-1, 1)", "fresh"),
        ("kept = open(__file__)", "fresh"),
        (
            "import _thread, time; _thread.start_new_thread(time.sleep, (600,))",
            "fresh",
        ),
    ] {
        lab.write(&format!("{}/usercustomize.py", packages.trim()), hook);
        let mut command = lab.command("submit p a.py -j 1 --time-limit 60");
        command
            .env("PYTHONUSERBASE", &base)
            .env("XDG_CACHE_HOME", lab.root().join("cache"));
        let printed = saved_outputs(&lab, &judge(command, "warm")["runs"][0], "warm");
        assert!(printed.iter().all(|one| one.contains(start)), "{hook}");
    }
}

#[test]
fn each_forked_case_draws_its_own_random_numbers() {
    let Some(lab) = forking(&[""; 4]) else { return };
    let source = "import random\nprint(random.random())\n";
    assert_eq!(distinct(&outputs(&lab, source, "", "warm")), 4);
}

#[test]
fn a_forked_case_has_its_own_figures_and_limits() {
    let inputs = [
        "0", "0", "0", "1", "0", "2", "0", "3", "0", "4", "0", "5", "0",
    ];
    let Some(lab) = forking(&inputs) else { return };
    let source = "\
import os, time
task = int(input())
while task == 1: pass
if task == 2: large = b'x' * (200 << 20)
if task == 3: time.sleep(600)
if task == 4:
    large = b'x' * (50 << 20)
    while time.process_time() < 0.3: pass
if task == 5 and os.fork() == 0: time.sleep(600)
";
    lab.write("a.py", source);
    let command = lab.command("submit p a.py -j 1 --time-limit 2 --memory-limit 100");
    let run = &judge(command, "warm")["runs"][0];
    assert_eq!(
        verdicts(run),
        "WA WA WA TLE WA MLE WA TLE WA WA WA WA WA",
        "{run:#}"
    );
    let figure = |case: usize, name: &str| run["cases"][case][name].as_f64().unwrap();
    assert!(figure(9, "cpu_ms") >= 300.0 && figure(9, "memory_kib") > 50.0 * 1024.0);
    assert!(figure(10, "cpu_ms") < 300.0 && figure(10, "memory_kib") < 25.0 * 1024.0);
}

#[test]
fn one_interpreter_serves_a_class_and_keeps_its_students_apart() {
    let Some(lab) = forking(&[""]) else { return };
    // The judge numbers its temporary folders, and each program lies in one of them.
    let source = format!(
        "import os\n{PRINT_START}root = os.path.dirname(os.environ['HOME'])\n\
         def can_list(path):\n    try: return os.listdir(path) is not None\n    except OSError: return False\n\
         print(can_list(root), sum(can_list(f'{{root}}/{{n}}') for n in range(100)))\n"
    );
    let students = ["ana", "bia", "caio"];
    for student in students {
        lab.write(
            &format!("class/{student}.py"),
            format!("{source}# {student}\n"),
        );
    }
    judge(lab.command("grade p class -j 1 --time-limit 60"), "warm");
    let printed = students.map(|student| lab.read(&format!("warm/p/{student}/1.stdout")));
    assert_eq!(distinct(&printed), 1);
    // It can list its working folder and the folder of its own source.
    assert!(printed[0] == "forked\nFalse 2\n", "{printed:?}");
}

/// It prints each attempt that works. Signal 0 only asks whether a signal could be sent.
const REACH_OUT: &str = "\
import os, resource, socket
keeper = os.getppid()
others = open(f'/proc/{keeper}/task/{keeper}/children').read().split()
others = [int(other) for other in others if int(other) != os.getpid()]
def attempt(name, *arguments):
    try:
        eval(name)(*arguments)
        print(name, arguments)
    except OSError:
        pass
for other in others + [keeper]:
    attempt('os.kill', other, 0)
    attempt('open', f'/proc/{other}/mem', 'rb')
    attempt('os.readlink', f'/proc/{other}/fd/3')
    attempt('resource.prlimit', other, resource.RLIMIT_CORE)
attempt('os.killpg', keeper, 0)
attempt('open', input())
attempt('socket.socket')
if os.fork() == 0:
    attempt('os.setpgid', 0, keeper)
    attempt('os.setpgid', 0, 0)
    exit()
os.wait()
print('others' if len(others) >= 2 else 'alone')
";

#[test]
fn a_case_can_reach_neither_the_interpreter_nor_its_spares() {
    let Some(lab) = forking(&[""]) else { return };
    lab.write("cases/p/1.in", lab.path("cases/p/1.out").to_str().unwrap());
    assert_eq!(
        outputs(&lab, REACH_OUT, "--allow-read /proc", "warm"),
        ["others\n"]
    );
    let mut older_kernel = lab.command("submit p a.py --time-limit 60 --allow-read /proc");
    older_kernel.env("JUIZ_LANDLOCK_ABI", "1");
    assert_eq!(
        saved_outputs(&lab, &judge(older_kernel, "warm")["runs"][0], "warm"),
        ["others\n"]
    );

    if rustix::process::geteuid().is_root() && Path::new("/usr/bin/python3").exists() {
        let copy = lab.root().join("juiz");
        let succeeds = |command: &mut Command| assert!(command.status().unwrap().success());
        succeeds(lab.program("cp").arg(JUIZ).arg(&copy));
        succeeds(
            lab.program("chown")
                .args(["-R", "65534:65534"])
                .arg(lab.root()),
        );
        let mut command = lab.program(copy);
        command.args("submit p a.py --time-limit 60 --allow-read /proc".split(' '));
        command.uid(65534).gid(65534).env("PATH", "/usr/bin:/bin");
        command
            .env("XDG_CACHE_HOME", lab.root().join("cache"))
            .env("HOME", lab.root());
        let run = &judge(command, "warm")["runs"][0];
        assert_eq!(saved_outputs(&lab, run, "warm"), ["others\n"]);
    }
}

fn children(parent: i32) -> Vec<i32> {
    let threads = std::fs::read_dir(format!("/proc/{parent}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let lists = threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("children")));
    let lists = lists.collect::<String>();
    lists.split_whitespace().flat_map(str::parse).collect()
}

/// The interpreters and spares of a judge, which are in their keepers' process groups.
fn idle_processes(judge: i32) -> Vec<Pid> {
    let of_keeper = |keeper| {
        let all = children(keeper).into_iter().flat_map(Pid::from_raw);
        all.filter(move |child| {
            rustix::process::getpgid(Some(*child)).ok() == Pid::from_raw(keeper)
        })
    };
    children(judge).into_iter().flat_map(of_keeper).collect()
}

/// Starts a judge, and waits until a forked case waits for the file `go`.
fn paused_judge(lab: &Lab) -> std::process::Child {
    let source = format!(
        "import os, time\nopen('started', 'w').close()\n\
         while not os.path.exists({:?}): time.sleep(0.01)\nprint({:?})\n",
        lab.path("go"),
        NEVER_PRINTED.trim()
    );
    let mut command = lab
        .write("a.py", source)
        .command("submit p a.py -j 1 --time-limit 100");
    command
        .env("JUIZ_PYTHON_START", "warm")
        .stdout(Stdio::piped());
    let judge = command.spawn().unwrap();
    eventually("a case started", || {
        let mut files = walkdir::WalkDir::new(lab.root().join("tmp"))
            .into_iter()
            .flatten();
        files.any(|file| file.file_name() == "started")
    });
    judge
}

#[test]
fn no_solution_is_blamed_when_the_interpreter_or_a_spare_dies() {
    for victims in [0..1, 1..2, 0..2] {
        // Some later case has the first one's hash seed, and so its interpreter.
        let Some(lab) = forking(&[""; 40]) else {
            return;
        };
        let judge = paused_judge(&lab);
        let idle = idle_processes(judge.id() as i32);
        for victim in &idle[victims] {
            rustix::process::kill_process(*victim, Signal::KILL).unwrap();
        }
        lab.write("go", "");
        Ran::from(judge.wait_with_output().unwrap()).exits(0);
    }
}

#[test]
fn no_interpreter_outlives_its_judge() {
    for is_killed in [false, true] {
        let Some(lab) = forking(&[""]) else { return };
        let mut judge = paused_judge(&lab);
        let idle = idle_processes(judge.id() as i32);
        assert_eq!(idle.len(), 2);
        if is_killed {
            judge.kill().unwrap();
        } else {
            lab.write("go", "");
        }
        judge.wait().unwrap();
        let is_gone = |id: &Pid| {
            let stat = std::fs::read_to_string(format!("/proc/{}/stat", id.as_raw_nonzero()));
            stat.map_or(true, |stat| stat.contains(") Z "))
        };
        eventually("all ended", || {
            idle.iter().all(is_gone) && lab.litter().is_empty()
        });
    }
}

#[test]
fn checkers_interactors_and_drivers_are_forked_too() {
    let Some(lab) = forking(&["1\n", "2\n", "3\n"]) else {
        return;
    };
    let tool = "import sys\nprint('QuickExit' in str(object.__subclasses__()), open(sys.argv[1]).read(), file=sys.stderr)\n";
    let conversation = "print('ping', flush=True)\nassert input() == 'pong'\n";
    for (key, talk, solution) in [
        ("checker", "", "pass"),
        ("interactor", conversation, "input()\nprint('pong')"),
    ] {
        let settings = format!("{key} = {{ source = 'tool.py', protocol = 'testlib' }}");
        lab.write("problems/p/problem.toml", settings)
            .write("problems/p/tool.py", format!("{talk}{tool}exit(1)\n"))
            .write("a.py", solution);
        let report = judge(lab.command("submit p a.py -j 1 --time-limit 60"), "warm");
        let run = &report["runs"][0];
        assert_eq!(verdicts(run), "WA WA WA", "{run:#}");
        for case in 0..3 {
            let message = run["cases"][case]["message"].as_str().unwrap();
            assert!(message.contains(&format!("True {}", case + 1)), "{run:#}");
        }
    }

    lab.juiz("new f --kind function").exits(0);
    lab.write(
        "class/ana.py",
        "x = input()\ndef maior(a, b):\n    return max(a, b)\n",
    )
    .write("class/bia.py", "def maior(a, b):\n    return a / 0\n");
    assert_same_both_ways(&lab, "f class --time-limit 60");
}
