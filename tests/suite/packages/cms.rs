//! CMS and task-maker tasks.

use super::{DOUBLE, SPACED, SQUARE};
use crate::common::{Lab, message, needs};

const LIMITS: &str = "time_limit: 10\nmemory_limit: 512\n";
const STDIO: &str = "infile: ''\noutfile: ''\n";

/// Gives the output's number, divided by the answer's, as the score.
const RATIO_CHECKER: &str = "#!/usr/bin/env python3
import sys
answer, output = (float(open(name).read()) for name in sys.argv[2:4])
print(output / answer)
print('translate:' + ('success' if output == answer else 'partial' if output else 'wrong'), file=sys.stderr)
";

/// A task in `t/` with no settings, whose cases double the numbers from 1 to `count`.
fn unset_task(count: usize) -> Lab {
    let lab = Lab::with(&[("double.py", DOUBLE), ("square.py", SQUARE)]);
    for number in 0..count {
        lab.write(
            &format!("t/input/input{number}.txt"),
            format!("{}\n", number + 1),
        );
        lab.write(
            &format!("t/output/output{number}.txt"),
            format!("{}\n", 2 * number + 2),
        );
    }
    lab
}

fn task(count: usize, settings: &str) -> Lab {
    let lab = unset_task(count);
    lab.set_task(settings);
    lab
}

impl Lab {
    fn set_task(&self, settings: &str) {
        self.write(
            "t/task.yaml",
            format!("name: twice\ntitle: Twice\n{LIMITS}{STDIO}{settings}\n"),
        );
    }

    /// The score and the best score of a solution that prints `factors[N]` times the answer of case N.
    #[track_caller]
    fn task_score(&self, factors: &str) -> (f64, f64) {
        self.write(
            "a.py",
            format!("n = int(input())\nprint('%g' % (2 * n * [{factors}][n - 1]))\n"),
        );
        let run = self.juiz("submit ./t a.py --format json").run();
        (
            run["score"].as_f64().unwrap(),
            run["max_score"].as_f64().unwrap(),
        )
    }
}

#[test]
fn a_task_yaml_means_named_files_unless_it_says_otherwise() {
    let lab = unset_task(2);
    lab.write(
        "files.py",
        "print(2 * int(open('input.txt').read()), file=open('output.txt', 'w'))\n",
    );
    lab.write(
        "t/task.yaml",
        "nome_breve: t\nnome: T\ntimeout: '7.5'\nmemlimit: 300\n",
    );
    lab.juiz("submit ./t files.py")
        .exits(0)
        .says("7.5 s")
        .says("300 MiB");
    lab.exits("submit ./t double.py", 1);
    lab.write("t/task.yaml", format!("{LIMITS}infile:\noutfile: \"\"\n"));
    assert_eq!(lab.cases("submit ./t double.py", 0), "000:AC 001:AC");
    lab.write("t/task.yaml", format!("{LIMITS}infile: ../x\n"));
    lab.refuses("submit ./t double.py", "infile");
    lab.write("t/task.yaml", "title: T\ntime_limit: 1,5\n");
    lab.refuses("submit ./t double.py", "line 2");
    lab.write("t/task.yaml", "");
    lab.refuses("submit ./t double.py", "time_limit");
}

#[test]
fn unknown_keys_missing_limits_and_unused_inputs_are_warned_of() {
    let lab = unset_task(2);
    lab.write(
        "t/task.yaml",
        format!("{STDIO}time_limit: 9\nmemroy_limit: 5\nn_input: 1\ntoken_mode: disabled\n"),
    );
    let ran = lab.juiz("submit ./t double.py").exits(0);
    let ran = ran
        .says("memroy_limit")
        .says("no memory_limit")
        .says("input1.txt");
    assert!(!(ran.stdout + &ran.stderr).contains("token_mode"));
}

#[test]
fn white_diff_forgives_spaces_and_last_blank_lines_but_not_line_breaks() {
    let lab = task(0, "");
    let outputs = [
        "1 2\n\n3\n",
        " 1\t\x0b2 \r\n \n3",
        "1 2\n\n3\n\n \n",
        "1 2\n3\n",
        "1\n2\n3\n",
        "\n1 2\n\n3\n",
        "12\n\n3\n",
    ];
    for (number, output) in outputs.iter().enumerate() {
        let bytes = format!("{:?}\n", output.as_bytes());
        lab.write(&format!("t/input/input{number}.txt"), bytes);
        lab.write(&format!("t/output/output{number}.txt"), "1  2\n\n3\n");
    }
    lab.write(
        "echo.py",
        "import sys\nsys.stdout.buffer.write(bytes(eval(input())))\n",
    );
    assert_eq!(
        lab.cases("submit ./t echo.py", 1),
        "000:AC 001:AC 002:AC 003:WA 004:WA 005:WA 006:WA"
    );
}

