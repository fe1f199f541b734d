//! Runtimes within a memory limit, the ways to write `main`, standards, and toolchains behind shims.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use crate::common::*;

/// Each reads a task and a number n, and prints `ok` if `ONLINE_JUDGE` is defined. Task 1 recurses
/// n deep. Task 2 makes 400 blocks of 1 MiB, of which the last n are alive.
const EXERCISES: [(&str, &str, &str); 13] = [
    ("gcc", "a.c", include_str!("toolchains/a.c")),
    ("rustc", "a.rs", include_str!("toolchains/a.rs")),
    ("python3", "a.py", include_str!("toolchains/a.py")),
    ("pypy3", "a.pypy", include_str!("toolchains/a.py")),
    ("javac", "Main.java", include_str!("toolchains/Main.java")),
    ("node", "a.js", include_str!("toolchains/a.js")),
    ("go", "a.go", include_str!("toolchains/a.go")),
    ("kotlinc", "a.kt", include_str!("toolchains/a.kt")),
    ("mcs", "a.cs", include_str!("toolchains/a.cs")),
    ("fpc", "a.pas", include_str!("toolchains/a.pas")),
    ("ghc", "a.hs", include_str!("toolchains/a.hs")),
    ("ruby", "a.rb", include_str!("toolchains/a.rb")),
    ("php", "a.php", include_str!("toolchains/a.php")),
];

#[test]
fn only_live_data_passes_the_memory_limit() {
    for (tool, name, source) in EXERCISES.into_iter().filter(|(tool, ..)| needs(&[tool])) {
        // PyPy's frames are ten times as large as the others'.
        let deep = if tool == "pypy3" {
            "1 100000"
        } else {
            "1 1000000"
        };
        let lab = Lab::with_cases(&[(deep, "ok"), ("2 110", "ok"), ("2 300", "ok")]);
        let run = lab.submit(name, source, "--memory-limit 256 --time-limit 60");
        assert_eq!(verdicts(&run), "AC AC MLE", "{tool}: {run:#}");
    }
}

#[test]
fn garbage_stays_within_a_small_limit_too() {
    let lab = Lab::with_cases(&[("2 20", "ok")]);
    for (tool, name, source) in EXERCISES {
        if ["node", "go", "mcs", "pypy3", "ruby"].contains(&tool) && needs(&[tool]) {
            let run = lab.submit(name, source, "--memory-limit 128 --time-limit 60");
            assert_verdict(&run, "AC");
        }
    }
}

#[test]
fn java_starts_from_any_class_that_the_jvm_can_start() {
    if !needs(&["javac"]) {
        return;
    }
    let lab = Lab::with_cases(&[("", "ok")]);
    for shape in [
        "interface A { MAIN }",
        "public class A { enum B { C; MAIN } }",
        "class B { MAIN } public class A extends B {}",
        "class B { MAIN } public class A { long n = 1L << 40; void main(int main) {} void f(String[] a) {} }",
        "class A { MAIN } class B { public static void main(String[] a) {} }",
    ] {
        let main = "public static void main(String... a) { System.out.println(\"ok\"); }";
        let run = lab.submit("A.java", shape.replace("MAIN", main), "--time-limit 20");
        assert_verdict(&run, "AC");
    }
}

#[test]
fn a_compact_java_source_runs_or_is_said_to_need_java_25() {
    if needs(&["javac"]) {
        let source = "void main() {\n    System.out.println(\"ok\");\n}\n";
        let run = Lab::with_cases(&[("", "ok")]).submit("Soma.java", source, "--time-limit 20");
        assert!(
            run["verdict"] == "AC" || notes(&run).contains("Java 25"),
            "{run:#}"
        );
    }
}

#[test]
fn kotlin_starts_from_a_companion_with_no_note_on_its_name() {
    let source = "package a.b\nclass Sol { companion object { @JvmStatic fun main(a: Array<String>) = println(1) } }";
    if needs(&["kotlinc"]) {
        let run = Lab::with_cases(&[("", "1")]).submit("a.kt", source, "--time-limit 20");
        assert_verdict(&run, "AC");
        assert!(!notes(&run).contains("beecrowd"), "{run:#}");
    }
}

