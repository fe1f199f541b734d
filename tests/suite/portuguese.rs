//! The help and the usage errors follow the locale.

use crate::common::{Lab, Ran};

fn in_brazil(arguments: &str) -> Ran {
    let lab = Lab::new();
    let output = lab.command(arguments).env("LC_ALL", "pt_BR.UTF-8").output();
    output.unwrap().into()
}

#[test]
fn the_help_is_in_portuguese() {
    for arguments in [
        "--help",
        "submit -h",
        "grade --help",
        "help stress",
        "new --help",
    ] {
        let help = in_brazil(arguments).exits(0).stdout;
        assert!(
            help.contains("Uso: juiz") && help.contains("Opções:"),
            "{help}"
        );
        for english in [
            "Usage",
            "Options",
            "OPTIONS",
            "default",
            "ossible values",
            "Print",
            " the ",
            "<FILE>",
        ] {
            assert!(!help.contains(english), "{english} in {help}");
        }
    }
    assert!(in_brazil("").exits(2).stderr.contains("Comandos:"));
}

#[test]
fn the_flag_beats_the_environment() {
    let lab = Lab::new();
    for arguments in ["--locale pt submit --help", "submit --help --locale=pt"] {
        assert!(
            lab.juiz(arguments)
                .exits(0)
                .stdout
                .contains("Compila uma solução")
        );
    }
    assert!(
        in_brazil("submit --locale en --help")
            .exits(0)
            .stdout
            .contains("Usage:")
    );
}

#[test]
fn each_usage_error_is_in_portuguese() {
    for (arguments, words) in [
        ("submit", "falta informar <PROBLEMA>"),
        ("sumbit a.c", "você quis dizer submit"),
        ("submit p a.c --time-limt 2", "você quis dizer --time-limit"),
        ("submit p a.c --time-limit", "falta o valor"),
        ("submit p a.c --time-limit dois", "não é um número"),
        ("submit p a.c -j 0", "de 1 a 256"),
        (
            "submit p a.c --compare igual",
            "exact, lines, tokens, numbers",
        ),
        ("submit p a.c --lang c --lang c", "só pode aparecer uma vez"),
        ("submit p a.c -- ./a", "não pode ser usado com"),
    ] {
        let said = in_brazil(arguments).exits(2).stderr;
        assert!(
            said.starts_with("erro: ") && said.contains(words) && !said.contains("Usage"),
            "{said}"
        );
    }
}
