//! The files of an export, and what is refused.

use std::fs;

use super::autojudge::{names_in, unpack};
use super::{export, problem};
use crate::common::{Lab, needs};

#[test]
fn cases_are_flat_and_in_order() {
    let lab = problem("");
    let groups = ["sample/a.link", "ação/1", "acao/1"].map(String::from);
    for name in (2..=10).map(|n| format!("secret/{n}")).chain(groups) {
        lab.write(&format!("p/{name}.in"), format!("{name}\r\n"))
            .write(&format!("p/{name}.out"), "3\n");
    }
    export(&lab).exits(0).says("cases in it: 13");
    let package = unpack(&lab, "p.zip");
    let names = names_in(&package.join("input"));
    assert_eq!(names, names_in(&package.join("output")));
    assert_eq!(names[..3], ["01-sample-a-link", "02-acao-1", "03-acao-1"]);
    assert_eq!(names[11..], ["12-secret-9", "13-secret-10"]);
    let last = fs::read_to_string(package.join("input/13-secret-10"));
    assert_eq!(last.unwrap(), "secret/10\n");
}

#[test]
fn the_title_stays_text_and_the_statement_is_in_the_users_language() {
    let lab = problem(r#"title = 'Não; ${HOME} \ "x"'"#);
    lab.write("p/statement.en.md", "Add.")
        .write("p/statement.pt.md", "Some.");
    let mut command = lab.command("export p --to boca --output p.zip");
    assert!(
        command
            .env("LC_ALL", "pt_BR")
            .output()
            .unwrap()
            .status
            .success()
    );
    let description = unpack(&lab, "p.zip").join("description");
    let read = |name| fs::read_to_string(description.join(name)).unwrap();
    let info = r#"basename="p"
fullname="Não; \${HOME} \\ \"x\""
descfile="statement-p.html"
"#;
    assert_eq!(read("problem.info"), info);
    assert!(read("statement-p.html").contains("<p>Some.</p>"));
    fs::create_dir(lab.path("cases")).unwrap();
    fs::rename(unpack(&lab, "p.zip"), lab.path("cases/again")).unwrap();
    lab.juiz("list").says(r#"Não; ${HOME} \ "x""#);
}

#[test]
fn the_limits_are_four_numbers() {
    let lab = problem("time_limit = 1.5\nmemory_limit = 4096\noutput_limit = 2");
    export(&lab).exits(0).says("will use 2048 MiB");
    let script = unpack(&lab, "p.zip").join("limits/java");
    let printed = lab.program("sh").arg(script).output().unwrap().stdout;
    assert_eq!(printed, b"1.5\n1\n4096\n2048\n");
}

#[test]
fn what_is_only_lost_is_warned_of() {
    let title = "&".repeat(21);
    let lab = problem(&format!("title = '{title}'\n[points]\nsecret = 100"));
    lab.write("p/solutions/accepted/a.rb", "puts 3");
    export(&lab)
        .exits(0)
        .says("`[points]`")
        .says("a.rb")
        .says("no statement")
        .says(&format!("cut to \"{}\"", &title[..20]));
}

#[test]
fn what_would_be_judged_otherwise_is_refused_by_name() {
    for (settings, name) in [
        ("ignore_prompts = true", "`ignore_prompts`"),
        ("check_memory = true", "`check_memory`"),
        ("driver = { source = 'driver', module = 'f' }", "`driver`"),
        (
            "interactor = { source = 'x.py', protocol = 'testlib' }",
            "interactor",
        ),
        ("languages = ['rust']", "only rust"),
        ("flags.c = ['-fsanitize=address']", "-fsanitize=address"),
        (r#"flags.c = ["-DA\n"]"#, "control character"),
    ] {
        let lab = problem(settings);
        lab.write("p/x.py", "").write("p/driver/main.py", "");
        export(&lab).exits(2).says(name);
        assert!(!lab.path("p.zip").exists());
    }
    let lab = problem("");
    lab.write("p/secret/1.files/data.txt", "");
    export(&lab).exits(2).says("secret/1 has a folder of files");
    lab.juiz("export velha-game --to boca --output p.zip")
        .exits(2)
        .says("interactor");
    lab.write(
        "v/vpl_evaluate.cases",
        "case = one\ninput = 1\noutput = 3\n",
    )
    .juiz("export v --to boca --output p.zip")
    .exits(2)
    .says("a rule that BOCA lacks");
}

#[test]
fn a_checker_in_another_language_is_refused() {
    if !needs(&["node"]) {
        return;
    }
    let lab = problem("checker = { source = 'check.js', protocol = 'oj' }");
    lab.write("p/check.js", "process.exit(0)");
    export(&lab).exits(2).says("check.js is in JavaScript");
}

#[test]
fn a_boca_package_keeps_its_own_scripts() {
    let lab = problem("");
    export(&lab).exits(0);
    lab.juiz("export p.zip --to boca --output again.zip")
        .exits(0);
    let [first, second] = ["p.zip", "again.zip"].map(|zip| unpack(&lab, zip));
    for file in ["compile/c", "run/kt", "tests/checker", "output/1-secret-1"] {
        let [a, b] = [&first, &second].map(|root| fs::read(root.join(file)).unwrap());
        assert!(a == b, "{file}");
    }
}

#[test]
fn a_boca_package_that_boca_could_not_judge_is_refused() {
    let lab = Lab::new();
    lab.write("p/description/problem.info", "basename=p\nfullname=P\n")
        .write("p/limits/c", "echo 1")
        .write("p/input/1.in", "1\n")
        .write("p/output/1.out", "3\n");
    export(&lab).exits(2).says("has no compile");
    for folder in ["compile", "run", "compare"] {
        lab.write(&format!("p/{folder}/c"), "exit 4");
    }
    export(&lab).exits(2).says("the same name");
}
