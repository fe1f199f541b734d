//! `juiz generate`, and the settings of groups that go with it.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;

use crate::common::*;

const SETTINGS: &str = r#"
time_limit = 20
reference = "solutions/accepted/model.sh"
validator = { source = "validator.sh", protocol = "testlib" }

[points]
small = 30
large = 70

[groups.small]
generate = ["gen.sh 10 {1..3}"]
validator_args = ["100"]

[groups.large]
generate = ["gen.sh 1000 {1..2}"]
requires = ["small"]
"#;

const GENERATOR: &str = "echo $(($1 + $2))\n";
const DOUBLES: &str = "read n; echo $((2 * n))\n";

/// The problem `p`: double a number. A generated input is the sum of its two arguments.
fn doubling() -> Lab {
    let lab = Lab::new();
    lab.write("problems/p/problem.toml", SETTINGS)
        .write("problems/p/gen.sh", GENERATOR)
        .write("problems/p/solutions/accepted/model.sh", DOUBLES)
        .write(
            "problems/p/validator.sh",
            "read n; [ $n -le ${1:-9999} ] || { echo \"$n is above $1\"; exit 1; }\n",
        );
    lab
}

fn generated() -> Lab {
    let lab = doubling();
    lab.juiz("generate p").exits(0).says("5 generated");
    lab
}

trait Setting {
    fn edit_settings(&self, old: &str, new: &str) -> &Self;
    /// The text and the inode of each file below `cases/p`. A file that is written gets a new inode.
    fn files(&self) -> BTreeMap<String, (String, u64)>;
    /// The visible files that a command writes or removes.
    fn touched_by(&self, command: &str, status: i32) -> Vec<String>;
}

impl Setting for Lab {
    fn edit_settings(&self, old: &str, new: &str) -> &Self {
        let text = self.read("problems/p/problem.toml");
        assert!(text.contains(old), "{old}");
        self.write("problems/p/problem.toml", text.replace(old, new))
    }

    fn files(&self) -> BTreeMap<String, (String, u64)> {
        let top = self.path("cases/p");
        let entries = walkdir::WalkDir::new(&top).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        let described = files.map(|file| {
            let name = file
                .path()
                .strip_prefix(&top)
                .unwrap()
                .display()
                .to_string();
            let text = std::fs::read_to_string(file.path()).unwrap();
            (name, (text, file.path().metadata().unwrap().ino()))
        });
        described.collect()
    }

    fn touched_by(&self, command: &str, status: i32) -> Vec<String> {
        let before = self.files();
        self.juiz(command).exits(status);
        let after = self.files();
        let mut names: Vec<_> = before.keys().chain(after.keys()).cloned().collect();
        names.retain(|name| before.get(name) != after.get(name) && name != ".generated.json");
        names.sort();
        names.dedup();
        names
    }
}

#[test]
fn cases_are_generated_answered_and_judged() {
    let lab = doubling();
    lab.juiz("submit p problems/p/gen.sh")
        .exits(2)
        .says("juiz generate");
    lab.juiz("generate p").exits(0);
    for (name, input, answer) in [
        ("small/gen-10-1", "11\n", "22\n"),
        ("small/gen-10-3", "13\n", "26\n"),
        ("large/gen-1000-2", "1002\n", "2004\n"),
    ] {
        assert_eq!(lab.read(&format!("cases/p/{name}.in")), input);
        assert_eq!(lab.read(&format!("cases/p/{name}.out")), answer);
    }
    let run = lab.submit("a.sh", DOUBLES, "");
    assert_eq!((&run["score"], &run["total"]), (&json!(100), &json!(5)));
    lab.juiz("verify p").exits(0).says("suggested time limit");
}

#[test]
fn a_problem_in_one_folder_is_generated_in_place() {
    let lab = doubling();
    std::fs::rename(lab.path("problems/p"), lab.path("soma")).unwrap();
    let inside = |arguments| {
        Ran::from(
            lab.command(arguments)
                .current_dir(lab.path("soma"))
                .output()
                .unwrap(),
        )
    };
    inside("generate .").exits(0).says("5 generated");
    inside("generate .")
        .exits(0)
        .says("0 generated, 5 unchanged");
    lab.juiz("generate soma/")
        .exits(0)
        .says("0 generated, 5 unchanged");
    lab.juiz("verify soma").exits(0);
}