#[test]
fn with_no_subtasks_the_cases_share_the_total_value() {
    let lab = task(4, "");
    assert_eq!(lab.task_score("1, 0, 1, 1"), (75.0, 100.0));
    lab.set_task("total_value: 200");
    lab.write("t/gen/GEN", "# no subtasks\n1\n2\n\n3\n#COPY: x\n");
    assert_eq!(lab.task_score("1, 0, 1, 1"), (150.0, 200.0));
}

#[test]
fn gen_gives_subtasks_that_earn_their_worst_score() {
    let lab = task(4, "n_input: 4");
    lab.write("t/gen/GEN", "\u{feff}#ST: 0\r\n# ST: 40\r\n# COPY: a\r\n2 # small\r\n#ST: 60\r\n#STNAME: big\r\n3\r\n4\r\n");
    assert_eq!(
        lab.cases("submit ./t square.py", 1),
        "subtask1/000:WA subtask1/001:AC big/002:WA big/003:WA"
    );
    assert_eq!(lab.task_score("1, 1, 1, 0"), (40.0, 100.0));
    lab.write("t/check/checker", RATIO_CHECKER);
    assert_eq!(lab.task_score("1, 0.5, 0.5, 0.25"), (35.0, 100.0));
}

#[test]
fn a_subtask_has_the_cases_of_those_that_it_depends_on() {
    let lab = unset_task(3);
    lab.write("t/task.yaml.orig", LIMITS)
        .write("t/check/checker.py", RATIO_CHECKER);
    let listings = [
        (
            "GEN",
            "#ST: 20\n#STNAME: a\n1\n# ST: 5\n#ST: 30\n#STNAME: b\n#STDEP: a\n2\n#ST: 50\n#STDEP: b\n3\n",
        ),
        (
            "cases.gen",
            ": GEN default g.py\n: SUBTASK 20 a\n: COPY x\n:SUBTASK 30.0 b # c\n: STDEP a\n2\n: SUBTASK 50\n: STDEP *\n: RUN default 3\n",
        ),
    ];
    for (name, listing) in listings {
        lab.write(&format!("t/gen/{name}"), listing);
        assert_eq!(lab.task_score("0.5, 1, 1"), (50.0, 100.0), "{name}");
        assert_eq!(lab.task_score("1, 0, 1"), (20.0, 100.0), "{name}");
    }
}

#[test]
fn gen_toml_numbers_samples_then_groups_then_subtasks() {
    let lab = unset_task(5);
    lab.write(
        "t/task.toml",
        "title = 'T'\ntime_limit = 10\nmemory_limit = 512\n",
    );
    lab.write("t/task.yaml", "# tm-allow-delete\nn_input: 1\n");
    let listing = "samples = 1\nMAXN = 9
[subtask.small]\nscore = 30\ninclude = ['odd']\ntestcases = ['1 $MAXN']
[subtask.all]\nscore = 70\ninclude = ['*']
[group.extra]\nrepeat = 2\ntestcases = [['2'], { args = '3', repeat = 1, group_name = 'odd' }]\n";
    lab.write("t/gen/gen.toml", listing);
    assert_eq!(
        lab.cases("submit ./t double.py", 0),
        "small/003:AC small/004:AC all/000:AC all/001:AC all/002:AC all/003:AC all/004:AC"
    );
    assert_eq!(lab.task_score("1, 0, 1, 1, 1"), (30.0, 100.0));
}

#[test]
fn score_type_parameters_overrule_gen() {
    let lab = task(3, "");
    lab.write("t/gen/GEN", "#ST: 100\n1\n2\n3\n");
    for (score_type, parameters, expected) in [
        ("Sum", "2.5", (5.0, 7.5)),
        ("GroupMin", "[[10, 2], [20, 1]]", (20.0, 30.0)),
        ("GroupMin", "[[10, 1]]", (10.0, 10.0)),
        (
            "GroupMul",
            r"[[10, '00[02]'], [20, '\d'], [40, '002|1']]",
            (50.0, 70.0),
        ),
        (
            "GroupMin",
            "[{max_score: 10, testcases: ['000', '002']}, {max_score: 5, testcases: ['001']}]",
            (10.0, 15.0),
        ),
        ("GroupThreshold", "[[10, 1, 1], [20, 2, 5]]", (10.0, 30.0)),
    ] {
        lab.set_task(&format!(
            "n_input: 3\nscore_type: {score_type}\nscore_type_parameters: {parameters}"
        ));
        assert_eq!(lab.task_score("1, 0, 1"), expected, "{parameters}");
    }
    lab.set_task("score_type: Sum\nscore_type_parameters: 1");
    assert_eq!(lab.task_score("1, 0, 1"), (0.0, 100.0));
    lab.juiz("submit ./t double.py").says("n_input");
}

