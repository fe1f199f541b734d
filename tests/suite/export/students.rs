//! `--to students`

use crate::common::*;

fn names_in(lab: &Lab, zip: &str) -> Vec<String> {
    let archive = zip::ZipArchive::new(std::fs::File::open(lab.path(zip)).unwrap()).unwrap();
    let mut names: Vec<_> = archive
        .file_names()
        .map(|name| name.unwrap().to_string())
        .collect();
    names.sort();
    names
}

/// The verdicts of a solution on the samples of a problem or of its kit.
fn on_samples(lab: &Lab, problem: &str, solution: &str) -> String {
    let command = format!("submit {problem} {solution} --case sample --format json");
    verdicts(&lab.juiz(&command).run())
}

#[test]
fn a_built_in_problems_kit_judges_its_samples_as_the_problem_does() {
    if !needs(&["gcc", "python3"]) {
        return;
    }
    let lab = Lab::new();
    for (problem, solution, verdict) in [
        ("sudoku", "accepted/bits.c", "AC"),
        ("sudoku", "presentation_error/no_last_blank_line.py", "PE"),
        ("velha", "accepted/slices.py", "AC"),
        ("velha", "presentation_error/no_newline.c", "PE"),
        ("velha-game", "wrong_answer/small_board.py", "WA"),
    ] {
        lab.juiz(&format!("export {problem} --to students --output kit.zip"))
            .exits(0);
        for name in names_in(&lab, "kit.zip") {
            let is_public = name.starts_with("sample/") || name.starts_with("statement.");
            assert!(is_public || name == "problem.toml", "{name}");
        }
        let solution = repository(&format!("problems/{problem}/solutions/{solution}"));
        let run = lab
            .juiz(&format!("submit kit.zip {solution} --format json"))
            .run();
        assert_verdict(&run, verdict);
        assert_eq!(verdicts(&run), on_samples(&lab, problem, &solution));
    }
    lab.juiz("show kit.zip --locale pt").exits(0).says("velha");
}

#[test]
fn a_kit_has_the_driver_but_not_a_module_that_lies_beside_it() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = Lab::new();
    lab.juiz("new p --kind function").exits(0);
    lab.write(
        "problems/p/driver/funcoes.c",
        lab.read("problems/p/solutions/accepted/maior.c"),
    );
    lab.juiz("export p --to students --output kit.zip").exits(0);
    let names = names_in(&lab, "kit.zip").join(" ");
    assert!(names.contains("driver/funcoes.h driver/main.c"), "{names}");
    assert!(
        !names.contains("funcoes.c") && !names.contains("secret"),
        "{names}"
    );
    lab.juiz("submit kit.zip problems/p/solutions/accepted/maior.c")
        .exits(0);
    lab.juiz("submit kit.zip problems/p/solutions/wrong_answer/menor.c")
        .exits(1)
        .says("WA");
}

#[test]
fn a_kit_keeps_the_terms_and_the_files_that_its_samples_need() {
    let lab = Lab::new();
    let settings = "# The trick is to add.\ntitle = 'A \"B\"'\ntime_limit = 7.5\nmemory_limit = 100\n\
        float_tolerance = 0.1\nignore_case = true\noutput_file = 'o.txt'\npoints.secret = 100\n";
    lab.write("p/problem.toml", settings)
        .write(
            "p/statement.md",
            "![A grid](pictures/grid.png) ![](../elsewhere.png) <!-- The trick is to add. -->",
        )
        .write("p/pictures/grid.png", "PNG")
        .write("p/sample/1.in", "\r\n")
        .write("p/sample/1.out", "Sum 1.0")
        .write("p/sample/1.files/n.txt", "1.05")
        .write("p/secret/1.in", "\n")
        .write("p/secret/1.out", "Sum 2.0\n")
        .write("elsewhere.png", "PNG");
    lab.juiz("export p --to students --output kit.zip")
        .exits(0)
        .says("../elsewhere.png");
    assert_eq!(
        names_in(&lab, "kit.zip").join(" "),
        "pictures/grid.png problem.toml sample/1.files/n.txt sample/1.in sample/1.out statement.md"
    );
    lab.write("a.sh", "echo SUM $(cat n.txt) > o.txt");
    let run = lab.juiz("submit kit.zip a.sh --format json").exits(0).run();
    assert_eq!(run["setup"]["time_limit_ms"], 7500.0);
    assert_eq!(run["setup"]["memory_limit_kib"], 102_400);
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(lab.path("kit.zip")).unwrap()).unwrap();
    for name in ["problem.toml", "statement.md"] {
        let text = std::io::read_to_string(archive.by_name(name).unwrap()).unwrap();
        assert!(!text.contains("trick"), "{text}");
    }
}

