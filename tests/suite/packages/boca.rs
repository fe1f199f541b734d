//! BOCA packages. The expected verdicts are those of BOCA's `autojudging.php`.

use super::{CRASH, DOUBLE};
use crate::common::{Lab, assert_verdict, message, needs, verdicts};

const LIMITS: &str = "#!/bin/sh\necho 20; echo 1; echo 512; echo 1024\n";
const COMPARE: &str =
    "#!/bin/sh\ncmp -s $1 $2 && exit 4\ndiff -b $1 $2 > /dev/null && exit 5\nexit 6\n";

/// A package whose one case doubles 3.
fn package(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::with(&[
        ("p/description/problem.info", "basename=p\nfullname=P\n"),
        ("p/input/1", "3\n"),
        ("p/output/1", "6\n"),
        ("p/limits/py3", LIMITS),
        ("double.py", DOUBLE),
    ]);
    lab.put(files);
    lab
}

#[test]
fn compile_builds_the_checker_that_compare_calls() {
    if !needs(&["cc", "bash"]) {
        return;
    }
    let compile = r#"#!/bin/bash
sf=$(which safeexec) || exit 46
"$sf" -t30 -C. cp "$1" "$2" || exit 1
cat > checker.c << 'END'
#include <stdio.h>
int main(int count, char **words) { int n = 0; fscanf(fopen(words[1], "r"), "%d", &n); return n % 2; }
END
cc -o checker.exe checker.c || exit 47
chmod 0755 checker.exe
chown nobody .
"#;
    let compare = "./checker.exe $1 && exit 4\necho it is odd\necho differences found\nexit 6\n";
    let lab = package(&[("p/compile/py3", compile), ("p/compare/py3", compare)]);
    assert_verdict(&lab.submit("even.py", "print(8)", ""), "AC");
    let odd = lab.submit("odd.py", "print(7)", "");
    assert_verdict(&odd, "WA");
    assert!(message(&odd).contains("it is odd"), "{odd:#}");

    lab.write("p/compile/py3", compile.replace("n % 2", "undeclared"));
    lab.refuses("submit p double.py", "undeclared");
}

#[test]
fn scripts_need_no_shebang_and_may_have_crlf() {
    let lab = package(&[
        ("p/limits/c", "echo 36\r\necho 2\r\necho 128\r\necho 64\r\n"),
        ("p/limits/py3", "\u{feff}#!/bin/sh\r\n./c\r\n"),
        ("p/compile/py3", "echo 'cmp $1 $2' > same.sh\r\n"),
        ("p/compare/py3", "sh same.sh $1 $2 && exit 4\r\nexit 6\r\n"),
    ]);
    lab.pack("p.zip", "p");
    let setup = &lab.runs("submit p.zip double.py", 0)[0]["setup"];
    assert_eq!(setup["time_limit_ms"].as_f64(), Some(18_000.0));
    assert_eq!(setup["memory_limit_kib"], 128 * 1024);
}

#[test]
fn each_language_has_its_own_limits() {
    if !needs(&["node", "g++"]) {
        return;
    }
    let lab = package(&[]);
    for (name, file, source, seconds) in [
        ("js", "a.js", "console.log(6)", 17),
        ("sh", "a.sh", "echo 6", 18),
        ("cpp17", "a.cpp", "int main() {}", 19),
    ] {
        let limits = LIMITS.replace("20", &seconds.to_string());
        lab.write(&format!("p/limits/{name}"), limits);
        let time = lab.submit(file, source, "")["setup"]["time_limit_ms"].as_f64();
        assert_eq!(time, Some(f64::from(seconds * 1000)));
    }
}

#[test]
fn a_limit_is_a_number_and_zero_is_the_default() {
    let lab = package(&[("p/limits/py3", "echo 20; echo 0; echo 0; echo 0")]);
    let setup = &lab.runs("submit p double.py", 0)[0]["setup"];
    assert_eq!(setup["memory_limit_kib"], 512 * 1024);
    assert_eq!(setup["output_limit_kib"], 1024);
    lab.write("p/limits/py3", "echo 20; echo 1; echo 256MB; echo 64");
    lab.refuses("submit p double.py", "limits/py3");
}

