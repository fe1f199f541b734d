//! Library Checker's problems. The expected values follow its `generate.py`.

use super::DOUBLE;
use crate::common::{Lab, needs};

const INFO: &str = "title = 'Twice'
timelimit = 7.0
forum = 'https://example.com'
[[tests]]
name = 'example.in'
number = 1
[[tests]]
name = 'random.cpp'
number = 2
[params]
FACTOR = 2
";

/// Stands in for testlib, which is too large to compile in a test.
const HEADER: &str = "#include <stdio.h>
static long long number_in(FILE *file) { long long n = 0; fscanf(file, \"%lld\", &n); return n; }
";

const CHECKER: &str = "#include \"testlib.h\"\n#include \"params.h\"
int main(int, char **v) { return number_in(fopen(v[2], \"r\")) != FACTOR * number_in(fopen(v[1], \"r\")); }
";

/// A repository with the generated problem `repo/math/twice`.
fn repository(more_settings: &str) -> Lab {
    let lab = Lab::with(&[
        ("repo/common/testlib.h", HEADER),
        (
            "repo/math/twice/info.toml",
            &format!("{INFO}{more_settings}"),
        ),
        ("repo/math/twice/checker.cpp", CHECKER),
        ("ok.py", DOUBLE),
    ]);
    for (name, n) in [("example_00", 2), ("random_00", 3), ("random_01", 4)] {
        lab.write(&format!("repo/math/twice/in/{name}.in"), format!("{n}\n"));
        lab.write(&format!("repo/math/twice/out/{name}.out"), "any\n");
    }
    lab
}

#[test]
fn the_checker_finds_the_common_headers_and_the_parameters() {
    if !needs(&["g++"]) {
        return;
    }
    let lab = repository("");
    lab.write("four.py", "print(4)\n");
    assert_eq!(
        lab.cases("submit repo/math/twice four.py", 1),
        "example_00:AC random_00:WA random_01:WA"
    );
    lab.juiz("submit repo/math/twice ok.py")
        .exits(0)
        .says("7 s");
    lab.pack("repo.zip", "repo");
    lab.exits("submit repo.zip/twice ok.py", 0);

    // Nothing else of the repository may be included.
    lab.write("repo/other.h", "");
    lab.write(
        "repo/math/twice/checker.cpp",
        format!("#include \"../../other.h\"\n{CHECKER}"),
    );
    lab.refuses("submit repo/math/twice ok.py", "other.h");
}

#[test]
fn verify_holds_solutions_to_what_is_expected_and_allowed() {
    if !needs(&["g++"]) {
        return;
    }
    let lab = repository(
        "[[solutions]]\nname = 'wa.py'\nexpect = 'WA'
[[solutions]]\nname = 'small.py'\nallow_re = true
[[solutions]]\nname = 'function.cpp'\nfunction = true\n",
    );
    let program = |body: &str| format!("#include \"testlib.h\"\n{body}\n");
    let small = "n = int(input())\nassert n < 4\nprint(2 * n)\n";
    for (name, text) in [
        (
            "verifier.cpp",
            &*program("int main() { return number_in(stdin) > 4; }"),
        ),
        (
            "sol/correct.cpp",
            &program(
                "#include \"../params.h\"\nint main() { printf(\"%lld\", FACTOR * number_in(stdin)); }",
            ),
        ),
        (
            "grader/grader.cpp",
            &program(
                "#include \"solve.hpp\"\nint main() { printf(\"%d\", solve(number_in(stdin))); }",
            ),
        ),
        ("grader/solve.hpp", "int solve(int);\n"),
        ("sol/function.cpp", "int solve(int n) { return n + n; }\n"),
        ("sol/wa.py", "print(4)\n"),
        ("sol/small.py", small),
    ] {
        lab.write(&format!("repo/math/twice/{name}"), text);
    }
    assert_eq!(
        lab.runs("verify repo/math/twice", 0)
            .as_array()
            .unwrap()
            .len(),
        4
    );
    lab.write("repo/math/twice/sol/wa.py", DOUBLE);
    lab.exits("verify repo/math/twice", 1);
    lab.write("repo/math/twice/in/random_01.in", "5\n");
    lab.juiz("verify repo/math/twice").says("verifier.cpp");
}

#[test]
fn what_is_missing_is_named() {
    let lab = repository("");
    let submit = "submit repo/math/twice ok.py";
    std::fs::remove_file(lab.path("repo/common/testlib.h")).unwrap();
    lab.refuses(submit, "checker.cpp includes testlib.h");
    lab.write("testlib.h", HEADER);
    lab.link("../../testlib.h", "repo/common/testlib.h");
    lab.refuses(submit, "checker.cpp includes testlib.h");

    std::fs::remove_file(lab.path("repo/math/twice/out/random_01.out")).unwrap();
    lab.refuses(submit, "info.toml: out/random_01.out");
    std::fs::remove_dir_all(lab.path("repo/math/twice/in")).unwrap();
    lab.refuses(submit, "./generate.py -p twice");
    lab.write("repo/math/twice/info.toml", INFO.replace("7.0", "-1"));
    lab.refuses(submit, "line 2");
}

#[test]
fn another_tools_info_toml_is_refused_until_the_limit_is_stated() {
    let lab = Lab::with(&[
        ("p/info.toml", "title = 'Twice'\ntimelimit = 1\n"),
        ("ok.py", DOUBLE),
    ]);
    lab.doubles("p", "out", &[("1", 1)]);
    lab.refuses("submit ./p ok.py", "info.toml looks like settings");
    assert_eq!(lab.cases("submit ./p ok.py --time-limit 9", 0), "1:AC");
}