#[test]
fn a_checker_goes_with_the_kit_unless_it_would_bring_a_solution() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::new();
    let checker = "import sys, parity\nsys.exit(parity.of(open(sys.argv[2]).read()))\n";
    lab.write(
        "p/problem.toml",
        "checker = { source = 'check.py', protocol = 'testlib' }",
    )
    .write("p/check.py", checker)
    .write("p/parity.py", "def of(text): return int(text) % 2\n")
    .write("p/sample/1.in", "\n")
    .write("p/sample/1.out", "2\n");
    lab.juiz("export p --to students --output kit.zip")
        .exits(0)
        .says("check.py, parity.py");
    for (printed, verdict) in [(8, "AC"), (7, "WA")] {
        lab.write("a.sh", format!("echo {printed}"));
        assert_eq!(on_samples(&lab, "kit.zip", "a.sh"), verdict);
    }
    lab.write(
        "p/problem.toml",
        lab.read("p/problem.toml") + "\nreference = 'parity.py'",
    );
    lab.juiz("export p --to students --output other.zip")
        .exits(2)
        .says("parity.py");
    assert!(!lab.path("other.zip").exists());
}

#[test]
fn what_cannot_make_a_kit_is_refused() {
    let lab = Lab::with_cases(&[("1\n", "1\n")]);
    lab.juiz("export p --to students --output kit.zip")
        .exits(2)
        .says("--name sample/1");
    lab.juiz("export sudoku --to students --output kit")
        .exits(2)
        .says(".zip");
    lab.juiz("export sudoku --to students --output kit.zip")
        .exits(0);
    lab.juiz("export kit.zip --to students --output kit.zip")
        .exits(2)
        .says("kit.zip");
}

fn with_a_sample(settings: &str) -> Lab {
    let lab = Lab::new();
    lab.write("p/problem.toml", settings)
        .write("p/sample/1.in", "2\n")
        .write("p/sample/1.out", "4\n")
        .write("p/secret/1.in", "3\n")
        .write("p/secret/1.out", "6\n");
    lab
}

#[test]
fn a_kit_has_only_the_files_that_its_driver_needs() {
    if !needs(&["gcc"]) {
        return;
    }
    let lab = with_a_sample("driver = { source = 'driver', module = 'funcoes' }");
    let model = "int dobro(int n) { return 2 * n; }\n";
    let main = "#include <stdio.h>\n#include \"io.h\"\nint dobro(int);\n\
        int main(void) { printf(\"%d\\n\", dobro(ler())); return !fopen(\"tabela.txt\", \"r\"); }\n";
    lab.write("p/driver/main.c", main)
        .write("p/driver/io.h", "int ler(void);\n")
        .write(
            "p/driver/io.c",
            "#include <stdio.h>\nint ler(void) { int n; scanf(\"%d\", &n); return n; }\n",
        )
        .write("p/driver/tabela.txt", "")
        .write("p/driver/main.py", "import funcoes\n");
    for name in [
        "gabarito.c",
        "gabarito.py",
        "funcoes.o",
        "funcoes.c.bak",
        "notas.txt",
    ] {
        lab.write(&format!("p/driver/{name}"), model);
    }
    // The second time, a stub shows what a solution defines.
    for _ in 0..2 {
        lab.juiz("export ./p --to students --output kit.zip")
            .exits(0)
            .says("gabarito.c");
        let mut names = names_in(&lab, "kit.zip");
        names.retain(|name| name.starts_with("driver/"));
        let expected = ["io.c", "io.h", "main.c", "main.py", "tabela.txt"];
        assert_eq!(names, expected.map(|name| format!("driver/{name}")));
        lab.write("p/driver/funcoes.c", model);
    }
    let ran = lab
        .write("a.c", model)
        .juiz("submit kit.zip a.c")
        .exits(0)
        .says("samples only");
    assert!(!ran.stdout.contains("100"), "{}", ran.stdout);
}

#[test]
fn a_kit_is_refused_if_a_generator_or_a_hidden_input_would_go_with_it() {
    let lab = with_a_sample(
        "checker = { source = 'c.py', protocol = 'testlib' }\ngenerator = { source = 'gen.py' }",
    );
    lab.write("p/gen.py", "").write("p/c.py", "import gen\n");
    let export = "export ./p --to students --output kit.zip";
    lab.juiz(export).exits(2).says("gen.py");
    lab.write("p/c.py", "")
        .write("p/sample/1.files/own.txt", "");
    std::os::unix::fs::symlink("../../secret/1.in", lab.path("p/sample/1.files/d.txt")).unwrap();
    lab.juiz(export).exits(2).says("secret/1.in");
}

