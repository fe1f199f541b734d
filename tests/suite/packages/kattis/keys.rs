//! Every key is honoured, refused or warned of.

use super::{ACCEPT_ALL, CURRENT, package, warnings};

#[test]
fn an_unknown_key_is_warned_of_in_every_file() {
    let lab = package(&[
        (
            "p/problem.yaml",
            "limits: {memroy: 5}\ngrading: {objetive: max}",
        ),
        ("p/domjudge-problem.ini", "timelimt = 1"),
        ("p/data/testdata.yaml", "on_rejcet: break"),
        ("p/data/secret/a/test_group.yaml", "scoring: {scroe: 1}"),
        ("p/data/secret/a/1.yaml", "accept_score: 3"),
    ]);
    let said = warnings(&lab, "submit p double.py", 0);
    for key in [
        "limits.memroy",
        "grading.objetive",
        "timelimt",
        "on_rejcet",
        "scoring.scroe",
        "accept_score",
    ] {
        assert!(said.contains(key), "{key}: {said}");
    }
}

#[test]
fn keys_that_do_not_bear_on_judging_pass_in_silence() {
    let yaml = "uuid: x\nversion: '1'\ncredits: {authors: [A]}\nsource: {name: B}\nlicense: cc0\n\
        rights_owner: A\nembargo_until: 2020-01-01\nkeywords: [easy]\nlanguages: all\n\
        allow_file_writing: true\nverified: A\n";
    let lab = package(&[
        ("p/problem.yaml", &format!("{CURRENT}{yaml}")),
        (
            "p/data/secret/test_group.yaml",
            "full_feedback: true\noutput_visualizer_args: [x]",
        ),
        (
            "p/data/secret/a/1.yaml",
            "hint: Zero\ndescription: The least",
        ),
    ]);
    let said = warnings(&lab, "submit p double.py", 0);
    assert!(!said.contains(".yaml"), "{said}");
}

#[test]
fn what_has_no_effect_is_warned_of() {
    for (file, text, warning) in [
        (
            "problem.yaml",
            "limits: {time_limit: 3}",
            ".timelimit gives a time limit of 2 s",
        ),
        (
            "problem.yaml",
            "allow_file_writing: false",
            "allow_file_writing",
        ),
        ("output_validators/v.py", ACCEPT_ALL, "v.py is not used"),
        (
            "data/secret/a/testdata.yaml",
            "max_score: 5",
            "max_score has no effect",
        ),
    ] {
        let lab = package(&[
            ("p/problem.yaml", "type: scoring"),
            (&format!("p/{file}"), text),
        ]);
        let said = warnings(&lab, "submit p square.py", 1);
        assert!(said.contains(warning), "{said}");
    }
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    for (file, text, cause) in [
        (
            "problem.yaml",
            "limits: {validation_output: 9000}",
            "validation_output",
        ),
        (
            "problem.yaml",
            "limits: {validation_time: -1}",
            "problem.yaml",
        ),
        ("problem.yaml", "type: [pass-fail, scoring]", "type"),
        ("problem.yaml", "grading: {on_reject: never}", "never"),
        (
            "data/testdata.yaml",
            "grader_flags: always_accept",
            "always_accept",
        ),
        (
            "data/secret/test_group.yaml",
            "static_validation_score: 5",
            "static validator",
        ),
    ] {
        package(&[(&format!("p/{file}"), text)]).refuses("submit p double.py", cause);
    }
    let lab = package(&[
        ("p/output_validators/a.py", ACCEPT_ALL),
        ("p/output_validators/b.py", ACCEPT_ALL),
        ("p/data/testdata.yaml", "output_validator_flags: {name: a}"),
    ]);
    lab.refuses("submit p double.py", "output_validator_flags.name");
}

#[test]
fn a_solution_in_a_language_that_is_not_listed_does_not_compile() {
    let lab = package(&[(
        "p/problem.yaml",
        &format!("{CURRENT}languages: [cppgmp, lisp]"),
    )]);
    let run = &lab.runs("submit p double.py", 1)[0];
    assert_eq!(run["verdict"], "CE");
    assert!(run["message"].as_str().unwrap().contains("C++"), "{run}");
    lab.put(&[(
        "p/problem.yaml",
        &format!("{CURRENT}languages: [c, python3]"),
    )]);
    lab.exits("submit p double.py", 0);
}

#[test]
fn a_validator_gets_the_time_that_the_package_states() {
    let validator = "import resource, sys\n\
        sys.exit(42 if resource.getrlimit(resource.RLIMIT_CPU)[0] >= 500 else 43)";
    let lab = package(&[("p/output_validator/v.py", validator)]);
    lab.exits("submit p double.py", 1);
    lab.put(&[("p/problem.yaml", "limits: {validation_time: 500}")]);
    lab.exits("submit p double.py", 0);
}

#[test]
fn the_packages_own_submissions_may_be_in_any_language() {
    let lab = package(&[
        ("p/problem.yaml", &format!("{CURRENT}languages: [cpp]")),
        ("p/submissions/accepted/a.py", crate::packages::DOUBLE),
    ]);
    lab.exits("verify p", 0);
}

#[test]
fn a_solution_above_the_code_limit_does_not_compile() {
    let lab = package(&[("p/problem.yaml", "limits: {code: 1}")]);
    let padded = |size: usize| format!("{:#<size$}", crate::packages::DOUBLE);
    lab.put(&[("fits.py", &padded(1024)), ("long.py", &padded(1025))]);
    lab.exits("submit p fits.py", 0);
    assert_eq!(lab.runs("submit p long.py", 1)[0]["verdict"], "CE");
}