#[test]
fn any_other_failure_outranks_an_earlier_pe() {
    let lab = package(&[
        ("p/compare/py3", COMPARE),
        ("p/input/2", "4\n"),
        ("p/output/2", "8\n"),
        ("p/input/10", "5\n"),
        ("p/output/10", "10\n"),
    ]);
    let padded = lab.submit("padded.py", "print(2 * int(input()), '')", "");
    assert_verdict(&padded, "PE");
    // The cases are taken in the order 1, 10, 2.
    let mixed = lab.submit("s.py", "print(6, ''); assert input() != '4'", "");
    assert_eq!(verdicts(&mixed), "PE WA RE");
    assert_verdict(&mixed, "WA");

    for shard in [1, 2] {
        let ran = lab.juiz(&format!("submit p s.py --shard {shard}/2 --format json"));
        lab.write(&format!("{shard}.json"), ran.stdout);
    }
    assert_verdict(&lab.runs("merge 1.json 2.json", 1)[0], "WA");
}

#[test]
fn an_answer_with_no_final_newline_is_compared_as_it_is() {
    let lab = package(&[("p/output/1", "6")]);
    let exact = "print(6, end='')";
    assert_verdict(&lab.submit("exact.py", exact, ""), "AC");
    lab.write("p/compare/py3", COMPARE);
    assert_verdict(&lab.submit("exact.py", exact, ""), "AC");
    assert_eq!(lab.cases("submit p double.py", 1), "1:PE");
}

#[test]
fn an_input_and_its_answer_have_the_same_name_whatever_it_is() {
    let lab = package(&[]);
    for name in ["a.in", "b.txt", "c.out", "d.1", "e.sol", "f.c"] {
        lab.write(&format!("p/input/{name}"), "4\n");
        lab.write(&format!("p/output/{name}"), "8\n");
    }
    let runs = lab.runs("submit p double.py", 0);
    assert_eq!(runs[0]["passed"], 7, "{runs:#}");
}

#[test]
fn only_three_statuses_of_compare_are_verdicts() {
    let lab = package(&[("p/compare/py3", "exit 0")]);
    lab.refuses("submit p double.py", "4 (AC), 5 (PE) or 6 (WA)");
}

#[test]
fn a_run_script_may_forgive_an_exit_status() {
    let script = "safeexec ./run.exe\nret=$?\nif [ $ret -gt 10 ]; then\n\tret=0\nfi\nexit $ret\n";
    let source = [DOUBLE, CRASH].concat();
    let lab = package(&[("p/run/py3", script)]);
    assert_verdict(&lab.submit("s.py", &source, ""), "AC");
    assert_verdict(&lab.submit("abort.py", "import os; os.abort()", ""), "RE");
    lab.write("p/run/py3", script.replace("ret=0", "ret=9"));
    assert_verdict(&lab.submit("s.py", &source, ""), "RE");
}

#[test]
fn only_a_run_script_that_needs_an_interactor_is_refused() {
    let optional = "if [ -x ../interactor.exe ]; then\n  ../interactor.exe\nfi\n";
    let lab = package(&[]);
    for script in [
        "./run.exe # with no ./interactor.exe\n",
        "USE_INTERACTOR=0\necho 'no interactor here'\nrm -f interactor.log\n",
        optional,
    ] {
        lab.write("p/run/py3", script);
        lab.exits("submit p double.py", 0);
    }
    lab.write("p/compile/py3", "g++ -o interactor.exe interactor.cpp\n");
    for script in [optional, "mkfifo in out\n./jury < in > out &\n"] {
        lab.write("p/run/py3", script);
        lab.refuses("submit p double.py", "interactor");
    }
}

#[test]
fn an_unknown_key_is_a_warning_and_a_linked_input_is_refused() {
    let lab = package(&[("p/description/problem.info", "basename=p\ntimelimit=3\n")]);
    lab.juiz("submit p double.py").exits(0).says("timelimit");
    lab.write("p/input/2.link", "/somewhere/else\n");
    lab.refuses("submit p double.py", "2.link");
}

#[test]
fn an_output_with_no_input_gets_a_warning() {
    let lab = Lab::with(&[
        ("p/description/problem.info", "basename=dobro"),
        ("p/input/1", "1\n"),
        ("p/output/1", "2\n"),
        ("p/output/2", "4\n"),
        ("s.py", super::DOUBLE),
    ]);
    lab.juiz("submit p s.py").exits(0).says("output/2");
}
