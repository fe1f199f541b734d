//! `numbers` and the ignoring of accents, through the flags and through `problem.toml`.

use crate::common::*;

/// A lab with one case, and a shell script that prints `output`.
fn lab(output: impl AsRef<[u8]>, answer: &str) -> Lab {
    let lab = Lab::with_cases(&[("7 8\n", answer)]);
    lab.write("printed", output)
        .write("sol.sh", "read a b\ncat printed\n");
    lab
}

fn submit(lab: &Lab, flags: &str) -> Ran {
    lab.juiz(&format!("submit p --time-limit 20 {flags} -- sh sol.sh"))
}

/// Checks the verdict when the comparison is given by `flags`, and when it is given by `settings`.
#[track_caller]
fn check(flags: &str, settings: &str, table: &[(&str, &str, &str)]) {
    for (output, answer, verdict) in table {
        let lab = lab(output, answer);
        assert_verdict(
            &submit(&lab, &format!("{flags} --format json")).run(),
            verdict,
        );
        lab.write("problems/p/problem.toml", settings);
        assert_verdict(&submit(&lab, "--format json").run(), verdict);
    }
}

#[test]
fn numbers_pass_whatever_words_surround_them() {
    check(
        "--compare numbers",
        "compare = \"numbers\"\n",
        &[
            ("A média foi 7.50.", "MEDIA=7.5\n", "AC"),
            ("[1,2,3]\n\n", "1\n2\n3\n", "AC"),
            ("A média foi 7.51.\n", "MEDIA=7.5\n", "WA"),
            ("2 1\n", "1 2\n", "WA"),
            ("x=-5\n", "5\n", "WA"),
            ("MEDIA=nan\n", "MEDIA=7.5\n", "WA"),
        ],
    );
}

#[test]
fn numbers_take_a_tolerance() {
    check(
        "--compare numbers --float-tolerance 0.01",
        "compare = \"numbers\"\nfloat_tolerance = 0.01\n",
        &[
            ("Deu 7.51kg\n", "PESO=7.5\n", "AC"),
            ("Deu 7.7kg\n", "PESO=7.5\n", "WA"),
        ],
    );
}

#[test]
fn accents_are_ignored_in_every_mode() {
    for (mode, spaced) in [("exact", "PE"), ("lines", "PE"), ("tokens", "AC")] {
        check(
            &format!("--compare {mode} --ignore-accents"),
            &format!("compare = \"{mode}\"\nignore_accents = true\n"),
            &[
                ("NAO ac\u{327}a\u{303}o\n", "NÃO ação\n", "AC"),
                ("NAO  e\n", "NÃO é\n", spaced),
                ("nao\n", "NÃO\n", "WA"),
            ],
        );
    }
}

#[test]
fn case_and_accents_are_ignored_in_a_token_longer_than_any_buffer() {
    let [output, answer] = ["acao", "AÇÃO"].map(|word| word.repeat(40_000));
    check(
        "--ignore-case --ignore-accents",
        "ignore_case = true\nignore_accents = true\n",
        &[
            (&output, &answer, "AC"),
            (&format!("{output}x"), &format!("{answer}y"), "WA"),
        ],
    );
}

#[test]
fn the_heading_names_the_comparison() {
    let lab = lab("1\n", "1\n");
    submit(&lab, "--compare numbers").says("compare: numbers");
    submit(&lab, "--ignore-accents").says("lines ignoring accents");
    submit(&lab, "--ignore-accents --locale pt").says("por linhas (lines) sem distinguir acentos");
    submit(&lab, "--ignore-accents --ignore-case").says("ignoring letter case and accents");
}

#[test]
fn a_wrong_number_is_named_and_marked() {
    let lab = lab(
        "Resultados\nA soma é 15, e a média foi 7.25.\nAté logo!\n",
        "SOMA=15 MEDIA=7.5\n",
    );
    let ran = submit(&lab, "--compare numbers").exits(1);
    steady().bind(|| insta::assert_snapshot!(ran.stdout));
    submit(&lab, "--compare numbers --locale pt -v").says("O 2º número da saída, na linha 2");
}

#[test]
fn a_hint_names_the_flag_that_would_forgive_the_difference() {
    for (flags, output, answer, hint) in [
        ("", "NAO\n", "NÃO\n", "with --ignore-accents."),
        ("", "não\n", "NÃO\n", "with --ignore-case."),
        ("", "nao\n", "NÃO\n", "--ignore-accents and --ignore-case."),
        ("--ignore-case", "nao\n", "NÃO\n", "with --ignore-accents."),
        ("--ignore-accents", "nao\n", "NÃO\n", "with --ignore-case."),
        (
            "--ignore-accents",
            "Você é: NAO\n",
            "NÃO\n",
            "--ignore-prompts",
        ),
        (
            "--compare numbers",
            "Digite a nota 1: 7\n",
            "7\n",
            "--ignore-prompts",
        ),
    ] {
        submit(&lab(output, answer), flags).exits(1).says(hint);
    }
}
