//! Every command readies a solution in the same way, and a driver takes a module as Node does.

use crate::common::*;

/// A BOCA package whose `run` script forgives a solution's exit status.
fn forgiving_problem() -> Lab {
    let lab = Lab::new();
    lab.write("p/input/1", "2 3\n")
        .write("p/output/1", "5\n")
        .write(
            "p/description/problem.info",
            "basename=soma\nfullname=Soma\n",
        )
        .write(
            "p/limits/sh",
            "#!/bin/sh\necho 20\necho 1\necho 256\necho 1024\n",
        )
        .write(
            "p/run/sh",
            "ret=$?\nif [ $ret -gt 10 ]; then\n ret=0\nfi\nexit $ret\n",
        )
        .write("generator.sh", "echo 2 $(($1 % 100))")
        .write("reference.sh", "read a b; echo $((a + b))");
    lab
}

#[test]
fn stress_forgives_the_exit_statuses_that_submit_does() {
    let lab = forgiving_problem();
    let source = "read a b; echo $((a + b)); exit 1";
    assert_verdict(&lab.submit("a.sh", source, ""), "AC");
    let search = "--generator generator.sh --reference reference.sh --seconds 0.1";
    lab.juiz(&format!("stress ./p a.sh {search}")).exits(0);
    lab.write("wrong.sh", "echo 0; exit 1");
    let found = lab.juiz(&format!("stress ./p wrong.sh {search}"));
    found.exits(1).says("WA");
}

#[test]
fn a_driver_takes_a_javascript_module_however_it_is_written() {
    if !needs(&["node"]) {
        return;
    }
    let lab = Lab::new();
    lab.juiz("new p --kind function").exits(0);
    lab.write("util.mjs", "export const { max } = Math;");
    for source in [
        "function maior(a, b) { return a > b ? a : b; }\nexport {\n  maior,\n};",
        "import { readFileSync as read } from 'fs';\nconsole.log(read(0, 'utf8').split(' ')[5].length);\nconst f = Math.max;\nexport { f as maior };",
        "import {\n  question,\n} from 'readline-sync';\nconst a = question();\nconst maior = Math.max;",
        "import readline from 'node:readline';\nfor await (const line of readline.createInterface(process.stdin)) console.log(line);\nfunction maior(a, b) { return Math.max(a, b); }",
        "import { max } from './util.mjs';\nexport default function maior(a, b) { return max(a, b); }",
        "export { maior };\nconsole.log(process.argv[9].length);\nconst maior = Math.max;",
        "function maior(a, b) {\n  return Math.max(a, b); // from 'nada'\n}\nimport nada from 'nada';",
        "import { nada } from 'fs';\nimport falta from './falta.js';\nexport const maior = Math.max;",
        "import fs from 'fs';\nconst assert = require('assert');\nassert(__dirname);\nmodule.exports = { maior: Math.max };",
        "const text = `\nexport x`;\nconst maior = text.length === 9 ? Math.max : Math.min;",
    ] {
        assert_verdict(&lab.submit("a.js", source, "--time-limit 20"), "AC");
    }
    lab.write("s/antigo.js", "exports.um = Math.max;").write("s/dados.json", r#"{"certo": true}"#).write("s/funcoes.js", "import { um } from './antigo';\nimport dados from './dados.json';\nexport const maior = dados.certo && um;");
    lab.juiz("submit p s --time-limit 20").exits(0);
    let run = lab.submit(
        "a.js",
        "export function maior(a, b) {\n  return a.x.y;\n}",
        "--time-limit 20",
    );
    assert_verdict(&run, "RE");
    assert_eq!(run["cases"][0]["place"]["line"], 2, "{run:#}");
    assert_verdict(
        &lab.submit("a.js", "export function maior(a, b {}", ""),
        "CE",
    );
}

#[test]
fn a_driver_finds_the_function_beside_a_script_that_only_tries_it() {
    if !needs(&["python3", "node"]) {
        return;
    }
    let lab = Lab::new();
    lab.juiz("new p --kind function").exits(0);
    lab.write(
        "class/ana/contas.py",
        "def maior(a, b):\n    return max(a, b)\n",
    )
    .write(
        "class/ana/main.py",
        "import contas\na = int(input())\nprint(contas.maior(a, 2))\n",
    )
    .write(
        "class/bia/contas.js",
        "function maior(a, b) { return Math.max(a, b); }\nmodule.exports = { maior };",
    )
    .write(
        "class/bia/main.js",
        "const contas = require('./contas');\nconsole.log(contas.maior(1, 2));",
    );
    let flags = "--time-limit 20 --format json";
    let report = lab.juiz(&format!("grade p class {flags}")).json();
    for (number, student) in ["ana", "bia"].iter().enumerate() {
        assert_verdict(&report["runs"][number], "AC");
        assert_verdict(
            &lab.juiz(&format!("submit p class/{student} {flags}")).run(),
            "AC",
        );
    }
}