#[test]
fn only_what_a_change_affects_is_redone() {
    let lab = generated();
    let before = lab.files();
    lab.juiz("generate p").exits(0);
    assert_eq!(lab.files(), before);

    lab.edit_settings("10 {1..3}", "10 {0..2}");
    assert_eq!(
        lab.touched_by("generate p", 0),
        [
            "small/gen-10-0.in",
            "small/gen-10-0.out",
            "small/gen-10-3.in",
            "small/gen-10-3.out"
        ]
    );
    assert!(!lab.path("cases/p/small/gen-10-3.in").exists());

    lab.write("problems/p/solutions/accepted/brute.sh", "echo 0\n");
    lab.write("problems/p/gen.sh", format!("# A comment.\n{GENERATOR}"));
    assert_eq!(lab.touched_by("generate p", 0), [""; 0]);

    let differs_on_one = "read n; [ $n = 11 ] && echo no || echo $((2 * n))\n";
    lab.write("problems/p/solutions/accepted/model.sh", differs_on_one);
    assert_eq!(lab.touched_by("generate p", 0), ["small/gen-10-1.out"]);

    std::fs::remove_file(lab.path("cases/p/large/gen-1000-1.out")).unwrap();
    assert_eq!(lab.touched_by("generate p", 0), ["large/gen-1000-1.out"]);
}

#[test]
fn a_module_that_the_generator_imports_counts_as_the_generator() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = doubling();
    lab.edit_settings("gen.sh 1000", "gen.py")
        .write(
            "problems/p/gen.py",
            "import sys, sizes\nprint(sizes.BIG + int(sys.argv[1]))\n",
        )
        .write("problems/p/sizes.py", "BIG = 500\n");
    lab.juiz("generate p").exits(0);
    lab.write("problems/p/sizes.py", "BIG = 600\n");
    assert_eq!(lab.touched_by("generate p", 0).len(), 4);
    assert_eq!(lab.read("cases/p/large/gen-2.in"), "602\n");
}

#[test]
fn what_a_person_wrote_or_edited_is_never_touched() {
    let lab = doubling();
    lab.write("cases/p/small/gen-10-1.in", "1\n")
        .write("cases/p/small/gen-10-2.ans", "mine\n")
        .write("cases/p/small/gen-10-2.in", "12\n")
        .write("cases/p/small/own.in", "7\n");
    assert_eq!(lab.touched_by("generate p", 0).len(), 6);
    lab.write("cases/p/small/gen-10-3.out", "edited\n")
        .write("cases/p/large/gen-1000-1.in", "5\n")
        .write("problems/p/gen.sh", "echo $(($1 + 2 * $2))\n");
    let remade = ["large/gen-1000-2.in", "large/gen-1000-2.out"];
    assert_eq!(lab.touched_by("generate p", 0), remade);
    lab.juiz("generate p")
        .says("4 kept as edited")
        .says("add p --missing");

    lab.edit_settings("generate = [\"gen.sh 10 {1..3}\"]", "")
        .edit_settings("generate = [\"gen.sh 1000 {1..2}\"]", "");
    assert_eq!(lab.touched_by("generate p", 0), remade);
    assert_eq!(lab.read("cases/p/large/gen-1000-1.in"), "5\n");
    assert!(!lab.path("cases/p/.generated.json").exists());
}

