//! The export as DOMjudge uses it. Its releases 8.3 and 9.0 give a validator only the flags of
//! `problem.yaml`, and an interactor none. Its main branch gives each folder's flags, if it has any.

use super::*;

/// The exit status of the validator on `output`, for the case at `stem` below `data/`.
fn ruling(lab: &Lab, stem: &str, output: &str) -> i32 {
    let folder = Path::new(stem).parent().unwrap().display();
    let settings = std::fs::read_to_string(lab.path(&format!("out/data/{folder}/testdata.yaml")));
    // With no flags anywhere, all three call it alike.
    assert!(
        !settings
            .unwrap_or_default()
            .contains("output_validator_flags")
    );
    assert!(!lab.read("out/problem.yaml").contains("validator_flags"));
    lab.write("testdata.in", lab.read(&format!("out/data/{stem}.in")))
        .write("testdata.out", lab.read(&format!("out/data/{stem}.ans")))
        .write("feedback/.keep", "")
        .write("program.out", output);
    let script =
        "v=out/output_validators/validator; [ -d $v/programs ] || sh $v/build; cp $v/run runjury
        [ -f $v/adapter ] && run=./runjury || run=$v/run
        $run testdata.in testdata.out feedback/ < program.out";
    Ran::from(lab.program("sh").args(["-c", script]).output().unwrap()).status
}

#[test]
fn a_tool_that_gives_points_learns_each_cases_worth_with_no_flags() {
    let ruling_by = |read: &str| {
        format!(
            "import sys\nn = int(open(sys.argv[1]).read())\nright = int({read}) == 2 * n\n\
             print('points', {{1: 30, 2: 70}}[n] if right else 1, file=sys.stderr)\nsys.exit(7)\n"
        )
    };
    for (role, read) in [
        ("checker", "open(sys.argv[2]).read()"),
        ("interactor", "input()"),
    ] {
        let settings = format!(
            "{role} = {{ source = 't.py', protocol = 'testlib' }}\n[points]\na = 30\nb = 70"
        );
        let lab = doubling(&settings, &[("a/1", 1), ("b/1", 2)]);
        export(lab.write("p/t.py", ruling_by(read)), "./p").says("8.3 and 9.0 give no points");
        for (stem, output, status) in [
            ("a/1", "2", 42),
            ("a/1", "3", 43),
            ("b/1", "4", 42),
            ("b/1", "5", 43),
        ] {
            assert_eq!(
                ruling(&lab, &format!("secret/{stem}"), output),
                status,
                "{role} {stem}"
            );
        }
    }
}

#[test]
fn groups_keep_their_own_tolerances_even_on_equal_files() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = Lab::new();
    lab.write("k/problem.yaml", "name: T\n")
        .write("k/.timelimit", "9\n");
    for (group, tolerance) in [("a", "1e-2"), ("b", "1e-6")] {
        let folder = format!("k/data/secret/{group}");
        lab.write(&format!("{folder}/1.in"), "1 3\n")
            .write(&format!("{folder}/1.ans"), "0.333333\n")
            .write(
                &format!("{folder}/testdata.yaml"),
                format!("output_validator_flags: float_tolerance {tolerance}\n"),
            );
    }
    export(&lab, "./k");
    for (output, statuses) in [
        ("0.3333333", [42, 42]),
        ("0.33", [42, 43]),
        ("0.3", [43, 43]),
    ] {
        assert_eq!(
            ["secret/a/1", "secret/b/1"].map(|stem| ruling(&lab, stem, output)),
            statuses
        );
    }
}

/// The main branch gives a folder with no folders its `accept_score` once, if all its cases pass.
#[test]
fn partial_credit_adds_up_on_the_main_branch() {
    let cases = [("big/1", 1), ("big/2", 2), ("big/3", 3), ("big/4", 4)];
    let lab = doubling("partial_credit = true\n[points]\nbig = 100", &cases);
    export(&lab, "./p");
    let inputs = files_below(&lab, "data/secret")
        .into_iter()
        .filter(|path| path.ends_with(".in"));
    let folders = inputs.map(|path| Path::new(&path).parent().unwrap().to_owned());
    let score = |folder: std::path::PathBuf| -> f64 {
        let settings = lab.read(&format!(
            "out/data/secret/{}/testdata.yaml",
            folder.display()
        ));
        let line = settings
            .lines()
            .find_map(|line| line.strip_prefix("accept_score: "));
        line.unwrap().parse().unwrap()
    };
    let folders = std::collections::BTreeSet::from_iter(folders);
    assert_eq!(Vec::from_iter(folders.into_iter().map(score)), [25.0; 4]);
}

#[test]
fn a_solution_of_several_files_has_an_entry_for_its_folder() {
    let lab = doubling("", &[("1", 1)]);
    lab.write("p/solutions/accepted/two/main.py", "import other\n")
        .write("p/solutions/accepted/two/other.py", DOUBLE);
    export(&lab, "./p");
    let mut zip = zip::ZipArchive::new(std::fs::File::open(lab.path("out.zip")).unwrap()).unwrap();
    assert!(zip.by_name("submissions/accepted/two/").unwrap().is_dir());
}

#[test]
fn a_checker_builds_there_if_it_builds_here() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = doubling(
        "checker = { source = 'c.c', protocol = 'testlib' }",
        &[("1", 1)],
    );
    export(lab.write("p/c.c", "main() { exit(0); }\n"), "./p");
    assert_eq!(ruling(&lab, "secret/1", ""), 42);
}