#[test]
fn old_c_compiles_with_any_compiler() {
    let run = Lab::with_cases(&[("", "ok")]).submit("a.c", "main() { puts(\"ok\"); }", "");
    assert_verdict(&run, "AC");
}

#[test]
fn pypy_is_chosen_by_its_first_line_or_by_name() {
    if !needs(&["pypy3"]) {
        return;
    }
    let lab = Lab::with_cases(&[("", "pypy")]);
    let source = "import sys\nprint(sys.implementation.name)";
    let marked = format!("#!/usr/bin/env pypy3\n{source}");
    assert_verdict(
        &lab.submit("a.py", source, "--lang pypy3 --time-limit 20"),
        "AC",
    );
    assert_verdict(&lab.submit("a.py", &marked, "--time-limit 20"), "AC");
    lab.juiz_with("submit p --time-limit 20", marked).exits(0);
}

#[test]
fn a_csharp_exception_is_named_with_its_line() {
    let source =
        "class A {\n  static void Main() {\n    throw new System.FormatException();\n  }\n}";
    if needs(&["mcs"]) {
        let run = Lab::with_cases(&[("", "")]).submit("a.cs", source, "--time-limit 20");
        let message = message(&run);
        assert!(
            message.contains("FormatException") && message.contains("3"),
            "{run:#}"
        );
    }
}

/// Mono is given `/proc`, which must not lead to the files of the judge.
#[test]
fn a_csharp_program_cannot_reach_answers_through_proc() {
    let source = r#"using System.IO;
class A { static void Main() {
  try { System.Console.Write(File.ReadAllText("/proc/self/root/ANSWER")); }
  catch (System.UnauthorizedAccessException) { System.Console.Write("refused"); }
} }"#;
    if needs(&["mcs"]) {
        let lab = Lab::with_cases(&[("", "refused")]);
        let secret = lab.write("secret", "read").path("secret");
        let source = source.replace("/ANSWER", secret.to_str().unwrap());
        let run = lab.submit("a.cs", source, "--time-limit 20");
        if run["confinement"] != "none" || skip("this system has no confinement") {
            assert_verdict(&run, "AC");
        }
    }
}

fn notes(run: &Value) -> String {
    run["notes"].to_string()
}

/// A lab with a home folder, a cache and a folder on `PATH` of its own, all in its working folder.
struct Home(Lab);

impl Home {
    fn new() -> Self {
        Self(Lab::with_cases(&[("", "1")]))
    }