#[test]
fn other_line_ends_and_a_lost_record_change_nothing() {
    let lab = generated();
    for name in [
        "cases/p/.generated.json",
        "cases/p/small/gen-10-1.in",
        "problems/p/problem.toml",
    ] {
        lab.write(name, lab.read(name).replace('\n', "\r\n"));
    }
    lab.write(
        "problems/p/gen.sh",
        format!("\u{feff}{GENERATOR}").replace('\n', "\r\n"),
    );
    lab.juiz("verify p").exits(0);

    lab.write("cases/p/.generated.json", "<<<<<<< HEAD\n");
    lab.juiz("generate p")
        .exits(2)
        .says(".generated.json")
        .says("delete it");
    std::fs::remove_file(lab.path("cases/p/.generated.json")).unwrap();
    assert_eq!(lab.touched_by("generate p", 0), [""; 0]);
    lab.edit_settings("{1..3}", "{2..3}");
    lab.juiz("generate p").exits(0).says("1 removed");
}

#[test]
fn a_record_cannot_name_a_file_outside_the_cases() {
    let lab = generated();
    let record = lab.read("cases/p/.generated.json");
    lab.write(
        "cases/p/.generated.json",
        record.replace("small/gen-10-1", "../outside"),
    )
    .write("cases/outside.in", "11\n");
    lab.juiz("generate p").exits(2).says("../outside");
    assert_eq!(lab.read("cases/outside.in"), "11\n");
}

#[test]
fn a_failure_names_its_command_and_leaves_no_half_of_a_case() {
    let lab = doubling();
    lab.write(
        "problems/p/gen.sh",
        "echo $(($1 * $2 * 4)); [ $1$2 != 101 ]\n",
    )
    .write(
        "problems/p/solutions/accepted/model.sh",
        "read n; echo 1; [ $n != 4000 ]\n",
    );
    let ran = lab
        .juiz("generate p")
        .exits(2)
        .says("2 generated, 3 failed");
    ran.says("gen.sh 10 1, for the case small/gen-10-1: gen.sh")
        .says("gen.sh 10 3, for the case small/gen-10-3")
        .says("120 is above 100")
        .says("gen.sh 1000 1, for the case large/gen-1000-1: accepted/model.sh");
    let names = Vec::from_iter(lab.files().into_keys()).join(" ");
    assert_eq!(
        names,
        ".generated.json large/gen-1000-2.in large/gen-1000-2.out small/gen-10-2.in small/gen-10-2.out"
    );

    lab.write("problems/p/gen.sh", "echo 1; exit 3\n");
    assert_eq!(lab.touched_by("generate p", 2), [""; 0]);
}

#[test]
fn tighter_bounds_check_the_cases_that_are_there() {
    let lab = generated();
    lab.edit_settings("[\"100\"]", "[\"12\"]");
    lab.juiz("generate p")
        .exits(2)
        .says("13 is above 12")
        .says("4 unchanged, 1 failed");
    lab.juiz("verify p").exits(1).says("13 is above 12");
    lab.juiz("export p --to boca --output p.zip")
        .says("warning: invalid input")
        .says("13 is above 12");
}

#[test]
fn an_edited_input_with_its_old_answer_is_pointed_out() {
    let lab = generated();
    lab.write("cases/p/small/gen-10-1.in", "77\n");
    lab.juiz("generate p")
        .exits(0)
        .says("the input of small/gen-10-1 was edited, and its answer was not");
    let export = "export p --to boca --output p.zip";
    lab.juiz(export)
        .says("gets WA on small/gen-10-1")
        .says("juiz add p --missing");

    std::fs::remove_file(lab.path("cases/p/small/gen-10-1.out")).unwrap();
    lab.juiz("add p --missing").exits(0);
    assert!(!lab.juiz("generate p").stderr.contains("was edited"));
    assert!(!lab.juiz(export).exits(0).stderr.contains("gets WA"));
}

#[test]
fn a_problem_whose_checker_crashes_is_not_exported() {
    let lab = generated();
    let settings = lab.read("problems/p/problem.toml");
    lab.write(
        "problems/p/problem.toml",
        format!("checker = {{ source = 'check.sh', protocol = 'kattis' }}\n{settings}"),
    )
    .write("problems/p/check.sh", "exit 77");
    lab.juiz("export p --to boca --output p.zip")
        .exits(2)
        .says("gets JE");
    assert!(!lab.path("p.zip").exists());
}

