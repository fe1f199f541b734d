//! OBI's folders, and those of judges that juiz does not read.

use super::{DOUBLE, Lab, SPACED};

#[test]
fn boca_takes_limits_and_verdicts_from_its_scripts() {
    let lab = Lab::with(&[
        (
            "p/description/problem.info",
            "basename=dobro\r\nfullname=\"O dobro\"\r\ndescfile=d.txt\r\n",
        ),
        ("p/description/d.txt", "Dobre o número."),
        ("p/input/A_1", "3\n"),
        ("p/output/A_1", "6\n"),
        ("p/tests/1", "not a case"),
        (
            "p/limits/c",
            "#!/bin/sh\necho 1; echo 1; echo 64; echo 1024\n",
        ),
        (
            "p/limits/py3",
            "#!/bin/sh\necho $((3 * 4)); echo 4; echo 200; echo 1024\n",
        ),
        ("double.py", DOUBLE),
        ("padded.py", "print(6, '')"),
        ("spaced.py", SPACED),
    ]);
    let report = lab.exits("submit p double.py", 0);
    assert!(
        ["dobro", "3 s", "200 MiB"]
            .iter()
            .all(|word| report.contains(word)),
        "{report}"
    );
    assert!(lab.exits("show p", 0).contains("Dobre o número."));
    assert_eq!(lab.cases("submit p padded.py", 1), "A_1:PE");

    let compare =
        "#!/bin/sh\ncmp -s \"$1\" \"$2\" && exit 4\ndiff -b \"$1\" \"$2\" && exit 5\nexit 6\n";
    lab.put(&[("p/compare/c", compare)]);
    lab.pack("p.zip", "p");
    for (solution, status, verdict) in [
        ("double", 0, "AC"),
        ("padded", 1, "PE"),
        ("spaced", 1, "WA"),
    ] {
        assert_eq!(
            lab.cases(&format!("submit p.zip {solution}.py"), status),
            format!("A_1:{verdict}")
        );
    }
    lab.put(&[("p/run/c", "#!/bin/sh\n./interactor.exe\n")]);
    lab.refuses("submit p double.py", "interactor");
}

#[test]
fn obi_subtasks_are_groups_and_its_problems_a_contest() {
    let lab = Lab::with(&[("s.py", "print(2 * int(input()), '')")]);
    lab.doubles("obi/dobro", "sol", &[("1/1", 1), ("2/1", 2), ("10/1", 3)]);
    lab.pack("dobro.zip", "obi");
    assert_eq!(
        lab.cases("submit dobro.zip s.py", 0),
        "1/1:AC 2/1:AC 10/1:AC"
    );
    assert_eq!(
        lab.exits("submit obi/dobro s.py", 0)
            .matches("beecrowd")
            .count(),
        1
    );
    lab.doubles("obi/outro", "sol", &[("1/1", 1)]);
    lab.refuses("submit obi s.py", "obi/dobro, obi/outro");
}

#[test]
fn another_judges_folder_is_refused_until_a_problem_toml_overrules_it() {
    for (file, settings, named) in [
        (
            "problem.rbx.yml",
            "name: dobro\ntimeLimit: 1000\n",
            "rbx package",
        ),
        ("problem.conf", "use_builtin_judger on\nn_tests 1\n", "UOJ"),
        (
            "config.yaml",
            "type: default\nchecker_type: testlib\n",
            "Hydro",
        ),
        ("config.yml", "title: Dobro\ntime_limit: 1000\n", "Sinol"),
        (
            "problem.json",
            "{\"type\": \"Batch\", \"time_limit\": 1}",
            "TPS",
        ),
    ] {
        let lab = Lab::with(&[(&format!("p/{file}"), settings), ("s.py", DOUBLE)]);
        lab.doubles("p", "out", &[("1", 1)]);
        lab.juiz("submit p s.py").exits(2).says(file).says(named);
        lab.put(&[("p/problem.toml", "time_limit = 5")]);
        assert_eq!(lab.cases("submit p s.py", 0), "1:AC");
    }
}

#[test]
fn a_file_that_only_shares_its_name_with_a_judges_settings_is_passed_over() {
    let lab = Lab::with(&[
        ("p/config.yaml", "theme: dark\n"),
        ("p/config.json", "{\"editor\": \"vim\"}"),
        ("s.py", DOUBLE),
    ]);
    lab.doubles("p", "out", &[("1", 1)]);
    assert_eq!(lab.cases("submit p s.py", 0), "1:AC");
}

#[test]
fn a_name_that_is_nearly_right_gets_a_warning() {
    for (settings, slip, meant) in [
        ("notes.md", "problem.toml.txt", "problem.toml"),
        ("notes.md", "task.yml", "task.yaml"),
        ("notes.md", "Problem.xml", "problem.xml"),
        (
            "problem.yaml",
            "data/secret/testgroup.yml",
            "test_group.yaml",
        ),
        ("problem.yaml", "input_validator/v.py", "input_validators"),
    ] {
        let lab = Lab::with(&[
            (&format!("p/{settings}"), ""),
            (&format!("p/{slip}"), ""),
            ("s.py", DOUBLE),
        ]);
        let cases = if settings == "problem.yaml" {
            "p/data/secret"
        } else {
            "p"
        };
        lab.doubles(cases, "ans", &[("1", 1)]);
        lab.juiz("submit p s.py --time-limit 9")
            .exits(0)
            .says(&format!("call it {meant}?"));
    }
}

#[test]
fn cases_beside_a_contests_packages_are_not_dropped_in_silence() {
    let lab = Lab::with(&[("c/a/problem.toml", ""), ("s.py", DOUBLE)]);
    lab.doubles("c/a", "out", &[("1", 1)]);
    lab.doubles("c/b", "out", &[("1", 1)]);
    lab.juiz("submit c s.py").exits(0).says("the cases in c/b");
}