    fn script(&self, name: &str, body: &str) -> &Self {
        let path = format!("home/{name}");
        self.0.write(&path, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(self.0.path(&path), PermissionsExt::from_mode(0o755)).unwrap();
        self
    }

    fn link(&self, name: &str, target: &str) -> &Self {
        let link = self.path(name);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        let _ = std::fs::remove_file(&link);
        symlink(self.path(target), link).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path("home").join(name)
    }

    /// Installs a C compiler under `prefix`, with a header of its own that defines `N`.
    fn install_gcc(&self, prefix: &str, n: u32) -> &Self {
        let header = format!("{prefix}/include/n.h");
        self.0
            .write(&format!("home/{header}"), format!("#define N {n}"));
        let body = format!(
            "exec /usr/bin/cc -include '{}' \"$@\"",
            self.path(&header).display()
        );
        self.0.write(
            "a.c",
            "#include <stdio.h>\nint main(void) { printf(\"%d\", N); }",
        );
        self.script(&format!("{prefix}/bin/gcc"), &body)
    }

    /// Runs juiz with the home's folder `bin` first on `PATH`.
    fn juiz(&self, arguments: &str, bin: &str, variables: &[(&str, &str)]) -> Ran {
        let mut command = self.0.command(arguments);
        let path = format!("{}:/usr/bin:/bin", self.path(bin).display());
        command.env("HOME", self.path("")).env("PATH", path);
        command.env("XDG_CACHE_HOME", self.0.path("cache"));
        command
            .env_remove("PYTHONUSERBASE")
            .envs(variables.iter().copied());
        command.output().unwrap().into()
    }

    fn run_c(&self, bin: &str, variables: &[(&str, &str)]) -> String {
        self.juiz("run a.c", bin, variables).exits(0).stdout
    }
}

/// A version manager that chooses by a variable, and else by a file.
const MANAGER: &str = r#"version=${ASDF_GCC_VERSION:-$(cat "$HOME/.tool-versions")}
[ "$1" = which ] && exec echo "$HOME/installs/$version/bin/$2"
exit 1"#;

#[test]
fn a_version_managers_choice_is_followed_and_never_stale() {
    let home = Home::new();
    home.install_gcc("installs/1", 1)
        .install_gcc("installs/22", 22);
    home.script("asdf/bin/asdf", MANAGER).script(
        "asdf/shims/gcc",
        r#"exec "$HOME/asdf/bin/asdf" exec "gcc" "$@""#,
    );
    home.script("mise/bin/mise", MANAGER)
        .link("mise/shims/gcc", "mise/bin/mise");
    for shims in ["asdf/shims", "mise/shims"] {
        home.0.write("home/.tool-versions", "1");
        assert_eq!(home.run_c(shims, &[]), "1");
        assert_eq!(home.run_c(shims, &[("ASDF_GCC_VERSION", "22")]), "22");
        home.0.write("home/.tool-versions", "22");
        assert_eq!(home.run_c(shims, &[]), "22");
    }
    // With no version of its own, mise runs the system's compiler.
    home.0.write("home/.tool-versions", "none");
    home.0.write("a.c", "int main(void) { return 0; }");
    assert_eq!(home.run_c("mise/shims", &[]), "");
}

#[test]
fn a_link_to_the_current_version_is_followed() {
    let home = Home::new();
    home.install_gcc("gcc/1", 1).install_gcc("gcc/2", 2);
    for version in ["1", "2"] {
        home.link("gcc/current", &format!("gcc/{version}"));
        assert_eq!(home.run_c("gcc/current/bin", &[]), version);
    }
}

#[test]
fn a_home_made_script_keeps_its_flags_and_its_variables() {
    let home = Home::new();
    home.install_gcc("meu gcç/1", 1).install_gcc("meu gcç/2", 2);
    home.script("shim/gcc", r#""$HOME/meu gcç/$WHICH/bin/gcc" "$@""#);
    for version in ["1", "2"] {
        assert_eq!(home.run_c("shim", &[("WHICH", version)]), version);
    }
    home.script("wrapper/gcc", r#"exec ~/"meu gcç/1/bin/gcc" -DM=5 "$@""#);
    home.0.write(
        "a.c",
        "#include <stdio.h>\nint main(void) { printf(\"%d\", N + M); }",
    );
    assert_eq!(home.run_c("wrapper", &[]), "6");
}

#[test]
fn a_conda_script_works_in_an_environment_that_is_not_active() {
    let home = Home::new();
    home.install_gcc("env/libexec/gcc", 3);
    home.0.write("home/env/conda-meta/history", "");
    home.script(
        "env/bin/gcc",
        r#"exec ${CONDA_PREFIX}/libexec/gcc/bin/gcc "$@""#,
    );
    assert_eq!(home.run_c("env/bin", &[]), "3");
}

#[test]
fn a_toolchain_in_the_home_folder_opens_no_more_of_it() {
    let home = Home::new();
    home.install_gcc("opt", 1)
        .script("bin/gcc", r#"exec "$HOME/opt/bin/gcc" -O1 "$@""#);
    home.0.write("home/diary", "");
    let source = format!(
        "#include <stdio.h>\nint main(void) {{ printf(\"%d\", !fopen({:?}, \"r\")); }}",
        home.path("diary")
    );
    home.0.write("a.c", source);
    let run = home.juiz("submit p a.c --format json", "bin", &[]).run();
    if run["confinement"] != "none" || skip("this system has no confinement") {
        assert_verdict(&run, "AC");
    }
}

#[test]
fn every_compiler_works_behind_a_shim() {
    for (tool, name, source) in [
        (
            "g++",
            "a.cpp",
            "#include <cstdio>\nint main() { std::puts(\"1\"); }",
        ),
        (
            "javac",
            "A.java",
            "class A { public static void main(String[] a) { System.out.println(1); } }",
        ),
        (
            "mcs",
            "a.cs",
            "class A { static void Main() { System.Console.WriteLine(1); } }",
        ),
        ("fpc", "a.pas", "begin writeln(1) end."),
        ("ghc", "a.hs", "main = print 1"),
        ("php", "a.php", "<?php echo 1;"),
        ("node", "a.js", "console.log(1)"),
    ] {
        if !needs(&[tool]) {
            continue;
        }
        let path = std::env::var_os("PATH").unwrap();
        let mut places = std::env::split_paths(&path).map(|folder| folder.join(tool));
        let real = places.find(|place| place.is_file()).unwrap();
        let home = Home::new();
        // A confined program cannot read the file by which the shim chooses.
        home.0
            .write("home/choice", real.to_str().unwrap())
            .write(name, source);
        home.script(
            &format!("shims/{tool}"),
            r#"exec "$(cat "$HOME/choice")" "$@""#,
        );
        home.juiz(&format!("submit p {name} --time-limit 20"), "shims", &[])
            .exits(0);
    }
}

#[test]
fn packages_of_pip_install_user_can_be_imported() {
    if !needs(&["/usr/bin/python3"]) {
        return;
    }
    let home = Home::new();
    home.0.write("a.py", "import mine\nprint(mine.N)");
    let elsewhere = home.path("elsewhere");
    let moved = [("PYTHONUSERBASE", elsewhere.to_str().unwrap())];
    for (variables, n) in [(&[][..], "1\n"), (&moved, "2\n")] {
        let mut python = home.0.program("/usr/bin/python3");
        python
            .args(["-m", "site", "--user-site"])
            .env_remove("PYTHONUSERBASE");
        python
            .env("HOME", home.path(""))
            .envs(variables.iter().copied());
        let site = Ran::from(python.output().unwrap()).stdout;
        // The folder is first made after juiz has looked for it.
        home.juiz("run a.py", "bin", variables)
            .says("ModuleNotFoundError");
        home.0
            .write(&format!("{}/mine.py", site.trim()), format!("N = {n}"));
        assert_eq!(home.juiz("run a.py", "bin", variables).exits(0).stdout, n);
    }
}

#[test]
fn cpp_is_of_the_newest_standard_that_the_compiler_has() {
    if !needs(&["/usr/bin/g++"]) {
        return;
    }
    let home = Home::new();
    let source = "#include <cstdio>\nint main() { std::printf(\"%d\", __cplusplus > 202002); }";
    home.0.write("a.cpp", source);
    assert_eq!(home.juiz("run a.cpp", "bin", &[]).exits(0).stdout, "1");
    let old = "case \"$*\" in *++23* | *++2b*) exit 1;; esac\nexec /usr/bin/g++ -O1 \"$@\"";
    home.script("old/bin/g++", old);
    assert_eq!(home.juiz("run a.cpp", "old/bin", &[]).exits(0).stdout, "0");
}

#[test]
fn a_flag_is_named_only_if_it_would_help() {
    let home = Home::new();
    home.0.write("a.c", "int main(void) { bool b = true; }");
    let with_c23 = "case \"$*\" in *-std=gnu23*) exit 0;; esac\nexec /usr/bin/cc -O1 \"$@\"";
    let without = "case \"$*\" in *-std=gnu2[3x]*) exit 1;; esac\nexec /usr/bin/cc -O1 \"$@\"";
    home.script("new/bin/gcc", with_c23)
        .script("old/bin/gcc", without);
    let notes_with = |bin| notes(&home.juiz("submit p a.c --format json", bin, &[]).run());
    assert!(notes_with("new/bin").contains(r#"--flags \"-std=gnu23\""#));
    let old = notes_with("old/bin");
    assert!(old.contains("too old") && old.contains("stdbool.h") && !old.contains("--flags"));
    home.0.write("a.c", "int main(void) { boolean b = truth; }");
    assert!(!notes_with("new/bin").contains("C23"));
}

#[test]
fn a_let_chain_names_the_rust_edition() {
    let source = "fn main() { if let Some(n) = Some(1) && n > 0 {} }";
    if needs(&["rustc"]) {
        let run = Lab::with_cases(&[("", "")]).submit("a.rs", source, "");
        assert!(notes(&run).contains("--edition=2024"), "{run:#}");
    }
}