#[test]
fn a_mistyped_command_does_not_cost_the_cases_that_it_was_to_replace() {
    let lab = generated();
    lab.edit_settings("gen.sh 10 {1..3}", "gen.sh 100 {1..3}");
    assert_eq!(lab.touched_by("generate p", 2), [""; 0]);
    lab.edit_settings("gen.sh 100 {1..3}", "gen.sh 20 {1..3}");
    lab.juiz("generate p")
        .exits(0)
        .says("3 generated, 2 unchanged, 3 removed");
}

#[test]
fn a_misspelt_group_gets_a_warning() {
    let lab = doubling();
    lab.edit_settings("[groups.small]", "[groups.smal]");
    lab.juiz("generate p").says("\"smal\" is not in [points]");
}

#[test]
fn varying_generators_and_duplicates_are_reported() {
    let lab = doubling();
    lab.edit_settings("gen.sh 1000 {1..2}", "clock.sh")
        .write(
            "problems/p/clock.sh",
            "echo $(($(date +%s) % 9000 + 100))\n",
        )
        .write("cases/p/sample/1.in", "12\r\n")
        .write("cases/p/sample/1.out", "24\r\n");
    for _ in 0..2 {
        let ran = lab.juiz("generate p").exits(0);
        assert_eq!(ran.stderr.lines().count(), 2, "{ran:?}");
        ran.says("clock.sh gave two different results")
            .says("the same input: sample/1, small/gen-10-2.");
    }
}

#[test]
fn verify_and_export_notice_stale_cases() {
    let stale = |change: &dyn Fn(&Lab), words: &str| {
        let lab = generated();
        change(&lab);
        let report = lab.juiz("verify p --format json").exits(1).json();
        assert!(
            report["stale"][0]["en"].as_str().unwrap().contains(words),
            "{report:#}"
        );
        lab.juiz("export p --to boca --output p.zip")
            .exits(2)
            .says(words);
        lab.juiz("generate p").exits(0);
        lab.juiz("verify p").exits(0);
    };
    let model = "problems/p/solutions/accepted/model.sh";
    stale(
        &|lab| _ = lab.write("problems/p/gen.sh", "echo $(($1 - $2))"),
        "the generator of",
    );
    stale(
        &|lab| _ = lab.write(model, "read n; echo $((n + n))"),
        "the reference that",
    );
    stale(
        &|lab| _ = lab.edit_settings("{1..3}", "{1..4}"),
        "small/gen-10-4",
    );
    stale(
        &|lab| _ = lab.edit_settings("{1..3}", "{1..2}"),
        "no longer lists small/gen-10-3",
    );
}

#[test]
fn a_group_earns_nothing_unless_those_it_requires_pass() {
    let lab = generated();
    let only = |test: &str| format!("read n; [ $n {test} 100 ] && echo $((2 * n)) || echo 0\n");
    assert_eq!(lab.submit("small.sh", only("-le"), "")["score"], 30);
    assert_eq!(lab.submit("large.sh", only("-gt"), "")["score"], 0);

    lab.write(
        "problems/p/solutions/partially_accepted/small.sh",
        only("-le"),
    );
    let scores = "[expected_scores]\n\"partially_accepted/small.sh\" = 30\n[points]";
    lab.edit_settings("[points]", scores)
        .juiz("verify p")
        .exits(0)
        .says("as expected: 2/2");
    lab.edit_settings("small.sh\" = 30", "small.sh\" = 70");
    lab.juiz("verify p")
        .exits(1)
        .says("It scored 30, and should score 70.");
}

#[test]
fn an_expected_score_holds_without_points_too() {
    let lab = Lab::with_cases(&[("1\n", "1\n"), ("2\n", "2\n")]);
    lab.write("problems/p/solutions/partially_accepted/one.sh", "echo 1\n");
    for (score, status) in [(50, 0), (60, 1)] {
        let settings = format!("expected_scores.\"partially_accepted/one.sh\" = {score}");
        lab.write("problems/p/problem.toml", settings)
            .juiz("verify p")
            .exits(status);
    }
}

