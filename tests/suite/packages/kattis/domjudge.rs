//! What DOMjudge and BAPCtools add to the format.

use super::{ACCEPT_ALL, CURRENT, package, warnings};
use crate::packages::{DOUBLE, Lab};

#[test]
fn the_ini_file_alone_makes_a_package() {
    let ini = "; timelimit = 3\r\nname = \"Two\r\ntimelimit=4\"\r\ntimelimit = 7 ; seconds\r\nshort-name='A'\r\n";
    for (folder, extension) in [("p", "out"), ("p/data/secret", "ans")] {
        let lab = Lab::with(&[("p/domjudge-problem.ini", ini), ("s.py", DOUBLE)]);
        lab.doubles(folder, extension, &[("1", 1)]);
        let ran = lab.juiz("submit p s.py").exits(0).says("7 s");
        assert!(!ran.stderr.contains(".ini"), "{ran:?}");
    }
}

#[test]
fn a_program_on_the_server_is_refused_unless_the_package_has_its_own() {
    let ini = "p/domjudge-problem.ini";
    let lab = package(&[(ini, "special_run = run\nspecial_compare = ''")]);
    lab.exits("submit p double.py", 0);
    lab.put(&[(ini, "special_compare = 'float'")]);
    lab.refuses("submit p double.py", "special_compare = float");
    lab.put(&[
        ("p/output_validators/v.py", ACCEPT_ALL),
        ("p/problem.yaml", "name: A"),
    ]);
    lab.exits("submit p square.py", 0);
    lab.put(&[(ini, "special_run = guess_run")]);
    lab.refuses("submit p double.py", "special_run = guess_run");
}

#[test]
fn the_files_directly_in_output_validators_can_be_one_program() {
    let main = "import status, sys\nif __name__ == '__main__': sys.exit(status.ACCEPTED)";
    let by_script = [("run", "#!/bin/sh\nexit 42\n"), ("notes.dat", "")];
    let by_modules = [("main.py", main), ("status.py", "ACCEPTED = 42")];
    for files in [by_script, by_modules] {
        let lab = package(&[
            ("p/problem.yaml", "validation: custom"),
            ("p/domjudge-problem.ini", ""),
        ]);
        for (name, text) in files {
            lab.write(&format!("p/output_validators/{name}"), text);
        }
        lab.exits("submit p square.py", 0);
    }
}

const GENERATORS: &str = "\
data:
  sample:
    data:
      - ~: {in: '1'}
      - shown: {interaction: '<1'}
  secret:
    data:
      - small:
          include: [sample]
          data:
            - one: gen.py 1
            - many: {generate: 'gen.py {count}', count: 9..=10}
      - large:
          data: {7: gen.py 7}
          include: [one]
  invalid_input:
    data: {low: {in: '-1'}}
";

#[test]
fn every_listed_case_must_have_been_generated() {
    let lab = Lab::with(&[
        ("p/problem.yaml", CURRENT),
        ("p/generators/generators.yaml", GENERATORS),
        ("s.py", DOUBLE),
    ]);
    let refused = || {
        let ran = lab.juiz("submit p s.py").exits(2);
        ran.says("generators.yaml").says("bt generate");
    };
    refused();
    let names = [
        "sample/1",
        "secret/1-small/1",
        "secret/1-small/3-one",
        "secret/1-small/4-many-09",
        "secret/1-small/5-many-10",
        "secret/2-large/7",
        "secret/2-large/3-one",
    ];
    lab.doubles("p/data", "ans", &names.map(|name| (name, 1)));
    lab.put(&[
        ("p/data/sample/2-shown.interaction", "<1"),
        ("p/data/secret/1-small/2-shown.interaction", "<1"),
    ]);
    lab.exits("submit p s.py", 0);
    for name in names {
        std::fs::remove_file(lab.path(&format!("p/data/{name}.ans"))).unwrap();
        refused();
        lab.doubles("p/data", "ans", &[(name, 1)]);
    }
}

#[test]
fn a_package_with_samples_alone_is_warned_of() {
    let lab = Lab::with(&[("p/problem.yaml", CURRENT), ("s.py", DOUBLE)]);
    lab.doubles("p/data", "ans", &[("sample/1", 1)]);
    assert!(warnings(&lab, "submit p s.py", 0).contains("samples alone"));
}
