//! Feedback, and where results may and may not be written.

use std::io::Read;
use std::process::Stdio;

use crate::common::{Lab, eventually};

const DOUBLE: &str = "print(2 * int(input()))\n";

/// A problem with no samples. Its inputs and answers are numbers that turn up nowhere else.
fn lab(class: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    lab.write("dobro/problem.toml", "time_limit = 1");
    for (name, n) in [("a", 731_901), ("b", 864_203)] {
        lab.write(&format!("dobro/{name}.in"), format!("{n}\n"));
        lab.write(&format!("dobro/{name}.out"), format!("{}\n", 2 * n));
    }
    for (name, source) in class {
        lab.write(&format!("turma/{name}"), source);
    }
    lab
}

fn entries(lab: &Lab, zip: &str) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(lab.path(zip)).unwrap()).unwrap();
    let count = zip.len();
    let read = |index| {
        let mut entry = zip.by_index(index).unwrap();
        let mut text = String::new();
        entry.read_to_string(&mut text).unwrap();
        (String::from_utf8(entry.name_raw().to_vec()).unwrap(), text)
    };
    (0..count).map(read).collect()
}

#[test]
fn feedback_gives_the_cause_and_nothing_of_a_hidden_case() {
    let students = [
        (
            "prompt",
            "print(2 * int(input('Digite um número: ')))",
            "a prompt or a label",
        ),
        (
            "zero",
            "n = int(input())\nprint(n // 0)",
            "ZeroDivisionError. Look for a division by zero.",
        ),
        ("value", "int('x' + input())", "ValueError"),
        ("silent", "input()", "The output is empty"),
        ("wrong", "print(input())", "differs from the answer"),
        ("slow", "while True: pass", "more than 1 s of CPU time"),
        (
            "name",
            "raise type('E' + input() + 'Error', (Exception,), {})()",
            "an uncaught exception.",
        ),
        (
            "line",
            "import sys\nsys.exit(f'Traceback (most recent call last):\\n  File \"line.py\", line {input()}\\nKeyError: 1')",
            "KeyError",
        ),
    ];
    let files = students.map(|(name, source, _)| (format!("{name}.py"), source));
    let lab = lab(&files
        .each_ref()
        .map(|(name, source)| (name.as_str(), *source)));
    lab.juiz("grade ./dobro turma --feedback back").exits(0);
    for (student, _, cause) in students {
        let text = lab.read(&format!("back/{student}.txt"));
        assert!(text.contains(cause), "{text}");
        for secret in ["731901", "864203", "1463802", "1728406"] {
            assert!(!text.contains(secret), "{text}");
        }
    }
}

#[test]
fn a_zip_of_feedback_has_the_folders_that_moodle_reads() {
    let lab = lab(&[
        ("Ana d_Ávila_11_assignsubmission_file/dobro.py", DOUBLE),
        ("Bia Lima_12_assignsubmission_file/dobro.py", "print(0)"),
        ("Bia Lima_13_assignsubmission_file/dobro.py", DOUBLE),
    ]);
    lab.juiz("grade ./dobro turma --feedback back.zip -o all.json")
        .exits(0);
    lab.juiz("merge all.json --feedback merged.zip").exits(0);
    let entries = entries(&lab, "back.zip");
    assert_eq!(entries, self::entries(&lab, "merged.zip"));
    // Moodle splits a folder's name at its underscores: a name, a number, and the plugin in two parts.
    let read = entries.iter().map(|(path, text)| {
        let parts: Vec<_> = path.split('/').next().unwrap().splitn(5, '_').collect();
        assert_eq!(parts[2..4], ["assignsubmission", "file"]);
        (parts[1], text.contains("Total: 100/100"))
    });
    assert_eq!(
        read.collect::<Vec<_>>(),
        [("11", true), ("12", false), ("13", true)]
    );
}

#[test]
fn a_zip_of_feedback_without_participant_numbers_gets_a_warning() {
    let lab = lab(&[("ana.py", DOUBLE), ("bia.py", DOUBLE)]);
    lab.juiz("grade ./dobro turma --feedback back.zip")
        .exits(0)
        .says("no participant number");
    assert_eq!(entries(&lab, "back.zip")[0].0, "ana.txt");
}