#[test]
fn a_kit_is_refused_if_its_data_or_its_statement_is_a_solution() {
    let lab = with_a_sample("");
    let solution = "print(sum(map(int, input().split())))\n";
    lab.write("p/solutions/accepted/a.py", solution)
        .write("p/files/old.bak", solution);
    let export = "export ./p --to students --output kit.zip";
    lab.juiz(export).exits(2).says("old.bak");
    lab.write("p/files/old.bak", "a table\n");
    lab.juiz(export).exits(0).says("old.bak");
    let _ = std::fs::remove_file(lab.path("p/statement.md"));
    std::os::unix::fs::symlink("solutions/accepted/a.py", lab.path("p/statement.md")).unwrap();
    lab.juiz(export).exits(2).says("a.py");
}

#[test]
fn a_kit_counts_the_words_that_the_whole_problem_counts_and_tells_of_no_other() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = Lab::new();
    lab.write("p/problem.toml", "compare = 'numbers'\n")
        .write("p/sample/1.in", "7\n")
        .write("p/sample/1.out", "Media 7 Aprovado\n")
        .write("p/secret/1.in", "3\n")
        .write("p/secret/1.out", "Media 3 Reprovado\n")
        .write("bare.py", "print(7)\n")
        .write("free.py", "print('Tirou 7: APROVADO')\n");
    lab.juiz("export ./p --to students --output kit.zip")
        .exits(0);
    assert_eq!(on_samples(&lab, "kit.zip", "bare.py"), "WA");
    assert_eq!(on_samples(&lab, "kit.zip", "free.py"), "AC");
    let mut zip = zip::ZipArchive::new(std::fs::File::open(lab.path("kit.zip")).unwrap()).unwrap();
    let settings = std::io::read_to_string(zip.by_name("problem.toml").unwrap()).unwrap();
    assert!(!settings.contains("reprovado"), "{settings}");
}

#[test]
fn a_kit_has_the_helper_that_only_solutions_use() {
    if !needs(&["python3"]) {
        return;
    }
    let lab = with_a_sample("driver = { source = 'driver', module = 'soma' }");
    let solution = "from ajuda import junta\ndef soma(a, b):\n    return junta(a, b)\n";
    lab.write(
        "p/driver/main.py",
        "from soma import soma\nprint(soma(*map(int, input().split())))\n",
    )
    .write("p/driver/ajuda.py", "def junta(a, b):\n    return a + b\n")
    .write(
        "p/driver/gabarito.py",
        "def soma(a, b):\n    return a + b\n",
    )
    .write("p/solutions/accepted/a.py", solution);
    lab.juiz("export ./p --to students --output kit.zip")
        .exits(0);
    let mut names = names_in(&lab, "kit.zip");
    names.retain(|name| name.starts_with("driver/"));
    assert_eq!(names, ["driver/ajuda.py", "driver/main.py"]);
}

#[test]
fn no_note_of_a_statement_reaches_any_export() {
    let lab = with_a_sample("");
    let statement =
        "# T\n\n<!-- SECRET -->\n\nR$5 <!-- SECRET --> e R$7.\n\nUm <!-- a\n\nSECRET --> fim.\n";
    lab.write("p/statement.md", statement);
    for target in ["students", "kattis", "bapctools", "boca"] {
        lab.juiz(&format!("export ./p --to {target} --output x.zip"))
            .exits(0);
        let mut zip =
            zip::ZipArchive::new(std::fs::File::open(lab.path("x.zip")).unwrap()).unwrap();
        let texts =
            (0..zip.len()).map(|at| std::io::read_to_string(zip.by_index(at).unwrap()).unwrap());
        let all = String::from_iter(texts);
        assert!(all.contains("fim.") && !all.contains("SECRET"), "{target}");
    }
}

#[test]
fn a_statement_that_new_wrote_gives_way_to_the_teachers() {
    let lab = Lab::new();
    lab.juiz("new troco --kind course").exits(0);
    assert!(!lab.path("problems/troco/statement.pt.md").exists());
    lab.write(
        "problems/troco/statement.pt.md",
        "# Troco\n\nCalcule o troco.\n",
    );
    lab.juiz("export troco --to students --output kit.zip")
        .exits(0);
    lab.juiz("show kit.zip").exits(0).says("Calcule o troco");
}