#[test]
fn group_mul_multiplies_the_scores() {
    let lab = task(
        2,
        "n_input: 2\nscore_type: GroupMul\nscore_type_parameters: [[80, 2]]",
    );
    lab.write("t/check/checker", RATIO_CHECKER);
    assert_eq!(lab.task_score("0.5, 0.25"), (10.0, 80.0));
}

#[test]
fn a_threshold_passes_the_scores_above_zero_and_up_to_it() {
    let lab = task(
        3,
        "n_input: 3\nscore_type: GroupThreshold\nscore_type_parameters: [[1, 1, 3], [2, 1, 3], [4, 1, 3]]",
    );
    lab.write("t/cor/correttore", RATIO_CHECKER);
    assert_eq!(lab.task_score("0, 3, 4"), (2.0, 7.0));
}

#[test]
fn a_checker_is_built_from_its_source_and_must_give_a_score() {
    let lab = task(1, "");
    lab.write("t/check/checker", "\x7fELF\0 for another machine");
    lab.write("t/check/checker.py", RATIO_CHECKER);
    assert_eq!(lab.task_score("0.5"), (50.0, 100.0));
    assert!(message(&lab.runs("submit ./t a.py", 1)[0]).contains("partially correct"));
    for (checker, cause) in [
        ("print('ok')", "\"ok\""),
        ("print(7)", "from 0 to 1"),
        ("print(1); exit(1)", "status 1"),
    ] {
        lab.write("t/check/checker.py", checker);
        let run = lab.juiz("submit ./t double.py --format json").run();
        assert_eq!(run["verdict"], "JE");
        assert!(message(&run).contains(cause), "{}", message(&run));
    }
}

#[test]
fn c_and_python_graders_call_the_solution() {
    if !needs(&["gcc", "g++"]) {
        return;
    }
    let lab = task(1, "");
    lab.put(&[
        ("t/sol/twice.h", "int twice(int n);\n"),
        ("t/sol/grader.c", "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }\n"),
        ("t/sol/grader.py", "import twice\nprint(twice.twice(int(input())))\n"),
        ("t/sol/soluzione.c", "#include \"twice.h\"\nint twice(int n) { return 2 * n; }\n"),
        ("t/sol/template.c", "int twice(int n) { return 0; }\n"),
        ("grader.c", "#include \"twice.h\"\n#ifdef EVAL\nint twice(int n) { return 2 * n; }\n#endif\n"),
        ("a.py", "def twice(n):\n    return 2 * n\n"),
        ("a.cpp", "int twice(int n) { return 2 * n; }\n"),
    ]);
    lab.exits("submit ./t grader.c", 0);
    lab.exits("submit ./t a.py", 0);
    lab.juiz("submit ./t a.cpp")
        .exits(1)
        .says("CE")
        .says("in C++");
    assert!(!lab.exits("verify ./t", 0).contains("template"));
}

#[test]
fn java_and_pascal_graders_find_the_solution_by_the_name_of_the_task() {
    if !needs(&["javac", "fpc"]) {
        return;
    }
    let lab = task(1, "");
    lab.put(&[
        ("t/sol/grader.java", "public class grader { public static void main(String[] a) { System.out.println(twice.of(new java.util.Scanner(System.in).nextInt())); } }\n"),
        ("t/sol/grader.pas", "program grader; uses twice; var n: longint; begin readln(n); writeln(doubled(n)) end.\n"),
        ("t/sol/twicelib.pas", "unit twicelib; interface const two = 2; implementation end.\n"),
        ("a.java", "public class twice { static int of(int n) { return 2 * n; } public static void main(String[] a) {} }\n"),
        ("a.pas", "unit twice; interface function doubled(n: longint): longint; implementation uses twicelib;\nfunction doubled(n: longint): longint; begin doubled := two * n end; end.\n"),
    ]);
    lab.exits("submit ./t a.java", 0);
    lab.exits("submit ./t a.pas", 0);
}