#[test]
fn no_result_is_written_over_an_input() {
    let lab = lab(&[
        ("ana.txt", DOUBLE),
        ("bia/dobro.py", DOUBLE),
        ("bia/notes.json", "{}"),
    ]);
    lab.write("folha.csv", "ana\nbia\n");
    lab.juiz("grade ./dobro turma -o all.json").exits(0);
    std::fs::hard_link(lab.path("dobro/a.out"), lab.path("same.csv")).unwrap();
    for (arguments, input) in [
        ("grade ./dobro turma --feedback turma", "turma/ana.txt"),
        (
            "grade ./dobro turma -o turma/../turma/ana.txt",
            "turma/ana.txt",
        ),
        (
            "grade ./dobro turma -o turma/bia/notes.json",
            "turma/bia/notes.json",
        ),
        (
            "grade ./dobro turma --roster folha.csv --gradebook folha.csv",
            "folha.csv",
        ),
        ("grade ./dobro turma --gradebook same.csv", "same.csv"),
        ("merge all.json -o all.json", "all.json"),
        (
            "submit ./dobro turma/ana.txt -o turma/ana.txt",
            "turma/ana.txt",
        ),
        (
            "verify ./dobro --format json -o dobro/problem.toml",
            "dobro/problem.toml",
        ),
    ] {
        let before = lab.read(input);
        lab.juiz(arguments).exits(2).says("read as input");
        assert_eq!(lab.read(input), before, "{arguments}");
    }
    lab.juiz("grade ./dobro turma -o x.csv --gradebook x.csv")
        .exits(2)
        .says("two results");
    // The teacher's own file beside the submissions is no input.
    for _ in 0..2 {
        lab.juiz("grade ./dobro turma -o turma/notas.csv").exits(0);
    }
}

#[test]
fn each_output_has_the_format_of_its_name() {
    let lab = lab(&[("ana.py", DOUBLE), ("bia.py", "print(0)")]);
    lab.juiz("grade ./dobro turma -o a.csv -o a.html -o a.json")
        .exits(0);
    assert!(lab.read("a.csv").starts_with("\u{feff}student,"));
    assert!(lab.read("a.html").starts_with("<!doctype html>"));
    assert!(lab.read("a.json").starts_with('{'));
}

#[test]
fn merge_writes_the_gradebook_that_one_run_would() {
    let lab = lab(&[
        ("ana.py", DOUBLE),
        ("bia.py", "print(1463802)"),
        ("caio.py", "print(0)"),
    ]);
    lab.write("folha.csv", "ana\nbia\ncaio\nduda\n");
    let marks = "--roster folha.csv --gradebook";
    lab.juiz(&format!("grade ./dobro turma --scale 10 {marks} whole.csv"))
        .exits(0);
    for shard in 1..=2 {
        lab.juiz(&format!(
            "grade ./dobro turma --scale 10 --shard {shard}/2 -o {shard}.json"
        ))
        .exits(0);
    }
    lab.juiz(&format!("merge 1.json 2.json {marks} merged.csv"))
        .exits(0);
    assert_eq!(lab.read("merged.csv"), lab.read("whole.csv"));
    assert_eq!(lab.read("whole.csv").lines().count(), 5);
}

#[test]
fn an_interruption_keeps_the_earlier_files() {
    let lab = lab(&[
        ("ana.py", "open('started', 'w')\nwhile True: pass"),
        ("bia.py", DOUBLE),
    ]);
    let earlier = ["notas.csv", "totais.csv", "back.zip"];
    for file in earlier {
        lab.write(file, "last night");
    }
    let arguments = "grade ./dobro turma --time-limit 100 -o notas.csv -o new.json --gradebook totais.csv --feedback back.zip";
    let mut command = lab.command(arguments);
    let mut juiz = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the program has started", || {
        let mut files = lab
            .litter()
            .into_iter()
            .flat_map(walkdir::WalkDir::new)
            .flatten();
        files.any(|file| file.file_name() == "started")
    });
    let pid = rustix::process::Pid::from_child(&juiz);
    rustix::process::kill_process(pid, rustix::process::Signal::INT).unwrap();
    assert_eq!(juiz.wait().unwrap().code(), Some(130));
    for file in earlier {
        assert_eq!(lab.read(file), "last night");
    }
    assert!(lab.read("new.json").contains("\"interrupted\""));
}
