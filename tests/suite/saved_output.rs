//! `--save-output`.

use crate::common::*;

/// It prints its input with a space after it, and a long stderr.
const NOISY: &str = "read word; echo \"$word \"; seq 20000 >&2";

fn counted_to_20000() -> String {
    (1..=20_000).map(|number| format!("{number}\n")).collect()
}

#[test]
fn each_failing_case_keeps_all_that_it_printed() {
    let lab = Lab::with_cases(&[("a\n", "a\n"), ("b\n", "b\nc\n")]);
    lab.write("a.sh", NOISY)
        .write("kept/2.stdout", "from an earlier run");
    lab.juiz("submit p a.sh --time-limit 20 --save-output kept")
        .exits(1);
    assert_eq!(lab.read("kept/2.stdout"), "b \n");
    assert_eq!(lab.read("kept/2.stderr"), counted_to_20000());
    assert!(!lab.path("kept/1.stdout").exists());
}

#[test]
fn endless_output_is_kept_up_to_the_limit() {
    let lab = Lab::with_cases(&[("", "")]);
    lab.write("a.sh", "head -c 3000000 /dev/zero >&2; yes");
    let run = lab
        .juiz("submit p a.sh --time-limit 20 --output-limit 1 --save-output kept --format json")
        .run();
    assert_verdict(&run, "OLE");
    assert_eq!(lab.read("kept/1.stdout"), "y\n".repeat(1 << 19));
    assert_eq!(lab.read("kept/1.stderr").len(), 1 << 20);
}

#[test]
fn a_class_has_a_folder_for_each_student() {
    let lab = Lab::with_cases(&[("a\n", "b\n")]);
    lab.write("class/ana.sh", "echo b")
        .write("class/bia.sh", NOISY);
    lab.juiz("grade p class --time-limit 20 --save-output kept")
        .exits(0);
    assert_eq!(lab.read("kept/p/bia/1.stdout"), "a \n");
    assert!(!lab.path("kept/p/ana").exists());
}

#[test]
fn a_conversation_and_a_module_are_kept_too() {
    let lab = Lab::new();
    lab.write(
        "i/problem.toml",
        "interactor = { source = 'talk.sh', protocol = 'kattis' }",
    );
    lab.write("i/talk.sh", "echo hello; read reply; exit 43")
        .write("i/1.in", "");
    lab.write("a.sh", "read word; echo oops >&2; echo $word");
    lab.juiz("submit i a.sh --time-limit 20 --save-output kept")
        .exits(1);
    assert_eq!(
        [lab.read("kept/1.stdout"), lab.read("kept/1.stderr")],
        ["hello\n", "oops\n"]
    );

    lab.write("cases/velha/mine/1.in", "XXX\nOO \n   \n")
        .write("cases/velha/mine/1.out", "O\n");
    lab.juiz("test velha --case mine --save-output kept")
        .exits(1);
    assert_eq!(lab.read("kept/velha/builtin/mine/1.stdout"), "X\n");
}

#[test]
fn a_folder_that_cannot_be_made_is_refused_before_judging() {
    let lab = Lab::with_cases(&[("", "")]);
    lab.write("a.sh", "true").write("taken", "");
    lab.juiz("submit p a.sh --save-output taken")
        .exits(2)
        .says("taken");
}