#[test]
fn verify_holds_solutions_to_their_checks() {
    let lab = task(2, "");
    lab.put(&[
        (
            "t/gen/GEN",
            "#ST: 50\n#STNAME: st-one\n1\n#ST: 50\n#STNAME: st-two\n2\n",
        ),
        ("t/check/checker", RATIO_CHECKER),
        ("t/sol/solution.py", SPACED),
        ("t/sol/a.out", "\x7fELF\0"),
    ]);
    for (checks, status) in [
        (
            "# @check-partial-score: st-one\n# @check-accepted: *-t?o",
            0,
        ),
        ("# @check-accepted: st-*", 1),
        ("# @check-wrong-answer: st-one", 1),
        ("# @check-zero: st-two", 1),
    ] {
        lab.write("t/sol/square.py", format!("{checks}\n{SQUARE}"));
        lab.exits("verify ./t", status);
    }
    lab.write(
        "t/sol/square.py",
        "# @check-acepted: st-one\n# @check-zero: three\n",
    );
    lab.juiz("verify ./t")
        .exits(0)
        .says("@check-acepted")
        .says("matches three");
    lab.write("t/sol/solution.py", SQUARE);
    lab.exits("verify ./t", 1);
}

#[test]
fn cases_that_are_still_to_be_generated_are_refused() {
    for count in [0, 1] {
        let lab = task(count, "");
        lab.write("t/gen/GEN", "1\n2\n");
        let ran = lab.juiz("submit ./t double.py").exits(2);
        ran.says("gen/GEN")
            .says(&format!("input{count}.txt"))
            .says("task-maker-rust");
    }
    let lab = task(1, "");
    lab.put(&[("t/input/input1.txt", "2\n"), ("t/sol/solution.py", DOUBLE)]);
    lab.juiz("verify ./t")
        .exits(2)
        .says("output1.txt")
        .says("task-maker-rust");
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    let scored = |parameters| {
        format!("n_input: 2\nscore_type: GroupMin\nscore_type_parameters: {parameters}")
    };
    for (settings, cause) in [
        ("output_only: True".to_owned(), "output_only"),
        (
            "output_only_testcases: 0, 1".to_owned(),
            "output_only_testcases",
        ),
        ("task_type: TwoSteps".to_owned(), "TwoSteps"),
        ("score_type: Best".to_owned(), "\"Best\""),
        ("n_input: 3".to_owned(), "input2.txt"),
        ("n_input: 99999999999".to_owned(), "more than"),
        (scored("[[50, 1], [50, '001']]"), "same kind"),
        (scored("[[50, 2], [50, 1]]"), "subtask1"),
        (scored("[[50, '(']]"), "regular expression"),
        (scored("[[50, ['007']]]"), "007"),
    ] {
        task(2, &settings).refuses("submit ./t double.py", cause);
    }
    for (file, text, cause) in [
        ("check/manager.cpp", "int main() {}", "check/manager.cpp"),
        ("cor/manager", "\x7fELF\0", "Communication"),
        (
            "check/controller.cpp",
            "int main() {}",
            "check/controller.cpp",
        ),
        ("gen/GEN", "1\n#ST: 100\n2\n", "line 2"),
        ("gen/GEN", "#ST: many\n1\n2\n", "many"),
        ("gen/GEN", "#ST: 100\n#STDEP: x\n1\n2\n", "called x"),
        ("gen/GEN", "1\n", "n_input is 2"),
        ("gen/cases.gen", ": SUBTAKS 100\n", "SUBTAKS"),
        (
            "gen/gen.toml",
            "samples = 0\n[subtask.a]\nscore = 'x'\n",
            "line 3",
        ),
    ] {
        let lab = task(2, "n_input: 2");
        lab.write(&format!("t/{file}"), text);
        lab.refuses("submit ./t double.py", cause);
    }
}

#[test]
fn a_contest_holds_tasks_whose_settings_may_lie_beside_them() {
    let lab = unset_task(1);
    lab.put(&[
        ("contest.yaml", "tasks: [t]\n"),
        ("t/sol/soluzione.py", SPACED),
    ]);
    lab.write("t.yaml", format!("{LIMITS}{STDIO}"));
    lab.juiz("verify .").exits(0).says("soluzione.py");
    lab.set_task("");
    lab.pack("t.zip", "t");
    lab.juiz("verify t.zip").exits(0).says("soluzione.py");
}

#[test]
fn the_task_yaml_of_another_tool_is_refused_until_the_limits_are_stated() {
    let lab = Lab::with(&[
        ("double.py", DOUBLE),
        ("t/task.yaml", "name: build\nsteps: [make]\n"),
    ]);
    lab.doubles("t", "out", &[("1", 1)]);
    lab.refuses("submit ./t double.py", "task.yaml looks like settings");
    lab.write("t/task.yaml", LIMITS);
    lab.refuses("submit ./t double.py", "problem.toml");
    lab.write("t/problem.toml", "");
    lab.exits("submit ./t double.py", 0);
}