#[test]
fn add_takes_the_first_case_of_a_group_within_its_bounds() {
    let lab = doubling();
    lab.edit_settings("generate = [\"gen.sh 10 {1..3}\"]", "")
        .edit_settings("generate = [\"gen.sh 1000 {1..2}\"]", "");
    lab.juiz_with("add p --name small/1", "500\n")
        .exits(2)
        .says("500 is above 100");
    lab.juiz_with("add p --name small/1", "50\n").exits(0);
    lab.juiz("verify p")
        .exits(2)
        .says("line 8: the group \"large\" has points but no cases");
    lab.juiz_with("add p --name large/1", "500\n").exits(0);
    assert_eq!(lab.read("cases/p/large/1.out"), "1000\n");
    lab.juiz("verify p").exits(0);
    lab.write("cases/p/small/deep/2.in", "101\n");
    lab.juiz("add p --missing")
        .exits(2)
        .says("101 is above 100");
}

#[test]
fn run_passes_arguments() {
    let lab = Lab::new();
    lab.write("say.sh", "printf '[%s]' \"$@\"");
    assert_eq!(
        lab.juiz("run say.sh -- 100 -7 'a b' --debug")
            .exits(0)
            .stdout,
        "[100][-7][a b][--debug]"
    );
}

#[test]
fn the_suggested_limit_lies_below_a_solution_that_never_ends() {
    let lab = generated();
    lab.edit_settings("time_limit = 20", "time_limit = 1")
        .write(
            "problems/p/solutions/time_limit_exceeded/loop.sh",
            "while :; do :; done\n",
        );
    let ran = lab
        .juiz("verify p")
        .exits(0)
        .says("suggested time limit: 1 s, between");
    ran.says("(accepted/model.sh) and over")
        .says("(time_limit_exceeded/loop.sh)");
}

#[test]
fn the_groups_in_a_new_problems_comments_work() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = Lab::new();
    lab.juiz("new p").exits(0);
    let settings = lab.read("problems/p/problem.toml");
    let (head, comments) = settings.split_once("# [points]").unwrap();
    let groups = comments
        .replace("\n# ", "\n")
        .replace("To write", "# To write");
    lab.write("problems/p/problem.toml", format!("{head}[points]{groups}"));
    let ran = lab.juiz("generate p").exits(0).says("7 generated");
    assert_eq!(ran.stderr, "");
    let run = lab
        .juiz("submit p problems/p/solutions/wrong_answer/overflow.c --format json")
        .run();
    assert_eq!(run["score"], 30);
    lab.juiz_with("add p --name small/big", "101 1\n")
        .exits(2)
        .says("bound of its group");
}

#[test]
fn cases_that_a_killed_run_wrote_are_still_known_as_generated() {
    let lab = Lab::new();
    lab.write(
        "p/problem.toml",
        "time_limit = 60\n[groups.big]\ngenerate = ['gen.py {1..4}']",
    )
    .write("p/solutions/accepted/a.py", "print(input())\n");
    // The last case keeps the second run from ending by itself.
    let generator = |number: u32| {
        let wait = if number == 2 { 50 } else { 0 };
        format!(
            "import sys, time\ntime.sleep({wait} * (sys.argv[1] == '4'))\nprint(sys.argv[1], {number})\n"
        )
    };
    let count = |ending: &str| {
        let paths = std::fs::read_dir(lab.path("p/big"))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let cases = paths.filter(|path| path.extension().is_some());
        cases
            .filter(|path| std::fs::read_to_string(path).is_ok_and(|text| text.ends_with(ending)))
            .count()
    };
    lab.write("p/gen.py", generator(1))
        .juiz("generate ./p")
        .exits(0);
    let mut running = lab
        .write("p/gen.py", generator(2))
        .command("generate ./p")
        .spawn()
        .unwrap();
    eventually("a case is written", || count(" 2\n") >= 2);
    running.kill().unwrap();
    running.wait().unwrap();
    lab.write("p/gen.py", generator(3))
        .juiz("generate ./p")
        .exits(0);
    assert_eq!(count(" 3\n"), 8);
}
